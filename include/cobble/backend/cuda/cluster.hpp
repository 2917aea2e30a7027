#pragma once

// Teams that work as a cluster, and barriers in shared memory that also count bytes. From sm_90 on.

#include <cobble/backend/cuda/mma.hpp>

#include <cstdint>

namespace cobble::detail {

/// Synchronises a cluster of so many Teams, and publishes the barriers that were just initialised. A cluster's other
/// writes are not published, since that would wait for memory.
template <int Teams> __device__ __forceinline__ void publish_barriers() {
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  if constexpr (Teams > 1) {
    asm volatile("barrier.cluster.arrive.relaxed;\n barrier.cluster.wait;" ::: "memory");
  } else {
    __syncthreads();
  }
#endif
}

/// Counts an arrival in shared memory, after this thread's earlier accesses. True for the last of `arrivals`, which
/// leaves the counter at 0 again.
__device__ __forceinline__ bool arrives_last(std::uint32_t& counter, std::uint32_t arrivals) {
  std::uint32_t before = 0;
  asm volatile("atom.acq_rel.cta.shared.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "r"(scratch_address(&counter)), "r"(arrivals - 1)
               : "memory");
  return before == arrivals - 1;
}

/// A phase ends once so many threads have arrived, and every byte that they announced has landed.
class ScratchBarrier {
public:
  __device__ __forceinline__ void initialise(int arrivals) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(scratch_address(this)), "r"(arrivals) : "memory");
#endif
  }

  /// Frees its memory for other uses.
  __device__ __forceinline__ void invalidate() {
#if __CUDA_ARCH__ >= 900
    asm volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(scratch_address(this)) : "memory");
#endif
  }

  __device__ __forceinline__ void arrive_expecting(int bytes) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(scratch_address(this)), "r"(bytes)
                 : "memory");
#endif
  }

  /// Arrives at the barrier that has this place in the cluster's team `member`.
  __device__ __forceinline__ void arrive_in(int member) {
#if __CUDA_ARCH__ >= 900
    asm volatile("{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
                 " mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(scratch_address(this)),
                 "r"(member)
                 : "memory");
#endif
  }

  /// Waits for the end of the phase of this parity. Before the first, one of parity 1 counts as ended.
  __device__ __forceinline__ void wait(int parity) const {
#if __CUDA_ARCH__ >= 900
    asm volatile("{ .reg .pred ended; again: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;"
                 " @!ended bra again; }" ::"r"(scratch_address(this)),
                 "r"(parity)
                 : "memory");
#endif
  }

private:
  std::uint64_t state_;
};

} // namespace cobble::detail
