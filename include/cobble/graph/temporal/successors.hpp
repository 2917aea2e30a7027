#pragma once

// Links each end of a row to the next row at its vertex. A search that follows these links stays among the ranks of its
// window, which lie side by side in memory, where one in the vertices' own lists would go all over it.

#include <cobble/graph/storage/parallel.hpp>
#include <cobble/graph/temporal/row_lists.hpp>
#include <cobble/scan.hpp>
#include <cobble/sort.hpp>

namespace cobble::graph::detail {

/// Twice a rank for the row's source, and one more for its target.
using RowEnd = Position;

inline constexpr RowEnd no_successor = ~RowEnd{0};

/// For each of the `count` ends, the next at its vertex that meets it in `direction`. It waits.
template <class Exec>
COBBLE_HOLDS_LAMBDA Array<RowEnd, Exec> find_successors(const Exec& exec, const Vertex* ends, Index count,
                                                        Direction direction) {
  const auto vertices = new_array<Vertex>(exec, count);
  const auto by_vertex = new_array<RowEnd>(exec, count);
  Vertex* const keys = vertices.data();
  RowEnd* const sorted = by_vertex.data();
  // Latest first, so that a scan carries each end to those before it.
  for_each_item(
      exec, "cobble::graph::number_ends", count, KOKKOS_LAMBDA(Index i) {
        keys[i] = ends[count - 1 - i];
        sorted[i] = static_cast<RowEnd>(count - 1 - i);
      });
  cobble::sort_by_key(exec, vertices, by_vertex);

  const auto places = new_array<Position>(exec, count);
  Position* const past_last = places.data();
  const RowEnd unwanted = direction == Direction::out ? 1 : direction == Direction::in ? 0 : 2;
  for_each_item(
      exec, "cobble::graph::mark_ends", count,
      KOKKOS_LAMBDA(Index i) { past_last[i] = sorted[i] % 2 == unwanted ? 0 : static_cast<Position>(i + 1); });
  cobble::scan(exec, places, Max{}, places, {.exclusive = true});

  const auto successors = new_array<RowEnd>(exec, count);
  RowEnd* const next = successors.data();
  for_each_item(
      exec, "cobble::graph::link_ends", count, KOKKOS_LAMBDA(Index i) {
        const Index later = Index{past_last[i]} - 1;
        next[sorted[i]] = later >= 0 && keys[later] == keys[i] ? sorted[later] : no_successor;
      });
  fence(exec, "cobble::graph::link_ends");
  return successors;
}

} // namespace cobble::graph::detail
