#pragma once

// The last step of every call: launch the chosen kernel, and report it.

#include <cobble/base/options.hpp>
#include <cobble/team/launch.hpp>
#include <cobble/view/strided.hpp>

#include <algorithm>

namespace cobble::detail {

/// A kernel's entry in the Report.
struct Choice {
  const char* kernel = "";
  const char* reason = "";
  Index tile[max_rank] = {}; ///< Ends at the first 0.
  double traffic_bytes = 0;
  double bound_bytes = 0;
  // These are left 0 by a kernel whose bound is the compulsory traffic, and whose rereading stays in the last cache.
  Index fast_bytes = 0;
  double memory_traffic_bytes = 0;
  double memory_bound_bytes = 0;
};

template <class T> double bytes_in(Index count) { return static_cast<double>(count) * static_cast<double>(sizeof(T)); }

/// Where the back end does not tell a kernel's registers, a thread is taken to have the most that any has.
inline Index team_fast_bytes(const model::Device& device, const Report& launched) {
  constexpr int most_registers = 256;
  if (device.threads_per_unit == 1) return std::max(launched.scratch_bytes, device.scratch_per_unit);
  return launched.scratch_bytes +
         Index{4} * launched.threads * (launched.registers > 0 ? launched.registers : most_registers);
}

template <class Exec>
[[gnu::cold, gnu::noinline]] void report_choice(const Call& call, const Exec& exec, const Choice& choice, Index teams,
                                                const model::Footprint& footprint) {
  const model::Device& device = Traits<Exec>::device(exec);
  Report report = launch_report(exec, choice.kernel, teams, footprint);
  const double compulsory = choice.traffic_bytes > 0 ? choice.bound_bytes : 0;
  report.reason = choice.reason;
  report.tile = {choice.tile, std::find(choice.tile, choice.tile + max_rank, 0)};
  report.traffic_bytes = choice.traffic_bytes;
  report.bound_bytes = choice.bound_bytes;
  report.fast_bytes = choice.fast_bytes > 0 ? choice.fast_bytes : team_fast_bytes(device, report);
  report.memory_traffic_bytes = choice.memory_traffic_bytes > 0 ? choice.memory_traffic_bytes : compulsory;
  report.memory_bound_bytes = choice.memory_bound_bytes > 0 ? choice.memory_bound_bytes : compulsory;
  report.memory_fast_bytes = device.fast_bytes();
  call.publish(std::move(report));
}

template <class Exec, class Kernel>
void run(const Call& call, const Exec& exec, const Choice& choice, const Launch& shape, const Kernel& kernel) {
  start_teams(exec, choice.kernel, shape, kernel);
  if (call.wants_report()) report_choice(call, exec, choice, shape.teams, footprint_of<Kernel>(exec, shape));
}

} // namespace cobble::detail
