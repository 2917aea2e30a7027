#pragma once

#include <cobble/graph/formula/text.hpp>
#include <cobble/graph/plan/text.hpp>
#include <cobble/graph/search/search.hpp>

namespace cobble::graph {

/// How a pattern would be counted. It prints as its formula, if it has one, and the loops of the search.
struct Plan {
  std::vector<int> order; ///< The pattern's vertices, as they are matched.
  double cost = 0;        ///< An estimate, in set members visited, that is good for comparing plans.
  std::string text;

  friend std::ostream& operator<<(std::ostream& out, const Plan& plan) { return out << plan.text; }
};

/// The plan for a graph with these statistics.
inline Plan plan(const Pattern& pattern, const Statistics& graph = {}, const MatchOptions& options = {}) {
  using namespace detail;
  if (constexpr int longest = 1 << 16; pattern.size() > longest)
    fail("graph::plan", "a plan can show up to ", longest, " vertices, not ", pattern.size());
  const Program program = program_for(pattern, options.induced, graph, Goal::count);
  const Estimate estimate = CostModel(graph).estimate(program);
  const std::string symmetry_count = pattern.is_clique()
                                         ? join(pattern.size(), '!')
                                         : join(automorphisms(PatternConstraints(pattern, options.induced)).size());
  Plan made{{},
            estimate.cost,
            join("pattern: ", pattern, options.induced ? ", induced" : "", "\nautomorphisms: ", symmetry_count,
                 "\ncounted ", method_text(pattern, options.induced, graph),
                 "\n\nThe search, which also serves lists and visits:\n", program_text(program, estimate))};
  for (const Level& level : program.levels) made.order.push_back(level.vertex);
  return made;
}

template <class Space> Plan plan(const Pattern& pattern, const Graph<Space>& graph, const MatchOptions& options = {}) {
  detail::check_pattern("graph::plan", parts_of(graph), pattern);
  return plan(pattern, graph.statistics(), options);
}

} // namespace cobble::graph
