#pragma once

// A matching order for a pattern that has too many to try. As in RI (Bonnici et al., 2013), the next vertex has the
// most matched neighbours. Vertices that the search can count without loops are kept for the end.

#include <cobble/graph/plan/constraints.hpp>

#include <numeric>
#include <tuple>

namespace cobble::graph::detail {

/// Leaves of the pattern, of which no two but twins can match the same vertex.
inline VertexSet independent_tail(const PatternConstraints& constraints, const PerVertex<double>& candidates) {
  const PerVertex<VertexSet> neighbours = constraints.neighbours();
  std::vector<int> leaves(static_cast<std::size_t>(constraints.size));
  std::iota(leaves.begin(), leaves.end(), 0);
  // A vertex with several neighbours prunes too well to wait.
  std::erase_if(leaves, [&](int v) { return std::popcount(neighbours[v]) > 1; });
  std::stable_sort(leaves.begin(), leaves.end(), [&](int a, int b) { return candidates[a] > candidates[b]; });
  VertexSet tail = 0;
  for (const int v : leaves) {
    bool fits = true;
    for (const int other : Members{tail})
      fits = fits && (constraints.labels_differ(v, other) ||
                      (neighbours[v] == neighbours[other] && constraints.label[v] == constraints.label[other]));
    tail |= fits ? 1U << v : 0;
  }
  return tail;
}

/// `candidates` is how many vertices of the graph may match each.
inline PerVertex<int> greedy_order(const PatternConstraints& constraints, const PerVertex<double>& candidates) {
  const PerVertex<VertexSet> neighbours = constraints.neighbours();
  const VertexSet tail = independent_tail(constraints, candidates);
  PerVertex<int> order;
  VertexSet placed = 0;
  VertexSet frontier = 0;
  for (int level = 0; level < constraints.size; ++level) {
    const auto key = [&](int v) {
      const int degree = std::popcount(neighbours[v]);
      // Twins in the tail must follow each other.
      const bool is_tail = has(tail, v);
      return std::tuple(is_tail, is_tail ? constraints.label[v] : 0, degree == 1,
                        -std::popcount(neighbours[v] & placed), -std::popcount(neighbours[v] & frontier),
                        candidates[v] / (degree * degree), v);
    };
    const VertexSet choices = level == 0 ? first_vertices(constraints.size) : frontier;
    int best = std::countr_zero(choices);
    for (const int v : Members{choices}) best = key(v) < key(best) ? v : best;
    order[level] = best;
    placed |= 1U << best;
    frontier = (frontier | neighbours[best]) & ~placed;
  }
  return order;
}

} // namespace cobble::graph::detail
