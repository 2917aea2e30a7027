#pragma once

#include <cobble/graph/plan/constraints.hpp>
#include <cobble/graph/storage/graph.hpp>
#include <cobble/graph/storage/parallel.hpp>

namespace cobble::graph {

/// A small connected graph as a pattern, with its vertices' indices, its labels, and its arcs if it is directed.
template <ExecutionSpace Exec, class Space> Pattern pattern_from(const Exec& exec, const Graph<Space>& graph) {
  using namespace detail;
  constexpr const char* call = "graph::pattern_from";
  if (graph.vertices() < 1 || graph.vertices() > Pattern::most_vertices)
    fail(call, "a pattern has 1 to ", Pattern::most_vertices, " vertices, but the graph has ", graph.vertices());
  const auto& parts = reachable_parts<Exec>(graph);
  const std::vector<Index> offsets = downloaded(exec, parts.neighbours.offsets);
  const std::vector<Vertex> columns = downloaded(exec, parts.neighbours.columns);
  const std::vector<Link> links = downloaded(exec, parts.links);
  std::string text;
  PerVertex<VertexSet> neighbours;
  for (std::size_t row = 0, entry = 0; row + 1 < offsets.size(); ++row) {
    for (const auto from = static_cast<Vertex>(row); entry < static_cast<std::size_t>(offsets[row + 1]); ++entry) {
      neighbours[from] |= 1U << columns[entry];
      if (parts.directed ? (links[entry] & arc_out) != 0 : from < columns[entry])
        text += join(',', from, parts.directed ? '>' : '-', columns[entry]);
    }
  }
  if (const int v = std::countr_one(component_of(neighbours, ~0U, 0)); v < graph.vertices())
    fail(call, "a pattern must be connected, but no path joins ", in_quotes(graph.name(0)), " and ",
         in_quotes(graph.name(v)));
  Pattern pattern = text.empty() ? Pattern::clique(1) : Pattern::parse(text.substr(1));
  int vertex = 0;
  for (const Label label : downloaded(exec, parts.labels))
    pattern = parts.label_names.empty()
                  ? pattern.with_label(vertex++, label)
                  : pattern.with_label(vertex++, -1, parts.label_names[static_cast<std::size_t>(label)]);
  return pattern;
}

} // namespace cobble::graph
