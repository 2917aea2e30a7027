#pragma once

// All the conditions of a query, for the edges and vertices of its pattern.

#include <cobble/graph/pattern/condition_syntax.hpp>

namespace cobble::graph::detail {

/// Writes each condition out for all of `count` vertices or edges, where it is on every one.
inline std::vector<ParsedCondition> written_out(const std::vector<ParsedCondition>& conditions, bool for_vertices,
                                                int count) {
  std::vector<ParsedCondition> all;
  for (const ParsedCondition& parsed : conditions)
    for (int subject = 0; subject < (parsed.condition.has_every(for_vertices) ? count : 1); ++subject)
      for (ConditionTerm& term : all.emplace_back(parsed).condition.terms)
        if (term.subject == every && term.of_vertex == for_vertices) term.subject = subject;
  return all;
}

/// The conditions on a pattern of so many edges and vertices. Only those that filter rows are left on every one.
inline std::vector<ParsedCondition> parsed_conditions(const char* call, const Tables& tables,
                                                      const std::vector<std::string>& texts, int edges, int vertices) {
  std::vector<ParsedCondition> all;
  for (const std::string& text : texts) {
    std::vector<ParsedCondition> own{ConditionParser(call, tables, text, edges, vertices).parse()};
    if (!own[0].condition.filters_rows()) {
      if (edges == 0 && own[0].condition.has_every(false))
        fail(call, "the condition ", in_quotes(text),
             " sets rows against vertices, which needs a graph that keeps its rows");
      own = written_out(written_out(own, false, edges), true, vertices);
    }
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

inline std::vector<Condition> without_texts(const std::vector<ParsedCondition>& conditions) {
  std::vector<Condition> bare;
  bare.reserve(conditions.size());
  for (const ParsedCondition& parsed : conditions) bare.push_back(parsed.condition);
  return bare;
}

} // namespace cobble::graph::detail
