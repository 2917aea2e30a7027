#pragma once

// Builds a graph from edges whose ends are known to be in range.

#include <cobble/graph/measure.hpp>
#include <cobble/view/strided.hpp>

namespace cobble::graph::detail {

/// Sets `links` and counts the arcs. Arcs are marked in whole words, as not every back end has atomics on bytes.
template <class Exec, class S, class T>
void add_links(const Exec& exec, Vector<const S> sources, Vector<const T> targets,
               GraphParts<typename Exec::memory_space>& parts) {
  const Adjacency rows = parts.neighbours.adjacency();
  const auto words = new_array<unsigned>(exec, rows.entries / 16 + 1);
  unsigned* const marks = words.data();
  Traits<Exec>::Runtime::zero(exec, marks, words.size() * sizeof(unsigned));
  for_each_item(
      exec, "cobble::graph::mark_arcs", sources.size(), KOKKOS_LAMBDA(Index i) {
        const auto from = static_cast<Vertex>(sources[i]);
        const auto to = static_cast<Vertex>(targets[i]);
        if (from == to) return;
        const Index out = rows.entry(from, to);
        const Index in = rows.entry(to, from);
        Kokkos::atomic_fetch_or(marks + out / 16, unsigned{arc_out} << out % 16 * 2);
        Kokkos::atomic_fetch_or(marks + in / 16, unsigned{arc_in} << in % 16 * 2);
      });
  parts.links = new_array<Link>(exec, rows.entries);
  Link* const links = parts.links.data();
  parts.directed = true;
  parts.edges = fold_items<Sum>(
      exec, "cobble::graph::write_links", rows.entries, KOKKOS_LAMBDA(Index entry) {
        links[entry] = static_cast<Link>(marks[entry / 16] >> entry % 16 * 2 & both_arcs);
        return links[entry] & arc_out;
      });
}

template <class Exec, class S, class T>
GraphParts<typename Exec::memory_space> build(const Exec& exec, Vector<const S> sources, Vector<const T> targets,
                                              Index vertices, bool directed) {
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
  parts.edges = parts.neighbours.entries() / 2;
  if (directed) add_links(exec, sources, targets, parts);
  parts.dropped.repeats = edges - parts.dropped.self_loops - parts.edges;
  parts.statistics = measured(exec, parts.neighbours.adjacency());
  return parts;
}

/// The same for rows, which may list an undirected edge from both its ends without repeating it.
template <class Exec, class S, class T>
GraphParts<typename Exec::memory_space> build_from_rows(const Exec& exec, Vector<const S> sources,
                                                        Vector<const T> targets, Index vertices, bool directed) {
  auto parts = build(exec, sources, targets, vertices, true);
  if (directed) return parts;
  parts.links = {};
  parts.directed = false;
  parts.edges = parts.neighbours.entries() / 2;
  return parts;
}

} // namespace cobble::graph::detail
