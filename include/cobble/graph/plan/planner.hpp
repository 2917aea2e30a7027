#pragma once

// Chooses the cheapest matching order. Each level's vertex must be the largest of its orbit under the automorphisms
// that fix the earlier ones, which leaves exactly one of a subgraph's matches (Grochow and Kellis, 2007).

#include <cobble/graph/plan/compile.hpp>
#include <cobble/graph/plan/cost.hpp>
#include <cobble/graph/plan/greedy_order.hpp>
#include <cobble/graph/plan/rivals.hpp>

#include <limits>
#include <map>

namespace cobble::graph::detail {

/// What counts as one match: a subgraph, or each map of the pattern onto it.
enum class Matching { subgraphs, embeddings };

/// It finds one map of each orbit of the symmetries.
class Planner {
public:
  Planner(const PatternConstraints& constraints, const Symmetries& symmetries, const Statistics& graph, Goal goal,
          VertexSet costly_when_last = 0)
      : constraints_(constraints), neighbours_(constraints.neighbours()), symmetries_(symmetries), model_(graph),
        goal_(goal), costly_when_last_(costly_when_last) {}

  /// Without the number of `candidates` for each vertex, it goes by the frequencies of the labels.
  Program cheapest(const std::optional<PerVertex<double>>& candidates = {}) && {
    if (constraints_.size <= small_pattern) {
      extend({}, 0, 0);
      return std::move(best_);
    }
    PerVertex<double> shares;
    for (int v = 0; v < constraints_.size; ++v) shares[v] = model_.share_with(constraints_.label[v]);
    Order order;
    VertexSet placed = 0;
    for (const int vertex : greedy_order(constraints_, candidates.value_or(shares))) {
      order = extended(order, std::popcount(placed), placed, vertex);
      placed |= 1U << vertex;
    }
    return Compiler(constraints_, order).program(goal_);
  }

  /// Finds a match from each vertex of the graph that can be `root` in one.
  Program from_root(int root) && {
    Order order;
    order.vertex[0] = root;
    extend(order, 1, 1U << root);
    best_.stops_at_first = true;
    return std::move(best_);
  }

private:
  VertexSet orbit(int vertex, VertexSet placed) {
    VertexSet& known = orbits_[{vertex, placed}];
    return known != 0 ? known : known = symmetries_.orbit(vertex, placed);
  }

  Order extended(Order order, int level, VertexSet placed, int vertex) {
    order.vertex[level] = vertex;
    for (const int other : Members{orbit(vertex, placed) & ~(1U << vertex)}) order.below[other] |= 1U << vertex;
    return order;
  }

  // NOLINTNEXTLINE(misc-no-recursion): at most eight deep.
  void extend(const Order& order, int level, VertexSet placed) {
    if (level == constraints_.size) return consider(order);
    VertexSet tried = placed;
    for (int vertex = 0; vertex < constraints_.size; ++vertex) {
      if (has(tried, vertex) || (level > 0 && (neighbours_[vertex] & placed) == 0)) continue;
      tried |= orbit(vertex, placed);
      extend(extended(order, level, placed, vertex), level + 1, placed | 1U << vertex);
    }
  }

  void consider(const Order& order) {
    Program program = Compiler(constraints_, order).program(goal_);
    const Estimate estimate = model_.estimate(program);
    constexpr double cost_of_match = 16;
    const bool is_costly = has(costly_when_last_, program.levels.back().vertex);
    if (const double cost = estimate.cost + (is_costly ? cost_of_match * estimate.matches.back() : 0);
        cost < least_cost_) {
      least_cost_ = cost;
      best_ = std::move(program);
    }
  }

  const PatternConstraints& constraints_;
  PerVertex<VertexSet> neighbours_;
  const Symmetries& symmetries_;
  CostModel model_;
  Goal goal_;
  VertexSet costly_when_last_;
  std::map<std::pair<int, VertexSet>, VertexSet> orbits_;
  Program best_;
  double least_cost_ = std::numeric_limits<double>::infinity();
};

/// For embeddings, only a visit needs each map. Other goals get one of each orbit, which stands for all.
inline Program program_for(const PatternConstraints& constraints, Matching matching, const Statistics& graph, Goal goal,
                           const std::optional<PerVertex<double>>& candidates = {}) {
  const bool are_maps = matching == Matching::embeddings;
  std::vector<PatternConstraints> contenders = are_maps ? std::vector<PatternConstraints>() : rivals(constraints);
  if (!contenders.empty()) contenders.insert(contenders.begin(), constraints);
  const Symmetries symmetries = are_maps && goal == Goal::visit
                                    ? Symmetries(constraints.size, [](int a, int /*b*/) { return a; })
                                    : Symmetries(constraints);
  const bool tests_each = !contenders.empty() || constraints.has_roles();
  Program program = Planner(constraints, symmetries, graph, tests_each ? Goal::visit : goal).cheapest(candidates);
  program.contenders = std::move(contenders);
  if (are_maps) program.maps_of_match = symmetries.order();
  return program;
}

} // namespace cobble::graph::detail
