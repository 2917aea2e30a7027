#pragma once

// Moves between a matrix and a register tile, with no scratch.

#include <cobble/backend/pack.hpp>
#include <cobble/team/register_tile.hpp>
#include <cobble/team/transfer.hpp>
#include <cobble/view/matrices.hpp>

namespace cobble {

namespace detail {

/// Width of a thread's elements from its (i, j) on, which are neighbours in a row or, if Down, in a column.
template <bool Down, int Width> struct RegisterRun {
  static constexpr int width = Width;

  template <class Tile> KOKKOS_FORCEINLINE_FUNCTION auto& element(Tile& tile, int n) const {
    return tile.held(Down ? i + n : i, Down ? j : j + n);
  }

  int i;
  int j;
};

/// Calls `move(run, offset in the matrix, is_inside)` for each of a thread's runs.
template <bool Down, int Width, class Tile, class Team, class T, class Test, class Move>
KOKKOS_FORCEINLINE_FUNCTION void for_each_run(const Team& team, const Matrix<T>& matrix, Origin origin, Test is_inside,
                                              Move move) {
  using Rows = typename Tile::RowAxis;
  using Cols = typename Tile::ColAxis;
  const Place first{Rows::first(team), Cols::first(team)};
  const Index row_stride = Down && Width > 1 ? 1 : matrix.stride[0];
  const Index col_stride = !Down && Width > 1 ? 1 : matrix.stride[1];
  const Index corner = (origin.row + first.row) * row_stride + (origin.col + first.col) * col_stride;
  COBBLE_UNROLL
  for (int i = 0; i < Rows::count; i += Down ? Width : 1) {
    COBBLE_UNROLL
    for (int j = 0; j < Cols::count; j += Down ? 1 : Width)
      move(RegisterRun<Down, Width>{i, j}, corner + Rows::step(i) * row_stride + Cols::step(j) * col_stride,
           is_inside(first.row + Rows::step(i), first.col + Cols::step(j)));
  }
}

template <class Tile, class Team, class T, class Move>
KOKKOS_FORCEINLINE_FUNCTION void move_registers(const Team& team, const Matrix<T>& matrix, Origin origin, Move move) {
  constexpr int widest = pack_width<typename Team::execution_space, std::remove_const_t<T>>;
  constexpr int across = smaller(Tile::ColAxis::Lanes::run, widest);
  constexpr int down = smaller(Tile::RowAxis::Lanes::run, widest);
  const auto is_inside = edge_test<Tile::rows, Tile::cols>(matrix, origin);
  if constexpr (across > 1) {
    if (has_whole_packs<across>(matrix, origin))
      return for_each_run<false, across, Tile>(team, matrix, origin, is_inside, move);
  }
  if constexpr (down > 1) {
    if (has_whole_packs<down>(flipped(matrix), {origin.col, origin.row}))
      return for_each_run<true, down, Tile>(team, matrix, origin, is_inside, move);
  }
  for_each_run<false, 1, Tile>(team, matrix, origin, is_inside, move);
}

/// Whether the lanes that share a run of a row would write less than a sector of To, while each has another such run.
template <class Tile, class To>
inline constexpr bool stores_in_pairs =
    Tile::ColAxis::Lanes::lanes > 1 &&
    Tile::ColAxis::Lanes::run * sizeof(To) == 4 && Tile::ColAxis::Lanes::count == 2 * Tile::ColAxis::Lanes::run;

/// Neighbouring lanes exchange one run each, so that each writes two at once. The rows must have whole packs of that
/// size.
template <class Team, class Tile, class To>
KOKKOS_FORCEINLINE_FUNCTION void store_in_pairs(const Team& team, const Tile& tile, Origin origin,
                                                const Matrix<To>& matrix) {
  using Rows = typename Tile::RowAxis;
  using Cols = typename Tile::ColAxis;
  constexpr int run = Cols::Lanes::run;
  constexpr auto partner = static_cast<int>(Cols::Lanes::lane_bits & (0 - Cols::Lanes::lane_bits));
  const bool is_second = (team.lane() & partner) != 0;
  const Place first{Rows::first(team), Cols::first(team) + (is_second ? Cols::step(run) - run : 0)};
  const auto is_inside = edge_test<Tile::rows, Tile::cols>(matrix, origin);
  const Index corner = (origin.row + first.row) * matrix.stride[0] + origin.col + first.col;
  COBBLE_UNROLL
  for (int i = 0; i < Rows::count; ++i) {
    COBBLE_UNROLL
    for (int j = 0; j < Cols::count; j += 2 * run) {
      Pack<typename Tile::value_type, 2 * run> values;
      COBBLE_UNROLL
      for (int n = 0; n < 2 * run; ++n) values[n] = tile.held(i, j + n);
      const auto own = with_bits_of<Pack<std::uint32_t, 2>>(convert_pack<To>(values));
      const std::uint32_t other = team.shuffle_xor(is_second ? own[0] : own[1], partner);
      const Pack<std::uint32_t, 2> joined{{is_second ? other : own[0], is_second ? own[1] : other}};
      if (is_inside(first.row + Rows::step(i), first.col + Cols::step(j)))
        store_pack(with_bits_of<Pack<To, 2 * run>>(joined),
                   matrix.data + corner + Rows::step(i) * matrix.stride[0] + Cols::step(j));
    }
  }
}

} // namespace detail

/// Sets the tile's (i, j) to `matrix(origin.row + i, origin.col + j)`, converted, or to `fill` outside the matrix. Each
/// thread reads its own elements.
template <AnyTeam Team, class M, AnyRegisterTile Tile>
KOKKOS_FORCEINLINE_FUNCTION void load(const Team& team, const M& matrix, Origin origin, Tile& tile,
                                      const typename Tile::value_type& fill = {}) {
  static_assert(detail::is_matrix<M>, "cobble::load: the source must be a view of rank 2");
  const auto source = detail::as_input(matrix);
  detail::move_registers<Tile>(team, source, origin, [&](auto run, Index offset, bool is_inside) {
    constexpr int width = decltype(run)::width;
    Pack<typename Tile::value_type, width> values{};
    if (is_inside) values = detail::convert_pack<typename Tile::value_type>(load_pack<width>(source.data + offset));
    COBBLE_UNROLL
    for (int n = 0; n < width; ++n) run.element(tile, n) = is_inside ? values[n] : fill;
  });
}

/// The reverse of `load`; what falls outside the matrix is dropped. All threads call it; it does not synchronise.
template <AnyTeam Team, AnyRegisterTile Tile, class M>
KOKKOS_FORCEINLINE_FUNCTION void store(const Team& team, const Tile& tile, Origin origin, const M& matrix) {
  const auto target = detail::store_target(matrix);
  using To = std::remove_pointer_t<decltype(target.data)>;
  if constexpr (detail::stores_in_pairs<Tile, To>) {
    if (detail::has_whole_packs<2 * Tile::ColAxis::Lanes::run>(target, origin))
      return detail::store_in_pairs(team, tile, origin, target);
  }
  detail::move_registers<Tile>(team, target, origin, [&](auto run, Index offset, bool is_inside) {
    constexpr int width = decltype(run)::width;
    Pack<typename Tile::value_type, width> values;
    COBBLE_UNROLL
    for (int n = 0; n < width; ++n) values[n] = run.element(tile, n);
    if (is_inside) store_pack(detail::convert_pack<To>(values), target.data + offset);
  });
}

/// `load` from one matrix of a view of rank 3, to a tile in registers or in scratch.
template <AnyTeam Team, View V, class Tile>
  requires(detail::rank_of<V> == 3) &&
          (AnyRegisterTile<std::remove_reference_t<Tile>> || AnyTile<std::remove_cvref_t<Tile>>)
KOKKOS_FORCEINLINE_FUNCTION void load(const Team& team, const V& batch, Index matrix, Origin origin, Tile&& tile,
                                      const typename std::remove_cvref_t<Tile>::value_type& fill = {}) {
  load(team, detail::as_matrices(detail::as_input(batch))[matrix], origin, tile, fill);
}

/// `store` to one matrix of a view of rank 3.
template <AnyTeam Team, class Tile, View V>
  requires(detail::rank_of<V> == 3) && (AnyRegisterTile<Tile> || AnyTile<Tile>)
KOKKOS_FORCEINLINE_FUNCTION void store(const Team& team, const Tile& tile, Index matrix, Origin origin,
                                       const V& batch) {
  store(team, tile, origin, detail::as_matrices(detail::as_output(batch))[matrix]);
}

} // namespace cobble
