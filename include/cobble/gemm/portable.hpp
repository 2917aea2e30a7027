#pragma once

#include <cobble/gemm/register_tile.hpp>
#include <cobble/team/phases.hpp>

namespace cobble::detail {

/// The compiled tiles, among which the model chooses. A thread's sums take at most 256 bytes.
template <class Exec, class T> struct PortableTiles {
  static constexpr model::GemmTile large = sizeof(T) <= 4   ? model::GemmTile{128, 128, 8, 8, 8}
                                           : sizeof(T) <= 8 ? model::GemmTile{128, 64, 8, 8, 4}
                                                            : model::GemmTile{64, 64, 8, 4, 4};
  static constexpr model::GemmTile tiles[] = {large, {32, 32, 8, 4, 4}};
};

template <CpuSpace Exec, class T> struct PortableTiles<Exec, T> {
  static constexpr model::GemmTile tiles[] = {{4, 4, 8, 4, 4}};
};

template <class Exec, class T, std::size_t Entry> struct PortableGemm {
  static constexpr model::GemmTile shape = PortableTiles<Exec, T>::tiles[Entry];
  static constexpr int rows = shape.rows;
  static constexpr int cols = shape.cols;
  static constexpr int depth = shape.depth;
  static constexpr int threads = shape.threads();
  static constexpr int teams_per_unit = 2;
  static constexpr int width = smaller(pack_width<Exec, T>, 4);

  using TileA = Tile<T, depth, rows, width>;
  using TileB = Tile<T, depth, cols, width>;
  using Sums = RegisterTile<T, rows, cols, shape.thread_rows, shape.thread_cols, width>;
  static constexpr Index scratch = Feed<TileA, threads>::bytes + Feed<TileB, threads>::bytes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    Origin corner;
    job.template corner<rows, cols>(team.index(), corner.row, corner.col);
    Feed<TileA, threads> a(team, flipped(job.a), {0, corner.row}, {depth, 0});
    Feed<TileB, threads> b(team, job.b, {0, corner.col}, {depth, 0});
    Sums sums(team.rank());
    const auto multiply = [&](Index /*phase*/, const TileA& a_tile, const TileB& b_tile) {
      COBBLE_UNROLL
      for (int k = 0; k < depth; ++k) sums.add(sums.read(a_tile, b_tile, k));
    };
    for_each_phase(team, (job.k() + depth - 1) / depth, multiply, a, b);
    sums.write(job.c, corner.row, corner.col);
  }

  GemmJob<T> job;
};

template <class Exec, class T>
void gemm_portably(const Call& call, const Exec& exec, const GemmJob<T>& job, const char* reason) {
  with_chosen_tile<PortableTiles<Exec, T>>(exec, job, [&]<std::size_t Entry>() {
    using Kernel = PortableGemm<Exec, T, Entry>;
    run(call, exec, job.choice("cobble::gemm::portable", reason, Kernel::shape),
        {.teams = job.tiles(Kernel::shape), .scratch = Kernel::scratch}, Kernel{job});
  });
}

} // namespace cobble::detail
