// Must not compile: an output view cannot have const elements
#include <cobble/layout.hpp>

void misuse(const Kokkos::View<float**>& a, const Kokkos::View<const float**>& b) {
  cobble::transpose(Kokkos::DefaultExecutionSpace(), a, b);
}
