#pragma once

// Pattern matching by its definition: try every map, and keep the distinct subgraphs.

#include "graph/graphs.hpp"

#include <map>

namespace test {

using Embedding = std::vector<int>;

struct PlainGraph {
  PlainGraph(int vertex_count, Edges all_edges, bool is_directed = false, std::vector<int> all_labels = {})
      : vertices(vertex_count), edges(std::move(all_edges)), directed(is_directed), labels(std::move(all_labels)),
        arcs_(place(vertices, 0)) {
    for (const auto& [a, b] : edges) {
      arcs_[place(a, b)] = true;
      if (!directed) arcs_[place(b, a)] = true;
    }
  }

  static PlainGraph random(Random& random, int vertices, Index percent, bool directed = false, int label_count = 0) {
    std::vector<int> labels(label_count > 0 ? static_cast<std::size_t>(vertices) : 0);
    for (int& label : labels) label = static_cast<int>(random.between(0, label_count - 1));
    return {vertices, random_edges(random, vertices, percent), directed, labels};
  }

  [[nodiscard]] bool arc(int from, int to) const { return arcs_[place(from, to)]; }

  template <class Exec> [[nodiscard]] auto on() const {
    const auto graph = graph_of<Exec>(edges, {.vertices = vertices, .directed = directed});
    return labels.empty() ? graph : cg::with_labels(Exec(), graph, array_of<Exec>(labels).view());
  }

  int vertices;
  Edges edges;
  bool directed;
  std::vector<int> labels;

private:
  [[nodiscard]] std::size_t place(int from, int to) const {
    return static_cast<std::size_t>(from) * static_cast<std::size_t>(vertices) + static_cast<std::size_t>(to);
  }

  std::vector<bool> arcs_;
};

class BruteForce {
public:
  BruteForce(const PlainGraph& graph, const cg::Pattern& pattern, bool induced)
      : graph_(graph), pattern_(pattern), induced_(induced) {
    for (int a = 0; a < pattern.size(); ++a)
      for (int b = 0; b < a; ++b)
        only_arcs_ = only_arcs_ && (!pattern.adjacent(a, b) || pattern.has_arc(a, b) || pattern.has_arc(b, a));
    Embedding partial;
    extend(partial);
  }

  /// The vertices and the edges or arcs that an embedding covers.
  [[nodiscard]] Edges subgraph_of(const Embedding& map) const {
    Edges covered;
    for (int a = 0; a < pattern_.size(); ++a)
      for (int b = 0; b < pattern_.size(); ++b)
        if (a == b || (only_arcs_ ? pattern_.has_arc(a, b) : pattern_.adjacent(a, b) && at(map, a) < at(map, b)))
          covered.emplace_back(at(map, a), at(map, b));
    std::sort(covered.begin(), covered.end());
    return covered;
  }

  [[nodiscard]] bool is_embedding(const Embedding& map) const {
    for (int v = 0; v < pattern_.size(); ++v)
      if (!fits(map, v)) return false;
    return true;
  }

  [[nodiscard]] std::vector<Index> per_vertex() const {
    std::vector<Index> counts(static_cast<std::size_t>(graph_.vertices));
    for (const Edges& subgraph : subgraphs)
      for (const auto& [a, b] : subgraph) counts[static_cast<std::size_t>(a)] += a == b ? 1 : 0;
    return counts;
  }

  template <class Holds> [[nodiscard]] Index embeddings_with(Holds holds) const {
    return std::ranges::count_if(embeddings, holds);
  }

  /// Those with an embedding for which it holds.
  template <class Holds> [[nodiscard]] Index subgraphs_with(Holds holds) const {
    std::set<const Edges*> found;
    for (std::size_t i = 0; i < embeddings.size(); ++i)
      if (holds(embeddings[i])) found.insert(subgraph_of_embedding_[i]);
    return std::ssize(found);
  }

  [[nodiscard]] Index support() const {
    Index least = images_.empty() ? 0 : graph_.vertices;
    for (const auto& image : images_) least = std::min<Index>(least, std::ssize(image.second));
    return least;
  }

  std::set<Edges> subgraphs;
  std::vector<Embedding> embeddings;

private:
  static int at(const std::vector<int>& values, int i) { return values[static_cast<std::size_t>(i)]; }

