#pragma once

// The maps of a pattern that is a tree without one vertex, such as a cycle. A team pins that vertex to a root, and
// counts the walks from there to each vertex, a sparse vector for each vertex of the tree.

#include <cobble/graph/kernels/scan.hpp>
#include <cobble/graph/kernels/values.hpp>
#include <cobble/graph/plan/walk_program.hpp>

namespace cobble::graph::detail {

template <class Exec> struct CountWalks {
  using Scan = ListScan<16, 4>;
  using Count = std::uint64_t;
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int teams_per_unit = 4;
  static constexpr Index scratch = scratch_bytes<int>(small_pattern) + Tasks::bytes;

  /// It has a count for every vertex, and lists those that may not be 0.
  struct SparseVector {
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int size() const { return smaller(*listed, room); }

    Count* counts;
    Vertex* members;
    int* listed;
    int room;
  };

  /// The program's steps for one root.
  struct Walk {
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SparseVector vector(int slot) const {
      const Index first = (team.index() * kernel.slots + slot) * kernel.rows.vertices;
      return {kernel.counts + first, kernel.members + first, listed + slot, kernel.rows.vertices};
    }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set row_of(Vertex v) const {
      const Set row = kernel.rows[v];
      if (step.limit == WalkStep::Limit::none) return row;
      return {row.data, row.count_below(root + (step.limit == WalkStep::Limit::below_root ? 0 : 1))};
    }

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Count weighed(Count count, Index entry) const {
      return step.weights == nullptr || count == 0 ? count : narrow.times(count, step.weights[entry]);
    }

    /// Calls `visit(entry, column, count)` for the entries of each member of the vector `from`, with its count.
    template <class Visit> KOKKOS_FORCEINLINE_FUNCTION void for_each_entry(Visit visit) const {
      if (step.from == WalkStep::at_root) {
        const Set row = row_of(root);
        for (int at = team.rank(); at < row.size; at += threads) visit(kernel.rows.offsets[root] + at, row.data[at], 1);
        return;
      }
      const SparseVector from = vector(step.from);
      share_lists<Scan>(team, from.size(), [&](int i, bool is_real) {
        const Vertex v = from.members[i];
        const Count count = from.counts[v];
        const Index first = kernel.rows.offsets[v];
        if (is_real && count != 0)
          Scan::read(team, row_of(v), [&](int at, Vertex column) { visit(first + at, column, count); });
      });
    }

    KOKKOS_FORCEINLINE_FUNCTION void push() const {
      const SparseVector to = vector(step.to);
      for_each_entry([&](Index entry, Vertex column, Count count) {
        const Count amount = weighed(count, entry);
        if (amount == 0) return;
        const Count before = CpuSpace<Exec> ? to.counts[column] : narrow.add_atomically(to.counts + column, amount);
        if (CpuSpace<Exec>) to.counts[column] = narrow.plus(before, amount);
        if (before != 0) return;
        // A count that wraps round may be listed again.
        if (const int place = team.fetch_add(to.listed, 1); place < to.room) to.members[place] = column;
      });
    }

    KOKKOS_FORCEINLINE_FUNCTION void pull() const {
      const SparseVector from = vector(step.from);
      const SparseVector to = vector(step.to);
      share_lists<Scan>(team, to.size(), [&](int i, bool is_real) {
        const Vertex v = to.members[i];
        const Index first = kernel.rows.offsets[v];
        Count sum = 0;
        Scan::read(team, is_real ? row_of(v) : Set{},
                   [&](int at, Vertex column) { sum = narrow.plus(sum, weighed(from.counts[column], first + at)); });
        for (int distance = Scan::template span<Team<Exec>> / 2; distance > 0; distance /= 2)
          sum = narrow.plus(sum, team.shuffle_xor(sum, distance));
        if (is_real && team.lane() % Scan::template span<Team<Exec>> == 0)
          to.counts[v] = narrow.times(to.counts[v], sum);
      });
    }

    KOKKOS_FORCEINLINE_FUNCTION void multiply() const {
      const SparseVector from = vector(step.from);
      const SparseVector to = vector(step.to);
      for (int i = team.rank(); i < to.size(); i += threads)
        to.counts[to.members[i]] = narrow.times(to.counts[to.members[i]], from.counts[to.members[i]]);
    }

    KOKKOS_FORCEINLINE_FUNCTION void join() const {
      const SparseVector to = vector(step.to);
      for_each_entry([&](Index entry, Vertex column, Count count) {
        const Count walks = weighed(narrow.times(count, to.counts[column]), entry);
        narrow.noted += {walks};
        if (kernel.sums != nullptr && walks != 0)
          narrow.add_atomically(kernel.sums + (step.to_mirror ? kernel.rows.mirror(entry) : entry), walks);
      });
    }

    /// It synchronises.
    KOKKOS_FORCEINLINE_FUNCTION void clear(int slot) const {
      const SparseVector used = vector(slot);
      for (int i = team.rank(); i < used.size(); i += threads) used.counts[used.members[i]] = 0;
      team.barrier();
      if (team.rank() == 0) *used.listed = 0;
      team.barrier();
    }

    const CountWalks& kernel;
    const Team<Exec>& team;
    int* listed;
    Vertex root;
    NarrowArithmetic narrow;
    WalkStep step = {};
  };

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    using Kind = WalkStep::Kind;
    int* const listed = team.template scratch<int>(small_pattern);
    for (int i = team.rank(); i < small_pattern; i += threads) listed[i] = 0;
    Tally found;
    tasks.for_each_by_team(team, [&](Index task) {
      Walk walk{*this, team, listed, static_cast<Vertex>(rows.vertices - 1 - task / program_count), {found}};
      const WalkProgram& program = programs[task % program_count];
      const bool has_rows =
          program.is_ordered ? rows.splits[walk.root] > rows.offsets[walk.root] : rows.degree(walk.root) > 0;
      if (!has_rows || (program.root_label != any_label && labels[walk.root] != program.root_label)) return;
      for (int i = 0; i < program.size; ++i) {
        const Kind kind = (walk.step = program.steps[i]).kind;
        kind == Kind::push       ? walk.push()
        : kind == Kind::pull     ? walk.pull()
        : kind == Kind::multiply ? walk.multiply()
                                 : walk.join();
        team.barrier();
        if (walk.step.from != WalkStep::at_root) walk.clear(walk.step.from);
      }
      walk.clear(walk.step.to);
    });
    tasks.hand_in(team, found);
  }

