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

template <class Exec, class Params> bool starts_rows_with_packs(const Params& params) {
  using Cell = typename Params::template Cell<Params::first_windowed>;
  return starts_packs<pack_width<Exec, Cell>>(item<Params::first_windowed>(params.in), params.dropped[2]);
}

/// In rank 3, planes in registers are the fastest if they fit there, move in packs, and have cells enough for their
/// long segments.
template <class Exec, class Params>
bool try_streaming([[maybe_unused]] const Call& call, [[maybe_unused]] const Exec& exec,
                   [[maybe_unused]] const Params& params) {
  if constexpr (GpuSpace<Exec> && Params::rank == 3 && streaming_shape<Exec, Params>(false).depth > 0) {
    using Kernel = StreamingStencil<Exec, Params, streaming_shape<Exec, Params>(false), false>;
    const bool suits = !params.applies_boundary() && cells_for_each_unit(exec, params) >= 1 << 17 &&
                       params.extent(2) >= Kernel::tile_cols && starts_rows_with_packs<Exec>(params);
    if (!suits || !keeps_to_registers<Kernel>(exec)) return false;
    step_by_streaming<streaming_shape<Exec, Params>(false), false>(call, exec, params);
    return true;
  }
  return false;
}

template <DirectShape Shape, bool Fills, class Exec, class Params, class Reducer>
bool try_directly_with(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer) {
  using Step = DirectStencil<Exec, Params, Shape, LinearSources<Fills>, Reducer>;
  // The first spills are in the code for the boundary.
  if (!LinearSources<Fills>::suit(params) ||
      !keeps_to_registers<StepKernel<Exec, Step>>(exec, Step::is_dense ? 320 : 64))
    return false;
  step_directly<Shape, LinearSources<Fills>>(call, exec, params, reducer, "");
  return true;
}

template <DirectShape Shape, class Exec, class Params, class Reducer>
bool try_directly([[maybe_unused]] const Call& call, [[maybe_unused]] const Exec& exec,
                  [[maybe_unused]] const Params& params, [[maybe_unused]] const Reducer& reducer) {
  if constexpr (GpuSpace<Exec> &&
                (Params::window_cells <= small_window ||
                 (!Params::has_components && WindowLayout<Params::rank>::template has_shifts<Params::radius>))) {
    const auto fills = [](const auto& axis) {
      return axis.sides.low == Boundary::constant || axis.sides.high == Boundary::constant;
    };
    if (std::ranges::none_of(params.axes, fills)) return try_directly_with<Shape, false>(call, exec, params, reducer);
    return try_directly_with<Shape, true>(call, exec, params, reducer);
  }
  return false;
}

template <class Exec, class Params, class Reducer>
void step_in_small_tiles(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer) {
  if constexpr (Params::rank == 3 && Params::radius == 2 && Params::inputs > 1) {
    // A box spills in a patch, but single cells still beat the small ring.
    if (try_directly<DirectShape{1, 3}>(call, exec, params, reducer)) return;
  }
  step_in_ring<small_ring_shape<Exec, Params>()>(call, exec, params, reducer);
}

template <class Exec, class Params, class Reducer>
void step_once(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer) {
  constexpr RingShape shape = ring_shape<Exec, Params>();
  if constexpr (shape.threads == 0) {
    if (try_directly<direct_shape<Params>()>(call, exec, params, reducer)) return;
    step_directly<DirectShape{}, GeneralSources>(call, exec, params, reducer,
                                                 Params::has_components ? "the cells have components"
                                                                        : "the windows are too large for scratch");
  } else {
    if constexpr (!reduces<Reducer>) {
      if (try_streaming(call, exec, params)) return;
    }
    using Kernel = StepKernel<Exec, RingStencil<Exec, Params, ring_shape<Exec, Params>(), Reducer>>;
    const bool fits_registers = keeps_to_registers<Kernel>(exec, 256);
    const Index cells = cells_for_each_unit(exec, params);
    const bool suits_large_tiles = cells >= 1 << 13 && 2 * params.extent(2) > shape.tile_cols() && fits_registers;
    // A functor that spills in large patches reads most of its window, for which scratch is the faster.
    const bool is_ring_faster = Params::window_cells > small_window
                                    ? !fits_registers || (suits_large_tiles && shape.threads < 256 && cells >= 1 << 15)
                                    : Params::rank == 3 && std::has_single_bit(Params::windowed) && suits_large_tiles &&
                                          cells >= 1 << 19 && starts_rows_with_packs<Exec>(params);
    if (!is_ring_faster && try_directly<direct_shape<Params>()>(call, exec, params, reducer)) return;
    if constexpr (Params::window_cells > light_window) {
      if (!suits_large_tiles) return step_in_small_tiles(call, exec, params, reducer);
    }
    step_in_ring<ring_shape<Exec, Params>()>(call, exec, params, reducer);
  }
}

} // namespace cobble::detail
