#pragma once

#include <cobble/graph/cliques.hpp>
#include <cobble/graph/host_cliques.hpp>
#include <cobble/graph/pattern.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/graph/cuda/cliques.hpp>
#endif

namespace cobble::graph {

/// Fields keep this order.
struct MatchOptions {
  Path path = Path::automatic;
  bool induced = false; ///< A match's vertices may have no edges beyond the pattern's.
  Report* report = nullptr;
};

namespace detail {

template <GpuSpace Exec> void count_cliques_tuned(const Call& call, const Exec& exec, const CliqueJob& job) {
  count_cliques_portably(call, exec, job, call.why_portable());
}

template <class Exec, class Space>
Count count_cliques(const Call& call, const Exec& exec, const Graph<Space>& graph, int size) {
  if (size <= 2 || size > graph.max_degree() + 1) {
    call.publish_no_kernel("the graph's size and degrees give the answer");
    return size > 2 ? 0 : size == 2 ? graph.edges() : graph.vertices();
  }
  const auto dag = oriented(exec, parts_of(graph).neighbours.adjacency());
  if (size > dag.longest + 1) {
    call.publish_no_kernel("no vertex has enough neighbours of higher degree");
    return 0;
  }
  return tallied(exec, [&](Tally* tally) {
    const CliqueJob job{dag.adjacency(), dag.longest, size, tally};
    if (call.path == Path::portable) return count_cliques_portably(call, exec, job, call.why_portable());
    count_cliques_tuned(call, exec, job);
  });
}

} // namespace detail

/// The number of subgraphs that match `pattern`, which must be a clique. Each is counted once. It waits.
template <ExecutionSpace Exec, class Space>
Count count(const Exec& exec, const Graph<Space>& graph, const Pattern& pattern, const MatchOptions& options = {}) {
  static_assert(Kokkos::SpaceAccessibility<Exec, Space>::accessible,
                "cobble::graph: the execution space cannot reach the graph's memory space");
  const detail::Call call("graph::count", options);
  if (!pattern.is_clique())
    detail::fail(call.name, "only cliques without arcs or labels can be counted, and ", pattern, " is not one");
  return detail::count_cliques(call, exec, graph, pattern.size());
}

} // namespace cobble::graph
