#pragma once

// Cycles of 4 and 5 vertices, from a table of how many wedges lead from a root to each lower vertex. A cycle's root is
// its highest vertex, which bounds the wedges by the edges times the arboricity (Chiba and Nishizeki).

#include <cobble/graph/local/scan.hpp>
#include <cobble/graph/tasks.hpp>

namespace cobble::graph::detail {

/// A team's counter for each vertex. Most wedges end at the highest vertices that they may, whose counters are in
/// scratch. The others are in device memory, beside the list of those that are not zero.
template <class Exec> class WedgeTable {
public:
  static Index bytes(int window) { return scratch_bytes<unsigned>(window + 1); }

  /// `memory` has two zeros for each vertex. All threads construct it, and must then synchronise.
  KOKKOS_FORCEINLINE_FUNCTION WedgeTable(const Team<Exec>& team, int window, unsigned* memory, Vertex vertices)
      : team_(team), near_(team.template scratch<unsigned>(window + 1)), far_(memory),
        reached_(reinterpret_cast<Vertex*>(memory + vertices)), window_(window) {
    for (int i = team.rank(); i <= window; i += team.size()) near_[i] = 0;
  }

  /// For wedges that end below `limit`. The table must be empty.
  KOKKOS_FORCEINLINE_FUNCTION void start(Vertex limit) { base_ = GpuSpace<Exec> ? larger(limit - window_, 0) : 0; }

  /// Returns how many there were before.
  KOKKOS_FORCEINLINE_FUNCTION unsigned add(Vertex end, unsigned amount = 1) const {
    const unsigned before =
        end >= base_ ? team_.fetch_add(near_ + (end - base_), amount) : Kokkos::atomic_fetch_add(far_ + end, amount);
    if (before == 0) reached_[team_.fetch_add(near_ + window_, 1U)] = end;
    return before;
  }

  KOKKOS_FORCEINLINE_FUNCTION unsigned operator[](Vertex end) const {
    return end >= base_ ? near_[end - base_] : far_[end];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int ends() const { return static_cast<int>(near_[window_]); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vertex end(int i) const { return reached_[i]; }

  /// All threads call it. It synchronises first, and they must do so again before they add.
  KOKKOS_FORCEINLINE_FUNCTION void clear() const {
    team_.barrier();
    for (int i = team_.rank(); i < ends(); i += team_.size())
      (end(i) >= base_ ? near_[end(i) - base_] : far_[end(i)]) = 0;
    team_.barrier();
    if (team_.rank() == 0) near_[window_] = 0;
  }

private:
  const Team<Exec>& team_;
  unsigned* near_; ///< Followed by the number of ends.
  unsigned* far_;
  Vertex* reached_;
  int window_;
  Vertex base_ = 0;
};

/// Besides the pentagons, their walks include those that leave the root and return by the same neighbour.
enum class Cycles { squares, squares_on_edges, pentagon_walks };

template <class Exec, Cycles What> struct Wedges {
  using Scan = ListScan<What == Cycles::pentagon_walks ? 8 : 32>;
  static constexpr int threads = team_threads<Exec, 512>;
  static constexpr int teams_per_unit = 3;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    WedgeTable<Exec> table(team, window, memory + team.index() * 2 * rows.vertices, rows.vertices);
    Tally found;
    tasks.for_team(team, [&](Index task) {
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
  KOKKOS_FORCEINLINE_FUNCTION void add_squares(const Team<Exec>& team, Vertex root, WedgeTable<Exec>& table,
                                               Tally& found) const {
    const Index first = rows.offsets[root];
    const auto lower = static_cast<int>(rows.splits[root] - first);
    if (lower < 2) return;
    const auto ends_via = [&](int i, bool is_real) { return is_real ? rows.before(first + lower - 1 - i) : Set{}; };
    table.start(root);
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
  KOKKOS_FORCEINLINE_FUNCTION void add_walks(const Team<Exec>& team, Vertex root, WedgeTable<Exec>& table,
                                             Tally& found) const {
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

  RankedRows rows;
  Tasks tasks;
  int window;
  unsigned* memory;
  std::uint64_t* on_entries; ///< An edge's squares are split between its two entries.
};

template <Cycles What, class Exec, class Space>
Tally count_cycles(const Mining& call, const Exec& exec, const Ranked<Space>& graph,
                   std::uint64_t* on_entries = nullptr) {
  using Kernel = Wedges<Exec, What>;
  const RankedRows rows = graph.rows();
  const Index fits = smaller<Index>(Traits<Exec>::device(exec).scratch_per_team, 72 << 10) / 4 - 64;
  const auto window = static_cast<int>(GpuSpace<Exec> ? smaller<Index>(rows.vertices, fits) : rows.vertices);
  const Index scratch = WedgeTable<Exec>::bytes(window) + Tasks::team_bytes;
  const Index words = 2 * Index{rows.vertices};
  const Index teams = teams_for<Kernel>(exec, scratch, 4 * words, rows.entries);
  const Workspace<unsigned, Exec> memory(exec, teams * words + 1);
  Traits<Exec>::Runtime::zero(exec, memory.data(), 4 * static_cast<std::size_t>(teams * words + 1));
  return tallied(call, exec, rows.vertices, [&](const Tasks& tasks) {
    run(call, exec, mining_choice("cobble::graph::wedges::portable", call.why_portable(), rows, window),
        {.teams = smaller(tasks.size(), teams), .scratch = scratch},
        Kernel{rows, tasks, window, memory.data(), on_entries});
  });
}

} // namespace cobble::graph::detail
