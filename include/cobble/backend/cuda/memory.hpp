#pragma once

// CUDA's own ways to read device memory.

#include <cobble/backend/pack.hpp>

#include <cstdint>

namespace cobble::detail {

/// For data that is read once: it bypasses the first cache. It is not `.nc`, which a kernel that starts early cannot
/// use.
struct StreamingLoads {
  template <int N, class T> KOKKOS_FORCEINLINE_FUNCTION static Pack<T, N> load(const T* source) {
#ifdef __CUDA_ARCH__
    if constexpr (N > 1 && sizeof(Pack<T, N>) == 16) {
      uint4 bits;
      asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
                   : "l"(source));
      return with_bits_of<Pack<T, N>>(bits);
    } else
#endif
      return load_pack<N>(source);
  }
};

template <> struct FastestLoadsFor<Kokkos::Cuda> {
  using type = StreamingLoads;
};

/// Starts a copy of Bytes (4, 8 or 16, so aligned) to shared memory; if not `present`, of zeros, and nothing is read.
/// A copy that bypasses the first cache fetches a sector twice if the target splits it. Before sm_80 the copy is done
/// at once.
template <int Bytes, bool IsCached = (Bytes < 16)>
__device__ __forceinline__ void copy_async(void* scratch, const void* source, bool present = true) {
#if __CUDA_ARCH__ >= 800
  const auto target = static_cast<std::uint32_t>(__cvta_generic_to_shared(scratch));
  if constexpr (!IsCached) {
    asm volatile(
        "{ .reg .pred absent; setp.eq.b32 absent, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, absent; }" ::"r"(
            target),
        "l"(source), "r"(int{present}));
  } else {
    asm volatile(
        "{ .reg .pred absent; setp.eq.b32 absent, %3, 0; cp.async.ca.shared.global [%0], [%1], %2, absent; }" ::"r"(
            target),
        "l"(source), "n"(Bytes), "r"(int{present}));
  }
#else
  *static_cast<RawWords<Bytes>*>(scratch) = present ? *static_cast<const RawWords<Bytes>*>(source) : RawWords<Bytes>{};
#endif
}

/// The same for the first `bytes` of 16. The rest become zeros.
template <bool IsCached>
__device__ __forceinline__ void copy_async_prefix(void* scratch, const void* source, int bytes) {
#if __CUDA_ARCH__ >= 800
  const auto target = static_cast<std::uint32_t>(__cvta_generic_to_shared(scratch));
  if constexpr (IsCached) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(source), "r"(bytes));
  } else {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(source), "r"(bytes));
  }
#else
  for (int i = 0; i < 16; ++i) static_cast<char*>(scratch)[i] = i < bytes ? static_cast<const char*>(source)[i] : 0;
#endif
}

/// Closes the group of this thread's copies since the last call.
__device__ __forceinline__ void commit_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Waits until at most Pending of this thread's groups are unfinished. Other threads' need a barrier too.
template <int Pending> __device__ __forceinline__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

} // namespace cobble::detail
