#pragma once

// The terms of a vertex or an edge alone, which are products of others, and the passes over the graph that read them.

#include <cobble/graph/kernels/values.hpp>
#include <cobble/graph/plan/constraints.hpp>
#include <cobble/graph/storage/degree_ordered.hpp>

namespace cobble::graph::detail {

struct Product {
  void multiply_by(const Values& factor) { factors[count++] = factor; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tally times(Tally product, Index i) const {
    for (int k = 0; k < count; ++k) product = product * factors[k][i];
    return product;
  }

  PerSmallVertex<Values> factors = {};
  int count = 0;
};

/// What an edge of a pattern demands of an entry and its two vertices.
struct EdgeDemand {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool admits_row(Vertex row) const {
    return row_label == any_label || labels[row] == row_label;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool admits(Index entry, Vertex column) const {
    return (column_label == any_label || labels[column] == column_label) &&
           (links == joined || has(links, link_of[entry]));
  }

  const Label* labels = nullptr; ///< By rank.
  const Link* link_of = nullptr;
  Label row_label = any_label;
  Label column_label = any_label;
  Links links = joined;
};

/// An edge's demand and weights. That of a vertex alone has only a row.
struct EdgeProduct {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tally at_row(Vertex row) const {
    return demand.admits_row(row) ? of_row.times({1}, row) : Tally{};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tally beyond_row(Index entry) const {
    const Vertex column = rows.columns[entry];
    return demand.admits(entry, column) ? of_column.times(of_entry.times({1}, entry), column) : Tally{};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tally at_entry(Index entry) const {
    const bool needs_row = demand.row_label != any_label || of_row.count > 0;
    return needs_row ? at_row(rows.row(entry)) * beyond_row(entry) : beyond_row(entry);
  }

  DegreeOrderedRows rows;
  EdgeDemand demand = {};
  Product of_row = {};
  Product of_entry = {};
  Product of_column = {};
};

/// A thread takes a short stretch of entries, so that a hub is shared, and adds to a row's sum as it leaves the row.
struct SumRows {
  static constexpr Index stretch = 16;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const DegreeOrderedRows& rows = edge.rows;
    Index entry = number * stretch;
    const Index end = smaller(entry + stretch, rows.entries);
    for (Vertex row = rows.row(entry); entry < end; ++row) {
      const Index stop = smaller(end, rows.offsets[row + 1]);
      Tally sum;
      for (Index at = edge.demand.admits_row(row) ? entry : stop; at < stop; ++at) sum += edge.beyond_row(at);
      sums[row].add_atomically(sum);
      entry = stop;
    }
  }

  EdgeProduct edge;
  Tally* sums;
};

template <class Exec> struct SumVertices {
  static constexpr int threads = team_threads<Exec, 256>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    Tally mine;
    for (Index v = team.index() * threads + team.rank(); v < vertex.rows.vertices; v += team.count() * threads)
      mine += vertex.at_row(static_cast<Vertex>(v));
    mine = lane_reduce(team, mine, AddTallies{});
    if (team.lane() == 0) total->add_atomically(mine);
  }

  EdgeProduct vertex;
  Tally* total;
};

/// Gives 1 where 64 bits are too few.
struct WriteProducts {
  KOKKOS_FUNCTION Index operator()(Index entry) const {
    const Tally product = edge.at_entry(entry);
    out[entry] = product.low;
    return product.high != 0 || product.overflowed != 0 ? 1 : 0;
  }

  EdgeProduct edge;
  std::uint64_t* out;
};

/// For each entry, a bit for each demand that it meets.
struct WriteEdgeTypes {
  KOKKOS_FUNCTION void operator()(Index entry, Vertex row) const {
    unsigned met = 0;
    COBBLE_UNROLL
    for (int i = 0; i < 8; ++i)
      met |= demands[i].admits_row(row) && demands[i].admits(entry, columns[entry]) ? 1U << i : 0;
    out[entry] = static_cast<std::uint8_t>(met);
  }

  const Vertex* columns;
  std::uint8_t* out;
  EdgeDemand demands[8] = {};
};

/// Gives both entries of each edge the sum of their shares.
template <class Exec>
COBBLE_HOLDS_LAMBDA void join_shares(const Exec& exec, const DegreeOrderedRows& rows, std::uint64_t* shares) {
  for_each_item(
      exec, "cobble::graph::join_shares", rows.entries, KOKKOS_LAMBDA(Index entry) {
        if (const Index mirror = rows.mirror(entry); entry < mirror)
          shares[entry] = shares[mirror] = shares[entry] + shares[mirror];
      });
}

struct RankLabels {
  KOKKOS_FUNCTION void operator()(Index v) const { ranked[v] = labels[original[v]]; }

  const Label* labels;
  const Vertex* original;
  Label* ranked;
};

template <class T> struct CopyMirrors {
  KOKKOS_FUNCTION void operator()(Index entry) const { to[entry] = from[rows.mirror(entry)]; }

  DegreeOrderedRows rows;
  const T* from;
  T* to;
};

} // namespace cobble::graph::detail
