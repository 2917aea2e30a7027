// Runs every_call.cpp of release 35176e2, which must never be edited. It passes one view as both input and output, so
// each run ends at the first call that refuses that, with the error that the release gave. With an argument it
// runs the manual's blocks instead, which share the file since they instantiate the same kernels.

#include <snippets/bodies.hpp>

#include "released/every_call.cpp"

#include <iostream>

namespace {

template <class Calls> bool ends_with(const std::string& expected, Calls calls) {
  std::string found = "no error";
  try {
    calls();
  } catch (const cobble::Error& error) {
    found = error.what();
  }
  if (!found.starts_with(expected)) std::cerr << "expected " << expected << ", but got " << found << '\n';
  return found.starts_with(expected);
}

} // namespace

int main(int argc, char** /*argv*/) {
  const Kokkos::ScopeGuard kokkos;
  if (argc > 1) {
    run_snippets();
    return 0;
  }
  const Kokkos::View<float**> twos("twos", 3, 4);
  const Kokkos::View<float> squares("squares");
  Kokkos::deep_copy(twos, 2.0F);
  const bool right =
      ends_with("cobble::reduce_axis: the output", [&] { dense_calls(Exec(), twos, squares); }) &&
      cobble::sum(Exec(), squares) == 48 &&
      ends_with("cobble::argmin",
                [] { dense_calls(Exec(), Kokkos::View<std::int16_t**>(), Kokkos::View<std::int16_t>("scalar")); }) &&
      ends_with("cobble::graph::with_labels", [] { graph_calls(Exec(), {}); });
  return right ? 0 : 1;
}
