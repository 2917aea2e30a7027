#pragma once

// Counts short sequences in windows that hold few rows of any vertex, by nested loops along successor links. A thread
// keeps a partial match in registers. It gives up a first row that takes too many steps, and leaves it to the search.

#include <cobble/graph/kernels/tasks.hpp>
#include <cobble/graph/temporal/successors.hpp>
#include <cobble/graph/temporal/tests.hpp>

#include <optional>

namespace cobble::graph::detail {

inline constexpr int most_linked_levels = 6;

/// A level that follows the links from an end of an earlier level's row.
struct LinkedLevel {
  struct End {
    int level = -1;
    RowEnd side = 0; ///< 1 for its `to`.
  };

  int edge = 0;
  int from = 0;
  int to = 0;
  Direction direction = Direction::out;
  bool has_tests = false;
  End start = {};  ///< The latest row at `from` that comes before this one.
  End target = {}; ///< Where it closes, a row at `to`.
  int after = 0;   ///< The levels between whose rows this one's lies.
  int before = -1;
  const RowEnd* successors = nullptr;
};

struct LinkedLevels {
  LinkedLevel of[most_linked_levels];
  int size = 0;

  /// The latest end at a vertex among the levels' edges before `before_edge`.
  [[nodiscard]] LinkedLevel::End latest_at(int vertex, int before_edge) const {
    LinkedLevel::End end;
    for (int i = 0; i < size; ++i) {
      const bool touches = of[i].from == vertex || of[i].to == vertex;
      if (touches && of[i].edge < before_edge && of[i].edge > edge_of(end)) end = {i, of[i].to == vertex ? 1U : 0U};
    }
    return end;
  }

  [[nodiscard]] int edge_of(LinkedLevel::End end) const { return end.level < 0 ? -1 : of[end.level].edge; }
};

/// Nothing if a level has no earlier row to start from, or the matches are not plain sequences.
inline std::optional<LinkedLevels> linked_levels(const RowProgram& program, bool any_order) {
  if (any_order || !program.rivals.empty() || program.size() > most_linked_levels) return std::nullopt;
  LinkedLevels levels;
  for (const RowLevel& given : program.levels) {
    LinkedLevel level{given.edge, given.from, given.to, given.direction, given.has_tests};
    const auto latest_edge_at = [&](int vertex) { return levels.edge_of(levels.latest_at(vertex, level.edge)); };
    if (given.closes && latest_edge_at(level.to) > latest_edge_at(level.from)) {
      std::swap(level.from, level.to);
      level.direction = reversed(level.direction);
    }
    level.start = levels.latest_at(level.from, level.edge);
    if (levels.size > 0 && level.start.level < 0) return std::nullopt;
    if (given.closes) level.target = levels.latest_at(level.to, most_row_edges);
    for (int i = 0; i < levels.size; ++i) {
      if (has(given.after, levels.of[i].edge)) level.after = i;
      if (has(given.before, levels.of[i].edge)) level.before = i;
    }
    levels.of[levels.size++] = level;
  }
  return levels;
}

/// The first rows that were given up. Once they are more than the capacity, the launch is given up too.
struct LeftRows {
  Position* rows;
  Index capacity;
  Index* count;
};

template <class Exec, bool HasTests> struct SuccessorCount {
  static constexpr int threads = team_threads<Exec, 128>;
  static constexpr int teams_per_unit = HasTests ? 6 : 8;
  static constexpr int rows_in_team = GpuSpace<Exec> ? 16 * threads : 256;
  static constexpr int most_steps = 2048;

  struct Walk {
    RowEnd own[most_linked_levels]; ///< Each level's row, by its end at `from`.
    Vertex vertex[most_linked_levels + 1];
    RowEnd window_end;
    int steps_left;
    unsigned matches;
  };

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    std::uint64_t matches = 0;
    COBBLE_KEEP_ROLLED
    for (int i = team.rank(); i < rows_in_team; i += threads) {
      const Index first = tasks.first + (team.index() * rows_in_team + i) * tasks.step;
      if (first >= tasks.end || *static_cast<volatile Index*>(left.count) > left.capacity) break;
      matches += count_from(first);
    }
    tasks.hand_in(team, Tally{matches});
  }

  /// For item `first` of the first level's rows.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION unsigned count_from(Index first) const {
    const RowEnd own = static_cast<RowEnd>(own_end_by_rank(levels.of[0].direction, first));
    Walk walk{{own}, {params.ends[own]}, 2 * static_cast<RowEnd>(params.bounds.windows[own / 2].end), most_steps, 0};
    Assignment matched;
    extend<0>(walk, matched, own, params.ends[own ^ 1]);
    if (walk.steps_left >= 0) return walk.matches;
    if (const Index place = Kokkos::atomic_fetch_add(left.count, Index{1}); place < left.capacity)
      left.rows[place] = static_cast<Position>(first);
    return 0;
  }

  /// By comparing, since a run-time index would take the rows out of registers.
  template <int Count> KOKKOS_FORCEINLINE_FUNCTION static RowEnd end_at(const Walk& walk, LinkedLevel::End end) {
    RowEnd found = walk.own[0];
    COBBLE_UNROLL_EVERYWHERE
    for (int i = 1; i < Count; ++i) found = i == end.level ? walk.own[i] : found;
    return found ^ end.side;
  }

  /// Matches level L to a row, and counts all that follows.
  template <int L>
  KOKKOS_FORCEINLINE_FUNCTION void extend(Walk& walk, [[maybe_unused]] Assignment& matched, RowEnd own,
                                          Vertex neighbour) const {
    if constexpr (HasTests) {
      const LinkedLevel& level = levels.of[L];
      matched.rank[level.edge] = static_cast<Rank>(own / 2);
      matched.vertex[level.from] = params.ends[own];
      matched.vertex[level.to] = neighbour;
      if (level.has_tests && !passes_tests(params, {level.edge, level.from, level.to}, matched)) return;
    }
    if constexpr (L + 1 < most_linked_levels) {
      walk.own[L] = own;
      walk.vertex[L + 1] = neighbour;
      if (L + 1 < levels.size) return try_rows<L + 1>(walk, matched);
    }
    ++walk.matches;
  }

  template <int L> KOKKOS_FORCEINLINE_FUNCTION void try_rows(Walk& walk, Assignment& matched) const {
    const LinkedLevel& level = levels.of[L];
    const auto level_with = [&](int other) {
      return params.bounds.level_with(static_cast<Rank>(end_at<L>(walk, {other}) / 2));
    };
    RowEnd own = level.successors[end_at<L>(walk, level.start)];
    const RowEnd first = 2 * static_cast<RowEnd>(level_with(level.after).end);
    const RowEnd end = level.before < 0 ? walk.window_end : 2 * static_cast<RowEnd>(level_with(level.before).first);
    const bool closes = level.target.level >= 0;
    const Vertex target = closes ? params.ends[end_at<L>(walk, level.target)] : any_neighbour;
    COBBLE_KEEP_ROLLED
    while (own < end && --walk.steps_left >= 0) {
      const RowEnd next = level.successors[own];
      const Vertex neighbour = params.ends[own ^ 1];
      bool is_new = true;
      COBBLE_UNROLL_EVERYWHERE
      for (int i = 0; i <= L; ++i) is_new &= neighbour != walk.vertex[i];
      if (own >= first && (closes ? neighbour == target : is_new)) extend<L>(walk, matched, own, neighbour);
      own = next;
    }
  }

  RowSearchParams params;
  LinkedLevels levels;
  Tasks tasks;
  LeftRows left;
};

} // namespace cobble::graph::detail
