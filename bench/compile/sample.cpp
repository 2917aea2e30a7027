#include <cobble/sample.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<float**> a("a", 100, 100);
  const Kokkos::View<float**> b("b", 100, 100);
  const Kokkos::DefaultExecutionSpace exec;
  cobble::resample(
      exec, cobble::Texture(exec, a), b,
      KOKKOS_LAMBDA(cobble::Index i, cobble::Index j) { return (Kokkos::Array<float, 2>{a(i, j), 0}); });
}
