#pragma once

// The ways to cut a nest of loops into tiles.

#include <cobble/model/tuning/problems.hpp>

#include <algorithm>
#include <array>
#include <cstddef>

namespace cobble::detail {

/// One loop, cut. Its last tile may be short.
struct Tiled {
  Index size;
  double trips;
};

/// Tile sizes about `ratio` apart, each the smallest with its number of trips.
inline std::vector<Tiled> tile_sizes(Index extent, double ratio) {
  std::vector<Tiled> sizes;
  for (Index size = 1; sizes.empty() || sizes.back().size < extent;
       size = std::max(size + 1, static_cast<Index>(std::min(real(size) * ratio, real(2 * extent))))) {
    const Index trips = ceil_div(extent, size);
    if (sizes.empty() || sizes.back().size < ceil_div(extent, trips))
      sizes.push_back({ceil_div(extent, trips), real(trips)});
  }
  return sizes;
}

/// Calls `visit(tiling)` for about a million tilings at most. Sizes are 1% apart, or as little more as that allows.
template <std::size_t Loops, class Visit> void for_each_tiling(const std::array<Index, Loops>& extents, Visit visit) {
  constexpr double most_tilings = 1 << 20;
  std::array<std::vector<Tiled>, Loops> sizes;
  double tilings = 2 * most_tilings;
  for (double spacing = 0.01; tilings > most_tilings; spacing *= 1.2) {
    tilings = 1;
    for (std::size_t loop = 0; loop < Loops; ++loop) {
      sizes[loop] = tile_sizes(extents[loop], 1 + spacing);
      tilings *= static_cast<double>(sizes[loop].size());
    }
  }
  for (std::size_t number = 0; number < static_cast<std::size_t>(tilings); ++number) {
    std::array<Tiled, Loops> tiling{};
    for (std::size_t loop = 0, rest = number; loop < Loops; rest /= sizes[loop++].size())
      tiling[loop] = sizes[loop][rest % sizes[loop].size()];
    visit(tiling);
  }
}

} // namespace cobble::detail
