#pragma once

// Matrices and vectors that are spread over the registers of a team.

#include <cobble/team/operators.hpp>
#include <cobble/team/spread.hpp>

#include <string>

namespace cobble {

/// A value for each row or each column of a register tile; see its `PerRow` and `PerColumn`. Every thread that has
/// part of a row has a copy of that row's value.
template <class T, class Axis, class OtherAxis, bool IsPerRow> class RegisterVector {
  template <class Other>
  static constexpr bool is_like = Other::is_per_row == IsPerRow && std::same_as<typename Other::Along, Axis>;

public:
  using value_type = T; ///< That of an element.
  /// @private The axis that it has a value for each place of.
  using Along = Axis;
  /// @private
  static constexpr bool is_per_row = IsPerRow;
  /// The scratch that `combine` needs beyond what the kernel has taken. Rows that are spread ByRows use none.
  static constexpr Index bytes = scratch_bytes<T>(Axis::extent);

  /// Each element starts as `value`.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION explicit RegisterVector(const Team& team, const T& value = {})
      : first_(Axis::first(team)) {
    COBBLE_UNROLL
    for (T& mine : values_) mine = value;
  }

  /// Calls `f(value, values of the others..., position)` for each value of this thread. `f` may omit the position.
  template <class F, class... Others> KOKKOS_FORCEINLINE_FUNCTION void for_each(F f, Others&&... others) {
    static_assert((is_like<std::remove_cvref_t<Others>> && ...),
                  "cobble::RegisterVector::for_each: the others must be spread along the same axis");
    COBBLE_UNROLL
    for (int i = 0; i < Axis::count; ++i) {
      if constexpr (std::is_invocable_v<F&, T&, decltype(others.held(0, 0))..., int>) {
        f(values_[i], others.held(i, i)..., first_ + Axis::step(i));
      } else {
        f(values_[i], others.held(i, i)...);
      }
    }
  }

  /// Reduces the threads' copies of each value, and gives each thread the result. All threads call it. It synchronises
  /// where several lane groups have copies.
  template <AnyTeam Team, Reduction Op> KOKKOS_FORCEINLINE_FUNCTION void combine(const Team& team, const Op& op) {
    COBBLE_UNROLL
    for (int bit = 1; bit < Team::lanes; bit *= 2) {
      if ((OtherAxis::Lanes::lane_bits & static_cast<unsigned>(bit)) == 0) continue;
      for_each([&](T& value) { value = op(value, team.shuffle_xor(value, bit)); });
    }
    if constexpr (OtherAxis::groups > 1) {
      T* const shared = Team(team).template scratch<T>(Axis::extent);
      for (int turn = 0; turn < OtherAxis::groups; ++turn) {
        if (OtherAxis::group(team) == turn && OtherAxis::Lanes::first(team.lane()) == 0)
          for_each([&](const T& value, int at) { shared[at] = turn == 0 ? value : op(shared[at], value); });
        team.barrier();
      }
      for_each([&](T& value, int at) { value = shared[at]; });
      team.barrier();
    }
  }

  /// Whether this is the one thread, among those with copies of its values, that should write them out.
  template <AnyTeam Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_owner(const Team& team) const {
    return OtherAxis::first(team) == 0;
  }

  /// @private The value that goes with this thread's element (i, j) of a tile.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T& held(int i, int j) { return values_[IsPerRow ? i : j]; }
  /// @private
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T& held(int i, int j) const { return values_[IsPerRow ? i : j]; }

private:
  int first_;
  T values_[Axis::count];
};

/// A Rows x Cols matrix in the registers of a team, spread ByBlocks or ByRows as its matrix cores want it.
template <class T, int Rows, int Cols, AnySpread Spread> class RegisterTile {
public:
  using value_type = T;             ///< That of an element.
  using spread = Spread;            ///< How it is spread over the team.
  static constexpr int rows = Rows; ///< Its height.
  static constexpr int cols = Cols; ///< Its width.
  static constexpr Index bytes = 0; ///< It takes no scratch.

  /// @private Which thread holds which element.
  using Layout = detail::TileSpread<Spread, Rows, Cols>;
  /// @private
  using RowAxis = typename Layout::RowAxis;
  /// @private
  using ColAxis = typename Layout::ColAxis;
  /// A value of U for each row.
  template <class U> using PerRow = RegisterVector<U, RowAxis, ColAxis, true>;
  /// A value of U for each column.
  template <class U> using PerColumn = RegisterVector<U, ColAxis, RowAxis, false>;

  /// Each element starts as `value`.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION explicit RegisterTile(const Team& team, const T& value = {})
      : first_row_(RowAxis::first(team)), first_col_(ColAxis::first(team)) {
    static_assert(Team::lanes == Spread::lanes, "cobble::RegisterTile: the team must have the back end's lanes");
    detail::check_team_size<Spread::threads>(team);
    COBBLE_UNROLL
    for (T& mine : values_) mine = value;
  }

  /// Calls `f(element, elements of the others..., row, col)` for each element of this thread. `f` may omit the row and
  /// column. The others are tiles of this shape and spread, or its PerRow and PerColumn, which are broadcast.
  template <class F, class... Others> KOKKOS_FORCEINLINE_FUNCTION void for_each(F f, Others&&... others) {
    visit(*this, f, others...);
  }
  /// The same, to read.
  template <class F, class... Others> KOKKOS_FORCEINLINE_FUNCTION void for_each(F f, Others&&... others) const {
    visit(*this, f, others...);
  }

  /// For a report: the best that an ordinary product can use for these sums.
  template <class Kernel> static std::string instructions(const typename Spread::execution_space& exec) {
    if constexpr (requires { requires std::same_as<typename Layout::Atom::Sum, T>; }) {
      return Layout::Atom::template name<Kernel>(exec, Layout::suits_warpgroups);
    } else {
      return Spread::lanes == 1 ? "SIMD" : "FMA";
    }
  }

  /// @private This thread's element (i, j). The elements of an atom are neighbours.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T& held(int i, int j) { return values_[index_of(i, j)]; }
  /// @private
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T& held(int i, int j) const { return values_[index_of(i, j)]; }

private:
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int index_of(int i, int j) {
    using Down = typename RowAxis::Lanes;
    using Across = typename ColAxis::Lanes;
    return (i / Down::count * ColAxis::atoms + j / Across::count) * Down::count * Across::count +
           detail::index_in_a<Down, Across>(i % Down::count, j % Across::count);
  }

  template <class Other>
  static constexpr bool broadcasts = requires {
    requires std::same_as<typename Other::Along, std::conditional_t<Other::is_per_row, RowAxis, ColAxis>>;
  } || requires {
    requires std::same_as<typename Other::RowAxis, RowAxis> && std::same_as<typename Other::ColAxis, ColAxis>;
  };

  template <class Self, class F, class... Others>
  KOKKOS_FORCEINLINE_FUNCTION static void visit(Self& self, F& f, Others&... others) {
    static_assert(
        (broadcasts<std::remove_const_t<Others>> && ...),
        "cobble::RegisterTile::for_each: the others must be spread as this tile, its rows or its columns are");
    constexpr bool takes_place =
        std::is_invocable_v<F&, decltype(self.held(0, 0)), decltype(others.held(0, 0))..., int, int>;
    [[maybe_unused]] const int first_col = takes_place ? detail::unhoisted(self.first_col_) : 0;
    COBBLE_UNROLL
    for (int i = 0; i < RowAxis::count; ++i) {
      COBBLE_UNROLL
      for (int j = 0; j < ColAxis::count; ++j) {
        if constexpr (takes_place) {
          f(self.held(i, j), others.held(i, j)..., self.first_row_ + RowAxis::step(i), first_col + ColAxis::step(j));
        } else {
          f(self.held(i, j), others.held(i, j)...);
        }
      }
    }
  }

  int first_row_;
  int first_col_;
  T values_[RowAxis::count * ColAxis::count];
};

namespace detail {

template <class T> inline constexpr bool is_register_tile = false;
template <class T, int Rows, int Cols, class Spread>
inline constexpr bool is_register_tile<RegisterTile<T, Rows, Cols, Spread>> = true;

template <class Vector, class Team, class Tile, class Op>
KOKKOS_FORCEINLINE_FUNCTION Vector reduced(const Team& team, const Tile& tile, const Op& op) {
  using T = typename Tile::value_type;
  Vector results(team, identity_of<T>(op));
  tile.for_each([&](const T& value, T& result) { result = op(result, value); }, results);
  results.combine(team, op);
  return results;
}

} // namespace detail

/// Any RegisterTile.
template <class T>
concept AnyRegisterTile = detail::is_register_tile<T>;

/// The reduction of each row. All threads call it. Unless the tile is spread ByRows it may synchronise, and needs its
/// result's `bytes` of scratch.
template <AnyTeam Team, AnyRegisterTile Tile, Reduction Op>
KOKKOS_FORCEINLINE_FUNCTION auto reduce_rows(const Team& team, const Tile& tile, const Op& op) {
  return detail::reduced<typename Tile::template PerRow<typename Tile::value_type>>(team, tile, op);
}

/// The reduction of each column. All threads call it. It may synchronise, and needs its result's `bytes` of scratch.
template <AnyTeam Team, AnyRegisterTile Tile, Reduction Op>
KOKKOS_FORCEINLINE_FUNCTION auto reduce_columns(const Team& team, const Tile& tile, const Op& op) {
  return detail::reduced<typename Tile::template PerColumn<typename Tile::value_type>>(team, tile, op);
}

} // namespace cobble
