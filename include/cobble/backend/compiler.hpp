#pragma once

#include <cobble/view/compat.hpp>

#include <cmath>
#include <cstdint>

// Unrolls a loop of constant length in device code, where a run-time index sends an array out of registers.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define COBBLE_UNROLL _Pragma("unroll")
#define COBBLE_PRAGMA(text) _Pragma(#text)
#define COBBLE_UNROLL_BY(count) COBBLE_PRAGMA(unroll count)
#define COBBLE_KEEP_ROLLED _Pragma("unroll 1")
#define COBBLE_IS_DEVICE_CODE true
#else
#define COBBLE_IS_DEVICE_CODE false
#define COBBLE_UNROLL
#define COBBLE_UNROLL_BY(count)
#define COBBLE_KEEP_ROLLED
#endif

// The same for the host kernels: GCC leaves such loops rolled at -O2.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define COBBLE_HOST_UNROLL _Pragma("GCC unroll 32")
#else
#define COBBLE_HOST_UNROLL
#endif

// For a loop in a functor that runs on both.
#define COBBLE_UNROLL_EVERYWHERE                                                                                       \
  COBBLE_UNROLL                                                                                                        \
  COBBLE_HOST_UNROLL

// Whether the compiler can cut an object of many kilobytes down to the parts that are read. Intel's OpenCL compiler
// takes from ten minutes to over half an hour to try.
#ifdef __SYCL_DEVICE_ONLY__
#define COBBLE_SPLITS_LARGE_OBJECTS false
#else
#define COBBLE_SPLITS_LARGE_OBJECTS true
#endif

// Promises a host loop's vectoriser that no turn reads what another writes.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
#define COBBLE_INDEPENDENT _Pragma("GCC ivdep")
#else
#define COBBLE_INDEPENDENT
#endif

// Marks a host loop around a user's functor, which is fast only inlined, with its own loops unrolled, and vectorised.
// At -O2 GCC does none of that by itself. Before version 12 the attribute would undo the command line's flags.
#if defined(__clang__) && defined(__OPTIMIZE__)
#define COBBLE_HOST_HOT_LOOP __attribute__((flatten, noinline))
#elif defined(__GNUC__) && defined(__OPTIMIZE__) && __GNUC__ >= 12
#define COBBLE_HOST_HOT_LOOP __attribute__((flatten, noinline, optimize("O3")))
#elif defined(__GNUC__) && defined(__OPTIMIZE__)
#define COBBLE_HOST_HOT_LOOP __attribute__((flatten, noinline))
#else
#define COBBLE_HOST_HOT_LOOP
#endif

// Marks a function that defines a KOKKOS_LAMBDA. nvcc keeps the host side of one in variables of each source file, so
// a program crashes if the linker merges such functions, or templates of their lambdas, across files.
#define COBBLE_HOLDS_LAMBDA static

namespace cobble {

/// One bit for each lane of a lane group, lane 0 lowest.
using LaneMask = std::uint64_t;

/// 2 to the power of x. On a GPU it is one instruction, within 2 ulp, and results below 2^-126 may be 0.
KOKKOS_FORCEINLINE_FUNCTION float fast_exp2(float x) {
#ifdef __CUDA_ARCH__
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#elif defined(__HIP_DEVICE_COMPILE__)
  return __builtin_amdgcn_exp2f(x);
#else
  return std::exp2(x);
#endif
}

namespace detail {

/// Kokkos::abort on CUDA has a local array, which would give every kernel a stack and cost it registers. So has
/// any message on HIP, and in relocatable device code, where only a build without NDEBUG prints it.
KOKKOS_FORCEINLINE_FUNCTION void abort_kernel([[maybe_unused]] const char* message) {
#if defined(__CUDA_ARCH__) && defined(__CUDACC_RDC__) && defined(NDEBUG)
  __trap();
#elif defined(__CUDA_ARCH__)
  __assertfail(message, "", 0, "", sizeof(char));
#elif defined(__HIP_DEVICE_COMPILE__) && defined(NDEBUG)
  __builtin_trap();
#elif defined(__SYCL_DEVICE_ONLY__)
  __assert_fail(message, " ", 0, " "); // Under NDEBUG Kokkos only prints, and a trap does nothing.
#else
  Kokkos::abort(message);
#endif
}

/// Each thread calls it before a barrier, after which one of them can publish the team's writes by a fence of its own.
/// On CUDA the barrier is enough; AMD's does not wait for other waves' writes.
KOKKOS_FORCEINLINE_FUNCTION void finish_own_writes() {
#ifndef __CUDA_ARCH__
  Kokkos::memory_fence();
#endif
}

/// The same value, from which the compiler computes nothing ahead of a loop. That keeps a rare path out of the
/// registers.
KOKKOS_FORCEINLINE_FUNCTION int unhoisted(int value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#elif defined(__HIP_DEVICE_COMPILE__)
  asm volatile("" : "+v"(value));
#endif
  return value;
}

/// Tells AMD's compiler that an address is not in scratch, so that waiting for scratch does not wait for loads from it.
template <class T> KOKKOS_FORCEINLINE_FUNCTION const T* in_device_memory(const T* address) {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_assume(!__builtin_amdgcn_is_shared(address) & !__builtin_amdgcn_is_private(address));
#endif
  return address;
}

/// Keeps AMD's compiler from moving loads of scratch up across this point, which it does until registers spill.
KOKKOS_FORCEINLINE_FUNCTION void keep_order() {
#ifdef __HIP_DEVICE_COMPILE__
  __builtin_amdgcn_sched_barrier(0);
#endif
}

/// Keeps nvcc from moving earlier loads down to their uses, where each would wait in turn.
KOKKOS_FORCEINLINE_FUNCTION void keep_loads_above() {
#ifdef __CUDA_ARCH__
  asm volatile("" ::: "memory");
#endif
}

/// Has a GPU's last cache fetch an address, where the back end can ask that without waiting for the data.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_to_last_cache([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// `a | b | c` by one instruction, which nvcc does not find among ballots.
template <std::unsigned_integral Mask> KOKKOS_FORCEINLINE_FUNCTION Mask in_any(Mask a, Mask b, Mask c) {
#ifdef __CUDA_ARCH__
  asm("lop3.b32 %0, %0, %1, %2, 0xfe;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  return a | b | c;
#endif
}

/// The lesser of two floats, or the greater, where NaN wins. From sm_80 on that is one instruction, which nvcc does not
/// find.
template <bool Least> KOKKOS_FORCEINLINE_FUNCTION float extreme(float a, float b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (Least) {
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  } else {
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  }
  return a;
#else
  return (Least ? b < a : a < b) || b != b ? b : a; // NOLINT(misc-redundant-expression)
#endif
}

KOKKOS_FORCEINLINE_FUNCTION int count_bits(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// The upper 64 bits of a product.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  constexpr std::uint64_t low = 0xffffffffU;
  const std::uint64_t middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & low) * (b >> 32) + (middle & low)) >> 32);
#endif
}

/// The position of the lowest set bit, of which there must be one.
KOKKOS_FORCEINLINE_FUNCTION int lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return __builtin_ctzll(bits);
#endif
}

} // namespace detail
} // namespace cobble
