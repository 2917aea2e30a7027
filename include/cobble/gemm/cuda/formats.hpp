#pragma once

// How factors are given to the tensor cores. In every format a line of 128 bytes holds `depth` values of k for one
// row of A or column of B, and is multiplied in four steps.

#include <cobble/backend/cuda/mma.hpp>

#include <cstdint>

namespace cobble::detail {

inline constexpr int line_bytes = 128;
inline constexpr int line_steps = 4;
inline constexpr int chunk_bytes = 16;

/// Bytes, halves and doubles, as they are.
template <class T> struct PlainFormat {
  static constexpr int depth = line_bytes / sizeof(T);
  static constexpr bool converts = false;
  static constexpr bool needs_lines_along_k = sizeof(T) == 1;
  static constexpr bool adds_outside = false;

  KOKKOS_FUNCTION static constexpr Mma kind(int /*step*/) { return mma_kind<T>; }

  /// 16 bytes of the line that holds `values`.
  __device__ static auto chunk(const T* values, int number, bool /*of_b*/) {
    Pack<T, chunk_bytes / sizeof(T)> pack;
    COBBLE_UNROLL
    for (int i = 0; i < chunk_bytes / static_cast<int>(sizeof(T)); ++i) pack[i] = values[number * (depth / 8) + i];
    return pack;
  }
};

/// `value` without its last Dropped bits, rounded to nearest even unless that would overflow.
template <int Dropped> __device__ __forceinline__ float shortened(float value) {
  constexpr std::uint32_t kept = ~0U << Dropped;
  const std::uint32_t bits = __float_as_uint(value);
  if (is_nan(value)) return __uint_as_float(0x7fffffffU & kept);
  const float rounded = __uint_as_float((bits + (~kept >> 1) + (bits >> Dropped & 1)) & kept);
  return isinf(rounded) ? __uint_as_float(bits & kept) : rounded;
}

inline constexpr int dropped_by_tf32 = 13;
inline constexpr int dropped_by_bf16 = 16;

/// Floats, rounded here because the tensor cores would truncate them.
struct Tf32Format {
  static constexpr int depth = line_bytes / 4;
  static constexpr bool converts = true;
  static constexpr bool needs_lines_along_k = true;
  static constexpr bool adds_outside = false;

  KOKKOS_FUNCTION static constexpr Mma kind(int /*step*/) { return Mma::tf32; }

  __device__ static Pack<float, 4> chunk(const float* values, int number, bool /*of_b*/) {
    Pack<float, 4> pack;
    COBBLE_UNROLL
    for (int i = 0; i < 4; ++i) pack[i] = shortened<dropped_by_tf32>(values[4 * number + i]);
    return pack;
  }
};

/// Each float is a tf32 head and a tail. The heads' product is exact. The two products of a head and a tail are
/// 2^11 times smaller, so bf16 will do for their factors, at twice tf32's rate and with float's whole range. A line
/// of A holds its tails, short heads and heads; one of B has the first two exchanged.
struct SplitFormat {
  static constexpr int depth = line_bytes / 8;
  static constexpr bool converts = true;
  static constexpr bool needs_lines_along_k = true;
  /// Tensor cores round towards zero as they add, and over a long k that bias would outgrow all other error
  /// (Ootomo and Yokota, arXiv 2203.03341). So each line is summed from zero, and added by the ordinary units.
  static constexpr bool adds_outside = true;

  KOKKOS_FUNCTION static constexpr Mma kind(int step) { return step < 2 ? Mma::bf16 : Mma::tf32; }

  __device__ static Pack<float, 4> chunk(const float* values, int number, bool of_b) {
    if (number >= 4) return Tf32Format::chunk(values, number - 4, of_b);
    const bool tails = (number < 2) != of_b;
    const auto short_bits = [&](int i) {
      const float value = values[number % 2 * 8 + i];
      const float head = shortened<dropped_by_tf32>(value);
      // Infinities and NaN act through the heads alone: a tail of 0 times infinity would be NaN.
      return isfinite(value) ? __float_as_uint(shortened<dropped_by_bf16>(tails ? value - head : head)) : 0U;
    };
    Pack<float, 4> pack;
    COBBLE_UNROLL
    for (int i = 0; i < 4; ++i) pack[i] = __uint_as_float(short_bits(2 * i) >> 16 | short_bits(2 * i + 1));
    return pack;
  }
};

} // namespace cobble::detail
