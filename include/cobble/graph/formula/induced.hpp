#pragma once

// Induced counts follow from those that are not, which need no set differences: each copy of a shape lies in
// exactly one induced copy of it or of a denser one.

#include <cobble/graph/formula/answers.hpp>
#include <cobble/graph/plan/shapes.hpp>

#include <map>

namespace cobble::graph::detail {

/// A shape, and how many copies of each sparser connected one it has on all its vertices.
struct Spanned {
  Shape shape;
  std::map<std::size_t, std::uint64_t> copies;
};

/// All connected shapes of `size` vertices, from the sparsest.
inline std::vector<Spanned> connected_shapes(int size) {
  Shape clique;
  for (int v = 0; v < size; ++v) {
    clique.add_vertex();
    for (int other = 0; other < v; ++other) clique.toggle(v, other);
  }
  // For each shape, those with one edge fewer, as often as they arise.
  std::map<std::pair<int, Shape>, std::vector<Shape>> thinner{{{clique.edges(), clique}, {}}};
  for (auto entry = thinner.rbegin(); entry != thinner.rend(); ++entry) {
    for (int pair = 0; pair < size * size; ++pair) {
      Shape shape = entry->first.second;
      if (pair / size > pair % size || !has(shape.neighbours[pair / size], pair % size)) continue;
      shape.toggle(pair / size, pair % size);
      if (shape.is_connected()) thinner[{shape.edges(), entry->second.emplace_back(canonical(shape))}];
    }
  }

  // A copy with d edges fewer is reached by removing any of those d first.
  std::vector<Spanned> shapes;
  std::map<Shape, std::size_t> index_of;
  for (const auto& [key, children] : thinner) {
    Spanned spanned{key.second, {}};
    for (const Shape& child : children) {
      ++spanned.copies[index_of[child]];
      for (const auto& [sparser, copies] : shapes[index_of[child]].copies) spanned.copies[sparser] += copies;
    }
    for (auto& [sparser, copies] : spanned.copies)
      copies /= static_cast<std::uint64_t>(key.first - shapes[sparser].shape.edges());
    index_of[key.second] = shapes.size();
    shapes.push_back(std::move(spanned));
  }
  return shapes;
}

template <class Exec, class Space>
std::vector<Count> count_induced(const Mining& call, const Exec& exec, const GraphParts<Space>& graph,
                                 const std::vector<Spanned>& shapes) {
  std::vector<Question> questions;
  questions.reserve(shapes.size());
  for (const Spanned& each : shapes) questions.push_back({each.shape.pattern()});
  std::vector<Count> counts = count_all(call, exec, graph, questions);
  for (std::size_t denser = shapes.size(); denser-- > 0;)
    for (const auto& [sparser, copies] : shapes[denser].copies) counts[sparser] -= counts[denser] * copies;
  return counts;
}

/// Each connected pattern of `size` vertices that has only arcs, from those with the fewest.
inline std::vector<Pattern> connected_digraphs(int size) {
  std::set<SmallConstraints> seen;
  std::vector<Pattern> found;
  for (unsigned code = 0; code < 1U << size * (size - 1); ++code) {
    SmallConstraints digraph(size);
    unsigned links = code;
    for (int b = 0; b < size; ++b) {
      digraph.label[b] = any_label;
      for (int a = 0; a < b; ++a, links /= 4) digraph.link(a, b, static_cast<Links>(1U << links % 4));
    }
    if (is_connected(digraph.neighbours(), first_vertices(size)) && seen.insert(canonical(digraph)).second)
      found.push_back(pattern_of(digraph));
  }
  std::ranges::sort(found, {},
                    [](const Pattern& pattern) { return std::pair(pattern.edges().size(), pattern.to_string()); });
  return found;
}

} // namespace cobble::graph::detail
