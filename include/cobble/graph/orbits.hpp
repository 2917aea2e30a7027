#pragma once

// Graphlet orbits: how often each vertex has each place in an induced subgraph of up to five vertices.

#include <cobble/graph/per_vertex.hpp>

namespace cobble::graph {

/// A place in a graphlet.
struct Orbit {
  Pattern pattern; ///< The graphlet.
  int vertex;      ///< One of its vertices in that place.
};

/// The orbits of the graphlets of up to `size` vertices, 2 to 5, as Pržulj (2007) numbers them: 1, 4, 15 or 73.
inline std::vector<Orbit> orbits(int size) {
  if (size < 2 || size > 5) detail::fail("graph::orbits", "graphlets have 2 to 5 vertices, not ", size);
  // The vertices of each are in the order of their orbits.
  constexpr const char* graphlets[] = {"0-1",
                                       "0-2,1-2",
                                       "0-1,0-2,1-2",
                                       "0-2,1-3,2-3",
                                       "0-3,1-3,2-3",
                                       "0-1,0-2,1-3,2-3",
                                       "0-3,1-2,1-3,2-3",
                                       "0-2,0-3,1-2,1-3,2-3",
                                       "4-clique",
                                       "0-2,1-3,2-4,3-4",
                                       "0-3,1-4,2-4,3-4",
                                       "0-4,1-4,2-4,3-4",
                                       "0-3,1-4,2-3,2-4,3-4",
                                       "0-1,1-4,2-3,2-4,3-4",
                                       "0-4,1-4,2-3,2-4,3-4",
                                       "0-1,0-2,1-3,2-4,3-4",
                                       "0-4,1-2,1-3,2-4,3-4",
                                       "0-4,1-3,1-4,2-3,2-4,3-4",
                                       "0-1,0-4,1-4,2-3,2-4,3-4",
                                       "0-2,1-3,1-4,2-3,2-4,3-4",
                                       "0-3,0-4,1-3,1-4,2-3,2-4",
                                       "0-1,0-3,1-4,2-3,2-4,3-4",
                                       "0-3,0-4,1-3,1-4,2-3,2-4,3-4",
                                       "0-4,1-2,1-3,1-4,2-3,2-4,3-4",
                                       "0-2,0-4,1-3,1-4,2-3,2-4,3-4",
                                       "0-1,0-2,1-3,1-4,2-3,2-4,3-4",
                                       "0-3,0-4,1-2,1-3,1-4,2-3,2-4,3-4",
                                       "0-1,0-2,0-4,1-3,1-4,2-3,2-4,3-4",
                                       "0-2,0-3,0-4,1-2,1-3,1-4,2-3,2-4,3-4",
                                       "5-clique"};
  std::vector<Orbit> all;
  for (const Pattern pattern : graphlets) {
    if (pattern.size() > size) break;
    const detail::Symmetries symmetries(detail::SmallConstraints(pattern, true));
    for (int v = 0; v < pattern.size(); ++v)
      if (std::countr_zero(symmetries.orbit(v)) == v) all.push_back({pattern, v});
  }
  return all;
}

/// Sets `out(v, i)` to the number of induced subgraphs in which v has the place `orbits(size)[i]`. Labels and the
/// directions of arcs are ignored. Its elements are as for `count_per_vertex`. It waits.
template <ExecutionSpace Exec, class Space, View Out>
void count_orbits(const Exec& exec, const Graph<Space>& graph, int size, const Out& out,
                  const MineOptions& options = {}) {
  using namespace detail;
  static_assert(rank_of<Out> == 2, "cobble::graph::count_orbits: the output must have rank 2");
  std::vector<LocalQuestion> questions;
  for (const auto& [pattern, vertex] : orbits(size)) {
    const std::set<Terminal> alike = Symmetries(SmallConstraints(pattern, true)).orbit(Terminal{vertex});
    questions.push_back({{pattern, true}, {alike.begin(), alike.end()}});
  }
  answer_locally({"graph::count_orbits", options}, exec, reachable_parts<Exec>(graph), questions, false, out);
}

} // namespace cobble::graph
