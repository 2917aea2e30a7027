#pragma once

#include <cobble/backend/traits.hpp>
#include <cobble/view/convert.hpp>

#include <cstdint>

namespace cobble {

/// N neighbouring elements, moved by one instruction.
template <class T, int N> struct Pack {
  T element[N]; ///< In the order of memory.

  /// Element `i`.
  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) { return element[i]; }
  /// The same, to read.
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int i) const { return element[i]; }
};

/// How many T fit the back end's widest load; 1 if they do not divide it.
template <ExecutionSpace Exec, class T>
inline constexpr int pack_width =
    Traits<Exec>::widest_load % sizeof(T) == 0 && (detail::Number<T> || std::is_trivially_copyable_v<T>)
        ? Traits<Exec>::widest_load / static_cast<int>(sizeof(T))
        : 1;

namespace detail {

/// Compilers widen an access only for an aligned type of whole words.
template <std::size_t Bytes> struct __attribute__((aligned(Bytes), may_alias)) RawWords {
  using Word = std::conditional_t<Bytes == 2, std::uint16_t, std::uint32_t>;
  Word word[Bytes / sizeof(Word)];
};

} // namespace detail

/// Whether an address is aligned for a pack of N, whose bytes are a power of two.
template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION bool starts_pack(const T* pointer) {
  return N == 1 || reinterpret_cast<std::uintptr_t>(pointer) % (N * sizeof(T)) == 0;
}

/// `source` must start a pack.
template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION Pack<T, N> load_pack(const T* source) {
  if constexpr (N == 1) {
    return {{*source}};
  } else {
    const auto raw = *reinterpret_cast<const detail::RawWords<N * sizeof(T)>*>(source);
    return detail::with_bits_of<Pack<T, N>>(raw);
  }
}

/// `target` must start a pack.
template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION void store_pack(const Pack<T, N>& pack, T* target) {
  if constexpr (N == 1) {
    *target = pack[0];
  } else {
    using Raw = detail::RawWords<N * sizeof(T)>;
    *reinterpret_cast<Raw*>(target) = detail::with_bits_of<Raw>(pack);
  }
}

namespace detail {

/// Rounds to the nearest bf16, and ties to even.
KOKKOS_FORCEINLINE_FUNCTION std::uint16_t brain_half_bits(float value) {
  const auto bits = with_bits_of<std::uint32_t>(value);
  const std::uint32_t quiet = bits | 0x400000U;
  const std::uint32_t rounded = bits + 0x7fffU + (bits >> 16 & 1U);
  return static_cast<std::uint16_t>((is_nan(value) ? quiet : rounded) >> 16);
}

/// `convert` for each element. CUDA rounds two floats to halves or bytes by one instruction, which its compiler does
/// not find. HIP's own rounding to bf16 has a branch for each element.
template <class To, class From, int N> KOKKOS_FORCEINLINE_FUNCTION Pack<To, N> convert_pack(const Pack<From, N>& from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (std::same_as<From, float> && HalfPrecision<To> && N % 2 == 0) {
    Pack<std::uint32_t, N / 2> pairs;
    COBBLE_UNROLL
    for (int i = 0; i < N / 2; ++i) {
      if constexpr (std::same_as<To, Half>) {
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pairs[i]) : "f"(from[2 * i + 1]), "f"(from[2 * i]));
      } else {
        asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pairs[i]) : "f"(from[2 * i + 1]), "f"(from[2 * i]));
      }
    }
    return with_bits_of<Pack<To, N>>(pairs);
  } else if constexpr (std::same_as<From, float> && std::same_as<To, std::uint8_t> && N % 4 == 0) {
    Pack<std::uint32_t, N / 4> words;
    COBBLE_UNROLL
    for (int i = N - 2; i >= 0; i -= 2)
      asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;"
          : "=r"(words[i / 4])
          : "r"(__float2int_rn(from[i + 1])), "r"(__float2int_rn(from[i])), "r"(i % 4 == 2 ? 0 : words[i / 4]));
    return with_bits_of<Pack<To, N>>(words);
  } else
#elif defined(__HIP_DEVICE_COMPILE__)
  if constexpr (std::same_as<From, float> && std::same_as<To, BrainHalf>) {
    Pack<std::uint16_t, N> rounded;
    COBBLE_UNROLL
    for (int i = 0; i < N; ++i) rounded[i] = brain_half_bits(from[i]);
    return with_bits_of<Pack<To, N>>(rounded);
  } else
#endif
  {
    Pack<To, N> to;
    COBBLE_UNROLL
    for (int i = 0; i < N; ++i) to[i] = convert<To>(from[i]);
    return to;
  }
}

/// The sum of the bytes, of type T, whose bits are set in `mask`. CUDA adds four by one instruction.
template <std::integral T, int Words>
  requires(sizeof(T) == 1)
KOKKOS_FORCEINLINE_FUNCTION int sum_of_bytes_in(const Pack<std::uint32_t, Words>& words, std::uint32_t mask) {
  using Word = std::conditional_t<std::is_signed_v<T>, int, unsigned>;
  Word sum = 0;
#ifdef __CUDA_ARCH__
  COBBLE_UNROLL
  for (int i = 0; i < Words; ++i)
    sum = __dp4a(static_cast<Word>(words[i]), static_cast<Word>((mask >> 4 * i & 15U) * 0x204081U & 0x1010101U), sum);
#else
  const auto bytes = with_bits_of<Pack<T, 4 * Words>>(words);
  COBBLE_UNROLL
  for (int i = 0; i < 4 * Words; ++i) sum += (mask >> i & 1U) != 0 ? bytes[i] : T{};
#endif
  return static_cast<int>(sum);
}

template <std::integral T, int N>
  requires(sizeof(T) == 1 && N % 4 == 0)
KOKKOS_FORCEINLINE_FUNCTION int sum_of_bytes(const Pack<T, N>& bytes, std::uint32_t mask) {
  return sum_of_bytes_in<T>(with_bits_of<Pack<std::uint32_t, N / 4>>(bytes), mask);
}

/// How the portable kernels read; a back end may offer another with the same shape.
struct PlainLoads {
  template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION static Pack<T, N> load(const T* source) {
    return load_pack<N>(source);
  }
};

template <class Exec> struct FastestLoadsFor {
  using type = PlainLoads;
};

/// The back end's best way to read what is read once. CUDA's is in cuda/memory.hpp.
template <class Exec> using FastestLoads = typename FastestLoadsFor<Exec>::type;

} // namespace detail
} // namespace cobble
