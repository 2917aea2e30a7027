#pragma once

// Builds sorted rows from (row, column) pairs in any order.

#include <cobble/graph/storage/graph.hpp>
#include <cobble/graph/storage/parallel.hpp>
#include <cobble/scan.hpp>
#include <cobble/sort.hpp>

#include <bit>

namespace cobble::graph::detail {

using Key = std::uint64_t;

/// Packs a pair into a key that sorts by row and then column.
struct PairCode {
  explicit PairCode(Index rows)
      : vertices(static_cast<Vertex>(rows)), bits(static_cast<int>(std::bit_width(static_cast<Key>(rows)))) {}

  KOKKOS_FUNCTION Key operator()(Vertex row, Vertex column) const {
    return static_cast<Key>(row) << bits | static_cast<Key>(column);
  }
  [[nodiscard]] KOKKOS_FUNCTION Vertex column(Key key) const {
    return static_cast<Vertex>(key & ((Key{1} << bits) - 1));
  }

  /// Stands for no pair, and sorts after all.
  [[nodiscard]] KOKKOS_FUNCTION Key none() const { return (*this)(vertices, 0); }

  Vertex vertices;
  int bits;
};

/// The row that holds an entry.
KOKKOS_INLINE_FUNCTION Vertex row_of(const Adjacency& rows, Index entry) {
  return static_cast<Vertex>(count_below(rows.offsets + 1, rows.vertices, entry + 1));
}

template <class Exec, class Body> struct EachEntry {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr Index entries_in_team = 2048;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index first = team.index() * entries_in_team;
    const Index end = smaller(first + entries_in_team, rows.entries);
    const SortedSet<Index> row_ends{rows.offsets + 1, rows.vertices};
    const int first_row = below(team, row_ends, first + 1).size;
    const SortedSet<Index> near = below(team, row_ends, end).without_first(first_row);
    for (Index entry = first + team.rank(); entry < end; entry += threads)
      body(entry, first_row + near.count_below(entry + 1));
  }

  Adjacency rows;
  Body body;
};

/// `body(entry, row)` for each entry. Only the offsets are read.
template <class Exec, class Body>
void for_each_entry(const Exec& exec, const char* label, const Adjacency& rows, const Body& body) {
  using Kernel = EachEntry<Exec, Body>;
  launch(exec, label, {.teams = ceil_div(rows.entries, Kernel::entries_in_team)}, Kernel{rows, body});
}

/// The numbers below `count` that `keep` passes. It waits.
template <class T, class Exec, class Keep>
COBBLE_HOLDS_LAMBDA Array<T, Exec> numbers_kept(const Exec& exec, Index count, const Keep& keep) {
  const auto all = new_array<T>(exec, count);
  T* const numbers = all.data();
  for_each_item(exec, "cobble::graph::number", count, KOKKOS_LAMBDA(Index i) { numbers[i] = static_cast<T>(i); });
  const Index kept = cobble::select(exec, all, keep, all);
  const auto first = new_array<T>(exec, kept);
  copy_and_wait(exec, numbers, first.data(), kept);
  return first;
}

template <class Exec> COBBLE_HOLDS_LAMBDA int longest_row(const Exec& exec, const Adjacency& rows) {
  return static_cast<int>(
      larger<Index>(0, fold_items<Max>(
                           exec, "cobble::graph::longest_row", rows.vertices,
                           KOKKOS_LAMBDA(Index v) { return rows.degree(static_cast<Vertex>(v)); })));
}

/// The distinct pairs among `pairs`, which it overwrites. It waits.
template <class Exec>
COBBLE_HOLDS_LAMBDA Rows<typename Exec::memory_space> rows_from_pairs(const Exec& exec, const Array<Key, Exec>& pairs,
                                                                      PairCode code) {
  cobble::sort(exec, pairs);
  const Key* const keys = pairs.data();
  Index count = cobble::unique(exec, pairs, pairs);
  if (count > 0 && value_at(exec, keys + count - 1) == code.none()) --count;
  release_large_copy(exec, pairs);

  Rows<typename Exec::memory_space> rows{new_array<Index>(exec, Index{code.vertices} + 1),
                                         new_array<Vertex>(exec, count)};
  Index* const offsets = rows.offsets.data();
  Vertex* const columns = rows.columns.data();
  for_each_item(
      exec, "cobble::graph::write_columns", count, KOKKOS_LAMBDA(Index i) { columns[i] = code.column(keys[i]); });
  for_each_item(
      exec, "cobble::graph::write_offsets", Index{code.vertices} + 1,
      KOKKOS_LAMBDA(Index v) { offsets[v] = count_below(keys, count, code(static_cast<Vertex>(v), 0)); });
  rows.longest = longest_row(exec, rows.adjacency());
  return rows;
}

} // namespace cobble::graph::detail
