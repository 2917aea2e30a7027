#pragma once

// Adds up the sums of the splits of k, in a fixed order, and finishes them: by a second kernel or, where they are few,
// by the last team of each tile.

#include <cobble/gemm/params.hpp>
#include <cobble/team/accumulator.hpp>
#include <cobble/team/reduce.hpp>

#include <optional>

namespace cobble::detail {

inline constexpr Index splits_for_a_thread = 8;

/// Each thread adds up Cells elements of C. Where the splits are many, `ways` threads share each element's.
template <class Exec, class Add, class Output, int Cells> struct SplitKReduce {
  using Total = typename Output::Total;
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int splits_in_flight = Cells == 1 ? 16 : splits_for_a_thread;
  static constexpr bool starts_early = reads_no_memory<Add> && !Output::has_epilogue;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const int across = threads / ways;
    const int way = team.rank() / across;
    const auto [batch, share] = teams_of_batch(team.index());
    const Index first = share * across * Cells + team.rank() % across;
    Total sums[Cells];
    if constexpr (Cells == 1) {
      Accumulator<Total, Add> all(add);
      for (Index split = way; split < out.splits; split += splits_in_flight * ways) {
        add_splits(batch, split, first, across, sums);
        all.add(add, sums[0]);
      }
      sums[0] = add_ways(team, all.total(add), across);
    } else {
      add_splits(batch, 0, first, across, sums);
    }
    COBBLE_UNROLL
    for (int i = 0; i < Cells; ++i) {
      const auto [row, col] = cols(first + i * across);
      if (way == 0 && row < out.c.rows()) out.write_whole(batch, row, col, sums[i]);
    }
  }

  /// Sums this thread's next `splits_in_flight` splits, from `split` on.
  KOKKOS_FORCEINLINE_FUNCTION void add_splits(Index batch, Index split, Index first, int across,
                                              Total (&sums)[Cells]) const {
    const Index last_cell = out.c.first.size() - 1;
    const Index end = smaller(out.splits, split + splits_in_flight * ways);
    COBBLE_UNROLL
    for (Total& sum : sums) sum = identity_of<Total>(add);
    [[maybe_unused]] constexpr int unrolled = 16 / Cells;
    COBBLE_UNROLL_BY(unrolled)
    for (; split < end; split += ways) {
      COBBLE_UNROLL
      for (int i = 0; i < Cells; ++i)
        sums[i] = add(sums[i], out.partial_sums(batch, split).data[smaller(first + i * across, last_cell)]);
    }
  }

  /// Gives the first `across` threads the sum over all that are a multiple of that on.
  [[nodiscard]] KOKKOS_FUNCTION Total add_ways(const Team<Exec>& team, Total sum, int across) const {
    Total* const shared = team.template scratch<Total>(threads);
    for (int half = threads / 2; half >= across; half /= 2) {
      if (team.rank() >= half && team.rank() < 2 * half) shared[team.rank()] = sum;
      team.barrier();
      if (team.rank() < half) sum = add(sum, shared[team.rank() + half]);
    }
    return sum;
  }

  Add add;
  Output out;
  FastDivmod teams_of_batch;
  FastDivmod cols;
  int ways;
};

template <int Cells, class Exec, class Params> void reduce_splits(const Exec& exec, const Params& params) {
  using Kernel = SplitKReduce<Exec, decltype(params.ring.add), decltype(params.out), Cells>;
  constexpr int fewest_across = 4; // So that no load takes only part of a sector.
  int ways = 1;
  while (Cells == 1 && ways * fewest_across < Kernel::threads && ways * splits_for_a_thread < params.out.splits)
    ways *= 2;
  const Index teams = ceil_div(params.m() * params.n(), Kernel::threads / ways * Cells);
  launch(exec, "cobble::gemm::join",
         {.teams = params.batches * teams,
          .scratch = Cells == 1 ? scratch_bytes<typename Params::Total>(Kernel::threads) : 0},
         Kernel{params.ring.add, params.out, FastDivmod(teams), FastDivmod(params.n()), ways});
}

/// How often `join_if_last` waits for memory, if a team adds `at_once` of a tile's elements together. Nothing if the
/// tiles are more than a workspace has tickets for, or the splits too many for a running sum.
inline std::optional<Index> waits_of_last_team(Index tiles, Index tile_elements, Index splits, Index at_once) {
  if (tiles > zeroed_bytes / bytes_of<Index> || splits > 8 * splits_for_a_thread) return std::nullopt;
  return ceil_div(tile_elements, at_once) * ceil_div(splits, splits_for_a_thread);
}

/// All threads of a kernel whose tiles are `rows` x `cols` call it at their end. It takes `last_team_bytes`. A thread
/// adds up Cells elements at a time.
template <int Cells, class Team, class Params>
KOKKOS_FORCEINLINE_FUNCTION void join_if_last(const Team& team, const Params& params, int rows, int cols) {
  using Total = typename Params::Total;
  const auto& out = params.out;
  if (out.tickets == nullptr || !is_last_of(team, out.splits, out.tickets + params.scheduler.output_tile(team.index())))
    return;
  const WorkTile work = params.scheduler(team.index());
  cols = static_cast<int>(smaller<Index>(cols, params.n() - work.left));
  const int count = static_cast<int>(smaller<Index>(rows, params.m() - work.top)) * cols;
  const Matrix<Total> first_split = out.partial_sums(work.batch, 0);
  COBBLE_KEEP_ROLLED
  for (int first = team.rank(); first < count; first += Cells * team.size()) {
    Place places[Cells];
    Total sums[Cells];
    COBBLE_UNROLL
    for (int i = 0; i < Cells; ++i) {
      const int cell = smaller(first + i * team.size(), count - 1);
      places[i] = {cell / cols, cell % cols};
      sums[i] = params.zero();
    }
    COBBLE_UNROLL_BY(8)
    for (int split = 0; split < static_cast<int>(out.splits); ++split) {
      COBBLE_UNROLL
      for (int i = 0; i < Cells; ++i)
        sums[i] = static_cast<Total>(params.ring.add(
            sums[i], (&first_split(work.top + places[i].row, work.left + places[i].col))[split * first_split.size()]));
    }
    COBBLE_UNROLL
    for (int i = 0; i < Cells; ++i)
      if (first + i * team.size() < count)
        out.write_whole(work.batch, work.top + places[i].row, work.left + places[i].col, sums[i]);
  }
}

} // namespace cobble::detail
