#pragma once

#include <cobble/backend/compiler.hpp>

#include <sycl/sycl.hpp>

#include <cstdint>

// The sub-group size of every Cobble kernel. It must be the same throughout a program.
#ifndef COBBLE_SYCL_LANES
#define COBBLE_SYCL_LANES 16
#endif

namespace cobble::detail {

/// A SYCL work-item, in the two-dimensional work-group that Kokkos's own team kernels use.
class SyclThread {
public:
  using Member = Kokkos::TeamPolicy<Kokkos::SYCL>::member_type;

  SyclThread(const sycl::nd_item<2>& item, int size) : item_(item), size_(size) {}
  explicit SyclThread(const Member& member)
      : SyclThread(member.item(), static_cast<int>(member.item().get_local_range().size())) {}

  [[nodiscard]] int rank() const { return static_cast<int>(item_.get_local_linear_id()); }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int hardware_lanes() const { return static_cast<int>(lanes().get_max_local_range()[0]); }

  void barrier() const { sycl::group_barrier(item_.get_group()); }
  void lane_barrier() const { sycl::group_barrier(lanes()); }

  [[nodiscard]] std::uint32_t shuffle(std::uint32_t word, int lane) const {
    return sycl::select_from_group(lanes(), word, static_cast<std::size_t>(lane));
  }

  [[nodiscard]] std::uint32_t shuffle_xor(std::uint32_t word, int bits) const {
    return sycl::permute_group_by_xor(lanes(), word, static_cast<std::uint32_t>(bits));
  }

  /// Standard SYCL has no ballot, but the lanes' bits are distinct, so their sum is one.
  [[nodiscard]] LaneMask ballot(bool vote) const {
    const LaneMask mine = vote ? LaneMask{1} << lanes().get_local_linear_id() : 0;
    return sycl::reduce_over_group(lanes(), mine, sycl::plus<LaneMask>());
  }

  template <class T> T fetch_add_in_scratch(T* counter, T amount) const {
    return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                            sycl::access::address_space::local_space>(*counter)
        .fetch_add(amount);
  }

private:
  [[nodiscard]] sycl::sub_group lanes() const { return item_.get_sub_group(); }

  sycl::nd_item<2> item_;
  int size_;
};

} // namespace cobble::detail
