#pragma once

// Asynchronous copies of an operand's slices to shared memory. The operand has k down its rows, and so
// has the tile. Past the last k a slice holds zeros; past the last column it holds what C never gets.

#include <cobble/backend/cuda/memory.hpp>
#include <cobble/team/tile.hpp>
#include <cobble/view/strided.hpp>

namespace cobble::detail {

/// Columns past the last stand for different ones inside. Lanes that copy from one address take turns, which would
/// halve the speed of a tile at the edge.
__device__ __forceinline__ int column_inside(Index col, Index cols) {
  const int power_of_two = 1 << (31 - __clz(static_cast<int>(cols)));
  return static_cast<int>(col < cols ? col : col & (power_of_two - 1));
}

/// 16 bytes at a time, for an operand that has wide rows.
template <class Tile, int Threads> class WideSlices {
  static constexpr int across = Tile::cols / 4;
  static constexpr int rows_at_once = Threads / across;

public:
  static constexpr int parts = Tile::rows / rows_at_once;

  __device__ WideSlices(const Matrix<const float>& matrix, Index left, unsigned rank)
      : row_(rank / across), col_(rank % across * 4),
        source_(&matrix(row_, column_inside(left + col_, matrix.extent[1]))), step_(rows_at_once * matrix.stride[0]) {}

  /// Parts are copied in order. Only the slice's first `depth` rows exist.
  __device__ __forceinline__ void copy(int part, const Tile& tile, int depth) {
    const int row = row_ + part * rows_at_once;
    copy_async<16>(&tile(row, col_), source_, row < depth);
    source_ += step_;
  }

private:
  int row_;
  int col_;
  const float* source_;
  Index step_;
};

/// One element at a time, for any strides. Lanes run along the operand's fastest axis, so the copy also
/// transposes; eight rows by four columns of the padded tile fall in different banks.
template <class Tile, int Threads> class NarrowSlices {
  using T = typename Tile::value_type;
  static constexpr int rows_at_once = 8;
  static constexpr int cols_at_once = Threads / rows_at_once;
  static constexpr int across = Tile::cols / cols_at_once;

public:
  static constexpr int parts = Tile::rows / rows_at_once * across;

  __device__ NarrowSlices(const Matrix<const T>& matrix, Index left, unsigned rank)
      : row_(is_row_major(matrix) ? rank / cols_at_once : rank % rows_at_once),
        col_(is_row_major(matrix) ? rank % cols_at_once : rank / rows_at_once), step_(rows_at_once * matrix.stride[0]) {
    COBBLE_UNROLL
    for (int j = 0; j < across; ++j)
      source_[j] = &matrix(row_, column_inside(left + col_ + j * cols_at_once, matrix.extent[1]));
  }

  __device__ __forceinline__ void copy(int part, const Tile& tile, int depth) {
    const int row = row_ + part / across * rows_at_once;
    const int j = part % across;
    copy_async<sizeof(T), true>(&tile(row, col_ + j * cols_at_once), source_[j], row < depth);
    source_[j] += step_;
  }

private:
  int row_;
  int col_;
  Index step_;
  const T* source_[across];
};

} // namespace cobble::detail
