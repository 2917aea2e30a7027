#pragma once

// Transposition in the host's vector registers.

#include <cobble/backend/compiler.hpp>
#include <cobble/backend/host/simd.hpp>
#include <cobble/view/scalar.hpp>
#include <cobble/view/strided.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <utility>

namespace cobble::detail {

/// A square of elements that is transposed at once. Where vectors cannot hold them, it has one.
template <class T> struct Square {
  static constexpr int side = 1;
  static void transpose(const T* from, Index /*from_pitch*/, T* to, Index /*to_pitch*/) { *to = *from; }
};

#ifdef __GNUC__
/// Each row is a vector of 16 bytes, which every CPU can interleave with another in one instruction.
template <class T>
  requires(std::is_trivially_copyable_v<T> && sizeof(T) <= 8 && std::has_single_bit(sizeof(T)))
struct Square<T> {
  static constexpr int side = 16 / sizeof(T);

  static void transpose(const T* from, Index from_pitch, T* to, Index to_pitch) {
    Row rows[side];
    COBBLE_HOST_UNROLL
    for (int i = 0; i < side; ++i) std::memcpy(&rows[i], from + i * from_pitch, sizeof(Row));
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

/// The rows that are read together. More, a power of two apart, would overfill a set of the first cache.
template <class T> inline constexpr int transposed_band = larger(Square<T>::side, 8);

/// The last band, and the last square of each, reach back over the one before.
template <int Band, class T> void transpose_bands(const Matrix<const T>& from, T* to, Index to_pitch) {
  constexpr int side = Square<T>::side;
  const auto [rows, cols] = from.extent;
  const Index pitch = from.stride[0];
  for (Index band = 0; band < rows; band += Band) {
    const Index top = smaller(band, rows - Band);
    const T* const first = from.data + top * pitch;
    const T* const next = first + smaller<Index>(Band, rows - Band - top) * pitch;
    for (Index square = 0; square < cols; square += side) {
      const Index j = smaller(square, cols - side);
      // The hardware would not prefetch a row before its first misses.
      if (square % line_elements<T> == 0)
        for (int i = 0; i < Band; ++i) prefetch(next + i * pitch + j);
      COBBLE_HOST_UNROLL
      for (int i = 0; i < Band; i += side)
        Square<T>::transpose(first + i * pitch + j, pitch, to + j * to_pitch + top + i, to_pitch);
    }
  }
}

/// `to[j * to_pitch + i] = from(i, j)`. The rows of `from` must be dense.
template <class T>
COBBLE_HOST_HOT_LOOP void transpose_rows(const Matrix<const T> from, T* __restrict to, Index to_pitch) {
  const auto [rows, cols] = from.extent;
  if (rows >= transposed_band<T> && cols >= Square<T>::side)
    return transpose_bands<transposed_band<T>>(from, to, to_pitch);
  if (rows >= Square<T>::side && cols >= Square<T>::side) return transpose_bands<Square<T>::side>(from, to, to_pitch);
  if (rows < cols) {
    for (Index i = 0; i < rows; ++i)
      for (Index j = 0; j < cols; ++j) to[j * to_pitch + i] = from.data[i * from.stride[0] + j];
  } else {
    for (Index j = 0; j < cols; ++j)
      for (Index i = 0; i < rows; ++i) to[j * to_pitch + i] = from.data[i * from.stride[0] + j];
  }
}

} // namespace cobble::detail
