// Must not compile: give one axis for each axis of the views
#include <cobble/layout.hpp>

void misuse(const Kokkos::View<float***>& a, const Kokkos::View<float***>& b) {
  cobble::permute(Kokkos::DefaultExecutionSpace(), a, b, {1, 0});
}
