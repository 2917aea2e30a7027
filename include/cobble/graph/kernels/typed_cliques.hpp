#pragma once

// Cliques with labels and arcs, or counted for each vertex or edge, in the bit graph of their lowest vertex. A plan
// gives that root a place in the pattern, and chooses the others in a fixed order, from those that are credited on.

#include <cobble/graph/kernels/small_cliques.hpp>
#include <cobble/graph/plan/symmetry.hpp>

namespace cobble::graph::detail {

struct CliquePlan {
  enum class Credits { nothing, root, first, root_to_first, first_to_root, first_to_second };

  SmallConstraints demands;        ///< Vertex 0 is the root, and the others are chosen in turn.
  PerSmallVertex<VertexSet> below; ///< The symmetry order.
  Credits credits;
  std::uint64_t* sums;
  bool adds_to_total;
};

inline CliquePlan::Credits credits_for(int root, Terminal at) {
  using Credits = CliquePlan::Credits;
  if (at.is_total()) return Credits::nothing;
  if (!at.is_edge()) return root == at.from ? Credits::root : Credits::first;
  return root == at.from ? Credits::root_to_first : root == at.to ? Credits::first_to_root : Credits::first_to_second;
}

/// They find one map of the clique from each orbit of the symmetries that keep the terminal.
inline std::vector<CliquePlan> clique_plans(const SmallConstraints& clique, const Symmetries& symmetries, Terminal at,
                                            std::uint64_t* sums, bool adds_to_total) {
  std::vector<CliquePlan> plans;
  VertexSet tried = 0;
  for (int root = 0; root < clique.size; ++root) {
    if (has(tried, root)) continue;
    tried |= has(at.vertices(), root) ? 0 : symmetries.orbit(root, at.vertices());
    Permutation from;
    int count = 0;
    VertexSet placed = 0;
    const auto append = [&](int v) {
      if (v < 0 || has(placed, v)) return;
      from[count++] = static_cast<std::uint8_t>(v);
      placed |= 1U << v;
    };
    for (const int v : {root, at.from, at.to}) append(v);
    const int fixed = count;
    VertexSet earlier = placed;
    for (int v = 0; v < clique.size; ++v) append(v);

    CliquePlan& plan =
        plans.emplace_back(CliquePlan{clique.renumbered(from, count), {}, credits_for(root, at), sums, adds_to_total});
    for (int i = fixed; i < count; earlier |= 1U << from[i++]) {
      const VertexSet alike = symmetries.orbit(from[i], earlier);
      for (int later = i + 1; later < count; ++later) plan.below[later] |= has(alike, from[later]) ? 1U << i : 0;
    }
  }
  return plans;
}

struct TypedCliques {
  using Credits = CliquePlan::Credits;
  static constexpr bool symmetric = true;
  static constexpr bool shallow = true;

  /// With links, a row has the arcs out and then the arcs in.
  [[nodiscard]] KOKKOS_FUNCTION int pitch(int words) const { return (links != nullptr ? 2 * words : words) | 1; }
  [[nodiscard]] Index words_for_group(int most, int /*pitch*/) const {
    return Index{least + 1} * (2 * ((most + 31) / 32) + 1);
  }

