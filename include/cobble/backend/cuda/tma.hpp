#pragma once

// The tensor memory accelerator (TMA) of sm_90, which moves boxes between an array and swizzled lines of 128 bytes in
// shared memory. Outside the array it reads zeros and writes nothing.

#include <cobble/backend/cuda/cluster.hpp>
#include <cobble/view/strided.hpp>

#include <cuda.h>

namespace cobble::detail {

/// A batch of matrices as TMA knows it. It must stay in a kernel's parameters.
class TensorMap {
public:
  TensorMap() = default;

  /// Boxes are `lines` rows high. Rows must be dense, and they and the matrices must start packs of 16 bytes.
  template <class T> TensorMap(const Matrix<T>& first, Index matrices, Index step, int lines) {
    static_assert(sizeof(T) <= 4);
    constexpr CUtensorMapDataType type = sizeof(T) == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                         : sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                          : CU_TENSOR_MAP_DATA_TYPE_UINT32;
#if defined(__clang__) && defined(__CUDA__) && __clang_major__ < 20
    static_assert(sizeof(T) == 0, "cobble: tensor maps need __grid_constant__, which clang has from version 20 on");
#endif
    const auto wide = [](Index value) { return static_cast<cuuint64_t>(value); };
    const cuuint64_t extents[] = {wide(first.extent[1]), wide(first.extent[0]), wide(matrices)};
    const cuuint64_t strides[] = {wide(first.stride[0]) * sizeof(T), wide(step > 0 ? step : 16) * sizeof(T)};
    const cuuint32_t box[] = {128 / sizeof(T), static_cast<cuuint32_t>(lines), 1};
    const cuuint32_t steps[] = {1, 1, 1};
    const CUresult status =
        cuTensorMapEncodeTiled(&map_, type, 3, const_cast<std::remove_const_t<T>*>(first.data), extents, strides, box,
                               steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                               CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (status != CUDA_SUCCESS)
      fail("launch", "the driver cannot map ", matrices, " matrices of ", first.extent[0], " x ", first.extent[1],
           " for TMA (error ", static_cast<int>(status), ")");
  }

  [[nodiscard]] __device__ __forceinline__ bool is_kernel_parameter() const {
#ifdef __NVCC__
    return __isGridConstant(&map_) != 0;
#else // Clang lacks that intrinsic.
    int found = 0;
    asm("{ .reg .pred p; isspacep.param p, %1; selp.b32 %0, 1, 0, p; }" : "=r"(found) : "l"(&map_));
    return found != 0;
#endif
  }

  /// Brings the map itself to TMA's cache, so that the first copy need not wait for it.
  __device__ __forceinline__ void prefetch() const {
#if __CUDA_ARCH__ >= 900
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map_) : "memory");
#endif
  }

  /// Starts a copy to the same place in each of the cluster's `Teams` first teams, and so to the same barrier. What a
  /// single team `reads_once` is the first to be evicted from the last cache.
  template <int Teams>
  __device__ __forceinline__ void load(int matrix, int row, int col, void* scratch, ScratchBarrier& landed,
                                       bool reads_once = false) const {
#if __CUDA_ARCH__ >= 900
    if (Teams == 1 && reads_once) {
      asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
                   "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
                   " [%0], [%1, {%2, %3, %4}], [%5], policy; }" ::"r"(scratch_address(scratch)),
                   "l"(&map_), "r"(col), "r"(row), "r"(matrix), "r"(scratch_address(&landed))
                   : "memory");
    } else if constexpr (Teams == 1) {
      asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                   " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(scratch_address(scratch)),
                   "l"(&map_), "r"(col), "r"(row), "r"(matrix), "r"(scratch_address(&landed))
                   : "memory");
    } else {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL // Only kernels for sm_90a have clusters, and elsewhere ptxas warns of this.
      asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                   " [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(scratch_address(scratch)),
                   "l"(&map_), "r"(col), "r"(row), "r"(matrix), "r"(scratch_address(&landed)),
                   "h"(std::uint16_t{(1 << Teams) - 1})
                   : "memory");
#endif
    }
#endif
  }

  /// Starts a copy from scratch, whose writers have called `fence_async_proxy` and then synchronised.
  __device__ __forceinline__ void store(const void* scratch, int matrix, int row, int col) const {
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];\n"
                 "cp.async.bulk.commit_group;" ::"l"(&map_),
                 "r"(col), "r"(row), "r"(matrix), "r"(scratch_address(scratch))
                 : "memory");
#endif
  }

private:
  CUtensorMap map_{};
};

__device__ __forceinline__ void fence_async_proxy() {
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
}

/// Waits until at most Pending of this thread's stores still need their scratch.
template <int Pending> __device__ __forceinline__ void wait_for_stores() {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
#endif
}

} // namespace cobble::detail
