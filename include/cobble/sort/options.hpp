#pragma once

#include <cobble/base/options.hpp>

namespace cobble {

/// Fields keep this order.
struct SortOptions {
  Path path = Path::automatic;
  bool descending = false; ///< Equal keys still keep their order, and NaN is still last.
  Report* report = nullptr;
};

/// Fields keep this order.
struct SegmentedSortOptions {
  Path path = Path::automatic;
  bool descending = false;
  /// Waits, and throws unless the offsets rise and lie within the keys. If false, each is clamped to the keys.
  bool check = true;
  Report* report = nullptr;
};

/// Fields keep this order.
struct BinOptions {
  Path path = Path::automatic;
  /// Waits, and throws if a key has no bin. If false, such keys come last, in no bin.
  bool check = true;
  Report* report = nullptr;
};

} // namespace cobble
