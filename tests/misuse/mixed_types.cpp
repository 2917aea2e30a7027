// Must not compile: must have the same element type
#include <cobble/gemm.hpp>

void misuse(const Kokkos::View<float**>& a, const Kokkos::View<double**>& c) {
  cobble::matmul(Kokkos::DefaultExecutionSpace(), a, a, c);
}
