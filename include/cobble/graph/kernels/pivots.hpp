#pragma once

// Cliques of any size without visiting them (Jain and Seshadhri, 2020). Each step picks the candidate with the most
// neighbours as its pivot, and branches only on that and on those not joined to it. Every clique then lies on one
// path, as all its held vertices and any of its pivots, so it is enough to count the paths of each kind.

#include <cobble/graph/kernels/roots.hpp>

namespace cobble::graph::detail {

struct Pivots {
  static constexpr bool symmetric = true;
  static constexpr bool shallow = false;

  /// A level has its candidates, those of them still to branch on, and its number of held vertices.
  KOKKOS_FUNCTION static int level_words(int pitch) { return 2 * pitch + 1; }
  KOKKOS_FUNCTION static int pitch(int words) { return words | 1; }
  [[nodiscard]] static Index words_for_group(int most, int pitch) { return Index{most + 1} * level_words(pitch); }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Tally mine(const Team& team, const BitGraph& graph, Bits* stack, const Jobs& jobs) const {
    for (int second = jobs.next(team); second < graph.size; second = jobs.next(team)) walk(team, graph, stack, second);
    return {};
  }

  /// The cliques whose lowest vertices are the root and `second`.
  template <class Team>
  KOKKOS_FUNCTION void walk(const Team& team, const BitGraph& graph, Bits* stack, int second) const {
    const int step = level_words(graph.pitch);
    int size = make_set(team, stack, graph.words, [&](int word) {
      return word < second / 32 ? 0 : graph[second][word] & (word == second / 32 ? ~Bits{0} << second % 32 : ~Bits{0});
    });
    int held = 2;
    for (int depth = 0;;) {
      Bits* level = stack + Index{depth} * step;
      int next = pivot_or_end(team, graph, level, size, held, depth + 2 - held);
      if (next >= 0) {
        make_set(team, level + graph.pitch, graph.words, [&](int word) { return level[word] & ~graph[next][word]; });
        if (team.lane() == 0) level[step - 1] = static_cast<Bits>(held);
      }
      while (next < 0) {
        if (--depth < 0) return;
        level -= step;
        next = first_member(level + graph.pitch, graph.words);
        held = static_cast<int>(level[step - 1]) + 1;
      }
      size = make_set(team, level + step, graph.words, [&](int word) { return level[word] & graph[next][word]; });
      if (team.lane() == 0) {
        level[next / 32] &= ~(Bits{1} << next % 32);
        level[graph.pitch + next / 32] &= ~(Bits{1} << next % 32);
      }
      team.lane_barrier();
      ++depth;
    }
  }

  /// The pivot among `size` candidates, or -1 if the path ends here. It does if they are a clique: all are pivots.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION int pivot_or_end(const Team& team, const BitGraph& graph, const Bits* set, int size,
                                               int held, int pivots) const {
    if (held + pivots + size <= least) return -1;
    std::uint64_t best = 0;
    int fewest = size - 1;
    for (int word = 0; word < graph.words && size > 1 && held + 1 < largest; ++word) {
      share_members(team, word, set[word], [&](int v) {
        const int degree = common_members(set, graph[v], 0, graph.words);
        best = larger(best, static_cast<std::uint64_t>(degree) << 32 | static_cast<unsigned>(v));
        fewest = smaller(fewest, degree);
      });
    }
    if (team.ballot(fewest < size - 1) != 0) return static_cast<int>(lane_reduce(team, best, Max{}) & 0xffffffffU);
    return end_path(team, held, pivots + size);
  }

  KOKKOS_FUNCTION static int first_member(const Bits* set, int words) {
    for (int word = 0; word < words; ++word)
      if (set[word] != 0) return 32 * word + lowest_bit(set[word]);
    return -1;
  }

  template <class Team> KOKKOS_FUNCTION int end_path(const Team& team, int held, int pivots) const {
    if (team.lane() == 0) Kokkos::atomic_add(paths + Index{held} * side + pivots, std::uint64_t{1});
    return -1;
  }

  int least;   ///< The fewest vertices, besides the root, of a clique that is wanted.
  int largest; ///< The most vertices. With room for only one more, edges among the candidates do not matter.
  int side;
  std::uint64_t* paths; ///< For each number of held vertices, and of pivots.
};

/// The numbers of cliques of `smallest` to `largest` vertices, from 2, indexed by size.
template <class Exec, class Space>
std::vector<Tally> count_by_pivots(const Mining& call, const Exec& exec, const DegreeOrderedGraph<Space>& graph,
                                   int smallest, int largest) {
  const int side = graph.most_higher + 2;
  const auto on_device = new_array<std::uint64_t>(exec, Index{smaller(largest + 1, side)} * side);
  Traits<Exec>::Runtime::zero(exec, on_device.data(), on_device.size() * sizeof(std::uint64_t));
  const Pivots miner{smallest - 1, largest, side, on_device.data()};
  mine_roots(call, exec, graph, miner, true, "cobble::graph::pivots::portable", call.why_portable());
  add_up(call, exec, on_device.data(), static_cast<Index>(on_device.size()));
  const std::vector<std::uint64_t> paths = downloaded(exec, on_device);

  // Horner's rule for the sum of paths(held, pivots) x^held (1 + x)^pivots.
  std::vector<Tally> counts(static_cast<std::size_t>(largest) + 1);
  const auto width = static_cast<std::size_t>(side);
  for (std::size_t pivots = width; pivots-- > 0;) {
    for (std::size_t size = counts.size() - 1; size > 0; --size) counts[size] += counts[size - 1];
    for (std::size_t held = 0; held * width < paths.size(); ++held) counts[held] += {paths[held * width + pivots]};
  }
  return counts;
}

} // namespace cobble::graph::detail
