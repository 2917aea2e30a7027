#pragma once

// The host's kernel for products so small that planning would cost more than they do: plain loops over a run of them.

#include <cobble/gemm/host/dots.hpp>
#include <cobble/gemm/host/write.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

template <class Exec, class Params> struct HostTinyGemm {
  using T = typename Params::Total;
  using Factor = typename Params::Factor;
  static constexpr bool runs_on_caller = Params::has_no_users_data;

  void operator()(const Team<Exec>& team) const {
    const Index first = team.index() * batches_in_team;
    multiply(first, std::min(first + batches_in_team, params.batches));
  }

  COBBLE_HOST_HOT_LOOP void multiply(Index first, Index end) const {
    with_simplest(params.out.finish, [&](const auto& finish) {
      for_each_few(params.n(), [&](auto count, Index left) { multiply_columns<count>(finish, left, first, end); });
    });
  }

  template <int Cols, class Finish>
  void multiply_columns(const Finish& finish, Index left, Index first, Index end) const {
    const Index m = params.m();
    const Index k = params.k();
    for (Index batch = first; batch < end; ++batch) {
      const Matrix<const Factor> a = params.a[batch];
      const Matrix<const Factor> b = submatrix(params.b[batch], 0, left, k, Cols);
      const auto c = params.out.c[batch];
      for (Index i = 0; i < m; ++i) {
        T sums[Cols];
        std::fill_n(sums, Cols, params.zero());
        add_dots(params.ring, {&a(i, 0), {k}, {a.stride[1]}}, b, 0, k, sums);
        for (int j = 0; j < Cols; ++j) c(i, left + j) = finish(sums[j], c(i, left + j), batch, i, left + j);
      }
    }
  }

  Params params;
  Index batches_in_team;
};

/// k must not be 0.
template <CpuSpace Exec, class Params>
void tiny_gemm_on_host(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  constexpr Index batches_in_team = 64;
  run_gemm(call, exec, {"cobble::gemm::host", "host space, and the matrices are tiny", remark}, {1, few_at_once, 1},
           {.teams = ceil_div(params.batches, batches_in_team)}, HostTinyGemm<Exec, Params>{params, batches_in_team});
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
