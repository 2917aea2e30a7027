#pragma once

#include <cobble/graph/storage/names.hpp>

#include <map>

namespace cobble::graph {

/// What the planner knows of a graph. The defaults are those of a typical social network.
struct Statistics {
  double vertices = 1e5;                           ///< How many there are.
  double degree = 20;                              ///< The mean over vertices.
  double neighbour_degree = 150;                   ///< The mean over the ends of edges, which is what a search meets.
  double common_neighbours = 12;                   ///< The mean over a sample of edges.
  std::map<Label, Index> vertices_with_label = {}; ///< How many have each label.
  double inner_neighbour_degree =
      neighbour_degree; ///< As `neighbour_degree`, with 0 where the other end has under 3 neighbours.
};

} // namespace cobble::graph
