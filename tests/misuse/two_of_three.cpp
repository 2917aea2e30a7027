// Must not compile: the function must take one element of each view
#include <cobble/reduce.hpp>

double misuse(const Kokkos::View<float*>& x) {
  return cobble::transform_reduce(Kokkos::DefaultExecutionSpace(), x, x, x, cobble::Sum{}, cobble::Product{});
}
