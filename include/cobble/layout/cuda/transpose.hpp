#pragma once

// The CUDA transposition. A store that covers part of a 32-byte sector costs L2 a fill from memory, so
// when the output's columns do not start on sectors, each slides its window of the tile up to one.

#include <cobble/backend/wide.hpp>
#include <cobble/layout/tiled.hpp>

#include <cstdint>

namespace cobble::detail {

inline constexpr int sector_bytes = 32;

/// A team writes Rows elements of each of Cols output columns, having read Slack more rows to slide in.
template <class From, class To, int Rows, int Cols, int Threads, int Slack> struct SlidingTranspose {
  static constexpr int threads = Threads;
  static constexpr int teams_per_unit = (Slack == 0 && sizeof(From) == 4 ? 2048 : 1536) / Threads;
  using Block = Tile<To, Rows + Slack, Cols>;
  static_assert(Threads % Rows == 0 && Threads % Cols == 0 && (Rows + Slack) * Cols % Threads == 0);

  __device__ void operator()(const Team<Kokkos::Cuda>& team) const {
    const auto place = matrices[team.index()];
    const Index top = place.row - Slack;
    const Inside has_row(top, place.from.extent[0], Block::rows);
    const Inside has_col(place.col, place.from.extent[1], Cols);
    const Block tile(team);
    const auto rank = static_cast<unsigned>(team.rank());
    {
      constexpr int step = Threads / Cols;
      const int row = rank / Cols;
      const int col = rank % Cols;
      const From* const source = place.from.data + (top + row) * place.from.stride[0] + place.col + col;
      From values[Block::rows / step] = {};
      COBBLE_UNROLL
      for (int i = 0; i < Block::rows / step; ++i)
        if (has_row(row + i * step) && has_col(col)) values[i] = source[i * step * place.from.stride[0]];
      COBBLE_UNROLL
      for (int i = 0; i < Block::rows / step; ++i) tile(row + i * step, col) = convert<To>(values[i]);
    }
    team.barrier();

    constexpr int step = Threads / Rows;
    To* const first_column = place.to.data + top + (place.col + rank / Rows) * place.to.stride[1];
    COBBLE_UNROLL
    for (int i = 0; i < Cols / step; ++i) {
      To* const column = first_column + i * step * place.to.stride[1];
      const int col = rank / Rows + i * step;
      const int row = rank % Rows + slide(column);
      if (has_row(row) && has_col(col)) column[row] = tile(row, col);
    }
  }

  /// The elements from `start` to the next sector.
  __device__ static int slide(const To* start) {
    if constexpr (Slack == 0) return 0;
    return static_cast<int>(-reinterpret_cast<std::uintptr_t>(start) % sector_bytes / sizeof(To));
  }

  TiledMatrices<From, To> matrices;
};

template <int Rows, int Cols, int Threads, int Slack, class From, class To>
void transpose_sliding(const Call& call, const Kokkos::Cuda& exec, const CopyJob<From, To>& job, const char* reason) {
  using Kernel = SlidingTranspose<From, To, Rows, Cols, Threads, Slack>;
  const Kernel kernel{{job, Rows, Cols, Slack}};
  Choice choice = job.choice("cobble::transpose::cuda", reason, Rows, Cols);
  choice.traffic_bytes += bytes_in<From>(job.axes.size()) * Slack / Rows;
  run(call, exec, choice, {.teams = kernel.matrices.tiles(), .scratch = Kernel::Block::bytes}, kernel);
}

template <class From, class To>
void transpose_tuned(const Call& call, const Kokkos::Cuda& exec, const CopyJob<From, To>& job) {
  constexpr int size = sizeof(To);
  if constexpr (size != 2 && size != 4 && size != 8) {
    transpose_portably(call, exec, job, "the CUDA kernel takes elements of 2, 4 or 8 bytes");
  } else if (job.axes.axis[0].stride.y != 1 || job.axes.axis[job.read_axis()].stride.x != 1) {
    transpose_portably(call, exec, job, "the CUDA kernel needs a unit stride in each view");
  } else if (constexpr int sector = sector_bytes / size;
             starts_pack<sector>(job.to) && job.axes.steps_by(sector, &Offsets::y, 1)) {
    transpose_sliding<64, 256 / size, 512, 0>(call, exec, job, "the output's columns start on sectors");
  } else {
    transpose_sliding<64, 512 / size, 512, sector == 4 ? 8 : sector>(call, exec, job,
                                                                     "the output's columns slide to start on sectors");
  }
}

} // namespace cobble::detail
