#pragma once

// A search that gives each match to the vertices or edges that it lies on. A match may have a weight, which is a
// product of values on its vertices and edges.

#include <cobble/graph/kernels/values.hpp>
#include <cobble/graph/search/prepare.hpp>

namespace cobble::graph::detail {

struct Factor {
  Terminal at;
  Values values;
};

/// Each match adds its weight, so many `times`, to the sum for the vertex or entry that `at` is matched to.
struct Credit {
  Terminal at;
  Tally* sums;
  Tally times = {1};
};

/// The vertices that a lane group has matched, and one more of a lane's own.
struct PartialMatch {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index place_of(Terminal at) const {
    const auto match_of = [&](int v) { return v == own_vertex ? own_match : shared[v]; };
    return at.is_edge() ? graph.entry_between(match_of(at.from), match_of(at.to)) : match_of(at.from);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tally weighed(Tally weight, const Factor* factors, int count) const {
    for (int i = 0; i < count; ++i) weight = weight * factors[i].values[place_of(factors[i].at)];
    return weight;
  }

  KOKKOS_FORCEINLINE_FUNCTION void give(const Credit& credit, const Tally& weight) const {
    if (!weight.is_zero()) credit.sums[place_of(credit.at)].add_atomically(weight * credit.times);
  }

  const DegreeOrderedRows& graph;
  const Vertex* shared;
  int own_vertex;
  Vertex own_match;
};

/// Those that the tail has no part in come first.
template <class T> struct ByTail {
  const T* all;
  int before_tail;
  int count;
};

struct CreditSink {
  static constexpr bool pauses = false;
  static constexpr bool takes_batches = true;
  static constexpr int cost_of_match = 4;

  template <class Team, class Conditions>
  KOKKOS_FUNCTION Next take(const Team& team, const Leaf<Conditions>& leaf, Tally& tally) const {
    const int admitted = leaf.admitted(team);
    if (admitted < leaf.level.twins) return Next::leaf;
    const DegreeOrderedRows& graph = leaf.params.graph;
    const auto with = [&](Vertex last) { return PartialMatch{graph, leaf.matched, leaf.level.vertex, last}; };
    const Tally shared = with(0).weighed({1}, factors.all, factors.before_tail);
    Tally all = shared * binomial(admitted, leaf.level.twins);
    if (factors.before_tail < factors.count || credits.before_tail < credits.count) {
      const Tally with_one = shared * binomial(admitted - 1, leaf.level.twins - 1);
      Tally own;
      for (int i = team.lane(); i < leaf.candidates.size; i += Team::lanes) {
        const Vertex last = leaf.candidates.data[i];
        if (!leaf.admits(last)) continue;
        const Tally weight =
            with(last).weighed(with_one, factors.all + factors.before_tail, factors.count - factors.before_tail);
        for (int c = credits.before_tail; c < credits.count; ++c) with(last).give(credits.all[c], weight);
        own += weight;
      }
      if (factors.before_tail < factors.count) all = lane_reduce(team, own, AddTallies{});
    }
    for (int c = team.lane(); c < credits.before_tail; c += Team::lanes) with(0).give(credits.all[c], all);
    if (team.lane() == 0) tally += all;
    team.lane_barrier();
    return Next::leaf;
  }

