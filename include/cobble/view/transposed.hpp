#pragma once

#include <cobble/view/concepts.hpp>

namespace cobble {

/// The matrix with its axes exchanged: a LayoutStride view of the same elements, which keeps them alive.
template <View V> KOKKOS_FUNCTION auto transposed(const V& matrix) {
  static_assert(detail::rank_of<V> == 2, "cobble::transposed: the view must have rank 2");
  using Result =
      Kokkos::View<typename V::value_type**, Kokkos::LayoutStride, typename V::device_type, typename V::memory_traits>;
  return detail::relaid<Result>(
      matrix, Kokkos::LayoutStride(matrix.extent(1), matrix.stride(1), matrix.extent(0), matrix.stride(0)));
}

} // namespace cobble
