#pragma once

#include "support/data.hpp"

namespace bench {

/// Correlates a row-major image with a square filter and zeros outside, by the algorithm that cuDNN finds fastest.
std::function<void()> cudnn_correlate(const float* in, Index rows, Index cols, const float* filter, Index taps,
                                      float* out);

} // namespace bench
