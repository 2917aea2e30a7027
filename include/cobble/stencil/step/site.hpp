#pragma once

#include <cobble/backend/compiler.hpp>
#include <cobble/base/index.hpp>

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

  Index y[Rows]; ///< As the functor sees them.
  Index x[Cols];
  unsigned free_cells = 0; ///< A bit for each that is not in a fixed border.
};

} // namespace cobble::detail
