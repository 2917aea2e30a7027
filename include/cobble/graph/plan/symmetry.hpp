#pragma once

// The ways in which one subgraph could be found more than once.

#include <cobble/graph/plan/demands.hpp>

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

namespace cobble::graph::detail {

using Group = std::vector<Permutation>;

// NOLINTNEXTLINE(misc-no-recursion): at most eight deep.
inline void complete_automorphisms(const Demands& demands, Permutation& image, int next, VertexSet used, Group& found) {
  if (next == demands.size) return found.push_back(image);
  for (int v = 0; v < demands.size; ++v) {
    bool fits = !has(used, v) && demands.label[v] == demands.label[next];
    for (int earlier = 0; fits && earlier < next; ++earlier)
      fits = demands.links[image[earlier]][v] == demands.links[earlier][next];
    if (!fits) continue;
    image[next] = static_cast<std::uint8_t>(v);
    complete_automorphisms(demands, image, next + 1, used | 1U << v, found);
  }
}

inline Group automorphisms(const Demands& demands) {
  Group found;
  Permutation image;
  complete_automorphisms(demands, image, 0, 0, found);
  return found;
}

inline VertexSet orbit(const Group& group, int vertex) {
  VertexSet images = 0;
  for (const Permutation& image : group) images |= 1U << image[vertex];
  return images;
}

inline Group stabiliser(const Group& group, int vertex) {
  Group kept;
  std::copy_if(group.begin(), group.end(), std::back_inserter(kept),
               [&](const Permutation& image) { return image[vertex] == vertex; });
  return kept;
}

/// What makes two matches the same subgraph: the same arcs if the pattern has only arcs, and else the same pairs.
inline Demands outline(Demands demands) {
  bool has_edge = false;
  for (int a = 0; a < demands.size; ++a)
    for (int b = 0; b < a; ++b) has_edge = has_edge || demands.links[a][b] == joined;
  for (int a = 0; a < demands.size; ++a) {
    demands.label[a] = any_label;
    for (int b = 0; b < demands.size; ++b)
      if (has_edge && demands.adjacent(a, b)) demands.links[a][b] = joined;
  }
  return demands;
}

inline bool can_both_hold(const Demands& one, const Demands& other) {
  for (int a = 0; a < one.size; ++a) {
    if (one.label[a] != other.label[a] && one.label[a] != any_label && other.label[a] != any_label) return false;
    for (int b = 0; b < a; ++b)
      if ((one.links[a][b] & other.links[a][b]) == 0) return false;
  }
  return true;
}

/// A pattern that labels only some vertices, or mixes edges and arcs, can fit one subgraph in ways that no
/// automorphism relates: `0-1,0:7` fits an edge twice if both ends have label 7. These are those other ways.
inline std::vector<Demands> rivals(const Demands& demands) {
  const Demands shape = outline(demands);
  if (shape == demands) return {};
  std::set<Demands> found;
  for (const Permutation& image : automorphisms(shape))
    if (const Demands other = demands.renumbered(image); other != demands && can_both_hold(demands, other))
      found.insert(other);
  return {found.begin(), found.end()};
}

} // namespace cobble::graph::detail
