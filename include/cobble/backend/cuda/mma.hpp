#pragma once

// The tensor cores as one warp uses them, from sm_80 on. Lane l holds rows l / 4 and l / 4 + 8 of a fragment.

#include <cobble/backend/pack.hpp>

#include <cstdint>

namespace cobble::detail {

/// The factors of a tensor-core step, which is 32 bytes deep in each type.
enum class Mma { s8, u8, f16, bf16, tf32, f64 };

/// For factors that the tensor cores take as they are.
template <class T>
inline constexpr Mma mma_kind = sizeof(T) == 1            ? (std::is_signed_v<T> ? Mma::s8 : Mma::u8)
                                : std::same_as<T, double> ? Mma::f64
                                : std::same_as<T, Half>   ? Mma::f16
                                                          : Mma::bf16;

__device__ __forceinline__ std::uint32_t scratch_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

/// Loads four blocks of 8 lines of 16 bytes. Each lane gives the address of one line.
template <bool Transposed> __device__ __forceinline__ Pack<std::uint32_t, 4> load_blocks(const void* line) {
  Pack<std::uint32_t, 4> words{};
#if __CUDA_ARCH__ >= 750
  if constexpr (Transposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(scratch_address(line)));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(scratch_address(line)));
  }
#endif
  return words;
}

/// The reverse, from sm_90 on.
__device__ __forceinline__ void store_blocks(const Pack<std::uint32_t, 4>& words, void* line) {
#if __CUDA_ARCH__ >= 900
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(scratch_address(line)),
               "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
               : "memory");
#endif
}

#define COBBLE_MMA(shape, type, total, held)                                                                           \
  asm("mma.sync.aligned." shape ".row.col." total "." type "." type "." total                                          \
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                               \
      : held(sums[0]), held(sums[1]), held(sums[2]), held(sums[3])                                                     \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * half]), "r"(b[2 * half + 1]))

/// Adds to 16 x 8 sums the product of 16 rows of A and one `half` of 16 columns of B. `kind` must fold to a constant.
__device__ __forceinline__ void mma(Mma kind, float* sums, const Pack<std::uint32_t, 4>& a,
                                    const Pack<std::uint32_t, 4>& b, int half) {
#if __CUDA_ARCH__ >= 800
  if (kind == Mma::f16) COBBLE_MMA("m16n8k16", "f16", "f32", "+f");
  if (kind == Mma::bf16) COBBLE_MMA("m16n8k16", "bf16", "f32", "+f");
  if (kind == Mma::tf32) COBBLE_MMA("m16n8k8", "tf32", "f32", "+f");
#endif
}

/// The same for bytes. Sums wrap, as those of ints do elsewhere.
__device__ __forceinline__ void mma(Mma kind, int* sums, const Pack<std::uint32_t, 4>& a,
                                    const Pack<std::uint32_t, 4>& b, int half) {
#if __CUDA_ARCH__ >= 800
  if (kind == Mma::s8) COBBLE_MMA("m16n8k32", "s8", "s32", "+r");
  if (kind == Mma::u8) COBBLE_MMA("m16n8k32", "u8", "s32", "+r");
#endif
}

#undef COBBLE_MMA

/// Adds to 8 x 8 sums the product of 8 x 4 and 4 x 8 doubles.
__device__ __forceinline__ void mma_8x8(double* sums, double a, double b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(sums[0]), "+d"(sums[1])
      : "d"(a), "d"(b));
#endif
}

/// On Hopper the 16 x 8 shape has twice the rate of the 8 x 8 one.
__device__ __forceinline__ void mma(Mma /*kind*/, double* sums, const Pack<double, 2>& a, const Pack<double, 2>& b,
                                    int half) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(a[0]), "d"(a[1]), "d"(b[half]));
#else
  mma_8x8(sums, a[0], b[half]);
  mma_8x8(sums + 2, a[1], b[half]);
#endif
}

} // namespace cobble::detail