  /// Whether vertex b agrees with the earlier ones.
  [[nodiscard]] bool fits(const Embedding& map, int b) const {
    if (pattern_.label(b) >= 0 && at(graph_.labels, at(map, b)) != pattern_.label(b)) return false;
    for (int a = 0; a < b; ++a) {
      const bool out = graph_.arc(at(map, a), at(map, b));
      const bool in = graph_.arc(at(map, b), at(map, a));
      const bool wants_out = pattern_.has_arc(a, b);
      const bool wants_in = pattern_.has_arc(b, a);
      const bool is_edge = pattern_.adjacent(a, b) && !wants_out && !wants_in;
      const bool has_all = is_edge ? out || in : (out || !wants_out) && (in || !wants_in);
      const bool has_more = !is_edge && (out != wants_out || in != wants_in);
      if (at(map, a) == at(map, b) || !has_all || (induced_ && has_more)) return false;
    }
    return true;
  }

  void extend(Embedding& map) { // NOLINT(misc-no-recursion)
    const auto next = static_cast<int>(map.size());
    if (next == pattern_.size()) {
      subgraph_of_embedding_.push_back(&*subgraphs.insert(subgraph_of(map)).first);
      embeddings.push_back(map);
      for (int v = 0; v < next; ++v) images_[v].insert(at(map, v));
      return;
    }
    for (map.push_back(0); map.back() < graph_.vertices; ++map.back())
      if (fits(map, next)) extend(map);
    map.pop_back();
  }

  const PlainGraph& graph_;
  const cg::Pattern& pattern_;
  bool induced_;
  bool only_arcs_ = true;
  std::map<int, std::set<int>> images_;
  std::vector<const Edges*> subgraph_of_embedding_;
};

/// The pattern with its vertices shuffled. So many percent of its edges become arcs, and of its vertices get a label.
inline cg::Pattern varied(Random& random, const cg::Pattern& shape, Index arcs = 0, Index labels = 0,
                          int label_count = 2) {
  std::vector<int> name(static_cast<std::size_t>(shape.size()));
  std::iota(name.begin(), name.end(), 0);
  random.shuffle(name);
  std::ostringstream text;
  for (int b = 0; b < shape.size(); ++b) {
    if (random.between(1, 100) <= labels) text << ',' << b << ':' << random.between(0, label_count - 1);
    for (int a = 0; a < b; ++a) {
      if (!shape.adjacent(a, b)) continue;
      int from = name[static_cast<std::size_t>(a)];
      int to = name[static_cast<std::size_t>(b)];
      if (random.one_in(2)) std::swap(from, to);
      const bool is_arc = random.between(1, 100) <= arcs;
      text << ',' << from << (is_arc ? '>' : '-') << to;
      if (is_arc && random.one_in(10)) text << ',' << to << '>' << from;
    }
  }
  return cg::Pattern::parse(text.str().substr(1));
}

inline cg::Pattern random_shape(Random& random, int size, Index percent) {
  std::ostringstream text;
  for (int b = 1; b < size; ++b) {
    text << ',' << random.between(0, b - 1) << '-' << b;
    for (int a = 0; a < b; ++a)
      if (random.between(1, 100) <= percent) text << ',' << a << '-' << b;
  }
  return cg::Pattern::parse(text.str().substr(1));
}

/// A random graph with a copy of the pattern among its vertices, so that a rare pattern is still found.
inline PlainGraph graph_holding(Random& random, const cg::Pattern& pattern, int vertices, Index percent, bool directed,
                                int label_count = 2) {
  PlainGraph noise = PlainGraph::random(random, vertices, percent, directed, label_count);
  std::vector<int> at(static_cast<std::size_t>(vertices));
  std::iota(at.begin(), at.end(), 0);
  random.shuffle(at);
  if (random.one_in(2))
    std::erase_if(noise.edges, [&](auto edge) { return std::max(edge.first, edge.second) < pattern.size(); });
  for (int a = 0; a < pattern.size(); ++a)
    for (int b = 0; b < pattern.size(); ++b)
      if (pattern.has_arc(a, b) || (a < b && pattern.adjacent(a, b) && !pattern.has_arc(b, a)))
        noise.edges.emplace_back(a, b);
  for (auto& [a, b] : noise.edges)
    std::tie(a, b) = std::pair(at[static_cast<std::size_t>(a)], at[static_cast<std::size_t>(b)]);
  for (int v = 0; v < pattern.size(); ++v)
    if (pattern.label(v) >= 0)
      noise.labels[static_cast<std::size_t>(at[static_cast<std::size_t>(v)])] = pattern.label(v);
  return {vertices, noise.edges, directed, noise.labels};
}

} // namespace test