  /// A lane group's memory for one plan. Each has a row for each vertex of the pattern.
  template <class Team> class Walker {
  public:
    KOKKOS_FORCEINLINE_FUNCTION Walker(const Team& team, const TypedCliques& miner, const BitGraph& graph, Bits* memory)
        : team_(team), miner_(miner), graph_(graph), last_(miner.least), admitted_(memory),
          sets_(memory + (last_ + 1) * graph.words), chosen_(sets_ + (last_ + 1) * graph.words) {}

    /// Finds the members that suit each vertex of the plan by their labels and their links to the root.
    KOKKOS_FORCEINLINE_FUNCTION void start(const CliquePlan& plan) {
      plan_ = &plan;
      team_.lane_barrier();
      for (int i = 0; i < last_ * graph_.words; ++i) {
        const int word = i % graph_.words;
        const Label label = plan.demands.label[1 + i / graph_.words];
        const Links wanted = plan.demands.links[0][1 + i / graph_.words];
        Bits kept = graph_.all(word);
        if (label != any_label || wanted != joined) {
          Bits own = 0;
          share_members(team_, word, kept, [&](int v) {
            const bool suits = (label == any_label || miner_.labels[member(v)] == label) &&
                               (wanted == joined || has(wanted, miner_.links[entry(v)]));
            own |= suits ? Bits{1} << v % 32 : 0;
          });
          kept = lane_reduce(team_, own, Sum{});
        }
        if (team_.lane() == 0) admitted_[graph_.words + i] = kept;
      }
      team_.lane_barrier();
    }

    /// This lane's share of the cliques with this first vertex.
    KOKKOS_FORCEINLINE_FUNCTION std::uint64_t from_first(int first) const {
      if (!has(admitted_[graph_.words + first / 32], first % 32)) return 0;
      std::uint64_t found = 0;
      std::uint64_t credited = 0;
      choose(1, first);
      for (int level = 2, next = narrow(2) ? next_member(2, -1) : -1; level > 1;) {
        if (next >= 0 && level + 1 < last_) {
          choose(level++, next);
          next = narrow(level) ? next_member(level, -1) : -1;
          continue;
        }
        if (next >= 0 && narrow(last_)) found += last_two(first);
        const auto done = static_cast<int>(chosen_[--level]);
        if (level == 2 && plan_->credits == Credits::first_to_second) {
          give(between(first, done), found - credited);
          credited = found;
        }
        next = level > 1 ? next_member(level, done) : -1;
      }
      const Credits credits = plan_->credits;
      if (credits != Credits::nothing && credits != Credits::first_to_second)
        give(credits == Credits::root            ? graph_.root
             : credits == Credits::first         ? member(first)
             : credits == Credits::root_to_first ? entry(first)
                                                 : miner_.rows.mirror(entry(first)),
             found);
      return found;
    }

  private:
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index entry(int v) const { return miner_.rows.splits[graph_.root] + v; }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vertex member(int v) const { return miner_.rows.columns[entry(v)]; }
    [[nodiscard]] KOKKOS_FUNCTION Index between(int a, int b) const {
      return miner_.rows.entry_between(member(a), member(b));
    }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bits* set(int level) const { return sets_ + level * graph_.words; }

    KOKKOS_FORCEINLINE_FUNCTION void give(Index place, std::uint64_t own) const {
      const std::uint64_t all = lane_reduce(team_, own, Sum{});
      if (all != 0 && team_.lane() == 0) Kokkos::atomic_add(plan_->sums + place, all);
    }

    KOKKOS_FORCEINLINE_FUNCTION void choose(int level, int v) const {
      team_.lane_barrier();
      if (team_.lane() == 0) chosen_[level] = static_cast<Bits>(v);
    }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int next_member(int level, int after) const {
      return after < 0 && (set(level)[0] & 1U) != 0 ? 0
                                                    : next_in_set(set(level), graph_.words, larger(after, 0), ~Bits{0});
    }

    /// A word of the members that v is joined to by one of `wanted`.
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bits linked(int v, Links wanted, int word) const {
      const Bits out = graph_[v][word];
      if (miner_.links == nullptr) return out;
      const Bits in = graph_[v][graph_.words + word];
      return (has(wanted, arc_out) ? out & ~in : 0) | (has(wanted, arc_in) ? in & ~out : 0) |
             (has(wanted, both_arcs) ? out & in : 0);
    }

    KOKKOS_FORCEINLINE_FUNCTION static Bits members_below(int v, int word) {
      return word < v / 32 ? ~Bits{0} : word == v / 32 ? (Bits{1} << v % 32) - 1 : 0;
    }

    /// Makes a level's set from the vertices that are chosen one by one. False if it is empty.
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool narrow(int level) const {
      const int members = make_set(team_, set(level), graph_.words, [&](int word) {
        Bits kept = admitted_[level * graph_.words + word];
        for (int earlier = 1; earlier < smaller(level, last_ - 1); ++earlier) {
          const auto v = static_cast<int>(chosen_[earlier]);
          kept &= linked(v, plan_->demands.links[earlier][level], word);
          if (has(plan_->below[level], earlier)) kept &= members_below(v, word);
        }
        return kept;
      });
      return members > 0;
    }

    /// A lane to each candidate for the second last vertex.
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t last_two(int first) const {
      const Links wanted = plan_->demands.links[last_ - 1][last_];
      const bool are_ordered = has(plan_->below[last_], last_ - 1);
      const bool credits_each = last_ == 3 && plan_->credits == Credits::first_to_second;
      const Bits* const lasts = set(last_);
      std::uint64_t found = 0;
      COBBLE_KEEP_ROLLED
      for (int word = 0; word < graph_.words; ++word)
        share_members(team_, word, set(last_ - 1)[word], [&](int v) {
          int own = are_ordered ? count_bits(lasts[word] & linked(v, wanted, word) & members_below(v, word)) : 0;
          COBBLE_KEEP_ROLLED
          for (int other = 0; other < (are_ordered ? word : graph_.words); ++other)
            own += count_bits(lasts[other] & linked(v, wanted, other));
          const auto cliques = static_cast<std::uint64_t>(own);
          if (credits_each && own != 0) Kokkos::atomic_add(plan_->sums + between(first, v), cliques);
          found += cliques;
        });
      return found;
    }

    const Team& team_;
    const TypedCliques& miner_;
    const BitGraph& graph_;
    const CliquePlan* plan_ = nullptr;
    int last_;
    Bits* admitted_;
    Bits* sets_;
    Bits* chosen_;
  };

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Tally mine(const Team& team, const BitGraph& graph, Bits* memory,
                                         const Jobs& jobs) const {
    Walker<Team> walker(team, *this, graph, memory);
    std::uint64_t found = 0;
    int job = jobs.next(team);
    for (int i = 0, end = 0; i < plan_count; ++i) {
      const CliquePlan& plan = plans[i];
      if (plan.demands.label[0] != any_label && labels[graph.root] != plan.demands.label[0]) continue;
      // The jobs of the plans that suit the root are numbered on from each other.
      end += graph.size;
      if (job < end) walker.start(plan);
      for (; job < end; job = jobs.next(team)) {
        const std::uint64_t cliques = walker.from_first(end - 1 - job);
        found += plan.adds_to_total ? cliques : 0;
      }
    }
    return {found};
  }

  int least; ///< The clique's vertices besides the root.
  DegreeOrderedRows rows;
  const Label* labels;
  const Link* links; ///< Null unless the pattern has arcs.
  const CliquePlan* plans;
  int plan_count;
};

} // namespace cobble::graph::detail
