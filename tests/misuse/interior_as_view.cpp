// Must not compile: an interior is only indices
#include <cobble/reduce.hpp>

float misuse(const Kokkos::View<float**>& x) {
  return cobble::dot(Kokkos::DefaultExecutionSpace(), cobble::interior(x, 1), cobble::interior(x, 1));
}
