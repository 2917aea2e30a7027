#pragma once

// A program in words.

#include <cobble/graph/plan/cost.hpp>

#include <bit>
#include <iomanip>
#include <string>

namespace cobble::graph::detail {

/// As in "v0, v2".
inline std::string members_text(char letter, unsigned set) {
  std::string text;
  for (const int member : Members{set}) text += join(text.empty() ? "" : ", ", letter, member);
  return text;
}

inline std::string vertices_text(VertexSet set) { return members_text('v', set); }
inline std::string bounds_text(VertexSet below) { return below == 0 ? "" : ", below " + vertices_text(below); }
inline std::string label_text(Label label) { return label == any_label ? "" : join(" with label ", label); }

inline std::string step_text(const Program& program, int number) {
  const Step& step = program.step(number);
  const bool out = has(step.links, arc_out);
  const bool in = has(step.links, arc_in);
  const char* const rows = program.oriented                        ? "higher"
                           : step.links == unjoined || (out && in) ? "neighbours"
                           : !out && !in                           ? "mutual"
                           : has(step.links, both_arcs)            ? (out ? "out" : "in")
                                                                   : (out ? "only_out" : "only_in");
  const std::string source =
      step.source == no_set ? "" : join('S', step.source, step.links == unjoined ? " - " : " & ");
  return join('S', number, " = ", source, rows, "(v", step.vertex, ')', label_text(step.label), bounds_text(step.below),
              step.users > 1 ? join("; serves ", step.users, " vertices") : "");
}

inline std::string level_text(const Program& program, int index) {
  const Level& level = program.level(index);
  const std::string set =
      join(index == 0 ? "all vertices" + label_text(program.root_label) : join('S', level.set),
           bounds_text(level.below), level.differs == 0 ? "" : ", other than ", vertices_text(level.differs));
  if (index + program.tail < program.size()) return join("for v", level.vertex, " in ", set);
  if (level.twins == 1) return join("count v", level.vertex, " in ", set);
  VertexSet twins = 0;
  for (int i = index; i < index + level.twins; ++i) twins |= 1U << program.level(i).vertex;
  return join("count ", vertices_text(twins), " as the ways to choose ", level.twins, " of ", set);
}

inline std::string symmetry_text(const Program& program) {
  if (program.oriented) return "each vertex has a higher degree than the last";
  std::string text;
  for (const Level& level : program.levels) {
    // The latest of its bounds implies the others.
    int bound = -1;
    for (const Level& other : program.levels) bound = has(level.below, other.vertex) ? other.vertex : bound;
    if (bound >= 0) text += join(text.empty() ? "v" : ", v", level.vertex, " < v", bound);
  }
  return text.empty() ? "none needed" : text;
}

inline std::string program_text(const Program& program, const Estimate& estimate) {
  std::string text = "matching order:";
  for (const Level& level : program.levels) text += join(" v", level.vertex);
  text += join("\nsymmetry order: ", symmetry_text(program), '\n');
  if (!program.contenders.empty())
    text += join("other ways to fit the same subgraph, checked for each match: ", program.contenders.size() - 1, '\n');
  const int loops = program.size() - program.tail;
  for (int i = 0; i < program.size(); i += program.level(i).twins) {
    const std::string indent(2 * static_cast<std::size_t>(std::min({i, loops, most_levels})), ' ');
    text += join(indent, i > loops ? "times: " : "", level_text(program, i));
    if (i < loops)
      text += join("  [about ", std::setprecision(2), estimate.matches[static_cast<std::size_t>(i)], " times]");
    text += '\n';
    for (int step = program.level(i).first_step; step < program.level(i).end_step; ++step)
      text += join(indent, "  ", step_text(program, step), '\n');
  }
  return text + join("cost: about ", std::setprecision(2), estimate.cost, " steps\n");
}

} // namespace cobble::graph::detail
