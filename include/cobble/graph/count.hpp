#pragma once

// Counting. Each subgraph is counted once, and each call waits.

#include <cobble/graph/host_cliques.hpp>
#include <cobble/graph/search/search.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/graph/cuda/cliques.hpp>
#endif

namespace cobble::graph {

namespace detail {

struct CountSink {
  static constexpr bool pauses = false;

  template <class Team> KOKKOS_FORCEINLINE_FUNCTION Next take(const Team& team, const Leaf& leaf, Tally& tally) const {
    tally += binomial(leaf.admitted(team), leaf.job.tail);
    return Next::leaf;
  }
};

template <class Exec, class Space, class RowSpace>
Count count_cliques_in(const Mining& call, const Exec& exec, const GraphParts<Space>& graph, const Rows<RowSpace>& dag,
                       int size) {
  if (size <= 2 || size > dag.longest + 1) {
    call.publish_no_kernel("the graph's size and degrees give the answer");
    return size > 2 ? 0 : size == 2 ? dag.entries() : dag.vertices();
  }
  if (call.path != Path::portable)
    if (const auto found = count_cliques_tuned(call, exec, CliqueJob{dag.adjacency(), dag.longest, size}))
      return *found;
  return Search<Exec, CountSink>(call, exec, graph, dag, clique_program(size)).run_all({});
}

template <class Exec, class Space>
Count count_matches(const Mining& call, const Exec& exec, const GraphParts<Space>& graph, const Pattern& pattern,
                    bool induced) {
  if (pattern.is_clique())
    return count_cliques_in(call, exec, graph, oriented(exec, graph.neighbours.adjacency()), pattern.size());
  Count found;
  with_search<CountSink>(call, exec, graph, pattern, induced, Goal::count,
                         [&](const auto& search) { found = search.run_all({}); });
  return found;
}

} // namespace detail

/// The number of subgraphs that match `pattern`.
template <ExecutionSpace Exec, class Space>
Count count(const Exec& exec, const Graph<Space>& graph, const Pattern& pattern, const MatchOptions& options = {}) {
  return detail::count_matches({"graph::count", options}, exec, detail::reachable_parts<Exec>(graph), pattern,
                               options.induced);
}

/// The number of cliques of `size` vertices. An arc either way joins two vertices.
template <ExecutionSpace Exec, class Space>
Count count_cliques(const Exec& exec, const Graph<Space>& graph, int size, const MineOptions& options = {}) {
  return detail::count_matches({"graph::count_cliques", options}, exec, detail::reachable_parts<Exec>(graph),
                               Pattern::clique(size), false);
}

/// The numbers of cliques of each size, indexed by that size, up to the largest. The empty set is the one of size 0.
template <ExecutionSpace Exec, class Space>
std::vector<Count> count_cliques(const Exec& exec, const Graph<Space>& graph, const MineOptions& options = {}) {
  using namespace detail;
  const Mining call("graph::count_cliques", options);
  const auto& parts = reachable_parts<Exec>(graph);
  const auto dag = oriented(exec, parts.neighbours.adjacency());
  std::vector<Count> counts{1};
  for (int size = 1; counts.back() > 0; ++size)
    counts.push_back(count_cliques_in(call.part(size - 1, dag.longest + 2), exec, parts, dag, size));
  counts.pop_back();
  return counts;
}

} // namespace cobble::graph
