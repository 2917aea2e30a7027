#include "mine/arguments.hpp"
#include "support/arguments.hpp"
#include "support/describe_graph.hpp"
#include "support/table.hpp"

namespace {

namespace cg = cobble::graph;

int count(const mine::Arguments& arguments) {
  const auto pattern = cg::Pattern::parse(arguments.pattern);
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::DefaultExecutionSpace exec;
  const auto graph = cg::read(exec, arguments.file, arguments.read);
  program::describe(arguments.file, graph);

  const Kokkos::Timer timer;
  const cg::Count found = cg::count(
      exec, graph, pattern,
      {.path = arguments.portable ? cobble::Path::portable : cobble::Path::automatic, .induced = arguments.induced});
  std::cerr << "counted in " << program::to_text(1e3 * timer.seconds()) << " ms\n";
  if (arguments.json) {
    program::print_json({{"pattern", pattern.to_string()}, {"count", program::Digits{found.to_string()}}});
  } else {
    std::cout << found << '\n';
  }
  return 0;
}

} // namespace

int main(int argc, char** argv) {
  return program::guarded([&] { return count(mine::parse_arguments(argc, argv)); });
}
