#pragma once

// A host team's product of tiles: strips of B, and blocks of sums that stay in vector registers.

#include <cobble/backend/compiler.hpp>
#include <cobble/backend/host/simd.hpp>
#include <cobble/team/semiring.hpp>
#include <cobble/view/convert.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// Whether `ring` works on whole vector registers of T.
template <class Ring, class T>
concept WorksOnVectors = Commutes<Ring> && Simd<T>::width > 1;

/// `op` on each lane. An x86 minimum gives its second operand if either is NaN, so one of the two orders keeps a NaN.
template <class Op, class V> V on_lanes(const Op& /*op*/, V a, V b) {
  using Bits = decltype(a < b);
  if constexpr (std::same_as<Op, Product>) {
    return a * b;
  } else if constexpr (std::same_as<Op, Min>) {
    return with_bits_of<V>(with_bits_of<Bits>(a < b ? a : b) | with_bits_of<Bits>(b < a ? b : a));
  } else if constexpr (std::same_as<Op, Max>) {
    return with_bits_of<V>(with_bits_of<Bits>(a > b ? a : b) | with_bits_of<Bits>(b > a ? b : a));
  } else {
    return a + b;
  }
}

/// A register with `value` in each lane.
template <class T, class V = typename Simd<T>::Register> V broadcast(T value) { return value - V{}; }

/// The rows of sums, each `simd_registers / 8` vectors long, that leave room for the factors.
template <class Ring> inline constexpr int vector_block_rows = Ordinary<Ring> ? 6 : 4;

/// Rows of elements, `pitch` apart.
template <class T> struct PitchedRows {
  T* first;
  Index pitch;
};

/// Adds the product of `a(i, k)` and a strip of B to Rows rows of Vectors vectors, or with `overwrites` puts it there.
/// A row's last vector starts at column `last`.
template <int Rows, int Vectors, class T, class V = typename Simd<T>::Register, WorksOnVectors<T> Ring, class A>
void add_vector_block(const Ring& ring, const A& a, PitchedRows<const T> strip, Index depth, PitchedRows<T> block,
                      bool overwrites = false, Index last = (Vectors - 1) * bytes_of<V> / bytes_of<T>) {
  const auto column = [&](int i) {
    return i % Vectors == Vectors - 1 ? last : i % Vectors * bytes_of<V> / bytes_of<T>;
  };
  V sums[Rows * Vectors];
  COBBLE_HOST_UNROLL
  for (auto& sum : sums) sum = broadcast<T, V>(identity_of<T>(ring.add));
  for (Index k = 0; k < depth; ++k, strip.first += strip.pitch) {
    COBBLE_HOST_UNROLL
    for (int i = 0; i < Rows * Vectors; ++i)
      sums[i] = on_lanes(
          ring.add, sums[i],
          on_lanes(ring.multiply, broadcast<T, V>(a(i / Vectors, k)), load_simd<T, V>(strip.first + column(i))));
  }
  const auto vector = [&](int i) { return block.first + i / Vectors * block.pitch + column(i); };
  if (!overwrites) {
    COBBLE_HOST_UNROLL
    for (int i = 0; i < Rows * Vectors; ++i) sums[i] = on_lanes(ring.add, load_simd<T, V>(vector(i)), sums[i]);
  }
  COBBLE_HOST_UNROLL
  for (int i = 0; i < Rows * Vectors; ++i) store_simd<T>(sums[i], vector(i));
}

/// The same for one row, in any semiring. The innermost loop has a constant length, for the compiler to vectorise.
template <int Cols, int Depth, class Ring, class A, class T>
void add_scalar_row(const Ring& ring, const A& a, const T* strip, T* row) {
  for (int k = 0; k < Depth; ++k) {
    const T factor = a(k);
    for (int j = 0; j < Cols; ++j) row[j] = detail::multiply_add(ring, factor, strip[k * Cols + j], row[j]);
  }
}

/// `a(i, k)` and `b(k, j)` give factors as T. The sums are row-major.
template <int Rows, int Cols, int Depth, class T, class Ring, class A, class B>
void multiply_on_host(const Ring& ring, const A& a, const B& b, T* sums) {
  constexpr int vectors = Cols % (simd_registers / 8 * Simd<T>::width) == 0 ? simd_registers / 8 : 1;
  constexpr bool by_vectors = WorksOnVectors<Ring, T> && Cols % Simd<T>::width == 0;
  constexpr int cols = by_vectors ? vectors * Simd<T>::width : Cols % 16 == 0 ? 16 : 1;
  constexpr int rows = vector_block_rows<Ring>;
  for (int left = 0; left < Cols; left += cols) {
    T strip[Depth * cols];
    for (int k = 0; k < Depth; ++k)
      for (int j = 0; j < cols; ++j) strip[k * cols + j] = b(k, left + j);
    if constexpr (by_vectors) {
      const auto from = [&](int top) { return [&a, top](int i, Index k) { return a(top + i, static_cast<int>(k)); }; };
      constexpr int whole = Rows / rows * rows;
      for (int top = 0; top < whole; top += rows)
        add_vector_block<rows, vectors, T>(ring, from(top), {strip, cols}, Depth, {sums + top * Cols + left, Cols});
      if constexpr (whole < Rows)
        add_vector_block<Rows - whole, vectors, T>(ring, from(whole), {strip, cols}, Depth,
                                                   {sums + whole * Cols + left, Cols});
    } else {
      for (int i = 0; i < Rows; ++i)
        add_scalar_row<cols, Depth>(ring, [&](int k) { return a(i, k); }, strip, sums + i * Cols + left);
    }
  }
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
