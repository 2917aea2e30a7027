#pragma once

// Cliques of a few vertices in a bit graph. A lane group chooses all but the last vertices depth first, and a
// finisher counts the ways to choose those among the candidates that are left.

#include <cobble/graph/kernels/roots.hpp>

namespace cobble::graph::detail {

/// Counts the edges within a set, a lane to each member.
struct EdgeFinisher {
  static constexpr int vertices = 2;

  /// Odd, so that the rows of neighbouring lanes start in different banks.
  KOKKOS_FUNCTION static int pitch(int words) { return words | 1; }

  /// Those whose lowest vertex is in words `first` up to `end`.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t count(const Team& team, const BitGraph& graph, const Bits* set,
                                                         int first, int end) {
    std::uint64_t found = 0;
    COBBLE_KEEP_ROLLED
    for (int word = first; word < end; ++word)
      share_members(team, word, set[word],
                    [&](int v) { found += static_cast<unsigned>(common_members(set, graph[v], word, graph.words)); });
    return found;
  }
};

template <class Finisher> struct SmallCliques {
  static constexpr bool symmetric = false;
  static constexpr bool shallow = true;
  /// The second vertices of a row are split into so many jobs, so that no job is long.
  static constexpr int jobs_in_row = 8;

  KOKKOS_FUNCTION static int pitch(int words) { return Finisher::pitch(words); }
  /// A set for each level, and a word for its place.
  [[nodiscard]] Index words_for_group(int /*most*/, int set_words) const {
    return Index{larger(levels(), 1)} * (set_words + 1);
  }

  /// The vertices that are chosen one by one.
  [[nodiscard]] KOKKOS_FUNCTION int levels() const { return least - Finisher::vertices; }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Tally mine(const Team& team, const BitGraph& graph, Bits* sets, const Jobs& jobs) const {
    std::uint64_t found = 0;
    if (levels() == 0) {
      make_set(team, sets, graph.pitch, [&](int word) { return graph.all(word); });
      for (int word = jobs.next(team); word < graph.words; word = jobs.next(team))
        found += Finisher::count(team, graph, sets, word, word + 1);
    } else if (levels() == 1) {
      for (int v = jobs.next(team); v < graph.size; v = jobs.next(team))
        found += Finisher::count(team, graph, graph[v], v / 32, graph.words);
    } else {
      for (int job = jobs.next(team); job < graph.size * jobs_in_row; job = jobs.next(team))
        found += descend(team, graph, sets, job / jobs_in_row, Bits{0x01010101} << job % jobs_in_row);
    }
    return {found};
  }

  /// The cliques that start with `first` and a neighbour whose bit is in `seconds`. Rows hold only later vertices,
  /// so a level's place is the vertex that it last chose.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION std::uint64_t descend(const Team& team, const BitGraph& graph, Bits* sets, int first,
                                                    Bits seconds) const {
    std::uint64_t found = 0;
    Bits* const chosen = sets + levels() * graph.pitch;
    const auto set_at = [&](int level) { return level == 0 ? graph[first] : sets + level * graph.pitch; };
    int level = 0;
    for (int last = first;;) {
      const Bits* const set = set_at(level);
      last = next_in_set(set, graph.words, last, level == 0 ? seconds : ~Bits{0});
      if (last < 0 && level == 0) return found;
      if (last < 0) {
        last = static_cast<int>(chosen[--level]);
        continue;
      }
      const Bits* const row = graph[last];
      Bits* const narrowed = sets + (level + 1) * graph.pitch;
      if (make_set(team, narrowed, graph.pitch, [&](int word) { return set[word] & row[word]; }) < least - level - 2)
        continue;
      if (level + 2 == levels()) {
        found += Finisher::count(team, graph, narrowed, last / 32, graph.words);
      } else {
        if (team.lane() == 0) chosen[level] = static_cast<Bits>(last);
        team.lane_barrier();
        ++level;
      }
    }
  }

  int least; ///< The clique's vertices besides the root.
};

} // namespace cobble::graph::detail
