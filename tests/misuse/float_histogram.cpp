// Must not compile: elements that are not integers need cobble::Bins
#include <cobble/sort.hpp>

void misuse(const Kokkos::View<float*>& x, const Kokkos::View<int*>& counts) {
  cobble::histogram(Kokkos::DefaultExecutionSpace(), x, counts);
}
