// The calls whose host kernels are shaped by the vector registers.

#include <cobble/gemm.hpp>
#include <cobble/stencil.hpp>

// NOLINTNEXTLINE(misc-use-internal-linkage): the compiler would drop an internal function that nothing calls.
void vector_calls(const Kokkos::View<float**, Kokkos::HostSpace>& floats) {
  cobble::matmul(Kokkos::DefaultHostExecutionSpace(), floats, floats, floats);
  cobble::correlate(Kokkos::DefaultHostExecutionSpace(), floats, floats, floats);
}
