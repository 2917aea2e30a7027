#pragma once

#include <cobble/model/tuning/gemm_tile.hpp>
#include <cobble/team/tile_grid.hpp>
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

/// Numbers the work tiles of a product.
class TileScheduler {
public:
  TileScheduler() = default;

  /// Each of at most `splits` splits but the last is a whole number of the tile's depths.
  TileScheduler(const model::GemmProblem& problem, const model::GemmTile& tile, Index splits)
      : k_(problem.k), split_depth_(round_up(ceil_div(std::max<Index>(problem.k, 1), splits), tile.depth)),
        splits_(ceil_div(problem.k, split_depth_)), grid_(problem.m, problem.n, tile.rows, tile.cols),
        tiles_(grid_.count()), count_(grid_.count() * splits_.divisor() * problem.batches) {}

  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return count_; }
  [[nodiscard]] KOKKOS_FUNCTION Index splits() const { return splits_.divisor(); }

  /// The tile of C, among those of all products, that a work tile adds to.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index output_tile(Index number) const {
    const auto [product, tile] = tiles_(number);
    return splits_(product).quotient * tiles_.divisor() + tile;
  }

  KOKKOS_FORCEINLINE_FUNCTION WorkTile operator()(Index number) const {
    const auto [product, tile] = tiles_(number);
    const auto [batch, split] = splits_(product);
    const auto [top, left] = grid_(tile);
    const Index first_k = split * split_depth_;
    return {batch, split, top, left, first_k, smaller(split_depth_, k_ - first_k)};
  }

private:
  Index k_ = 0;
  Index split_depth_ = 1;
  FastDivmod splits_;
  TileGrid grid_;
  FastDivmod tiles_;
  Index count_ = 0;
};

} // namespace cobble::detail
