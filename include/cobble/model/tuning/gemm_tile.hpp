#pragma once

#include <cobble/base/error.hpp>
#include <cobble/model/device/occupancy.hpp>
#include <cobble/model/tuning/problems.hpp>

#include <algorithm>
#include <cmath>

namespace cobble::detail {

/// Tiles run down bands of this many, so that those that run together share their strips in the last cache.
inline constexpr Index gemm_band = 8;

} // namespace cobble::detail

namespace cobble::model {

/// C (m x n) = A (m x k) B (k x n), `batches` times.
struct GemmProblem {
  Index m = 0;          ///< The rows of A and C.
  Index n = 0;          ///< The columns of B and C.
  Index k = 0;          ///< The inner extent.
  int word_bytes = 4;   ///< Of an element of A or B.
  Index batches = 1;    ///< How many such products there are.
  bool aligned = false; ///< The rows or columns of A and B start on cache lines.
};

/// A team keeps `rows` x `cols` of C in registers, `thread_rows` x `thread_cols` to a thread, and holds
/// `stages` slices of A and B, each `depth` deep, in scratch.
struct GemmTile {
  int rows = 1;             ///< Of C, for a team.
  int cols = 1;             ///< Of C, for a team.
  int depth = 1;            ///< Of a slice, along k.
  int thread_rows = 1;      ///< Of C, for a thread.
  int thread_cols = 1;      ///< Of C, for a thread.
  int stages = 2;           ///< The slices that are held at once.
  int teams_per_unit = 0;   ///< The resident teams that the kernel is compiled for; 0 estimates its registers.
  double speed = 0;         ///< Measured multiply-adds a cycle on one unit; 0 estimates them from the shape.
  int cluster = 1;          ///< The units that share the tile, each with its own rows and a team of its own.
  double aligned_speed = 0; ///< In place of `speed` for an aligned problem, unless it is 0.

  /// Those of a team.
  [[nodiscard]] constexpr int threads() const { return rows / thread_rows * (cols / thread_cols); }

  /// The words that the team holds at once.
  [[nodiscard]] constexpr Index fast_words() const { return Index{rows} * cols + cluster * scratch_words(); }
  /// What the slices take.
  [[nodiscard]] constexpr Index scratch_words() const { return Index{stages} * depth * (rows / cluster + cols); }

  /// Registers are estimated: the sums, two slices of each operand, and 24 for addresses.
  [[nodiscard]] constexpr Footprint footprint(int word_bytes) const {
    const int words = thread_rows * thread_cols + 2 * (thread_rows + thread_cols);
    return {threads() / cluster, teams_per_unit > 0 ? 0 : words * std::max(word_bytes, 4) / 4 + 24,
            scratch_words() * word_bytes};
  }
};

/// Loads plus stores, in words, when each `rows` x `cols` block of C reads its strips of A and B once.
inline double gemm_traffic(const GemmProblem& problem, Index rows, Index cols) {
  if (rows < 1 || cols < 1) detail::fail("model::gemm_traffic", "a tile cannot be ", rows, " x ", cols);
  using detail::real;
  const double strips = real(problem.m) * real(detail::ceil_div(problem.n, cols)) +
                        real(problem.n) * real(detail::ceil_div(problem.m, rows));
  return (strips * real(problem.k) + real(problem.m) * real(problem.n)) * real(problem.batches);
}

/// The same count between memory and the last cache, of `cache_words`, when `together` tiles run at once. Each such
/// wave reads its strips once. Those of A are still there for the next wave of the band, if a whole wave's fit.
inline double gemm_memory_traffic(const GemmProblem& problem, Index rows, Index cols, Index together,
                                  Index cache_words) {
  using detail::real;
  if (rows < 1 || cols < 1 || together < 1)
    detail::fail("model::gemm_memory_traffic", "a wave cannot be ", together, " tiles of ", rows, " x ", cols);
  const double m = real(problem.m);
  const double n = real(problem.n);
  const double k = real(problem.k);
  const Index down = std::max<Index>(detail::ceil_div(problem.m, rows), 1);
  const Index across = std::max<Index>(detail::ceil_div(problem.n, cols), 1);
  const double height = real(std::min({detail::gemm_band, down, together}));
  const double width = real(together) / height;
  const double bands_at_once = std::max(width / real(across), 1.0);
  const double strips_of_a = k * std::min(m, height * bands_at_once * real(rows));
  const bool a_stays = strips_of_a + k * std::min(n, width * real(cols)) <= real(cache_words);
  const bool b_stays = strips_of_a + k * n <= real(cache_words);
  const double reads_of_a = a_stays ? 1 : std::max(real(across) / width, 1.0);
  const double reads_of_b = b_stays ? 1 : std::ceil(real(down) / height / bands_at_once);
  return (m * k * reads_of_a + k * n * reads_of_b + m * n) * real(problem.batches);
}

} // namespace cobble::model
