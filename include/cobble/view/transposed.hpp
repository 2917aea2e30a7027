#pragma once

#include <cobble/view/concepts.hpp>

namespace cobble {

/// The matrix with its axes exchanged: a LayoutStride view of the same elements, which keeps them alive.
template <View V> KOKKOS_FUNCTION auto transposed(const V& matrix) {
  static_assert(detail::rank_of<V> == 2, "cobble::transposed: the view must have rank 2");
  const Kokkos::LayoutStride layout(matrix.extent(1), matrix.stride(1), matrix.extent(0), matrix.stride(0));
  if constexpr (detail::Mdspan<V>) {
    return Kokkos::View<detail::Stored<V>**, Kokkos::LayoutStride, detail::SpaceOf<V>>(detail::data_of(matrix), layout);
  } else {
    using Result =
        Kokkos::View<detail::Stored<V>**, Kokkos::LayoutStride, typename V::device_type, typename V::memory_traits>;
    return detail::relaid<Result>(matrix, layout);
  }
}

} // namespace cobble
