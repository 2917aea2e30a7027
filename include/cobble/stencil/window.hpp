#pragma once

#include <cobble/backend/compiler.hpp>
#include <cobble/base/index.hpp>
#include <cobble/view/concepts.hpp>

namespace cobble {

/// A cell and its neighbours, as a stencil's functor gets them. Those that the functor does not read cost nothing.
template <class T, int Rank, int Radius = 1> struct Window {
  static_assert(Rank >= 1 && Rank <= 3 && Radius >= 1,
                "cobble::Window: the rank must be 1 to 3, and the radius at least 1");
  static constexpr int side = 2 * Radius + 1;
  static constexpr int cells = side * (Rank > 1 ? side : 1) * (Rank > 2 ? side : 1);

  /// The value at these offsets from the cell, each from -Radius to Radius.
  template <std::integral... Offsets> KOKKOS_FORCEINLINE_FUNCTION const T& operator()(Offsets... offsets) const {
    static_assert(sizeof...(Offsets) == Rank, "cobble::Window: give one offset for each axis");
    // The test costs nothing where the compiler knows the offsets.
    if (((static_cast<unsigned>(offsets) + Radius > 2 * Radius) || ...))
      detail::abort_kernel("cobble::Window: an offset is beyond the radius; use stencil<R> and Window<T, Rank, R>");
    int place = 0;
    ((place = place * side + static_cast<int>(offsets) + Radius), ...);
    return values[place];
  }

  /// The cell's index in the input. It is always that of a cell which the call updates, and so never in a fixed border.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index index(int axis) const { return indices[axis]; }

  T values[cells]; ///< In row-major order.
  Index indices[Rank];
};

} // namespace cobble
