#pragma once

// The ways in which a pipeline brings one tile of a sequence to scratch.

#include <cobble/backend/words.hpp>
#include <cobble/team/tile_source.hpp>

namespace cobble::detail {

/// A thread's share of a Rows x Cols tile, in packs of Width. Neighbouring threads run along a row.
template <int Rows, int Cols, int Width, int Threads> class TileShare {
  static constexpr int across = std::gcd(Cols / Width, Threads);
  static constexpr int down = Threads / across;
  static constexpr int packs_in_row = Cols / Width / across;

public:
  static constexpr int packs = (Rows + down - 1) / down * packs_in_row;

  KOKKOS_FORCEINLINE_FUNCTION explicit TileShare(int rank)
      : first{static_cast<int>(static_cast<unsigned>(rank) / across),
              static_cast<int>(static_cast<unsigned>(rank) % across) * Width} {}

  /// Calls `visit(number, step)` for each pack, which is at `first + step` in the tile.
  template <class Visit> KOKKOS_FORCEINLINE_FUNCTION void for_each(Visit visit) const {
    COBBLE_UNROLL
    for (int i = 0; i < packs / packs_in_row; ++i) {
      if (Rows % down != 0 && first.row + i * down >= Rows) continue;
      COBBLE_UNROLL
      for (int j = 0; j < packs_in_row; ++j) visit(i * packs_in_row + j, Place{i * down, j * across * Width});
    }
  }

  /// Calls `visit(number, step, offset in the matrix, how many of the pack's elements are inside it)`. Unless Width is
  /// 1, `origin.col` must be a multiple of it.
  template <class T, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_in(const Matrix<T>& matrix, Origin origin, Visit visit) const {
    const Inside has_row(origin.row, matrix.extent[0], Rows);
    const Inside has_col(origin.col, matrix.extent[1], Cols);
    const Index corner = (origin.row + first.row) * matrix.stride[0] + (origin.col + first.col) * matrix.stride[1];
    for_each([&](int number, Place step) {
      const int inside = has_row(first.row + step.row) ? smaller(has_col.count_from(first.col + step.col), Width) : 0;
      visit(number, step, corner + step.row * matrix.stride[0] + step.col * matrix.stride[1], inside);
    });
  }

  Place first;
};

/// Tells the compiler what `starts_packs` has found.
template <class T> KOKKOS_FORCEINLINE_FUNCTION Matrix<T> with_dense_rows(Matrix<T> matrix) {
  matrix.stride[1] = 1;
  return matrix;
}

template <class Source> KOKKOS_FORCEINLINE_FUNCTION bool moves_in_packs(const TileSequence<Source>& tiles) {
  return tiles.source.is_wide && ((tiles.origin.col | tiles.step.col) & (Source::Tile::width - 1)) == 0;
}

/// Calls `by_rows(matrix, origin, tile)` for a phase, with all three transposed if that puts lanes along the view's
/// fastest axis.
template <class Source, class ByRows>
KOKKOS_FORCEINLINE_FUNCTION void along_fastest_axis(const TileSequence<Source>& tiles, Index phase,
                                                    const typename Source::Lines& lines, ByRows by_rows) {
  const auto matrix = tiles.source.lines[tiles.matrix];
  const Origin origin = tiles.origin_of(phase);
  if (is_row_major(matrix)) return by_rows(matrix, origin, lines);
  by_rows(flipped(matrix), Origin{origin.col, origin.row}, transposed(lines));
}

/// One element at a time. `copy(target, source)` moves one that is inside.
template <int Threads, class Source, class Copy>
KOKKOS_FORCEINLINE_FUNCTION void copy_elements_of(const TileSequence<Source>& tiles, Index phase, int rank,
                                                  const typename Source::Lines& lines, Copy copy) {
  along_fastest_axis(tiles, phase, lines, [&](const auto& from, Origin at, auto tile) {
    const TileShare<decltype(tile)::rows, decltype(tile)::cols, 1, Threads> share(rank);
    share.for_each_in(from, at, [&](int /*number*/, Place step, Index offset, int inside) {
      if (inside > 0) {
        copy(tile.at(share.first, step), from.data + offset);
      } else {
        *tile.at(share.first, step) = tiles.source.fill;
      }
    });
  });
}

/// As much of a team as a copy needs.
template <int Threads> struct Copier {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int rank() const { return own_rank; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const { return Threads; }
  int own_rank;
};

/// The same through registers, in little code.
template <int Threads, class Source>
KOKKOS_FORCEINLINE_FUNCTION void load_elements_of(int rank, const TileSequence<Source>& tiles, Index phase,
                                                  const typename Source::Lines& lines) {
  along_fastest_axis(tiles, phase, lines, [&](const auto& from, Origin at, auto tile) {
    load_where(Copier<Threads>{unhoisted(rank)}, from, at, tile, tiles.source.fill,
               edge_test<decltype(tile)::rows, decltype(tile)::cols>(from, at));
  });
}

/// For a pack of a row from column `first` on.
template <class T, int Width>
KOKKOS_FORCEINLINE_FUNCTION void fill_outside(Pack<T, Width>& pack, bool has_row, const Inside& has_col, int first,
                                              const T& fill) {
  if (has_row && has_col(first) && has_col(first + Width - 1)) return;
  COBBLE_UNROLL
  for (int j = 0; j < Width; ++j) pack[j] = has_row && has_col(first + j) ? pack[j] : fill;
}

/// For dense rows of narrow elements that are not aligned. A row must hold three packs. The packs at the matrix's two
/// ends are read singly.
template <int Threads, class T, class Lines>
KOKKOS_FORCEINLINE_FUNCTION void load_unaligned_rows(int rank, const Matrix<const T>& matrix, Origin origin,
                                                     const T& fill, const Lines& lines) {
  constexpr int width = Lines::width;
  constexpr int across = Lines::cols / width;
  constexpr int batch = 4;
  const Inside has_row(origin.row, matrix.extent[0], Lines::rows);
  const Inside has_col(origin.col, matrix.extent[1], Lines::cols);
  const Index last_safe = (matrix.extent[0] - 1) * matrix.stride[0] + matrix.extent[1] - 2 * width;
  COBBLE_KEEP_ROLLED
  for (auto first = static_cast<unsigned>(unhoisted(rank)); first < Lines::rows * across; first += batch * Threads) {
    const auto place_of = [&](int i) {
      const unsigned number = first + static_cast<unsigned>(i) * Threads;
      return Place{static_cast<int>(number / across), static_cast<int>(number % across) * width};
    };
    const auto offset_of = [&](Place at) { return (origin.row + at.row) * matrix.stride[0] + origin.col + at.col; };
    Pack<T, width> packs[batch];
    COBBLE_UNROLL
    for (int i = 0; i < batch; ++i)
      packs[i] = load_unaligned_pack<width>(matrix.data + clamped<Index>(offset_of(place_of(i)), width, last_safe));
    COBBLE_UNROLL
    for (int i = 0; i < batch; ++i) {
      const Place at = place_of(i);
      if (at.row >= Lines::rows) break;
      fill_outside(packs[i], has_row(at.row), has_col, at.col, fill);
      store_pack(packs[i], &lines(at.row, at.col));
      if (!has_row(at.row) || (offset_of(at) >= width && offset_of(at) <= last_safe)) continue;
      COBBLE_KEEP_ROLLED
      for (int j = at.col; j < at.col + width; ++j)
        if (has_col(j)) lines(at.row, j) = matrix(origin.row + at.row, origin.col + j);
    }
  }
}

/// Starts a tile's copies by Async, and makes at once those that it cannot take.
template <class Async, int Threads, class Team, class Source>
KOKKOS_FORCEINLINE_FUNCTION void start_copies(const Team& team, const TileSequence<Source>& tiles, Index phase,
                                              const typename Source::Lines& lines) {
  using T = typename Source::value_type;
  using Lines = typename Source::Lines;
  const auto matrix = tiles.source.lines[tiles.matrix];
  const Origin origin = tiles.origin_of(phase);
  const TileShare<Lines::rows, Lines::cols, Lines::width, Threads> share(team.rank());
  if (moves_in_packs(tiles) && covers<Lines::rows, Lines::cols>(matrix, origin)) {
    share.for_each_in(with_dense_rows(matrix), origin, [&](int /*number*/, Place step, Index offset, int /*inside*/) {
      Async::start_pack(lines.at(share.first, step), matrix.data + offset, 16);
    });
  } else if (moves_in_packs(tiles) && tiles.source.fills_zeros) {
    share.for_each_in(with_dense_rows(matrix), origin, [&](int /*number*/, Place step, Index offset, int inside) {
      Async::start_pack(lines.at(share.first, step), matrix.data + offset, inside * static_cast<int>(sizeof(T)));
    });
  } else if constexpr (Async::template takes<T>) {
    copy_elements_of<Threads>(tiles, phase, team.rank(), lines, [](T* to, const T* from) { Async::start(to, from); });
  } else {
    if constexpr (Number<T> && sizeof(T) * Lines::width == 16) {
      if (matrix.stride[1] == 1 && matrix.extent[0] > 0 && matrix.extent[1] >= 3 * Lines::width)
        return load_unaligned_rows<Threads>(team.rank(), matrix, origin, tiles.source.fill, lines);
    }
    load_elements_of<Threads>(team.rank(), tiles, phase, lines);
  }
}

/// Starts a tile's bulk copies, one for each block of lines. One thread calls it.
template <class Source, class Stage>
KOKKOS_FORCEINLINE_FUNCTION void start_bulk_copies(const TileSequence<Source>& tiles, Index phase,
                                                   const typename Source::Lines& lines, Stage& stage) {
  constexpr Index reach = Source::Bulk::reach;
  const Origin origin = tiles.origin_of(phase);
  COBBLE_UNROLL
  for (int col = 0; col < Source::Lines::cols; col += Source::Lines::Arrangement::line_cols)
    tiles.source.map.start(tiles.source.lines.step == 0 ? 0 : static_cast<int>(tiles.matrix),
                           static_cast<int>(clamped(origin.row, -reach, reach)),
                           static_cast<int>(clamped(origin.col, -reach, reach)) + col, &lines(0, col), stage);
}

/// A tile on its way through registers, for GPUs with no asynchronous copies.
template <class Source, int Threads> class StagedTile {
  using T = typename Source::value_type;
  using Lines = typename Source::Lines;
  static constexpr int width = Lines::width;
  using Share = TileShare<Lines::rows, Lines::cols, width, Threads>;

  /// Edges and unaligned views are read when they are committed, which keeps their code out of the registers' way.
  KOKKOS_FORCEINLINE_FUNCTION static bool is_staged(const TileSequence<Source>& tiles, Index phase) {
    return moves_in_packs(tiles) && covers<Lines::rows, Lines::cols>(tiles.source.lines.first, tiles.origin_of(phase));
  }

public:
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const Team& team, const TileSequence<Source>& tiles, Index phase) {
    if (!is_staged(tiles, phase)) return;
    const auto matrix = with_dense_rows(tiles.source.lines[tiles.matrix]);
    Share(unhoisted(team.rank()))
        .for_each_in(matrix, tiles.origin_of(phase), [&](int number, Place /*step*/, Index offset, int /*inside*/) {
          words_[number] = with_bits_of<Words>(load_pack<width>(in_device_memory(matrix.data + offset)));
        });
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void commit(const Team& team, const TileSequence<Source>& tiles, Index phase,
                                          const Lines& lines) const {
    if (!is_staged(tiles, phase)) return load_elements_of<Threads>(team.rank(), tiles, phase, lines);
    const Share share(unhoisted(team.rank()));
    share.for_each([&](int number, Place step) {
      store_pack(with_bits_of<Pack<T, width>>(words_[number]), lines.at(share.first, step));
    });
  }

private:
  using Words = Pack<std::uint32_t, 4>;
  Words words_[Share::packs] = {};
};

/// A host thread copies whole rows.
template <class Team, class Source>
void copy_host_tile(const Team& team, const TileSequence<Source>& tiles, Index phase,
                    const typename Source::Lines& lines) {
  using Lines = typename Source::Lines;
  const auto matrix = tiles.source.lines[tiles.matrix];
  const Origin origin = tiles.origin_of(phase);
  if (matrix.stride[1] != 1 || origin.col < 0) return load_elements_of<1>(team.rank(), tiles, phase, lines);
  const Inside has_row(origin.row, matrix.extent[0], Lines::rows);
  const int cols = Inside(origin.col, matrix.extent[1], Lines::cols).count_from(0);
  for (int row = 0; row < Lines::rows; ++row) {
    const int inside = has_row(row) ? cols : 0;
    if (inside > 0) std::copy_n(&matrix(origin.row + row, origin.col), inside, &lines(row, 0));
    std::fill_n(&lines(row, 0) + inside, Lines::cols - inside, tiles.source.fill);
  }
}

} // namespace cobble::detail
