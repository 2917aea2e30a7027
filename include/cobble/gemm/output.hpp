#pragma once

#include <cobble/backend/pack.hpp>
#include <cobble/gemm/finish.hpp>
#include <cobble/gemm/operands.hpp>
#include <cobble/gemm/work_tiles.hpp>
#include <cobble/view/matrices.hpp>

namespace cobble::detail {

/// A wide store wants neighbouring registers. Adding zero makes a copy for it, which leaves the compiler free to keep
/// the sums where they have no bank conflicts with the factors: that is worth 2% to 8%.
template <bool Copies, class T> KOKKOS_FORCEINLINE_FUNCTION T copy_of_sum(T sum) {
  if constexpr (Copies && (std::same_as<T, float> || std::same_as<T, Kokkos::complex<float>>)) sum += T{};
  return sum;
}

/// Where sums of type Total go: through `finish` to C or, when k is cut in splits, as they are to `partial`.
template <class SumType, class C, class Finish> struct GemmOutput {
  using Total = SumType;
  using Element = C;
  static constexpr bool has_epilogue = requires(const Finish& last) { last.function; };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Matrix<Total> partial_sums(Index batch, Index split) const {
    return {partial + (batch * splits + split) * c.first.size(), {c.rows(), c.cols()}, {c.cols(), 1}};
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_whole(Index batch, Index i, Index j, const Total& sum) const {
    C& element = c[batch](i, j);
    element = finish(sum, element, batch, i, j);
  }

  /// `i` and `j` must lie inside C.
  KOKKOS_FORCEINLINE_FUNCTION void write(const WorkTile& work, Index i, Index j, const Total& sum) const {
    if (splits > 1) {
      partial_sums(work.batch, work.split)(i, j) = sum;
    } else {
      write_whole(work.batch, i, j, sum);
    }
  }

  /// Writes a tile of sums in scratch, whose rows are `row_step` apart in C, dropping what lies outside C. Each of
  /// `Threads` threads calls it with its `rank`. The tile's rows must start packs of 16 bytes.
  template <int Threads, class Tile>
  KOKKOS_FORCEINLINE_FUNCTION void write_tile(const WorkTile& work, const Tile& tile, Index top, Index left,
                                              int row_step, int rank) const {
    const Block block{work.batch, top, left, row_step, rank};
    if (splits > 1) return write_block<Threads>(partial_sums(work.batch, work.split), Keep{}, tile, block);
    write_block<Threads>(c[work.batch], finish, tile, block);
  }

  Matrices<C> c;
  Finish finish;
  Total* partial = nullptr;
  Index splits = 1;
  Index* tickets = nullptr; ///< One for each tile of C, if the last of its teams adds the splits.

private:
  struct Block {
    Index batch, top, left;
    int row_step, rank;
  };

  template <class T>
  static constexpr int widest = sizeof(Total) < 16 && sizeof(T) <= sizeof(Total) ? 16 / sizeof(Total) : 1;

  template <int Threads, class T, class Last, class Tile>
  KOKKOS_FORCEINLINE_FUNCTION static void write_block(const Matrix<T>& to, const Last& last, const Tile& tile,
                                                      const Block& block) {
    constexpr int width = Threads > 1 && Number<T> && Number<Total> ? smaller(widest<T>, Tile::cols) : 1;
    if constexpr (width > 1) {
      if (has_packed_rows<width>(to)) return write_packs<Threads, width>(to, last, tile, block);
    }
    if constexpr (width > 2 && sizeof(T) <= 2) {
      if (has_packed_rows<2>(to)) return write_packs<Threads, 2>(to, last, tile, block);
    }
    // With this test in its loop, a single element takes twice the instructions. The rarer loop is kept short.
    if (Threads > 1 && last.reads_c()) return write_packs<Threads, 1, 2>(to, last, tile, block);
    write_packs<Threads, 1>(to, last, tile, block);
  }

  template <int Threads, int Width, int Unrolled = 4, class T, class Last, class Tile>
  KOKKOS_FORCEINLINE_FUNCTION static void write_packs(const Matrix<T>& to, const Last& last, const Tile& tile,
                                                      const Block& block) {
    constexpr unsigned across = smaller(Tile::cols / Width, Threads);
    constexpr int down = Threads / across;
    const int rows = static_cast<int>(clamped<Index>(to.extent[0] - block.top, 0, Tile::rows * block.row_step));
    const int cols = static_cast<int>(clamped<Index>(to.extent[1] - block.left, 0, Tile::cols));
    const auto rank = static_cast<unsigned>(block.rank);
    COBBLE_KEEP_ROLLED
    for (int col = static_cast<int>(rank % across) * Width; col < cols; col += across * Width) {
      auto row = static_cast<int>(rank / across);
      Index offset = (block.top + row * block.row_step) * to.stride[0] + (block.left + col) * to.stride[1];
      COBBLE_UNROLL_BY(Unrolled)
      for (; row * block.row_step < rows; row += down, offset += down * block.row_step * to.stride[0]) {
        const Pack<Total, Width> sums = load_pack<Width>(&tile(row, col));
        Pack<T, Width> values{};
        if (last.reads_c()) values = load_pack<Width>(to.data + offset);
        COBBLE_UNROLL
        for (int j = 0; j < Width; ++j)
          values[j] = last(sums[j], values[j], block.batch, block.top + row * block.row_step, block.left + col + j);
        store_pack(values, to.data + offset);
      }
    }
  }
};

} // namespace cobble::detail
