#pragma once

// Triangles, each from its middle vertex. That one's higher neighbours are indexed, and for each lower neighbour
// only the part of its row above the middle is read: a third of what a search from the lowest vertex reads.

#include <cobble/graph/kernels/row_index.hpp>
#include <cobble/graph/kernels/scan.hpp>
#include <cobble/graph/kernels/tasks.hpp>

namespace cobble::graph::detail {

/// A high tail is an edge from a triangle to a vertex that is higher than all its three.
enum class Triangles { count, on_vertices, on_edges, high_tails, each };

struct NoVisitor {};

/// A task is a stretch of entries, so a hub's row is shared by many teams.
template <class Exec, Triangles What, class Visitor> struct CloseWedges {
  static constexpr bool on_edges = What == Triangles::on_edges;
  static constexpr bool credits = on_edges || What == Triangles::on_vertices;
  /// On an H200, CUDA's wide loads were 8% slower than these plain ones, and its prefetching ones no faster.
  using Scan = ListScan<8, 4>;
  static constexpr int threads = team_threads<Exec, 512>;
  static constexpr int teams_per_unit = What == Triangles::count ? 4 : What == Triangles::each ? 2 : 3;
  /// Rows shorter than this are not worth a GPU team's barriers.
  static constexpr int short_row = GpuSpace<Exec> ? 32 : 0;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    RowIndex<Exec> index(team, rows.vertices, index_words);
    auto* const hits = team.template scratch<unsigned>(counted_in_scratch);
    for (int i = team.rank(); i < counted_in_scratch; i += threads) hits[i] = 0;
    Tally found;
    tasks.for_each_by_team(team, [&](Index task) {
      const Index end = rows.entries - task * stretch;
      const Index first = larger<Index>(end - stretch, 0);
      const Vertex last_row = rows.row(end - 1);
      if (rows.degree(last_row) < short_row) {
        for (Index entry = first + team.rank(); entry < end; entry += threads) from_edge(entry, found);
        return;
      }
      for (Vertex middle = rows.row(first); middle <= last_row; ++middle) {
        const Index from = larger(first, rows.offsets[middle]);
        const auto lower = static_cast<int>(smaller(end, rows.splits[middle]) - from);
        if (lower > 0) from_middle(team, middle, from, lower, index, hits, found);
      }
    });
    tasks.hand_in(team, found);
  }

  KOKKOS_FORCEINLINE_FUNCTION void from_middle(const Team<Exec>& team, Vertex middle, Index first, int lower,
                                               RowIndex<Exec>& index, unsigned* hits, Tally& tally) const {
    const Set higher = rows.higher(middle);
    index.fill(team, higher);
    std::uint64_t found = 0;
    share_lists<Scan>(team, lower, [&](int i, bool is_real) {
      const Set tops = is_real ? rows.after(first + i) : Set{};
      std::conditional_t<What == Triangles::high_tails, std::uint64_t, unsigned> closed = 0;
      Scan::read(team, tops, [&](int at, Vertex top) {
        if constexpr (What == Triangles::count) {
          closed += index.contains(top) ? 1U : 0U;
        } else if (const int position = index.position(top); position >= 0) {
          closed += close(first + i, tops, at, higher, position, tally);
          if constexpr (credits) credit_top(team, higher, position, hits);
        }
      });
      found += closed;
      if constexpr (credits) add_from_run<Scan>(team, sum_for(rows.columns + first + i), closed);
    });
    if constexpr (What == Triangles::on_vertices) add_from_run<ListScan<Team<Exec>::lanes>>(team, sums + middle, found);
    index.clear(team);
    for (int i = team.rank(); credits && i < smaller(higher.size, counted_in_scratch); i += threads) {
      if (hits[i] != 0) Kokkos::atomic_add(sum_for(higher.data + i), std::uint64_t{hits[i]});
      hits[i] = 0;
    }
    team.barrier();
    tally += {found};
  }

