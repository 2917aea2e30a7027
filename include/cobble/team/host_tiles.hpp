#pragma once

// Tiling on the host, for two arrays whose fastest axes differ. A tile of their fused axes is transposed from x into a
// block of scratch, where its columns lie as they do in y.

#include <cobble/backend/host/transpose.hpp>
#include <cobble/model/tuning/streaming.hpp>
#include <cobble/team/fused_axes.hpp>
#include <cobble/team/team.hpp>
#include <cobble/team/walk.hpp>

#include <optional>

namespace cobble::detail {

template <class T> class HostTiles {
public:
  /// The axes are simplified and ordered from y's fastest. Nothing if tiles of up to about `bytes` would be small or
  /// thin, or their runs in y short.
  static std::optional<HostTiles> plan(const Axes& axes, Index bytes) {
    if (axes.fastest_in(&Offsets::x) == 0) return std::nullopt;
    const HostTiles tiles(axes, transpose_tile_side(bytes_of<T>, bytes, 512));
    return tiles.is_worth_while() ? std::optional(tiles) : std::nullopt;
  }

  /// For arrays of tiny blocks whose axes are in another order in x. A tile is one column of several blocks, whose
  /// elements are gathered singly. Nothing for other arrays. The first axis must have a stride of 1 in y.
  static std::optional<HostTiles> plan_gathering(const Axes& axes) {
    constexpr Index most_in_block = 256;
    Axes fused{1, {axes.axis[0]}};
    while (fused.rank < axes.rank && axes.axis[fused.rank].stride.y == fused.size()) fused.push(axes.axis[fused.rank]);
    Axes block;
    while (block.rank < fused.rank && block.size() * fused.axis[block.rank].extent <= most_in_block)
      block.push(fused.axis[block.rank]);
    if (axes.fastest_in(&Offsets::x) >= block.rank || block.rise_in(&Offsets::x) || fused.size() <= most_in_block)
      return std::nullopt;
    Axes rest;
    for (int i = fused.rank; i < axes.rank; ++i) rest.push(axes.axis[i]);
    const Group column = cut(fused, 2 * most_in_block, rest);
    return HostTiles(column, rest);
  }

  [[nodiscard]] Index size() const { return across_.tiles.divisor() * down_.tiles.divisor() * batch_.size(); }
  [[nodiscard]] Index rows() const { return down_.count; }
  [[nodiscard]] Index cols() const { return across_.count; }
  [[nodiscard]] Index run_length() const { return is_one_run() ? rows() * cols() : rows(); }
  [[nodiscard]] Index scratch() const {
    return scratch_bytes<T>(block_size()) + scratch_bytes<Index>(rows()) + scratch_bytes<Index>(cols());
  }

  /// For the team's share of the tiles, calls `visit(elements, count, at, later)`: `count` elements of x in scratch
  /// belong to y from its offset `at` on. A like run of the next tile starts at `later`.
  template <class Team, class Visit> void for_each_run(const Team& team, const T* x, Visit visit) const {
    T* const block = team.template scratch<T>(block_size());
    const Index* const row_starts = list_offsets(team, down_, &Offsets::x);
    const Index* const col_starts = list_offsets(team, across_, &Offsets::y);
    const Index share = ceil_div(size(), team.count());
    for (Index number = team.index() * share; number < smaller(size(), (team.index() + 1) * share); ++number) {
      const Tile tile = locate(number);
      const Offsets next = locate(smaller(number + 1, size() - 1)).start;
      transpose_rows<T>(
          {x + tile.start.x, row_starts, tile.rows, tile.cols, across_.axes.axis[0].stride.x, readable_ - tile.start.x},
          next.x - tile.start.x, block, pitch());
      const Index together = is_one_run() ? tile.cols : 1;
      for (Index j = 0; j < tile.cols; j += together)
        visit(block + j * pitch(), together * tile.rows, tile.start.y + col_starts[j], next.y + col_starts[j]);
    }
  }

private:
  static constexpr Index thin_tile_bytes = 16 << 10;

  /// The axes that a tile's rows, or its columns, fuse. Only the last may be cut.
  struct Group {
    Axes axes;
    Index count = 1; ///< In a whole tile.
    Index total = 1;
    FastDivmod tiles{1};
    Offsets step;
  };

  struct Tile {
    Offsets start;
    Index rows;
    Index cols;
  };

  HostTiles(const Axes& axes, Index side) : readable_(axes.span().x == axes.size() ? axes.size() : 0) {
    // Beside a short side, the other need not be so long that the tile leaves the first cache.
    const auto beside = [&](Index other) {
      return larger(side, smaller(side * side, thin_tile_bytes / bytes_of<T>) / other);
    };
    FusedAxes fused(axes, beside);
    down_ = cut(fused.down, beside(fused.across.size()), fused.batch);
    across_ = cut(fused.across, beside(down_.count), fused.batch);
    batch_ = Walk(simplified(fused.batch, &Offsets::x));
  }

  HostTiles(const Group& column, const Axes& rest)
      : readable_(0), down_(column), batch_(simplified(rest, &Offsets::x)) {}

  /// About `count` of the fused elements. The axes beyond them go to `rest`.
  static Group cut(const Axes& fused, Index count, Axes& rest) {
    Group group;
    for (int i = 0; i < fused.rank; ++i) {
      const Axis& axis = fused.axis[i];
      if (group.total > group.count || (i > 0 && 2 * group.count > count)) {
        rest.push(axis);
        continue;
      }
      const Index part = even_part(axis.extent, ceil_div(count, group.count));
      group.axes.push({part, axis.stride});
      group.total = group.count * axis.extent;
      group.count *= part;
      group.tiles = FastDivmod(ceil_div(axis.extent, part));
      group.step = part * axis.stride;
    }
    return group;
  }

  /// Squares that are partly empty still beat single elements if three of their rows are full.
  [[nodiscard]] bool is_worth_while() const {
    constexpr Index side = Square<T>::side;
    const bool fills_squares =
        (cols() >= side || readable_ > 0) && smaller(rows(), side) * smaller(cols(), side) >= 3 * side;
    return rows() * cols() >= 256 && run_length() >= 16 && (smaller(rows(), cols()) >= 4 || fills_squares);
  }

  /// Whether short columns follow each other in y.
  [[nodiscard]] bool is_one_run() const {
    return across_.axes.rank == 1 && down_.count == down_.total &&
           across_.axes.axis[0].stride.y == rows() * down_.axes.axis[0].stride.y && rows() < 8 * line_elements<T>;
  }

  [[nodiscard]] Index pitch() const {
    return is_one_run() || rows() < line_elements<T> ? rows() : odd_pitch<T>(rows());
  }

  [[nodiscard]] Index block_size() const { return larger<Index>(cols(), Square<T>::side) * pitch() + Square<T>::side; }

  [[nodiscard]] Tile locate(Index number) const {
    const auto [band, col] = across_.tiles(number);
    const auto [matrix, row] = down_.tiles(band);
    return {batch_(matrix) + row * down_.step + col * across_.step, smaller(rows(), down_.total - row * rows()),
            smaller(cols(), across_.total - col * cols())};
  }

  template <class Team> static const Index* list_offsets(const Team& team, const Group& group, Index Offsets::* array) {
    auto* const offsets = team.template scratch<Index>(group.count);
    offsets[0] = 0;
    for (Index i = 0, inner = 1; i < group.axes.rank; inner *= group.axes.axis[i++].extent)
      for (Index n = inner; n < inner * group.axes.axis[i].extent; ++n)
        offsets[n] = offsets[n - inner] + group.axes.axis[i].stride.*array;
    return offsets;
  }

  Index readable_; ///< The elements of x, into which a square may reach past its row; 0 if they have gaps.
  Group down_;
  Group across_;
  Walk batch_;
};

} // namespace cobble::detail
