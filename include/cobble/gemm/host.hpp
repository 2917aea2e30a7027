#pragma once

// The host's GEMM, after Goto: both operands are packed into strips that a vector micro-kernel reads in order.

#include <cobble/gemm/split_k.hpp>
#include <cobble/team/host_multiply.hpp>

#include <algorithm>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// Adds the product of a strip of A and a strip of B to a block of sums that it keeps in registers.
template <class T, class Ring> struct MicroKernel {
  static constexpr int width = Simd<T>::width;
  /// The sums take three quarters of the vector registers.
  static constexpr int rows = width > 1 ? 6 : 4;
  static constexpr int vectors = width > 1 ? simd_registers / 8 : 2;
  static constexpr int cols = width > 1 || sizeof(T) > 8 ? vectors* width : 16;

  static void add(const Ring& ring, const T* a, const T* b, Index depth, T* block) {
    if constexpr (width > 1 && Ordinary<Ring>) {
      add_vectors(a, b, depth, block);
    } else {
      // The innermost loop has a constant length, for the compiler to vectorise where the semiring allows.
      for (int i = 0; i < rows; ++i) {
        T sums[cols];
        std::fill_n(sums, cols, identity_of<T>(ring.add));
        for (Index k = 0; k < depth; ++k)
          for (int j = 0; j < cols; ++j) sums[j] = multiply_add(ring, a[k * rows + i], b[k * cols + j], sums[j]);
        for (int j = 0; j < cols; ++j) block[i * cols + j] = static_cast<T>(ring.add(block[i * cols + j], sums[j]));
      }
    }
  }

  static void add_vectors(const T* a, const T* b, Index depth, T* block) {
    COBBLE_HOST_UNROLL
    for (int i = 0; i < rows * cols; i += 64 / sizeof(T)) prefetch(block + i);
    add_vector_block<rows, vectors>([a](int i, Index k) { return a[k * rows + i]; }, b, depth, block, cols);
  }
};

/// Copies `cols` columns of an operand with k down its rows to strips of Cols, each `depth` rows long. The last
/// strip repeats the last column, so that a semiring sees only the user's values.
template <int Cols, class From, class T>
void pack_strips(const Matrix<const From>& operand, Index top, Index depth, Index left, Index cols, T* strips) {
  const Index whole = operand.stride[1] == 1 ? cols / Cols * Cols : 0;
  // A few rows at a time, so that both the rows and the strips are touched by whole cache lines.
  constexpr Index rows_at_once = 8;
  for (Index first = 0; first < depth; first += rows_at_once)
    for (Index col = 0; col < whole; col += Cols)
      for (Index k = first; k < std::min(depth, first + rows_at_once); ++k) {
        const From* const row = &operand(top + k, left + col);
        std::transform(row, row + Cols, strips + col * depth + k * Cols, [](From value) { return convert<T>(value); });
      }
  for (Index col = whole; col < cols; col += Cols) {
    Index offsets[Cols];
    for (int j = 0; j < Cols; ++j) offsets[j] = (left + std::min(col + j, cols - 1)) * operand.stride[1];
    for (Index k = 0; k < depth; ++k) {
      const From* const row = &operand(top + k, 0);
      COBBLE_HOST_UNROLL
      for (int j = 0; j < Cols; ++j) strips[col * depth + k * Cols + j] = convert<T>(row[offsets[j]]);
    }
  }
}

/// A team's tile is several of the model's blocks wide, so that each packed strip of A serves them all.
template <class Exec, class Params> struct HostGemm {
  using T = typename Params::Total;
  using Micro = MicroKernel<T, decltype(Params::ring)>;

  [[nodiscard]] Index scratch() const {
    return scratch_bytes<T>(Index{tile.rows} * tile.cols) + scratch_bytes<T>(Index{tile.depth} * block_cols) +
           scratch_bytes<T>(Index{tile.depth} * tile.rows);
  }

  void operator()(const Team<Exec>& team) const {
    const WorkTile work = params.scheduler(team.index());
    const Index rows = std::min<Index>(tile.rows, params.m() - work.top);
    const Index cols = std::min<Index>(tile.cols, params.n() - work.left);
    T* const sums = team.template scratch<T>(Index{tile.rows} * tile.cols);
    T* const b_strips = team.template scratch<T>(Index{tile.depth} * block_cols);
    T* const a_strips = team.template scratch<T>(Index{tile.depth} * tile.rows);

    // At least once, so that k == 0 writes C.
    for (Index k = 0; k == 0 || k < work.depth; k += tile.depth) {
      const Index depth = std::min<Index>(tile.depth, work.depth - k);
      T* block = sums;
      pack_strips<Micro::rows>(params.columns_of_a(work), k, depth, work.top, rows, a_strips);
      for (Index left = 0; left < cols; left += block_cols) {
        const Index width = std::min(block_cols, cols - left);
        pack_strips<Micro::cols>(params.rows_of_b(work), k, depth, work.left + left, width, b_strips);
        for (Index row = 0; row < rows; row += Micro::rows)
          for (Index col = 0; col < width; col += Micro::cols, block += Micro::rows * Micro::cols) {
            if (k == 0) std::fill_n(block, Micro::rows * Micro::cols, params.zero());
            Micro::add(params.ring, a_strips + row * depth, b_strips + col * depth, depth, block);
            if (k + depth == work.depth) write(work, block, work.top + row, work.left + left + col);
          }
      }
    }
  }

  void write(const WorkTile& work, const T* block, Index top, Index left) const {
    const Index rows = std::min<Index>(Micro::rows, params.m() - top);
    const Index cols = std::min<Index>(Micro::cols, params.n() - left);
    const auto out = params.out; // A copy, which the stores cannot alias.
    const auto c = out.c[work.batch];
    for (Index i = 0; i < rows; ++i, block += Micro::cols) {
      if (out.splits == 1 && cols == Micro::cols && c.stride[1] == 1) {
        auto* const row = &c(top + i, left);
        for (int j = 0; j < Micro::cols; ++j) row[j] = out.finish(block[j], row[j], work.batch, top + i, left + j);
      } else {
        for (Index j = 0; j < cols; ++j) out.write(work, top + i, left + j, block[j]);
      }
    }
  }

  Params params;
  model::GemmTile tile;
  Index block_cols;
};

template <CpuSpace Exec, class Params>
void gemm_on_host(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  using Kernel = HostGemm<Exec, Params>;
  const model::Device device = Traits<Exec>::device(exec);
  model::GemmProblem problem = params.problem();
  problem.word_bytes = sizeof(typename Params::Total);
  model::HostGemmPlan plan = model::plan_host_gemm(device, problem, Kernel::Micro::rows, Kernel::Micro::cols);
  // Each block of k is summed from zero, so a split's running sum has only 32 terms. A large first cache must not make
  // the blocks' own sums long.
  constexpr int longest_block = 256;
  const Index accurate_splits = splits_for_accuracy(params, Index{32} * longest_block);
  if (accurate_splits > 1) plan.tile.depth = std::min(plan.tile.depth, longest_block);
  const Index splits = std::max(plan.parts, accurate_splits);
  with_split_k(exec, params, plan.tile, splits, [&](const Params& cut) {
    const Kernel kernel{cut, plan.tile, plan.block_cols};
    run_gemm(call, exec, {"cobble::gemm::host", "host space", remark}, plan.tile,
             {.teams = cut.scheduler.count(), .scratch = kernel.scratch()}, kernel);
  });
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
