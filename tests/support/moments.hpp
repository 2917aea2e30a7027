#pragma once

#include <Kokkos_Core.hpp>

namespace test {

/// A user's struct, of a size that divides no wide load.
struct Moments {
  int count;
  int sum;
  int peak;

  friend bool operator==(const Moments&, const Moments&) = default;
};

/// A user's reduction, with state.
struct MergeMoments {
  [[nodiscard]] KOKKOS_FUNCTION Moments identity() const { return {0, 0, floor}; }
  KOKKOS_FUNCTION Moments operator()(const Moments& a, const Moments& b) const {
    return {a.count + b.count, a.sum + b.sum, a.peak > b.peak ? a.peak : b.peak};
  }

  int floor;
};

} // namespace test
