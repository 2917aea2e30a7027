#pragma once

// Triangles and squares with labels and arcs. A byte for each entry, its type, says which steps round the pattern it
// can be. The kernels then go through the same wedges as for a plain count.

#include <cobble/graph/kernels/values.hpp>
#include <cobble/graph/kernels/wedge_table.hpp>
#include <cobble/graph/plan/constraints.hpp>

namespace cobble::graph::detail {

/// The number of the step between two neighbouring places on a cycle, and of its bit in a type.
KOKKOS_INLINE_FUNCTION constexpr int step_number(int from, int to, int length) {
  return 2 * from + (to == (from + 1) % length ? 0 : 1);
}

/// What the kernel for triangles does with each, for all six ways to match it.
struct TypedTriangle {
  /// The entries lead from the middle vertex to the lowest, from that to the highest, and from the middle to that.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const DegreeOrderedRows& rows, const Index (&entry)[3],
                                              Tally& found) const {
    const unsigned type[] = {types[entry[0]], types[entry[1]], types[entry[2]]};
    unsigned ways = 0;
    COBBLE_UNROLL
    COBBLE_HOST_UNROLL
    for (int way = 0; way < 6; ++way)
      ways |= (type[0] >> step_of(way, 0) & type[1] >> step_of(way, 1) & type[2] >> step_of(way, 2) & 1U) << way;
    if (is_bare) {
      found += {static_cast<unsigned>(count_bits(ways))};
      return;
    }
    const NarrowArithmetic narrow{found};
    COBBLE_UNROLL
    COBBLE_HOST_UNROLL
    for (int way = 0; way < 6; ++way) {
      if (!has(ways, way)) continue;
      const auto step = [&](int i) { return step_of(way, i); };
      std::uint64_t weight = 1;
      COBBLE_UNROLL
      COBBLE_HOST_UNROLL
      for (int i = 0; i < 3; ++i)
        if (weights[step(i)] != nullptr) weight = narrow.times(weight, weights[step(i)][entry[i]]);
      if (weight == 0) continue;
      found += {weight};
      COBBLE_UNROLL
      COBBLE_HOST_UNROLL
      for (int i = 0; i < 3; ++i) {
        if (sums[step(i)] != nullptr) narrow.add_atomically(sums[step(i)] + entry[i], weight);
        if (std::uint64_t* const back = sums[step_of(way, i, true)])
          narrow.add_atomically(back + rows.mirror(entry[i]), weight);
      }
    }
  }

  /// The step that entry i is in one of the ways, or that its mirror is.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int step_of(int way, int i, bool of_mirror = false) {
    const int low = way / 2;
    const int middle = (low + 1 + way % 2) % 3;
    const int from = i == 1 ? low : middle;
    const int to = i == 0 ? low : 3 - low - middle;
    return of_mirror ? step_number(to, from, 3) : step_number(from, to, 3);
  }

  const std::uint8_t* types = nullptr;
  bool is_bare = false;                 ///< It has neither weights nor sums.
  const std::uint64_t* weights[6] = {}; ///< For each step. Null for none.
  std::uint64_t* sums[6] = {};
};

/// The squares whose highest vertex has one place in the pattern. Each is a wedge by the left and one by the right.
struct SquarePass {
  struct Wedge {
    int first; ///< Steps.
    int second;
  };
  enum class Credits { nothing, first, second };

  Label root_label = any_label;
  Wedge left = {};
  Wedge right = {};
  bool is_symmetric = false; ///< Both kinds of wedge are the same.
  std::uint64_t times = 1;
  Credits credits = Credits::nothing; ///< Which entry of the right wedge.
  bool to_mirror = false;
};

struct SquarePasses {
  const std::uint8_t* types;
  const Label* labels;
  std::uint64_t* sums;
  SquarePass all[4] = {};
  int count = 0;
};

template <class Exec, bool Wide> struct TypedSquares {
  using Size = WedgeTeam<Exec, Wide>;
  using Scan = typename Size::Scan;
  using Table = WedgeTable<Exec, true>;
  static constexpr int threads = Size::threads;
  static constexpr int teams_per_unit = Size::teams_per_unit;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    Table table(team, window, memory + team.index() * 2 * rows.vertices, rows);
    Tally found;
    tasks.for_each_by_team(team, [&](Index task) {
      const auto root = static_cast<Vertex>(rows.vertices - 1 - task);
      if (rows.splits[root] - rows.offsets[root] < 2) return;
      COBBLE_KEEP_ROLLED
      for (int i = 0; i < passes.count; ++i)
        if (const SquarePass pass = passes.all[i];
            pass.root_label == any_label || passes.labels[root] == pass.root_label)
          add_squares(team, root, pass, table, found);
    });
    tasks.hand_in(team, found);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_squares(const Team<Exec>& team, Vertex root, const SquarePass& pass,
                                               Table& table, Tally& found) const {
    const auto lower = static_cast<int>(rows.splits[root] - rows.offsets[root]);
    const Index last = rows.splits[root] - 1;
    table.start(root, GpuSpace<Exec> && Index{lower} * lower >= 4 * Index{window});
    share_lists<Scan>(team, lower, [&](int i, bool is_real) {
      std::uint64_t pairs = 0;
      read_ends(team, last - i, is_real, pass.left, [&](Index /*entry*/, Vertex end) { pairs += table.add(end); });
      if (pass.is_symmetric) found += Tally{pairs} * Tally{2 * pass.times};
    });
    team.barrier();
    share_lists<Scan>(team, pass.is_symmetric ? 0 : lower, [&](int i, bool is_real) {
      const bool may_be_left = has(passes.types[last - i], pass.left.first);
      std::uint64_t squares = 0;
      read_ends(team, last - i, is_real, pass.right, [&](Index entry, Vertex end) {
        const std::uint64_t others = table[end] - (may_be_left && has(passes.types[entry], pass.left.second) ? 1 : 0);
        if (pass.credits == SquarePass::Credits::second && others != 0)
          Kokkos::atomic_add(sum_for(entry, pass), others);
        squares += others;
      });
      if (pass.credits == SquarePass::Credits::first) add_from_run<Scan>(team, sum_for(last - i, pass), squares);
      found += Tally{squares} * Tally{pass.times};
    });
    table.clear();
    team.barrier();
  }

  /// Calls `visit(entry, end)` for this lane's share of the wedges of one kind that start with an entry of the root.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void read_ends(const Team<Exec>& team, Index start, bool is_real, SquarePass::Wedge wedge,
                                             Visit visit) const {
    if (!is_real || !has(passes.types[start], wedge.first)) return;
    const Set ends = rows.before(start);
    const Index first = ends.data - rows.columns;
    const std::uint8_t* const types = passes.types + first;
    Scan::read(
        team, ends.size, [&](int at) { return ends.data[at] | (has(types[at], wedge.second) ? 0 : -1); },
        [&](int at, Vertex end) {
          if (end >= 0) visit(first + at, end);
        });
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t* sum_for(Index entry, const SquarePass& pass) const {
    return passes.sums + (pass.to_mirror ? rows.mirror(entry) : entry);
  }

  DegreeOrderedRows rows;
  Tasks tasks;
  int window;
  unsigned* memory;
  SquarePasses passes;
};

} // namespace cobble::graph::detail
