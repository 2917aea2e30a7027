#pragma once

// Which thread of a team holds which element of a register tile.

#include <cobble/backend/matrix_core.hpp>
#include <cobble/team/team.hpp>
#include <cobble/view/scalar.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace cobble {

namespace detail {

template <class Exec, int Threads, class Factor, bool WholeRows> struct Spread {
  static_assert(Threads > 0 && std::has_single_bit(static_cast<unsigned>(Threads)) && Threads >= Traits<Exec>::lanes,
                "cobble: the threads of a register tile must be a power of two, and at least the back end's lanes");
  using execution_space = Exec;
  using factor_type = Factor;
  static constexpr int threads = team_threads<Exec, Threads>;
  static constexpr int lanes = Traits<Exec>::lanes;
  static constexpr int groups = threads / lanes;
  static constexpr bool whole_rows = WholeRows;
};

template <class T> inline constexpr bool is_spread = false;
template <class Exec, int Threads, class Factor, bool WholeRows>
inline constexpr bool is_spread<Spread<Exec, Threads, Factor, WholeRows>> = true;

} // namespace detail

/// Spreads a register tile over a team of Threads so that a product of Factor reads the least from scratch.
template <ExecutionSpace Exec, int Threads, class Factor> using ByBlocks = detail::Spread<Exec, Threads, Factor, false>;

/// Gives each lane group whole rows. They reduce with no barrier, and the tile can be the left factor of a product.
template <ExecutionSpace Exec, int Threads, class Factor> using ByRows = detail::Spread<Exec, Threads, Factor, true>;

/// The type in which matrix cores add products of Factor: float for halves, and otherwise Factor.
template <class Factor> using SumOf = detail::Computed<Factor>;

/// ByBlocks or ByRows.
template <class T>
concept AnySpread = detail::is_spread<T>;

namespace detail {

/// The sums of a lane group that has no matrix core. Its lanes are in Z order, four across, so that neighbours read
/// the same packs of scratch.
template <int Lanes, int RowRun, int ColRun> struct ScalarAtom {
  static constexpr unsigned across = Lanes > 1 ? 0b110 : 0;
  using Rows = LaneAxis<(Lanes - 1) & ~across, RowRun>;
  using Cols = LaneAxis<across, ColRun>;
};

/// The part of a tile that a lane group multiplies in one step.
template <class Spread, int Rows> constexpr auto atom_for() {
  using Factor = typename Spread::factor_type;
  if constexpr (HasMatrixCore<typename Spread::execution_space, Factor>) {
    return MatrixCore<typename Spread::execution_space, Factor>{};
  } else if constexpr (Spread::lanes == 1) {
    return ScalarAtom<1, 1, 1>{};
  } else {
    constexpr int run = sizeof(Factor) <= 4 ? 4 : sizeof(Factor) <= 8 ? 2 : 1;
    constexpr int threads_down = (Spread::whole_rows ? Spread::threads : Spread::lanes) / 4;
    return ScalarAtom<Spread::lanes, std::gcd(run, std::max(Rows / threads_down, 1)), run>{};
  }
}

/// One axis of a register tile. Its atoms go to Groups lane groups in turn, whose numbers are GroupStride apart.
template <class LanesOfAtom, int Extent, int Groups, int GroupStride> struct TileAxis {
  using Lanes = LanesOfAtom;
  static constexpr int extent = Extent;
  static constexpr int groups = Groups;
  static constexpr int atom_step = Lanes::extent * Groups;
  static constexpr int atoms = Extent / atom_step;
  static constexpr int count = atoms * Lanes::count;

  template <class Team> KOKKOS_FORCEINLINE_FUNCTION static int group(const Team& team) {
    return static_cast<int>(static_cast<unsigned>(team.group()) / GroupStride % Groups);
  }

  /// A thread's element i is at `first(team) + step(i)`. The two share no bit.
  template <class Team> KOKKOS_FORCEINLINE_FUNCTION static int first(const Team& team) {
    return group(team) * Lanes::extent + Lanes::first(team.lane());
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int step(int i) {
    return i / Lanes::count * atom_step + Lanes::step(i % Lanes::count);
  }
};

template <class Spread, int Rows, int Cols> struct TileSpread {
  using Atom = decltype(atom_for<Spread, Rows>());

  static constexpr bool divides(int down) {
    return Rows % (down * Atom::Rows::extent) == 0 && Cols % (Spread::groups / down * Atom::Cols::extent) == 0;
  }

  /// Whether the back end has an instruction for several lane groups together that fits the tile, and is using it.
  static constexpr bool suits_warpgroups = requires {
    requires Spread::groups % Atom::Warpgroup::groups == 0 &&
                         Atom::Warpgroup::template takes<Cols>&& Rows % (Spread::groups * Atom::Rows::extent) == 0;
  };
  static constexpr bool by_warpgroups = suits_warpgroups && requires { requires Atom::Warpgroup::is_compiled; };

  /// A lane group reads its own rows of A and columns of B, so the squarest share reads the least.
  static constexpr int best_down() {
    const auto reads = [](int down) { return Rows / down + Cols * down / Spread::groups; };
    int best = Spread::groups;
    for (int down = best / 2; down > 0 && !Spread::whole_rows && !by_warpgroups; down /= 2)
      if (divides(down) && (!divides(best) || reads(down) < reads(best))) best = down;
    return best;
  }

  static constexpr int groups_down = best_down();
  static_assert(
      divides(groups_down),
      "cobble::RegisterTile: the tile does not divide among the threads. Give it extents that "
      "are multiples of 64, with at least 16 elements for each thread, or with ByRows half as many rows as threads");

  using RowAxis = TileAxis<typename Atom::Rows, Rows, groups_down, 1>;
  using ColAxis = TileAxis<typename Atom::Cols, Cols, Spread::groups / groups_down, groups_down>;
};

} // namespace detail
} // namespace cobble
