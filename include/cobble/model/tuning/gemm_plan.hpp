#pragma once

// Chooses how a matrix product is cut for a device.

#include <cobble/model/tuning/gemm_tile.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

namespace cobble::model {

/// How a product is cut for a GPU.
struct GemmPlan {
  std::size_t tile = 0; ///< A position among the tiles offered.
  Index parts = 1;      ///< Into which k is cut, so that a small C still fills the device.
  double cycles = 0;    ///< The estimate by which it won.
};

} // namespace cobble::model

namespace cobble::detail {

/// A tile's measured multiply-adds a cycle on one unit, or else an estimate from its shape.
inline double speed_of(const model::GemmTile& tile, const model::GemmProblem& problem) {
  if (problem.aligned && tile.aligned_speed > 0) return tile.aligned_speed;
  if (tile.speed > 0) return tile.speed;
  // In multiply-adds, the cost of reading a word from scratch and of bringing one there.
  constexpr double scratch_cost = 1;
  constexpr double memory_cost = 8;
  constexpr double bytes_a_cycle = 512;
  const double useful = tile.rows * tile.cols;
  const double step = useful + scratch_cost * tile.threads() * (tile.thread_rows + tile.thread_cols) +
                      memory_cost * (tile.rows + tile.cols);
  return bytes_a_cycle / std::max(problem.word_bytes, 4) * useful / step;
}

/// The sums that one unit moves to or from memory in a cycle.
inline double sums_a_cycle(const model::GemmProblem& problem) { return 24.0 / std::max(problem.word_bytes, 4); }

/// The cycles of a second kernel that adds the parts.
inline double joining_cycles(const model::Device& device, const model::GemmProblem& problem, Index parts) {
  constexpr double cycles_for_a_launch = 7000;
  const double partial_sums = real(problem.m * problem.n) * real(problem.batches * (parts + 1));
  return parts == 1 ? 0 : cycles_for_a_launch + 2 * partial_sums / sums_a_cycle(problem) / std::max(device.units, 1);
}

/// The cycles that the busiest unit takes over `parts` parts of each tile, and then to join them.
inline double gemm_cycles(const model::Device& device, const model::GemmProblem& problem, const model::GemmTile& tile,
                          int resident, Index parts) {
  constexpr double groups_to_hide_latency = 8;
  constexpr double cycles_to_start = 1500; // Until a team's first slice has arrived.

  const Index units = std::max(device.units / tile.cluster, 1);
  const Index teams = ceil_div(problem.m, tile.rows) * ceil_div(problem.n, tile.cols) * problem.batches * parts;
  const Index turns = std::max<Index>(ceil_div(teams, units), 1);
  const double outputs = static_cast<double>(tile.rows) * tile.cols / tile.cluster;
  const double alone =
      outputs * static_cast<double>(round_up(ceil_div(problem.k, parts), tile.depth)) / speed_of(tile, problem);
  // A team has only its other stages in flight, which matters where they come from memory and serve few others.
  constexpr double cycles_to_arrive = 2400;
  const bool streams = real(problem.m + problem.n) * real(problem.k) * real(problem.batches) * problem.word_bytes >
                           real(device.last_cache) &&
                       std::min(problem.m, problem.n) <= std::max(tile.rows, tile.cols);
  const double waiting = streams ? static_cast<double>(ceil_div(problem.k, parts * tile.depth)) * cycles_to_arrive /
                                       std::max(tile.stages - 1, 1)
                                 : 0;
  const auto wave = [&](Index together) {
    // A unit with too few lane groups runs below the tile's speed, but less so than in proportion.
    const double groups = static_cast<double>(together * tile.threads()) / tile.cluster / device.lanes;
    const double full =
        std::min(groups_to_hide_latency, static_cast<double>(resident * tile.threads()) / tile.cluster / device.lanes);
    const double slowdown = groups >= full ? 1 : 0.7 + 0.3 * full / groups;
    const double busy = static_cast<double>(together) * (alone * slowdown + outputs / sums_a_cycle(problem));
    return together == 0 ? 0 : cycles_to_start + std::max(busy, waiting);
  };
  const Index full_waves = turns / resident;
  return static_cast<double>(full_waves) * wave(resident) + wave(turns % resident) +
         joining_cycles(device, problem, parts);
}

} // namespace cobble::detail

