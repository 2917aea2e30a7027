#pragma once

// Coalesced moves between a matrix and a tile.

#include <cobble/backend/pack.hpp>
#include <cobble/team/swizzled_tile.hpp>
#include <cobble/view/strided.hpp>

namespace cobble {

/// The matrix element that a tile's (0, 0) stands for. It may lie outside the matrix, as a halo's does.
struct Origin {
  Index row = 0; ///< That of the matrix.
  Index col = 0; ///< That of the matrix.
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

  /// How many positions are inside from this one on; 0 if it is not.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count_from(int position) const {
    return (*this)(position) ? first_ + static_cast<int>(count_) - position : 0;
  }

private:
  int first_;
  unsigned count_;
};

/// Whether a Rows x Cols block lies wholly inside the matrix, as nearly all do.
template <int Rows, int Cols, class T> KOKKOS_FORCEINLINE_FUNCTION bool covers(const Matrix<T>& matrix, Origin origin) {
  return (origin.row | origin.col | (matrix.extent[0] - Rows - origin.row) | (matrix.extent[1] - Cols - origin.col)) >=
         0;
}

/// Whether the rows are dense, and each starts a pack of Width at the column `origin.col`.
template <int Width, class T> KOKKOS_FORCEINLINE_FUNCTION bool starts_packs(const Matrix<T>& matrix, Origin origin) {
  return matrix.stride[1] == 1 && ((matrix.stride[0] | origin.col) & (Width - 1)) == 0 &&
         starts_pack<Width>(matrix.data);
}

/// Whether, besides, no such pack lies across the matrix's edge.
template <int Width, class T> KOKKOS_FORCEINLINE_FUNCTION bool has_whole_packs(const Matrix<T>& matrix, Origin origin) {
  return starts_packs<Width>(matrix, origin) && (matrix.extent[1] & (Width - 1)) == 0;
}

/// How many neighbours in a row of the tile can move to or from a matrix of M as one pack.
template <class Tile, class M> constexpr int tile_pack_width() {
  using T = typename Tile::value_type;
  constexpr bool is_ours = is_padded<Tile> || requires { requires is_swizzled<Tile> && !Tile::by_columns; };
  if constexpr (is_ours && Number<T> && std::same_as<T, std::remove_const_t<M>>) {
    return std::gcd(std::gcd(Tile::width, Tile::cols), std::max(16 / static_cast<int>(sizeof(T)), 1));
  } else {
    return 1;
  }
}
template <class Tile, class M> inline constexpr int pack_between = tile_pack_width<Tile, M>();

template <int Width, class T> KOKKOS_FORCEINLINE_FUNCTION Matrix<T> in_packs(const Matrix<T>& matrix) {
  return {matrix.data, {matrix.extent[0], matrix.extent[1] / Width}, {matrix.stride[0], Width}};
}

template <class M> KOKKOS_FORCEINLINE_FUNCTION auto store_target(const M& matrix) {
  static_assert(is_matrix<M>, "cobble::store: the target must be a view of rank 2");
  const auto target = as_output(matrix);
  static_assert(!std::is_const_v<std::remove_pointer_t<decltype(target.data)>>,
                "cobble::store: the target cannot have const elements");
  return target;
}

/// Moves each element of a Rows x Cols block of a matrix, neighbouring threads along a row. `read` and `write` get
/// its row and column, and its offset in the matrix. A thread does several reads before its first write, so that
/// they are in flight together.
template <class T, int Rows, int Cols, class Team, class M, class Read, class Write>
KOKKOS_FORCEINLINE_FUNCTION void move_by_rows(const Team& team, const Matrix<M>& matrix, Origin origin, Read read,
                                              Write write) {
  constexpr unsigned batch = sizeof(T) <= 8 ? 8 : 4;
  constexpr unsigned elements = Rows * Cols;
  const auto threads = static_cast<unsigned>(team.size());
  const auto rank = static_cast<unsigned>(team.rank());
  const Index corner = origin.row * matrix.stride[0] + origin.col * matrix.stride[1];
  const auto each = [&](unsigned first, auto act) {
    // Where a thread keeps to one column, its offsets are evenly spaced.
    const bool even = threads % Cols == 0;
    Index offset = corner + (first / Cols + rank / Cols) * matrix.stride[0] + rank % Cols * matrix.stride[1];
    COBBLE_UNROLL
    for (unsigned i = 0; i < batch; ++i, offset += threads / Cols * matrix.stride[0]) {
      const unsigned skipped = first + i * threads;
      const auto row = static_cast<int>(even ? skipped / Cols + rank / Cols : (skipped + rank) / Cols);
      const auto col = static_cast<int>((even ? rank : skipped + rank) % Cols);
      if (skipped + threads <= elements || skipped + rank < elements)
        act(i, row, col, even ? offset : corner + row * matrix.stride[0] + col * matrix.stride[1]);
    }
  };
  COBBLE_UNROLL_BY(2)
  for (unsigned first = 0; first < elements; first += batch * threads) {
    T values[batch] = {};
    each(first, [&](unsigned i, int row, int col, Index offset) { values[i] = read(row, col, offset); });
    each(first, [&](unsigned i, int row, int col, Index offset) { write(row, col, offset, values[i]); });
  }
}

