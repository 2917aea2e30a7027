#pragma once

// One-vertex extension of a partial match in a graph.

#include <cobble/team/sets.hpp>

#include <cstdint>

namespace cobble {

/// What a new vertex must be to those of a match. Bit i stands for the match's vertex i. Fields keep this order.
struct Extension {
  std::uint32_t joined = 0; ///< It is a neighbour of each of these, of which there must be one.
  std::uint32_t apart = 0;  ///< It is a neighbour of none of these.
  std::uint32_t below = 0;  ///< It is less than each of these.
};

/// Writes to `out` the vertices outside `match`, which has `size` of them, that obey the rule. `neighbours[v]` is
/// a SortedSet, and `out` needs room for the longest. All lanes of a group call it; it synchronises the group.
template <AnyTeam Team, class Neighbours, class T>
KOKKOS_FUNCTION SortedSet<T> extensions(const Team& team, const Neighbours& neighbours, const T* match, int size,
                                        Extension rule, T* out) {
  const auto has = [](std::uint32_t set, int i) { return (set >> i & 1U) != 0; };
  int rarest = detail::lowest_bit(rule.joined);
  for (int i = 0; i < size; ++i)
    if (has(rule.joined, i) && neighbours[match[i]].size < neighbours[match[rarest]].size) rarest = i;
  SortedSet<T> candidates = neighbours[match[rarest]];
  for (int i = 0; i < size; ++i)
    if (has(rule.below, i)) candidates = below(team, candidates, match[i]);

  const auto obeys = [&](T vertex, int /*position*/) {
    for (int i = 0; i < size; ++i) {
      if (vertex == match[i]) return false;
      if (i != rarest && has(rule.joined, i) && !neighbours[match[i]].contains(vertex)) return false;
      if (has(rule.apart, i) && neighbours[match[i]].contains(vertex)) return false;
    }
    return true;
  };
  return filter(team, candidates, obeys, out);
}

} // namespace cobble
