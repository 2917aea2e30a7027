#pragma once

// The portable transposition: read a tile along one axis, and write it along the other.

#include <cobble/layout/params.hpp>
#include <cobble/model/tuning/streaming.hpp>
#include <cobble/team/transfer.hpp>

#include <numeric>

namespace cobble::detail {

/// Eight tiles of 16 KB fit a unit.
template <class T> inline constexpr int square_tile_side = transpose_tile_side(bytes_of<T>, 16 << 10, 64);

template <class From, class To> bool writes_whole_sectors(const CopyParams<From, To>& params) {
  constexpr int sector = sector_bytes / std::gcd(sector_bytes, static_cast<int>(sizeof(To)));
  return reinterpret_cast<std::uintptr_t>(params.to) % sector_bytes == 0 &&
         params.axes.steps_by(sector, &Offsets::y, 1);
}

/// Whether tiles would be nearly full.
template <class From, class To>
bool fills_tiles(const CopyParams<From, To>& params, Index rows, Index cols, Index extra_rows = 0) {
  const auto fullness = [](Index extent, Index covered) {
    return static_cast<double>(extent) / static_cast<double>(covered);
  };
  const Index down = params.axes.axis[0].extent;
  const Index across = params.axes.axis[params.read_axis()].extent;
  return fullness(down, round_up(down + extra_rows, rows)) * fullness(across, round_up(across, cols)) > 0.8;
}

template <class Exec, class From, class To> struct TiledTranspose {
  static constexpr int side = square_tile_side<To>;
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
void transpose_portably(const Call& call, const Exec& exec, const CopyParams<From, To>& params, Declined why) {
  using Kernel = TiledTranspose<Exec, From, To>;
  const Kernel kernel{{params, Kernel::side, Kernel::side}};
  run(call, exec, params.choice("cobble::transpose::portable", why, Kernel::side, Kernel::side),
      {.teams = kernel.matrices.tiles(), .scratch = Kernel::Block::bytes}, kernel);
}

} // namespace cobble::detail
