#pragma once

// The host's GEMM, after Goto: the operands are packed into strips that a vector micro-kernel reads in order.

#include <cobble/gemm/host/micro_kernel.hpp>
#include <cobble/gemm/host/pack.hpp>
#include <cobble/gemm/host/write.hpp>
#include <cobble/gemm/split_k.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// A team's tile is several of the model's blocks wide, so that each packed strip of A serves them all.
template <class Exec, class Params> struct HostGemm {
  using T = typename Params::Total;
  using Factor = typename Params::Factor;
  using Micro = MicroKernel<Factor, T, decltype(Params::ring)>;
  using Packed = typename Micro::Packed;
  static constexpr bool runs_on_caller = Params::has_no_users_data;
  static constexpr Index band_bytes = 8 << 10;

  [[nodiscard]] Index scratch() const {
    return scratch_bytes<T>(kept_sums) + scratch_bytes<Packed>(Index{tile.depth} * block_cols) +
           scratch_bytes<Packed>(Index{tile.depth} * tile.rows);
  }

  void operator()(const Team<Exec>& team) const {
    const WorkTile work = params.scheduler(team.index());
    const Index rows = std::min<Index>(tile.rows, params.m() - work.top);
    const Index cols = std::min<Index>(tile.cols, params.n() - work.left);
    Packed* const b = team.template scratch<Packed>(Index{tile.depth} * block_cols);
    T* const sums = team.template scratch<T>(kept_sums);
    Packed* const a_memory = team.template scratch<Packed>(Index{tile.depth} * tile.rows);

    for (Index left = 0; work.depth == 0 && left < cols; left += block_cols) {
      std::fill_n(sums, block_cols, params.zero());
      write_region(params.out, work, {work.top, work.left + left, rows, std::min(block_cols, cols - left)}, {sums, 0});
    }
    for (Index k = 0; k < work.depth; k += tile.depth) {
      const Index depth = std::min<Index>(tile.depth, work.depth - k);
      const auto a = strips_of(flipped(submatrix(params.columns_of_a(work), k, work.top, depth, rows)), cols, a_memory);
      for (Index left = 0; left < cols; left += block_cols) {
        const Index width = std::min(block_cols, cols - left);
        pack_strips<Micro::cols, Micro::width>(submatrix(params.rows_of_b(work), k, work.left + left, depth, width), b);
        for (Index top = 0; top < rows; top += band) {
          const Region region{work.top + top, work.left + left, std::min(band, rows - top), width};
          T* const block = sums + (work.depth > tile.depth ? left * tile.rows + top * block_cols : 0);
          Micro::multiply(params.ring, a, top, region.rows, b, width, {block, block_cols}, k == 0);
          if (k + depth == work.depth) write_region(params.out, work, region, {block, block_cols});
        }
      }
    }
  }

  /// The micro-kernel reads A by any strides. A copy pays only if many strips of B use it, or its columns lie far
  /// apart.
  static StripsOfA<Packed> strips_of(const Matrix<const Factor>& part, Index cols, Packed* memory) {
    constexpr Index few_cols = 256;
    constexpr Index near_bytes = 64 << 10;
    const Index depth = part.extent[1];
    const bool by_rows = part.stride[1] == 1;
    if constexpr (std::same_as<Factor, Packed>) {
      if (cols <= few_cols && (by_rows || depth * part.stride[1] * bytes_of<Factor> <= near_bytes))
        return {part.data, part.stride[0], {part.stride[0], part.stride[1]}, depth};
    }
    if (by_rows) {
      pack_rows(part, memory);
      return {memory, depth, {depth, 1}, depth};
    }
    pack_strips<Micro::rows, Micro::rows>(flipped(part), memory);
    return {memory, depth, {1, Micro::rows}, depth};
  }

  Params params;
  model::GemmTile tile;
  Index block_cols;
  /// The rows whose sums are made and then written, while they are in the first cache.
  Index band = std::min<Index>(ceil_div(band_bytes, block_cols* Micro::rows* bytes_of<T>) * Micro::rows, tile.rows);
  Index kept_sums = params.k() > tile.depth ? Index{tile.rows} * tile.cols : band* block_cols;
};

template <CpuSpace Exec, class Params>
void packed_gemm_on_host(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  using Kernel = HostGemm<Exec, Params>;
  using Micro = typename Kernel::Micro;
  model::GemmProblem problem = params.problem();
  problem.word_bytes = sizeof(typename Micro::Packed);
  model::HostGemmPlan plan = model::plan_host_gemm(Traits<Exec>::device(exec), problem, Micro::rows, Micro::cols);
  const Index accurate_splits = host_splits_for_accuracy(params);
  // A large first cache must not make the blocks' own sums long.
  plan.tile.depth = std::min(plan.tile.depth, accurate_splits > 1 ? longest_host_sum : Micro::most_depth);
  with_split_k(exec, params, plan.tile, {std::max(plan.parts, accurate_splits)}, [&](const Params& cut) {
    const Kernel kernel{cut, plan.tile, plan.block_cols};
    run_gemm(call, exec, {"cobble::gemm::host", "host space", remark}, plan.tile,
             {.teams = cut.scheduler.count(), .scratch = kernel.scratch()}, kernel);
  });
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
