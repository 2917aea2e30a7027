#pragma once

// From what a user asks to a search that is ready to run.

#include <cobble/graph/pattern/labels.hpp>
#include <cobble/graph/search/search.hpp>

namespace cobble::graph {

/// Fields keep this order.
struct MatchOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  bool induced = false;        ///< A match's vertices may have no edges or arcs beyond the pattern's.
  Progress progress = {};      ///< Told how much is done.
  bool embeddings = false;     ///< Each map of the pattern onto a subgraph is a match of its own.
  Report* report = nullptr;    ///< If given, it gets what was done.
};

namespace detail {

/// A pattern with the graph's numbers for its labels, and what else a match must meet.
struct Question {
  [[nodiscard]] bool is_plain_clique() const { return pattern.is_clique() && conditions.empty(); }

  [[nodiscard]] PatternConstraints constraints() const {
    PatternConstraints all(pattern, induced);
    for (const ParsedCondition& parsed : conditions)
      for (const int v : Members{parsed.condition.subjects(true)}) all.give_role(v);
    return all;
  }

  Pattern pattern;
  bool induced = false;
  Matching matching = Matching::subgraphs;
  std::vector<ParsedCondition> conditions = {};
};

template <class CallOptions> Matching matching_of(const CallOptions& options) {
  return options.embeddings ? Matching::embeddings : Matching::subgraphs;
}

template <class Space, class CallOptions>
Question question_for(const char* call, const GraphParts<Space>& graph, const Query& query,
                      const CallOptions& options) {
  const Pattern& pattern = query.pattern;
  std::vector<ParsedCondition> conditions = vertex_conditions(call, graph.tables, query);
  if (pattern.directed() && !graph.directed)
    fail(call, "the pattern ", pattern, " has arcs, but the graph was not built as directed");
  if (options.embeddings && pattern.size() > most_levels)
    fail(call, "embeddings are for patterns of up to ", most_levels, " vertices, not ", pattern.size());
  return {graph.neighbours.vertices() == 0
              ? with_numbered_labels(pattern, {})
              : with_graph_labels(call, pattern, graph.labels.size() > 0, graph.label_names),
          options.induced, matching_of(options), std::move(conditions)};
}

inline Program program_for(const Question& question, const Statistics& graph, Goal goal,
                           const std::optional<PerVertex<double>>& candidates = {}) {
  const bool are_maps = question.matching == Matching::embeddings;
  if (!question.is_plain_clique() || (are_maps && goal == Goal::visit))
    return program_for(question.constraints(), question.matching, graph, goal, candidates);
  Program program = clique_program(question.pattern.size());
  if (are_maps) program.maps_of_match = Symmetries(question.constraints()).order();
  return program;
}

/// The question's conditions, each with the last of its vertices that the program matches.
inline std::vector<ParsedCondition> staged_conditions(const Question& question, const Program& program) {
  std::vector<ParsedCondition> conditions = question.conditions;
  for (ParsedCondition& parsed : conditions)
    for (const Level& level : program.levels)
      if (has(parsed.condition.subjects(true), level.vertex)) parsed.condition.stage = level.vertex;
  return conditions;
}

/// Conditions need doubles on the device, and a second search, so a call that takes a Pattern is compiled without them.
template <class Asked>
using ConditionsOf = std::conditional_t<std::same_as<Asked, Query>, VertexConditions, NoConditions>;

/// Plans the search and calls `use(search, program)`, unless nothing can match.
template <class Sink, class Conditions, class Exec, class Space, class Use>
void with_search(const Mining& call, const Exec& exec, const GraphParts<Space>& graph, const Question& question,
                 Goal goal, Use use) {
  const int size = question.pattern.size();
  if (size > graph.neighbours.vertices()) return call.publish_no_kernel("the pattern is larger than the graph");
  if (question.pattern.is_clique() && size > degree_ordered(exec, graph).most_higher + 1)
    return call.publish_no_kernel("no vertex has enough neighbours of higher degree");
  std::optional<Candidates<Exec>> candidates;
  if (size > small_pattern && !question.is_plain_clique()) candidates.emplace(exec, graph, question.constraints());
  const Program program = program_for(question, graph.statistics, goal,
                                      candidates ? std::optional(candidates->counts(exec)) : std::nullopt);
  const Candidates<Exec>* const filter = candidates ? &*candidates : nullptr;
  if constexpr (Conditions::exist) {
    if (!question.conditions.empty()) {
      const Uploaded<Condition, Exec> tests(exec, without_texts(staged_conditions(question, program)));
      return use(Search<Exec, Sink, Conditions>(call, exec, graph, program, filter,
                                                {tests.data(), static_cast<int>(question.conditions.size())}),
                 program);
    }
  }
  use(Search<Exec, Sink>(call, exec, graph, program, filter), program);
}

} // namespace detail
} // namespace cobble::graph
