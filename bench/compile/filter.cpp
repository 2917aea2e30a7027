#include <cobble/stencil.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<float**> a("a", 100, 100);
  const Kokkos::View<float**> b("b", 100, 100);
  cobble::correlate(Kokkos::DefaultExecutionSpace(), a, a, b);
}
