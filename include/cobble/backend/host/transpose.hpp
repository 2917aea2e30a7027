#pragma once

// Transposition in the host's vector registers.

#include <cobble/backend/compiler.hpp>
#include <cobble/backend/host/simd.hpp>
#include <cobble/view/scalar.hpp>
#include <cobble/view/strided.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <utility>

namespace cobble::detail {

/// A square of elements that is transposed at once. Where vectors cannot hold them, it has one.
template <class T> struct Square {
  static constexpr int side = 1;
};

#ifdef __GNUC__
/// Each row is a vector of 16 bytes, which every CPU can interleave with another in one instruction.
template <class T>
  requires(std::is_trivially_copyable_v<T> && sizeof(T) <= 8 && std::has_single_bit(sizeof(T)))
struct Square<T> {
  static constexpr int side = 16 / sizeof(T);

  template <class RowAt> static void transpose(RowAt row_at, T* to, Index to_pitch) {
    Row rows[side];
    COBBLE_HOST_UNROLL
    for (int i = 0; i < side; ++i) std::memcpy(&rows[i], row_at(i), sizeof(Row));
    // A perfect shuffle rotates the bits of an element's position by one, and row and column have half of them each.
    COBBLE_HOST_UNROLL
    for (int rotated = 1; rotated < side; rotated *= 2) shuffle(rows, std::make_integer_sequence<int, side>());
    COBBLE_HOST_UNROLL
    for (int i = 0; i < side; ++i) std::memcpy(static_cast<void*>(to + i * to_pitch), &rows[i], sizeof(Row));
  }

private:
  using Bytes = std::uint8_t __attribute__((vector_size(16)));
  using Shorts = std::uint16_t __attribute__((vector_size(16)));
  using Words = std::uint32_t __attribute__((vector_size(16)));
  using Longs = std::uint64_t __attribute__((vector_size(16)));
  using Row = std::tuple_element_t<std::countr_zero(sizeof(T)), std::tuple<Bytes, Shorts, Words, Longs>>;

  template <int First, int... J> static Row interleaved(Row a, Row b) {
    return Row{(J % 2 == 0 ? a : b)[First + J / 2]...};
  }

  template <int... I> static void shuffle(Row (&rows)[side], std::integer_sequence<int, I...> /*positions*/) {
    const Row mixed[] = {interleaved<I % 2 * side / 2, I...>(rows[I / 2], rows[I / 2 + side / 2])...};
    ((rows[I] = mixed[I]), ...);
  }
};
#endif

/// A matrix whose rows start anywhere: element (i, j) is `data[starts[i] + j * step]`.
template <class T> struct ListedRows {
  const T* data;
  const Index* starts;
  Index rows;
  Index cols;
  Index step;
  Index readable; ///< From `data` on.
};

/// Band rows are read together, by squares of Side. The last band, and the last square of each, reach back over the one
/// before. Too few rows repeat the last, and too few columns take their neighbours along.
template <int Band, int Side, class T>
void transpose_bands(const ListedRows<T>& from, Index ahead, T* to, Index to_pitch) {
  const Index step = Side > 1 ? 1 : from.step;
  const Index last_square = larger<Index>(from.cols - Side, 0);
  for (Index band = 0; band < from.rows; band += Band) {
    const Index top = smaller(band, larger<Index>(from.rows - Band, 0));
    const T* row[Band];
    COBBLE_HOST_UNROLL
    for (int i = 0; i < Band; ++i) row[i] = from.data + from.starts[smaller(top + i, from.rows - 1)];
    for (Index square = 0; square < from.cols; square += Side) {
      const Index j = smaller(square, last_square);
      if (square % line_elements<T> == 0) {
        COBBLE_HOST_UNROLL
        for (int i = 0; i < Band; ++i) prefetch(row[i], ahead + j * step);
      }
      COBBLE_HOST_UNROLL
      for (int i = 0; i < Band; i += Side) {
        if constexpr (Side == 1) {
          to[j * to_pitch + top + i] = row[i][j * step];
        } else {
          Square<T>::transpose([&](int r) { return row[i + r] + j; }, to + j * to_pitch + top + i, to_pitch);
        }
      }
    }
  }
}

/// `to[j * to_pitch + i] = from(i, j)`, where `to` has room for a square's columns at least, and for its side after the
/// last. It prefetches what lies `ahead` of each element, as the hardware would not.
template <class T>
COBBLE_HOST_HOT_LOOP void transpose_rows(const ListedRows<T> from, Index ahead, T* __restrict to, Index to_pitch) {
  constexpr int side = Square<T>::side;
  constexpr int band = 8; // More rows, a power of two apart, would overfill a set of the first cache.
  if (from.cols == 1) {
    for (Index i = 0; i < from.rows; ++i) to[i] = from.data[from.starts[i]];
    return;
  }
  const auto is_readable = [&](Index start) { return start + side <= from.readable; };
  if (from.step == 1 && (from.cols >= side || std::all_of(from.starts, from.starts + from.rows, is_readable))) {
    if (side < band && from.rows >= band) return transpose_bands<larger(side, band), side>(from, ahead, to, to_pitch);
    return transpose_bands<side, side>(from, ahead, to, to_pitch);
  }
  if (from.rows >= band) return transpose_bands<band, 1>(from, ahead, to, to_pitch);
  transpose_bands<1, 1>(from, ahead, to, to_pitch);
}

} // namespace cobble::detail
