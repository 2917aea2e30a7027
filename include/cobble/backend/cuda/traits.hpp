#pragma once

#include <cobble/backend/cuda/capture.hpp>
#include <cobble/backend/cuda/rates.hpp>
#include <cobble/backend/cuda/thread.hpp>
#include <cobble/backend/device_cache.hpp>
#include <cobble/backend/grid.hpp>
#include <cobble/backend/host/traits.hpp>
#include <cobble/base/error.hpp>
#include <cobble/view/scalar.hpp>

#include <cuda_runtime.h>

#include <limits>
#include <string>
#include <utility>

namespace cobble::detail {

static_assert(kokkos_supports_gpus, "cobble: the CUDA back end needs Kokkos 4.7 or later");

#if __CUDA_ARCH__ == 750
inline constexpr int cuda_threads_per_unit = 1024;
#elif __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int cuda_threads_per_unit = 2048;
#else
inline constexpr int cuda_threads_per_unit = 1536;
#endif

#if defined(KOKKOS_ARCH_TURING75)
inline constexpr Index cuda_scratch_kib = 64;
#elif defined(KOKKOS_ARCH_VOLTA)
inline constexpr Index cuda_scratch_kib = 96;
#elif defined(KOKKOS_ARCH_AMPERE86) || defined(KOKKOS_ARCH_ADA89) || defined(KOKKOS_ARCH_BLACKWELL120)
inline constexpr Index cuda_scratch_kib = 99;
#elif defined(KOKKOS_ARCH_AMPERE)
inline constexpr Index cuda_scratch_kib = 163;
#else
inline constexpr Index cuda_scratch_kib = 227;
#endif

/// ptxas ignores, with a warning, a request for more threads than a multiprocessor holds.
template <int Threads, int Wanted>
inline constexpr int cuda_teams_per_unit =
    Wanted * Threads > cuda_threads_per_unit ? cuda_threads_per_unit / Threads : Wanted;

/// Waits until the last kernel's writes are visible. No kernel lets the next start before its own teams have left: the
/// new ones would crowd the units that happen to be free, and take up to three times as long.
__device__ __forceinline__ void await_last_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <class Team, class Kernel>
__device__ __forceinline__ void enter_cuda_team(const Kernel& kernel, const Grid& grid, int threads) {
  extern __shared__ __align__(scratch_alignment) std::byte cobble_scratch[];
  check_takes_team<Team, Kernel>();
  if constexpr (StartsEarly<Kernel> && !AwaitsLastKernel<Kernel>) await_last_kernel();
  // With the listed bytes the compiler drops the checks of Team::scratch. They can abort, and in a kernel that holds
  // any such call ptxas waits for each wgmma before it starts the next.
  kernel(Team(CudaThread(static_cast<int>(threadIdx.x), threads),
              TeamContext{grid.first + blockIdx.x, grid.total, cobble_scratch, grid.scratch, listed_scratch<Kernel>}));
}

// __grid_constant__ lets a kernel index its own arrays in the constant bank, with no copy for each thread.
template <class Team, class Kernel> __global__ void cuda_teams(const __grid_constant__ Kernel kernel, const Grid grid) {
  enter_cuda_team<Team>(kernel, grid, static_cast<int>(blockDim.x));
}

template <class Team, class Kernel, int Threads, int TeamsPerUnit>
__global__ __launch_bounds__(Threads, cuda_teams_per_unit<Threads, TeamsPerUnit>) void cuda_sized_teams(
    const __grid_constant__ Kernel kernel, const Grid grid) {
  enter_cuda_team<Team>(kernel, grid, Threads);
}

struct CudaRuntime {
  using HostVisibleSpace = Kokkos::CudaHostPinnedSpace;
  using Capture = CudaCapture;

  /// A point in a stream. It keeps the stream's id, which CUDA never reuses, and not its handle.
  class Marker {
  public:
    Marker() = default;
    Marker(const Marker&) = delete;
    Marker& operator=(const Marker&) = delete;
    ~Marker() {
      if (event_ != nullptr) cudaEventDestroy(event_);
    }

