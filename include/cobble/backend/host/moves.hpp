#pragma once

// Copies that a host compiler does not find itself: strided ones by vectors, and stores that skip the cache.

#include <cobble/backend/compiler.hpp>
#include <cobble/backend/host/simd.hpp>
#include <cobble/view/axes.hpp>
#include <cobble/view/convert.hpp>

#include <algorithm>
#include <cstdint>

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
  if (stride.y == 1) return copy(stride.x, 1);
  copy(stride.x, stride.y);
}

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
