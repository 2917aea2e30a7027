#pragma once

#include <cobble/base/error.hpp>
#include <cobble/base/index.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace cobble::model {

/// A computation: each vertex is one word, made from its operands. An input has no operands. An output has no
/// users, or is marked. Vertices are numbered as they are added, so their order is one in which they can be computed.
class Dag {
public:
  using Vertex = std::size_t;                            ///< A vertex's number.
  static constexpr Index most_vertices = Index{1} << 22; ///< A larger computation is refused.

  /// The operands must have been added. One that is given twice counts once.
  Vertex add(std::string name, std::vector<Vertex> operands = {}) {
    if (size() == most_vertices) detail::fail("model::Dag", "a DAG can have at most ", most_vertices, " vertices");
    std::sort(operands.begin(), operands.end());
    operands.erase(std::unique(operands.begin(), operands.end()), operands.end());
    if (!operands.empty() && operands.back() >= size())
      detail::fail("model::Dag", "operand ", operands.back(), " of '", name, "' is not among the ", size(),
                   " vertices before it");
    for (const Vertex operand : operands) nodes_[operand].users.push_back(size());
    nodes_.push_back({std::move(name), std::move(operands), {}, false});
    return size() - 1;
  }

  /// Makes it an output even if it has users.
  void mark_output(Vertex vertex) { nodes_[checked(vertex)].marked = true; }

  /// How many vertices there are.
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// The name that it was added with.
  [[nodiscard]] const std::string& name(Vertex vertex) const { return nodes_[checked(vertex)].name; }
  /// The vertices that it is made from.
  [[nodiscard]] const std::vector<Vertex>& operands(Vertex vertex) const { return nodes_[checked(vertex)].operands; }
  /// The vertices that are made from it.
  [[nodiscard]] const std::vector<Vertex>& users(Vertex vertex) const { return nodes_[checked(vertex)].users; }
  /// Whether it has no operands.
  [[nodiscard]] bool is_input(Vertex vertex) const { return operands(vertex).empty(); }
  /// Whether it has no users, or is marked.
  [[nodiscard]] bool is_output(Vertex vertex) const { return users(vertex).empty() || nodes_[vertex].marked; }

  /// An input that nothing uses. It costs nothing, and a partition need not hold it.
  [[nodiscard]] bool is_idle(Vertex vertex) const { return is_input(vertex) && users(vertex).empty(); }

  /// The vertices that are not inputs, in order.
  [[nodiscard]] std::vector<Vertex> computed() const {
    std::vector<Vertex> order;
    for (Vertex vertex = 0; vertex < size(); ++vertex)
      if (!is_input(vertex)) order.push_back(vertex);
    return order;
  }

  /// One load for each input that is used, and one store for each output that is computed.
  [[nodiscard]] Index compulsory_traffic() const {
    Index words = 0;
    for (Vertex vertex = 0; vertex < size(); ++vertex)
      if (is_input(vertex) ? !is_idle(vertex) : is_output(vertex)) ++words;
    return words;
  }

private:
  struct Node {
    std::string name;
    std::vector<Vertex> operands;
    std::vector<Vertex> users;
    bool marked;
  };

  [[nodiscard]] Vertex checked(Vertex vertex) const {
    if (vertex >= size()) detail::fail("model::Dag", "there is no vertex ", vertex, " among ", size());
    return vertex;
  }

  std::vector<Node> nodes_;
};

} // namespace cobble::model