    void record(const Kokkos::Cuda& exec) noexcept {
      stream_ = stream_id(exec);
      const bool made = event_ != nullptr || (cudaSetDevice(exec.cuda_device()) == cudaSuccess &&
                                              cudaEventCreateWithFlags(&event_, cudaEventDisableTiming) == cudaSuccess);
      if (!made || cudaEventRecord(event_, exec.cuda_stream()) != cudaSuccess)
        cudaStreamSynchronize(exec.cuda_stream());
    }

    [[nodiscard]] bool precedes(const Kokkos::Cuda& exec) const {
      return event_ == nullptr || stream_ == stream_id(exec) || cudaEventQuery(event_) == cudaSuccess;
    }

    void wait() const {
      if (event_ != nullptr) cudaEventSynchronize(event_);
    }

  private:
    static unsigned long long stream_id(const Kokkos::Cuda& exec) {
      unsigned long long id = 0;
      cudaStreamGetId(exec.cuda_stream(), &id);
      return id;
    }

    cudaEvent_t event_ = nullptr;
    unsigned long long stream_ = 0;
  };

  static int device_key(const Kokkos::Cuda& exec) { return exec.cuda_device(); }
  static Index most_teams(int /*threads*/) { return std::numeric_limits<int>::max(); }
  static void forget_error() { cudaGetLastError(); }

  static void zero(const Kokkos::Cuda& exec, void* memory, std::size_t bytes) {
    check("workspace", cudaSetDevice(exec.cuda_device()));
    check("workspace", cudaMemsetAsync(memory, 0, bytes, exec.cuda_stream()));
  }

  static void copy(const Kokkos::Cuda& exec, const void* from, void* to, std::size_t bytes) {
    check("copy", cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, exec.cuda_stream()));
  }

  static cudaFuncAttributes attributes_of(const Kokkos::Cuda& exec, const void* function) {
    cudaFuncAttributes found{};
    check("launch", cudaSetDevice(exec.cuda_device()));
    check("launch", cudaFuncGetAttributes(&found, function));
    return found;
  }

  template <class Team, class Kernel> static const cudaFuncAttributes& attributes(const Kokkos::Cuda& exec) {
    static const cudaFuncAttributes known = attributes_of(exec, entry<Team, Kernel>());
    return known;
  }

  template <class Team, class Kernel> static int registers(const Kokkos::Cuda& exec) {
    return attributes<Team, Kernel>(exec).numRegs;
  }

  template <class Team, class Kernel> static Index spilled_bytes(const Kokkos::Cuda& exec) {
    return static_cast<Index>(attributes<Team, Kernel>(exec).localSizeBytes);
  }

