#pragma once

// Chooses how cliques are counted.

#include <cobble/graph/kernels/pivots.hpp>
#include <cobble/graph/kernels/small_cliques.hpp>
#include <cobble/graph/kernels/triangles.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/graph/cuda/cliques.hpp>
#endif

namespace cobble::graph::detail {

/// Pivoting beats enumeration for large cliques, and for smaller ones where neighbourhoods are nearly cliques.
inline bool is_for_pivots(int size, const Statistics& graph) {
  return size > 7 || (size > 4 && graph.common_neighbours > 0.8 * graph.neighbour_degree);
}

template <ExecutionSpace Exec, class Space>
Declined count_small_cliques_tuned(const Mining& /*call*/, const Exec& /*exec*/,
                                   const DegreeOrderedGraph<Space>& /*graph*/, int /*size*/, Tally& /*found*/) {
  return no_tuned_kernel;
}

template <class Exec, class Space>
Tally count_cliques_of(const Mining& call, const Exec& exec, const GraphParts<Space>& parts, int size) {
  const DegreeOrderedGraph<Space>& graph = degree_ordered(exec, parts);
  if (size <= 2 || size > graph.most_higher + 1) {
    call.publish_no_kernel("the graph's size and degrees give the answer");
    return {static_cast<std::uint64_t>(size > 2    ? 0
                                       : size == 2 ? graph.neighbours.entries() / 2
                                                   : graph.neighbours.vertices())};
  }
  if (is_for_pivots(size, parts.statistics)) return count_by_pivots(call, exec, graph, size, size).back();
  if (size == 3) return count_triangles<Triangles::count>(call, exec, graph);
  Tally found;
  if (const Declined why = call.try_tuned([&] { return count_small_cliques_tuned(call, exec, graph, size, found); }))
    found = mine_roots(call, exec, graph, SmallCliques<EdgeFinisher>{size - 1}, size > 5,
                       "cobble::graph::cliques::portable", why);
  return found;
}

} // namespace cobble::graph::detail
