#pragma once

// The tensor-core kernel for sm_80 and later: cp.async fills a pipeline of slices, and each warp multiplies its own
// block of the tile by mma.sync.

#include <cobble/gemm/cuda/fragments.hpp>
#include <cobble/gemm/cuda/lines.hpp>
#include <cobble/gemm/operands.hpp>
#include <cobble/gemm/split_k.hpp>
#include <cobble/team/fragments.hpp>

namespace cobble::detail {

/// A warp's block is 8 x 4 times a thread's sums. Speeds were measured on Hopper.
template <class Format> struct MmaTiles {
  static constexpr int depth = Format::depth;
  static constexpr model::GemmTile tiles[] = {{128, 256, depth, 8, 16, 3, 1, 16.5 * depth},
                                              {128, 128, depth, 8, 16, 3, 2, 15.0 * depth},
                                              {64, 64, depth, 4, 8, 4, 3, 10.0 * depth}};
};

template <> struct MmaTiles<SplitFormat> {
  static constexpr model::GemmTile tiles[] = {{128, 128, 32, 8, 8, 3, 1, 450}, {64, 64, 32, 4, 8, 4, 3, 300}};
};

template <> struct MmaTiles<PlainFormat<double>> {
  static constexpr model::GemmTile tiles[] = {{128, 128, 16, 8, 8, 4, 1, 122},
                                              {96, 64, 16, 6, 8, 4, 2, 110},
                                              {64, 64, 16, 4, 8, 4, 3, 112},
                                              {32, 32, 16, 2, 8, 3, 8, 70},
                                              {32, 64, 16, 2, 8, 4, 4, 78}};
};

template <class Format, class Params, class Table, std::size_t Entry, bool AcrossA, bool AcrossB> struct MmaGemm {
  using T = typename Params::Factor;
  using Total = typename Params::Total;
  static constexpr model::GemmTile shape = Table::tiles[Entry];
  static constexpr int depth = shape.depth;
  static constexpr int stages = shape.stages;
  static constexpr int threads = shape.threads();
  static constexpr int teams_per_unit = shape.teams_per_unit;
  static constexpr bool starts_early = Params::has_no_users_data;
  static constexpr int warp_rows = 8 * shape.thread_rows;
  static constexpr int warp_cols = 4 * shape.thread_cols;
  static constexpr int warps_across = shape.cols / warp_cols;
  static constexpr int thread_sums = shape.thread_rows * shape.thread_cols;
  static constexpr int bytes_of_a = shape.rows * line_bytes;
  static constexpr int stage_bytes = bytes_of_a + shape.cols * line_bytes;
  static constexpr Index scratch = stages * stage_bytes;
  static_assert(depth * sizeof(T) == line_bytes && threads / 32 * OutgoingFragments<Total>::bytes <= scratch);

  using CopierOfA = SliceCopier<T, shape.rows, AcrossA, threads>;
  using CopierOfB = SliceCopier<T, shape.cols, AcrossB, threads>;
  using Fragment = std::conditional_t<sizeof(T) == 8, Pack<double, 2>, Pack<std::uint32_t, 4>>;

  struct Factors {
    Fragment a[warp_rows / 16];
    Fragment b[warp_cols / 16];
  };

  /// Sixteen rows of A or, if OfB, columns of B, by one step of k.
  template <bool OfB, class Slice>
  __device__ __forceinline__ static Fragment fragment_of(const Slice& slice, int lane, int first, int number,
                                                         int step) {
    using Element = typename Slice::value_type;
    const Place place{16 * number, step * Slice::cols / line_steps};
    if constexpr (sizeof(T) == 8) {
      return read_fragment<DoubleMma<1>, Element, false>(slice, lane, {first, 0}, place);
    } else {
      return with_bits_of<Fragment>(read_fragment<HalfMma<Element>, Element, OfB>(slice, lane, {first, 0}, place));
    }
  }

  __device__ __forceinline__ static void multiply(const Factors& factors, int step, Total (&sums)[thread_sums]) {
    constexpr int across = warp_cols / 8;
    constexpr bool by_columns = across > 4; // Measured on Hopper.
    constexpr int run = by_columns ? warp_rows / 16 : across;
    COBBLE_UNROLL
    for (int fragment = 0; fragment < thread_sums / 4; ++fragment) {
      // Runs go back and forth, so that each mma shares a factor with the one before.
      const int outer = fragment / run;
      const int inner = outer % 2 == 0 ? fragment % run : run - 1 - fragment % run;
      const int i = by_columns ? inner : outer;
      const int j = by_columns ? outer : inner;
      mma(Format::kind(step), sums + 4 * (i * across + j), factors.a[i], factors.b[j / 2], j % 2);
    }
  }

  __device__ void operator()(const Team<Kokkos::Cuda>& team) const {
    const WorkTile work = params.scheduler(team.index());
    std::byte* const pipeline = team.scratch<std::byte>(scratch);
    const int top = team.group() / warps_across * warp_rows;
    const int left = team.group() % warps_across * warp_cols;
    CopierOfA a(params.columns_of_a(work), work.top, team.rank());
    CopierOfB b(params.rows_of_b(work), work.left, team.rank());
    Total sums[thread_sums] = {};
    [[maybe_unused]] Total of_line[thread_sums] = {};

    const auto copy = [&](std::byte* stage, int step) {
      copy_share<CopierOfA::parts, line_steps>(step, [&](int part) { a.copy(part, stage, wide); });
      copy_share<CopierOfB::parts, line_steps>(step, [&](int part) { b.copy(part, stage + bytes_of_a, wide); });
    };
    const auto advance = [&] {
      a.advance();
      b.advance();
    };
    const auto read = [&](std::byte* stage, int step) {
      const SliceTile<T, shape.rows, AcrossA> of_a(stage);
      const SliceTile<T, shape.cols, AcrossB> of_b(stage + bytes_of_a);
      Factors factors;
      COBBLE_UNROLL
      for (int i = 0; i < warp_rows / 16; ++i) factors.a[i] = fragment_of<false>(of_a, team.lane(), top, i, step);
      COBBLE_UNROLL
      for (int j = 0; j < warp_cols / 16; ++j) factors.b[j] = fragment_of<true>(of_b, team.lane(), left, j, step);
      return factors;
    };
    const auto add = [&](const Factors& factors, int step) {
      multiply(factors, step, Format::adds_outside ? of_line : sums);
      if constexpr (Format::adds_outside) {
        if (step < line_steps - 1) return;
        COBBLE_UNROLL
        for (int i = 0; i < thread_sums; ++i) {
          sums[i] += of_line[i];
          of_line[i] = 0;
        }
      }
    };
    for_each_step<stages, line_steps, stage_bytes>(team, pipeline, (static_cast<int>(work.depth) + depth - 1) / depth,
                                                   copy, advance, read, add);
    write_fragments<warp_rows, warp_cols>(team, sums, pipeline + team.group() * OutgoingFragments<Total>::bytes,
                                          params.out, work, work.top + top, work.left + left);
  }

  Params params;
  bool wide;
};

/// Calls `start.operator()<AcrossA, AcrossB>()` for the way that the operands' lines run.
template <class Format, class Params, class Start> void with_line_directions(const Params& params, Start start) {
  if constexpr (Format::needs_lines_along_k) {
    start.template operator()<false, false>();
  } else {
    with_flags(!runs_along_rows(params.a), !runs_along_rows(flipped(params.b)), start);
  }
}

template <class Format, class Table, bool AcrossA, bool AcrossB, class Params>
void run_mma_tiles(const Call& call, const Kokkos::Cuda& exec, const Params& params, const char* reason,
                   const char* remark) {
  const bool wide = has_wide_lines(params.a) && has_wide_lines(flipped(params.b));
  with_plan<Table>(exec, params, [&]<std::size_t Entry>(const Params& cut) {
    using Kernel = MmaGemm<Format, Params, Table, Entry, AcrossA, AcrossB>;
    run_gemm(call, exec, {"cobble::gemm::mma", reason, remark}, Kernel::shape,
             {.teams = cut.scheduler.count(), .scratch = Kernel::scratch}, Kernel{cut, wide});
  });
}

template <class Format, class Params>
void gemm_by_mma(const Call& call, const Kokkos::Cuda& exec, const Params& params, const char* reason,
                 const char* remark) {
  with_line_directions<Format>(params, [&]<bool AcrossA, bool AcrossB>() {
    run_mma_tiles<Format, MmaTiles<Format>, AcrossA, AcrossB>(call, exec, params, reason, remark);
  });
}

} // namespace cobble::detail
