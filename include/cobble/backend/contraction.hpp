#pragma once

// nvcc fuses a product with a sum where it finds that cheaper, and so an inlined functor rounds by what surrounds it.
// With its arguments and result hidden from the compiler, it rounds alike everywhere. Neither costs an instruction.

#include <cobble/backend/compiler.hpp>
#include <cobble/view/scalar.hpp>

namespace cobble::detail {

/// Whether T may hold floating-point numbers, in few enough words to be kept in registers.
template <class T>
concept FloatWords = !std::integral<T> && std::is_trivially_copyable_v<T> && sizeof(T) % 4 == 0 && sizeof(T) <= 32;

template <FloatWords T, class Hide> KOKKOS_FORCEINLINE_FUNCTION T with_each_word(const T& value, Hide hide) {
  struct Words {
    std::uint32_t word[sizeof(T) / 4];
  };
  auto words = with_bits_of<Words>(value);
  COBBLE_UNROLL
  for (std::uint32_t& word : words.word) hide(word);
  T hidden = value;
  __builtin_memcpy(static_cast<void*>(&hidden), &words, sizeof(T));
  return hidden;
}

/// The same value, whose products are shared with those of no value under another tag.
template <class T> KOKKOS_FORCEINLINE_FUNCTION T unshared(T value, [[maybe_unused]] int tag) {
#ifdef __CUDA_ARCH__
  if constexpr (std::same_as<T, double>) {
    asm("" : "+d"(value) : "r"(tag));
  } else if constexpr (std::same_as<T, float>) {
    asm("" : "+f"(value) : "r"(tag));
  } else if constexpr (FloatWords<T>) {
    return with_each_word(value, [tag](std::uint32_t& word) { asm("" : "+r"(word) : "r"(tag)); });
  }
#endif
  return value;
}

/// The same value, rounded as if it had been stored. ptxas sees through an empty statement, but drops this factor of 1
/// only after it has fused products.
template <class T> KOKKOS_FORCEINLINE_FUNCTION T unfused(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (FloatWords<T>)
    return with_each_word(value, [](std::uint32_t& word) {
      asm("{ .reg .b64 wide; mul.wide.u32 wide, %0, 1; cvt.u32.u64 %0, wide; }" : "+r"(word));
    });
#endif
  return value;
}

} // namespace cobble::detail
