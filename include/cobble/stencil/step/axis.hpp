#pragma once

#include <cobble/view/field.hpp>

#include <cstdint>

namespace cobble::detail {

/// One axis of a stencil's domain.
///
/// A functor need not be symmetric, so a mirrored cell cannot be stepped in its own right. Kernels therefore step only
/// the domain, wrapped if it wraps, and apply the boundary to each window that reaches outside: what it lacks is a copy
/// of another of its cells, or the fill.
template <int Radius> struct StencilAxis {
  static constexpr std::int8_t from_fill = Limits<std::int8_t>::top;
  static_assert(Radius <= 16, "cobble::stencil: the radius must be at most 16"); // The tables are kernel arguments.

  StencilAxis() = default;

  StencilAxis(Index cells, Sides modes)
      : extent(cells), whole_extent(cells), sides(modes), wraps(sides.low == Boundary::wrap) {
    // Cells that `valid` drops may hold anything, so it steps as `fixed` does.
    const auto keeps = [](Boundary mode) { return mode == Boundary::fixed || mode == Boundary::valid; };
    if (keeps(sides.low)) first_free = Radius;
    if (keeps(sides.high)) end_free = extent - Radius;
    applies_boundary[0] = !wraps && !keeps(sides.low);
    applies_boundary[1] = !wraps && !keeps(sides.high);
    for (int depth = 0; depth < Radius && depth < extent; ++depth) {
      for (int reach = 1; reach <= Radius; ++reach) {
        const auto offset = [&](Index at, Index step) {
          const Index found = source_index(at + step, extent, sides);
          return found == filled ? from_fill : static_cast<std::int8_t>(found - at);
        };
        source[0][depth][reach - 1] = offset(depth, -reach);
        source[1][depth][reach - 1] = offset(extent - 1 - depth, reach);
      }
    }
  }

  /// The cell that a kernel steps in the place of `i`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index cell(Index i) const { return wrapped_or_nearest(i, extent, wraps); }

  /// The index that the functor sees at `i`: that cell or, in a border whose results are dropped, the nearest free one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index visible(Index i) const {
    return clamped(cell(i), first_free, end_free - 1);
  }

  /// A cell's index in the whole domain, of which this axis may span only a part.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index in_whole(Index i) const {
    const Index moved = origin + i;
    return moved < 0 ? moved + whole_extent : moved >= whole_extent ? moved - whole_extent : moved;
  }

  [[nodiscard]] bool has_free_cells() const { return larger<Index>(first_free, 0) < smaller(end_free, extent); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_free(Index i) const { return i >= first_free && i < end_free; }

  static constexpr Index far = Index{1} << 61;
  Index extent = 1;
  Index origin = 0; ///< Of cell 0 in the whole domain.
  Index whole_extent = 1;
  Sides sides;
  Index first_free = -far; ///< Cells outside these two keep their values.
  Index end_free = far;
  bool wraps = false;
  bool applies_boundary[2] = {};
  /// By side, the cell's depth from it and the reach towards it: the offset of the cell that stands there.
  std::int8_t source[2][Radius][Radius] = {};
};

} // namespace cobble::detail
