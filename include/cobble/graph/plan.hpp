#pragma once

#include <cobble/graph/formula/text.hpp>
#include <cobble/graph/plan/text.hpp>
#include <cobble/graph/search/search.hpp>
#include <cobble/graph/storage/multigraph.hpp>

namespace cobble::graph {

/// How a pattern would be counted. It prints as its formula, if it has one, and the loops of the search.
struct Plan {
  std::vector<int> order; ///< The pattern's vertices, as they are matched.
  double cost = 0;        ///< An estimate, in set members visited, that is good for comparing plans.
  std::string text;

  friend std::ostream& operator<<(std::ostream& out, const Plan& plan) { return out << plan.text; }
};

namespace detail {

inline Plan search_plan(const Pattern& pattern, bool induced, const Statistics& graph, const Program& program,
                        const std::string& method) {
  const Estimate estimate = CostModel(graph).estimate(program);
  const std::string symmetry_count = pattern.is_clique()
                                         ? join(pattern.size(), '!')
                                         : join(automorphisms(PatternConstraints(pattern, induced)).size());
  Plan made{{},
            estimate.cost,
            join("pattern: ", pattern, induced ? ", induced" : "", "\nautomorphisms: ", symmetry_count, '\n')};
  for (int v = 0; v < pattern.size() && pattern.labelled(); ++v)
    if (!pattern.label_name(v).empty())
      made.text +=
          join('v', v, "'s label ", in_quotes(pattern.label_name(v)), " has the number ", pattern.label(v), '\n');
  made.text += join("counted ", method, "\n\nThe search, which also serves lists and visits:\n",
                    program_text(program, estimate));
  for (const Level& level : program.levels) made.order.push_back(level.vertex);
  return made;
}

} // namespace detail

/// Tells of the labels and texts of a query that a Graph or a Multigraph does not have, which are often slips.
template <class AnyGraph>
  requires std::same_as<AnyGraph, Graph<typename AnyGraph::memory_space>> ||
           std::same_as<AnyGraph, Multigraph<typename AnyGraph::memory_space>>
std::vector<std::string> notes_on(const Query& query, const AnyGraph& graph) {
  using namespace detail;
  const Pattern& pattern = query.pattern;
  const Tables& tables = parts_of(graph).tables;
  const std::vector<std::string>& names = graph.label_names();
  std::vector<std::string> notes;
  for (int v = 0; v < pattern.size() && pattern.labelled() && !names.empty(); ++v)
    if (std::string note = note_on_text("label", label_as_text(pattern, v), names); !note.empty())
      notes.push_back(std::move(note));
  const int edges = tables.rows.empty() ? 0 : static_cast<int>(pattern.edges().size());
  for (const std::string& text : query.where) {
    if (std::count(tables.conditions_met.begin(), tables.conditions_met.end(), text) > 0) continue;
    if (std::string note = ConditionParser("graph::Query", tables, text, edges, pattern.size()).parse().note(tables);
        !note.empty())
      notes.push_back(std::move(note));
  }
  return notes;
}

/// The plan for a graph with these statistics.
inline Plan plan(const Pattern& pattern, const Statistics& graph = {}, const MatchOptions& options = {}) {
  using namespace detail;
  if (constexpr int longest = 1 << 16; pattern.size() > longest)
    fail("graph::plan", "a plan can show up to ", longest, " vertices, not ", pattern.size());
  bool is_numbered = true;
  for (int v = 0; v < pattern.size() && pattern.labelled(); ++v)
    is_numbered = is_numbered && (pattern.label(v) >= 0 || pattern.label_name(v).empty());
  const Pattern numbered = is_numbered ? pattern : with_numbered_labels(pattern, {});
  return search_plan(numbered, options.induced, graph, program_for(numbered, options.induced, graph, Goal::count),
                     method_text(numbered, options.induced, graph));
}

/// The plan for a query on a graph, which shows where each condition prunes.
template <std::same_as<Query> Q, class Space>
Plan plan(const Q& query, const Graph<Space>& graph, const MatchOptions& options = {}) {
  using namespace detail;
  const Pattern pattern = checked_pattern("graph::plan", parts_of(graph), query.pattern);
  std::vector<ParsedCondition> conditions = vertex_conditions("graph::plan", parts_of(graph).tables, query);
  const Statistics& statistics = graph.statistics();
  Plan made = conditions.empty()
                  ? plan(pattern, statistics, options)
                  : search_plan(pattern, options.induced, statistics,
                                program_for(pattern, options.induced, statistics, conditions), "by the search");
  for (const std::string& met : graph.conditions_met())
    made.text += join("the graph has only the rows where ", met, '\n');
  for (const ParsedCondition& test : conditions)
    made.text += join("as soon as v", test.condition.stage, " is matched: ", test.text, '\n');
  return made;
}

/// The same for a pattern alone.
template <class Space> Plan plan(const Pattern& pattern, const Graph<Space>& graph, const MatchOptions& options = {}) {
  return plan(Query{pattern}, graph, options);
}

} // namespace cobble::graph
