#pragma once

// Conditions on the vertices of a simple graph. The search tests each as soon as its vertices are matched.

#include <cobble/graph/pattern/condition_list.hpp>
#include <cobble/graph/pattern/query.hpp>
#include <cobble/graph/plan/constraints.hpp>
#include <cobble/graph/search/match.hpp>

namespace cobble::graph::detail {

/// Keeps the search without conditions free of their code.
struct NoConditions {
  static constexpr bool exist = false;

  [[nodiscard]] KOKKOS_FUNCTION bool hold_at(int /*vertex*/, const Match& /*match*/) const { return true; }
  [[nodiscard]] KOKKOS_FUNCTION bool hold_for(const PatternConstraints& /*rival*/, const Match& /*match*/) const {
    return true;
  }
};

struct VertexConditions {
  static constexpr bool exist = true;

  /// Tests those of which `vertex` is the last to be matched.
  [[nodiscard]] KOKKOS_FUNCTION bool hold_at(int vertex, const Match& match) const {
    const auto own = [&](const ConditionTerm& term) { return match[term.subject]; };
    for (int i = 0; i < count; ++i)
      if (conditions[i].stage == vertex && !conditions[i].holds(own)) return false;
    return true;
  }

  /// Tests all, for another way to fit the same subgraph.
  [[nodiscard]] KOKKOS_FUNCTION bool hold_for(const PatternConstraints& rival, const Match& match) const {
    const auto in_role = [&](const ConditionTerm& term) {
      int vertex = 0;
      while (rival.role(vertex) != term.subject + 1) ++vertex;
      return match[vertex];
    };
    for (int i = 0; i < count; ++i)
      if (!conditions[i].holds(in_role)) return false;
    return true;
  }

  const Condition* conditions;
  int count;
};

/// The conditions of a query that a simple graph's search must still test.
inline std::vector<ParsedCondition> vertex_conditions(const char* call, const Tables& tables, const Query& query) {
  if (!query.within.text().empty() || query.ties || query.any_order)
    fail(call, "a Graph keeps no rows, so it has no windows, ties or order; use a Multigraph");
  std::vector<std::string> left = query.where;
  for (const std::string& met : tables.conditions_met) std::erase(left, met);
  if (!left.empty() && query.pattern.size() > most_levels)
    fail(call, "a pattern with conditions on its vertices can have up to ", most_levels, " of them");
  return written_out(parsed_conditions(call, tables, left, 0, query.pattern.size()), true, query.pattern.size());
}

} // namespace cobble::graph::detail
