#pragma once

// A view as a pipeline reads it.

#include <cobble/team/transfer.hpp>
#include <cobble/view/checks.hpp>
#include <cobble/view/matrices.hpp>

#include <array>

namespace cobble {

/// The tiles of one matrix of a source at `origin`, `origin + step`, and so on. It refers to the source.
template <class Source> struct TileSequence {
  /// @privatesection
  const Source& source;
  Index matrix;
  Origin origin; ///< This and the step are along the tile's lines; see `TileSource::lines`.
  Origin step;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Origin origin_of(Index phase) const {
    return {origin.row + phase * step.row, origin.col + phase * step.col};
  }
};

namespace detail {

struct NoMap {};

template <class Bulk, class Tile>
concept CopiesInBulk = Bulk::exists && Tile::Arrangement::line_bytes == Bulk::line_bytes && Tile::rows % 8 == 0 &&
                       Tile::rows <= Bulk::most_lines;

template <class Bulk, class Tile> struct MapFor {
  using type = NoMap;
};
template <class Bulk, class Tile>
  requires CopiesInBulk<Bulk, Tile>
struct MapFor<Bulk, Tile> {
  using type = typename Bulk::Map;
};

} // namespace detail

/// A matrix, or a view of rank 3 that holds one for each first index, prepared for reading in tiles of Rows x Cols.
/// Make it on the host, as a member of the kernel. It does not own the view's memory, which the kernel must not write.
/// Any view is read rightly; the fastest has the given Layout, with lines that start on multiples of 16 bytes.
template <ExecutionSpace Exec, class T, int Rows, int Cols, TileLayout Layout = Kokkos::LayoutRight> class TileSource {
public:
  using execution_space = Exec;                           ///< The back end that reads it.
  using value_type = T;                                   ///< That of an element.
  using Tile = SwizzledTile<Exec, T, Rows, Cols, Layout>; ///< What a pipeline's function gets from it.

  /// Tiles hold `outside` beyond the view.
  template <View V>
  TileSource(const Exec& exec, const V& view, const T& outside = {})
      : TileSource(exec, checked(view), detail::rank_of<V> == 3 ? static_cast<Index>(view.extent(0)) : 1, outside) {}

  /// The tiles at `origin`, `origin + step`, and so on.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileSequence<TileSource> tiles(Origin origin, Origin step) const {
    return tiles(0, origin, step);
  }

  /// The same in one matrix of a view of rank 3.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION TileSequence<TileSource> tiles(Index matrix, Origin origin,
                                                                           Origin step) const {
    if constexpr (Tile::by_columns) {
      return {*this, matrix, {origin.col, origin.row}, {step.col, step.row}};
    } else {
      return {*this, matrix, origin, step};
    }
  }

  /// @privatesection
  // Cobble's own blocks see a tile by columns as the transpose of one by rows.
  using Lines = SwizzledTile<Exec, T, Tile::by_columns ? Cols : Rows, Tile::by_columns ? Rows : Cols>;
  using Bulk = detail::BulkCopy<Exec, T>;
  static constexpr bool has_map = detail::CopiesInBulk<Bulk, Lines>;

  TileSource([[maybe_unused]] const Exec& exec, const detail::Matrices<const T>& batch, [[maybe_unused]] Index count,
             const T& outside)
      : lines(Tile::by_columns ? detail::flipped(batch) : batch), fill(outside),
        is_wide(detail::starts_packs<Tile::width>(lines.first, {}) &&
                reinterpret_cast<std::uintptr_t>(lines.first.data) % 16 == 0 && lines.step % Tile::width == 0),
        fills_zeros(detail::with_bits_of<std::array<char, sizeof(T)>>(fill) == std::array<char, sizeof(T)>{}) {
    if constexpr (has_map) {
      if (is_wide && fills_zeros) map = {exec, lines, lines.step == 0 ? 1 : count, Lines::rows};
    }
  }

  typename detail::MapFor<Bulk, Lines>::type map;
  detail::Matrices<const T> lines;
  T fill;
  bool is_wide;
  bool fills_zeros;

private:
  template <class V> static detail::Matrices<const T> checked(const V& view) {
    static_assert(detail::rank_of<V> == 2 || detail::rank_of<V> == 3,
                  "cobble::TileSource: the view must have rank 2 or 3");
    static_assert(std::same_as<detail::Element<V>, T>, "cobble::TileSource: the view must hold the tile's type");
    detail::check_input<Exec>("TileSource", view);
    return detail::as_matrices(detail::as_input(view));
  }
};

} // namespace cobble
