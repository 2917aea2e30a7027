#pragma once

// A program and a graph, as the search kernel sees them.

#include <cobble/graph/plan/program.hpp>
#include <cobble/graph/storage/degree_ordered.hpp>

namespace cobble::graph::detail {

struct SearchParams {
  /// The loops of the search. The levels after them are the tail.
  [[nodiscard]] KOKKOS_FUNCTION int loops() const { return size - tail; }

  /// With one loop or none, a task is a vertex. With more it is an edge, whose work is far more even.
  [[nodiscard]] KOKKOS_FUNCTION bool has_edge_tasks() const { return loops() > 1 && !stops_at_first; }

  /// The Link of an entry, or of -1 for no entry.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int link(Index entry) const {
    return entry < 0 ? 0 : links == nullptr ? both_arcs : links[entry];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_label(Vertex vertex, Label label) const {
    return label == any_label || labels[original[vertex]] == label;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set neighbours(Vertex v) const {
    return oriented ? graph.higher(v) : graph[v];
  }

  /// Vertices or entries. A task is `stretch` of them, and the first tasks have the highest, whose work is most.
  [[nodiscard]] KOKKOS_FUNCTION Index items() const { return has_edge_tasks() ? graph.entries : graph.vertices; }

  DegreeOrderedRows graph;
  const Vertex* original = nullptr;
  const Link* links = nullptr;
  const Label* labels = nullptr;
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
  Index stretch = 1;
};

} // namespace cobble::graph::detail
