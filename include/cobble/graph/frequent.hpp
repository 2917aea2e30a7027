#pragma once

// Frequent subgraph mining, an edge at a time. Support is found by one search for each vertex that stops at its
// first match, so no matches are stored.

#include <cobble/graph/plan/shapes.hpp>
#include <cobble/graph/search/prepare.hpp>

#include <map>
#include <set>

namespace cobble::graph {

/// A pattern that has enough support.
struct Frequent {
  Pattern pattern; ///< With its labels.
  Index support;   ///< The fewest distinct vertices that any one of its vertices is matched to.
};

namespace detail {

struct FirstMatchSink {
  static constexpr bool pauses = false;
  static constexpr bool takes_batches = false;

  template <class Team, class Conditions>
  KOKKOS_FUNCTION Next take(const Team& team, const Leaf<Conditions>& leaf, Tally& tally) const {
    if (leaf.admitted(team) < leaf.level.twins) return Next::leaf;
    if (team.lane() == 0) tally += Tally{1};
    return Next::root;
  }
};

/// For each label, those that a neighbour of it has.
using LabelPairs = std::map<Label, std::vector<Label>>;

/// The pairs among `labels`, which are sorted, that some edge joins.
template <class Exec>
COBBLE_HOLDS_LAMBDA LabelPairs joined_labels(const Exec& exec, const Adjacency& graph, const Label* label_of,
                                             const std::vector<Label>& labels) {
  const auto on_device = uploaded(exec, labels);
  const SortedSet<Label> known{on_device.data(), static_cast<int>(labels.size())};
  const PairCode code(known.size);
  auto pairs = new_array<Key>(exec, graph.entries);
  Key* const keys = pairs.data();
  for_each_entry(
      exec, "cobble::graph::pair_labels", graph, KOKKOS_LAMBDA(Index entry, Vertex row) {
        const int from = known.position(label_of[row]);
        const int to = known.position(label_of[graph.columns[entry]]);
        keys[entry] = from < 0 || to < 0 ? code.none() : code(from, to);
      });
  const auto rows = rows_from_pairs(exec, std::exchange(pairs, {}), code);
  const auto offsets = downloaded(exec, rows.offsets);
  const auto columns = downloaded(exec, rows.columns);
  LabelPairs found;
  for (std::size_t i = 0, entry = 0; i < labels.size(); ++i)
    for (; entry < static_cast<std::size_t>(offsets[i + 1]); ++entry)
      found[labels[i]].push_back(labels[static_cast<std::size_t>(columns[entry])]);
  return found;
}

template <class Exec, class Space> class FrequentMiner {
public:
  FrequentMiner(const Exec& exec, const GraphParts<Space>& graph, Index min_support)
      : exec_(exec), graph_(graph), min_support_(min_support) {
    std::vector<Label> common;
    for (const auto& [label, vertices] : graph.statistics.vertices_with_label)
      if (vertices >= min_support) common.push_back(label);
    pairs_ = graph.labels.size() == 0 ? LabelPairs{{any_label, {any_label}}}
                                      : joined_labels(exec, graph.neighbours.adjacency(), graph.labels.data(), common);
    for (const auto& pair : pairs_) {
      Shape vertex;
      vertex.add_vertex(pair.first);
      latest_.insert(vertex);
    }
  }

  /// Appends the frequent patterns with one edge more than the last.
  void grow(const Mining& call, std::vector<Frequent>& found) {
    const std::set<Shape> candidates = grown();
    std::set<Shape> frequent;
    Index done = 0;
    for (const Shape& shape : candidates) {
      const Mining part = call.part(done++, std::ssize(candidates));
      if (!has_only_frequent_parts(shape)) continue;
      const Pattern pattern = shape.pattern();
      if (const Index support = support_of(part, PatternConstraints(pattern, false)); support >= min_support_) {
        frequent.insert(shape);
        found.push_back({pattern, support});
      }
    }
    latest_ = std::move(frequent);
    if (latest_.empty() || latest_.begin()->edges() > 1) return;
    pairs_.clear();
    for (const Shape& edge : latest_)
      for (const int end : {0, 1}) pairs_[edge.label[end]].push_back(edge.label[1 - end]);
  }

private:
  [[nodiscard]] std::set<Shape> grown() const {
    std::set<Shape> candidates;
    const auto add = [&](Shape shape, int a, int b) {
      shape.toggle(a, b);
      candidates.insert(canonical(shape));
    };
    for (const Shape& shape : latest_) {
      for (int a = 0; a < shape.size; ++a) {
        for (const Label label : pairs_.at(shape.label[a])) {
          for (int b = 0; b < a; ++b)
            if (shape.label[b] == label && !has(shape.neighbours[a], b)) add(shape, a, b);
          Shape larger_one = shape;
          larger_one.add_vertex(label);
          add(larger_one, a, shape.size);
        }
      }
    }
    return candidates;
  }

  /// Support never rises as a pattern grows.
  [[nodiscard]] bool has_only_frequent_parts(const Shape& shape) const {
    for (int a = 0; a < shape.size && shape.size > 2; ++a) {
      for (int b = 0; b < a; ++b) {
        if (!has(shape.neighbours[a], b)) continue;
        Shape part = shape;
        part.toggle(a, b);
        part = part.only(~((part.degree(a) == 0 ? 1U << a : 0) | (part.degree(b) == 0 ? 1U << b : 0)));
        if (part.is_connected() && !latest_.contains(canonical(part))) return false;
      }
    }
    return true;
  }

  /// Exact if it is enough.
  [[nodiscard]] Index support_of(const Mining& call, const PatternConstraints& constraints) const {
    const Symmetries symmetries(constraints);
    Index support = graph_.neighbours.vertices();
    VertexSet measured = 0;
    for (int root = 0; root < constraints.size && support >= min_support_; ++root) {
      if (has(measured, root)) continue;
      measured |= symmetries.orbit(root);
      const Mining part = call.part(root, constraints.size);
      const Search<Exec, FirstMatchSink> search(
          part, exec_, graph_, Planner(constraints, symmetries, graph_.statistics, Goal::credit).from_root(root));
      support = smaller(support, static_cast<Index>(search.tally_all({}).low));
    }
    return support;
  }

  const Exec& exec_;
  const GraphParts<Space>& graph_;
  Index min_support_;
  LabelPairs pairs_;
  std::set<Shape> latest_;
};

} // namespace detail

/// The connected patterns of 1 to `max_edges` edges, at most 7, whose minimum-image support is at least
/// `min_support`, from the smallest. They have labels if the graph has. Directions of arcs are ignored. It waits.
template <ExecutionSpace Exec, class Space>
std::vector<Frequent> frequent_subgraphs(const Exec& exec, const Graph<Space>& graph, int max_edges, Index min_support,
                                         const MineOptions& options = {}) {
  using namespace detail;
  const Mining call("graph::frequent_subgraphs", options);
  if (max_edges < 1 || max_edges >= small_pattern)
    fail(call.name, "patterns can have 1 to ", small_pattern - 1, " edges, not ", max_edges);
  if (min_support < 1) fail(call.name, "the support must be at least 1, not ", min_support);
  FrequentMiner miner(exec, reachable_parts<Exec>(graph), min_support);
  std::vector<Frequent> found;
  for (int edges = 0; edges < max_edges; ++edges) miner.grow(call.part(edges, max_edges), found);
  for (Frequent& each : found)
    for (int v = 0; v < each.pattern.size() && !graph.label_names().empty(); ++v)
      each.pattern =
          each.pattern.with_label(v, -1, graph.label_names()[static_cast<std::size_t>(each.pattern.label(v))]);
  return found;
}

} // namespace cobble::graph
