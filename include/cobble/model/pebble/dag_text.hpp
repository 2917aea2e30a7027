#pragma once

// A user's DAG from an edge list, and any DAG as DOT.

#include <cobble/model/pebble/dag.hpp>
#include <cobble/model/pebble/edge_line.hpp>

#include <istream>
#include <ostream>
#include <unordered_map>

namespace cobble::detail {

/// Vertices by name, in any order.
class UnsortedDag {
public:
  void add_edge(const std::string& operand, const std::string& user) {
    const std::size_t from = number_of(operand);
    const std::size_t to = number_of(user);
    nodes_[to].operands.push_back(from);
    nodes_[from].is_used = true;
  }

  /// Depth first from each output, which tends to use a value soon after it is made.
  [[nodiscard]] model::Dag sorted() {
    model::Dag dag;
    for (const bool used : {false, true}) // What no output reaches is on a cycle, or leads to one.
      for (std::size_t node = 0; node < nodes_.size(); ++node)
        if (nodes_[node].is_used == used && !nodes_[node].is_seen) add_with_ancestors(node, dag);
    return dag;
  }

private:
  static constexpr std::size_t unplaced = ~std::size_t{0};

  struct Node {
    std::string name;
    std::vector<std::size_t> operands = {};
    bool is_used = false;
    bool is_seen = false;
    std::size_t visited_operands = 0;
    model::Dag::Vertex vertex = unplaced;
  };

  std::size_t number_of(const std::string& name) {
    const auto [known, is_new] = numbers_.try_emplace(name, nodes_.size());
    if (is_new) nodes_.push_back({name});
    return known->second;
  }

  void add_with_ancestors(std::size_t root, model::Dag& dag) {
    std::vector path{root};
    while (!path.empty()) {
      Node& node = nodes_[path.back()];
      node.is_seen = true;
      if (node.visited_operands == node.operands.size()) {
        for (std::size_t& operand : node.operands) operand = nodes_[operand].vertex;
        node.vertex = dag.add(node.name, std::move(node.operands));
        path.pop_back();
      } else if (const std::size_t next = node.operands[node.visited_operands++]; !nodes_[next].is_seen) {
        path.push_back(next);
      } else if (nodes_[next].vertex == unplaced) {
        refuse_cycle(next, path);
      }
    }
  }

  [[noreturn]] void refuse_cycle(std::size_t start, const std::vector<std::size_t>& path) const {
    constexpr int most_shown = 10;
    std::string cycle = nodes_[start].name;
    auto node = path.rbegin();
    for (; *node != start && node - path.rbegin() < most_shown; ++node) (cycle += " -> ") += nodes_[*node].name;
    fail("model::read_dag", "the edges have a cycle: ", cycle, *node == start ? "" : " -> ...", " -> ",
         nodes_[start].name);
  }

  std::vector<Node> nodes_;
  std::unordered_map<std::string, std::size_t> numbers_;
};

inline std::string dot_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

} // namespace cobble::detail

namespace cobble::model {

/// Each line has an operand and then its user. docs/model.md has the format.
inline Dag read_dag(std::istream& in) {
  constexpr const char* call = "model::read_dag";
  detail::UnsortedDag edges;
  std::optional<detail::EdgeColumns> header;
  bool is_first = true;
  std::string line;
  for (Index number = 1; detail::next_line(in, line); ++number) {
    if (number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (line.find('\0') != std::string::npos)
      detail::fail(call, "line ", number, " has a zero byte; save the text as UTF-8");
    const detail::EdgeLine row(line, header.has_value());
    if (row.is_blank()) continue;
    if (std::exchange(is_first, false)) {
      header = row.as_header();
      if (header) continue;
    }
    const auto edge = row.edge(header.value_or(detail::EdgeColumns{}));
    if (!edge)
      detail::fail(call, "line ", number, " must have two names, an operand and its user, but is '", line.substr(0, 60),
                   "'");
    edges.add_edge(edge->first, edge->second);
  }
  if (in.bad()) detail::fail(call, "the text cannot be read");
  Dag dag = edges.sorted();
  if (dag.size() == 0) detail::fail(call, "the text has no edges");
  return dag;
}

/// For Graphviz. Inputs are boxes and outputs have two borders. Each of `parts`, if any, is drawn as a cluster.
inline void write_dot(std::ostream& out, const Dag& dag, const std::vector<std::vector<Dag::Vertex>>& parts = {}) {
  using detail::join;
  std::string text = "digraph {\n";
  for (Dag::Vertex vertex = 0; vertex < dag.size(); ++vertex) {
    text += join("  ", vertex, " [label=", detail::dot_string(dag.name(vertex)),
                 dag.is_input(vertex) ? ", shape=box" : "", dag.is_output(vertex) ? ", peripheries=2" : "", "];\n");
    for (const Dag::Vertex operand : dag.operands(vertex)) text += join("  ", operand, " -> ", vertex, ";\n");
  }
  for (std::size_t part = 0; part < parts.size(); ++part) {
    text += join("  subgraph cluster_", part, " { label=\"part ", part, "\";");
    for (const Dag::Vertex vertex : parts[part]) {
      if (vertex >= dag.size())
        detail::fail("model::write_dot", "part ", part, " names vertex ", vertex, " of ", dag.size());
      text += join(' ', vertex, ';');
    }
    text += " }\n";
  }
  out << text << "}\n";
}

} // namespace cobble::model
