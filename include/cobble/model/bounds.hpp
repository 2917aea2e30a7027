#pragma once

#include <cobble/base/error.hpp>
#include <cobble/base/index.hpp>

#include <algorithm>
#include <cmath>

namespace cobble::model {

/// The least loads plus stores, in words, with which the classical algorithm can form the m x n product
/// C = AB of inner extent k, given `fast_words` (S) of fast memory.
///
/// Smith, Lowery, Langou and van de Geijn (arXiv 1702.02017) prove that C += AB needs 2mnk/sqrt(S) - 2S
/// loads. C = AB saves at most mn of them and stores mn words, so that figure bounds its total too. It is
/// raised to the compulsory traffic: each operand read once and the result written once.
inline double matmul_bound(Index m, Index n, Index k, Index fast_words) {
  if (m < 0 || n < 0 || k < 0)
    detail::fail("model::matmul_bound", "extents cannot be negative, but are ", m, ", ", n, " and ", k);
  if (fast_words < 3)
    detail::fail("model::matmul_bound", "a multiply-add needs 3 words of fast memory, but there are ", fast_words);
  if (m == 0 || n == 0) return 0;

  const auto rows = static_cast<double>(m);
  const auto cols = static_cast<double>(n);
  const auto depth = static_cast<double>(k);
  const auto fast = static_cast<double>(fast_words);
  const double compulsory = rows * depth + depth * cols + rows * cols;
  return std::max(compulsory, 2 * rows * cols * depth / std::sqrt(fast) - 2 * fast);
}

} // namespace cobble::model
