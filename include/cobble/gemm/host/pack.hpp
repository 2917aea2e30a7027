#pragma once

// Copies of a product's operands in the order in which the host's kernels read them.

#include <cobble/backend/host/moves.hpp>
#include <cobble/backend/host/transpose.hpp>
#include <cobble/team/host_multiply.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// The rows from `first_k` on of Width columns of `part`, the last of which is repeated beyond its edge.
template <int Width, class From, class T>
void gather_columns(const Matrix<const From>& part, Index left, Index first_k, PitchedRows<T> strip) {
  Index offsets[Width];
  for (int j = 0; j < Width; ++j) offsets[j] = std::min(left + j, part.extent[1] - 1) * part.stride[1];
  for (Index k = first_k; k < part.extent[0]; ++k) {
    COBBLE_HOST_UNROLL
    for (int j = 0; j < Width; ++j) strip.first[k * strip.pitch + j] = convert<T>((&part(k, 0))[offsets[j]]);
  }
}

/// Copies part of an operand with k down its rows to strips of Cols. It goes on to a multiple of Width with the last
/// column, so that a semiring sees only the user's values.
template <int Cols, int Width, class From, class T>
COBBLE_HOST_HOT_LOOP void pack_strips(const Matrix<const From> part, T* __restrict strips) {
  const Index depth = part.extent[0];
  const Index cols = part.extent[1];
  const auto strip = [&](Index col) { return strips + (col - col % Cols) * depth + col % Cols; };
  const Index whole = cols - cols % Width;
  Index col = 0;
  if (part.stride[1] == 1) {
    // A few rows at a time, so that both the rows and the strips are touched by whole cache lines.
    constexpr Index rows_at_once = 8;
    for (Index first = 0; first < depth; first += rows_at_once)
      for (col = 0; col < whole; col += Width)
        for (Index k = first; k < std::min(depth, first + rows_at_once); ++k)
          for (int j = 0; j < Width; ++j) strip(col)[k * Cols + j] = convert<T>((&part(k, col))[j]);
    col = whole;
  }
  if constexpr (constexpr int side = Square<T>::side; std::same_as<From, T> && side > 1 && Width % side == 0) {
    for (; part.stride[0] == 1 && col < whole; col += Width) {
      for (Index k = 0; k + side <= depth; k += side)
        for (int j = 0; j < Width; j += side)
          Square<T>::transpose([&](int i) { return &part(k, col + j + i); }, strip(col) + k * Cols + j, Cols);
      gather_columns<Width>(part, col, depth - depth % side, PitchedRows<T>{strip(col), Cols});
    }
  }
  // The micro-kernel takes a power of two of widths.
  for (; col < cols || (col % Cols != 0 && !std::has_single_bit(static_cast<unsigned>(col % Cols / Width)));
       col += Width)
    gather_columns<Width>(part, col, 0, PitchedRows<T>{strip(col), Cols});
}

/// A copy of `part` in `memory`, with rows that are dense and follow each other.
template <class From, class T> Matrix<const T> pack_rows(const Matrix<const From>& part, T* memory) {
  for (Index i = 0; i < part.extent[0]; ++i)
    copy_run(&part(i, 0), memory + i * part.extent[1], {part.stride[1], 1}, part.extent[1]);
  return {memory, {part.extent[0], part.extent[1]}, {part.extent[1], 1}};
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
