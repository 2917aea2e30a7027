#pragma once

// The graph as it is mined: renumbered by rising degree. A vertex then has fewer than sqrt(2 edges) higher
// neighbours, and a search that only goes down from its root never meets a larger hub.

#include <cobble/graph/storage/rows.hpp>

#include <cmath>

namespace cobble::graph::detail {

using Set = SortedSet<Vertex>;

using Bits = std::uint32_t;

/// The adjacency matrix of the highest vertices, among which most of a search takes place.
struct TopMatrix {
  /// It takes at most 4 bytes for each entry, and 32 MB.
  static Vertex side(const Adjacency& rows) {
    return static_cast<Vertex>(
        std::min({std::sqrt(32 * static_cast<double>(rows.entries)), 16384.0, 1.0 * rows.vertices}));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int word_of(Vertex row, Vertex column) const {
    return (row - first) * pitch + ((column - first) >> 5);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bits bit_of(Vertex column) const {
    return Bits{1} << ((column - first) & 31);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool joins(Vertex row, Vertex column) const {
    return (bits[word_of(row, column)] & bit_of(column)) != 0;
  }

  const Bits* bits = nullptr;
  Vertex first = 0;
  int pitch = 0;
};

struct DegreeOrderedRows : Adjacency {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set higher(Vertex v) const { return between(splits[v], offsets[v + 1]); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set between(Index first, Index end) const {
    return {columns + first, static_cast<int>(end - first)};
  }

  /// The same edge, in the row of its other end.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index mirror(Index entry) const {
    return offsets[columns[entry]] + places[entry];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vertex row(Index entry) const { return columns[mirror(entry)]; }

  /// Lanes do best with the same `a`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool adjacent(Vertex a, Vertex b) const {
    return smaller(a, b) >= top.first ? top.joins(a, b) : higher(smaller(a, b)).contains(larger(a, b));
  }

  /// The entry of a neighbour, by a search among the few higher ones of the lower vertex.
  [[nodiscard]] KOKKOS_FUNCTION Index entry_between(Vertex from, Vertex to) const {
    const Index upwards = splits[smaller(from, to)] + higher(smaller(from, to)).count_below(larger(from, to));
    return from < to ? upwards : mirror(upwards);
  }

  /// The neighbours of an entry's column that are below, or above, its row.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set before(Index entry) const {
    return {columns + offsets[columns[entry]], places[entry]};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set after(Index entry) const {
    return between(mirror(entry) + 1, offsets[columns[entry] + 1]);
  }

  /// How many vertices have fewer than `limit` neighbours.
  [[nodiscard]] KOKKOS_FUNCTION Vertex with_degree_below(int limit) const {
    Vertex first = 0;
    for (Vertex end = vertices; first < end;) {
      const Vertex middle = first + (end - first) / 2;
      const bool is_below = degree(middle) < limit;
      (is_below ? first : end) = is_below ? middle + 1 : middle;
    }
    return first;
  }

  const Index* splits = nullptr; ///< For each vertex, its first entry that is higher.
  const int* places = nullptr;   ///< For each entry, where its row is among the neighbours of its column.
  TopMatrix top = {};
};

template <class Space> struct DegreeOrderedGraph {
  [[nodiscard]] DegreeOrderedRows rows() const { return {neighbours.adjacency(), splits.data(), places.data(), top}; }

  /// How many vertices have at least so many higher neighbours.
  [[nodiscard]] Index with_higher(Index least) const {
    return least > most_higher ? 0 : at_least[static_cast<std::size_t>(larger<Index>(least, 0))];
  }

  Rows<Space> neighbours;
  Kokkos::View<Index*, Space> splits;
  Kokkos::View<int*, Space> places;
  Kokkos::View<Link*, Space> links;
  Kokkos::View<Vertex*, Space> original;  ///< For each rank, the graph's own vertex.
  Kokkos::View<Vertex*, Space> by_higher; ///< The ranks, from the one with the most higher neighbours.
  Kokkos::View<Bits*, Space> top_bits;
  TopMatrix top;
  int most_higher = 0;
  std::vector<Index> at_least;
};

/// The vertices in the stable order of `key_of(v)`.
template <class Exec, class KeyOf>
COBBLE_HOLDS_LAMBDA Array<Vertex, Exec> sorted_vertices(const Exec& exec, Index count, const KeyOf& key_of) {
  const auto keys = new_array<int>(exec, count);
  const auto vertices = new_array<Vertex>(exec, count);
  int* const key = keys.data();
  Vertex* const vertex = vertices.data();
  for_each_item(
      exec, "cobble::graph::key_vertices", count, KOKKOS_LAMBDA(Index v) {
        vertex[v] = static_cast<Vertex>(v);
        key[v] = key_of(vertex[v]);
      });
  cobble::sort_by_key(exec, keys, vertices);
  fence(exec, "cobble::graph::order_vertices");
  return vertices;
}

/// Lists the entries of renumbered rows, which are not yet sorted, by the rows and columns of their mirrors.
struct ListMirrors {
  KOKKOS_FUNCTION void operator()(Index entry, Vertex row) const {
    rows[entry] = rank[graph.columns[graph.offsets[original[row]] + entry - offsets[row]]];
    columns[entry] = row;
  }

  Adjacency graph;
  const Vertex* original;
  const Vertex* rank;
  const Index* offsets;
  Vertex* rows;
  Vertex* columns;
};

/// Mirrors are listed by rising column, so a stable sort by row alone sorts each row too.
template <class Exec>
COBBLE_HOLDS_LAMBDA Rows<typename Exec::memory_space> renumbered_rows(const Exec& exec, const Adjacency& graph,
                                                                      const Vertex* original) {
  Rows<typename Exec::memory_space> rows{new_array<Index>(exec, Index{graph.vertices} + 1),
                                         new_array<Vertex>(exec, graph.entries)};
  const auto ranks = new_array<Vertex>(exec, graph.vertices);
  Vertex* const rank = ranks.data();
  Index* const offsets = rows.offsets.data();
  for_each_item(
      exec, "cobble::graph::rank_vertices", Index{graph.vertices} + 1, KOKKOS_LAMBDA(Index r) {
        if (r < graph.vertices) rank[original[r]] = static_cast<Vertex>(r);
        offsets[r] = r > 0 ? graph.degree(original[r - 1]) : 0;
      });
  cobble::scan(exec, rows.offsets, Sum{}, rows.offsets);

  const auto row_of_entry = new_array<Vertex>(exec, graph.entries);
  for_each_entry(exec, "cobble::graph::rank_entries", rows.adjacency(),
                 ListMirrors{graph, original, rank, offsets, row_of_entry.data(), rows.columns.data()});
  cobble::sort_by_key(exec, row_of_entry, rows.columns);
  fence(exec, "cobble::graph::sort_rows");
  release_large_copy(exec, row_of_entry);
  return rows;
}

/// An edge's two places are found from its higher end, by a search among the few higher neighbours of the other.
template <class Exec, class Space>
COBBLE_HOLDS_LAMBDA void add_places(const Exec& exec, DegreeOrderedGraph<Space>& ordered) {
  ordered.splits = new_array<Index>(exec, ordered.neighbours.vertices());
  ordered.places = new_array<int>(exec, ordered.neighbours.entries());
  const DegreeOrderedRows rows = ordered.rows();
  Index* const splits = ordered.splits.data();
  int* const places = ordered.places.data();
  for_each_item(
      exec, "cobble::graph::split_rows", rows.vertices, KOKKOS_LAMBDA(Index v) {
        splits[v] = rows.offsets[v] + rows[static_cast<Vertex>(v)].count_below(static_cast<Vertex>(v));
      });
  for_each_entry(
      exec, "cobble::graph::place_mirrors", rows, KOKKOS_LAMBDA(Index entry, Vertex row) {
        const Vertex column = rows.columns[entry];
        if (column > row) return;
        const Index mirror = splits[column] + rows.higher(column).count_below(row);
        places[entry] = static_cast<int>(mirror - rows.offsets[column]);
        places[mirror] = static_cast<int>(entry - rows.offsets[row]);
      });
}

template <class Exec, class Space>
COBBLE_HOLDS_LAMBDA void add_top_matrix(const Exec& exec, DegreeOrderedGraph<Space>& ordered) {
  const DegreeOrderedRows rows = ordered.rows();
  const Vertex side = TopMatrix::side(rows);
  const int pitch = (side + 31) / 32;
  ordered.top_bits = new_array<Bits>(exec, Index{side} * pitch);
  Bits* const bits = ordered.top_bits.data();
  const TopMatrix top = ordered.top = {bits, rows.vertices - side, pitch};
  if (side > 0) Traits<Exec>::Runtime::zero(exec, bits, ordered.top_bits.size() * sizeof(Bits));
  // The first entry of each word writes it whole, which needs no atomics.
  for_each_entry(
      exec, "cobble::graph::fill_top_matrix", rows, KOKKOS_LAMBDA(Index entry, Vertex row) {
        const auto word_at = [&](Index at) {
          return rows.columns[at] < top.first ? -1 : top.word_of(row, rows.columns[at]);
        };
        if (row < top.first || word_at(entry) < 0 ||
            (entry > rows.offsets[row] && word_at(entry - 1) == word_at(entry)))
          return;
        Bits word = 0;
        for (Index at = entry; at < rows.offsets[row + 1] && word_at(at) == word_at(entry); ++at)
          word |= top.bit_of(rows.columns[at]);
        bits[word_at(entry)] = word;
      });
}

template <class Exec, class Space>
COBBLE_HOLDS_LAMBDA void order_by_higher(const Exec& exec, DegreeOrderedGraph<Space>& ordered) {
  const DegreeOrderedRows rows = ordered.rows();
  const auto most =
      static_cast<int>(larger<Index>(0, fold_items<Max>(
                                            exec, "cobble::graph::most_higher", rows.vertices, KOKKOS_LAMBDA(Index v) {
                                              return rows.higher(static_cast<Vertex>(v)).size;
                                            })));
  ordered.most_higher = most;
  ordered.by_higher =
      sorted_vertices(exec, rows.vertices, KOKKOS_LAMBDA(Vertex v) { return most - rows.higher(v).size; });
  const Vertex* const order = ordered.by_higher.data();
  const auto counts = new_array<Index>(exec, most + 1);
  Index* const at_least = counts.data();
  for_each_item(
      exec, "cobble::graph::count_by_higher", rows.vertices, KOKKOS_LAMBDA(Index i) {
        const int next = i + 1 < rows.vertices ? rows.higher(order[i + 1]).size : -1;
        for (int size = rows.higher(order[i]).size; size > next; --size) at_least[size] = i + 1;
      });
  ordered.at_least = rows.vertices > 0 ? downloaded(exec, counts) : std::vector<Index>{0};
}

template <class Exec, class Space>
COBBLE_HOLDS_LAMBDA DegreeOrderedGraph<Space> rank_by_degree(const Exec& exec, const GraphParts<Space>& parts) {
  const Adjacency graph = parts.neighbours.adjacency();
  DegreeOrderedGraph<Space> ordered;
  ordered.original = sorted_vertices(exec, graph.vertices, KOKKOS_LAMBDA(Vertex v) { return graph.degree(v); });
  const Vertex* const original = ordered.original.data();
  ordered.neighbours = renumbered_rows(exec, graph, original);
  ordered.neighbours.longest = parts.neighbours.longest;
  if (parts.directed) {
    ordered.links = new_array<Link>(exec, graph.entries);
    const Adjacency rows = ordered.neighbours.adjacency();
    const Link* const from = parts.links.data();
    Link* const to = ordered.links.data();
    for_each_entry(
        exec, "cobble::graph::rank_links", rows, KOKKOS_LAMBDA(Index entry, Vertex row) {
          to[entry] = from[graph.entry(original[row], original[rows.columns[entry]])];
        });
  }
  add_places(exec, ordered);
  add_top_matrix(exec, ordered);
  order_by_higher(exec, ordered);
  return ordered;
}

/// The first call that mines a graph ranks it, and the graph keeps the result.
template <class Exec, class Space>
const DegreeOrderedGraph<Space>& degree_ordered(const Exec& exec, const GraphParts<Space>& parts) {
  const std::scoped_lock lock(parts.prepared->mutex);
  if (!parts.prepared->degree_ordered)
    parts.prepared->degree_ordered = std::make_shared<const DegreeOrderedGraph<Space>>(rank_by_degree(exec, parts));
  return *parts.prepared->degree_ordered;
}

} // namespace cobble::graph::detail
