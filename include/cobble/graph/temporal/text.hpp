#pragma once

// The search of a Multigraph in words.

#include <cobble/graph/plan/text.hpp>
#include <cobble/graph/temporal/planner.hpp>

namespace cobble::graph::detail {

inline std::string bound_text(const char* relation, EdgeSet edges) {
  return edges == 0 ? "" : join(", ", relation, ' ', members_text('e', edges));
}

inline std::string row_level_text(const RowProgram& program, const Query& query, const RowLevel& level) {
  const bool counts = program.counts_last && &level == &program.levels.back();
  const char* const sign = level.direction == Direction::out ? " > " : level.direction == Direction::in ? " < " : " - ";
  const VertexSet others = level.others_than_ends();
  return join(
      counts ? "count e" : "for e", level.edge, " = v", level.from, sign, 'v', level.to, " in ",
      level.edge == 0 ? "all rows"
      : level.closes  ? "the rows between them"
                      : join("the rows at v", level.from),
      bound_text("after", level.after), bound_text("before", level.before), bound_text("other than", level.parallel),
      query.within.text().empty() ? "" : bound_text(join("within ", query.within.text(), " of").c_str(), level.near),
      level.closes || others == 0 ? "" : join(", with v", level.to, " other than ", members_text('v', others)),
      counts ? ", without visiting them" : "");
}

inline std::vector<std::string> row_tests_text(const RowProgram& program, const Query& query, const RowLevel& level) {
  std::vector<std::string> tests;
  if (level.steps_to_return > 0)
    tests.push_back(join('v', level.to, " can still return to v", program.levels[0].from, " in time, by ",
                         level.steps_to_return, level.steps_to_return == 1 ? " row" : " rows"));
  for (const int v : {level.from, level.to}) {
    const bool is_new = v == level.to ? !level.closes : level.edge == 0;
    const std::string& name = query.pattern.label_name(v);
    if (is_new && program.labels[v] != any_label)
      tests.push_back(join('v', v, " has the label ", name.empty() ? join(program.labels[v]) : in_quotes(name)));
  }
  for (const ParsedCondition& test : program.tests)
    if (test.condition.stage == level.edge && std::find(tests.begin(), tests.end(), test.text) == tests.end())
      tests.push_back(test.text);
  return tests;
}

inline std::string row_program_text(const RowProgram& program, const Query& query) {
  std::string text = join("pattern: ", query.pattern.as_written(), "\na match: ",
                          query.any_order ? "a set of rows, in any order"
                          : query.ties ? "a sequence of rows whose times rise, or are equal in the order of the table"
                                       : "a sequence of rows whose times strictly rise",
                          '\n');
  for (const ParsedCondition& filter : program.filters)
    text += join("indexed are only the rows where ", filter.text, '\n');
  if (!program.rivals.empty())
    text += join("other ways to fit the same rows, checked for each match: ", program.rivals.size(), '\n');
  std::string indent;
  for (const RowLevel& level : program.levels) {
    text += join(indent, row_level_text(program, query, level), '\n');
    indent += "  ";
    for (const std::string& test : row_tests_text(program, query, level)) text += join(indent, "only if ", test, '\n');
  }
  return text;
}

} // namespace cobble::graph::detail
