#pragma once

// Counting. Each subgraph is counted once, and each call waits.

#include <cobble/graph/formula/induced.hpp>

namespace cobble::graph {

/// A pattern and its induced count.
struct Motif {
  Pattern pattern; ///< A connected graph.
  Count count;     ///< The sets of vertices that induce it.
};

namespace detail {

template <class Exec, class Space, class Asked>
Count count_matches(const Mining& call, const Exec& exec, const Graph<Space>& whole, const Asked& asked,
                    const MatchOptions& options) {
  const Query& query{asked};
  const auto& graph = reachable_parts<Exec>(whole);
  const Question question = question_for(call.name, graph, query, options);
  if (!question.is_plain_clique()) return count_all<ConditionsOf<Asked>>(call, exec, graph, {question})[0];
  const Tally cliques = count_cliques_of(call, exec, graph, query.pattern.size());
  return (options.embeddings ? cliques * tally_of(Symmetries(question.constraints()).order()) : cliques)
      .count(call.name);
}

template <class Exec, class Space>
std::vector<Count> count_all_cliques(const Mining& call, const Exec& exec, const Graph<Space>& whole) {
  const auto& graph = degree_ordered(exec, reachable_parts<Exec>(whole));
  std::vector<Count> counts;
  for (const Tally& tally : count_by_pivots(call, exec, graph, 2, graph.most_higher + 2))
    counts.push_back(tally.count(call.name));
  counts[0] = 1;
  counts[1] = whole.vertices();
  while (counts.back() == 0) counts.pop_back();
  return counts;
}

template <class Exec, class Space>
std::vector<Motif> count_all_motifs(const Mining& call, const Exec& exec, const Graph<Space>& graph, int size) {
  if (size < 3 || size > 6) fail(call.name, "motifs have 3 to 6 vertices, not ", size);
  const std::vector<Spanned> shapes = connected_shapes(size);
  std::vector<Motif> motifs;
  for (const Count& count : count_induced(call, exec, reachable_parts<Exec>(graph), shapes))
    motifs.push_back({shapes[motifs.size()].shape.pattern(), count});
  return motifs;
}

template <class Exec, class Space>
std::vector<Motif> count_all_digraphs(const Mining& call, const Exec& exec, const Graph<Space>& graph, int size) {
  if (size < 3 || size > 4) fail(call.name, "motifs with arcs have 3 or 4 vertices, not ", size);
  if (!graph.directed()) fail(call.name, "the graph was not built as directed");
  std::vector<Question> questions;
  for (const Pattern& pattern : connected_digraphs(size)) questions.push_back({pattern, true});
  std::vector<Motif> motifs;
  for (const Count& count : count_all(call, exec, reachable_parts<Exec>(graph), questions, true))
    motifs.push_back({questions[motifs.size()].pattern, count});
  return motifs;
}

} // namespace detail

/// The number of subgraphs that match `pattern`.
template <ExecutionSpace Exec, class Space>
Count count(const Exec& exec, const Graph<Space>& graph, const Pattern& pattern, const MatchOptions& options = {}) {
  return detail::count_matches({"graph::count", options}, exec, graph, pattern, options);
}

/// The number of subgraphs that match the pattern and meet the conditions in some way.
template <ExecutionSpace Exec, class Space, std::same_as<Query> Q>
Count count(const Exec& exec, const Graph<Space>& graph, const Q& query, const MatchOptions& options = {}) {
  return detail::count_matches({"graph::count", options}, exec, graph, query, options);
}

/// The number of cliques of `size` vertices. An arc either way joins two vertices.
template <ExecutionSpace Exec, class Space>
Count count_cliques(const Exec& exec, const Graph<Space>& graph, int size, const MineOptions& options = {}) {
  return detail::count_matches({"graph::count_cliques", options}, exec, graph, Pattern::clique(size), {});
}

/// The numbers of cliques of each size, indexed by that size, up to the largest. The empty set is the one of size 0.
template <ExecutionSpace Exec, class Space>
std::vector<Count> count_cliques(const Exec& exec, const Graph<Space>& graph, const MineOptions& options = {}) {
  return detail::count_all_cliques({"graph::count_cliques", options}, exec, graph);
}

/// The induced count of each connected pattern of `size` vertices, 3 to 6, from the sparsest. Labels and the
/// directions of arcs are ignored.
template <ExecutionSpace Exec, class Space>
std::vector<Motif> count_motifs(const Exec& exec, const Graph<Space>& graph, int size,
                                const MineOptions& options = {}) {
  return detail::count_all_motifs({"graph::count_motifs", options}, exec, graph, size);
}

/// The induced count of each of the 13 connected patterns of arcs on 3 vertices, or the 199 on 4, from the sparsest.
template <ExecutionSpace Exec, class Space>
std::vector<Motif> count_directed_motifs(const Exec& exec, const Graph<Space>& graph, int size,
                                         const MineOptions& options = {}) {
  return detail::count_all_digraphs({"graph::count_directed_motifs", options}, exec, graph, size);
}

} // namespace cobble::graph
