#pragma once

// Chooses the teams' kernel for a pass of one step. The thresholds were measured on Hopper.

#include <cobble/stencil/step/direct.hpp>
#include <cobble/stencil/step/ring.hpp>
#include <cobble/stencil/step/shapes.hpp>
#include <cobble/stencil/step/streaming.hpp>

namespace cobble::detail {

template <class Exec, class Params> Index cells_for_each_unit(const Exec& exec, const Params& params) {
  return params.size() / Traits<Exec>::device(exec).units;
}

/// Planes in registers are the fastest if they fit there, and there are cells enough for their long segments. In rank 2
/// they also need rows that move in packs.
template <class Exec, class Params>
bool try_streaming([[maybe_unused]] const Call& call, [[maybe_unused]] const Exec& exec,
                   [[maybe_unused]] const Params& params) {
  if constexpr (GpuSpace<Exec> && Params::rank > 1 && Params::window_cells > 9 &&
                streaming_shape<Exec, Params>(false).depth > 0) {
    using Kernel = StreamingStencil<Exec, Params, streaming_shape<Exec, Params>(false), false>;
    const bool suits = !params.applies_boundary() && cells_for_each_unit(exec, params) >= 1 << 17 &&
                       params.extent(2) >= Kernel::tile_cols &&
                       (Params::rank == 3 || starts_packs<Kernel::width>(item<0>(params.in), params.dropped[2]));
    if (!suits || !keeps_to_registers<Kernel>(exec)) return false;
    step_by_streaming<streaming_shape<Exec, Params>(false), false>(call, exec, params);
    return true;
  }
  return false;
}

template <bool Fills, class Exec, class Params, class Reducer>
bool try_directly(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer) {
  using Step = DirectStencil<Exec, Params, direct_cells<Params>, LinearSources<Fills>, Reducer>;
  if (!LinearSources<Fills>::suit(params) || !keeps_to_registers<StepKernel<Exec, Step>>(exec)) return false;
  step_directly<direct_cells<Params>, LinearSources<Fills>>(call, exec, params, reducer, "");
  return true;
}

template <class Exec, class Params, class Reducer>
bool try_directly([[maybe_unused]] const Call& call, [[maybe_unused]] const Exec& exec,
                  [[maybe_unused]] const Params& params, [[maybe_unused]] const Reducer& reducer) {
  if constexpr (GpuSpace<Exec> && (Params::window_cells <= light_window ||
                                   (Params::has_components && Params::window_cells <= small_window))) {
    const auto fills = [](const auto& axis) {
      return axis.sides.low == Boundary::constant || axis.sides.high == Boundary::constant;
    };
    return std::ranges::any_of(params.axes, fills) ? try_directly<true>(call, exec, params, reducer)
                                                   : try_directly<false>(call, exec, params, reducer);
  }
  return false;
}

template <class Exec, class Params, class Reducer>
void step_once(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer) {
  constexpr RingShape shape = ring_shape<Exec, Params>();
  if constexpr (shape.threads == 0) {
    if (try_directly(call, exec, params, reducer)) return;
    step_directly<1, GeneralSources>(call, exec, params, reducer,
                                     Params::has_components ? "the cells have components"
                                                            : "the windows are too large for scratch");
  } else {
    if constexpr (!reduces<Reducer>) {
      if (try_streaming(call, exec, params)) return;
    }
    using Kernel = StepKernel<Exec, RingStencil<Exec, Params, ring_shape<Exec, Params>(), Reducer>>;
    const bool suits_large_tiles = cells_for_each_unit(exec, params) >= 1 << 13 &&
                                   2 * params.extent(2) > shape.tile_cols() && keeps_to_registers<Kernel>(exec, 256);
    if ((Params::rank < 3 || !suits_large_tiles) && try_directly(call, exec, params, reducer)) return;
    if constexpr (Params::window_cells > light_window) {
      if (!suits_large_tiles) return step_in_ring<small_ring_shape<Exec, Params>()>(call, exec, params, reducer);
    }
    step_in_ring<ring_shape<Exec, Params>()>(call, exec, params, reducer);
  }
}

} // namespace cobble::detail
