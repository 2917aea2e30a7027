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
  std::string call;
  std::string kernel; ///< As Kokkos Tools sees it, or "none" when there was nothing to do.
  std::string reason;
  std::vector<Index> tile; ///< The extents that one team handles at a time.
  Index teams = 0;
  int threads = 0;
  Index scratch_bytes = 0;
  std::string scratch_name;
  double occupancy = 0; ///< Resident threads as a share of the device's limit.
  std::string occupancy_limit;
  double traffic_bytes = 0; ///< Modelled loads and stores beyond a team's fast memory; 0 for graphs.
  double bound_bytes = 0;   ///< The least that any kernel with that fast memory could move.
};

namespace detail {

inline std::string readable_bytes(double bytes) {
  for (const char* unit : {" B", " kB", " MB", " GB"}) {
    if (bytes < 9999.5) return join(std::setprecision(4), bytes, unit);
    bytes /= 1000;
  }
  return join(std::setprecision(4), bytes, " TB");
}

} // namespace detail

inline std::ostream& operator<<(std::ostream& out, const Report& report) {
  std::string text = detail::join("cobble::", report.call, " ran ", report.kernel, " (", report.reason, ")");
  if (report.teams == 0) return out << text;
  text += "\n  ";
  for (std::size_t axis = 0; axis < report.tile.size(); ++axis)
    text += detail::join(axis == 0 ? "tile " : " x ", report.tile[axis], axis + 1 == report.tile.size() ? ", " : "");
  return out << text
             << detail::join("teams ", report.teams, " of ", report.threads, ", ", report.scratch_name, " ",
                             report.scratch_bytes, " B, occupancy ", std::lround(100 * report.occupancy),
                             "% (limited by ", report.occupancy_limit, ")\n  traffic ",
                             report.traffic_bytes > 0 ? detail::readable_bytes(report.traffic_bytes)
                                                      : "depends on the data",
                             ", lower bound ", detail::readable_bytes(report.bound_bytes));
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
inline void trace(const Report& report) { std::fputs(join(report, '\n').c_str(), stderr); }

} // namespace detail
} // namespace cobble
