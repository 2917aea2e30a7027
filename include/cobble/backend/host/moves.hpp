#pragma once

// Moves of elements that a host compiler does not find itself: strided copies by vectors, transposition in registers,
// and stores that skip the cache.

#include <cobble/backend/compiler.hpp>
#include <cobble/backend/host/simd.hpp>
#include <cobble/view/axes.hpp>
#include <cobble/view/convert.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace cobble::detail {

/// Converts `count` elements, which are `stride.x` apart in `from` and `stride.y` in `to`.
template <class From, class To>
COBBLE_HOST_HOT_LOOP void copy_run(const From* __restrict from, To* __restrict to, Offsets stride, Index count) {
  const auto copy = [&](Index from_stride, Index to_stride) {
    for (Index i = 0; i < count; ++i) to[i * to_stride] = convert<To>(from[i * from_stride]);
  };
  if (stride == Offsets{1, 1}) {
    if constexpr (std::is_same_v<From, To>) {
      std::copy_n(from, count, to);
    } else {
      copy(1, 1);
    }
    return;
  }
  if constexpr (sizeof(From) <= 4) {
    // With a constant stride the compiler picks a channel out of whole vectors.
    if (stride == Offsets{2, 1}) return copy(2, 1);
    if (stride == Offsets{3, 1}) return copy(3, 1);
    if (stride == Offsets{4, 1}) return copy(4, 1);
  }
  copy(stride.x, stride.y);
}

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

#ifdef __SSE2__
inline constexpr bool can_stream = true;
#else
inline constexpr bool can_stream = false;
#endif

/// Copies bytes without first reading the target's lines into the cache. Call `finish_streams` before they are used.
inline void stream_bytes(const void* source, void* target, Index count) {
  const auto* const from = static_cast<const std::byte*>(source);
  auto* const to = static_cast<std::byte*>(target);
  // Only whole lines gain.
  Index done = std::min(count, static_cast<Index>(-reinterpret_cast<std::uintptr_t>(to) % cache_line_bytes));
  std::copy_n(from, done, to);
#ifdef __SSE2__
  for (const Index end = count - (count - done) % cache_line_bytes; done < end; done += 16)
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done)));
#endif
  std::copy_n(from + done, count - done, to + done);
}

inline void finish_streams() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

} // namespace cobble::detail
