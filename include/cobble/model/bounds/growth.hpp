#pragma once

// Orders of growth: how the least traffic scales, with every constant factor left out. They are not bounds, and a
// schedule may move less.

#include <cobble/model/tuning/problems.hpp>

#include <algorithm>
#include <cmath>

namespace cobble::detail {

inline double checked_fast_words(Index fast_words) {
  check_fast_words("model::growth", fast_words, 2, "a vertex");
  return real(fast_words);
}

inline double checked_work(const std::vector<Index>& extents) { return real(checked_volume("model::growth", extents)); }

} // namespace cobble::detail

namespace cobble::model::growth {

inline double matmul(Index m, Index n, Index k, Index fast_words) {
  return detail::checked_work({m, n, k}) / std::sqrt(detail::checked_fast_words(fast_words));
}

inline double fft(Index points, Index fast_words) {
  const double n = detail::checked_work({points});
  return n * std::log2(n) / std::log2(detail::checked_fast_words(fast_words));
}

inline double stencil(const StencilProblem& problem, Index fast_words) {
  return detail::real(detail::checked_cells("model::growth", problem)) * detail::real(problem.steps) /
         std::pow(detail::checked_fast_words(fast_words), 1 / static_cast<double>(problem.extents.size()));
}

inline double sort(Index items, Index fast_words) {
  return detail::checked_work({items, items}) / detail::checked_fast_words(fast_words);
}

inline double snake(Index rows, Index cols, Index fast_words) {
  const double vertices = detail::checked_work({rows, cols});
  return detail::checked_fast_words(fast_words) < detail::real(rows) ? vertices : detail::real(rows);
}

/// When words move only in blocks of `block_words`, of which fast memory holds at least two.
inline double transpose(Index m, Index n, Index fast_words, Index block_words) {
  const double words = detail::checked_work({m, n});
  const double block = detail::checked_work({block_words});
  detail::check_fast_words("model::growth", fast_words, 2 * block_words, "a pair of blocks");
  const double s = detail::real(fast_words);
  return words * std::log2(std::min({s, 1 + detail::real(std::min(m, n)), 1 + words / block})) /
         std::log2(1 + s / block);
}

} // namespace cobble::model::growth
