#pragma once

#include <cobble/reduce.hpp>

namespace test {

inline bool sums_rightly() {
  const Kokkos::View<float*> x("x", 100000);
  Kokkos::deep_copy(x, 2.0F);
  return cobble::sum(Kokkos::DefaultExecutionSpace(), x) == 200000;
}

} // namespace test
