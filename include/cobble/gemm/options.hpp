#pragma once

#include <cobble/base/options.hpp>

namespace cobble {

/// How a product of floats may use tensor cores. Where it cannot, it is made in full precision.
enum class Precision {
  full,  ///< Not at all.
  split, ///< With each float split in two parts, for about the error of a float product.
  tf32,  ///< With each float rounded to 11 significant bits.
};

/// Fields keep this order.
struct GemmOptions {
  Path path = Path::automatic;           ///< Which kernels it may take.
  Precision precision = Precision::full; ///< Of the terms, in a product of floats.
  Report* report = nullptr;              ///< If given, it gets what was done.
};

namespace detail {

/// What the report of a kernel that works in full precision adds to its reason.
inline const char* remark_on_full(Precision asked) {
  return asked == Precision::full ? "" : "; full precision, which is all that this kernel has";
}

} // namespace detail
} // namespace cobble
