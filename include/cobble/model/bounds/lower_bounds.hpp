#pragma once

// Proven lower bounds on loads plus stores, in words, for `fast_words` (S) of fast memory. Each holds for every order
// of its DAG, with or without recomputation, and is at least the compulsory traffic. claims.hpp has their assumptions.
// Those of sums of products hold even if a multiply-add overwrites its sum, which the pebble game does not allow.

#include <cobble/model/tuning/problems.hpp>

#include <algorithm>
#include <cmath>

namespace cobble::detail {

/// Cut a game into stretches of `loads` loads. Each sees only those and the S words that it starts with, which allow
/// `most_work`. So all but the last of `work / most_work` stretches are full.
inline double least_loads(double work, double loads, double most_work) {
  return std::max(loads * (work / most_work - 1), 0.0);
}

/// The cells of all steps whose whole ancestry is clear of the boundary.
inline double cells_clear_of_boundary(const model::StencilProblem& problem) {
  const Index narrowest = *std::min_element(problem.extents.begin(), problem.extents.end());
  const Index steps = std::min(problem.steps, (narrowest - 1) / 2 / problem.radius);
  // Taking each run of steps at its last, and smallest, keeps the sum short and still a lower bound.
  const Index run = std::max<Index>(steps / 4096, 1);
  double cells = 0;
  for (Index step = run; step <= steps; step += run) {
    double clear = real(run);
    for (const Index extent : problem.extents) clear *= real(extent - 2 * problem.radius * step);
    cells += clear;
  }
  return cells;
}

} // namespace cobble::detail

namespace cobble::model {

/// For C (m x n) = A (m x k) B (k x n).
///
/// Smith, Lowery, Langou and van de Geijn (arXiv 1702.02017) prove that C += AB needs 2mnk/sqrt(S) - 2S
/// loads. C = AB saves at most mn of them and stores mn words, so that figure bounds its total too.
inline double matmul_bound(Index m, Index n, Index k, Index fast_words) {
  using detail::real;
  if (m < 0 || n < 0 || k < 0)
    detail::fail("model::matmul_bound", "extents cannot be negative, but are ", m, ", ", n, " and ", k);
  detail::check_fast_words("model::matmul_bound", fast_words, 3, "a multiply-add");
  if (m == 0 || n == 0) return 0;
  const double compulsory = real(m) * real(k) + real(k) * real(n) + real(m) * real(n);
  return std::max(compulsory, 2 * real(m) * real(n) * real(k) / std::sqrt(real(fast_words)) - 2 * real(fast_words));
}

/// For an m x n matrix times a vector. Beside the matrix, a stretch that moves 2S words meets at most 4S rows and
/// columns together, and so at most 4S^2 elements.
inline double matvec_bound(Index m, Index n, Index fast_words) {
  using namespace detail;
  const double elements = real(checked_volume("model::matvec_bound", {m, n}, 0));
  check_fast_words("model::matvec_bound", fast_words, 3, "a multiply-add");
  const double s = real(fast_words);
  return m == 0 ? 0 : elements + std::max(real(m + n), least_loads(elements, 2 * s, 4 * s * s));
}

/// An input and a weight meet once, so 2S of them allow S^2 multiply-adds. Also, the terms of one tap are a matrix
/// product, so a stretch does at most sqrt(taps) times what it could in the proof of `matmul_bound`.
inline double convolution_bound(const ConvolutionProblem& problem, Index fast_words) {
  using namespace detail;
  const ConvolutionSizes sizes("model::convolution_bound", problem);
  check_fast_words("model::convolution_bound", fast_words, 3, "a multiply-add");
  const double s = real(fast_words);
  const double work = real(sizes.multiply_adds);
  const double loads = std::max(real(sizes.inputs + sizes.weights), least_loads(work, s, s * s));
  return std::max(loads + real(sizes.outputs),
                  2 * work / std::sqrt(s * real(problem.filter_rows * problem.filter_cols)) - 2 * s);
}

/// For an m x n matrix: each word is loaded and stored.
inline double transpose_bound(Index m, Index n) {
  return 2 * detail::real(detail::checked_volume("model::transpose_bound", {m, n}, 0));
}

/// For `count` words: each is loaded, and one is stored.
inline double reduction_bound(Index count) {
  return detail::real(detail::checked_volume("model::reduction_bound", {count}, 0) + 1);
}

/// D words allow D log2 D vertices: a last stage adds at most twice the words of the poorer of the halves before it.
inline double fft_bound(Index points, Index fast_words) {
  using namespace detail;
  check_power_of_two("model::fft_bound", points);
  check_fast_words("model::fft_bound", fast_words, 3, "a butterfly");
  const double n = real(points);
  const double s = real(fast_words);
  return n + std::max(n, least_loads(n * std::log2(n), s, 2 * s * std::log2(2 * s)));
}

/// In d dimensions D words allow D^(1 + 1/d) / 2r cells. A step makes I <= D cells, which lie on at least
/// I^(1 - 1/d) lines along some axis (Loomis and Whitney), and each line loses 2r of the D words for good.
inline double stencil_bound(const StencilProblem& problem, Index fast_words) {
  using namespace detail;
  const double cells = real(checked_cells("model::stencil_bound", problem));
  check_fast_words("model::stencil_bound", fast_words, window_cells(problem) + 1, "a cell");
  const auto d = static_cast<double>(problem.extents.size());
  const double s = real(fast_words);
  const double most_cells = std::pow((d + 1) * s, 1 + 1 / d) / real(2 * problem.radius);
  return cells + std::max(cells, least_loads(cells_clear_of_boundary(problem), d * s, most_cells));
}

/// If every comparator swaps, the items follow disjoint paths of which each pair crosses once. D words lie on at most
/// D paths, and so allow D (D - 1) vertices.
inline double sort_bound(Index items, Index fast_words) {
  using namespace detail;
  checked_volume("model::sort_bound", {items}, 2);
  check_fast_words("model::sort_bound", fast_words, 3, "a comparator");
  const double n = real(items);
  const double s = real(fast_words);
  return n + std::max(n, least_loads(n * (n - 1), s, 2 * s * (2 * s - 1)));
}

/// A column ends before the next starts, and then all but S rows have no word in fast memory.
inline double snake_bound(Index rows, Index cols, Index fast_words) {
  using namespace detail;
  checked_volume("model::snake_bound", {rows, cols}, 2);
  check_fast_words("model::snake_bound", fast_words, 3, "a vertex");
  return real(2 * rows + (cols - 2) * std::max<Index>(rows - fast_words, 0));
}

} // namespace cobble::model
