#pragma once

#include <cobble/backend/wide.hpp>
#include <cobble/gemm/job.hpp>

namespace cobble::detail {

/// One thread's Rows x Cols sums of a team's tile. They are runs of Width, spread evenly over the tile, so
/// that neighbouring threads read neighbouring packs of scratch.
template <class T, int TileRows, int TileCols, int Rows, int Cols, int Width> class RegisterTile {
  static constexpr int threads_down = TileRows / Rows;
  static constexpr int threads_across = TileCols / Cols;

public:
  /// The thread's factors for one step of k.
  struct Factors {
    Pack<T, Width> a[Rows / Width];
    Pack<T, Width> b[Cols / Width];
  };

  /// Eight threads across and the rest down, so that a lane group reads few distinct packs.
  KOKKOS_FUNCTION explicit RegisterTile(int rank) {
    constexpr unsigned across = threads_across < 8 ? threads_across : 8;
    const auto thread = static_cast<unsigned>(rank);
    row_ = static_cast<int>(thread / across % threads_down) * Width;
    col_ = static_cast<int>(thread / across / threads_down * across + thread % across) * Width;
  }

  /// Both tiles have k down their rows.
  template <class A, class B>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Factors read(const A& a, const B& b, int k) const {
    Factors factors;
    COBBLE_UNROLL
    for (int i = 0; i < Rows / Width; ++i) factors.a[i] = load_pack<Width>(&a(k, row_of(i * Width)));
    COBBLE_UNROLL
    for (int j = 0; j < Cols / Width; ++j) factors.b[j] = load_pack<Width>(&b(k, col_of(j * Width)));
    return factors;
  }

  /// Rows run back and forth, so that each multiply-add shares a factor with the one before.
  KOKKOS_FORCEINLINE_FUNCTION void add(const Factors& factors) {
    COBBLE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      COBBLE_UNROLL
      for (int step = 0; step < Cols; ++step) {
        const int j = i % 2 == 0 ? step : Cols - 1 - step;
        T& sum = sums_[i][j / Width][j % Width];
        sum = multiply_add(factors.a[i / Width][i % Width], factors.b[j / Width][j % Width], sum);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const Matrix<T>& c, Index top, Index left) const {
    const bool wide =
        c.stride[1] == 1 && c.stride[0] % Width == 0 && starts_pack<Width>(c.data) && left + TileCols <= c.extent[1];
    COBBLE_UNROLL
    for (int i = 0; i < Rows; ++i) {
      const Index row = top + row_of(i);
      if (row >= c.extent[0]) break;
      if (wide) {
        COBBLE_UNROLL
        for (int j = 0; j < Cols / Width; ++j) store_pack(sums_[i][j], &c(row, 0) + left + col_of(j * Width));
      } else {
        COBBLE_UNROLL
        for (int j = 0; j < Cols; ++j)
          if (const Index col = left + col_of(j); col < c.extent[1]) c(row, col) = sums_[i][j / Width][j % Width];
      }
    }
  }

private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int row_of(int i) const {
    return row_ + i / Width * Width * threads_down + i % Width;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int col_of(int j) const {
    return col_ + j / Width * Width * threads_across + j % Width;
  }

  int row_ = 0;
  int col_ = 0;
  Pack<T, Width> sums_[Rows][Cols / Width] = {};
};

} // namespace cobble::detail
