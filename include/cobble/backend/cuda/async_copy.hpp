#pragma once

// cp.async and TMA, for functions that are compiled for the host too.

#include <cobble/backend/async_copy_traits.hpp>
#include <cobble/backend/cuda/architecture.hpp>
#include <cobble/backend/cuda/memory.hpp>
#include <cobble/backend/cuda/tma.hpp>
#include <cobble/view/matrices.hpp>

namespace cobble::detail {

template <> struct AsyncCopy<Kokkos::Cuda> {
  static constexpr bool exists = true;
  static constexpr const char* name = "cp.async";

  template <class T>
  static constexpr bool takes = (sizeof(T) == 4 || sizeof(T) == 8 || sizeof(T) == 16) && alignof(T) == sizeof(T);

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static void start([[maybe_unused]] T* scratch, [[maybe_unused]] const T* source) {
    KOKKOS_IF_ON_DEVICE((copy_async<sizeof(T)>(scratch, source);))
  }

  /// Of 16 bytes, of which those after the first `bytes` become zeros and are not read. It is better cached if its
  /// neighbours lie otherwise in scratch than in memory.
  template <bool IsCached = false>
  KOKKOS_FORCEINLINE_FUNCTION static void start_pack([[maybe_unused]] void* scratch,
                                                     [[maybe_unused]] const void* source, [[maybe_unused]] int bytes) {
    KOKKOS_IF_ON_DEVICE((copy_async_prefix<IsCached>(scratch, source, bytes);))
  }

  KOKKOS_FORCEINLINE_FUNCTION static void commit() { KOKKOS_IF_ON_DEVICE((commit_copies();)) }

  template <int Pending> KOKKOS_FORCEINLINE_FUNCTION static void wait() {
    KOKKOS_IF_ON_DEVICE((wait_for_copies<Pending>();))
  }
};

/// Only tiles of 16-bit elements have TMA's swizzle. Wider ones are multiplied so slowly that cp.async keeps up.
template <class T>
  requires(sizeof(T) == 2)
struct BulkCopy<Kokkos::Cuda, T> {
  static constexpr bool exists = true;
  static constexpr const char* name = "TMA";
  static constexpr int line_bytes = 128;
  static constexpr int most_lines = 256;
  static constexpr Index reach = Index{1} << 30; ///< Of extents and coordinates.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  static constexpr bool is_compiled = true;
#else
  static constexpr bool is_compiled = false;
#endif

  template <class Tag> static bool runs_on(const Kokkos::Cuda& exec) {
    return compiled_architecture<Tag>(exec).version >= 90;
  }

  /// Which stage of a pipeline is full, and how many lane groups have done with it.
  class Stage {
  public:
    KOKKOS_FORCEINLINE_FUNCTION void open() {
      readers_ = 0;
      KOKKOS_IF_ON_DEVICE((full_.initialise(1); fence_async_proxy();))
    }
    KOKKOS_FORCEINLINE_FUNCTION void expect([[maybe_unused]] int bytes) {
      KOKKOS_IF_ON_DEVICE((full_.arrive_expecting(bytes);))
    }
    KOKKOS_FORCEINLINE_FUNCTION void wait([[maybe_unused]] int parity) const {
      KOKKOS_IF_ON_DEVICE((full_.wait(parity);))
    }
    KOKKOS_FORCEINLINE_FUNCTION bool is_last_of([[maybe_unused]] int groups) {
      bool last = false;
      KOKKOS_IF_ON_DEVICE((last = arrives_last(readers_, static_cast<std::uint32_t>(groups));))
      return last;
    }
    KOKKOS_FORCEINLINE_FUNCTION void close() { KOKKOS_IF_ON_DEVICE((full_.invalidate();)) }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ScratchBarrier& full() { return full_; }

  private:
    ScratchBarrier full_;
    std::uint32_t readers_;
  };

  class Map {
  public:
    Map() = default;

    /// The rows must be dense, and start packs of 16 bytes.
    Map(const Kokkos::Cuda& exec, const Matrices<const T>& matrices, Index count, int lines) {
      const Matrix<const T>& first = matrices.first;
      const auto fits = [](Index extent, Index stride) { return extent > 0 && extent < reach && stride >> 38 == 0; };
      is_made_ = exec.cuda_device_prop().major >= 9 && fits(first.extent[1], 1) &&
                 fits(first.extent[0], first.stride[0]) && fits(count, matrices.step) && first.stride[0] > 0;
      if (!is_made_) return;
      // The driver needs a current context, which a new host thread lacks.
      CudaRuntime::check("TileSource", cudaSetDevice(exec.cuda_device()));
      map_ = TensorMap(first, count, matrices.step, lines);
    }

    /// TMA cannot read a copy that a kernel has made.
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_usable() const {
      bool usable = is_made_;
      KOKKOS_IF_ON_DEVICE((usable = usable && map_.is_kernel_parameter();))
      return usable;
    }

    /// Copies `lines` rows of `line_bytes`.
    KOKKOS_FORCEINLINE_FUNCTION void start([[maybe_unused]] int matrix, [[maybe_unused]] int row,
                                           [[maybe_unused]] int col, [[maybe_unused]] T* scratch,
                                           [[maybe_unused]] Stage& stage) const {
      KOKKOS_IF_ON_DEVICE((map_.template load<1>(matrix, row, col, scratch, stage.full());))
    }

  private:
    TensorMap map_;
    bool is_made_ = false;
  };
};

} // namespace cobble::detail
