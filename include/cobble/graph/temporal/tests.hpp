#pragma once

// What a partial match of rows must pass beyond its order and window: labels, conditions and the user's function.

#include <cobble/graph/search/match.hpp>
#include <cobble/graph/temporal/program.hpp>

namespace cobble::graph::detail {

/// What the pattern's vertices and edges are matched to.
struct Assignment {
  PerSmallVertex<Vertex> vertex;
  Rank rank[most_row_edges];
};

struct KeepAll {
  KOKKOS_FUNCTION bool operator()(const Match& /*match*/) const { return true; }
};

/// A program and a graph, as the kernel sees them.
struct RowSearchParams {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Match match(const RowLevel& level, const Assignment& so_far) const {
    return {so_far.vertex.of, vertices, {rows, so_far.rank, level.edges, level.vertices, level.edge}};
  }

  const RowLevel* levels = nullptr;
  int size = 0;
  int vertices = 0;
  bool counts_last = false;
  RankBounds bounds = {};
  const RowId* rows = nullptr;
  const Vertex* ends = nullptr;
  RowLists last_by_neighbour = {}; ///< Where the last level is counted: lists of rows out, or either way.
  const Label* labels = nullptr;
  const Label* wanted_labels = nullptr;
  const Condition* conditions = nullptr;
  int condition_count = 0;
  const RowPermutation* rivals = nullptr;
  int rival_count = 0;
  const ReturnPath* path = nullptr;
  Index first_rows = 0; ///< The first level's candidates, of which a task is `stretch`.
  Index stretch = 1;
  const Position* listed_rows = nullptr; ///< If given, each task is one of these candidates.
};

KOKKOS_INLINE_FUNCTION bool passes_tests(const RowSearchParams& params, const RowLevel& level,
                                         const Assignment& so_far) {
  const auto has_label = [&](int v) {
    return params.wanted_labels[v] == any_label || params.labels[so_far.vertex[v]] == params.wanted_labels[v];
  };
  if (!has_label(level.to) || !has_label(level.from)) return false;
  const auto index_of = [&](const ConditionTerm& term) {
    return term.of_vertex ? so_far.vertex[term.subject] : params.rows[so_far.rank[term.subject]];
  };
  for (int i = 0; i < params.condition_count; ++i)
    if (params.conditions[i].stage == level.edge && !params.conditions[i].holds(index_of)) return false;
  return true;
}

template <class Keep>
KOKKOS_FORCEINLINE_FUNCTION bool passes(const RowSearchParams& params, const RowLevel& level, const Assignment& so_far,
                                        const Keep& keep) {
  return (!level.has_tests || passes_tests(params, level, so_far)) && keep(params.match(level, so_far));
}

/// Whether the search finds this arrangement of a match's rows too.
template <class Keep>
KOKKOS_FUNCTION bool is_also_found(const RowSearchParams& params, const Assignment& other, const Keep& keep) {
  for (int i = 0; i < params.size; ++i) {
    const RowLevel& level = params.levels[i];
    const Rank rank = other.rank[level.edge];
    const bool leaves = params.ends[2 * Index{rank}] == other.vertex[level.from];
    if (level.direction == (leaves ? Direction::in : Direction::out)) return false;
    for (EdgeSet after = level.after; after != 0; after &= after - 1)
      if (other.rank[lowest_bit(after)] > rank) return false;
    if (!passes(params, level, other, keep)) return false;
  }
  return true;
}

/// Of the arrangements of one set of rows that the search finds, only the least counts.
template <class Keep>
KOKKOS_FUNCTION bool loses_to_a_rival(const RowSearchParams& params, const Assignment& own, const Keep& keep) {
  for (int i = 0; i < params.rival_count; ++i) {
    const RowPermutation& rival = params.rivals[i];
    int first_moved = 0;
    while (first_moved < params.size && rival.edge[first_moved] == first_moved) ++first_moved;
    if (first_moved < params.size ? own.rank[rival.edge[first_moved]] > own.rank[first_moved]
                                  : own.vertex[rival.vertex[0]] > own.vertex[0])
      continue;
    Assignment other{};
    for (int v = 0; v < params.vertices; ++v) other.vertex[v] = own.vertex[rival.vertex[v]];
    for (int e = 0; e < params.size; ++e) other.rank[e] = own.rank[rival.edge[e]];
    if (is_also_found(params, other, keep)) return true;
  }
  return false;
}

} // namespace cobble::graph::detail
