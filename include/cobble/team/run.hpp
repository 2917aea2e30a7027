#pragma once

// The last step of every call: launch the chosen kernel, and report it.

#include <cobble/base/options.hpp>
#include <cobble/model/occupancy.hpp>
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
};

template <class T> double bytes_in(Index count) { return static_cast<double>(count) * static_cast<double>(sizeof(T)); }

template <class Kernel, class Exec> model::Occupancy occupancy_of(const Exec& exec, const Launch& shape) {
  return model::occupancy(Traits<Exec>::device(exec),
                          {.threads = threads_of<Exec, Kernel>(shape),
                           .registers = Traits<Exec>::Runtime::template registers<Team<Exec>, Kernel>(),
                           .scratch = GpuSpace<Exec> ? shape.scratch : 0});
}

/// How many teams of a kernel the whole device holds at once: the size of a persistent grid.
template <class Kernel, class Exec> Index resident_teams(const Exec& exec, Index scratch) {
  return Index{Traits<Exec>::device(exec).units} * std::max(occupancy_of<Kernel>(exec, {.scratch = scratch}).teams, 1);
}

template <class Exec> Report report_of(const Choice& choice, const Launch& shape, const model::Occupancy& occupancy) {
  return {.call = {},
          .kernel = choice.kernel,
          .reason = choice.reason,
          .tile = {choice.tile, std::find(choice.tile, choice.tile + max_rank, 0)},
          .teams = shape.teams,
          .threads = shape.threads,
          .scratch_bytes = shape.scratch,
          .scratch_name = Traits<Exec>::scratch_name,
          .occupancy = occupancy.fraction,
          .occupancy_limit = occupancy.limit,
          .traffic_bytes = choice.traffic_bytes,
          .bound_bytes = choice.bound_bytes};
}

template <class Exec, class Kernel>
void run(const Call& call, const Exec& exec, const Choice& choice, Launch shape, const Kernel& kernel) {
  shape.threads = threads_of<Exec, Kernel>(shape);
  launch(exec, choice.kernel, shape, kernel);
  if (call.wants_report()) call.publish(report_of<Exec>(choice, shape, occupancy_of<Kernel>(exec, shape)));
}

} // namespace cobble::detail
