#pragma once

#include <cobble/stencil/cell_field.hpp>

namespace cobble::detail {

/// Where a thread's patch lies in a plane, for kernels that look at the boundary in each step.
struct PlainSite {
  template <class Params> KOKKOS_FUNCTION PlainSite(const Params& /*params*/, Index y, Index x) : top(y), left(x) {}

  Index top;
  Index left;
};

/// The same, with what the boundary means for each cell worked out once.
template <int Rows, int Cols> struct ResolvedSite {
  static_assert(Rows * Cols <= 32);

  template <class Params> KOKKOS_FORCEINLINE_FUNCTION ResolvedSite(const Params& params, Index top, Index left) {
    COBBLE_UNROLL
    for (int i = 0; i < Rows; ++i) y[i] = params.axes[1].visible(top + i);
    COBBLE_UNROLL
    for (int j = 0; j < Cols; ++j) x[j] = params.axes[2].visible(left + j);
    COBBLE_UNROLL
    for (int n = 0; n < Rows * Cols; ++n)
      if (params.axes[1].is_free(top + n / Cols) && params.axes[2].is_free(left + n % Cols)) free_cells |= 1U << n;
  }

  /// Without a short circuit, from which nvcc makes branches.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_free(int i, int j, bool plane_is_free) const {
    return (free_cells >> (i * Cols + j) & 1U & static_cast<unsigned>(plane_is_free)) != 0;
  }

  Index y[Rows]; ///< As the functor sees them.
  Index x[Cols];
  unsigned free_cells = 0; ///< A bit for each that is not in a fixed border.
};

/// Of copies, since a choice between references would take both out of registers. It chooses for each component, so
/// that the compiler can drop those that are not used.
template <class T> KOKKOS_FORCEINLINE_FUNCTION T chosen(bool takes_first, T first, T second) {
  if constexpr (components_of<T> > 0) {
    COBBLE_UNROLL
    for (int i = 0; i < components_of<T>; ++i) second[i] = chosen(takes_first, first[i], second[i]);
    return second;
  } else {
    return takes_first ? first : second;
  }
}

} // namespace cobble::detail
