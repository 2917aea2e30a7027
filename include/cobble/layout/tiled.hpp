#pragma once

// The portable transposition: read a tile along one axis, and write it along the other.

#include <cobble/layout/job.hpp>
#include <cobble/team/transfer.hpp>

namespace cobble::detail {

/// The side of the largest square tile of T within 16 KB, up to 64: eight such teams fit a unit.
template <class T> constexpr int square_tile_side() {
  int side = 64;
  while (side > 1 && side * side * bytes_of<T> > 16 << 10) side /= 2;
  return side;
}

template <class Exec, class From, class To> struct TiledTranspose {
  static constexpr int side = square_tile_side<To>();
  static constexpr int threads = team_threads<Exec, clamped(side* side / 8, 64, 512)>;
  static constexpr int teams_per_unit = (sizeof(From) <= 4 && sizeof(To) <= 4 ? 2048 : 1024) / threads;
  using Block = Tile<To, side, side>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto place = matrices[team.index()];
    const Block tile(team);
    load_by_rows(team, place.from, {place.row, place.col}, tile, To{});
    team.barrier();
    store_by_rows(team, transposed(tile), {place.col, place.row}, flipped(place.to));
  }

  TiledMatrices<From, To> matrices;
};

template <class Exec, class From, class To>
void transpose_portably(const Call& call, const Exec& exec, const CopyJob<From, To>& job, const char* reason) {
  using Kernel = TiledTranspose<Exec, From, To>;
  const Kernel kernel{{job, Kernel::side, Kernel::side}};
  run(call, exec, job.choice("cobble::transpose::portable", reason, Kernel::side, Kernel::side),
      {.teams = kernel.matrices.tiles(), .scratch = Kernel::Block::bytes}, kernel);
}

} // namespace cobble::detail
