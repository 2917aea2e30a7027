#pragma once

// Plans how the walks from a pinned vertex are counted. The rest of the pattern is a tree, which is split at one edge.
// Each half is summed from its leaves up to that edge, along which the last step joins them.

#include <cobble/graph/plan/symmetry.hpp>

#include <cmath>

namespace cobble::graph::detail {

/// It uses up the vector in slot `from`.
struct WalkStep {
  enum class Kind {
    push,     ///< Adds each count of `from` to its neighbours in `to`, which is empty.
    pull,     ///< Multiplies each count of `to` by the sum over its neighbours in `from`.
    multiply, ///< Multiplies each count of `to` by its own in `from`.
    join      ///< Sums the products over the entries that lead from one to the other.
  };
  enum class Limit { none, up_to_root, below_root };
  static constexpr int at_root = -1;

  Kind kind = Kind::push;
  int from = at_root;
  int to = 0;
  Terminal edge = {};        ///< Whose entries it reads, as seen from their rows.
  Limit limit = Limit::none; ///< Of those entries' columns.
  bool to_mirror = false;    ///< A join goes along the terminal backwards.
  const std::uint64_t* weights = nullptr;
};

struct WalkProgram {
  WalkStep steps[3 * small_pattern] = {};
  int size = 0;
  int slots = 0;
  Label root_label = any_label;
  bool is_ordered = false;
  Index cost = 0; ///< No double, since the device reads this struct.
};

class WalkPlanner {
public:
  /// If `is_ordered`, the pinned vertex is the first of those that have the highest match.
  WalkPlanner(const SmallConstraints& pattern, int pinned, Terminal split, bool is_ordered)
      : neighbours_(pattern.neighbours()), pinned_(pinned) {
    program.root_label = pattern.label[pinned];
    program.is_ordered = is_ordered;
    const Half one = half(split.from, split.to);
    const Half other = half(split.to, split.from);
    const bool is_reversed = other.depth < one.depth;
    const Half& near = is_reversed ? other : one;
    add(WalkStep::Kind::join, near.slot, (is_reversed ? one : other).slot, is_reversed ? split.reversed() : split,
        near.depth);
    WalkStep& last = program.steps[program.size - 1];
    last.to_mirror = is_reversed;
    if (near.slot == WalkStep::at_root) last.edge = {}; // The other half has its weights already.
  }

  WalkProgram program;

private:
  struct Half {
    int slot;
    int depth; ///< How far its members can be from the root.
  };

  int free_slot() {
    const int slot = std::countr_one(used_);
    used_ |= 1U << slot;
    program.slots = std::max(program.slots, slot + 1);
    return slot;
  }

  /// It reads the rows of a vector of this depth.
  void add(WalkStep::Kind kind, int from, int to, Terminal edge, int depth) {
    using Limit = WalkStep::Limit;
    const Limit limit = !program.is_ordered ? Limit::none : edge.to < pinned_ ? Limit::below_root : Limit::up_to_root;
    program.steps[program.size++] = {kind, from, to, edge, limit};
    program.cost += std::llround(std::pow(10.0, depth));
    if (from != WalkStep::at_root) used_ &= ~(1U << from);
  }

  /// The walks that reach a vertex from all its neighbours but the parent.
  Half half(int vertex, int parent) { // NOLINT(misc-no-recursion): at most eight deep.
    using Kind = WalkStep::Kind;
    if (vertex == pinned_) return {WalkStep::at_root, 0};
    std::vector<std::pair<Half, int>> children;
    for (const int child : Members{neighbours_[vertex]})
      if (child != parent || child == pinned_) children.emplace_back(half(child, vertex), child);
    std::ranges::sort(children, {}, [](const auto& child) { return std::pair(child.first.depth, child.second); });
    const Half own{free_slot(), children[0].first.depth + 1};
    for (const auto& [from, child] : children) {
      if (from.depth >= own.depth) {
        add(Kind::pull, from.slot, own.slot, {vertex, child}, own.depth);
        continue;
      }
      const int to = child == children[0].second ? own.slot : free_slot();
      add(Kind::push, from.slot, to, {child, vertex}, from.depth);
      if (to != own.slot) add(Kind::multiply, to, own.slot, {}, 0);
    }
    return own;
  }

  PerSmallVertex<VertexSet> neighbours_;
  int pinned_;
  unsigned used_ = 0;
};

/// Whether the pattern, which no vertex cuts, is a tree without this one.
inline bool breaks_all_cycles(const PerSmallVertex<VertexSet>& neighbours, int size, int vertex) {
  int ends = 0;
  for (int v = 0; v < size; ++v) ends += v == vertex ? 0 : std::popcount(neighbours[v] & ~(1U << vertex));
  return ends == 2 * (size - 2);
}

/// Programs that together count the pattern's maps, along the terminal if that is an edge. A cycle has one for each
/// vertex that may be its highest, so that no walk passes a hub above its root.
inline std::vector<WalkProgram> walk_programs(const SmallConstraints& pattern, Terminal at) {
  const PerSmallVertex<VertexSet> neighbours = pattern.neighbours();
  std::vector<int> pins;
  std::vector<Terminal> splits;
  for (int v = 0; v < pattern.size; ++v) {
    if (breaks_all_cycles(neighbours, pattern.size, v)) pins.push_back(v);
    for (const int other : Members{neighbours[v] & first_vertices(v)}) splits.push_back({v, other});
  }
  const bool is_cycle = std::ssize(pins) == pattern.size;
  if (at.is_edge()) splits = {at};
  std::vector<WalkProgram> cheapest;
  for (const int pinned : pins) {
    std::vector<WalkProgram> all;
    all.reserve(splits.size());
    for (const Terminal split : splits) all.push_back(WalkPlanner(pattern, pinned, split, is_cycle).program);
    cheapest.push_back(std::ranges::min(all, {}, &WalkProgram::cost));
  }
  if (!is_cycle) cheapest = {std::ranges::min(cheapest, {}, &WalkProgram::cost)};
  return cheapest;
}

} // namespace cobble::graph::detail
