#pragma once

// Hopper's tensor cores as a warpgroup of four warps uses them: asynchronously, with B in shared
// memory. Only code for sm_90a has these instructions.

#include <cobble/backend/cuda/mma.hpp>

#include <cstdint>

namespace cobble::detail {

inline constexpr int warpgroup_threads = 128;

/// The team's `scratch_bytes<T>(1)` of scratch. Team::scratch can abort, and in a kernel that holds any call ptxas
/// waits for each wgmma before it starts the next.
template <class T> __device__ __forceinline__ T& whole_scratch_as() {
  extern __shared__ __align__(scratch_alignment) std::byte cobble_scratch[];
  return *reinterpret_cast<T*>(cobble_scratch + -scratch_address(cobble_scratch) % alignof(T));
}

/// Describes factors in swizzled lines of 128 bytes. Where the lines run across k, each further 128 bytes of
/// them lie `block_bytes` on. Adding to the result moves it by 16 bytes.
__device__ __forceinline__ std::uint64_t describe_factors(const void* first, int block_bytes) {
  constexpr std::uint64_t eight_lines = 1024;
  constexpr std::uint64_t swizzle_128_bytes = 1;
  return (scratch_address(first) & 0x3ffffU) >> 4 | static_cast<std::uint64_t>(block_bytes) >> 4 << 16 |
         eight_lines >> 4 << 32 | swizzle_128_bytes << 62;
}

// PTX names each sum's register, so there is an instruction for each width and type. Operands 0 to 2 are the two
// descriptions and whether to add; they are outputs only so that their numbers are the same in all.
#define COBBLE_REGISTERS_0                                                                                             \
  "%3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "                                          \
  "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34"
#define COBBLE_REGISTERS_1                                                                                             \
  "%35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, "                                   \
  "%51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66"
#define COBBLE_REGISTERS_2                                                                                             \
  "%67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, "                                   \
  "%83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98"
#define COBBLE_REGISTERS_3                                                                                             \
  "%99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, "                    \
  "%115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127, %128, %129, %130"
#define COBBLE_HELD "+f"
#define COBBLE_SUMS_4(i)                                                                                               \
  COBBLE_HELD(sums[i]), COBBLE_HELD(sums[(i) + 1]), COBBLE_HELD(sums[(i) + 2]), COBBLE_HELD(sums[(i) + 3])
#define COBBLE_SUMS_16(i) COBBLE_SUMS_4(i), COBBLE_SUMS_4((i) + 4), COBBLE_SUMS_4((i) + 8), COBBLE_SUMS_4((i) + 12)
#define COBBLE_SUMS(block) COBBLE_SUMS_16(32 * (block)), COBBLE_SUMS_16(32 * (block) + 16)
#define COBBLE_WGMMA_AS(shape, registers, options, ...)                                                                \
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %2, 0; wgmma.mma_async.sync.aligned." shape " {" registers          \
               "}, %0, %1, add" options "; }"                                                                          \
               : "+l"(a), "+l"(b), "+r"(add), __VA_ARGS__                                                              \
               : "n"(int{AcrossA}), "n"(int{AcrossB}))
