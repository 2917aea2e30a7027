#include <cobble/scan.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<float*> x("x", 1000);
  cobble::scan(Kokkos::DefaultExecutionSpace(), x, cobble::Sum{}, x);
}
