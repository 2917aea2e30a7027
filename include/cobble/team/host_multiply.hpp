#pragma once

// A host team's product of tiles: strips of B, and blocks of sums that stay in vector registers.

#include <cobble/backend/compiler.hpp>
#include <cobble/backend/host/simd.hpp>
#include <cobble/team/semiring.hpp>
#include <cobble/view/convert.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// Adds to Rows rows of Vectors vectors, `pitch` apart, the product of `a(i, k)` and a dense strip of B.
template <int Rows, int Vectors, class T, class A>
void add_vector_block(const A& a, const T* strip, Index depth, T* block, Index pitch) {
  constexpr int width = Simd<T>::width;
  typename Simd<T>::Register sums[Rows * Vectors] = {};
  for (Index k = 0; k < depth; ++k, strip += Vectors * width) {
    COBBLE_HOST_UNROLL
    for (int i = 0; i < Rows; ++i) {
      COBBLE_HOST_UNROLL
      for (int v = 0; v < Vectors; ++v) sums[i * Vectors + v] += a(i, k) * load_simd(strip + v * width);
    }
  }
  COBBLE_HOST_UNROLL
  for (int i = 0; i < Rows * Vectors; ++i) {
    T* const vector = block + i / Vectors * pitch + i % Vectors * width;
    store_simd<T>(load_simd(vector) + sums[i], vector);
  }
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
  constexpr bool by_vectors = Ordinary<Ring> && Simd<T>::width > 1 && Cols % Simd<T>::width == 0;
  constexpr int cols = by_vectors ? vectors * Simd<T>::width : Cols % 16 == 0 ? 16 : 1;
  constexpr int rows = 6; // The sums then take three quarters of the vector registers.
  for (int left = 0; left < Cols; left += cols) {
    T strip[Depth * cols];
    for (int k = 0; k < Depth; ++k)
      for (int j = 0; j < cols; ++j) strip[k * cols + j] = b(k, left + j);
    if constexpr (by_vectors) {
      const auto from = [&](int top) { return [&a, top](int i, Index k) { return a(top + i, static_cast<int>(k)); }; };
      constexpr int whole = Rows / rows * rows;
      for (int top = 0; top < whole; top += rows)
        add_vector_block<rows, vectors>(from(top), strip, Depth, sums + top * Cols + left, Cols);
      if constexpr (whole < Rows)
        add_vector_block<Rows - whole, vectors>(from(whole), strip, Depth, sums + whole * Cols + left, Cols);
    } else {
      for (int i = 0; i < Rows; ++i)
        add_scalar_row<cols, Depth>(ring, [&](int k) { return a(i, k); }, strip, sums + i * Cols + left);
    }
  }
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
