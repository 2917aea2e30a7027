#pragma once

// Where a search's loops end: all vertices but the tail are matched, and the tail has its candidates.

#include <cobble/graph/search/conditions.hpp>
#include <cobble/graph/search/params.hpp>

namespace cobble::graph::detail {

/// Whether `vertex` is the match of any of `among`.
KOKKOS_FORCEINLINE_FUNCTION bool is_taken(Vertex vertex, const Vertex* matched, VertexSet among) {
  for (; among != 0; among &= among - 1)
    if (matched[lowest_bit(among)] == vertex) return true;
  return false;
}

/// Whether the rival fits the same subgraph and ranks before the pattern's own constraints. They are compared where
/// they first differ in the order of the graph's vertices, which is the same from whichever match one looks.
KOKKOS_INLINE_FUNCTION bool loses_to(const SearchParams& params, const Match& match, const PatternConstraints& own,
                                     const PatternConstraints& rival) {
  Index first_difference = Limits<Index>::top;
  bool ranks_before = false;
  for (int a = 0; a < own.size; ++a) {
    for (int b = 0; b < own.size; ++b) {
      const Index own_demand = (a == b ? Index{own.label[a]} * 64 : 0) + own.links[a][b];
      const Index demand = (a == b ? Index{rival.label[a]} * 64 : 0) + rival.links[a][b];
      const Vertex from = rank_of_match(match, a);
      const Vertex to = rank_of_match(match, b);
      if (demand == own_demand || from > to) continue;
      const bool holds = a == b ? params.has_label(from, rival.label[a])
                                : has(rival.links[a][b], params.link(params.graph.entry(from, to)));
      if (!holds) return false;
      if (const Index place = Index{from} << 32 | to; place < first_difference) {
        first_difference = place;
        ranks_before = demand < own_demand;
      }
    }
  }
  return ranks_before;
}

template <class Conditions> struct Leaf {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Match match(Vertex last) const {
    return {params.original, matched, params.size, level.vertex, last};
  }

  /// The leaf of another group of twins in the tail. All lanes of a group call it.
  template <class Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Leaf at_level(const Team& team, int index) const {
    const Level& other = params.levels[index];
    return {params, conditions, other, matched, sets, clipped(team, sets[other.set], matched, other.below)};
  }

  /// Whether a candidate completes a match. Any lane may call it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool admits(Vertex last) const {
    if (is_taken(last, matched, level.differs)) return false;
    if (!conditions.hold_at(level.vertex, match(last))) return false;
    for (int i = 1; i < params.contender_count; ++i)
      if (loses_to(params, match(last), params.contenders[0], params.contenders[i]) &&
          conditions.hold_for(params.contenders[i], match(last)))
        return false;
    return true;
  }

  /// How many candidates it admits. All lanes of a group call it.
  template <class Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int admitted(const Team& team) const {
    const bool tests_each = Conditions::exist || params.contender_count > 0;
    return candidates.size - (tests_each ? refused(team) : already_matched(team));
  }

  template <class Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int refused(const Team& team) const {
    int count = 0;
    for (int i = team.lane(); i < candidates.size; i += Team::lanes) count += admits(candidates.data[i]) ? 0 : 1;
    return lane_reduce(team, count, Sum{});
  }

  template <class Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int already_matched(const Team& team) const {
    int count = 0;
    for (VertexSet left = level.differs; left != 0;) {
      const int vertex = lowest_bit(left) + team.lane();
      count +=
          count_bits(team.ballot(vertex < most_levels && has(left, vertex) && candidates.contains(matched[vertex])));
      left &= Team::lanes < most_levels ? ~0U << Team::lanes % most_levels << lowest_bit(left) : 0;
    }
    return count;
  }

  const SearchParams& params;
  Conditions conditions;
  const Level& level;
  const Vertex* matched;
  const Set* sets;
  SortedSet<Vertex> candidates;
};

/// What a sink tells the search to do after a leaf.
enum class Next {
  leaf,
  root,
  launch, ///< Stop, and in the next launch offer the candidates that the sink left in the leaf.
};

} // namespace cobble::graph::detail
