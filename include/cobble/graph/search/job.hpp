#pragma once

// A program and a graph, as the search kernel sees them.

#include <cobble/graph/graph.hpp>
#include <cobble/graph/plan/program.hpp>

namespace cobble::graph::detail {

struct SearchJob {
  /// The loops of the search. The levels after them are the tail.
  [[nodiscard]] KOKKOS_FUNCTION int loops() const { return size - tail; }

  /// With one loop or none, a task is a vertex. With more it is an edge, whose work is far more even.
  [[nodiscard]] KOKKOS_FUNCTION bool has_edge_tasks() const { return loops() > 1 && !stops_at_first; }

  /// The Link of an entry, or of -1 for no entry.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int link(Index entry) const {
    return entry < 0 ? 0 : links == nullptr ? both_arcs : links[entry];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_label(Vertex vertex, Label label) const {
    return label == any_label || labels[vertex] == label;
  }

  Adjacency graph;
  const Link* links = nullptr;
  const Label* labels = nullptr;
  const Level* levels = nullptr;
  const Step* steps = nullptr;
  const Demands* contenders = nullptr;
  int size = 0;
  int step_count = 0;
  int contender_count = 0;
  int tail = 1;
  Label root_label = any_label;
  bool stops_at_first = false;
};

} // namespace cobble::graph::detail