  /// Asks for the device's limit, so that launches from two host threads cannot lower it for each other.
  template <class Team, class Kernel>
  static cudaError_t allow_scratch(const Kokkos::Cuda& exec, const void* function, Index bytes) {
    constexpr Index scratch_without_asking = 48 << 10;
    // Asking again would slow the launch by a sixth. Each file of a program may have its own function for the kernel.
    thread_local std::pair<const void*, int> allowed{nullptr, 0};
    const std::pair wanted{function, exec.cuda_device()};
    const auto own_scratch = static_cast<int>(attributes<Team, Kernel>(exec).sharedSizeBytes);
    if (bytes + own_scratch <= scratch_without_asking || allowed == wanted) return cudaSuccess;
    const auto most = static_cast<int>(cuda_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, exec.cuda_device()));
    const cudaError_t status =
        cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, most - own_scratch);
    if (status == cudaSuccess) allowed = wanted;
    return status;
  }

  /// Returns the driver's objection, or nothing.
  template <class Team, class Kernel>
  static std::string launch(const Kokkos::Cuda& exec, Grid grid, const Kernel& kernel) {
    const void* const function = entry<Team, Kernel>();
    cudaError_t status = cudaSetDevice(exec.cuda_device());
    if (status == cudaSuccess) status = allow_scratch<Team, Kernel>(exec, function, grid.scratch);
    if (status != cudaSuccess) return text_of(status);

    // As Kokkos's launches do, for atomics on wide types. The first time it copies and waits, which a capture forbids.
    if (!Capture(exec).is_active()) desul::ensure_cuda_lock_arrays_on_device();
    void* arguments[] = {const_cast<Kernel*>(&kernel), &grid};
    cudaLaunchAttribute options[2] = {};
    unsigned chosen = 0;
    // Code for an older architecture does not wait, so it must not start early.
    if (StartsEarly<Kernel> && attributes<Team, Kernel>(exec).ptxVersion >= 90) {
      options[chosen].id = cudaLaunchAttributeProgrammaticStreamSerialization;
      options[chosen++].val.programmaticStreamSerializationAllowed = 1;
    }
    if constexpr (Clustered<Kernel>) {
      options[chosen].id = cudaLaunchAttributeClusterDimension;
      options[chosen++].val.clusterDim = {Kernel::cluster, 1, 1};
    }
    const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(grid.teams)),
                                    dim3(static_cast<unsigned>(grid.threads)),
                                    static_cast<std::size_t>(grid.scratch),
                                    exec.cuda_stream(),
                                    options,
                                    chosen};
    return text_of(cudaLaunchKernelExC(&config, function, arguments));
  }

  template <class Team, class Kernel> static const void* entry() {
    void (*function)(Kernel, Grid) = nullptr;
    if constexpr (fixed_threads<Kernel> > 0) {
      function = cuda_sized_teams<Team, Kernel, fixed_threads<Kernel>, wanted_teams_per_unit<Kernel>>;
    } else {
      function = cuda_teams<Team, Kernel>;
    }
    return reinterpret_cast<const void*>(function);
  }

  static void check(const char* call, cudaError_t status) {
    if (status != cudaSuccess) fail(call, text_of(status));
  }

  static std::string text_of(cudaError_t status) {
    if (status == cudaSuccess) return {};
    forget_error();
    return cudaGetErrorString(status);
  }
};

} // namespace cobble::detail

template <> inline constexpr cobble::Index cobble::most_scratch<Kokkos::Cuda> = cobble::detail::cuda_scratch_kib << 10;

template <> struct cobble::Traits<Kokkos::Cuda> {
  static constexpr bool is_gpu = true;
  static constexpr int lanes = 32;
  static constexpr int member_lanes = lanes;
  static constexpr int banks = 32;
  static constexpr int widest_load = 16;
  static constexpr const char* scratch_name = "shared memory";

  using Thread = detail::CudaThread;
  using Runtime = detail::CudaRuntime;

  static const model::Device& device(const Kokkos::Cuda& exec) {
    return detail::cached_device(exec.cuda_device(), [&] {
      cudaDeviceProp limits{};
      Runtime::check("Traits::device", cudaGetDeviceProperties(&limits, exec.cuda_device()));
      return model::Device{.name = limits.name,
                           .units = limits.multiProcessorCount,
                           .lanes = limits.warpSize,
                           .threads_per_team = limits.maxThreadsPerBlock,
                           .threads_per_unit = limits.maxThreadsPerMultiProcessor,
                           .teams_per_unit = limits.maxBlocksPerMultiProcessor,
                           .scratch_per_team = static_cast<Index>(limits.sharedMemPerBlockOptin),
                           .scratch_per_unit = static_cast<Index>(limits.sharedMemPerMultiprocessor),
                           .scratch_reserved = static_cast<Index>(limits.reservedSharedMemPerBlock),
                           .scratch_granule = limits.major >= 8 ? 128 : 256,
                           .registers_per_unit = limits.regsPerMultiprocessor,
                           .registers_per_thread = 255,
                           .register_granule = 8,
                           .register_files = 4,
                           .last_cache = limits.l2CacheSize,
                           .banks = banks,
                           .transaction_bytes = 32,
                           .bandwidth = detail::cuda_bandwidth(exec.cuda_device()),
                           .roofs = detail::cuda_roofs(exec.cuda_device(), limits)};
    });
  }
};
