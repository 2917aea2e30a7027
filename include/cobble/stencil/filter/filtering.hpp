#pragma once

// What a filter's extents and the boundary make of a call, and the passes that carry it out.

#include <cobble/stencil/copy.hpp>
#include <cobble/stencil/filter/host.hpp>
#include <cobble/stencil/filter/tiled.hpp>
#include <cobble/stencil/filter/weights.hpp>
#include <cobble/stencil/tuned.hpp>

namespace cobble::detail {

/// How one axis of the output relates to that of the input.
struct FilterAxis {
  FilterAxis() = default;

  /// SciPy puts an even filter's centre after the middle, and a convolution reverses that with the weights.
  FilterAxis(Index extent, Index taps, bool flipped, Sides modes) : sides(modes) {
    const Index before = flipped ? (taps - 1) / 2 : taps / 2;
    const Index after = taps - 1 - before;
    const auto if_mode = [](Boundary mode, Boundary wanted, Index cells) { return mode == wanted ? cells : 0; };
    dropped = if_mode(sides.low, Boundary::valid, before);
    size = std::max<Index>(extent - dropped - if_mode(sides.high, Boundary::valid, after), 0);
    kept = std::min(if_mode(sides.low, Boundary::fixed, before), size);
    summed = std::max<Index>(size - kept - if_mode(sides.high, Boundary::fixed, after), 0);
    shift = dropped + kept - before;
  }

  Sides sides;
  Index size = 1;    ///< Of the output.
  Index dropped = 0; ///< The input's cells before the output's first.
  Index kept = 0;    ///< The output's first cells, which are copied.
  Index summed = 1;  ///< Its next, which are filtered. The rest are copied too.
  Index shift = 0;   ///< The first cell of the input that the first filtered one reads.
};

template <class Exec, class Params> Declined filter_tuned(const Call& call, const Exec& exec, const Params& params) {
  if constexpr (CpuSpace<Exec>) {
    filter_on_host(call, exec, params);
    return nullptr;
  } else {
    return no_tuned_kernel;
  }
}

template <class Exec, class Params> void run_filter(const Call& call, const Exec& exec, const Params& params) {
  if (const Declined why = call.try_tuned([&] { return filter_tuned(call, exec, params); }))
    filter_by_tiles<Copies::through_registers>(call, exec, params, "cobble::filter::portable", why);
}

/// The part of the output that is filtered.
template <class Out> Field<Out> within_borders(Field<Out> out, const FilterAxis (&axes)[3]) {
  for (int i = 0; i < 3; ++i) out = slab(out, i, axes[i].kept, axes[i].summed);
  return out;
}

template <class Exec, class In, class Out>
void copy_borders(const Exec& exec, Field<const In> in, Field<Out> out, const FilterAxis (&axes)[3]) {
  for (int i = 0; i < 3; ++i) in = slab(in, i, axes[i].dropped, axes[i].size);
  for (int i = 0; i < 3; ++i) {
    const Index end = axes[i].kept + axes[i].summed;
    copy_slab(exec, slab(in, i, 0, axes[i].kept), slab(out, i, 0, axes[i].kept));
    copy_slab(exec, slab(in, i, end, axes[i].size - end), slab(out, i, end, axes[i].size - end));
    in = slab(in, i, axes[i].kept, axes[i].summed);
    out = slab(out, i, axes[i].kept, axes[i].summed);
  }
}

template <class In, class T, class Out>
FilterParams<In, T, Out> filter_params(const Field<const In>& in, const Field<Out>& out, const FilterAxis (&axes)[3],
                                       T fill, const Weights<T>& weights) {
  return {{in, {axes[0].sides, axes[1].sides, axes[2].sides}, fill},
          out,
          {axes[0].shift, axes[1].shift, axes[2].shift},
          weights};
}

/// Filters along the axes from Axis on, each in a pass of its own. `weights[i]` lie along axis i.
///
/// A pass cannot know what the earlier ones would have made of the fill, since their weights may be on the device. So
/// an axis with a constant side is extended by the first pass, and the later ones find those cells in their input.
template <int Axis, class Exec, class In, class T, class Out>
void filter_each_axis(const Call& call, const Exec& exec, const Field<const In>& in, const Field<Out>& out,
                      FilterAxis (&axes)[3], T fill, const Weights<T> (&weights)[3]) {
  FilterAxis pass[3];
  pass[Axis] = axes[Axis];
  if constexpr (Axis == 2) {
    run_filter(call, exec, filter_params(in, out, pass, fill, weights[Axis]));
  } else {
    Index extent[3] = {in.extent[0], in.extent[1], in.extent[2]};
    extent[Axis] = out.extent[Axis];
    for (int later = Axis + 1; later < 3; ++later) {
      if (axes[later].sides.low != Boundary::constant && axes[later].sides.high != Boundary::constant) continue;
      pass[later] = std::exchange(axes[later], FilterAxis());
      extent[later] = out.extent[later] + weights[later].field.extent[later] - 1;
    }
    const Workspace<T, Exec> between(exec, extent[0] * extent[1] * extent[2]);
    const Field<T> middle = dense_field(between.data(), extent);
    run_filter(call, exec, filter_params(in, middle, pass, fill, weights[Axis]));
    filter_each_axis<Axis + 1>(call, exec, read_only(middle), out, axes, fill, weights);
  }
}

} // namespace cobble::detail
