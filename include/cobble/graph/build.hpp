#pragma once

#include <cobble/graph/rows.hpp>
#include <cobble/view/checks.hpp>

namespace cobble::graph {

/// Fields keep this order.
struct BuildOptions {
  Index vertices = -1; ///< -1 for one more than the largest index.
};

namespace detail {

/// The graph of edges whose ends are known to be below `vertices`.
template <class Exec, class S, class T>
GraphParts<typename Exec::memory_space> build(const Exec& exec, Vector<const S> sources, Vector<const T> targets,
                                              Index vertices) {
  const Index edges = sources.size();
  const PairCode code(vertices);
  auto pairs = new_array<Key>(exec, 2 * edges);
  Key* const keys = pairs.data();
  GraphParts<typename Exec::memory_space> parts;
  parts.dropped.self_loops = fold_items<Sum>(
      exec, "cobble::graph::pair_up", edges, KOKKOS_LAMBDA(Index i) {
        const auto from = static_cast<Vertex>(sources[i]);
        const auto to = static_cast<Vertex>(targets[i]);
        keys[2 * i] = from == to ? code.none() : code(from, to);
        keys[2 * i + 1] = from == to ? code.none() : code(to, from);
        return from == to ? 1 : 0;
      });
  parts.neighbours = rows_from_pairs(exec, std::move(pairs), code);
  parts.dropped.repeats = edges - parts.dropped.self_loops - parts.neighbours.entries() / 2;
  return parts;
}

/// One more than the largest index in `view`, each of which must be from 0 and below `limit`.
template <class Exec, View V>
Index checked_index_range(const char* call, const Exec& exec, const V& view, Index limit) {
  static_assert(rank_of<V> == 1 && Integer<Element<V>>,
                "cobble::graph: vertex indices must be integers in a view of rank 1");
  check_input<Exec>(call, view);
  const auto indices = as_input(view);
  const Index count = indices.size();
  const Index bad = fold_items<Min>(
      exec, "cobble::graph::check_indices", count, KOKKOS_LAMBDA(Index i) {
        return static_cast<std::uint64_t>(indices[i]) >= static_cast<std::uint64_t>(limit) ? i : count;
      });
  if (bad < count)
    fail(call, "element ", bad, " of ", named(view), " is ", +value_at(exec, &indices[bad]),
         ", but vertex indices must be from 0 and below ", limit);
  return larger<Index>(0, fold_items<Max>(
                              exec, "cobble::graph::largest_index", count,
                              KOKKOS_LAMBDA(Index i) { return static_cast<Index>(indices[i]) + 1; }));
}

} // namespace detail

/// The graph with an edge between each `sources(i)` and `targets(i)`. The indices are kept. It waits.
template <ExecutionSpace Exec, View S, View T>
Graph<typename Exec::memory_space> from_edges(const Exec& exec, const S& sources, const T& targets,
                                              const BuildOptions& options = {}) {
  using namespace detail;
  constexpr const char* call = "graph::from_edges";
  if (options.vertices < -1 || options.vertices > most_vertices)
    fail(call, "a graph can have up to ", most_vertices, " vertices, not ", options.vertices);
  const Index limit = options.vertices < 0 ? most_vertices : options.vertices;
  const Index used =
      larger(checked_index_range(call, exec, sources, limit), checked_index_range(call, exec, targets, limit));
  check_extents(call, targets, as_input(sources), sources);
  return Graph(build(exec, as_input(sources), as_input(targets), larger(used, options.vertices)));
}

} // namespace cobble::graph
