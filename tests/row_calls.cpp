// Instantiates every call that takes a Multigraph or a Query, and those for orbits and motifs, for the checks that each
// compiler accepts them.

#include <cobble/graph.hpp>

namespace cg = cobble::graph;
using Exec = Kokkos::DefaultExecutionSpace;

namespace {

struct Mark {
  KOKKOS_FUNCTION bool operator()(const cg::Match& match) const { return (marks(match[0]) = 1) != 0; }

  Kokkos::View<unsigned*> marks;
};

} // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): the compiler would drop an internal function that nothing calls.
void row_calls(const Exec& exec, const Kokkos::View<unsigned*>& ends, const Kokkos::View<float*>& values) {
  const cg::Query query{"triangle"};
  const auto use = [&](const auto& bare) {
    const auto graph = cg::with_labels(exec, cg::with_vertex_column(exec, bare, "age", values), ends);
    cg::count(exec, graph, query);
    cg::count_per_vertex(exec, graph, query, ends);
    cg::for_each_match(exec, graph, query, Mark{ends});
    cg::list(exec, graph, query, [](const auto& /*matches*/) {});
    cg::plan(query, graph);
    cg::notes_on(query, graph);
  };
  use(cg::read(exec, "-"));
  use(cg::read_multigraph(exec, "-"));
  const auto rows = cg::with_column(exec, cg::from_rows(exec, ends, ends, values), "value", ends);
  cg::count(exec, rows, cg::pruned(query, Mark{ends}));
  cg::count_temporal_motifs(exec, rows);
  const auto simple = cg::read(exec, "-");
  cg::count_per_edge(exec, simple, cg::pattern_from(exec, simple), ends);
  cg::count_orbits(exec, simple, 5, Kokkos::View<unsigned**>());
  cg::motif_significance(exec, simple, 3, 2);
}
