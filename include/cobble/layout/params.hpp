#pragma once

#include <cobble/team/run.hpp>
#include <cobble/team/walk.hpp>
#include <cobble/view/convert.hpp>

namespace cobble::detail {

/// Every change of layout is one of these: `to[y] = from[x]` over the axes, which are simplified and
/// ordered from the fastest in `to`.
template <class From, class To> struct CopyParams {
  const From* from;
  To* to;
  Axes axes;

  /// The axis that is fastest in `from`.
  [[nodiscard]] int read_axis() const { return axes.fastest_in(&Offsets::x); }

  [[nodiscard]] double bound_bytes() const { return bytes_in<From>(axes.size()) + bytes_in<To>(axes.size()); }

  [[nodiscard]] Choice choice(const char* kernel, const char* reason, Index tile_rows, Index tile_cols = 0) const {
    return {kernel, reason, {tile_rows, tile_cols}, bound_bytes(), bound_bytes()};
  }
};

/// A copy whose two fastest axes differ, as a batch of matrices cut into tiles. Columns are fastest in
/// `from`, and rows in `to`. Consecutive teams go down the rows: on an H200 that is 3% faster than going
/// across, and 15% when rows are not aligned, as teams that write the same lines then run together.
template <class From, class To> class TiledMatrices {
public:
  struct Place {
    Matrix<const From> from;
    Matrix<To> to;
    Index row;
    Index col;
  };

  TiledMatrices(const CopyParams<From, To>& params, Index tile_rows, Index tile_cols, Index extra_rows = 0)
      : from_(params.from), to_(params.to), rows_(params.axes.axis[0]), cols_(params.axes.axis[params.read_axis()]),
        tile_rows_(tile_rows), tile_cols_(tile_cols), down_(ceil_div(rows_.extent + extra_rows, tile_rows)),
        across_(ceil_div(cols_.extent, tile_cols)), batch_(params.axes.without(params.read_axis()).without(0)) {}

  [[nodiscard]] Index tiles() const { return down_.divisor() * across_.divisor() * batch_.size(); }

  KOKKOS_FORCEINLINE_FUNCTION Place operator[](Index tile) const {
    const auto [column_of_tiles, i] = down_(tile);
    Index j = column_of_tiles;
    Offsets start;
    if (batch_.size() > 1) { // Every instruction before a team's first load costs bandwidth.
      const auto [matrix, column] = across_(column_of_tiles);
      j = column;
      start = batch_(matrix);
    }
    return {{from_ + start.x, {rows_.extent, cols_.extent}, {rows_.stride.x, cols_.stride.x}},
            {to_ + start.y, {rows_.extent, cols_.extent}, {rows_.stride.y, cols_.stride.y}},
            i * tile_rows_,
            j * tile_cols_};
  }

private:
  const From* from_;
  To* to_;
  Axis rows_;
  Axis cols_;
  Index tile_rows_;
  Index tile_cols_;
  FastDivmod down_;
  FastDivmod across_;
  Walk batch_;
};

} // namespace cobble::detail