  DegreeOrderedRows rows;
  Tasks tasks;
  const Label* labels;
  const WalkProgram* programs;
  int program_count;
  int slots;
  Count* counts; ///< Zeros, for each team's slots.
  Vertex* members;
  Count* sums; ///< For each entry that the last step goes along, or null.
};

/// The sum of what the programs count. `labels` are by rank.
template <class Exec>
Tally count_walks(const Mining& call, const Exec& exec, const DegreeOrderedRows& rows, const Label* labels,
                  const std::vector<WalkProgram>& programs, std::uint64_t* sums) {
  using Kernel = CountWalks<Exec>;
  const int slots = std::ranges::max(programs, {}, &WalkProgram::slots).slots;
  const Index each = Index{slots} * rows.vertices;
  const Index count = rows.vertices * std::ssize(programs);
  const Index teams = smaller(teams_for<Kernel>(exec, Kernel::scratch, 12 * each, rows.entries), count);
  const Workspace<std::uint64_t, Exec> counts(exec, teams * each);
  const Workspace<Vertex, Exec> members(exec, teams * each);
  const Uploaded<WalkProgram, Exec> on_device(exec, programs);
  Traits<Exec>::Runtime::zero(exec, counts.data(), static_cast<std::size_t>(teams * each) * sizeof(std::uint64_t));
  return tallied(call, exec, count, [&](const Tasks& tasks) {
    run(call, exec, mining_choice("cobble::graph::walks::portable", call.why_portable(), rows, slots),
        {.teams = smaller(tasks.size(), teams), .scratch = Kernel::scratch},
        Kernel{rows, tasks, labels, on_device.data(), static_cast<int>(programs.size()), slots, counts.data(),
               members.data(), sums});
  });
}

} // namespace cobble::graph::detail
