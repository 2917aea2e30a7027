#pragma once

#include <cobble/base/error.hpp>
#include <cobble/model/occupancy.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

namespace cobble::model {

/// C (m x n) = A (m x k) B (k x n).
struct GemmProblem {
  Index m = 0;
  Index n = 0;
  Index k = 0;
  int word_bytes = 4;
};

/// A team keeps `rows` x `cols` of C in registers, `thread_rows` x `thread_cols` to a thread, and holds
/// `stages` slices of A and B, each `depth` deep, in scratch.
struct GemmTile {
  int rows = 1;
  int cols = 1;
  int depth = 1;
  int thread_rows = 1;
  int thread_cols = 1;
  int stages = 2;

  [[nodiscard]] constexpr int threads() const { return rows / thread_rows * (cols / thread_cols); }

  /// The words that the team holds at once.
  [[nodiscard]] constexpr Index fast_words() const { return Index{rows} * cols + scratch_words(); }
  [[nodiscard]] constexpr Index scratch_words() const { return Index{stages} * depth * (rows + cols); }

  /// Registers are estimated: the sums, two slices of each operand, and 24 for addresses.
  [[nodiscard]] constexpr Footprint footprint(int word_bytes) const {
    const int words = thread_rows * thread_cols + 2 * (thread_rows + thread_cols);
    return {threads(), words * std::max(word_bytes, 4) / 4 + 24, scratch_words() * word_bytes};
  }
};

/// Loads plus stores, in words, when each `rows` x `cols` block of C reads its strips of A and B once.
inline double gemm_traffic(const GemmProblem& problem, Index rows, Index cols) {
  if (rows < 1 || cols < 1) detail::fail("model::gemm_traffic", "a tile cannot be ", rows, " x ", cols);
  const auto real = [](Index value) { return static_cast<double>(value); };
  const double strips = real(problem.m) * real(detail::ceil_div(problem.n, cols)) +
                        real(problem.n) * real(detail::ceil_div(problem.m, rows));
  return strips * real(problem.k) + real(problem.m) * real(problem.n);
}

/// The position among `tiles` of the one that should finish first. Large tiles move less for each
/// multiply-add; small ones waste less at the edges and leave fewer units idle.
inline std::size_t choose_gemm_tile(const Device& device, const GemmProblem& problem, std::span<const GemmTile> tiles) {
  // In multiply-adds, the cost of reading a word from scratch and of bringing one there.
  constexpr double scratch_cost = 1;
  constexpr double memory_cost = 8;
  constexpr double groups_to_hide_latency = 8;

  std::size_t best = tiles.size();
  double best_time = std::numeric_limits<double>::max();
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const GemmTile& tile = tiles[i];
    if (std::min({tile.depth, tile.stages, tile.thread_rows, tile.thread_cols}) < 1 || tile.threads() < 1)
      detail::fail("model::choose_gemm_tile", "tile ", i, " has no threads, or an extent below 1");
    const int resident = occupancy(device, tile.footprint(problem.word_bytes)).teams;
    if (resident == 0) continue;

    const Index teams = detail::ceil_div(problem.m, tile.rows) * detail::ceil_div(problem.n, tile.cols);
    const Index turns = std::max<Index>(detail::ceil_div(teams, std::max(device.units, 1)), 1);
    const double step = tile.rows * tile.cols + scratch_cost * tile.threads() * (tile.thread_rows + tile.thread_cols) +
                        memory_cost * (tile.rows + tile.cols);
    const double groups = static_cast<double>(std::min<Index>(resident, turns) * tile.threads()) / device.lanes;
    const double time = static_cast<double>(turns) * step / std::min(1.0, groups / groups_to_hide_latency);
    if (time < best_time) {
      best = i;
      best_time = time;
    }
  }
  if (best == tiles.size())
    detail::fail("model::choose_gemm_tile", "none of the ", tiles.size(), " tiles fits device '", device.name,
                 "' with words of ", problem.word_bytes, " bytes");
  return best;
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
  constexpr Index most_rows = 1024; // Past this, packing B is already under a thousandth of the work.
  const int depth = even_share(problem.k, device.first_cache / 4 / problem.word_bytes / thread_rows, 1);
  const int cols = even_share(problem.n, device.scratch_per_unit / 2 / problem.word_bytes / depth, thread_cols);
  const Index rows_for_all_units = detail::ceil_div(
      problem.m, detail::ceil_div(std::max(device.units, 1), detail::ceil_div(std::max<Index>(problem.n, 1), cols)));
  const int rows =
      even_share(problem.m, std::min(most_rows, detail::round_up(rows_for_all_units, thread_rows)), thread_rows);
  return {rows, cols, depth, thread_rows, thread_cols, 1};
}

} // namespace cobble::model
