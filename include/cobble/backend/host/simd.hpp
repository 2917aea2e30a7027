#pragma once

#include <cobble/base/index.hpp>
#include <cobble/view/concepts.hpp>
#include <cobble/view/scalar.hpp>

#include <cstdint>
#include <cstring>

// Code whose shape depends on the vector registers is in a namespace of their name, so that the linker does not mix
// its versions from files that were compiled for different instruction sets.
#if defined(__AVX512F__)
#define COBBLE_INSTRUCTION_SET avx512
#elif defined(__AVX__)
#define COBBLE_INSTRUCTION_SET avx
#else
#define COBBLE_INSTRUCTION_SET baseline
#endif

namespace cobble::detail {

inline constexpr Index cache_line_bytes = 64;
template <class T> inline constexpr Index line_elements = ceil_div(cache_line_bytes, bytes_of<T>);

/// The least pitch from `count` on that is an odd number of lines, since rows a power of two apart evict each other.
template <class T> constexpr Index odd_pitch(Index count) {
  return (ceil_div(count, line_elements<T>) | 1) * line_elements<T>;
}

inline namespace COBBLE_INSTRUCTION_SET {

#if defined(__AVX512F__)
inline constexpr int simd_bytes = 64;
inline constexpr int simd_registers = 32;
#elif defined(__AVX__)
inline constexpr int simd_bytes = 32;
inline constexpr int simd_registers = 16;
#elif defined(__aarch64__)
inline constexpr int simd_bytes = 16;
inline constexpr int simd_registers = 32;
#else
inline constexpr int simd_bytes = 16;
inline constexpr int simd_registers = 16;
#endif

/// A host vector register of T, or T alone where the compiler has no such vector. A narrow one has 16 bytes.
template <class T> struct Simd {
  using Register = T;
  using Narrow = T;
  static constexpr int width = 1;
};

#ifdef __GNUC__
template <> struct Simd<float> {
  using Register = float __attribute__((vector_size(simd_bytes)));
  using Narrow = float __attribute__((vector_size(16)));
  static constexpr int width = simd_bytes / 4;
};

template <> struct Simd<double> {
  using Register = double __attribute__((vector_size(simd_bytes)));
  using Narrow = double __attribute__((vector_size(16)));
  static constexpr int width = simd_bytes / 8;
};
#endif

template <class T, class Register = typename Simd<T>::Register> Register load_simd(const T* source) {
  Register value;
  std::memcpy(static_cast<void*>(&value), source, sizeof(value));
  return value;
}

template <class T, class Register> void store_simd(const Register& value, T* target) {
  std::memcpy(static_cast<void*>(target), &value, sizeof(value));
}

} // namespace COBBLE_INSTRUCTION_SET

/// Asks for the line of element `offset`, which need not lie within the array.
template <class T> void prefetch([[maybe_unused]] const T* array, [[maybe_unused]] Index offset) {
#ifdef __GNUC__
  const auto address = reinterpret_cast<std::uintptr_t>(array) + static_cast<std::uintptr_t>(offset) * sizeof(T);
  __builtin_prefetch(reinterpret_cast<const void*>(address)); // NOLINT(performance-no-int-to-ptr)
  __asm__ volatile("");                                       // Or GCC would remove a loop that does nothing else.
#endif
}

/// How many runs of `count` elements ahead to prefetch; 0 if they are long enough for the hardware to follow.
template <class T> constexpr Index runs_ahead(Index count) {
  constexpr Index longest = 1024;
  return count * bytes_of<T> > longest ? 0 : 4 * longest / larger(count * bytes_of<T>, cache_line_bytes);
}

/// The hardware cannot follow a loop that takes several rows of a block together, if it has no more than these bytes.
inline constexpr Index most_prefetched_block = 16 << 10;

/// Prefetches `count` elements from `offset` on, `stride` apart, unless each has a line of its own.
template <class T> void prefetch_run(const T* array, Index offset, Index stride, Index count) {
  if (stride > line_elements<T>) return;
  for (Index i = 0; i < count * stride; i += line_elements<T>) prefetch(array, offset + i);
}

} // namespace cobble::detail
