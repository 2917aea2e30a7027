#pragma once

// The loops that a capable Kokkos user would try over row-major cells. The "Kokkos" column shows the fastest.

#include "support/harness.hpp"

#include <array>

namespace bench {

/// Calls f for the cell at a row-major position. Division in 32 bits is far cheaper on a GPU.
template <int Rank, class F> struct AtPosition {
  KOKKOS_FUNCTION void operator()(unsigned n) const {
    const unsigned row = n / cols;
    if constexpr (Rank == 2) {
      f(static_cast<int>(row), static_cast<int>(n % cols));
    } else {
      f(static_cast<int>(row / rows), static_cast<int>(row % rows), static_cast<int>(n % cols));
    }
  }
  F f;
  unsigned rows;
  unsigned cols;
};

/// On a GPU neighbouring threads of an MDRangePolicy take its first index, whatever order it names.
template <class F> struct LastIndexFirst {
  template <class I> KOKKOS_FUNCTION void operator()(I j, I i) const { f(i, j); }
  template <class I> KOKKOS_FUNCTION void operator()(I k, I j, I i) const { f(i, j, k); }
  F f;
};

/// A flat, coalesced RangePolicy if the tile is all zeros, or else an MDRangePolicy.
template <int Rank> struct Loop {
  using Extents = std::array<int, Rank>;

  template <class F> void operator()(const F& f) const {
    using Policy = Kokkos::MDRangePolicy<Kokkos::Rank<Rank>, Kokkos::IndexType<int>>;
    typename Policy::point_type first{};
    typename Policy::point_type end{};
    typename Policy::tile_type sides{};
    unsigned cells = 1;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      end[on_gpu ? Rank - 1 - axis : axis] = extents[axis];
      sides[on_gpu ? Rank - 1 - axis : axis] = tile[axis];
      cells *= static_cast<unsigned>(extents[axis]);
    }
    if (tile[0] == 0) {
      Kokkos::parallel_for(
          "flat", Kokkos::RangePolicy<Kokkos::IndexType<unsigned>>(0, cells),
          AtPosition<Rank, F>{f, static_cast<unsigned>(extents[Rank - 2]), static_cast<unsigned>(extents[Rank - 1])});
    } else if constexpr (on_gpu) {
      Kokkos::parallel_for("tiled", Policy(first, end, sides), LastIndexFirst<F>{f});
    } else {
      Kokkos::parallel_for("tiled", Policy(first, end, sides), f);
    }
  }

  Extents extents;
  Extents tile;
};

template <int Rank> std::vector<Loop<Rank>> loops_over(const std::array<int, Rank>& extents) {
  using Tiles = std::vector<std::array<int, Rank>>;
  Tiles tiles;
  if constexpr (Rank == 2) {
    tiles = on_gpu ? Tiles{{}, {2, 128}, {8, 32}, {32, 8}} : Tiles{{}, {1, extents[1]}, {32, 32}};
  } else {
    tiles =
        on_gpu ? Tiles{{}, {1, 2, 128}, {2, 4, 32}, {4, 2, 64}} : Tiles{{}, {1, 1, extents[2]}, {16, 16, extents[2]}};
  }
  std::vector<Loop<Rank>> loops;
  for (const auto& tile : tiles) loops.push_back({extents, tile});
  return loops;
}

/// Each way to call `f(i, j)` for every cell of a matrix.
template <class F> Variants kokkos_loops(Index rows, Index cols, const F& f) {
  Variants variants;
  for (const auto& loop : loops_over<2>({static_cast<int>(rows), static_cast<int>(cols)}))
    variants.emplace_back([=] { loop(f); });
  return variants;
}

} // namespace bench
