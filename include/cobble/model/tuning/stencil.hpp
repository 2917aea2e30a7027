#pragma once

// How many time steps of a stencil one trip to memory should serve. Each further step divides the traffic, but adds a
// radius to the halo that neighbouring tiles both compute, and more planes to keep.

#include <cobble/model/device/device.hpp>

#include <algorithm>

namespace cobble::detail {

/// The depth for a GPU tile of `rows` x `cols` cells that moves along a third axis; `rows` is 0 below rank 3. Each step
/// keeps `step_registers` of a thread's `registers`. It is 0 where even one step does not fit.
constexpr int fused_steps(int rows, int cols, int radius, int step_registers, int registers) {
  // Past a halo of a quarter of the tile, arithmetic grows faster than traffic shrinks.
  const int narrowest = rows > 0 ? std::min(rows, cols) : cols;
  const int by_halo = 2 * radius < narrowest / 2 ? std::max(narrowest / 8 / radius, 1) : 0;
  return std::min(by_halo, registers / std::max(step_registers, 1));
}

struct HostStencilTile {
  Index rows = 1;
  Index cols = 1;
  int steps = 1;
};

/// A CPU thread's tile, without its halo, for at most `steps` steps. Every step's planes stay in its scratch,
/// unless that would make the rows short or the halo thick, which costs more than the last cache does.
inline HostStencilTile choose_host_stencil_tile(const model::Device& device, int rank, int radius, int word_bytes,
                                                Index cols, Index steps) {
  const int deepest = std::max((rank == 3 ? 8 : 16) / radius, 1);
  HostStencilTile tile;
  tile.steps = static_cast<int>(ceil_div(steps, ceil_div(steps, deepest)));
  const Index halo = Index{2} * radius * tile.steps;
  const Index planes = Index{tile.steps} * (rank > 1 ? 2 * radius + 1 : 1);
  const Index plane_cells = device.scratch_per_unit * 3 / 4 / word_bytes / planes;
  const Index most_cols = std::max(rank == 3 ? 320 : std::min<Index>(plane_cells, 4096) - halo, 4 * halo);
  tile.cols = ceil_div(cols, ceil_div(cols, most_cols));
  if (rank == 3) tile.rows = std::max(plane_cells / (tile.cols + halo) - halo, 4 * halo);
  return tile;
}

} // namespace cobble::detail
