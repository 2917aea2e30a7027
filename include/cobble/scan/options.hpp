#pragma once

#include <cobble/base/options.hpp>

namespace cobble {

/// Fields keep this order.
struct ScanOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  bool exclusive = false;      ///< Leaves each element out of its own result, so the first is the identity.
  Report* report = nullptr;    ///< If given, it gets what was done.
};

/// Fields keep this order.
struct SegmentedScanOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  bool exclusive = false;      ///< As in ScanOptions.
  /// Waits, and throws unless the offsets rise and lie within the input. If false, each is clamped to the input.
  bool check = true;
  Report* report = nullptr; ///< If given, it gets what was done.
};

} // namespace cobble
