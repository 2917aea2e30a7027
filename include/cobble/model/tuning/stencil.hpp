#pragma once

// A stencil's tiles, and how many time steps one trip to memory should serve. Each further step divides the traffic,
// but adds a radius to the halo that neighbouring tiles both compute, and more planes to keep.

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

/// A team that makes one step from planes in scratch. Its threads are `across` wide, and each has a patch of
/// planes x rows x cols cells.
struct RingShape {
  [[nodiscard]] constexpr int tile_rows() const { return threads / across * rows; }
  [[nodiscard]] constexpr int tile_cols() const { return across * cols; }
  [[nodiscard]] constexpr int slots(int rank, int radius) const {
    return rank == 3 ? 2 * radius + (ahead + 1) * planes : 1;
  }

  /// At most, for cells of `bytes` in all whose rows are padded by up to `pack` cells.
  [[nodiscard]] constexpr Index scratch(int rank, int radius, Index bytes, int pack) const {
    return bytes * slots(rank, radius) * (tile_rows() + (rank > 1 ? 2 * radius : 0)) *
           (tile_cols() + 2 * round_up(radius, pack));
  }

  int threads = 1;
  int across = 1;
  int planes = 1;
  int rows = 1;
  int cols = 1;
  int ahead = 1; ///< The patches' worth of planes that are on their way.
  int teams_per_unit = 1;
};

/// The planes along z, a multiple of `step`, that each of `tiles` makes before another team takes over. Short segments
/// fill the last wave of the `resident` teams, but each starts with a halo and an empty pipeline.
inline Index segment_length(Index planes, Index tiles, Index resident, int radius, int step) {
  constexpr Index longest = 1 << 20;
  Index best = 0;
  Index least_time = 0;
  const Index first_wave = ceil_div(tiles * ceil_div(planes, longest), resident);
  for (Index waves = first_wave; waves < first_wave + 16; ++waves) {
    const Index length = round_up(ceil_div(planes, waves * resident / tiles), step);
    const Index time = waves * (length + radius + 2 * step);
    if (best == 0 || time < least_time) best = length, least_time = time;
  }
  return best;
}

/// Threads that read their neighbours through the caches, and make a few cells each along z, or in rank 1 along x.
struct DirectShape {
  int cells = 1; ///< Of a thread.
  int teams_per_unit = 2;
};

struct DirectPlan {
  Index cols;      ///< Of a strip, whose rows share their neighbours in a team's first cache.
  Index rows;      ///< Of a band, whose planes stay in the last cache while they are needed.
  Index ahead = 0; ///< How many planes early, or in rank 1 cells, that cache is asked for one.
};

/// For threads with so many `cells`, of `bytes` in all inputs. Measured on Hopper.
inline DirectPlan plan_direct_stencil(const model::Device& device, const Index (&extent)[3], int rank, int radius,
                                      int cells, Index bytes, bool is_dense) {
  DirectPlan plan{extent[2], extent[1]};
  if (!is_dense) return plan;
  const Index strip = std::max(device.lanes, 32);
  const bool leaves_few_lanes_idle = 15 * round_up(extent[2], strip) <= 16 * extent[2];
  if (rank > 1 && leaves_few_lanes_idle) plan.cols = strip;
  // The lightest stencils are bound by the requests to the last cache, which unaligned strips and prefetches add to.
  if (rank == 2 && radius == 1 && extent[2] % 8 != 0) return {extent[2], extent[1]};

  const Index rows_in_cache = device.last_cache / 6 / (2 * (radius + cells) * extent[2] * bytes);
  const Index bands = ceil_div(extent[1], std::max<Index>(rows_in_cache, 32 * radius));
  plan.rows = ceil_div(extent[1], bands);

  const Index plane_bytes = rank == 1 ? bytes : plan.rows * extent[2] * bytes;
  if (4 * extent[0] * extent[1] * extent[2] * bytes > device.last_cache)
    plan.ahead = ceil_div(device.last_cache / (rank == 1 ? 12 : rank == 2 ? 24 : 48), plane_bytes) + radius + cells;
  return plan;
}

/// A CPU's stencil: the extents and radii along z, y and x, and the bytes of a cell in all inputs.
struct HostStencilProblem {
  Index extent[3];
  int radius[3];
  Index cell_bytes;
  int threads;

  static constexpr Index tiny = 4096; ///< So few cells take less time than waking the other threads.
  [[nodiscard]] bool is_tiny() const { return extent[0] * extent[1] * extent[2] <= tiny; }
};

struct HostStencilTile {
  [[nodiscard]] Index count(const HostStencilProblem& problem, int axis) const {
    return ceil_div(problem.extent[axis], extent[axis]);
  }
  [[nodiscard]] Index count(const HostStencilProblem& problem) const {
    return count(problem, 0) * count(problem, 1) * count(problem, 2);
  }

  Index extent[3];
};

/// A CPU thread's tile, without its halo, for a pass of `steps`. Every step's planes stay in its scratch, unless that
/// would make the rows short or the halo thick, which costs more than the last cache does.
inline HostStencilTile choose_host_stencil_tile(const model::Device& device, const HostStencilProblem& problem,
                                                Index steps) {
  const Index* const extent = problem.extent;
  if (problem.is_tiny()) return {{extent[0], extent[1], extent[2]}};
  const auto halo = [&](int axis) { return 2 * problem.radius[axis] * steps; };
  const auto evened = [&](int axis, Index most) {
    return even_part(extent[axis], std::max({most, 4 * halo(axis), Index{1}}));
  };
  const Index planes = problem.radius[0] > 0 ? steps * (2 * problem.radius[0] + 1) : 3;
  const Index plane_cells = device.scratch_per_unit * 3 / 4 / problem.cell_bytes / planes;
  const bool is_stacked = problem.radius[0] > 0 && problem.radius[1] > 0;
  const Index longest_row =
      is_stacked ? 320 : std::min<Index>(plane_cells / std::min(extent[1], extent[2]), 4096) - halo(2);
  HostStencilTile tile{{extent[0], 1, evened(2, extent[1] > extent[2] && !is_stacked ? extent[2] : longest_row)}};
  tile.extent[1] = evened(1, std::max(plane_cells / (tile.extent[2] + halo(2)) - halo(1), is_stacked ? 1 : Index{32}));
  // Cut z only as far as the threads need, since each segment starts with a halo of planes.
  const Index segments = ceil_div(problem.threads > 1 ? 4 * problem.threads : 1, tile.count(problem));
  const Index rounds =
      std::max<Index>(std::min(segments, extent[0] / std::max<Index>(4 * halo(0), 1)) / problem.threads, 1);
  tile.extent[0] = ceil_div(extent[0], segments < problem.threads ? segments : rounds * problem.threads);
  return tile;
}

/// The steps of a CPU's pass: as many as leave the halo along z an eighth of a thread's segment on either side.
inline int host_fused_steps(const model::Device& device, const HostStencilProblem& problem, Index steps) {
  if (problem.is_tiny() && problem.radius[0] == 0) return static_cast<int>(std::min<Index>(steps, 1 << 20));
  Index depth = std::max((problem.radius[0] > 0 && problem.radius[1] > 0 ? 8 : 16) / problem.radius[2], 1);
  while (depth > 1 && choose_host_stencil_tile(device, problem, depth).extent[0] < 8 * problem.radius[0] * depth)
    depth /= 2;
  return static_cast<int>(even_part(steps, depth));
}

} // namespace cobble::detail
