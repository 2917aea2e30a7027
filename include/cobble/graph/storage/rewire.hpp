#pragma once

// A random graph with the same degrees, by the switching algorithm (Milo et al., 2003): two edges swap their second
// ends, unless that makes a self-loop or joins a pair twice.

#include <cobble/graph/storage/generate.hpp>

#include <unordered_set>

namespace cobble::graph {

namespace detail {

class EdgeSwitcher {
public:
  using Edges = std::vector<std::pair<Vertex, Vertex>>;

  explicit EdgeSwitcher(std::uint64_t seed) : state_(scrambled(seed)) {}

  void add(Vertex from, Vertex to, bool is_arc) {
    (is_arc ? arcs : edges).emplace_back(from, to);
    joined_.insert(key(from, to));
  }

  /// A switch that fails counts as a try too, or graphs that allow more switches would come up more often.
  void shuffle() {
    const std::size_t all = arcs.size() + edges.size();
    for (std::size_t tries = 0; tries < tries_for_edge * all; ++tries) {
      const bool are_arcs = drawn_below(all) < arcs.size();
      Edges& list = are_arcs ? arcs : edges;
      auto& [a, b] = list[drawn_below(list.size())];
      auto& [c, d] = list[drawn_below(list.size())];
      if (!are_arcs && drawn_below(2) == 0) std::swap(c, d);
      if (a == d || c == b || joined_.contains(key(a, d)) || joined_.contains(key(c, b))) continue;
      move(key(a, b), key(a, d));
      move(key(c, d), key(c, b));
      std::swap(b, d);
    }
  }

  Edges arcs;
  Edges edges; ///< Or pairs of arcs both ways.

private:
  static constexpr std::size_t tries_for_edge = 20;

  static Key key(Vertex a, Vertex b) {
    return static_cast<Key>(std::min(a, b)) << 32 | static_cast<Key>(std::max(a, b));
  }

  std::size_t drawn_below(std::size_t count) { return high_product(scrambled(++state_), count); }

  void move(Key from, Key to) {
    auto node = joined_.extract(from);
    node.value() = to;
    joined_.insert(std::move(node));
  }

  std::uint64_t state_;
  std::unordered_set<Key> joined_;
};

} // namespace detail

/// The graph with its edges switched at random, on the host. Each vertex keeps its name, its label and its degree, and
/// in a directed graph its numbers of arcs out, in and both ways. A seed gives the same graph on every back end.
template <ExecutionSpace Exec, class Space>
Graph<typename Exec::memory_space> rewired(const Exec& exec, const Graph<Space>& graph, std::uint64_t seed = 1) {
  using namespace detail;
  const CallScope scope("graph::rewired");
  const auto& given = reachable_parts<Exec>(graph);
  const std::vector<Index> offsets = downloaded(exec, given.neighbours.offsets);
  const std::vector<Vertex> columns = downloaded(exec, given.neighbours.columns);
  const std::vector<Link> links = downloaded(exec, given.links);
  EdgeSwitcher switcher(seed);
  for (std::size_t row = 0, entry = 0; row + 1 < offsets.size(); ++row)
    for (const auto from = static_cast<Vertex>(row); entry < static_cast<std::size_t>(offsets[row + 1]); ++entry)
      if (const Link link = given.directed ? links[entry] : both_arcs;
          link == arc_out || (link == both_arcs && from < columns[entry]))
        switcher.add(from, columns[entry], link == arc_out);
  switcher.shuffle();

  std::vector<Vertex> ends[2];
  const auto add = [&](Vertex from, Vertex to) {
    ends[0].push_back(from);
    ends[1].push_back(to);
  };
  for (const auto& [from, to] : switcher.arcs) add(from, to);
  for (const auto& [from, to] : switcher.edges) {
    add(from, to);
    if (given.directed) add(to, from);
  }
  const auto sources = uploaded(exec, ends[0]);
  const auto targets = uploaded(exec, ends[1]);
  auto parts = build(exec, as_input(sources), as_input(targets), graph.vertices(), given.directed);
  set_labels(exec, parts, downloaded(exec, given.labels));
  parts.names = given.names;
  parts.label_names = given.label_names;
  parts.tables = given.tables;
  return Graph(std::move(parts));
}

} // namespace cobble::graph
