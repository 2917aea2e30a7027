#pragma once

// Chooses the cheapest matching order. Each level's vertex must be the largest of its orbit under the automorphisms
// that fix the earlier ones, which leaves exactly one of a subgraph's matches (Grochow and Kellis, 2007).

#include <cobble/graph/plan/compile.hpp>
#include <cobble/graph/plan/cost.hpp>
#include <cobble/graph/plan/symmetry.hpp>

#include <limits>

namespace cobble::graph::detail {

/// Whether a search must meet every match, or only find how many there are.
enum class Goal { visit, count };

class Planner {
public:
  Planner(const PatternConstraints& constraints, const Statistics& graph, Goal goal)
      : constraints_(constraints), model_(graph), counts_(goal == Goal::count) {}

  /// Finds each subgraph once.
  Program for_subgraphs() && {
    std::vector<PatternConstraints> contenders = rivals(constraints_);
    if (!contenders.empty()) contenders.insert(contenders.begin(), constraints_);
    counts_ = counts_ && contenders.empty();
    extend({}, 0, 0, automorphisms(constraints_));
    best_.contenders = std::move(contenders);
    return std::move(best_);
  }

  /// Finds a match from each vertex of the graph that can be `root` in one.
  Program from_root(int root) && {
    Order order;
    order.vertex[0] = root;
    extend(order, 1, 1U << root, stabiliser(automorphisms(constraints_), root));
    best_.stops_at_first = true;
    return std::move(best_);
  }

private:
  // NOLINTNEXTLINE(misc-no-recursion): at most eight deep.
  void extend(const Order& order, int level, VertexSet placed, const Group& group) {
    if (level == constraints_.size) return consider(order);
    VertexSet tried = placed;
    for (int vertex = 0; vertex < constraints_.size; ++vertex) {
      if (has(tried, vertex) || (level > 0 && (constraints_.neighbours(vertex) & placed) == 0)) continue;
      const VertexSet alike = orbit(group, vertex);
      tried |= alike;
      Order longer = order;
      longer.vertex[level] = vertex;
      for (int other = 0; other < constraints_.size; ++other)
        if (other != vertex && has(alike, other)) longer.below[other] |= 1U << vertex;
      extend(longer, level + 1, placed | 1U << vertex, stabiliser(group, vertex));
    }
  }

  void consider(const Order& order) {
    Program program = Compiler(constraints_, order).program(counts_);
    if (const double cost = model_.estimate(program).cost; cost < least_cost_) {
      least_cost_ = cost;
      best_ = std::move(program);
    }
  }

  const PatternConstraints& constraints_;
  CostModel model_;
  bool counts_;
  Program best_;
  double least_cost_ = std::numeric_limits<double>::infinity();
};

inline Program program_for(const Pattern& pattern, bool induced, const Statistics& graph, Goal goal) {
  if (pattern.is_clique()) return clique_program(pattern.size());
  const PatternConstraints constraints(pattern, induced);
  return Planner(constraints, graph, goal).for_subgraphs();
}

} // namespace cobble::graph::detail
