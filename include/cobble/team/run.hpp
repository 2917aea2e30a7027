#pragma once

// The last step of every call: launch the chosen kernel, and report it.

#include <cobble/base/options.hpp>
#include <cobble/model/device/occupancy.hpp>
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

template <class Kernel, class Exec> model::Occupancy occupancy_of(const Exec& exec, const Launch& shape) {
  return model::occupancy(Traits<Exec>::device(exec),
                          {.threads = threads_of<Exec, Kernel>(shape),
                           .registers = Traits<Exec>::Runtime::template registers<Team<Exec>, Kernel>(exec),
                           .scratch = GpuSpace<Exec> ? shape.scratch : 0});
}

/// How many teams of a kernel the whole device holds at once: the size of a persistent grid.
template <class Kernel, class Exec> Index resident_teams(const Exec& exec, Index scratch) {
  return Index{Traits<Exec>::device(exec).units} * std::max(occupancy_of<Kernel>(exec, {.scratch = scratch}).teams, 1);
}

/// Where the back end does not tell a kernel's registers, a thread is taken to have the most that any has.
inline Index team_fast_bytes(const model::Device& device, const Launch& shape, int registers) {
  constexpr int most_registers = 256;
  if (device.threads_per_unit == 1) return std::max(shape.scratch, device.scratch_per_unit);
  return shape.scratch + Index{4} * shape.threads * (registers > 0 ? registers : most_registers);
}

inline Report report_of(const model::Device& device, const char* scratch_name, const Choice& choice,
                        const Launch& shape, int registers, const model::Occupancy& occupancy) {
  const double compulsory = choice.traffic_bytes > 0 ? choice.bound_bytes : 0;
  return {.call = {},
          .kernel = choice.kernel,
          .reason = choice.reason,
          .tile = {choice.tile, std::find(choice.tile, choice.tile + max_rank, 0)},
          .teams = shape.teams,
          .threads = shape.threads,
          .scratch_bytes = shape.scratch,
          .scratch_name = scratch_name,
          .occupancy = occupancy.fraction,
          .occupancy_limit = occupancy.limit,
          .traffic_bytes = choice.traffic_bytes,
          .bound_bytes = choice.bound_bytes,
          .fast_bytes = choice.fast_bytes > 0 ? choice.fast_bytes : team_fast_bytes(device, shape, registers),
          .memory_traffic_bytes = choice.memory_traffic_bytes > 0 ? choice.memory_traffic_bytes : compulsory,
          .memory_bound_bytes = choice.memory_bound_bytes > 0 ? choice.memory_bound_bytes : compulsory,
          .memory_fast_bytes = device.fast_bytes()};
}

template <class Exec, class Kernel>
void run(const Call& call, const Exec& exec, const Choice& choice, Launch shape, const Kernel& kernel) {
  shape.threads = threads_of<Exec, Kernel>(shape);
  launch(exec, choice.kernel, shape, kernel);
  if (!call.wants_report()) return;
  call.publish(report_of(Traits<Exec>::device(exec), Traits<Exec>::scratch_name, choice, shape,
                         Traits<Exec>::Runtime::template registers<Team<Exec>, Kernel>(exec),
                         occupancy_of<Kernel>(exec, shape)));
}

} // namespace cobble::detail
