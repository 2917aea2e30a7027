#pragma once

#include <cobble/model/tuning/gemm_tile.hpp>
#include <cobble/team/walk.hpp>
#include <cobble/view/scalar.hpp>

#include <algorithm>

namespace cobble::detail {

/// One tile of one product's C, and the part of the inner dimension that is summed for it.
struct GemmPiece {
  Index batch = 0;
  Index part = 0;
  Index top = 0;
  Index left = 0;
  Index first_k = 0;
  Index depth = 0;
};

/// Numbers the pieces of a product. They go down bands of tile rows.
class GemmPieces {
public:
  GemmPieces() = default;

  /// Each of at most `parts` parts but the last is a whole number of the tile's depths.
  GemmPieces(const model::GemmProblem& problem, const model::GemmTile& tile, Index parts)
      : rows_(tile.rows), cols_(tile.cols), k_(problem.k),
        part_depth_(round_up(ceil_div(std::max<Index>(problem.k, 1), parts), tile.depth)),
        parts_(ceil_div(problem.k, part_depth_)) {
    const Index down = ceil_div(problem.m, tile.rows);
    const Index across = ceil_div(problem.n, tile.cols);
    tiles_ = Divider(down * across);
    in_band_ = Divider(band * across);
    full_bands_ = down / band;
    last_height_ = Divider(down % band);
    count_ = down * across * parts_.divisor() * problem.batches;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return count_; }
  [[nodiscard]] KOKKOS_FUNCTION Index parts() const { return parts_.divisor(); }

  KOKKOS_FORCEINLINE_FUNCTION GemmPiece operator()(Index number) const {
    const auto [product, tile] = tiles_(number);
    const auto [batch, part] = parts_(product);
    const auto [bands, within] = in_band_(tile);
    const auto [col, row] = bands < full_bands_ ? Divider::Result{within / band, within % band} : last_height_(within);
    const Index first_k = part * part_depth_;
    return {batch, part, (bands * band + row) * rows_, col * cols_, first_k, smaller(part_depth_, k_ - first_k)};
  }

private:
  static constexpr Index band = gemm_band;

  int rows_ = 1;
  int cols_ = 1;
  Index k_ = 0;
  Index part_depth_ = 1;
  Divider parts_;
  Divider tiles_;
  Divider in_band_;
  Divider last_height_;
  Index full_bands_ = 0;
  Index count_ = 0;
};

} // namespace cobble::detail
