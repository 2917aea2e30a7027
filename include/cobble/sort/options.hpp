#pragma once

#include <cobble/base/options.hpp>

namespace cobble {

/// Fields keep this order.
struct SortOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  bool descending = false;     ///< Equal keys still keep their order, and NaN is still last.
  Report* report = nullptr;    ///< If given, it gets what was done.
};

/// Fields keep this order.
struct SegmentedSortOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  bool descending = false;     ///< As in SortOptions.
  /// Waits, and throws unless the offsets rise and lie within the keys. If false, each is clamped to the keys.
  bool check = true;
  Report* report = nullptr; ///< If given, it gets what was done.
};

/// Fields keep this order.
struct BinOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  /// Waits, and throws if a key has no bin. If false, such keys come last, in no bin.
  bool check = true;
  Report* report = nullptr; ///< If given, it gets what was done.
};

} // namespace cobble
