// Work on floats and integers alone, for the check that its device code has no doubles, which some GPUs lack.

#include <cobble/cobble.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using cobble::Index;
using Kokkos::View;

// NOLINTNEXTLINE(misc-use-internal-linkage): the compiler would drop an internal function that nothing calls.
void float_calls(const Exec& exec, const View<float**>& a, const View<int**>& integers,
                 const View<cobble::detail::Half**>& halves) {
  cobble::norm2(exec, a);
  cobble::exact_sum(exec, a);
  const View<float*> line(a.data(), a.size());
  cobble::scan(exec, line, cobble::Sum{}, line);
  cobble::sort(exec, line);
  cobble::histogram(exec, a, cobble::Bins{0, 1}, View<int*>());
  cobble::copy(exec, integers, halves);
  cobble::copy(exec, a, integers);
  cobble::gemm(exec, 2.0, a, a, 1.0, a);
  const cobble::Texture texture(exec, a);
  cobble::resample(exec, texture, a, KOKKOS_LAMBDA(Index i, Index j) { return (Kokkos::Array<Index, 2>{i, j}); });
  cobble::resample(
      exec, texture, halves, KOKKOS_LAMBDA(Index i, Index j) { return (Kokkos::Array<float, 2>{a(i, j), 0}); });
  cobble::correlate(exec, a, a, a, {.fill = 1.0});
  cobble::stencil(exec, a, a, KOKKOS_LAMBDA(const cobble::Window<float, 2>& u) { return u(0, 1); }, {.fill = 1.0});
  cobble::graph::count(exec, cobble::graph::rmat(exec, 4), cobble::graph::Pattern::clique(3));
}
