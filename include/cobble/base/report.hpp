#pragma once

#include <cobble/base/error.hpp>
#include <cobble/base/index.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace cobble {

/// What a call did: its main kernel, the reason for it, and what it costs by the model.
struct Report {
  std::string call;                ///< The function, without `cobble::`.
  std::string kernel;              ///< As Kokkos Tools sees it, or "none" when there was nothing to do.
  std::string reason;              ///< Why that kernel was chosen.
  std::vector<Index> tile;         ///< The extents that one team handles at a time.
  Index teams = 0;                 ///< In the launch.
  int threads = 0;                 ///< In a team.
  Index scratch_bytes = 0;         ///< Of a team.
  std::string scratch_name;        ///< What the vendor calls scratch.
  double occupancy = 0;            ///< Resident threads as a share of the device's limit.
  std::string occupancy_limit;     ///< What keeps more teams from being resident.
  double traffic_bytes = 0;        ///< Modelled loads and stores beyond a team's fast memory; 0 for graphs.
  double bound_bytes = 0;          ///< The least that any kernel with that fast memory could move.
  Index fast_bytes = 0;            ///< That fast memory: a team's scratch and registers, or a host thread's own cache.
  double memory_traffic_bytes = 0; ///< Modelled loads and stores that reach memory, from cold caches.
  double memory_bound_bytes = 0;   ///< The least that any kernel on this device could move there.
  Index memory_fast_bytes = 0;     ///< The caches, scratch and registers of the whole device.
  int registers = 0;               ///< Of a thread, where the back end tells.
  std::string instructions = {};   ///< How the blocks of a kernel of your own load and multiply.
};

namespace detail {

[[gnu::cold]] inline std::string readable_bytes(double bytes) {
  for (const char* unit : {" B", " kB", " MB", " GB"}) {
    if (bytes < 9999.5) return join(std::setprecision(4), bytes, unit);
    bytes /= 1000;
  }
  return join(std::setprecision(4), bytes, " TB");
}

[[gnu::cold]] inline std::string traffic_line(double traffic, double bound, const char* whose, Index fast_bytes) {
  return join("\n  traffic ", traffic > 0 ? readable_bytes(traffic) : "depends on the data", ", lower bound ",
              readable_bytes(bound),
              fast_bytes > 0 ? join(", beyond ", whose, ' ', readable_bytes(static_cast<double>(fast_bytes))) : "");
}

} // namespace detail

/// Prints a report as text.
[[gnu::cold]] inline std::ostream& operator<<(std::ostream& out, const Report& report) {
  std::string text = detail::join("cobble::", report.call, " ran ", report.kernel, " (", report.reason, ")");
  if (report.teams == 0) return out << text;
  text += "\n  ";
  for (std::size_t axis = 0; axis < report.tile.size(); ++axis)
    text += detail::join(axis == 0 ? "tile " : " x ", report.tile[axis], axis + 1 == report.tile.size() ? ", " : "");
  text += detail::join("teams ", report.teams, " of ", report.threads, ", ", report.scratch_name, " ",
                       report.scratch_bytes, " B, occupancy ", std::lround(100 * report.occupancy), "% (limited by ",
                       report.occupancy_limit, ")");
  if (report.call == "launch") // The model knows nothing of a user's traffic.
    return out << detail::join(text, report.registers > 0 ? detail::join(", registers ", report.registers) : "",
                               report.instructions.empty() ? "" : "\n  ", report.instructions);
  text += detail::traffic_line(report.traffic_bytes, report.bound_bytes, "a team's", report.fast_bytes);
  if (report.memory_traffic_bytes > 0)
    text += detail::traffic_line(report.memory_traffic_bytes, report.memory_bound_bytes, "the device's",
                                 report.memory_fast_bytes);
  return out << text;
}

namespace detail {

inline bool tracing() {
  static const bool enabled = [] {
    const char* value = std::getenv("COBBLE_TRACE");
    return value != nullptr && *value != '\0' && std::string_view(value) != "0";
  }();
  return enabled;
}

/// One write, so that reports from several host threads do not interleave.
[[gnu::cold]] inline void trace(const Report& report) { std::fputs(join(report, '\n').c_str(), stderr); }

} // namespace detail
} // namespace cobble
