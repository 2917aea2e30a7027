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
    const auto place = [&](Terminal at, Vertex last) {
      const auto match_of = [&](int v) { return v == leaf.level.vertex ? last : leaf.matched[v]; };
      return at.is_edge() ? leaf.params.graph.entry_between(match_of(at.from), match_of(at.to)) : match_of(at.from);
    };
    const auto weighed = [&](Tally weight, int first, int end, Vertex last) {
      for (int i = first; i < end; ++i) weight = weight * factors.all[i].values[place(factors.all[i].at, last)];
      return weight;
    };
    const auto give = [&](const Credit& credit, const Tally& weight, Vertex last) {
      credit.sums[place(credit.at, last)].add_atomically(weight * credit.times);
    };
    const Tally shared = weighed({1}, 0, factors.before_tail, 0);
    Tally all = shared * binomial(admitted, leaf.level.twins);
    if (factors.before_tail < factors.count || credits.before_tail < credits.count) {
      const Tally with_one = shared * binomial(admitted - 1, leaf.level.twins - 1);
      Tally own;
      for (int i = team.lane(); i < leaf.candidates.size; i += Team::lanes) {
        const Vertex last = leaf.candidates.data[i];
        if (!leaf.admits(last)) continue;
        const Tally weight = weighed(with_one, factors.before_tail, factors.count, last);
        for (int c = credits.before_tail; c < credits.count; ++c) give(credits.all[c], weight, last);
        own += weight;
      }
      if (factors.before_tail < factors.count) all = lane_reduce(team, own, AddTallies{});
    }
    for (int c = team.lane(); c < credits.before_tail; c += Team::lanes) give(credits.all[c], all, 0);
    if (team.lane() == 0) tally += all;
    team.lane_barrier();
    return Next::leaf;
  }

  /// For a tail of one vertex, no factors, and credits to vertices alone.
  template <class Team> KOKKOS_FUNCTION void take(const Team& team, const LeafBatch<Team>& batch, Tally& tally) const {
    const auto give = [](const Credit& credit, Vertex vertex, std::uint64_t matches) {
      if (matches != 0) credit.sums[vertex].add_atomically(Tally{matches} * credit.times);
    };
    std::uint64_t own = 0;
    batch.for_each_run([&](Vertex member, LaneMask hits, int count) {
      own += static_cast<unsigned>(count_bits(hits));
      int of_member = 0;
      for (int i = 0; i < count && credits.before_tail < credits.count; ++i)
        if (const int found = count_bits(team.ballot((hits >> i & 1U) != 0)); team.lane() == i) of_member = found;
      for (int c = credits.before_tail; c < credits.count; ++c)
        give(credits.all[c], member, static_cast<unsigned>(of_member));
    });
    tally += {own};
    const std::uint64_t all = lane_reduce(team, own, Sum{});
    for (int c = 0; c < credits.before_tail; ++c) {
      if (const int v = credits.all[c].at.from; v == batch.loop.vertex) {
        give(credits.all[c], batch.vertex, own);
      } else if (team.lane() == c % Team::lanes) {
        give(credits.all[c], batch.matched[v], all);
      }
    }
    team.lane_barrier();
  }

  ByTail<Factor> factors;
  ByTail<Credit> credits;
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

/// Returns the sum of the weights. The credits must be the same under the symmetries that the program breaks, and a
/// program with twins can have no factors on them.
template <class Exec, class AnySearch>
Tally give_credits(const Exec& exec, const AnySearch& search, const Program& program,
                   const std::vector<Factor>& factors, const std::vector<Credit>& credits) {
  const UploadedByTail<Factor, Exec> weights(exec, program, factors);
  const UploadedByTail<Credit, Exec> sums(exec, program, credits);
  const bool suits_batches = factors.empty() && program.tail == 1 &&
                             std::ranges::none_of(credits, [](const Credit& credit) { return credit.at.is_edge(); });
  return search.tally_all({weights.data(), sums.data()}, suits_batches);
}

/// The credits by which a search that breaks the symmetries gives each map of the pattern to `at`.
inline std::vector<Credit> credits_for_maps(const Symmetries& symmetries, Terminal at, Tally* sums) {
  const std::set<Terminal> orbit = symmetries.orbit(at);
  const Tally times = tally_of(symmetries.order() / static_cast<std::uint32_t>(orbit.size()));
  std::vector<Credit> credits;
  credits.reserve(orbit.size());
  for (const Terminal image : orbit) credits.push_back({image, sums, times});
  return credits;
}

} // namespace cobble::graph::detail
