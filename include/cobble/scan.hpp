#pragma once

// Scans, and the selections that are made of them.

#include <cobble/scan/scan.hpp>
#include <cobble/scan/select.hpp>

namespace cobble {

COBBLE_NEEDS_EXECUTION_SPACE(scan)
COBBLE_NEEDS_EXECUTION_SPACE(scan_axis)
COBBLE_NEEDS_EXECUTION_SPACE(segmented_scan)
COBBLE_NEEDS_EXECUTION_SPACE(select)
COBBLE_NEEDS_EXECUTION_SPACE(partition)
COBBLE_NEEDS_EXECUTION_SPACE(unique)
COBBLE_NEEDS_EXECUTION_SPACE(reduce_by_key)

} // namespace cobble
