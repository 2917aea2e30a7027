#pragma once

// Coalesced moves between a matrix and a tile.

#include <cobble/team/tile.hpp>
#include <cobble/view/convert.hpp>
#include <cobble/view/strided.hpp>

namespace cobble {

/// The matrix element that a tile's (0, 0) stands for. It may lie outside the matrix, as a halo's does.
struct Origin {
  Index row = 0;
  Index col = 0;
};

namespace detail {

template <class M> inline constexpr bool is_matrix = false;
template <View V> inline constexpr bool is_matrix<V> = rank_of<V> == 2;
template <class T> inline constexpr bool is_matrix<Matrix<T>> = true;

/// The part of a tile's axis that lies inside the matrix, so that each element's test is one of 32 bits.
class Inside {
public:
  KOKKOS_FUNCTION Inside(Index origin, Index extent, int tile_extent)
      : first_(static_cast<int>(clamped<Index>(-origin, 0, tile_extent))),
        count_(static_cast<unsigned>(clamped<Index>(extent - origin, first_, tile_extent) - first_)) {}

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(int position) const {
    return static_cast<unsigned>(position - first_) < count_;
  }

private:
  int first_;
  unsigned count_;
};

/// Moves each element of a Rows x Cols block, neighbouring threads along a row. A thread does several
/// reads before its first write, so that they are in flight together.
template <class T, int Rows, int Cols, class Team, class Read, class Write>
KOKKOS_FORCEINLINE_FUNCTION void move_by_rows(const Team& team, Read read, Write write) {
  constexpr unsigned batch = sizeof(T) <= 8 ? 8 : 4;
  constexpr unsigned elements = Rows * Cols;
  const auto threads = static_cast<unsigned>(team.size());
  const auto rank = static_cast<unsigned>(team.rank());
  for (unsigned first = 0; first < elements; first += batch * threads) {
    T values[batch] = {};
    COBBLE_UNROLL
    for (unsigned i = 0; i < batch; ++i)
      if (const unsigned at = first + i * threads + rank; at < elements)
        values[i] = read(static_cast<int>(at / Cols), static_cast<int>(at % Cols));
    COBBLE_UNROLL
    for (unsigned i = 0; i < batch; ++i)
      if (const unsigned at = first + i * threads + rank; at < elements)
        write(static_cast<int>(at / Cols), static_cast<int>(at % Cols), values[i]);
  }
}

template <class Team, class From, class Tile>
KOKKOS_FORCEINLINE_FUNCTION void load_by_rows(const Team& team, const Matrix<From>& matrix, Origin origin,
                                              const Tile& tile, const typename Tile::value_type& fill) {
  using T = typename Tile::value_type;
  const Inside has_row(origin.row, matrix.extent[0], Tile::rows);
  const Inside has_col(origin.col, matrix.extent[1], Tile::cols);
  const Index corner = origin.row * matrix.stride[0] + origin.col * matrix.stride[1];
  move_by_rows<T, Tile::rows, Tile::cols>(
      team,
      [&](int row, int col) {
        const Index offset = corner + row * matrix.stride[0] + col * matrix.stride[1];
        return has_row(row) && has_col(col) ? convert<T>(matrix.data[offset]) : fill;
      },
      [&](int row, int col, const T& value) { tile(row, col) = value; });
}

template <class Team, class Tile, class To>
KOKKOS_FORCEINLINE_FUNCTION void store_by_rows(const Team& team, const Tile& tile, Origin origin,
                                               const Matrix<To>& matrix) {
  using T = typename Tile::value_type;
  const Inside has_row(origin.row, matrix.extent[0], Tile::rows);
  const Inside has_col(origin.col, matrix.extent[1], Tile::cols);
  const Index corner = origin.row * matrix.stride[0] + origin.col * matrix.stride[1];
  move_by_rows<T, Tile::rows, Tile::cols>(
      team, [&](int row, int col) { return tile(row, col); },
      [&](int row, int col, const T& value) {
        const Index offset = corner + row * matrix.stride[0] + col * matrix.stride[1];
        if (has_row(row) && has_col(col)) matrix.data[offset] = convert<To>(value);
      });
}

} // namespace detail

/// Sets `tile(i, j)` to `matrix(origin.row + i, origin.col + j)`, converted, or to `fill` outside the
/// matrix. Lanes run along the matrix's fastest axis. All threads call it; it does not synchronise.
template <AnyTeam Team, class M, AnyTile Tile>
KOKKOS_FORCEINLINE_FUNCTION void load(const Team& team, const M& matrix, Origin origin, const Tile& tile,
                                      const typename Tile::value_type& fill = {}) {
  static_assert(detail::is_matrix<M>, "cobble::load: the source must be a view of rank 2");
  const auto source = detail::as_input(matrix);
  if (detail::is_row_major(source)) {
    detail::load_by_rows(team, source, origin, tile, fill);
  } else {
    detail::load_by_rows(team, detail::flipped(source), {origin.col, origin.row}, transposed(tile), fill);
  }
}

/// The reverse of `load`; what falls outside the matrix is dropped. All threads call it; it does not synchronise.
template <AnyTeam Team, AnyTile Tile, class M>
KOKKOS_FORCEINLINE_FUNCTION void store(const Team& team, const Tile& tile, Origin origin, const M& matrix) {
  static_assert(detail::is_matrix<M>, "cobble::store: the target must be a view of rank 2");
  const auto target = detail::as_output(matrix);
  static_assert(!std::is_const_v<std::remove_pointer_t<decltype(target.data)>>,
                "cobble::store: the target cannot have const elements");
  if (detail::is_row_major(target)) {
    detail::store_by_rows(team, tile, origin, target);
  } else {
    detail::store_by_rows(team, transposed(tile), {origin.col, origin.row}, detail::flipped(target));
  }
}

} // namespace cobble