  /// For a tail of one vertex, which has no factors and no credits but to itself.
  template <class Team> KOKKOS_FUNCTION void take(const Team& team, const LeafBatch<Team>& batch, Tally& tally) const {
    const PartialMatch match{batch.params.graph, batch.matched, batch.loop.vertex, batch.vertex};
    const Tally weight = batch.vertex < 0 ? Tally{} : match.weighed({1}, factors.all, factors.count);
    std::uint64_t matches = 0;
    batch.for_each_run([&](Vertex member, LaneMask hits, int count) {
      matches += static_cast<unsigned>(count_bits(hits));
      if (credits.before_tail == credits.count) return;
      if (adds_ones) return give_ones(team, member, hits, count);
      Tally of_member;
      for (int i = 0; i < count; ++i)
        if (const Tally sum = lane_reduce(team, (hits >> i & 1U) != 0 ? weight : Tally{}, AddTallies{});
            team.lane() == i)
          of_member = sum;
      for (int c = credits.before_tail; c < credits.count && !of_member.is_zero(); ++c)
        credits.all[c].sums[member].add_atomically(of_member * credits.all[c].times);
    });
    const Tally own = weight * Tally{matches};
    tally += own;
    const Tally all = lane_reduce(team, own, AddTallies{});
    for (int c = 0; c < credits.before_tail; ++c) {
      const Credit& credit = credits.all[c];
      const bool is_own = credit.at.from == batch.loop.vertex || credit.at.to == batch.loop.vertex;
      if (is_own || team.lane() == c % Team::lanes) match.give(credit, is_own ? own : all);
    }
    team.lane_barrier();
  }

  /// No search lasts long enough for such a sum to carry, so nothing waits for the addition.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void give_ones(const Team& team, Vertex member, LaneMask hits, int count) const {
    std::uint64_t matches = 0;
    for (int i = 0; i < count; ++i)
      if (const int found = count_bits(team.ballot((hits >> i & 1U) != 0)); team.lane() == i)
        matches = static_cast<unsigned>(found);
    for (int c = credits.before_tail; c < credits.count && matches != 0; ++c)
      Kokkos::atomic_add(&credits.all[c].sums[member].low, matches);
  }

  ByTail<Factor> factors;
  ByTail<Credit> credits;
  bool adds_ones; ///< Every match adds 1.
};

/// Factors or credits on the device. The first vertex of the tail stands for its twins.
template <class T, class Exec> class UploadedByTail {
public:
  UploadedByTail(const Exec& exec, const Program& program, std::vector<T> items)
      : memory_(exec, sorted(program, items)), count_(static_cast<int>(items.size())) {}

  [[nodiscard]] ByTail<T> data() const { return {memory_.data(), before_tail_, count_}; }

private:
  const std::vector<T>& sorted(const Program& program, std::vector<T>& items) {
    const auto is_at = [&](int level) {
      return [v = program.level(level).vertex](const T& item) { return item.at.from == v || item.at.to == v; };
    };
    const int first = program.size() - program.tail;
    for (int twin = first + 1; twin < program.size(); ++twin) std::erase_if(items, is_at(twin));
    before_tail_ =
        static_cast<int>(std::partition(items.begin(), items.end(), std::not_fn(is_at(first))) - items.begin());
    return items;
  }

  int before_tail_ = 0;
  Uploaded<T, Exec> memory_;
  int count_;
};

/// The vertices that make work for each match if they are matched last.
inline VertexSet costly_when_last(const std::vector<Factor>& factors, const std::vector<Credit>& credits) {
  VertexSet costly = 0;
  for (const Factor& factor : factors) costly |= factor.at.vertices();
  for (const Credit& credit : credits) costly |= credit.at.is_edge() ? credit.at.vertices() : 0;
  return costly;
}

/// Returns the sum of the weights. The credits must be the same under the symmetries that the program breaks, and a
/// program with twins can have no factors on them.
template <class Exec, class AnySearch>
Tally give_credits(const Exec& exec, const AnySearch& search, const Program& program,
                   const std::vector<Factor>& factors, const std::vector<Credit>& credits) {
  const UploadedByTail<Factor, Exec> weights(exec, program, factors);
  const UploadedByTail<Credit, Exec> sums(exec, program, credits);
  const bool suits_batches = program.tail == 1 && program.size() <= most_levels &&
                             !has(costly_when_last(factors, credits), program.levels.back().vertex);
  const bool adds_ones = factors.empty() && std::ranges::all_of(credits, [](const Credit& credit) {
                           return credit.times.count("graph::count") == 1;
                         });
  return search.tally_all({weights.data(), sums.data(), adds_ones}, suits_batches);
}

} // namespace cobble::graph::detail
