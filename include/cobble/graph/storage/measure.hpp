#pragma once

// Works out a graph's statistics.

#include <cobble/graph/storage/rows.hpp>

namespace cobble::graph::detail {

struct SampledEdge {
  enum class Measure { degree, inner_degree, common_neighbours };

  KOKKOS_FUNCTION Index operator()(Index sample) const {
    const Index entry = sample * stride;
    const SortedSet<Vertex> a = graph[row_of(graph, entry)];
    if (measure == Measure::degree) return a.size;
    const SortedSet<Vertex> b = graph[graph.columns[entry]];
    if (measure == Measure::inner_degree) return b.size < 3 ? 0 : a.size;
    const SortedSet<Vertex> shorter = a.size < b.size ? a : b;
    const SortedSet<Vertex> longer = a.size < b.size ? b : a;
    const int step = shorter.size / 8 + 1;
    Index common = 0;
    for (auto i = static_cast<int>(sample % step); i < shorter.size; i += step)
      common += longer.contains(shorter.data[i]) ? step : 0;
    return common;
  }

  Adjacency graph;
  Index stride;
  Measure measure;
};

template <class Exec> Statistics measured(const Exec& exec, const Adjacency& graph) {
  if (graph.entries == 0) return {static_cast<double>(graph.vertices), 0, 0, 0};
  const Index stride = ceil_div(graph.entries, 2048);
  const Index samples = ceil_div(graph.entries, stride);
  const auto mean = [&](SampledEdge::Measure measure) {
    const Index total = fold_items<Sum>(exec, "cobble::graph::measure", samples, SampledEdge{graph, stride, measure});
    return static_cast<double>(total) / static_cast<double>(samples);
  };
  return {static_cast<double>(graph.vertices),
          static_cast<double>(graph.entries) / graph.vertices,
          mean(SampledEdge::Measure::degree),
          mean(SampledEdge::Measure::common_neighbours),
          {},
          mean(SampledEdge::Measure::inner_degree)};
}

template <class Exec, class Space>
void set_labels(const Exec& exec, GraphParts<Space>& parts, const std::vector<Label>& labels) {
  parts.labels = uploaded(exec, labels);
  parts.statistics.vertices_with_label.clear();
  for (const Label label : labels) ++parts.statistics.vertices_with_label[label];
}

} // namespace cobble::graph::detail
