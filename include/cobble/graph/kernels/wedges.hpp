#pragma once

// Cycles of 4 and 5 vertices, from a table of how many wedges lead from a root to each lower vertex. A cycle's root is
// its highest vertex, which bounds the wedges by the edges times the arboricity (Chiba and Nishizeki).

#include <cobble/graph/kernels/scan.hpp>
#include <cobble/graph/kernels/tasks.hpp>
#include <cobble/graph/kernels/wedge_table.hpp>

namespace cobble::graph::detail {

/// Besides the pentagons, their walks include those that leave the root and return by the same neighbour.
enum class Cycles { squares, squares_on_edges, pentagon_walks };

template <class Exec, Cycles What, bool Wide> struct Wedges {
  using Size = WedgeTeam<Exec, Wide>;
  using Scan = typename Size::Scan;
  using Table = WedgeTable<Exec, What != Cycles::pentagon_walks>; ///< Walks keep a mark in a counter's top bit.
  static constexpr int threads = Size::threads;
  static constexpr int teams_per_unit = Size::teams_per_unit;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    Table table(team, window, memory + team.index() * 2 * rows.vertices, rows);
    Tally found;
    tasks.for_each_by_team(team, [&](Index task) {
      const auto root = static_cast<Vertex>(rows.vertices - 1 - task);
      if constexpr (What == Cycles::pentagon_walks) {
        add_walks(team, root, table, found);
      } else {
        add_squares(team, root, table, found);
      }
    });
    tasks.hand_in(team, found);
  }

  /// Any two wedges to the same end make a square.
  KOKKOS_FORCEINLINE_FUNCTION void add_squares(const Team<Exec>& team, Vertex root, Table& table, Tally& found) const {
    const Index first = rows.offsets[root];
    const auto lower = static_cast<int>(rows.splits[root] - first);
    if (lower < 2) return;
    const auto ends_via = [&](int i, bool is_real) { return is_real ? rows.before(first + lower - 1 - i) : Set{}; };
    // A host's table has every vertex, and sweeping it could take longer than the wedges do.
    table.start(root, GpuSpace<Exec> && Index{lower} * lower >= window);
    share_lists<Scan>(team, lower, [&](int i, bool is_real) {
      std::uint64_t pairs = 0;
      Scan::read(team, ends_via(i, is_real), [&](int /*at*/, Vertex end) { pairs += table.add(end); });
      found += {pairs};
    });
    if constexpr (What == Cycles::squares_on_edges) {
      team.barrier();
      share_lists<Scan>(team, lower, [&](int i, bool is_real) {
        const Set ends = ends_via(i, is_real);
        std::uint64_t squares = 0;
        Scan::read(team, ends, [&](int at, Vertex end) {
          const std::uint64_t others = table[end] - 1;
          if (others != 0) Kokkos::atomic_add(on_entries + (ends.data + at - rows.columns), others);
          squares += others;
        });
        add_from_run<Scan>(team, on_entries + first + lower - 1 - i, squares);
      });
    }
    table.clear();
  }

  /// A walk is two wedges and an edge between their ends. Neither wedge may pass through the other's end.
  KOKKOS_FORCEINLINE_FUNCTION void add_walks(const Team<Exec>& team, Vertex root, Table& table, Tally& found) const {
    constexpr unsigned is_middle = 1U << 31;
    const Index first = rows.offsets[root];
    const auto lower = static_cast<int>(rows.splits[root] - first);
    table.start(root);
    share_lists<Scan>(team, lower, [&](int i, bool is_real) {
      Scan::read(team, is_real ? rows.before(first + i) : Set{}, [&](int /*at*/, Vertex end) { table.add(end); });
    });
    for (int i = team.rank(); i < lower; i += threads) table.add(rows.columns[first + i], is_middle);
    team.barrier();
    share_lists<Scan>(team, table.ends(), [&](int i, bool is_real) {
      const unsigned one = table[table.end(i)];
      Scan::read(team, is_real ? rows.higher(table.end(i)) : Set{}, [&](int /*at*/, Vertex end) {
        if (end >= root) return;
        const unsigned other = table[end];
        found += {std::uint64_t{one % is_middle - other / is_middle} * (other % is_middle - one / is_middle)};
      });
    });
    table.clear();
  }

  DegreeOrderedRows rows;
  Tasks tasks;
  int window;
  unsigned* memory;
  std::uint64_t* on_entries; ///< An edge's squares are split between its two entries.
};

/// The kernel's last member is `own`.
template <class Kernel, class Exec, class Own>
Tally run_wedges(const Mining& call, const Exec& exec, const DegreeOrderedRows& rows, const Own& own) {
  const Index fits = smaller<Index>(Traits<Exec>::device(exec).scratch_per_team, Kernel::Size::most_scratch) / 4 - 64;
  const auto window = static_cast<int>(GpuSpace<Exec> ? smaller<Index>(rows.vertices, fits) : rows.vertices);
  const Index scratch = Kernel::Table::bytes(window) + Tasks::bytes;
  const Index words = 2 * Index{rows.vertices};
  const Index teams = teams_for<Kernel>(exec, scratch, 4 * words, rows.entries);
  const Workspace<unsigned, Exec> memory(exec, teams * words + 1);
  Traits<Exec>::Runtime::zero(exec, memory.data(), 4 * static_cast<std::size_t>(teams * words + 1));
  return tallied(call, exec, rows.vertices, [&](const Tasks& tasks) {
    run(call, exec, mining_choice("cobble::graph::wedges::portable", call.why_portable(), rows, window),
        {.teams = smaller(tasks.size(), teams), .scratch = scratch}, Kernel{rows, tasks, window, memory.data(), own});
  });
}

/// In a graph with no dense core, roots have few wedges, and it matters more to have several under way.
template <class Wide, class Narrow, class Exec, class Space, class Own>
Tally run_wedges_by_density(const Mining& call, const Exec& exec, const DegreeOrderedGraph<Space>& graph,
                            const Own& own) {
  if constexpr (GpuSpace<Exec>) {
    constexpr int dense_core = 64;
    if (graph.most_higher >= dense_core && widest_team<Exec> <= Traits<Exec>::device(exec).threads_per_team)
      return run_wedges<Wide>(call, exec, graph.rows(), own);
  }
  return run_wedges<Narrow>(call, exec, graph.rows(), own);
}

template <Cycles What, class Exec, class Space>
Tally count_cycles(const Mining& call, const Exec& exec, const DegreeOrderedGraph<Space>& graph,
                   std::uint64_t* on_entries = nullptr) {
  using Wide = Wedges<Exec, What, What != Cycles::pentagon_walks>;
  return run_wedges_by_density<Wide, Wedges<Exec, What, false>>(call, exec, graph, on_entries);
}

} // namespace cobble::graph::detail
