#pragma once

// What the search of a Multigraph runs: a level for each edge of the pattern.

#include <cobble/graph/pattern/condition_list.hpp>
#include <cobble/graph/plan/constraints.hpp>
#include <cobble/graph/temporal/row_lists.hpp>

namespace cobble::graph::detail {

inline constexpr int most_row_edges = 16;

/// A set of a pattern's edges, a bit for each.
using EdgeSet = unsigned;

/// Tries each row between the match of `from` and a match for `to`. The first level finds both.
struct RowLevel {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION VertexSet others_than_ends() const {
    return vertices & ~(1U << from | 1U << to);
  }

  int edge = 0;
  int from = 0;
  int to = 0;
  Direction direction = Direction::out; ///< As `from` sees it.
  bool closes = false;                  ///< An earlier level matched `to`.
  EdgeSet edges = 0;                    ///< All that are matched once this is.
  VertexSet vertices = 0;
  EdgeSet after = 0;       ///< The matched edges whose rows must come before this one's.
  EdgeSet before = 0;      ///< Those whose rows must come after it.
  EdgeSet near = 0;        ///< Those whose windows it must be in.
  EdgeSet parallel = 0;    ///< Those that nothing else keeps from having the same row.
  bool has_tests = false;  ///< Of labels or conditions.
  int steps_to_return = 0; ///< From `to` along the return path, or 0 if it is not on it.
  RowLists lists = {};     ///< By neighbour if it closes, and otherwise by time. Null for all rows by rank.
};

/// The ranks between which a vertex can be at one step of a path.
struct Deadlines {
  Rank first_arrival;
  Rank last_departure;
};

/// The longest path of the pattern that closes a cycle at the first level's `from`, seen backwards from there.
struct ReturnPath {
  int steps = 0;
  bool rises = true;         ///< Its rows rise in time towards the end.
  bool follows_first = true; ///< They all come after the first level's row.
  PerSmallVertex<Direction> directions =
      {}; ///< Of the row by which the vertex at each step is reached, as it sees that.
  PerSmallVertex<RowLists> lists = {};
  const Deadlines* deadlines = nullptr; ///< For each step and each of the graph's vertices, if known.
  Index vertices = 0;
};

/// Another way to fit the same rows: its vertex v and edge e have what this match's `vertex[v]` and `edge[e]` have.
struct RowPermutation {
  Permutation vertex;
  std::uint8_t edge[most_row_edges];
};

/// What a search does with the candidates of its last level.
enum class LastLevel { visits, counts_if_it_closes, counts };

struct RowProgram {
  [[nodiscard]] int size() const { return static_cast<int>(levels.size()); }

  int vertices = 0;
  PerSmallVertex<Label> labels;
  std::vector<RowLevel> levels;
  std::vector<ParsedCondition> filters; ///< On every row or vertex.
  std::vector<ParsedCondition> tests;   ///< The others, each with its level.
  std::vector<RowPermutation> rivals;
  ReturnPath path;
  bool counts_last = false;
};

} // namespace cobble::graph::detail
