#pragma once

// The host's rank-k update, for an inner extent of a few: each row of C is written once, as it is computed.

#include <cobble/gemm/host/dots.hpp>
#include <cobble/gemm/host/pack.hpp>
#include <cobble/gemm/host/write.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// A team takes a block of columns in a run of rows, which are numbered through the batch.
template <class Exec, class Params> struct HostShallowGemm {
  using T = typename Params::Total;
  using Factor = typename Params::Factor;
  static constexpr bool runs_on_caller = Params::has_no_users_data;
  static constexpr Index most_cols = larger<Index>(4096 / bytes_of<Factor>, 1); // B's rows stay in the first cache.

  [[nodiscard]] bool packs_b() const { return params.b.first.stride[1] != 1; }

  [[nodiscard]] Launch shape() const {
    return {.teams = ceil_div(params.batches * params.m(), rows) * blocks,
            .scratch = packs_b() ? scratch_bytes<Factor>(params.k() * cols) : 0};
  }

  void operator()(const Team<Exec>& team) const {
    const Index first = team.index() / blocks * rows;
    const Index left = team.index() % blocks * cols;
    multiply({first, left, std::min(rows, params.batches * params.m() - first), std::min(cols, params.n() - left)},
             packs_b() ? team.template scratch<Factor>(params.k() * cols) : nullptr);
  }

  COBBLE_HOST_HOT_LOOP void multiply(const Region& region, Factor* packed) const {
    with_simplest(params.out.finish, [&](const auto& finish) {
      with_few(params.k(), [&](auto depth) { write_rows<depth>(finish, region, packed); });
    });
  }

  template <int Depth, class Finish> void write_rows(const Finish& finish, const Region region, Factor* packed) const {
    const auto ring = params.ring;
    for_each_part_of_rows(params.m(), region.top, region.rows, [&](Index batch, Index top, Index end) {
      Matrix<const Factor> b = submatrix(params.b[batch], 0, region.left, Depth, region.cols);
      if (packed != nullptr) b = pack_rows(b, packed);
      for (Index i = top; i < end; ++i) {
        T factors[Depth];
        for (int k = 0; k < Depth; ++k) factors[k] = convert<T>(params.a[batch](i, k));
        auto* const row = &params.out.c[batch](i, region.left);
        COBBLE_INDEPENDENT
        for (Index j = 0; j < region.cols; ++j) {
          T sum = identity_of<T>(ring.add);
          COBBLE_HOST_UNROLL
          for (int k = 0; k < Depth; ++k) sum = multiply_add(ring, factors[k], convert<T>((&b(k, 0))[j]), sum);
          row[j] = finish(sum, row[j], batch, i, region.left + j);
        }
      }
    });
  }

  Params params;
  Index blocks = ceil_div(params.n(), most_cols);
  Index cols = ceil_div(params.n(), blocks);
  Index rows = ceil_div(Index{1} << 15, cols);
};

/// k must be from 1 to `few_at_once`, and the rows of C dense.
template <CpuSpace Exec, class Params>
void shallow_gemm_on_host(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  const HostShallowGemm<Exec, Params> kernel{params};
  run_gemm(call, exec, {"cobble::gemm::host", "host space, and the inner extent is short", remark},
           {static_cast<int>(std::min(kernel.rows, params.m())), static_cast<int>(kernel.cols), few_at_once},
           kernel.shape(), kernel);
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
