#pragma once

// The CUDA transposition. When the output's columns do not start on sectors, each slides its window of the
// tile up to one.

#include <cobble/backend/pack.hpp>
#include <cobble/layout/tiled.hpp>

#include <cstdint>

namespace cobble::detail {

/// A team writes Rows elements of each of Cols output columns, having read Slack more rows to slide in.
template <class From, class To, int Rows, int Cols, int Threads, int Slack> struct SlidingTranspose {
  static constexpr int threads = Threads;
  static constexpr int teams_per_unit = (Slack == 0 && sizeof(From) == 4 ? 2048 : 1536) / Threads;
  using Block = Tile<To, Rows + Slack, Cols>;
  static_assert(Threads % Rows == 0 && Threads % Cols == 0 && (Rows + Slack) * Cols % Threads == 0);

  __device__ void operator()(const Team<Kokkos::Cuda>& team) const {
    const auto place = matrices[team.index()];
    const Origin origin{place.row - Slack, place.col};
    const Block tile(team);
    with_edge_test<Block::rows, Cols>(place.from, origin, [&](auto is_inside) {
      const auto rank = static_cast<unsigned>(team.rank());
      read(place.from, origin, rank / Cols, rank % Cols, tile, is_inside);
      team.barrier();
      write(tile, rank % Rows, rank / Rows, origin, place.to, is_inside);
    });
  }

  template <class Test>
  __device__ __forceinline__ static void read(const Matrix<const From>& from, Origin origin, int row, int col,
                                              const Block& tile, Test is_inside) {
    constexpr int step = Threads / Cols;
    const From* source = from.data + (origin.row + row) * from.stride[0] + origin.col + col;
    From values[Block::rows / step] = {};
    COBBLE_UNROLL
    for (int i = 0; i < Block::rows / step; ++i, source += step * from.stride[0])
      if (is_inside(row + i * step, col)) values[i] = *source;
    COBBLE_UNROLL
    for (int i = 0; i < Block::rows / step; ++i) tile(row + i * step, col) = convert<To>(values[i]);
  }

  template <class Test>
  __device__ __forceinline__ static void write(const Block& tile, int row, int col, Origin origin, const Matrix<To>& to,
                                               Test is_inside) {
    constexpr int step = Threads / Rows;
    To* column = to.data + origin.row + (origin.col + col) * to.stride[1];
    COBBLE_UNROLL
    for (int i = 0; i < Cols / step; ++i, column += step * to.stride[1])
      if (const int slid = row + slide(column); is_inside(slid, col + i * step))
        column[slid] = tile(slid, col + i * step);
  }

  /// The elements from `start` to the next sector.
  __device__ static int slide(const To* start) {
    if constexpr (Slack == 0) return 0;
    return static_cast<int>(-reinterpret_cast<std::uintptr_t>(start) % sector_bytes / sizeof(To));
  }

  TiledMatrices<From, To> matrices;
};

template <int Rows, int Cols, int Threads, int Slack, class From, class To>
Declined transpose_sliding(const Call& call, const Kokkos::Cuda& exec, const CopyParams<From, To>& params,
                           const char* reason) {
  if (!fills_tiles(params, Rows, Cols, Slack)) return "the views do not fill the CUDA kernel's tiles";
  using Kernel = SlidingTranspose<From, To, Rows, Cols, Threads, Slack>;
  const Kernel kernel{{params, Rows, Cols, Slack}};
  Choice choice = params.choice("cobble::transpose::cuda", reason, Rows, Cols);
  choice.traffic_bytes += bytes_in<From>(params.axes.size()) * Slack / Rows;
  run(call, exec, choice, {.teams = kernel.matrices.tiles(), .scratch = Kernel::Block::bytes}, kernel);
  return nullptr;
}

template <class From, class To>
Declined transpose_tuned(const Call& call, const Kokkos::Cuda& exec, const CopyParams<From, To>& params) {
  constexpr int size = sizeof(To);
  if constexpr (size == 2 || size == 4 || size == 8) {
    if (params.axes.axis[0].stride.y != 1 || params.axes.axis[params.read_axis()].stride.x != 1)
      return "the CUDA kernel needs a stride of 1 in each view";
    if (writes_whole_sectors(params))
      return transpose_sliding<64, 256 / size, 512, 0>(call, exec, params, "the output's columns start on sectors");
    return transpose_sliding<64, 256 / size, 256, (size == 2 ? 16 : 8)>(
        call, exec, params, "the output's columns slide to start on sectors");
  } else {
    return "the CUDA kernel takes elements of 2, 4 or 8 bytes";
  }
}

} // namespace cobble::detail
