#pragma once

// Which cell stands at an offset from another along one axis, for a kernel that reads its input directly.

#include <cobble/stencil/step/axis.hpp>
#include <cobble/stencil/window.hpp>
#include <cobble/view/overlap.hpp>
#include <cobble/view/tuple.hpp>

#include <limits>

namespace cobble::detail {

template <class Offset> struct SourceCell {
  Offset index;
  bool is_filled;
};

/// The boundary of any axis.
struct GeneralSources {
  using Offset = Index;
  template <class Params> static constexpr bool are_dense = false;

  template <class Axis> explicit GeneralSources(const Axis& axis) : extent(axis.extent), sides(axis.sides) {}

  /// The cell that stands `by` from one inside.
  KOKKOS_FORCEINLINE_FUNCTION SourceCell<Index> operator()(Index at, int by) const {
    const Index source = by == 0 ? at : source_index(at + by, extent, sides);
    return {larger<Index>(source, 0), source == filled};
  }

  Index extent;
  Sides sides;
};

/// The same in a few instructions of 32 bits. Within one extent of an edge, every mode is a linear function.
/// Unless Fills, no side is `constant`.
template <bool Fills> struct LinearSources {
  using Offset = int;
  /// Whether it takes only windowed inputs that have dense rows and the same strides.
  template <class Params> static constexpr bool are_dense = !Params::has_components;

  template <int Radius>
  explicit LinearSources(const StencilAxis<Radius>& axis)
      : extent(static_cast<int>(axis.extent)), farthest(extent - 1 + Radius) {
    for (const int side : {0, 1}) {
      const Boundary mode = side == 0 ? axis.sides.low : axis.sides.high;
      const int first = side == 0 ? -1 : extent;
      fills[side] = mode == Boundary::constant;
      slope[side] = mode == Boundary::wrap ? 1 : mode == Boundary::mirror || mode == Boundary::reflect ? -1 : 0;
      start[side] =
          static_cast<int>(source_index(first, extent, fills[side] ? Sides() : axis.sides)) - slope[side] * first;
    }
    period = axis.wraps ? extent : 0;
    for (int depth = 0; depth < Radius && WindowLayout<3>::has_shifts<Radius> && !axis.wraps; ++depth) {
      for (int reach = depth + 1; reach <= Radius; ++reach) {
        const auto word = [&](int at, int by) { return OffsetShifts::word_for(by, (*this)(at, by).index - at - by); };
        shifts[0][depth] |= word(depth, -reach);
        shifts[1][depth] |= word(extent - 1 - depth, reach);
      }
    }
  }

  template <class Params> static bool suit(const Params& params) {
    constexpr Index most = std::numeric_limits<int>::max();
    constexpr int fewest = Params::window_cells > small_window ? 2 * Params::radius : Params::radius;
    bool fits = true;
    for (int i = 0; i < 3; ++i)
      fits =
          fits && params.axes[i].extent < most / 4 && (Params::order().axis[i] < 0 || params.axes[i].extent > fewest);
    const auto check = [&](const auto& field) {
      fits = fits && span_bytes(field) / Index{sizeof(*field.data)} <= most;
    };
    for_each_constant<Params::inputs>([&]<int K>() {
      const auto& field = item<K>(params.in);
      check(field);
      for (int i = 0; i < 3 && are_dense<Params> && Params::template is_windowed<K>; ++i)
        fits = fits && (field.extent[i] == 1 ||
                        field.stride[i] == (i == 2 ? 1 : item<Params::first_windowed>(params.in).stride[i]));
    });
    for_each_constant<Params::outputs>([&]<int K>() { check(item<K>(params.out)); });
    return fits;
  }

  KOKKOS_FORCEINLINE_FUNCTION SourceCell<int> operator()(int at, int by) const {
    const int side = by < 0 ? 0 : 1;
    const bool is_beyond = by < 0 ? at + by < 0 : by > 0 && at + by >= extent;
    // A patch's last cells may be outside too.
    const int beyond = start[side] + slope[side] * (by < 0 ? at + by : smaller(at + by, farthest));
    return {is_beyond ? beyond : at + by, Fills && is_beyond && fills[side]};
  }

  /// Sets an axis of the layout by which the window of a cell inside is read from the start of its view.
  template <int Radius> KOKKOS_FORCEINLINE_FUNCTION void describe(WindowLayout<3>& layout, int axis, int at) const {
    layout.slot[axis] = at < Radius ? at + period : at;
    layout.period[axis] = period;
    layout.shifts[axis] = shifts[0][smaller(at, Radius)] | shifts[1][smaller(extent - 1 - at, Radius)];
    if constexpr (Fills) {
      constexpr unsigned arm = (1U << Radius) - 1;
      const unsigned low = fills[0] ? arm >> smaller(at, Radius) : 0;
      const unsigned high =
          fills[1] ? arm >> smaller(extent - 1 - at, Radius) << (Radius + 1 + smaller(extent - 1 - at, Radius)) : 0;
      layout.filled |= (low | high) << axis * WindowLayout<3>::fill_bits;
    }
  }

  int extent;
  int farthest;
  int start[2] = {};
  int slope[2] = {};
  bool fills[2] = {};
  int period = 0;
  std::uint64_t shifts[2][OffsetShifts::radius + 1] = {}; ///< By side, and a cell's depth from it.
};

} // namespace cobble::detail