namespace cobble::model {

/// The tile and number of parts that should finish first on a GPU. Large tiles move less for each multiply-add;
/// small ones waste less at the edges and leave fewer units idle.
inline GemmPlan plan_gemm(const Device& device, const GemmProblem& problem, std::span<const GemmTile> tiles,
                          Index most_parts = 1 << 16) {
  GemmPlan best{tiles.size(), 1, std::numeric_limits<double>::max()};
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const GemmTile& tile = tiles[i];
    if (std::min({tile.depth, tile.stages, tile.thread_rows, tile.thread_cols, tile.cluster}) < 1 || tile.threads() < 1)
      detail::fail("model::plan_gemm", "tile ", i, " has no threads, or an extent below 1");
    int resident = occupancy(device, tile.footprint(problem.word_bytes)).teams;
    if (tile.teams_per_unit > 0) resident = std::min(resident, tile.teams_per_unit);
    if (resident == 0) continue;

    const auto consider = [&](Index parts) {
      if (parts < 1 || parts > most_parts || (parts > 1 && parts * tile.depth > problem.k)) return;
      // Planning would otherwise be a fifth of a small product's time.
      if (detail::joining_cycles(device, problem, parts) >= best.cycles) return;
      const double cycles = detail::gemm_cycles(device, problem, tile, resident, parts);
      // Parts take memory, so they must win clearly.
      if (cycles * (parts > 1 ? 1.02 : 1) < best.cycles) best = {i, parts, cycles};
    };
    // A few parts can even out the last wave; many are for an output that does not fill the first.
    const Index outputs =
        detail::ceil_div(problem.m, tile.rows) * detail::ceil_div(problem.n, tile.cols) * problem.batches;
    const auto filling = [&](Index turns) { return device.units / tile.cluster * turns / std::max<Index>(outputs, 1); };
    constexpr Index few = 4;
    for (Index parts = 1; parts <= few; ++parts) consider(parts);
    for (const Index parts : {filling(1) / 4, filling(1) / 2, filling(1), filling(resident)})
      if (parts > few) consider(parts);
  }
  if (best.tile == tiles.size())
    detail::fail("model::plan_gemm", "none of the ", tiles.size(), " tiles fits device '", device.name,
                 "' with words of ", problem.word_bytes, " bytes");
  return best;
}

/// The position among `tiles` of the one that should finish first with k in one part.
inline std::size_t choose_gemm_tile(const Device& device, const GemmProblem& problem, std::span<const GemmTile> tiles) {
  return plan_gemm(device, problem, tiles, 1).tile;
}

/// Blocks for a CPU whose micro-kernel keeps `thread_rows` x `thread_cols` of C in registers: a strip of A
/// takes a quarter of the first cache while a block of B streams past it from half of the unit's scratch.
inline GemmTile choose_gemm_blocks(const Device& device, const GemmProblem& problem, int thread_rows, int thread_cols) {
  if (std::min({thread_rows, thread_cols, problem.word_bytes}) < 1)
    detail::fail("model::choose_gemm_blocks", "a micro-kernel cannot be ", thread_rows, " x ", thread_cols,
                 " words of ", problem.word_bytes, " bytes");
  const auto even_share = [](Index extent, Index most, Index multiple) {
    const Index shares = detail::ceil_div(std::max<Index>(extent, 1), std::max(most / multiple, Index{1}) * multiple);
    return static_cast<int>(detail::round_up(detail::ceil_div(std::max<Index>(extent, 1), shares), multiple));
  };
  constexpr Index most_rows = 1032; // Or columns. Past this, packing is already under a thousandth of the work.
  const int depth = even_share(problem.k, device.first_cache / 4 / problem.word_bytes / thread_rows, 1);
  const int cols =
      even_share(problem.n, std::min(most_rows, device.scratch_per_unit / 2 / problem.word_bytes / depth), thread_cols);
  const Index side_by_side =
      detail::ceil_div(std::max<Index>(problem.n, 1), cols) * std::max<Index>(problem.batches, 1);
  const Index rows_for_all_units =
      detail::ceil_div(problem.m, detail::ceil_div(std::max(device.units, 1), side_by_side));
  const int rows =
      even_share(problem.m, std::min(most_rows, detail::round_up(rows_for_all_units, thread_rows)), thread_rows);
  return {rows, cols, depth, thread_rows, thread_cols, 1};
}

/// How a product is cut for a CPU.
struct HostGemmPlan {
  GemmTile tile;        ///< What one thread takes at a time.
  Index block_cols = 1; ///< The columns of B that it keeps in its scratch.
  Index parts = 1;      ///< Into which k is cut.
};

/// Joins those blocks side by side, as far as that still gives each unit an even share.
inline HostGemmPlan plan_host_gemm(const Device& device, const GemmProblem& problem, int thread_rows, int thread_cols) {
  constexpr Index most_cols = 1024;
  constexpr Index small_output = 128 * 128;
  constexpr Index least_part = 4096;
  const Index units = std::max(device.units, 1);
  // Threads that shared a small C would each read the whole of a long operand.
  if (units > 1 && problem.m * problem.n * problem.batches <= small_output && problem.k >= 2 * least_part) {
    Device one_unit = device;
    one_unit.units = 1;
    const GemmTile tile = choose_gemm_blocks(one_unit, problem, thread_rows, thread_cols);
    return {tile, tile.cols, std::min(units, problem.k / least_part)};
  }
  const GemmTile block = choose_gemm_blocks(device, problem, thread_rows, thread_cols);
  const Index across = detail::ceil_div(problem.n, block.cols);
  const Index down = detail::ceil_div(problem.m, block.rows) * problem.batches;
  const auto busiest = [&](Index joined) {
    return detail::ceil_div(down * detail::ceil_div(across, joined), units) * joined;
  };
  Index joined = std::max<Index>(std::min(across, most_cols / block.cols), 1);
  while (joined > 1 && 16 * busiest(joined) > 17 * busiest(1)) --joined;
  HostGemmPlan plan{block, block.cols, 1};
  plan.tile.cols *= static_cast<int>(joined);
  return plan;
}

} // namespace cobble::model
