#pragma once

// A row of A times a few columns of B, with no packing. The columns' sums do not wait for each other.

#include <cobble/team/accumulator.hpp>
#include <cobble/team/host_multiply.hpp>
#include <cobble/view/strided.hpp>

#include <algorithm>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

inline constexpr int dots_at_once = 4;

/// Calls `f(count, first)` for runs that cover `total` columns, with `count` as a constant.
template <class F> void for_each_few(Index total, F f) {
  Index first = 0;
  for (; first + dots_at_once <= total; first += dots_at_once) f(std::integral_constant<int, dots_at_once>(), first);
  if (total - first == 3) f(std::integral_constant<int, 3>(), first);
  if (total - first == 2) f(std::integral_constant<int, 2>(), first);
  if (total - first == 1) f(std::integral_constant<int, 1>(), first);
}

/// Adds the terms from `first` to `end` to the sums of the first Cols columns of `b`.
template <int Cols, class Ring, class Factor, class T>
void add_dots(const Ring& ring, Vector<const Factor> row, Matrix<const Factor> b, Index first, Index end,
              T (&sums)[Cols]) {
  for (Index k = first; k < end; ++k) {
    COBBLE_HOST_UNROLL
    for (int j = 0; j < Cols; ++j) sums[j] = multiply_add(ring, convert<T>(row[k]), convert<T>(b(k, j)), sums[j]);
  }
}

/// The same for a row and columns with strides of 1. The compiler may reorder a sum of integers, and so vectorises it.
template <int Cols, class Ring, class Factor, class T>
void add_dense_dots(const Ring& ring, Vector<const Factor> row, Matrix<const Factor> b, Index first, Index end,
                    T (&sums)[Cols]) {
  row.stride[0] = b.stride[0] = 1;
  if constexpr (WorksOnVectors<Ring, T> && std::same_as<Factor, T>) {
    constexpr int width = Simd<T>::width;
    typename Simd<T>::Register lanes[Cols];
    std::fill_n(lanes, Cols, broadcast(identity_of<T>(ring.add)));
    for (; first + width <= end; first += width) {
      COBBLE_HOST_UNROLL
      for (int j = 0; j < Cols; ++j)
        lanes[j] =
            on_lanes(ring.add, lanes[j], on_lanes(ring.multiply, load_simd(&row[first]), load_simd(&b(first, j))));
    }
    for (int j = 0; j < Cols; ++j)
      sums[j] = ring.add(sums[j], fold_tree<T, width>(ring.add, [&](int lane) { return lanes[j][lane]; }));
  }
  add_dots(ring, row, b, first, end, sums);
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