#define COBBLE_WGMMA(cols, registers, options, ...)                                                                    \
  if constexpr (Cols == (cols)) {                                                                                      \
    if (kind == Mma::f16) COBBLE_WGMMA_AS("m64n" #cols "k16.f32.f16.f16", registers, ", 1, 1" options, __VA_ARGS__);   \
    if (kind == Mma::bf16)                                                                                             \
      COBBLE_WGMMA_AS("m64n" #cols "k16.f32.bf16.bf16", registers, ", 1, 1" options, __VA_ARGS__);                     \
    if (kind == Mma::tf32) COBBLE_WGMMA_AS("m64n" #cols "k8.f32.tf32.tf32", registers, ", 1, 1", __VA_ARGS__);         \
  }

/// Starts to multiply 64 rows of A by Cols columns of B, into `sums` or, if `add`, on to them. AcrossA and AcrossB
/// say that an operand's lines run across k, which only 16-bit types allow. `kind` must fold to a constant.
template <int Cols, bool AcrossA, bool AcrossB>
__device__ __forceinline__ void wgmma(Mma kind, float (&sums)[Cols / 2], std::uint64_t a, std::uint64_t b, int add) {
  static_assert(Cols % 64 == 0 && Cols <= 256);
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  // clang-format off
  COBBLE_WGMMA(64, COBBLE_REGISTERS_0, ", %35, %36", COBBLE_SUMS(0))
  COBBLE_WGMMA(128, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1, ", %67, %68", COBBLE_SUMS(0), COBBLE_SUMS(1))
  COBBLE_WGMMA(192, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1 ", " COBBLE_REGISTERS_2, ", %99, %100",
               COBBLE_SUMS(0), COBBLE_SUMS(1), COBBLE_SUMS(2))
  COBBLE_WGMMA(256, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1 ", " COBBLE_REGISTERS_2 ", " COBBLE_REGISTERS_3,
               ", %131, %132", COBBLE_SUMS(0), COBBLE_SUMS(1), COBBLE_SUMS(2), COBBLE_SUMS(3))
  // clang-format on
#endif
}

#define COBBLE_WGMMA_FROM_REGISTERS_AS(shape, registers, words, across, ...)                                           \
  asm volatile("{ .reg .pred add; setp.ne.b32 add, %2, 0; wgmma.mma_async.sync.aligned." shape " {" registers          \
               "}, {" words "}, %1, add, 1, 1, " across "; }"                                                          \
               : "+r"(unused), "+l"(b), "+r"(add), __VA_ARGS__                                                         \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "n"(int{AcrossB}))
#define COBBLE_WGMMA_FROM_REGISTERS(cols, ...)                                                                         \
  if constexpr (Cols == (cols)) {                                                                                      \
    if (kind == Mma::f16) COBBLE_WGMMA_FROM_REGISTERS_AS("m64n" #cols "k16.f32.f16.f16", __VA_ARGS__);                 \
    if (kind == Mma::bf16) COBBLE_WGMMA_FROM_REGISTERS_AS("m64n" #cols "k16.f32.bf16.bf16", __VA_ARGS__);              \
  }

/// The same for halves, with each warp's 16 rows of A in registers, as mma takes them.
template <int Cols, bool /*AcrossA*/, bool AcrossB>
__device__ __forceinline__ void wgmma(Mma kind, float (&sums)[Cols / 2], const Pack<std::uint32_t, 4>& a,
                                      std::uint64_t b, int add) {
  static_assert(Cols % 64 == 0 && Cols <= 256);
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  int unused = 0;
  // clang-format off
  COBBLE_WGMMA_FROM_REGISTERS(64, COBBLE_REGISTERS_0, "%35, %36, %37, %38", "%39", COBBLE_SUMS(0))
  COBBLE_WGMMA_FROM_REGISTERS(128, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1, "%67, %68, %69, %70", "%71",
                              COBBLE_SUMS(0), COBBLE_SUMS(1))
  COBBLE_WGMMA_FROM_REGISTERS(192, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1 ", " COBBLE_REGISTERS_2,
                              "%99, %100, %101, %102", "%103", COBBLE_SUMS(0), COBBLE_SUMS(1), COBBLE_SUMS(2))
  COBBLE_WGMMA_FROM_REGISTERS(256, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1 ", " COBBLE_REGISTERS_2 ", " COBBLE_REGISTERS_3,
                              "%131, %132, %133, %134", "%135",
                              COBBLE_SUMS(0), COBBLE_SUMS(1), COBBLE_SUMS(2), COBBLE_SUMS(3))
  // clang-format on
#endif
}

#undef COBBLE_HELD
#define COBBLE_HELD "+r"
#define COBBLE_BYTE_WGMMA(cols, registers, ...)                                                                        \
  if constexpr (Cols == (cols)) {                                                                                      \
    if (kind == Mma::s8) COBBLE_WGMMA_AS("m64n" #cols "k32.s32.s8.s8", registers, "", __VA_ARGS__);                    \
    if (kind == Mma::u8) COBBLE_WGMMA_AS("m64n" #cols "k32.s32.u8.u8", registers, "", __VA_ARGS__);                    \
  }

/// The same for bytes in scratch, whose lines must run along k.
template <int Cols, bool AcrossA, bool AcrossB>
__device__ __forceinline__ void wgmma(Mma kind, int (&sums)[Cols / 2], std::uint64_t a, std::uint64_t b, int add) {
  static_assert(Cols % 64 == 0 && Cols <= 256 && !AcrossA && !AcrossB);
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  // clang-format off
  COBBLE_BYTE_WGMMA(64, COBBLE_REGISTERS_0, COBBLE_SUMS(0))
  COBBLE_BYTE_WGMMA(128, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1, COBBLE_SUMS(0), COBBLE_SUMS(1))
  COBBLE_BYTE_WGMMA(192, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1 ", " COBBLE_REGISTERS_2,
                    COBBLE_SUMS(0), COBBLE_SUMS(1), COBBLE_SUMS(2))
  COBBLE_BYTE_WGMMA(256, COBBLE_REGISTERS_0 ", " COBBLE_REGISTERS_1 ", " COBBLE_REGISTERS_2 ", " COBBLE_REGISTERS_3,
                    COBBLE_SUMS(0), COBBLE_SUMS(1), COBBLE_SUMS(2), COBBLE_SUMS(3))
  // clang-format on
#endif
}

#undef COBBLE_BYTE_WGMMA
#undef COBBLE_HELD
#undef COBBLE_WGMMA_FROM_REGISTERS_AS
#undef COBBLE_WGMMA_FROM_REGISTERS
#undef COBBLE_REGISTERS_0
#undef COBBLE_REGISTERS_1
#undef COBBLE_REGISTERS_2
#undef COBBLE_REGISTERS_3
#undef COBBLE_SUMS_4
#undef COBBLE_SUMS_16
#undef COBBLE_SUMS
#undef COBBLE_WGMMA_AS
#undef COBBLE_WGMMA

/// The same words, by an instruction that ptxas can neither drop nor move out of a loop. Version 13.0 lets a later
/// wgmma overwrite factors in registers that are unchanged in a loop. Whatever the clock reads, each byte is taken from
/// one of two equal words.
template <int Count> __device__ __forceinline__ void renew_factors(Pack<std::uint32_t, 4> (&fragments)[Count]) {
  const std::uint32_t selector = (static_cast<std::uint32_t>(clock()) & 0x4444U) | 0x3210U;
  COBBLE_UNROLL
  for (int i = 0; i < 4 * Count; ++i) asm("prmt.b32 %0, %0, %0, %1;" : "+r"(fragments[i / 4][i % 4]) : "r"(selector));
}

/// Comes before a wgmma whose sums were last touched by anything but a wgmma of the same shape.
__device__ __forceinline__ void begin_wgmmas() {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#endif
}

/// Closes the group of wgmmas since the last call.
__device__ __forceinline__ void commit_wgmmas() {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
#endif
}

/// Waits until at most Pending groups are unfinished, and keeps the compiler from reading `sums` any earlier.
template <int Pending, class Sum, int Count> __device__ __forceinline__ void wait_for_wgmmas(Sum (&sums)[Count]) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
  if constexpr (Pending == 0) {
    COBBLE_UNROLL
    for (Sum& sum : sums) {
      if constexpr (std::same_as<Sum, int>) {
        asm volatile("" : "+r"(sum)::"memory");
      } else {
        asm volatile("" : "+f"(sum)::"memory");
      }
    }
  }
#endif
}

} // namespace cobble::detail
