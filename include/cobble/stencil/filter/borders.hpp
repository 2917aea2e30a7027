#pragma once

// What a filter's extents and the boundary make of the output: the part that is filtered, and the border that is
// copied.

#include <cobble/stencil/copy.hpp>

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

} // namespace cobble::detail
