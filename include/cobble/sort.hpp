#pragma once

// Sorts, histograms and cell lists.

#include <cobble/sort/bin_by_key.hpp>
#include <cobble/sort/histogram.hpp>
#include <cobble/sort/sort.hpp>

namespace cobble {

COBBLE_NEEDS_EXECUTION_SPACE(sort)
COBBLE_NEEDS_EXECUTION_SPACE(sort_by_key)
COBBLE_NEEDS_EXECUTION_SPACE(argsort)
COBBLE_NEEDS_EXECUTION_SPACE(segmented_sort)
COBBLE_NEEDS_EXECUTION_SPACE(histogram)
COBBLE_NEEDS_EXECUTION_SPACE(bin_by_key)

} // namespace cobble