/// Tells whether an element of a Rows x Cols block lies inside the matrix.
template <int Rows, int Cols, class T>
KOKKOS_FORCEINLINE_FUNCTION auto edge_test(const Matrix<T>& matrix, Origin origin) {
  return [has_row = Inside(origin.row, matrix.extent[0], Rows), has_col = Inside(origin.col, matrix.extent[1], Cols)](
             int row, int col) { return has_row(row) && has_col(col); };
}

/// Calls `move(is_inside)`, with a test of a block's elements that costs nothing if all pass it.
template <int Rows, int Cols, class T, class Move>
KOKKOS_FORCEINLINE_FUNCTION void with_edge_test(const Matrix<T>& matrix, Origin origin, Move move) {
  if (covers<Rows, Cols>(matrix, origin)) return move([](int /*row*/, int /*col*/) { return true; });
  move(edge_test<Rows, Cols>(matrix, origin));
}

template <class Team, class From, class Tile, class Test>
KOKKOS_FORCEINLINE_FUNCTION void load_where(const Team& team, const Matrix<From>& matrix, Origin origin,
                                            const Tile& tile, const typename Tile::value_type& fill, Test is_inside) {
  using T = typename Tile::value_type;
  move_by_rows<T, Tile::rows, Tile::cols>(
      team, matrix, origin,
      [&](int row, int col, Index offset) { return is_inside(row, col) ? convert<T>(matrix.data[offset]) : fill; },
      [&](int row, int col, Index /*offset*/, const T& value) { tile(row, col) = value; });
}

template <class Team, class From, class Tile>
KOKKOS_FORCEINLINE_FUNCTION void load_by_rows(const Team& team, const Matrix<From>& matrix, Origin origin,
                                              const Tile& tile, const typename Tile::value_type& fill) {
  using T = typename Tile::value_type;
  if constexpr (constexpr int width = pack_between<Tile, From>; width > 1) {
    if (covers<Tile::rows, Tile::cols>(matrix, origin) && starts_packs<width>(matrix, origin) &&
        starts_pack<width>(&tile(0, 0)))
      return move_by_rows<Pack<T, width>, Tile::rows, Tile::cols / width>(
          team, in_packs<width>(matrix), {origin.row, origin.col / width},
          [&](int /*row*/, int /*pack*/, Index offset) { return load_pack<width>(matrix.data + offset); },
          [&](int row, int pack, Index /*offset*/, const Pack<T, width>& values) {
            store_pack(values, &tile(row, pack * width));
          });
  }
  with_edge_test<Tile::rows, Tile::cols>(
      matrix, origin, [&](auto is_inside) { load_where(team, matrix, origin, tile, fill, is_inside); });
}

template <class Team, class Tile, class To>
KOKKOS_FORCEINLINE_FUNCTION void store_by_rows(const Team& team, const Tile& tile, Origin origin,
                                               const Matrix<To>& matrix) {
  using T = typename Tile::value_type;
  if constexpr (constexpr int width = pack_between<Tile, To>; width > 1) {
    if (covers<Tile::rows, Tile::cols>(matrix, origin) && starts_packs<width>(matrix, origin) &&
        starts_pack<width>(&tile(0, 0)))
      return move_by_rows<Pack<T, width>, Tile::rows, Tile::cols / width>(
          team, in_packs<width>(matrix), {origin.row, origin.col / width},
          [&](int row, int pack, Index /*offset*/) { return load_pack<width>(&tile(row, pack * width)); },
          [&](int /*row*/, int /*pack*/, Index offset, const Pack<T, width>& values) {
            store_pack(values, matrix.data + offset);
          });
  }
  with_edge_test<Tile::rows, Tile::cols>(matrix, origin, [&](auto is_inside) {
    move_by_rows<T, Tile::rows, Tile::cols>(
        team, matrix, origin, [&](int row, int col, Index /*offset*/) { return tile(row, col); },
        [&](int row, int col, Index offset, const T& value) {
          if (is_inside(row, col)) matrix.data[offset] = convert<To>(value);
        });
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
  const auto target = detail::store_target(matrix);
  if (detail::is_row_major(target)) {
    detail::store_by_rows(team, tile, origin, target);
  } else {
    detail::store_by_rows(team, transposed(tile), {origin.col, origin.row}, detail::flipped(target));
  }
}

} // namespace cobble
