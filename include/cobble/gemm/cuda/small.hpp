#pragma once

// The CUDA kernel for batches of tiny matrices of doubles. Such a product waits for memory and has nothing to share
// between warps, so each warp loads the fragments of its own straight to registers.

#include <cobble/backend/cuda/mma.hpp>
#include <cobble/gemm/params.hpp>

namespace cobble::detail {

/// C is at most Side x Side.
template <class Params, int Side> struct SmallDoubleGemm {
  static constexpr int threads = 128;
  static constexpr int warps = threads / 32;
  static constexpr int blocks = Side / 8;
  static constexpr int steps = Side / 4; ///< Of 4 in k, whose loads are in flight together.

  __device__ void operator()(const Team<Kokkos::Cuda>& team) const {
    const Index batch = team.index() * warps + team.group();
    if (batch >= params.batches) return;
    const auto m = static_cast<int>(params.m());
    const auto n = static_cast<int>(params.n());
    const int row = team.lane() / 4;
    const int place = team.lane() % 4;
    // B's columns are dealt so that a lane's two sums are 4 apart, and each store of a row fills a sector.
    const int col = row / 2 + row % 2 * 4;

    const Matrix<const double> a = flipped(params.a[batch]);
    const Matrix<const double> b = params.b[batch];
    const double* from_a = &a(place, row);
    const double* from_b = &b(place, col);
    double sums[blocks][blocks][2] = {};
    COBBLE_KEEP_ROLLED
    for (auto left = static_cast<int>(params.k()); left > 0; left -= 4 * steps) {
      double of_a[steps][blocks];
      double of_b[steps][blocks];
      COBBLE_UNROLL
      for (int step = 0; step < steps; ++step, from_a += 4 * a.stride[0], from_b += 4 * b.stride[0]) {
        COBBLE_UNROLL
        for (int i = 0; i < blocks; ++i) {
          const bool has_k = 4 * step + place < left;
          of_a[step][i] = has_k && 8 * i + row < m ? __ldg(from_a + 8 * i * a.stride[1]) : 0;
          of_b[step][i] = has_k && 8 * i + col < n ? __ldg(from_b + 8 * i * b.stride[1]) : 0;
        }
      }
      COBBLE_UNROLL
      for (int step = 0; step < steps; ++step) {
        COBBLE_UNROLL
        for (int i = 0; i < blocks * blocks; ++i)
          mma_8x8(sums[i / blocks][i % blocks], of_a[step][i / blocks], of_b[step][i % blocks]);
      }
    }
    COBBLE_UNROLL
    for (int i = 0; i < blocks; ++i) {
      COBBLE_UNROLL
      for (int j = 0; j < 2 * blocks; ++j)
        if (8 * i + row < m && 4 * j + place < n)
          params.out.write_whole(batch, 8 * i + row, 4 * j + place, sums[i][j / 2][j % 2]);
    }
  }

  Params params;
};

/// C must be at most 16 x 16.
template <int Side = 8, class Params>
void gemm_of_small_doubles(const Call& call, const Kokkos::Cuda& exec, const Params& params, const char* remark) {
  if constexpr (Side < 16) {
    if (std::max(params.m(), params.n()) > Side) return gemm_of_small_doubles<16>(call, exec, params, remark);
  }
  using Kernel = SmallDoubleGemm<Params, Side>;
  run_gemm(call, exec, {"cobble::gemm::small", "a batch of tiny matrices of doubles", remark}, {Side, Side, Side},
           {.teams = ceil_div(params.batches, Kernel::warps)}, Kernel{params});
}

} // namespace cobble::detail
