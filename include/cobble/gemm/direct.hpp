#pragma once

// The portable kernel for batches of tiny matrices, which would leave most of a tile empty. Each thread sums a
// block of one C straight from memory, and the first cache serves the threads that share its factors.

#include <cobble/gemm/split_k.hpp>

namespace cobble::detail {

template <class Exec, class Params> struct DirectGemm {
  using T = typename Params::Total;
  static constexpr int side = 4;
  static constexpr int threads = team_threads<Exec, 256>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto [group, lane] = together(team.index() * threads + team.rank());
    const FastDivmod::Result in_row = across(group);
    const FastDivmod::Result in_matrix = down(in_row.quotient);
    const Index batch = in_matrix.quotient * together.divisor() + lane;
    if (batch >= params.batches) return;

    // A block's rows and columns are spread over the matrix, so that neighbouring threads touch neighbours.
    const auto row = [&](int i) { return in_matrix.remainder + i * down.divisor(); };
    const auto col = [&](int j) { return in_row.remainder + j * across.divisor(); };
    const auto a = params.a[batch];
    const auto b = params.b[batch];
    T sums[side * side];
    COBBLE_UNROLL
    for (T& sum : sums) sum = params.zero();
    COBBLE_UNROLL_BY(2)
    for (Index k = 0; k < params.k(); ++k) {
      T of_a[side];
      T of_b[side];
      COBBLE_UNROLL
      for (int i = 0; i < side; ++i) {
        of_a[i] = convert<T>(a(smaller(row(i), params.m() - 1), k));
        of_b[i] = convert<T>(b(k, smaller(col(i), params.n() - 1)));
      }
      COBBLE_UNROLL
      for (int i = 0; i < side * side; ++i)
        sums[i] = multiply_add(params.ring, of_a[i / side], of_b[i % side], sums[i]);
    }
    COBBLE_UNROLL
    for (int i = 0; i < side * side; ++i)
      if (row(i / side) < params.m() && col(i % side) < params.n())
        params.out.write_whole(batch, row(i / side), col(i % side), sums[i]);
  }

  Params params;
  FastDivmod together; ///< The matrices whose like blocks go to neighbouring threads.
  FastDivmod across;
  FastDivmod down;
};

/// Tiles of interleaved matrices cannot be read by coalesced loads, so for those this kernel wins for longer.
template <class Params> bool suits_direct_kernel(const Params& params) {
  constexpr Index fewest_batches = 32;
  const Index longest_side = params.out.c.interleaved() ? 128 : 16;
  return params.batches >= fewest_batches && std::max(params.m(), params.n()) <= longest_side &&
         params.k() <= 8 * longest_side;
}

template <class Exec, class Params>
void gemm_directly(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  using Kernel = DirectGemm<Exec, Params>;
  const Index together = params.out.c.interleaved() ? Team<Exec>::lanes : 1;
  const Index across = ceil_div(params.n(), Kernel::side);
  const Index down = ceil_div(params.m(), Kernel::side);
  run_gemm(call, exec, {"cobble::gemm::direct", "a batch of tiny matrices", remark}, {Kernel::side, Kernel::side, 1},
           {.teams = ceil_div(round_up(params.batches, together) * down * across, Kernel::threads)},
           Kernel{params, FastDivmod(together), FastDivmod(across), FastDivmod(down)});
}

} // namespace cobble::detail
