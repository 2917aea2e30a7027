#pragma once

#include <cobble/base/index.hpp>
#include <cobble/model/device/roofs.hpp>

#include <string>

namespace cobble::model {

/// A device as the model sees it. A unit is a CUDA multiprocessor, an AMD or Intel compute unit, or a
/// host thread. Sizes are in bytes, and a register holds four. Fields keep this order.
struct Device {
  std::string name;             ///< As its driver or preset gives it.
  int units = 1;                ///< On the whole device.
  int lanes = 1;                ///< The threads that run in step.
  int threads_per_team = 1;     ///< The most that a launch may ask for.
  int threads_per_unit = 1;     ///< The most that are resident at once.
  int teams_per_unit = 1;       ///< The most that are resident at once.
  Index scratch_per_team = 0;   ///< The most that a launch may ask for.
  Index scratch_per_unit = 0;   ///< Shared by its resident teams.
  Index scratch_reserved = 0;   ///< Taken from the unit by the runtime for each team.
  Index scratch_granule = 1;    ///< A team's scratch is rounded up to a multiple of this.
  Index registers_per_unit = 0; ///< 0 where registers do not limit residency, or are not known.
  int registers_per_thread = 0; ///< The most that one may have.
  int register_granule = 1;     ///< A thread's registers are rounded up to a multiple of this.
  int register_files = 1;       ///< A lane group's registers all come from one of the unit's files.
  Index first_cache = 0;        ///< The cache nearest to one unit, where it is known.
  Index last_cache = 0;         ///< The cache nearest to memory, where it is known.
  int banks = 1;                ///< Of scratch, each four bytes wide.
  int transaction_bytes = 64;   ///< The aligned block in which a load reaches the caches.
  double bandwidth = 0;         ///< Of memory, in bytes a second; 0 if not known.
  Roofs roofs = {};             ///< Its peak rates of arithmetic.

  /// All that stands between the arithmetic and memory: the caches, scratch and registers together.
  [[nodiscard]] Index fast_bytes() const {
    return last_cache + units * (first_cache + scratch_per_unit + 4 * registers_per_unit);
  }
};

} // namespace cobble::model
