// Instantiates the kernels whose code depends on the architecture, for the check that each one compiles them.

#include <cobble/cobble.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Kokkos::View;

// NOLINTNEXTLINE(misc-use-internal-linkage): the compiler would drop an internal function that nothing calls.
void tuned_calls(const Exec& exec, const View<float**>& floats, const View<double***>& doubles,
                 const View<cobble::detail::Half**>& halves, const View<cobble::detail::BrainHalf**>& brain_halves) {
  cobble::sum(exec, floats);
  cobble::transpose(exec, floats, floats);
  cobble::correlate(exec, floats, floats, floats);
  cobble::matmul(exec, floats, floats, floats);
  cobble::matmul(exec, doubles, doubles, doubles);
  cobble::matmul(exec, halves, halves, halves);
  cobble::matmul(exec, brain_halves, brain_halves, floats);
  cobble::graph::count_cliques(exec, cobble::graph::rmat(exec, 4), 5);
#ifdef KOKKOS_ENABLE_CUDA
  // nvcc refuses a host's lambda in a block that the device shares.
  const View<float*, Kokkos::HostSpace> on_host;
  cobble::scan(Kokkos::DefaultHostExecutionSpace(), on_host, cobble::Max{}, on_host);
  cobble::dot(Kokkos::DefaultHostExecutionSpace(), on_host, on_host);
  cobble::sort(Kokkos::DefaultHostExecutionSpace(), on_host);
  cobble::launch(exec, "for the device alone", {}, [] __device__(cobble::Team<Exec> team) { team.barrier(); });
#endif
}
