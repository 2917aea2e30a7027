#pragma once

// Chronological backtracking (Mackey et al., 2018) by one thread: windows leave a level too few candidates to share
// among lanes. It is one loop with a stack, so that lanes at different levels still run together.

#include <cobble/graph/kernels/tasks.hpp>
#include <cobble/graph/search/leaf.hpp>
#include <cobble/graph/temporal/return_table.hpp>
#include <cobble/graph/temporal/tests.hpp>

namespace cobble::graph::detail {

/// All that is left of a thread's task. One that is paused can be shared among several threads.
struct RowFrame {
  /// Keeps part `share` of `shares` of each level's candidates. The parts take turns, as a level may have only one.
  KOKKOS_FUNCTION void keep_share(Index share, Index shares) {
    for (int i = 0; i <= level; ++i) {
      const Index part = (share + i) % shares;
      const PositionRange all = untried[i];
      untried[i] = {all.first + static_cast<Position>(all.size() * part / shares),
                    all.first + static_cast<Position>(all.size() * (part + 1) / shares)};
    }
  }

  Assignment matched;
  PositionRange untried[most_row_edges];
  int level;
};

/// A sink's `take(match, count, tally)` gets `count` matches that differ in their last row, and is false if it is full.
template <class Table, class Keep, class Sink> class RowWalker {
public:
  KOKKOS_FUNCTION RowWalker(const RowSearchParams& params, typename Table::Memory* memory, const Keep& keep,
                            const Sink& sink)
      : params_(params), table_(*params.path, memory), has_table_(memory != nullptr), keep_(keep), sink_(sink) {}

  /// Goes on from the frame, and then takes tasks. It is false if it stopped early, as it does when `must_pause()`.
  template <class MustPause>
  KOKKOS_FORCEINLINE_FUNCTION bool walk(RowFrame& frame, const Tasks& tasks, MustPause must_pause) {
    Assignment& matched = frame.matched;
    int level = frame.level;
    PositionRange untried = frame.untried[level];
    if (level > 0) aim_table(matched);
    for (unsigned steps = 1; steps % steps_between_looks != 0 || !must_pause(); ++steps) {
      if (untried.size() == 0) {
        untried = level > 0 ? frame.untried[--level] : next_task(tasks);
        if (untried.first > untried.end) return true;
        continue;
      }
      const RowLevel& current = params_.levels[level];
      const Position at = untried.first++;
      const Incidence row = current.lists.entries != nullptr ? current.lists.entries[at]
                                                             : incidence_by_rank(params_.ends, current.direction, at);
      if (!place(current, row, matched)) continue;
      if (level + 1 < params_.size) {
        const PositionRange below = descend(level, matched);
        if (below.size() == 0) continue;
        frame.untried[level++] = untried;
        untried = below;
      } else if (!loses_to_a_rival(params_, matched, keep_) && !sink_.take(params_.match(current, matched), 1, tally)) {
        --untried.first;
        break;
      }
    }
    frame.untried[frame.level = level] = untried;
    return false;
  }

  Tally tally;

private:
  static constexpr unsigned steps_between_looks = 512;
  static constexpr int backward_steps = 2; ///< For each forward, which also has candidates to reject.

  /// After the last task the range is reversed.
  [[nodiscard]] KOKKOS_FUNCTION PositionRange next_task(const Tasks& tasks) const {
    const Index task = tasks.take();
    if (task < 0) return {1, 0};
    if (params_.listed_rows != nullptr) return {params_.listed_rows[task], params_.listed_rows[task] + 1};
    return {static_cast<Position>(task * params_.stretch),
            static_cast<Position>(smaller((task + 1) * params_.stretch, params_.first_rows))};
  }

  KOKKOS_FORCEINLINE_FUNCTION void aim_table(const Assignment& matched) {
    if (!has_table_) return;
    RankRange ranks = params_.bounds.window(matched.rank[0]);
    if (params_.path->follows_first) ranks.first = matched.rank[0] + 1;
    table_.aim(matched.vertex[params_.levels[0].from], ranks);
  }

  /// Matches the level's edge to a row. False if no match can follow.
  KOKKOS_FORCEINLINE_FUNCTION bool place(const RowLevel& level, Incidence row, Assignment& matched) {
    matched.rank[level.edge] = row.rank;
    if (level.edge == 0) {
      matched.vertex[level.from] = owner_of(params_.ends, row);
      aim_table(matched);
    }
    if (level.closes) {
      for (EdgeSet others = level.parallel; others != 0; others &= others - 1)
        if (matched.rank[lowest_bit(others)] == row.rank) return false;
    } else {
      if (level.steps_to_return > 0 && !table_.may_return(row.neighbour, level.steps_to_return, row.rank)) return false;
      if (is_taken(row.neighbour, matched.vertex.of, level.others_than_ends())) return false;
      matched.vertex[level.to] = row.neighbour;
    }
    return passes(params_, level, matched, keep_);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RankRange ranks_for(const RowLevel& level,
                                                                const Assignment& matched) const {
    RankRange ranks{0, params_.bounds.ranks};
    for (EdgeSet edges = level.after; edges != 0; edges &= edges - 1)
      ranks.first = larger(ranks.first, params_.bounds.level_with(matched.rank[lowest_bit(edges)]).end);
    if (level.before != 0) ranks.end = params_.bounds.level_with(matched.rank[lowest_bit(level.before)]).first;
    for (EdgeSet edges = level.near; edges != 0; edges &= edges - 1) {
      const RankRange window = params_.bounds.window(matched.rank[lowest_bit(edges)]);
      ranks = {larger(ranks.first, window.first), smaller(ranks.end, window.end)};
    }
    return ranks;
  }

  /// The candidates of the level below. There are none if it is the last and has been counted.
  KOKKOS_FORCEINLINE_FUNCTION PositionRange descend(int level, const Assignment& matched) {
    const RowLevel& next = params_.levels[level + 1];
    for (int i = 0; has_table_ && i < backward_steps; ++i) table_.advance();
    const RankRange ranks = ranks_for(next, matched);
    const PositionRange rows =
        next.lists.find(matched.vertex[next.from], next.closes ? matched.vertex[next.to] : any_neighbour, ranks);
    if (!params_.counts_last || level + 2 < params_.size || rows.size() == 0) return rows;
    const Position count = rows.size() - (next.closes ? 0 : rows_to_matched_vertices(next, matched, rows, ranks));
    sink_.take(params_.match(params_.levels[level], matched), count, tally);
    return {0, 0};
  }

  /// A few rows are looked at. Among many, those to each matched vertex are found by a search.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Position rows_to_matched_vertices(const RowLevel& level,
                                                                              const Assignment& matched,
                                                                              PositionRange rows,
                                                                              RankRange ranks) const {
    Position count = 0;
    constexpr Position few = 16;
    for (VertexSet others = level.others_than_ends(); others != 0; others &= others - 1) {
      const Vertex own = matched.vertex[level.from];
      const Vertex other = matched.vertex[lowest_bit(others)];
      if (rows.size() <= few) {
        for (Position at = rows.first; at < rows.end; ++at)
          count += level.lists.entries[at].neighbour == other ? 1U : 0U;
      } else {
        const bool comes_in = level.direction == Direction::in;
        count += params_.last_by_neighbour.find(comes_in ? other : own, comes_in ? own : other, ranks).size();
      }
    }
    return count;
  }

  const RowSearchParams& params_;
  Table table_;
  bool has_table_;
  const Keep& keep_;
  const Sink& sink_;
};

} // namespace cobble::graph::detail
