#pragma once

// Induced counts of all shapes of one size. They follow from the counts that are not induced, which need no
// set differences: each copy of a shape lies in exactly one induced copy of it or of a denser one.

#include <cobble/graph/count.hpp>
#include <cobble/graph/shapes.hpp>

#include <map>

namespace cobble::graph {

struct Motif {
  Pattern pattern;
  Count count;
};

namespace detail {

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

} // namespace detail

/// The induced count of each connected pattern of `size` vertices, 3 to 6, from the sparsest. Labels and the
/// directions of arcs are ignored. It waits.
template <ExecutionSpace Exec, class Space>
std::vector<Motif> count_motifs(const Exec& exec, const Graph<Space>& graph, int size,
                                const MineOptions& options = {}) {
  using namespace detail;
  const Mining call("graph::count_motifs", options);
  if (size < 3 || size > 6) fail(call.name, "motifs have 3 to 6 vertices, not ", size);
  const std::vector<Spanned> shapes = connected_shapes(size);
  std::vector<Motif> motifs;
  for (const Spanned& spanned : shapes) {
    const Pattern pattern = spanned.shape.pattern();
    const Mining part = call.part(std::ssize(motifs), std::ssize(shapes));
    motifs.push_back({pattern, count_matches(part, exec, reachable_parts<Exec>(graph), pattern, false)});
  }
  for (std::size_t denser = shapes.size(); denser-- > 0;)
    for (const auto& [sparser, copies] : shapes[denser].copies) motifs[sparser].count -= motifs[denser].count * copies;
  return motifs;
}

} // namespace cobble::graph
