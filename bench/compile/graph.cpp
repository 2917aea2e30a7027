#include <cobble/graph.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultExecutionSpace exec;
  cobble::graph::count(exec, cobble::graph::rmat(exec, 8), "house");
}
