#pragma once

// A matching order for a pattern that has too many to try. As in RI (Bonnici et al., 2013), the next vertex has the
// most matched neighbours. One whose neighbours are all matched waits for the end: its set has pruned already, and
// there its loop repeats no set operation, or becomes a factor.

#include <cobble/graph/plan/constraints.hpp>

#include <tuple>
#include <vector>

namespace cobble::graph::detail {

/// Orders vertices that are not neighbours. The last can be counted without loops, as no two but twins share a label.
inline std::vector<int> independent_order(const PatternConstraints& constraints, VertexSet vertices,
                                          const PerVertex<double>& candidates) {
  const PerVertex<VertexSet> neighbours = constraints.neighbours();
  std::vector<int> order;
  for (const int v : Members{vertices}) order.push_back(v);
  // From the one that is likely to have the largest set.
  const auto size_key = [&](int v) { return std::tuple(std::popcount(neighbours[v]), -candidates[v], v); };
  std::ranges::sort(order, {}, size_key);
  VertexSet tail = 0;
  for (const int v : order) {
    bool fits = true;
    for (const int other : Members{tail})
      fits = fits && (constraints.labels_differ(v, other) ||
                      (neighbours[v] == neighbours[other] && constraints.label[v] == constraints.label[other]));
    tail |= fits ? 1U << v : 0;
  }
  std::ranges::sort(order, std::greater(),
                    [&](int v) { return std::pair(has(tail, v) ? -2 - Index{constraints.label[v]} : 0, size_key(v)); });
  return order;
}

/// `candidates` is how many vertices of the graph may match each.
inline std::vector<int> greedy_order(const PatternConstraints& constraints, const PerVertex<double>& candidates) {
  const PerVertex<VertexSet> neighbours = constraints.neighbours();
  std::vector<int> order;
  VertexSet placed = 0;
  VertexSet frontier = 0;
  const auto key = [&](int v) {
    const int degree = std::popcount(neighbours[v]);
    return std::tuple(degree == 1, -std::popcount(neighbours[v] & placed), -std::popcount(neighbours[v] & frontier),
                      candidates[v] / (degree * degree));
  };
  for (VertexSet choices = first_vertices(constraints.size); choices != 0;) {
    int best = std::countr_zero(choices);
    for (const int v : Members{choices}) best = key(v) < key(best) ? v : best;
    order.push_back(best);
    placed |= 1U << best;
    choices = frontier = (frontier | neighbours[best]) & ~placed;
    for (const int v : Members{frontier}) choices &= (neighbours[v] & ~placed) == 0 ? ~(1U << v) : ~0U;
  }
  for (const int v : independent_order(constraints, frontier, candidates)) order.push_back(v);
  return order;
}

} // namespace cobble::graph::detail
