#pragma once

// A program and a graph, as the search kernel sees them.

#include <cobble/graph/plan/program.hpp>
#include <cobble/graph/storage/degree_ordered.hpp>

namespace cobble::graph::detail {

struct SearchParams {
  /// The loops of the search. The levels after them are the tail.
  [[nodiscard]] KOKKOS_FUNCTION int loops() const { return size - tail; }

  /// With one loop or none, a task is a vertex. With more it is an edge, whose work is far more even.
  [[nodiscard]] KOKKOS_FUNCTION bool has_edge_tasks() const {
    return loops() > 1 && !stops_at_first && fits == nullptr;
  }

  /// The Link of an entry, or of -1 for no entry.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int link(Index entry) const {
    return entry < 0 ? 0 : links == nullptr ? both_arcs : links[entry];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_label(Vertex vertex, Label label) const {
    return label == any_label || labels[original[vertex]] == label;
  }

  /// Whether the vertex may be a member of the set that a step starts.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool may_join(Vertex vertex, const Step& step) const {
    return fits != nullptr ? (fits[vertex] & step.serves) != 0 : has_label(vertex, step.label);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set neighbours(Vertex v) const {
    return oriented ? graph.higher(v) : graph[v];
  }

  /// Vertices, roots or entries. A task is `stretch` of them, and the first tasks have the highest, whose work is most.
  [[nodiscard]] KOKKOS_FUNCTION Index items() const {
    return has_edge_tasks() ? graph.entries : fits != nullptr ? root_count : graph.vertices;
  }

  DegreeOrderedRows graph;
  const Vertex* original = nullptr;
  const Link* links = nullptr;
  const Label* labels = nullptr;
  const VertexSet* fits = nullptr; ///< Null unless the candidates were filtered.
  const Vertex* roots = nullptr;   ///< Those of the first level.
  Index root_count = 0;
  const Level* levels = nullptr;
  const Step* steps = nullptr;
  const PatternConstraints* contenders = nullptr;
  int size = 0;
  int step_count = 0;
  int contender_count = 0;
  int tail = 1;
  Label root_label = any_label;
  bool stops_at_first = false;
  bool oriented = false;
  bool has_batches = false;
  Index stretch = 1;
};

/// The members of a set that are below the matches of all `bounds`. All lanes of a group call it.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION Set clipped(const Team& team, Set set, const Vertex* matched, VertexSet bounds) {
  if (bounds == 0 || set.size == 0) return set;
  Vertex bound = Limits<Vertex>::top;
  for (; bounds != 0; bounds &= bounds - 1) bound = smaller(bound, matched[lowest_bit(bounds)]);
  return set.data[set.size - 1] < bound ? set : below(team, set, bound);
}

} // namespace cobble::graph::detail
