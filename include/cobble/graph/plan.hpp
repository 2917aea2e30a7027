#pragma once

#include <cobble/graph/formula/text.hpp>
#include <cobble/graph/plan/text.hpp>
#include <cobble/graph/storage/multigraph.hpp>

namespace cobble::graph {

/// How a pattern would be counted. It prints as its formula, if it has one, and the loops of the search.
struct Plan {
  std::vector<int> order; ///< The pattern's vertices, as they are matched.
  double cost = 0;        ///< An estimate, in set members visited, that is good for comparing plans.
  std::string text;       ///< As it prints.

  /// Prints its text.
  friend std::ostream& operator<<(std::ostream& out, const Plan& plan) { return out << plan.text; }
};

namespace detail {

inline Plan plan_for(const Question& question, const Statistics& graph) {
  const Pattern& pattern = question.pattern;
  const Program program = program_for(question, graph, Goal::count);
  const Estimate estimate = CostModel(graph).estimate(program);
  const Method method = method_for(question, graph);
  const std::string symmetry_count = pattern.is_clique()
                                         ? join(pattern.size(), '!')
                                         : join(Symmetries(PatternConstraints(pattern, question.induced)).order());
  Plan made{{},
            estimate.cost,
            join("pattern: ", pattern, question.induced ? ", induced" : "", "\nautomorphisms: ", symmetry_count, '\n')};
  for (int v = 0; v < pattern.size() && pattern.labelled(); ++v)
    if (!pattern.label_name(v).empty())
      made.text +=
          join('v', v, "'s label ", in_quotes(pattern.label_name(v)), " has the number ", pattern.label(v), '\n');
  made.text += join("counted ", method.text, "\n\nThe search, which also serves lists and visits:\n",
                    program_text(program, estimate));
  if (pattern.size() > small_pattern && !question.is_plain_clique())
    made.text += "the search first filters each vertex's candidates, and may then take another order\n";
  for (const ParsedCondition& test : staged_conditions(question, program))
    made.text += join("as soon as v", test.condition.stage, " is matched: ", test.text, '\n');
  if (constexpr double minutes_on_a_core = 1e11; estimate.cost > minutes_on_a_core)
    made.text +=
        join("warning: ",
             method.search_cost.value_or(estimate.cost) > minutes_on_a_core ? "this query"
                                                                            : "a list or a visit of all matches",
             " may run for long; a CPU core makes about 1e+09 steps a second\n");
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
  return plan_for(
      {numbered, options.induced, pattern.size() > most_levels ? Matching::subgraphs : matching_of(options)}, graph);
}

/// The plan for a query on a graph, which shows where each condition prunes.
template <std::same_as<Query> Q, class Space>
Plan plan(const Q& query, const Graph<Space>& graph, const MatchOptions& options = {}) {
  using namespace detail;
  const Question question = question_for("graph::plan", parts_of(graph), query, options);
  Plan made = question.conditions.empty() ? plan(question.pattern, graph.statistics(), options)
                                          : plan_for(question, graph.statistics());
  for (const std::string& met : graph.conditions_met())
    made.text += join("the graph has only the rows where ", met, '\n');
  return made;
}

/// The same for a pattern alone.
template <class Space> Plan plan(const Pattern& pattern, const Graph<Space>& graph, const MatchOptions& options = {}) {
  return plan(Query{pattern}, graph, options);
}

} // namespace cobble::graph
