// Instantiates every call, for the checks that only compile: strict warnings, and back ends without a device.

#include <cobble/cobble.hpp>

namespace cg = cobble::graph;
using Exec = Kokkos::DefaultExecutionSpace;

template <class T> void dense_calls(const Exec& exec, const Kokkos::View<T**>& a, const Kokkos::View<T>& scalar) {
  cobble::sum(exec, cobble::transposed(a));
  cobble::reduce(exec, a, cobble::Product{}, scalar);
  cobble::transpose(exec, a, a);
  cobble::matmul(exec, a, a, a);
}

template void dense_calls(const Exec&, const Kokkos::View<float**>&, const Kokkos::View<float>&);
template void dense_calls(const Exec&, const Kokkos::View<std::int16_t**>&, const Kokkos::View<std::int16_t>&);

void graph_calls(const Exec& exec, const Kokkos::View<unsigned*>& ends) {
  for (const auto& graph : {cg::read(exec, "-"), cg::rmat(exec, 4), cg::from_edges(exec, ends, ends)})
    cg::count(exec, graph, cg::Pattern::parse("triangle"));
  cobble::release_workspace(exec);
}
