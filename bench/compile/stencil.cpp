#include <cobble/stencil.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<float**> a("a", 100, 100);
  const Kokkos::View<float**> b("b", 100, 100);
  cobble::stencil(
      Kokkos::DefaultExecutionSpace(), a, b,
      KOKKOS_LAMBDA(const cobble::Window<float, 2>& u) { return u(0, 1) + u(1, 0); });
}
