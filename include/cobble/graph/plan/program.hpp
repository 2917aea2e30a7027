#pragma once

// What the search kernel runs: a level for each vertex of the pattern, and the set operations between them.

#include <cobble/graph/kernels/count_type.hpp>
#include <cobble/graph/plan/constraints.hpp>

#include <vector>

namespace cobble::graph::detail {

inline constexpr int no_set = -1;

/// What a search needs of its matches, which limits the last levels that can do without loops.
enum class Goal {
  visit,  ///< Each match.
  credit, ///< How many contain each vertex or edge: the last levels may be twins.
  count   ///< How many there are: the last levels may be several groups of twins, with different labels.
};

/// Makes a set, which has the step's number: the members of `source` that `vertex` is joined to by one of `links`.
struct Step {
  int source = no_set; ///< Or all that have the label.
  int vertex = 0;
  Links links = joined;
  Label label = any_label;
  VertexSet below = 0;  ///< Only members below all these vertices are of use.
  int users = 0;        ///< The later vertices that must be members.
  VertexSet serves = 0; ///< The same as a set.
  int slot = -1;        ///< Where it is stored, or -1 for a row of the graph that is read in place.
};

/// Tries each member of `set` as the match of `vertex`, and runs its steps for each.
struct Level {
  int vertex = 0;
  int set = no_set;
  VertexSet below = 0;   ///< The symmetry order: it must be below these vertices.
  VertexSet differs = 0; ///< The earlier vertices that nothing else keeps out of the set.
  int first_step = 0;
  int end_step = 0;
  int twins = 1; ///< The levels from this one on that choose alike from its set, in the tail.
};

struct Program {
  [[nodiscard]] int size() const { return static_cast<int>(levels.size()); }
  [[nodiscard]] const Level& level(int i) const { return levels[static_cast<std::size_t>(i)]; }
  [[nodiscard]] const Step& step(int i) const { return steps[static_cast<std::size_t>(i)]; }

  /// Whether the last loop at most narrows the one set of the tail, and no match needs a test of its own.
  [[nodiscard]] bool suits_batches() const {
    const int loops = size() - tail;
    if (loops < 2 || size() > most_levels || !contenders.empty() || level(loops).twins < tail) return false;
    const Level& last = level(loops - 1);
    return last.first_step == last.end_step ||
           (last.first_step + 1 == last.end_step && step(last.first_step).source != no_set);
  }

  std::vector<Level> levels;
  std::vector<Step> steps;
  std::vector<PatternConstraints> contenders; ///< Empty, or the pattern's own constraints and then its rivals'.
  int tail = 1;                               ///< The last levels, which need no loops.
  int slots = 0;
  Label root_label = any_label;
  bool stops_at_first = false; ///< Each root is left at its first match.
  bool oriented = false;       ///< Only a vertex's higher neighbours count.
  Count maps_of_match = 1;     ///< How many matches each one that is found stands for.
};

/// In an oriented graph a clique has one rising order, so it needs no symmetry order and may have any size.
inline Program clique_program(int size) {
  Program program;
  program.oriented = true;
  program.slots = std::max(size - 2, 0);
  for (int v = 0; v < size; ++v) {
    program.levels.push_back({.vertex = v, .set = v - 1, .first_step = v, .end_step = std::min(v + 1, size - 1)});
    if (v + 1 < size) program.steps.push_back({.source = v - 1, .vertex = v, .users = size - 1 - v, .slot = v - 1});
  }
  return program;
}

} // namespace cobble::graph::detail
