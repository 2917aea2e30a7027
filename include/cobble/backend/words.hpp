#pragma once

// Moves of the bytes and halves within words, each one instruction on a GPU.

#include <cobble/backend/pack.hpp>

#include <cstdint>

namespace cobble::detail {

/// The word that starts so many bytes, modulo 4, into `low`.
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t funnel_shift(std::uint32_t low, std::uint32_t high, unsigned bytes) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(low, high, 8 * bytes);
#else
  return static_cast<std::uint32_t>((std::uint64_t{high} << 32 | low) >> (8 * bytes % 32));
#endif
}

/// The pack of 4, 8 or 16 bytes that starts at any element. It reads both aligned packs that it may lie in.
template <int N, class T>
  requires(N * sizeof(T) % 4 == 0)
KOKKOS_FORCEINLINE_FUNCTION Pack<T, N> load_unaligned_pack(const T* source) {
  constexpr int count = N * sizeof(T) / 4;
  const auto bytes = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(source) % (N * sizeof(T)));
  const auto* const aligned = reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(source) - bytes);
  auto words = with_bits_of<Pack<std::uint32_t, 2 * count>>(
      Pack<Pack<T, N>, 2>{{load_pack<N>(aligned), load_pack<N>(aligned + N)}});
  COBBLE_UNROLL
  for (int step = count / 2; step > 0; step /= 2) {
    COBBLE_UNROLL
    for (int i = 0; i < count + step; ++i)
      words[i] = (bytes & 4U * static_cast<unsigned>(step)) != 0 ? words[i + step] : words[i];
  }
  Pack<std::uint32_t, count> shifted;
  COBBLE_UNROLL
  for (int i = 0; i < count; ++i) shifted[i] = funnel_shift(words[i], words[i + 1], bytes);
  return with_bits_of<Pack<T, N>>(shifted);
}

/// Each hexadecimal digit of Places picks one of the eight bytes of `low` and `high`.
template <unsigned Places>
KOKKOS_FORCEINLINE_FUNCTION std::uint32_t picked_bytes(std::uint32_t low, std::uint32_t high) {
#ifdef __CUDA_ARCH__
  return __byte_perm(low, high, Places);
#else
  const std::uint64_t both = std::uint64_t{high} << 32 | low;
  std::uint32_t picked = 0;
  COBBLE_UNROLL
  for (unsigned i = 0; i < 4; ++i)
    picked |= static_cast<std::uint32_t>(both >> 8 * (Places >> 4 * i & 7U) & 255U) << 8 * i;
  return picked;
#endif
}

/// The columns of a square of halves, whose rows are words.
KOKKOS_FORCEINLINE_FUNCTION Pack<std::uint32_t, 2> transposed_words(const Pack<std::uint32_t, 2>& rows) {
  return {{picked_bytes<0x5410>(rows[0], rows[1]), picked_bytes<0x7632>(rows[0], rows[1])}};
}

/// The same for bytes.
KOKKOS_FORCEINLINE_FUNCTION Pack<std::uint32_t, 4> transposed_words(const Pack<std::uint32_t, 4>& rows) {
  using Pair = Pack<std::uint32_t, 2>;
  const Pair left =
      transposed_words(Pair{{picked_bytes<0x5140>(rows[0], rows[1]), picked_bytes<0x5140>(rows[2], rows[3])}});
  const Pair right =
      transposed_words(Pair{{picked_bytes<0x7362>(rows[0], rows[1]), picked_bytes<0x7362>(rows[2], rows[3])}});
  return {{left[0], left[1], right[0], right[1]}};
}

} // namespace cobble::detail
