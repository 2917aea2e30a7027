#pragma once

#include <cobble/model/tuning/gemm_tile.hpp>
#include <cobble/team/walk.hpp>
#include <cobble/view/scalar.hpp>

#include <algorithm>

namespace cobble::detail {

/// One tile of one product's C, and the part of the inner dimension that is summed for it.
struct WorkTile {
  Index batch = 0;
  Index split = 0;
  Index top = 0;
  Index left = 0;
  Index first_k = 0;
  Index depth = 0;
};

/// Numbers the work tiles of a product. They go down bands of tile rows.
class TileScheduler {
public:
  TileScheduler() = default;

  /// Each of at most `splits` splits but the last is a whole number of the tile's depths.
  TileScheduler(const model::GemmProblem& problem, const model::GemmTile& tile, Index splits)
      : rows_(tile.rows), cols_(tile.cols), k_(problem.k),
        split_depth_(round_up(ceil_div(std::max<Index>(problem.k, 1), splits), tile.depth)),
        splits_(ceil_div(problem.k, split_depth_)) {
    const Index down = ceil_div(problem.m, tile.rows);
    const Index across = ceil_div(problem.n, tile.cols);
    tiles_ = FastDivmod(down * across);
    in_band_ = FastDivmod(band * across);
    full_bands_ = down / band;
    last_height_ = FastDivmod(down % band);
    count_ = down * across * splits_.divisor() * problem.batches;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return count_; }
  [[nodiscard]] KOKKOS_FUNCTION Index splits() const { return splits_.divisor(); }

  KOKKOS_FORCEINLINE_FUNCTION WorkTile operator()(Index number) const {
    const auto [product, tile] = tiles_(number);
    const auto [batch, split] = splits_(product);
    const auto [bands, within] = in_band_(tile);
    const auto [col, row] =
        bands < full_bands_ ? FastDivmod::Result{within / band, within % band} : last_height_(within);
    const Index first_k = split * split_depth_;
    return {batch, split, (bands * band + row) * rows_, col * cols_, first_k, smaller(split_depth_, k_ - first_k)};
  }

private:
  static constexpr Index band = gemm_band;

  int rows_ = 1;
  int cols_ = 1;
  Index k_ = 0;
  Index split_depth_ = 1;
  FastDivmod splits_;
  FastDivmod tiles_;
  FastDivmod in_band_;
  FastDivmod last_height_;
  Index full_bands_ = 0;
  Index count_ = 0;
};

} // namespace cobble::detail
