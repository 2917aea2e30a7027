#include <Kokkos_Core.hpp>

namespace test {
int run_catch(int argc, char** argv); // NOLINT(misc-use-internal-linkage): it is in runner.cpp.
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos;
  return test::run_catch(argc, argv);
}
