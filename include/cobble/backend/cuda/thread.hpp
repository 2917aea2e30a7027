#pragma once

#include <cobble/backend/compiler.hpp>

#include <cstdint>

namespace cobble::detail {

/// A CUDA thread. Its functions also compile for the host, as a KOKKOS_FUNCTION needs, but never run there.
class CudaThread {
public:
  using Member = Kokkos::TeamPolicy<Kokkos::Cuda>::member_type;

  KOKKOS_FUNCTION CudaThread(int rank, int size) : rank_(rank), size_(size) {}

  /// Kokkos lays vector lanes along x and threads along y. Each is a thread here.
  KOKKOS_FUNCTION explicit CudaThread(const Member& /*member*/) {
    KOKKOS_IF_ON_DEVICE((rank_ = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
                         size_ = static_cast<int>(blockDim.y * blockDim.x);))
  }

  [[nodiscard]] KOKKOS_FUNCTION int rank() const { return rank_; }
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return size_; }
  [[nodiscard]] KOKKOS_FUNCTION int hardware_lanes() const { return 32; }

  KOKKOS_FUNCTION void barrier() const { KOKKOS_IF_ON_DEVICE((__syncthreads();)) }
  KOKKOS_FUNCTION void lane_barrier() const { KOKKOS_IF_ON_DEVICE((__syncwarp();)) }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t shuffle(std::uint32_t word, [[maybe_unused]] int lane) const {
    KOKKOS_IF_ON_DEVICE((word = __shfl_sync(all_lanes, word, lane);))
    return word;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t shuffle_xor(std::uint32_t word, [[maybe_unused]] int bits) const {
    KOKKOS_IF_ON_DEVICE((word = __shfl_xor_sync(all_lanes, word, bits);))
    return word;
  }

  [[nodiscard]] KOKKOS_FUNCTION LaneMask ballot([[maybe_unused]] bool vote) const {
    LaneMask votes = 0;
    KOKKOS_IF_ON_DEVICE((votes = __ballot_sync(all_lanes, vote);))
    return votes;
  }

  template <class T> KOKKOS_FUNCTION T fetch_add_in_scratch([[maybe_unused]] T* counter, T amount) const {
    KOKKOS_IF_ON_DEVICE((amount = atomicAdd(counter, amount);))
    return amount;
  }

private:
  static constexpr unsigned all_lanes = 0xffffffffU;

  int rank_ = 0;
  int size_ = 1;
};

} // namespace cobble::detail
