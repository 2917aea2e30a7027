#include "support/harness.hpp"

#include <cobble/graph.hpp>

#include <cstdlib>
#include <iostream>
#include <memory>

namespace bench {
namespace {

namespace cg = cobble::graph;
using Graph = cg::Graph<Exec::memory_space>;

/// Each timed run orients the graph again.
Work clique_work(const Graph& graph, int size, cg::Count expected) {
  const auto found = std::make_shared<cg::Count>();
  Work work{1, [=] { *found = expected + 1; }, {}};
  work.add_cobble([=](Path path) { *found = cg::count(Exec(), graph, cg::Pattern::clique(size), {.path = path}); },
                  [=] { return *found == expected; });
  return work;
}

std::string label(int size, const std::string& graph) {
  return (size == 3 ? "triangles of " : "4-cliques of ") + graph;
}

} // namespace

void add_graph_rows() {
  const int scale = on_gpu ? 18 : 14;
  for (const int size : {3, 4}) {
    // No count is published for this graph, so the two paths check each other.
    add_row("graph", label(size, "R-MAT " + power_of_two(scale)), "us", {}, [=] {
      const Graph graph = cg::rmat(Exec(), scale);
      return clique_work(graph, size, cg::count(Exec(), graph, cg::Pattern::clique(size), {.path = Path::portable}));
    });
  }

  const char* const folder = std::getenv("COBBLE_DATA_DIR");
  if (folder == nullptr) {
    std::cerr << "skipped the real graphs: COBBLE_DATA_DIR is not set\n";
    return;
  }
  struct Known {
    std::string name;
    int size;
    int count;
  };
  for (const Known& known : {Known{"email-Enron", 3, 727044},
                             {"email-Enron", 4, 2341639},
                             {"facebook_combined", 3, 1612010},
                             {"facebook_combined", 4, 30004668}})
    add_row("graph", label(known.size, known.name), "us", {}, [=] {
      return clique_work(cg::read(Exec(), std::filesystem::path(folder) / (known.name + ".txt")), known.size,
                         known.count);
    });
}

} // namespace bench
