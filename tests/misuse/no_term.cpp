// Must not compile: the function must return its term
#include <cobble/reduce.hpp>

void misuse(const Kokkos::View<float*>& x) {
  cobble::reduce_each_index(
      Kokkos::DefaultExecutionSpace(), x, cobble::Sum{}, KOKKOS_LAMBDA(cobble::Index i) { x(i) = 0; });
}
