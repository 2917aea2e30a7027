#pragma once

// The portable product on matrix cores: a pipeline brings tiles of A and B, and `multiply_add` picks the instruction.

#include <cobble/gemm/params.hpp>
#include <cobble/team/multiply.hpp>
#include <cobble/team/pipeline.hpp>

namespace cobble::detail {

template <class Exec, class Params>
concept SuitsMatrixCores = Params::ordinary && may_have_matrix_core<Exec, typename Params::Factor> &&
                           std::same_as<typename Params::Total, SumOf<typename Params::Factor>>;

/// Two teams fit a unit. Speeds were measured on Hopper.
constexpr model::GemmTile matrix_core_tile_for(int factor_bytes) {
  return {.rows = 128,
          .cols = factor_bytes < 8 ? 128 : 64,
          .depth = 128 / factor_bytes,
          .thread_rows = 8,
          .thread_cols = 8,
          .stages = 1,
          .teams_per_unit = 2,
          .speed = factor_bytes == 2 ? 1000.0 : 100.0};
}

/// By a function, since nvcc 12.4 crashes on designators in a variable template.
template <class T> inline constexpr model::GemmTile matrix_core_tile = matrix_core_tile_for(sizeof(T));

/// The scratch through which a register tile goes to C.
template <class Sums, class T = typename Sums::value_type>
using StripOf = Tile<T, smaller(Sums::rows, 32), Sums::cols, sizeof(T) < 16 ? 16 / sizeof(T) : 1>;

/// A strip at a time, so that a kernel holds the code that finishes sums only once. All threads call it, once none
/// reads the scratch under `strip`. Copies is for sums of ordinary multiply-adds.
template <bool Copies, class Team, class Sums, class Output>
KOKKOS_FORCEINLINE_FUNCTION void write_sums(const Team& team, const Sums& sums, const StripOf<Sums>& strip,
                                            const Output& out, const WorkTile& work) {
  constexpr int rows = StripOf<Sums>::rows;
  COBBLE_KEEP_ROLLED
  for (int top = 0; top < Sums::rows; top += rows) {
    sums.for_each([&](const typename Sums::value_type& sum, int i, int j) {
      if (i >= top && i < top + rows) strip(i - top, j) = copy_of_sum<Copies>(sum);
    });
    team.barrier();
    out.template write_tile<Sums::spread::threads>(work, strip, work.top + top, work.left, 1, team.rank());
    team.barrier();
  }
}

template <class Exec, class Params, class LayoutA, class LayoutB> struct MatrixCoreGemm {
  using T = typename Params::Factor;
  using Total = typename Params::Total;
  static constexpr model::GemmTile shape = matrix_core_tile<T>;
  static constexpr int rows = shape.rows;
  static constexpr int cols = shape.cols;
  static constexpr int depth = shape.depth;
  static constexpr int threads = shape.threads();
  static constexpr int teams_per_unit = shape.teams_per_unit;
  static constexpr bool starts_early = Params::has_no_users_data;

  using FromA = TileSource<Exec, T, rows, depth, LayoutA>;
  using FromB = TileSource<Exec, T, depth, cols, LayoutB>;
  using Tiles = Pipeline<threads, 3, FromA, FromB>;
  using Sums = RegisterTile<Total, rows, cols, ByBlocks<Exec, threads, T>>;
  using Blocks = cobble::Blocks<Tiles>;
  static_assert(StripOf<Sums>::bytes <= Tiles::bytes);

  MatrixCoreGemm(const Exec& exec, const Params& given)
      : a(exec, given.a, given.batches, T{}), b(exec, given.b, given.batches, T{}), params(given) {}

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const StripOf<Sums> strip{Team(team)};
    const WorkTile work = params.scheduler(team.index());
    const Tiles tiles(team, a.tiles(work.batch, {work.top, work.first_k}, {0, depth}),
                      b.tiles(work.batch, {work.first_k, work.left}, {depth, 0}));
    Sums sums(team);
    for_each_phase(
        team, tiles_in(work.depth, depth),
        [&](Index /*phase*/, const auto& x, const auto& y) { cobble::multiply_add(team, x, y, sums); }, tiles);
    write_sums<false>(team, sums, strip, params.out, work);
  }

  FromA a;
  FromB b;
  Params params;
};

template <class Exec, class Params>
void gemm_on_matrix_cores(const Call& call, const Exec& exec, const GemmChoice& choice, const Params& params) {
  const auto with_layout_of = [](const auto& operand, auto use) {
    if (is_row_major(operand.first)) return use(Kokkos::LayoutRight());
    use(Kokkos::LayoutLeft());
  };
  with_layout_of(params.a, [&](auto of_a) {
    with_layout_of(params.b, [&](auto of_b) {
      using Kernel = MatrixCoreGemm<Exec, Params, decltype(of_a), decltype(of_b)>;
      run_gemm(call, exec, choice, Kernel::shape, {.teams = params.scheduler.count()}, Kernel(exec, params));
    });
  });
}

} // namespace cobble::detail
