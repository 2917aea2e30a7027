#pragma once

// The problems that need more than a few numbers, and the checks that all problems share.

#include <cobble/base/error.hpp>
#include <cobble/base/index.hpp>

#include <algorithm>
#include <vector>

namespace cobble::model {

/// `filters` images of `rows` x `cols`, each the sum over `channels` of a correlation with no padding.
struct ConvolutionProblem {
  Index rows = 1;        ///< Of an output image.
  Index cols = 1;        ///< Of an output image.
  Index filter_rows = 1; ///< The taps down a filter.
  Index filter_cols = 1; ///< The taps across it.
  Index channels = 1;    ///< The input images.
  Index filters = 1;     ///< The output images.
};

/// Each step makes every cell from itself and from those within `radius` along each axis.
struct StencilProblem {
  std::vector<Index> extents; ///< Of the grid.
  Index steps = 1;            ///< In time.
  Index radius = 1;           ///< In cells.
};

} // namespace cobble::model

namespace cobble::detail {

inline double real(Index value) { return static_cast<double>(value); }

/// The product of extents that are each at least `least`. It is below 2^60, so a few such can be added.
inline Index checked_volume(const char* call, const std::vector<Index>& extents, Index least = 1) {
  constexpr Index most = Index{1} << 60;
  Index volume = 1;
  Index of_nonzero = 1;
  for (const Index extent : extents) {
    if (extent < least)
      fail(call, "an extent is ", extent, ", but ",
           least == 0 ? "cannot be negative" : join("must be at least ", least));
    if (extent > (most - 1) / of_nonzero) fail(call, "the extents overflow: their product must be below 2^60");
    of_nonzero *= extent > 0 ? extent : 1;
    volume *= extent;
  }
  return volume;
}

struct ConvolutionSizes {
  ConvolutionSizes(const char* call, const model::ConvolutionProblem& p)
      : multiply_adds(checked_volume(call, {p.rows, p.cols, p.filter_rows, p.filter_cols, p.channels, p.filters})),
        inputs((p.rows + p.filter_rows - 1) * (p.cols + p.filter_cols - 1) * p.channels),
        weights(p.filter_rows * p.filter_cols * p.channels * p.filters), outputs(p.rows * p.cols * p.filters) {}

  Index multiply_adds;
  Index inputs;
  Index weights;
  Index outputs;
};

inline Index checked_cells(const char* call, const model::StencilProblem& problem) {
  if (problem.extents.empty() || problem.steps < 1 || problem.radius < 1)
    fail(call, "a stencil cannot have ", problem.extents.size(), " axes, ", problem.steps, " steps and a radius of ",
         problem.radius);
  checked_volume(call, {problem.steps, problem.radius});
  return checked_volume(call, problem.extents);
}

inline Index window_cells(const model::StencilProblem& problem) {
  Index cells = 1;
  for (const Index extent : problem.extents) cells += std::min(2 * problem.radius, extent - 1);
  return cells;
}

inline void check_power_of_two(const char* call, Index points) {
  if ((checked_volume(call, {points}, 2) & (points - 1)) != 0) fail(call, points, " points are not a power of two");
}

inline void check_fast_words(const char* call, Index fast_words, Index least, const char* step) {
  if (fast_words < least) fail(call, step, " needs ", least, " words of fast memory, but there are ", fast_words);
}

} // namespace cobble::detail
