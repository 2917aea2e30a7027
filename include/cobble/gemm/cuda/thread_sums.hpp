#pragma once

#include <cobble/gemm/params.hpp>
#include <cobble/team/tile.hpp>

namespace cobble::detail {

/// One thread's Rows x Cols sums of a team's tile. They are packs of 16 bytes, spread evenly over the tile, so
/// that neighbouring threads read neighbouring packs of scratch.
template <class T, int TileRows, int TileCols, int Rows, int Cols> class ThreadSums {
  static constexpr int threads_down = TileRows / Rows;
  static constexpr int threads_across = TileCols / Cols;
  static constexpr int width = 16 / sizeof(T);

  /// The scratch through which one row of each thread's sums goes to C.
  using Outgoing = Tile<T, threads_down, TileCols, width>;

public:
  static constexpr int step_depth = 1;
  static constexpr Index outgoing_bytes = Outgoing::bytes;

  /// The thread's factors for one step of k.
  struct Factors {
    Pack<T, width> a[Rows / width];
    Pack<T, width> b[Cols / width];
  };

  /// Eight threads across and the rest down, so that a lane group reads few distinct packs.
  KOKKOS_FORCEINLINE_FUNCTION explicit ThreadSums(int rank) {
    constexpr unsigned across = threads_across < 8 ? threads_across : 8;
    const auto thread = static_cast<unsigned>(rank);
    row_ = static_cast<int>(thread / across % threads_down) * width;
    col_ = static_cast<int>(thread / across / threads_down * across + thread % across) * width;
  }

  /// Both tiles have k down their rows.
  template <class A, class B>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Factors read(const A& a, const B& b, int k) const {
    Factors factors;
    COBBLE_UNROLL
    for (int i = 0; i < Rows / width; ++i) factors.a[i] = load_pack<width>(&a(k, row_ + i * width * threads_down));
    COBBLE_UNROLL
    for (int j = 0; j < Cols / width; ++j) factors.b[j] = load_pack<width>(&b(k, col_ + j * width * threads_across));
    return factors;
  }

  /// Columns run down and up, so that each multiply-add shares a factor with the one before.
  template <class Ring> KOKKOS_FORCEINLINE_FUNCTION void add(const Ring& ring, const Factors& factors) {
    COBBLE_UNROLL
    for (int j = 0; j < Cols; ++j) {
      COBBLE_UNROLL
      for (int step = 0; step < Rows; ++step) {
        const int i = j % 2 == 0 ? step : Rows - 1 - step;
        T& sum = sums_[i][j / width][j % width];
        sum = multiply_add(ring, factors.a[i / width][i % width], factors.b[j / width][j % width], sum);
      }
    }
  }

  /// All threads call it, once none reads `scratch`. The loop stays rolled, so that a kernel
  /// holds the code that finishes sums only once.
  template <class Team, class Params>
  KOKKOS_FORCEINLINE_FUNCTION void write(const Team& team, std::byte* scratch, const Params& params,
                                         const WorkTile& work) const {
    const Outgoing outgoing(reinterpret_cast<T*>(scratch));
    COBBLE_KEEP_ROLLED
    for (int turn = 0; turn < Rows; ++turn) {
      COBBLE_UNROLL
      for (int i = 0; i < Rows; ++i) {
        if (i != turn) continue;
        COBBLE_UNROLL
        for (int j = 0; j < Cols / width; ++j)
          store_pack(copy_of(sums_[i][j]), &outgoing(row_ / width, col_ + j * width * threads_across));
      }
      team.barrier();
      params.out.template write_tile<threads_down * threads_across>(
          work, outgoing, work.top + turn / width * width * threads_down + turn % width, work.left, width, team.rank());
      team.barrier();
    }
  }

private:
  KOKKOS_FORCEINLINE_FUNCTION static Pack<T, width> copy_of(Pack<T, width> sums) {
    COBBLE_UNROLL
    for (T& sum : sums.element) sum = copy_of_sum<true>(sum);
    return sums;
  }

  int row_ = 0;
  int col_ = 0;
  Pack<T, width> sums_[Rows][Cols / width] = {};
};

} // namespace cobble::detail
