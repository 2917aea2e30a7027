#pragma once

#include <cobble/backend/device_cache.hpp>
#include <cobble/backend/grid.hpp>
#include <cobble/backend/hip/capture.hpp>
#include <cobble/backend/hip/thread.hpp>
#include <cobble/backend/host/traits.hpp>
#include <cobble/base/error.hpp>

#include <hip/hip_runtime.h>

#include <cstdint>
#include <limits>
#include <string>

namespace cobble::detail {

static_assert(kokkos_supports_gpus, "cobble: the HIP back end needs Kokkos 4.7 or later");

/// A thread has 256 registers on GPUs with waves of 32, and 512 from gfx90a on.
template <> inline constexpr bool short_of_registers<Kokkos::HIP> = hip_lanes == 32;

/// The first argument where it lies. A kernel that indexed its own arrays in a parameter would get a copy for each
/// thread.
template <class Kernel> __device__ __forceinline__ const Kernel& first_argument() {
  return *(const Kernel*)__builtin_amdgcn_kernarg_segment_ptr(); // Only this cast leaves an address space.
}

template <class Kernel>
inline constexpr int most_hip_threads = fixed_threads<Kernel> > 0 ? fixed_threads<Kernel> : 1024;

template <class Team, class Kernel>
__global__ __launch_bounds__(most_hip_threads<Kernel>) void hip_teams(const Kernel /*kernel*/, const Grid grid) {
  extern __shared__ __attribute__((aligned(scratch_alignment))) std::byte cobble_scratch[];
  check_takes_team<Team, Kernel>();
  const int threads = fixed_threads<Kernel> > 0 ? fixed_threads<Kernel> : grid.threads;
  first_argument<Kernel>()(
      Team(HipThread(static_cast<int>(threadIdx.x), threads),
           TeamContext{grid.first + blockIdx.x, grid.total, cobble_scratch, grid.scratch, listed_scratch<Kernel>}));
}

/// At the top clock, which is given in kHz; 0 for an architecture whose rates are not known here.
inline model::Roofs hip_roofs(const hipDeviceProp_t& limits) {
  const std::string architecture = limits.gcnArchName;
  return roofs_at(architecture.starts_with("gfx90a")   ? per_cycle::gfx90a
                  : architecture.starts_with("gfx942") ? per_cycle::gfx942
                                                       : model::Roofs{},
                  limits.multiProcessorCount, 1e3 * limits.clockRate);
}

struct HipRuntime {
  using HostVisibleSpace = Kokkos::HIPHostPinnedSpace;
  using Capture = HipCapture;

  /// A point in a stream, at which the stream writes a ticket to host memory. An event would not do: HIP reads the
  /// stream when it is asked about one, and the stream may be gone by then.
  class Marker {
  public:
    Marker() = default;
    Marker(const Marker&) = delete;
    Marker& operator=(const Marker&) = delete;
    ~Marker() {
      if (reached_ != nullptr) static_cast<void>(hipHostFree(reached_));
    }

    void record(const Kokkos::HIP& exec) noexcept {
      stream_ = exec.hip_stream();
      device_ = exec.hip_device();
      if (reached_ == nullptr && hipHostMalloc(&reached_, sizeof(ticket_), hipHostMallocCoherent) == hipSuccess)
        *reached_ = ticket_;
      if (reached_ != nullptr && hipStreamWriteValue32(stream_, reached_, ticket_ + 1, 0) == hipSuccess) {
        ++ticket_;
      } else {
        forget_error();
        static_cast<void>(hipStreamSynchronize(stream_));
      }
    }

    /// An equal handle may belong to a new stream, but then Kokkos waited for the old one when its instance ended.
    [[nodiscard]] bool precedes(const Kokkos::HIP& exec) const { return stream_ == exec.hip_stream() || has_passed(); }

    void wait() const {
      if (!has_passed() && hipSetDevice(device_) == hipSuccess) static_cast<void>(hipDeviceSynchronize());
    }

  private:
    [[nodiscard]] bool has_passed() const {
      return reached_ == nullptr || __atomic_load_n(reached_, __ATOMIC_ACQUIRE) == ticket_;
    }

    std::uint32_t* reached_ = nullptr;
    std::uint32_t ticket_ = 0;
    hipStream_t stream_ = nullptr;
    int device_ = 0;
  };

  static int device_key(const Kokkos::HIP& exec) { return exec.hip_device(); }
  static void forget_error() { static_cast<void>(hipGetLastError()); }

