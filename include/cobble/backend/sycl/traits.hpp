#pragma once

#include <cobble/backend/device_cache.hpp>
#include <cobble/backend/grid.hpp>
#include <cobble/backend/host/traits.hpp>
#include <cobble/backend/sycl/thread.hpp>
#include <cobble/base/error.hpp>

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstring>
#include <limits>
#include <string>

namespace cobble::detail {

static_assert(kokkos_supports_gpus, "cobble: the SYCL back end needs Kokkos 4.7 or later");

/// SYCL passes only trivially copyable arguments, which a Kokkos view is not; but its bytes suffice.
template <class Kernel> struct alignas(Kernel) KernelBytes {
  explicit KernelBytes(const Kernel& kernel) { std::memcpy(bytes, static_cast<const void*>(&kernel), sizeof(Kernel)); }
  [[nodiscard]] const Kernel& kernel() const { return *reinterpret_cast<const Kernel*>(bytes); }

  unsigned char bytes[sizeof(Kernel)];
};

/// Intel's large register mode halves the device's limit.
template <> inline constexpr int widest_team<Kokkos::SYCL> = 512;

struct SyclRuntime {
  using HostVisibleSpace = Kokkos::SYCLHostUSMSpace;

  /// A point in a queue. It keeps a hash of the queue, so as not to keep the queue alive.
  class Marker {
  public:
    void record(const Kokkos::SYCL& exec) noexcept {
      queue_ = std::hash<sycl::queue>{}(exec.sycl_queue());
      try {
        event_ = exec.sycl_queue().ext_oneapi_submit_barrier();
      } catch (const sycl::exception&) {
        exec.sycl_queue().wait();
      }
    }

    /// An equal hash may belong to a new queue, which is therefore made to wait.
    [[nodiscard]] bool precedes(const Kokkos::SYCL& exec) const {
      if (event_.get_info<sycl::info::event::command_execution_status>() == sycl::info::event_command_status::complete)
        return true;
      if (queue_ != std::hash<sycl::queue>{}(exec.sycl_queue())) return false;
      exec.sycl_queue().ext_oneapi_submit_barrier({event_});
      return true;
    }

    void wait() const { sycl::event::wait({event_}); }

  private:
    sycl::event event_;
    std::size_t queue_ = 0;
  };

  /// Memory belongs to one context.
  static std::pair<std::size_t, std::size_t> device_key(const Kokkos::SYCL& exec) {
    return {std::hash<sycl::device>{}(exec.sycl_queue().get_device()),
            std::hash<sycl::context>{}(exec.sycl_queue().get_context())};
  }

  /// Kokkos frees memory through its space's queue, which must have the context that it came from.
  template <class Space> static Space memory_space(const Kokkos::SYCL& exec) {
    const sycl::queue& queue = exec.sycl_queue();
    if constexpr (std::constructible_from<Space, sycl::queue>) {
      if (queue.get_context() != Kokkos::SYCL().sycl_queue().get_context())
        return Space(sycl::queue(queue.get_context(), queue.get_device()));
    }
    return Space();
  }

  static void forget_error() {}
  template <class Team, class Kernel> static int registers(const Kokkos::SYCL& /*exec*/) { return 0; }

  /// Intel's compiler assumes that a global id fits an int.
  static Index most_teams(int threads) { return std::numeric_limits<int>::max() / threads; }

  static void zero(const Kokkos::SYCL& exec, void* memory, std::size_t bytes) {
    exec.sycl_queue().memset(memory, 0, bytes);
    keep_order(exec.sycl_queue());
  }

  static void copy(const Kokkos::SYCL& exec, const void* from, void* to, std::size_t bytes) {
    exec.sycl_queue().memcpy(to, from, bytes);
    keep_order(exec.sycl_queue());
  }

  /// Returns the runtime's objection, or nothing.
  template <class Team, class Kernel>
  static std::string launch(const Kokkos::SYCL& exec, const Grid& grid, const Kernel& kernel) {
    struct alignas(scratch_alignment) Line {
      std::byte bytes[scratch_alignment];
    };
    check_takes_team<Team, Kernel>();
    const KernelBytes<Kernel> argument(kernel);
    const auto threads = static_cast<std::size_t>(grid.threads);
    const sycl::nd_range<2> range({1, static_cast<std::size_t>(grid.teams) * threads}, {1, threads});
    try {
      desul::ensure_sycl_lock_arrays_on_device(exec.sycl_queue()); // As Kokkos's launches do.
      exec.sycl_queue().submit([&](sycl::handler& handler) {
        const sycl::local_accessor<Line> scratch(
            static_cast<std::size_t>(std::max<Index>(ceil_div(grid.scratch, scratch_alignment), 1)), handler);
        handler.parallel_for(range, [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(COBBLE_SYCL_LANES)]] {
          const TeamContext context{grid.first + static_cast<Index>(item.get_group(1)), grid.total,
                                    reinterpret_cast<std::byte*>(&scratch[0]), grid.scratch};
          argument.kernel()(
              Team(SyclThread(item, fixed_threads<Kernel> > 0 ? fixed_threads<Kernel> : grid.threads), context));
        });
      });
      keep_order(exec.sycl_queue());
    } catch (const sycl::exception& error) {
      return error.what();
    }
    return {};
  }

  static void keep_order(sycl::queue& queue) {
    if (!queue.is_in_order()) queue.ext_oneapi_submit_barrier();
  }
};

} // namespace cobble::detail

template <> struct cobble::Traits<Kokkos::SYCL> {
  static constexpr bool is_gpu = true;
  static constexpr int lanes = COBBLE_SYCL_LANES;
  static constexpr int member_lanes = 1; // Kokkos leaves the sub-group size to the compiler.
  static constexpr int banks = 16;
  static constexpr int widest_load = 16;
  static constexpr const char* scratch_name = "SLM";

  using Thread = detail::SyclThread;
  using Runtime = detail::SyclRuntime;

  static const model::Device& device(const Kokkos::SYCL& exec) {
    return detail::cached_device(Runtime::device_key(exec), [&] {
      namespace info = sycl::info::device;
      const sycl::device live = exec.sycl_queue().get_device();
      const auto widths = live.get_info<info::sub_group_sizes>();
      if (std::find(widths.begin(), widths.end(), std::size_t{lanes}) == widths.end())
        detail::fail("Traits::device", live.get_info<info::name>(), " has no sub-groups of ", lanes,
                     " lanes; define COBBLE_SYCL_LANES as a size that it has");
      // SYCL does not say what a unit can hold, so it is taken to hold one largest work-group.
      const int threads = static_cast<int>(std::min<std::size_t>(live.get_info<info::max_work_group_size>(), 1024));
      const auto scratch = static_cast<Index>(live.get_info<info::local_mem_size>());
      // Intel counts a GPU's vector engines as units, but those of one core share its work-groups and SLM.
      const unsigned engines_in_core =
          live.is_gpu() && live.has(sycl::aspect::ext_intel_gpu_eu_count_per_subslice)
              ? std::max(live.get_info<sycl::ext::intel::info::device::gpu_eu_count_per_subslice>(), 1U)
              : 1;
      return model::Device{
          .name = live.get_info<info::name>(),
          .units = static_cast<int>(std::max(live.get_info<info::max_compute_units>() / engines_in_core, 1U)),
          .lanes = lanes,
          .threads_per_team = threads,
          .threads_per_unit = threads,
          .teams_per_unit = threads / lanes,
          .scratch_per_team = scratch,
          .scratch_per_unit = scratch,
          .last_cache = static_cast<Index>(live.get_info<info::global_mem_cache_size>()),
          .banks = banks};
    });
  }
};
