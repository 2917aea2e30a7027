#pragma once

// A pattern that labels only some vertices, or mixes edges and arcs, can fit one subgraph in ways that no automorphism
// relates: `0-1,0:7` fits an edge twice if both ends have label 7. Those other ways are its rivals.

#include <cobble/graph/plan/symmetry.hpp>

namespace cobble::graph::detail {

/// What makes two matches the same subgraph: the same arcs if the pattern has only arcs, and else the same pairs.
template <int Most> Constraints<Most> outline(Constraints<Most> constraints) {
  bool has_edge = false;
  for (int a = 0; a < constraints.size; ++a)
    for (int b = 0; b < a; ++b) has_edge = has_edge || constraints.links[a][b] == joined;
  for (int a = 0; a < constraints.size; ++a) {
    constraints.label[a] = any_label;
    constraints.links[a][a] = 0;
    for (int b = 0; b < constraints.size; ++b)
      if (has_edge && constraints.adjacent(a, b)) constraints.links[a][b] = joined;
  }
  return constraints;
}

/// The constraints under each automorphism of their outline, or nothing if those are more than `most`.
template <int Most>
std::optional<std::set<Constraints<Most>>> arrangements(const Constraints<Most>& constraints, const Symmetries& shape,
                                                        std::size_t most) {
  const auto move = [](const Constraints<Most>& each, const Permutation& from) {
    return each.renumbered(from, each.size);
  };
  return closure(constraints, shape.generators(), move, most);
}

inline std::vector<PatternConstraints> rivals(const PatternConstraints& constraints) {
  // A rival has the labels of a pattern that labels all vertices, so only what keeps those can make one.
  PatternConstraints shape = outline(constraints);
  if (std::count(constraints.label.of, constraints.label.of + constraints.size, any_label) == 0)
    shape.label = constraints.label;
  if (shape == constraints) return {};
  const std::size_t most = constraints.size <= small_pattern ? 40'320 : 5'000; // A small pattern has no more.
  const auto all = arrangements(constraints, Symmetries(shape), most);
  if (!all)
    fail("graph::Pattern", "the labels, arcs and conditions can lie on one subgraph in more than ", most,
         " ways; label every vertex, or count embeddings");
  std::vector<PatternConstraints> found;
  for (const PatternConstraints& other : *all)
    if (other != constraints && PatternConstraints(other).intersect(constraints)) found.push_back(other);
  return found;
}

} // namespace cobble::graph::detail