  /// HIP counts a grid's threads, not its teams, in 32 bits.
  static Index most_teams(int threads) { return std::numeric_limits<int>::max() / threads; }

  static void zero(const Kokkos::HIP& exec, void* memory, std::size_t bytes) {
    check("workspace", hipSetDevice(exec.hip_device()));
    check("workspace", hipMemsetAsync(memory, 0, bytes, exec.hip_stream()));
  }

  static void copy(const Kokkos::HIP& exec, const void* from, void* to, std::size_t bytes) {
    check("copy", hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, exec.hip_stream()));
  }

  template <class Team, class Kernel> static const hipFuncAttributes& attributes(const Kokkos::HIP& exec) {
    static const hipFuncAttributes known = [&] {
      hipFuncAttributes found{};
      check("launch", hipSetDevice(exec.hip_device()));
      check("launch", hipFuncGetAttributes(&found, entry<Team, Kernel>()));
      return found;
    }();
    return known;
  }

  template <class Team, class Kernel> static int registers(const Kokkos::HIP& exec) {
    return attributes<Team, Kernel>(exec).numRegs;
  }

  template <class Team, class Kernel> static Index spilled_bytes(const Kokkos::HIP& exec) {
    return static_cast<Index>(attributes<Team, Kernel>(exec).localSizeBytes);
  }

  /// Returns the driver's objection, or nothing.
  template <class Team, class Kernel>
  static std::string launch(const Kokkos::HIP& exec, Grid grid, const Kernel& kernel) {
    if (const hipError_t status = hipSetDevice(exec.hip_device()); status != hipSuccess) return text_of(status);
    // As Kokkos's launches do, for atomics on wide types. The first time it copies and waits, which a capture forbids.
    if (!Capture(exec).is_active()) desul::ensure_hip_lock_arrays_on_device();
    void* arguments[] = {const_cast<Kernel*>(&kernel), &grid};
    return text_of(hipLaunchKernel(entry<Team, Kernel>(), dim3(static_cast<unsigned>(grid.teams)),
                                   dim3(static_cast<unsigned>(grid.threads)), arguments,
                                   static_cast<std::size_t>(grid.scratch), exec.hip_stream()));
  }

  template <class Team, class Kernel> static const void* entry() {
    return reinterpret_cast<const void*>(hip_teams<Team, Kernel>);
  }

  static void check(const char* call, hipError_t status) {
    if (status != hipSuccess) fail(call, text_of(status));
  }

  static std::string text_of(hipError_t status) {
    if (status == hipSuccess) return {};
    forget_error();
    return hipGetErrorString(status);
  }
};

} // namespace cobble::detail

template <> struct cobble::Traits<Kokkos::HIP> {
  static constexpr bool is_gpu = true;
  static constexpr int lanes = detail::hip_lanes;
  static constexpr int member_lanes = lanes;
  static constexpr int banks = 32;
  static constexpr int widest_load = 16;
  static constexpr const char* scratch_name = "LDS";

  using Thread = detail::HipThread;
  using Runtime = detail::HipRuntime;

  static const model::Device& device(const Kokkos::HIP& exec) {
    return detail::cached_device(exec.hip_device(), [&] {
      hipDeviceProp_t limits{};
      Runtime::check("Traits::device", hipGetDeviceProperties(&limits, exec.hip_device()));
      if (limits.warpSize != lanes)
        detail::fail("Traits::device", limits.name, " has waves of ", limits.warpSize,
                     " lanes, but Kokkos was built for an architecture with ", lanes);
      // HIP reports no register file. gfx90a and later have four of 128 KB; older devices have half that.
      return model::Device{.name = limits.name,
                           .units = limits.multiProcessorCount,
                           .lanes = lanes,
                           .threads_per_team = limits.maxThreadsPerBlock,
                           .threads_per_unit = limits.maxThreadsPerMultiProcessor,
                           .teams_per_unit = limits.maxThreadsPerMultiProcessor / lanes,
                           .scratch_per_team = static_cast<Index>(limits.sharedMemPerBlock),
                           .scratch_per_unit = static_cast<Index>(limits.maxSharedMemoryPerMultiProcessor),
                           .scratch_granule = 512,
                           .registers_per_unit = 131072,
                           .registers_per_thread = lanes == 64 ? 512 : 256,
                           .register_granule = 8,
                           .register_files = 4,
                           .last_cache = limits.l2CacheSize,
                           .banks = banks,
                           .roofs = detail::hip_roofs(limits)};
    });
  }
};
