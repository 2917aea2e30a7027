#pragma once

// Chooses a stencil's kernel, and how many steps it makes in each pass over memory.

#include <cobble/stencil/step/direct.hpp>
#include <cobble/stencil/step/host.hpp>
#include <cobble/stencil/step/streaming.hpp>
#include <cobble/stencil/step/temporal_blocking.hpp>
#include <cobble/stencil/tuned.hpp>

namespace cobble::detail {

/// The tile for one step, or for as many as the model allows. Its depth is 0 if none fits. The patches and loads in
/// flight were measured on Hopper.
template <class Exec, class Params> constexpr StreamingShape streaming_shape(bool fused) {
  using T = typename Params::T;
  constexpr int radius = Params::radius;
  constexpr bool stacked = Params::rank == 3;
  constexpr int lanes = Team<Exec>::lanes;
  // A lone host thread is a whole tile.
  if (lanes == 1)
    return {stacked ? 4 * radius + 3 : 1, 4 * radius + 8, 1, stacked && radius > 1 ? 0 : fused ? 2 : 1, 2, 1};

  constexpr int pack = smaller(pack_width<Exec, T>, 4);
  constexpr bool is_light = radius == 1 && sizeof(T) <= 8;
  StreamingShape shape{.rows = stacked ? 4 : 1,
                       .cols = fused && !stacked && sizeof(T) <= 8 ? 4 : pack,
                       .threads = 4 * lanes,
                       .ahead = (stacked ? 1 : 2) + (fused ? 1 : 0),
                       .teams_per_unit = fused || !is_light ? 2
                                         : stacked          ? 3
                                                            : 8};
  constexpr int registers_for_planes = short_of_registers<Exec> && !stacked ? 100 : 140;
  // As for a star, whose arms along x and y are kept from the newest plane to the middle one.
  const int kept_cells = 2 * Params::radius_z * shape.rows * shape.cols +
                         2 * Params::radius_z * (radius * shape.rows + Params::radius_y * shape.cols);
  shape.depth = fused_steps(stacked ? shape.threads / lanes * shape.rows : 0, lanes * shape.cols, radius,
                            kept_cells * static_cast<int>((sizeof(T) + 3) / 4), registers_for_planes);
  shape.depth = smaller(shape.depth, fused ? 8 : 1);
  return shape;
}

/// The steps that a tuned kernel makes in one pass over memory.
template <class Exec, class Params> int tuned_steps(const Exec& /*exec*/, const Params& /*params*/) { return 0; }

template <class Exec, class Params>
Declined step_tuned(const Call& /*call*/, const Exec& /*exec*/, const Params& /*params*/) {
  return no_tuned_kernel;
}

template <bool AppliesBoundary, class Exec, class Params>
void step_in_teams(const Call& call, const Exec& exec, const Params& params, Index steps) {
  // Applying the boundary to large windows in every fused step costs more than fusing saves, and takes minutes to
  // compile.
  constexpr bool fuses = !AppliesBoundary || Params::Neighbours::cells <= 9;
  constexpr int depth = std::max(streaming_shape<Exec, Params>(fuses).depth, 1);
  const int deepest = std::max(AppliesBoundary || call.path == Path::portable ? 0 : tuned_steps(exec, params), depth);
  in_time_blocks(call, exec, params, steps, deepest, [&](const Call& pass, const Params& part) {
    if constexpr (!AppliesBoundary) {
      if (part.steps > depth && pass.try_tuned([&] { return step_tuned(pass, exec, part); }) == nullptr) return;
    }
    if constexpr (depth > 1) {
      if (part.steps > 1)
        return step_by_streaming<streaming_shape<Exec, Params>(true), AppliesBoundary>(pass, exec, part);
    }
    if constexpr (streaming_shape<Exec, Params>(false).depth == 0) {
      step_directly(pass, exec, part);
    } else {
      step_by_streaming<streaming_shape<Exec, Params>(false), AppliesBoundary>(pass, exec, part);
    }
  });
}

template <class Exec, class Params>
void run_stencil(const Call& call, const Exec& exec, const Params& params, Index steps) {
  if constexpr (CpuSpace<Exec>) {
    if (call.path == Path::automatic) {
      const auto tile = choose_host_stencil_tile(Traits<Exec>::device(exec), Params::rank, Params::radius,
                                                 sizeof(typename Params::T), params.in.extent[2], steps);
      return in_time_blocks(call, exec, params, steps, tile.steps,
                            [&](const Call& pass, const Params& part) { step_on_host(pass, exec, part, tile); });
    }
  }
  if (params.applies_boundary()) return step_in_teams<true>(call, exec, params, steps);
  step_in_teams<false>(call, exec, params, steps);
}

} // namespace cobble::detail
