#pragma once

// The transposition of bytes, which are too narrow to go through scratch one by one. A thread loads a square of 16 wide
// rows, turns it in its registers, and stores 16 wide columns.

#include <cobble/backend/pack.hpp>
#include <cobble/layout/tiled.hpp>

namespace cobble::detail {

template <class Exec, class T> struct ByteTranspose {
  static constexpr int side = 16;
  static constexpr int threads = 256;
  static constexpr int teams_per_unit = 2;
  static constexpr int tile_side = 16 * side;
  using Line = Pack<std::uint32_t, 4>;

  static bool takes(const CopyParams<T, T>& params) {
    const Axis& rows = params.axes.axis[0];
    const Axis& cols = params.axes.axis[params.read_axis()];
    const Axes rest = params.axes.without(params.read_axis()).without(0);
    return rows.stride.y == 1 && cols.stride.x == 1 &&
           (rows.extent | cols.extent | rows.stride.x | cols.stride.y) % side == 0 &&
           smaller(rows.extent, cols.extent) >= 4 * side && rest.steps_by(side, &Offsets::x, 0) &&
           rest.steps_by(side, &Offsets::y, 0) && starts_pack<side>(params.from) && starts_pack<side>(params.to);
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto place = matrices[team.index()];
    // Each 32 threads read runs of 64 bytes, and write runs of 128.
    const int rank = team.rank();
    const Index row = place.row + side * (rank % 8 + rank / 32 % 2 * 8);
    const Index col = place.col + side * (rank / 8 % 4 + rank / 64 * 4);
    if (row >= place.from.extent[0] || col >= place.from.extent[1]) return;
    Line lines[side];
    COBBLE_UNROLL
    for (int i = 0; i < side; ++i) lines[i] = with_bits_of<Line>(load_pack<side>(&place.from(row + i, col)));
    swap_blocks<1>(lines);
    swap_blocks<2>(lines);
    COBBLE_UNROLL
    for (int j = 0; j < side; ++j) {
      const Line column{lines[j % 4][j / 4], lines[4 + j % 4][j / 4], lines[8 + j % 4][j / 4],
                        lines[12 + j % 4][j / 4]};
      store_pack(with_bits_of<Pack<T, side>>(column), &place.to(row, col + j));
    }
  }

  /// In each square of twice Bytes, exchanges the two blocks that are off the diagonal.
  template <int Bytes> KOKKOS_FORCEINLINE_FUNCTION static void swap_blocks(Line (&lines)[side]) {
    constexpr std::uint32_t low = Bytes == 1 ? 0x00ff00ffU : 0x0000ffffU;
    COBBLE_UNROLL
    for (int n = 0; n < 4 * side; ++n) {
      if ((n / 4 & Bytes) != 0) continue;
      const std::uint32_t upper = lines[n / 4][n % 4];
      const std::uint32_t lower = lines[n / 4 + Bytes][n % 4];
      lines[n / 4][n % 4] = (upper & low) | (lower << 8 * Bytes & ~low);
      lines[n / 4 + Bytes][n % 4] = (upper >> 8 * Bytes & low) | (lower & ~low);
    }
  }

  TiledMatrices<T, T> matrices;
};

/// For views whose fastest axes differ. False unless they consist of whole, aligned squares.
template <class Exec, class T>
bool try_byte_transpose(const Call& call, const Exec& exec, const CopyParams<T, T>& params) {
  if constexpr (sizeof(T) == 1) {
    using Kernel = ByteTranspose<Exec, T>;
    if (!Kernel::takes(params)) return false;
    const Kernel kernel{{params, Kernel::tile_side, Kernel::tile_side}};
    run(call, exec,
        params.choice("cobble::transpose::bytes", "bytes in aligned squares", Kernel::tile_side, Kernel::tile_side),
        {.teams = kernel.matrices.tiles()}, kernel);
    return true;
  }
  return false;
}

} // namespace cobble::detail
