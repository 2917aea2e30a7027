#pragma once

// Chooses a stencil's kernel, and how many steps it makes in each trip to memory.

#include <cobble/stencil/step/direct.hpp>
#include <cobble/stencil/step/host.hpp>
#include <cobble/stencil/step/sheet.hpp>
#include <cobble/stencil/step/trips.hpp>
#include <cobble/stencil/tuned.hpp>

namespace cobble::detail {

/// The sheet for one step, or for as many as the model allows. Its depth is 0 if none fits. The patches and loads in
/// flight were measured on Hopper.
template <class Exec, class Job> constexpr SheetShape sheet_shape(bool fused) {
  using T = typename Job::T;
  constexpr int radius = Job::radius;
  constexpr bool stacked = Job::rank == 3;
  constexpr int lanes = Team<Exec>::lanes;
  // A lone host thread is a whole sheet.
  if (lanes == 1)
    return {stacked ? 4 * radius + 3 : 1, 4 * radius + 8, 1, stacked && radius > 1 ? 0 : fused ? 2 : 1, 2, 1};

  constexpr int pack = smaller(pack_width<Exec, T>, 4);
  constexpr bool is_light = radius == 1 && sizeof(T) <= 8;
  SheetShape shape{.rows = stacked ? 4 : 1,
                   .cols = fused && !stacked && sizeof(T) <= 8 ? 4 : pack,
                   .threads = 4 * lanes,
                   .ahead = (stacked ? 1 : 2) + (fused ? 1 : 0),
                   .teams_per_unit = fused || !is_light ? 2
                                     : stacked          ? 3
                                                        : 8};
  constexpr int registers_for_planes = short_of_registers<Exec> && !stacked ? 100 : 140;
  // As for a star, whose arms along x and y are kept from the newest plane to the middle one.
  const int kept_cells = 2 * Job::radius_z * shape.rows * shape.cols +
                         2 * Job::radius_z * (radius * shape.rows + Job::radius_y * shape.cols);
  shape.depth = fused_steps(stacked ? shape.threads / lanes * shape.rows : 0, lanes * shape.cols, radius,
                            kept_cells * static_cast<int>((sizeof(T) + 3) / 4), registers_for_planes);
  shape.depth = smaller(shape.depth, fused ? 8 : 1);
  return shape;
}

template <class Exec, class Job>
concept HasDeepSheets = requires(const Exec& exec, const Job& job) { deep_steps(exec, job); };

template <bool Mends, class Exec, class Job>
void step_in_teams(const Call& call, const Exec& exec, const Job& job, Index steps) {
  // Mending large windows in every fused step costs more than fusing saves, and takes minutes to compile.
  constexpr bool fuses = !Mends || Job::Neighbours::cells <= 9;
  constexpr int depth = std::max(sheet_shape<Exec, Job>(fuses).depth, 1);
  constexpr bool may_go_deep = !Mends && HasDeepSheets<Exec, Job>;
  int deepest = depth;
  if constexpr (may_go_deep) deepest = call.path == Path::automatic ? std::max(deep_steps(exec, job), depth) : depth;
  in_trips(call, exec, job, steps, deepest, [&](const Call& trip, const Job& part) {
    if constexpr (may_go_deep) {
      if (part.steps > depth) return step_by_deep_sheets(trip, exec, part);
    }
    if constexpr (depth > 1) {
      if (part.steps > 1) return step_by_sheets<sheet_shape<Exec, Job>(true), Mends>(trip, exec, part);
    }
    if constexpr (sheet_shape<Exec, Job>(false).depth == 0) {
      step_directly(trip, exec, part);
    } else {
      step_by_sheets<sheet_shape<Exec, Job>(false), Mends>(trip, exec, part);
    }
  });
}

template <class Exec, class Job> void run_stencil(const Call& call, const Exec& exec, const Job& job, Index steps) {
  if constexpr (CpuSpace<Exec>) {
    if (call.path == Path::automatic) {
      const auto tile = choose_host_stencil_tile(Traits<Exec>::device(exec), Job::rank, Job::radius,
                                                 sizeof(typename Job::T), job.in.extent[2], steps);
      return in_trips(call, exec, job, steps, tile.steps,
                      [&](const Call& trip, const Job& part) { step_on_host(trip, exec, part, tile); });
    }
  }
  if (job.mends()) return step_in_teams<true>(call, exec, job, steps);
  step_in_teams<false>(call, exec, job, steps);
}

} // namespace cobble::detail
