#pragma once

// The loops that a capable Kokkos user would try over row-major cells. The "Kokkos" column shows the fastest.

#include "support/harness.hpp"

#include <array>

namespace bench {

/// Calls f for the cell at a row-major position. Division in 32 bits is far cheaper on a GPU.
template <int Rank, class F> struct AtPosition {
  KOKKOS_FUNCTION void operator()(unsigned n) const {
    [[maybe_unused]] const unsigned row = n / cols;
    if constexpr (Rank == 1) {
      f(static_cast<int>(n));
    } else if constexpr (Rank == 2) {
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

/// On the host: plain nested loops for the first index `i`.
template <int Rank, class F> struct Nested {
  void operator()(int i) const {
    for (int j = 0; j < extents[1]; ++j) {
      if constexpr (Rank == 2) {
        f(i, j);
      } else {
        for (int k = 0; k < extents[2]; ++k) f(i, j, k);
      }
    }
  }
  F f;
  std::array<int, Rank> extents;
};

enum class LoopKind {
  flat,   ///< A coalesced RangePolicy.
  tiled,  ///< An MDRangePolicy.
  nested, ///< A RangePolicy around plain loops.
  serial  ///< Plain loops alone.
};

template <int Rank> struct Loop {
  using Extents = std::array<int, Rank>;

  template <class F> void operator()(const F& f) const {
    if constexpr (Rank > 1) {
      if (kind == LoopKind::tiled) return in_tiles(f);
      if constexpr (!on_gpu) {
        const Nested<Rank, F> rows{f, extents};
        if (kind == LoopKind::nested)
          return Kokkos::parallel_for("nested", Kokkos::RangePolicy<Kokkos::IndexType<int>>(0, extents[0]), rows);
        for (int i = 0; i < extents[0] && kind == LoopKind::serial; ++i) rows(i);
        if (kind == LoopKind::serial) return;
      }
    }
    unsigned cells = 1;
    for (const int extent : extents) cells *= static_cast<unsigned>(extent);
    Kokkos::parallel_for(
        "flat", Kokkos::RangePolicy<Kokkos::IndexType<unsigned>>(0, cells),
        AtPosition<Rank, F>{f, static_cast<unsigned>(extents[Rank / 3]), static_cast<unsigned>(extents.back())});
  }

  template <class F> void in_tiles(const F& f) const {
    using Policy = Kokkos::MDRangePolicy<Kokkos::Rank<Rank>, Kokkos::IndexType<int>>;
    typename Policy::point_type first{};
    typename Policy::point_type end{};
    typename Policy::tile_type sides{};
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      end[on_gpu ? Rank - 1 - axis : axis] = extents[axis];
      sides[on_gpu ? Rank - 1 - axis : axis] = tile[axis];
    }
    if constexpr (on_gpu) {
      Kokkos::parallel_for("tiled", Policy(first, end, sides), LastIndexFirst<F>{f});
    } else {
      Kokkos::parallel_for("tiled", Policy(first, end, sides), f);
    }
  }

  LoopKind kind;
  Extents extents;
  Extents tile = {};
};

template <int Rank> std::vector<Loop<Rank>> loops_over(const std::array<int, Rank>& extents) {
  using Tiles = std::vector<std::array<int, Rank>>;
  Tiles tiles;
  if constexpr (Rank == 2) {
    tiles = on_gpu ? Tiles{{2, 128}, {8, 32}, {32, 8}} : Tiles{{1, extents[1]}, {32, 32}};
  } else if constexpr (Rank == 3) {
    tiles = on_gpu ? Tiles{{1, 2, 128}, {2, 4, 32}, {4, 2, 64}} : Tiles{{1, 1, extents[2]}, {16, 16, extents[2]}};
  }
  std::vector<Loop<Rank>> loops{{LoopKind::flat, extents}};
  for (const auto& tile : tiles) loops.push_back({LoopKind::tiled, extents, tile});
  if (!on_gpu && Rank > 1) loops.insert(loops.end(), {{LoopKind::nested, extents}, {LoopKind::serial, extents}});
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
