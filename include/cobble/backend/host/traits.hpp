#pragma once

#include <cobble/backend/compiler.hpp>
#include <cobble/backend/grid.hpp>
#include <cobble/model/device/device.hpp>
#include <cobble/view/concepts.hpp>

#include <algorithm>
#include <cstring>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace cobble::detail {

/// A host team is one thread, unless it wraps the member of a larger Kokkos team.
template <class Exec> class HostThread {
public:
  using Member = typename Kokkos::TeamPolicy<Exec>::member_type;

  HostThread() = default;
  KOKKOS_FUNCTION explicit HostThread(const Member& member) : member_(&member) {}

  [[nodiscard]] KOKKOS_FUNCTION int rank() const { return member_ != nullptr ? member_->team_rank() : 0; }
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return member_ != nullptr ? member_->team_size() : 1; }
  [[nodiscard]] KOKKOS_FUNCTION int hardware_lanes() const { return 1; }

  KOKKOS_FUNCTION void barrier() const {
    if (member_ != nullptr) member_->team_barrier();
  }

  template <class T> KOKKOS_FUNCTION T fetch_add_in_scratch(T* counter, T amount) const {
    if (member_ != nullptr) return Kokkos::atomic_fetch_add(counter, amount);
    const T before = *counter;
    *counter = before + amount;
    return before;
  }

private:
  const Member* member_ = nullptr;
};

template <class Exec> struct HostRuntime {
  using HostVisibleSpace = typename Exec::memory_space;

  /// Host kernels have finished when their launch returns, so whatever they used is free at once.
  struct Marker {
    void record(const Exec& /*exec*/) noexcept {}
    [[nodiscard]] bool precedes(const Exec& /*exec*/) const { return true; }
    void wait() const {}
  };

  static int device_key(const Exec& /*exec*/) { return 0; }
  static void zero(const Exec& /*exec*/, void* memory, std::size_t bytes) { std::memset(memory, 0, bytes); }
  static void copy(const Exec& /*exec*/, const void* from, void* to, std::size_t bytes) {
    std::memcpy(to, from, bytes);
  }
  static void forget_error() {}
  template <class Team, class Kernel> static int registers(const Exec& /*exec*/) { return 0; }

  /// Kokkos's HPX back end alone returns before its kernels end.
  static void finish([[maybe_unused]] const Exec& exec) {
#ifdef KOKKOS_ENABLE_HPX
    fence(exec, "cobble::launch");
#endif
  }
};

struct HostCaches {
  Index first = Index{32} << 10;
  Index second = Index{512} << 10;
  Index last = Index{8} << 20;
};

inline HostCaches query_host_caches() {
  HostCaches caches;
#ifdef _SC_LEVEL1_DCACHE_SIZE
  const auto read = [](int name, Index& bytes) {
    if (const Index known = sysconf(name); known > 0) bytes = known;
  };
  read(_SC_LEVEL1_DCACHE_SIZE, caches.first);
  read(_SC_LEVEL2_CACHE_SIZE, caches.second);
  read(_SC_LEVEL3_CACHE_SIZE, caches.last);
#endif
  return caches;
}

} // namespace cobble::detail

namespace cobble {

/// What Cobble knows of a back end. This is the host's; each GPU back end specialises it.
template <ExecutionSpace Exec> struct Traits {
  static_assert(Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible,
                "cobble: the execution space must be a host space, Cuda, HIP or SYCL");

  static constexpr bool is_gpu = false;                ///< Whether a team has several threads, and scratch of its own.
  static constexpr int lanes = 1;                      ///< Threads that run in step and can shuffle.
  static constexpr int member_lanes = 1;               ///< The lanes that a Kokkos::TeamPolicy kernel can rely on.
  static constexpr int banks = 1;                      ///< Four-byte banks of scratch.
  static constexpr int widest_load = 16;               ///< In bytes.
  static constexpr const char* scratch_name = "cache"; ///< What the vendor calls scratch.

  using Thread = detail::HostThread<Exec>;   ///< A thread's rank, barriers and shuffles.
  using Runtime = detail::HostRuntime<Exec>; ///< Launches, copies and markers on an instance.

  /// The scratch figures are the second cache's size. A host launch may ask for more.
  static model::Device device(const Exec& exec) {
    static const detail::HostCaches caches = detail::query_host_caches();
    return {.name = "CPU",
            .units = exec.concurrency(),
            .scratch_per_team = caches.second,
            .scratch_per_unit = caches.second,
            .first_cache = caches.first,
            .last_cache = caches.last};
  }
};

} // namespace cobble
