#pragma once

// cobble-model-check holds the model against a CUDA device. scripts/check-model runs it.

#include "support/table.hpp"

namespace bench {

/// Runs each call once under the profiler, and gives its report and the number of its kernels.
std::vector<program::Record> modelled_traffic();

/// The same for the example attention, with the traffic curves of its two products, fused and not.
std::vector<program::Record> attention_traffic();

/// The speed of matrix products with the model's tile, and with each tile of a sweep.
std::vector<program::Record> tile_sweep();

} // namespace bench
