#pragma once

#include <cobble/gemm/direct.hpp>
#include <cobble/gemm/register_tile.hpp>
#include <cobble/team/phases.hpp>

namespace cobble::detail {

/// The compiled tiles, among which the model chooses. A thread's sums take at most 256 bytes.
template <class Exec, class T> struct PortableTiles {
  static constexpr model::GemmTile large = sizeof(T) <= 4 ? model::GemmTile{128, 128, 8, 8, 8}
                                           : sizeof(T) <= 8 && !short_of_registers<Exec>
                                               ? model::GemmTile{128, 64, 8, 8, 4}
                                           : sizeof(T) <= 16 ? model::GemmTile{64, 64, 8, 4, 4}
                                                             : model::GemmTile{32, 32, 8, 2, 2};
  static constexpr model::GemmTile tiles[] = {large, {32, 32, 8, 4, 4}};
};

template <CpuSpace Exec, class T> struct PortableTiles<Exec, T> {
  static constexpr model::GemmTile tiles[] = {{4, 4, 8, 4, 4}};
};

template <class Exec, class Job, class Table, std::size_t Entry> struct PortableGemm {
  using T = typename Job::Total;
  static constexpr model::GemmTile shape = Table::tiles[Entry];
  static constexpr int rows = shape.rows;
  static constexpr int cols = shape.cols;
  static constexpr int depth = shape.depth;
  static constexpr int threads = shape.threads();
  static constexpr int teams_per_unit = 2;
  static constexpr int width = smaller(pack_width<Exec, T>, 4);

  using TileA = Tile<T, depth, rows, width>;
  using TileB = Tile<T, depth, cols, width>;
  using FeedA = Feed<TileA, threads, typename Job::Factor>;
  using FeedB = Feed<TileB, threads, typename Job::Factor>;
  using Sums = RegisterTile<T, rows, cols, shape.thread_rows, shape.thread_cols, width>;
  static constexpr Index scratch = larger(FeedA::bytes + FeedB::bytes, Sums::Outgoing::bytes);

  /// A user's multiply need not be defined for zero, so it sees only the operands' own values.
  [[nodiscard]] KOKKOS_FUNCTION typename Job::Factor
  padding(const Matrices<const typename Job::Factor>& operand) const {
    return Job::ordinary || job.k() == 0 ? typename Job::Factor{} : *operand.first.data;
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const typename Sums::Outgoing outgoing{Team(team)};
    const GemmPiece piece = job.pieces(team.index());
    FeedA a(team, job.columns_of_a(piece), {0, piece.top}, {depth, 0}, padding(job.a));
    FeedB b(team, job.rows_of_b(piece), {0, piece.left}, {depth, 0}, padding(job.b));
    Sums sums(team.rank(), job.zero());
    const auto multiply = [&](Index phase, const TileA& a_tile, const TileB& b_tile) {
      // Only in ordinary arithmetic does the padding past the last k add nothing.
      if (const Index left = piece.depth - phase * depth; !Job::ordinary && left < depth) {
        COBBLE_KEEP_ROLLED
        for (int k = 0; k < left; ++k) sums.add(job.ring, sums.read(a_tile, b_tile, k));
        return;
      }
      COBBLE_UNROLL
      for (int k = 0; k < depth; ++k) sums.add(job.ring, sums.read(a_tile, b_tile, k));
    };
    for_each_phase(team, (piece.depth + depth - 1) / depth, multiply, a, b);
    sums.write(team, outgoing, job, job.pieces(team.index()));
  }

  Job job;
};

template <class Exec, class Job, class Table = PortableTiles<Exec, typename Job::Total>>
void gemm_portably(const Call& call, const Exec& exec, const Job& job, const char* reason, const char* remark) {
  if (suits_direct_kernel(job)) return gemm_directly(call, exec, job, remark);
  with_plan<Table>(exec, job, [&]<std::size_t Entry>(const Job& cut) {
    using Kernel = PortableGemm<Exec, Job, Table, Entry>;
    run_gemm(call, exec, {"cobble::gemm::portable", reason, remark}, Kernel::shape,
             {.teams = cut.pieces.count(), .scratch = Kernel::scratch}, Kernel{cut});
  });
}

} // namespace cobble::detail
