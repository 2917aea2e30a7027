// Must not compile: both views must have rank 2
#include <cobble/layout.hpp>

void misuse(const Kokkos::View<float***>& a, const Kokkos::View<float**>& b) {
  cobble::transpose(Kokkos::DefaultExecutionSpace(), a, b);
}
