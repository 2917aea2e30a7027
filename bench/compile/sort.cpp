#include <cobble/sort.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<float*> x("x", 1000);
  cobble::sort(Kokkos::DefaultExecutionSpace(), x);
}
