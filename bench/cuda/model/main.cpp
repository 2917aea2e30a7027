#include "cuda/model/check.hpp"
#include "support/arguments.hpp"
#include "support/harness.hpp"

#include "commit.hpp"

int main(int argc, char** argv) {
  const std::string part = argc == 2 ? argv[1] : "";
  if (part != "traffic" && part != "attention" && part != "tiles") {
    std::cerr << "usage: cobble-model-check traffic|attention|tiles\n";
    return 2;
  }
  return program::guarded([&] {
    const Kokkos::ScopeGuard kokkos;
    program::print_json(
        {{"hardware", cobble::Traits<bench::Exec>::device(bench::Exec()).name}, {"commit", std::string(COBBLE_COMMIT)}},
        "rows",
        part == "traffic"     ? bench::modelled_traffic()
        : part == "attention" ? bench::attention_traffic()
                              : bench::tile_sweep());
    return 0;
  });
}
