#pragma once

#include <cobble/base/error.hpp>
#include <cobble/model/device/device.hpp>

#include <algorithm>

namespace cobble::model {

/// What one team of a kernel takes from a unit.
struct Footprint {
  int threads = 1;   ///< In the team.
  int registers = 0; ///< For each thread; 0 if not known.
  Index scratch = 0; ///< In bytes.
};

/// How many teams of a kernel share a unit, and what limits them.
struct Occupancy {
  int teams = 0;          ///< Resident on one unit at a time; 0 if the kernel cannot run.
  double fraction = 0;    ///< Their threads as a share of the unit's limit.
  const char* limit = ""; ///< "threads", "teams", "registers" or "scratch".
};

/// What each thread of a full unit can have.
struct ThreadBudget {
  int registers = 0; ///< 0 if not known.
  Index scratch = 0; ///< Before each team's reserve.
};

/// The most that a thread may use without lowering the occupancy.
inline ThreadBudget full_occupancy_budget(const Device& device) {
  if (device.threads_per_unit < 1 || device.register_granule < 1)
    detail::fail("model::full_occupancy_budget", "the threads and register granule of device '", device.name,
                 "' must be at least 1");
  const Index registers =
      device.registers_per_unit / device.threads_per_unit / device.register_granule * device.register_granule;
  return {static_cast<int>(std::min<Index>(registers, device.registers_per_thread)),
          device.scratch_per_unit / device.threads_per_unit};
}

/// The occupancy of teams with this footprint.
inline Occupancy occupancy(const Device& device, const Footprint& team) {
  using detail::round_up;
  if (team.threads < 1 || team.registers < 0 || team.scratch < 0)
    detail::fail("model::occupancy", "a team cannot have ", team.threads, " threads, ", team.registers,
                 " registers and ", team.scratch, " bytes of scratch");
  if (device.lanes < 1 || device.threads_per_unit < 1 || device.scratch_granule < 1 || device.register_granule < 1 ||
      device.register_files < 1)
    detail::fail("model::occupancy", "the lanes, threads, granules and register files of device '", device.name,
                 "' must be at least 1");

  const Index threads = round_up(team.threads, device.lanes);
  Index teams = team.threads > device.threads_per_team ? 0 : device.threads_per_unit / threads;
  const char* limit = "threads";
  const auto limit_to = [&](Index most, const char* resource) {
    if (most >= teams) return;
    teams = most;
    limit = resource;
  };

  limit_to(device.teams_per_unit, "teams");
  if (team.registers > 0 && device.registers_per_unit > 0) {
    const Index per_group = round_up(team.registers, device.register_granule) * device.lanes;
    const Index groups = device.registers_per_unit / device.register_files / per_group * device.register_files;
    limit_to(team.registers > device.registers_per_thread ? 0 : groups * device.lanes / threads, "registers");
  }
  if (team.scratch > device.scratch_per_team) {
    limit_to(0, "scratch");
  } else if (const Index taken = team.scratch + device.scratch_reserved; taken > 0) {
    limit_to(device.scratch_per_unit / round_up(taken, device.scratch_granule), "scratch");
  }
  return {static_cast<int>(teams), static_cast<double>(teams * threads) / device.threads_per_unit, limit};
}

} // namespace cobble::model
