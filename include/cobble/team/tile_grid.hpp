#pragma once

#include <cobble/model/tuning/gemm_tile.hpp>
#include <cobble/team/fast_divmod.hpp>
#include <cobble/team/transfer.hpp>

namespace cobble {

/// How many tiles of `tile_extent` cover an extent.
KOKKOS_FORCEINLINE_FUNCTION constexpr Index tiles_in(Index extent, Index tile_extent) {
  return (extent + tile_extent - 1) / tile_extent;
}

/// Numbers the tiles that cover a matrix. They go down bands of a few rows of tiles, so that the teams of a product
/// which run together find their factors in the last cache. Make it on the host.
class TileGrid {
public:
  TileGrid() = default;

  /// Throws if an extent is negative, or a tile empty.
  TileGrid(Index rows, Index cols, int tile_rows, int tile_cols) : tile_rows_(tile_rows), tile_cols_(tile_cols) {
    if (rows < 0 || cols < 0 || tile_rows < 1 || tile_cols < 1)
      detail::fail("TileGrid", "tiles of ", tile_rows, " x ", tile_cols, " cannot cover ", rows, " x ", cols);
    const Index down = tiles_in(rows, tile_rows);
    const Index across = tiles_in(cols, tile_cols);
    count_ = down * across;
    in_band_ = FastDivmod(band * across);
    full_bands_ = down / band;
    last_height_ = FastDivmod(down % band);
  }

  /// How many tiles there are.
  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return count_; }

  /// Where a tile starts.
  KOKKOS_FORCEINLINE_FUNCTION Origin operator()(Index number) const {
    const auto [bands, within] = in_band_(number);
    const auto [col, row] =
        bands < full_bands_ ? FastDivmod::Result{within / band, within % band} : last_height_(within);
    return {(bands * band + row) * tile_rows_, col * tile_cols_};
  }

private:
  static constexpr Index band = detail::gemm_band;

  int tile_rows_ = 1;
  int tile_cols_ = 1;
  Index count_ = 0;
  FastDivmod in_band_;
  FastDivmod last_height_;
  Index full_bands_ = 0;
};

} // namespace cobble