  /// One thread's count for the entry of a middle vertex and a lower one.
  KOKKOS_FUNCTION void from_edge(Index entry, Tally& tally) const {
    const Vertex middle = rows.row(entry);
    if (rows.columns[entry] > middle) return;
    const Set higher = rows.higher(middle);
    const Set tops = rows.after(entry);
    std::uint64_t closed = 0;
    for (int at = 0; at < tops.size; ++at) {
      const int position = higher.position(tops.data[at]);
      if (position < 0) continue;
      closed += close(entry, tops, at, higher, position, tally);
      if (credits) add_one(higher.data + position);
    }
    if (credits && closed != 0) Kokkos::atomic_add(sum_for(rows.columns + entry), closed);
    if (What == Triangles::on_vertices && closed != 0) Kokkos::atomic_add(sums + middle, closed);
    tally += {closed};
  }

  /// What a triangle adds to the count. Its top vertex has these places in the rows of the lowest and the middle one.
  KOKKOS_FORCEINLINE_FUNCTION unsigned close([[maybe_unused]] Index to_low, Set tops, int at, Set higher, int position,
                                             [[maybe_unused]] Tally& tally) const {
    if constexpr (What == Triangles::each)
      visitor(rows, {to_low, tops.data + at - rows.columns, higher.data + position - rows.columns}, tally);
    if (on_edges) add_one(tops.data + at);
    return What == Triangles::high_tails ? high_tails(tops, at, higher, position) : What == Triangles::each ? 0 : 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION void credit_top(const Team<Exec>& team, Set higher, int position, unsigned* hits) const {
    if (position >= counted_in_scratch) return add_one(higher.data + position);
    team.fetch_add(hits + position, 1U);
  }

  /// For the triangle whose top vertex has these places in the rows of the other two.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION unsigned high_tails(Set one, int in_one, Set other, int in_other) const {
    return static_cast<unsigned>(one.size - 1 - in_one + other.size - 1 - in_other +
                                 rows.higher(one.data[in_one]).size);
  }

  /// That of a column's entry, or of its vertex.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* sum_for(const Vertex* column) const {
    return sums + (on_edges ? column - rows.columns : *column);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_one(const Vertex* column) const {
    Kokkos::atomic_add(sum_for(column), std::uint64_t{1});
  }

  DegreeOrderedRows rows;
  Tasks tasks;
  Index stretch;
  int index_words;
  int counted_in_scratch; ///< Of the middle's edges to higher neighbours.
  std::uint64_t* sums;    ///< An edge's triangles are split between its two entries.
  Visitor visitor;
};

template <Triangles What, class Exec, class Space, class Visitor = NoVisitor>
Tally count_triangles(const Mining& call, const Exec& exec, const DegreeOrderedGraph<Space>& graph,
                      std::uint64_t* sums = nullptr, const Visitor& visitor = {}) {
  using Kernel = CloseWedges<Exec, What, Visitor>;
  const DegreeOrderedRows rows = graph.rows();
  const Index stretch = clamped<Index>(rows.entries >> 14, 256, 2048);
  const int words = RowIndex<Exec>::words_for(exec, rows.vertices);
  const int counted = Kernel::credits ? smaller(graph.most_higher, 2048) : 0;
  const Index scratch = RowIndex<Exec>::bytes(words) + scratch_bytes<unsigned>(counted) + Tasks::bytes;
  return tallied(call, exec, ceil_div(rows.entries, stretch), [&](const Tasks& tasks) {
    run(call, exec,
        mining_choice("cobble::graph::triangles", "one tuned kernel serves every back end and path", rows, stretch),
        {.teams = smaller(tasks.size(), resident_teams<Kernel>(exec, {.scratch = scratch})), .scratch = scratch},
        Kernel{rows, tasks, stretch, words, counted, sums, visitor});
  });
}

} // namespace cobble::graph::detail
