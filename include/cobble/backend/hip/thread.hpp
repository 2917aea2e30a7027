#pragma once

#include <cobble/backend/compiler.hpp>

#include <hip/hip_runtime.h>

#include <cstdint>

namespace cobble::detail {

// The host pass cannot see the wave width, so it comes from the architecture that Kokkos was built for.
#if defined(KOKKOS_ARCH_AMD_GFX906) || defined(KOKKOS_ARCH_AMD_GFX908) || defined(KOKKOS_ARCH_AMD_GFX90A) ||           \
    defined(KOKKOS_ARCH_AMD_GFX940) || defined(KOKKOS_ARCH_AMD_GFX942) || defined(KOKKOS_ARCH_AMD_GFX942_APU) ||       \
    defined(KOKKOS_ARCH_AMD_GFX950)
inline constexpr int hip_lanes = 64;
#else
inline constexpr int hip_lanes = 32;
#endif

/// A HIP thread. Its functions also compile for the host, as a KOKKOS_FUNCTION needs, but never run there.
class HipThread {
public:
  using Member = Kokkos::TeamPolicy<Kokkos::HIP>::member_type;

  KOKKOS_FUNCTION HipThread(int rank, int size) : rank_(rank), size_(size) {}

  /// Kokkos lays vector lanes along x and threads along y. Each is a thread here.
  KOKKOS_FUNCTION explicit HipThread(const Member& /*member*/) {
    KOKKOS_IF_ON_DEVICE((rank_ = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
                         size_ = static_cast<int>(blockDim.y * blockDim.x);))
  }

  [[nodiscard]] KOKKOS_FUNCTION int rank() const { return rank_; }
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return size_; }
  [[nodiscard]] KOKKOS_FUNCTION int hardware_lanes() const { return hip_lanes; }

  KOKKOS_FUNCTION void barrier() const { KOKKOS_IF_ON_DEVICE((__syncthreads();)) }

  /// A wave runs in step, so only its memory accesses need ordering.
  KOKKOS_FUNCTION void lane_barrier() const {
    KOKKOS_IF_ON_DEVICE((__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"); __builtin_amdgcn_wave_barrier();
                         __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");))
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t shuffle(std::uint32_t word, [[maybe_unused]] int lane) const {
    KOKKOS_IF_ON_DEVICE((word = __shfl(word, lane, hip_lanes);))
    return word;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t shuffle_xor(std::uint32_t word, [[maybe_unused]] int bits) const {
    KOKKOS_IF_ON_DEVICE((word = __shfl_xor(word, bits, hip_lanes);))
    return word;
  }

  [[nodiscard]] KOKKOS_FUNCTION LaneMask ballot([[maybe_unused]] bool vote) const {
    LaneMask votes = 0;
    KOKKOS_IF_ON_DEVICE((votes = __ballot(vote ? 1 : 0) & ~LaneMask{0} >> (64 - hip_lanes);))
    return votes;
  }

  template <class T> KOKKOS_FUNCTION T fetch_add_in_scratch([[maybe_unused]] T* counter, T amount) const {
    KOKKOS_IF_ON_DEVICE(
        (amount = __hip_atomic_fetch_add(counter, amount, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);))
    return amount;
  }

private:
  int rank_ = 0;
  int size_ = 1;
};

} // namespace cobble::detail
