#pragma once

// A row of A times a few columns of B, with no packing. The columns' sums do not wait for each other.

#include <cobble/team/accumulator.hpp>
#include <cobble/team/host_multiply.hpp>
#include <cobble/view/strided.hpp>

#include <algorithm>
#include <functional>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// The rows or columns that a loop takes together.
inline constexpr int few_at_once = 4;

/// Calls `f(count)` with `count` as a constant, if it is from 1 to Most.
template <int Most = few_at_once, class F> void with_few(Index count, F f) {
  if (count == Most) return f(std::integral_constant<int, Most>());
  if constexpr (Most > 1) with_few<Most - 1>(count, f);
}

/// Calls `f(count, first)` for runs that cover `total` columns, with `count` as a constant.
template <class F> void for_each_few(Index total, F f) {
  Index first = 0;
  for (; first + few_at_once <= total; first += few_at_once) f(std::integral_constant<int, few_at_once>(), first);
  with_few<few_at_once - 1>(total - first, [&](auto count) { f(count, first); });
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

/// Each lane in the place of its neighbour.
template <class Register, int... Lane>
Register pairs_swapped(Register lanes, std::integer_sequence<int, Lane...> /*all*/) {
  return Register{lanes[Lane ^ 1]...};
}

/// Adds whole vectors of complex terms as real ones, and returns where it stopped. The products of like parts give a
/// sum's real part, and those of unlike parts the other.
template <int Cols, class Part>
Index add_complex_vectors(Vector<const Kokkos::complex<Part>> row, Matrix<const Kokkos::complex<Part>> b, Index first,
                          Index end, Kokkos::complex<Part> (&sums)[Cols]) {
  constexpr int pairs = Simd<Part>::width / 2;
  const auto parts_from = [](const Kokkos::complex<Part>& z) { return load_simd(reinterpret_cast<const Part*>(&z)); };
  typename Simd<Part>::Register like[Cols] = {};
  typename Simd<Part>::Register unlike[Cols] = {};
  for (; first + pairs <= end; first += pairs) {
    const auto factors = parts_from(row[first]);
    const auto swapped = pairs_swapped(factors, std::make_integer_sequence<int, 2 * pairs>());
    COBBLE_HOST_UNROLL
    for (int j = 0; j < Cols; ++j) {
      like[j] += factors * parts_from(b(first, j));
      unlike[j] += swapped * parts_from(b(first, j));
    }
  }
  for (int j = 0; j < Cols; ++j)
    sums[j] += fold_tree<Kokkos::complex<Part>, pairs>(Sum{}, [&](int i) {
      return Kokkos::complex<Part>(like[j][2 * i] - like[j][2 * i + 1], unlike[j][2 * i] + unlike[j][2 * i + 1]);
    });
  return first;
}

/// Adds real terms by vectors: wide ones, then narrow ones, of which the last reaches back over terms that it leaves
/// out. `end` must be at least a narrow vector's lanes.
template <int Cols, class Ring, class T>
void add_real_vectors(const Ring& ring, Vector<const T> row, Matrix<const T> b, Index first, Index end,
                      T (&sums)[Cols]) {
  using Wide = typename Simd<T>::Register;
  using Narrow = typename Simd<T>::Narrow;
  constexpr int lanes = sizeof(Narrow) / sizeof(T);
  const Narrow nothing = identity_of<T>(ring.add) - Narrow{};
  const auto add_step = [&]<class V>(V(&to)[Cols], Index k, const auto& kept) {
    COBBLE_HOST_UNROLL
    for (int j = 0; j < Cols; ++j)
      to[j] =
          on_lanes(ring.add, to[j], kept(on_lanes(ring.multiply, load_simd<T, V>(&row[k]), load_simd<T, V>(&b(k, j)))));
  };
  const auto add = [&](auto x, auto y) { return on_lanes(ring.add, x, y); };
  Narrow narrow[Cols];
  std::fill_n(narrow, Cols, nothing);
  if (end - first >= 2 * Simd<T>::width) {
    Wide wide[Cols];
    std::fill_n(wide, Cols, broadcast(identity_of<T>(ring.add)));
    for (; first + Simd<T>::width <= end; first += Simd<T>::width) add_step(wide, first, std::identity());
    for (int j = 0; j < Cols; ++j)
      narrow[j] = fold_tree<Narrow, Simd<T>::width / lanes>(
          add, [&](int i) { return load_simd<T, Narrow>(reinterpret_cast<const T*>(&wide[j]) + i * lanes); });
  }
  for (; first + lanes <= end; first += lanes) add_step(narrow, first, std::identity());
  if (first < end) {
    constexpr T numbers[] = {0, 1, 2, 3};
    const auto is_new = load_simd<T, Narrow>(numbers) >= static_cast<T>(first + lanes - end);
    add_step(narrow, end - lanes, [&](Narrow terms) { return is_new ? terms : nothing; });
  }
  for (int j = 0; j < Cols; ++j)
    sums[j] = ring.add(sums[j], fold_tree<T, lanes>(ring.add, [&](int lane) { return narrow[j][lane]; }));
}

/// The least length of a dot product for which vectors pay. It is more than a narrow one's lanes.
template <class Ring, class Factor> inline constexpr Index least_dense_dot = WorksOnVectors<Ring, Factor> ? 8 : 16;

/// `add_dots` for a row and columns with strides of 1, and an `end` of at least `least_dense_dot`. The compiler may
/// reorder a sum of integers, and so vectorises it.
template <int Cols, class Ring, class Factor, class T>
void add_dense_dots(const Ring& ring, Vector<const Factor> row, Matrix<const Factor> b, Index first, Index end,
                    T (&sums)[Cols]) {
  row.stride[0] = b.stride[0] = 1;
  if constexpr (WorksOnVectors<Ring, T> && std::same_as<Factor, T>) {
    add_real_vectors(ring, row, b, first, end, sums);
  } else {
    if constexpr (Ordinary<Ring> && is_complex<T> && std::same_as<Factor, T>) {
      if constexpr (Simd<typename T::value_type>::width > 1) first = add_complex_vectors(row, b, first, end, sums);
    }
    add_dots(ring, row, b, first, end, sums);
  }
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
