#pragma once

// Launches the search of a Multigraph. Once half the threads have run out of tasks, or a batch of matches is full, the
// others pause, and the next launch shares what they had left among all. No thread ever waits for another.

#include <cobble/graph/search/prepare.hpp>
#include <cobble/graph/temporal/deadlines.hpp>
#include <cobble/graph/temporal/planner.hpp>
#include <cobble/graph/temporal/time_index.hpp>
#include <cobble/graph/temporal/walker.hpp>

namespace cobble::graph::detail {

struct PausedFrames {
  struct Counters {
    int idle;
    int paused;
  };

  const RowFrame* given; ///< By the last launch.
  int given_count;
  RowFrame* made;
  Counters* counters;
  int threads;
};

template <class Exec, class Keep, class Sink> struct RowSearchKernel {
  static constexpr int threads = team_threads<Exec, 128>;
  static constexpr int teams_per_unit = 8;
  using Table = ReturnTable<GpuSpace<Exec> ? 128 : 1 << 14>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index thread = team.index() * threads + team.rank();
    RowFrame frame{};
    if (frames.given_count > 0) {
      const Index source = thread % frames.given_count;
      frame = frames.given[source];
      frame.keep_share(thread / frames.given_count, (frames.threads - source - 1) / frames.given_count + 1);
    }
    RowWalker<Table, Keep, Sink> walker(params, tables != nullptr ? tables + thread : nullptr, keep, sink);
    const auto many_are_idle = [&] {
      return 2 * *static_cast<volatile int*>(&frames.counters->idle) >= frames.threads;
    };
    if (walker.walk(frame, tasks, many_are_idle)) {
      Kokkos::atomic_add(&frames.counters->idle, 1);
    } else {
      frames.made[Kokkos::atomic_fetch_add(&frames.counters->paused, 1)] = frame;
    }
    tasks.hand_in(team, walker.tally);
  }

  RowSearchParams params;
  Tasks tasks;
  PausedFrames frames;
  typename Table::Memory* tables;
  Keep keep;
  Sink sink;
};

/// The index and the ranges of ranks for one query.
template <class Exec, class Space> struct QueryIndex {
  QueryIndex(const Exec& exec, const MultigraphParts<Space>& graph, const std::vector<ParsedCondition>& filters,
             const std::optional<TimeWindow>& window, bool is_strict)
      : index(time_index(exec, graph, without_texts(filters))) {
    if (window) windows = ranks_within(exec, index->ranked.times, *window);
    bounds = {is_strict ? index->ties(exec) : nullptr, window ? windows.data() : nullptr,
              static_cast<Rank>(index->ranked.size())};
  }

  /// A kernel's traffic depends on the graph. The bound is that of reading its rows once.
  [[nodiscard]] Choice choice(const char* kernel, const char* reason) const {
    return {kernel, reason, {1}, 0, bytes_in<Incidence>(index->ranked.size())};
  }

  std::shared_ptr<TimeIndex<Space>> index;
  Array<RankRange, Exec> windows;
  RankBounds bounds;
};

/// A program on the device, with the memory for its search: a frame and a table for each thread.
template <class Exec, class Space, class Keep, class Sink> class RowSearch {
  using Kernel = RowSearchKernel<Exec, Keep, Sink>;
  using TableMemory = typename Kernel::Table::Memory;

public:
  RowSearch(const Mining& call, const Exec& exec, const MultigraphParts<Space>& graph, const Query& query,
            RowProgram program, Keep keep)
      : call_(call), exec_(exec), keep_(std::move(keep)),
        ranks_(exec, graph, program.filters, window_of(call.name, graph.tables, query.within),
               !query.ties && !query.any_order),
        levels_(exec, with_lists(program)), path_(exec, {with_deadlines(program.path, graph.vertices)}),
        labels_(exec, {program.labels.of, program.labels.of + small_pattern}),
        conditions_(exec, without_texts(program.tests)), rivals_(exec, program.rivals),
        params_(params_for(graph, program)), threads_(useful_teams(program) * Kernel::threads),
        frames_(exec, 2 * threads_), counters_(exec, 1), tables_(exec, program.path.steps > 0 ? threads_ : 0),
        has_tables_(program.path.steps > 0) {
    if (has_tables_)
      Traits<Exec>::Runtime::zero(exec, tables_.data(), static_cast<std::size_t>(threads_) * sizeof(TableMemory));
    if (params_.first_rows == 0) call.publish_no_kernel("no row can match");
  }

  /// Runs all tasks, calling `after_launch()` until that is false. Returns what the sink tallies.
  template <class AfterLaunch>
  Count run_while(const Sink& sink, AfterLaunch after_launch) const { // NOLINT(modernize-use-nodiscard)
    const auto run_tasks = [&](const Tasks& tasks) {
      PausedFrames frames{nullptr, 0, frames_.data(), counters_.data(), static_cast<int>(threads_)};
      for (Index round = 1; round == 1 || frames.given_count > 0; ++round) {
        Traits<Exec>::Runtime::zero(exec_, counters_.data(), sizeof(PausedFrames::Counters));
        run(round == 1 ? static_cast<const Call&>(call_) : call_.unreported(), exec_,
            ranks_.choice("cobble::graph::row_search::portable", "the graph's edges are rows"),
            {.teams = threads_ / Kernel::threads},
            Kernel{params_, tasks, frames, has_tables_ ? tables_.data() : nullptr, keep_, sink});
        frames.given_count = value_at(exec_, counters_.data()).paused;
        frames.given = std::exchange(frames.made, frames_.data() + round % 2 * threads_);
        if (!after_launch()) return false;
      }
      return true;
    };
    return tallied_while(call_, exec_, ceil_div(params_.first_rows, params_.stretch), run_tasks).count(call_.name);
  }

  Count run_all(const Sink& sink) const { // NOLINT(modernize-use-nodiscard)
    return run_while(sink, [] { return true; });
  }

private:
  const std::vector<RowLevel>& with_lists(RowProgram& program) const {
    TimeIndex<Space>& index = *ranks_.index;
    // First rows that are close in time find the same rows in cache. But without a window, those of one vertex can
    // share its return table.
    const bool starts_by_rank = program.path.steps == 0 || ranks_.bounds.windows != nullptr;
    for (RowLevel& level : std::span(program.levels).subspan(starts_by_rank ? 1 : 0))
      level.lists = level.closes ? index.by_neighbour(exec_, level.direction) : index.by_time(exec_, level.direction);
    for (int i = 0; i < program.path.steps; ++i)
      program.path.lists[i] = index.by_time(exec_, program.path.directions[i]);
    return program.levels;
  }

  ReturnPath with_deadlines(ReturnPath path, Index vertices) {
    if (path.steps == 0 || !path.rises || ranks_.bounds.windows != nullptr) return path;
    path.vertices = vertices;
    deadlines_ = find_deadlines(exec_, path, ranks_.index->ranked.ends.data(), ranks_.bounds.ranks);
    path.deadlines = deadlines_.data();
    return path;
  }

  [[nodiscard]] RowSearchParams params_for(const MultigraphParts<Space>& graph, const RowProgram& program) const {
    TimeIndex<Space>& index = *ranks_.index;
    RowSearchParams params{.levels = levels_.data(),
                           .size = program.size(),
                           .vertices = program.vertices,
                           .counts_last = program.counts_last,
                           .bounds = ranks_.bounds,
                           .rows = index.ranked.rows.data(),
                           .ends = index.ranked.ends.data(),
                           .labels = graph.labels.data(),
                           .wanted_labels = labels_.data(),
                           .conditions = conditions_.data(),
                           .condition_count = static_cast<int>(program.tests.size()),
                           .rivals = rivals_.data(),
                           .rival_count = static_cast<int>(program.rivals.size()),
                           .path = path_.data(),
                           .first_rows = index.entries(program.levels[0].direction)};
    if (const RowLevel& last = program.levels.back(); program.counts_last && !last.closes)
      params.last_by_neighbour =
          index.by_neighbour(exec_, last.direction == Direction::either ? Direction::either : Direction::out);
    // A GPU's lanes take neighbouring rows together. A CPU takes enough to make that rare. Pausing evens out the end.
    params.stretch = GpuSpace<Exec> ? 1 : clamped<Index>(params.first_rows >> 10, 1, 256);
    return params;
  }

  [[nodiscard]] Index useful_teams(const RowProgram& program) const {
    const Index bytes =
        Kernel::threads * (2 * bytes_of<RowFrame> + (program.path.steps > 0 ? bytes_of<TableMemory> : 0));
    return clamped<Index>(ceil_div(4 * params_.first_rows, Index{Kernel::threads}), 1,
                          teams_for<Kernel>(exec_, 0, bytes, params_.first_rows));
  }

  const Mining& call_;
  const Exec& exec_;
  Keep keep_;
  QueryIndex<Exec, Space> ranks_;
  Uploaded<RowLevel, Exec> levels_;
  Array<Deadlines, Exec> deadlines_;
  Uploaded<ReturnPath, Exec> path_;
  Uploaded<Label, Exec> labels_;
  Uploaded<Condition, Exec> conditions_;
  Uploaded<RowPermutation, Exec> rivals_;
  RowSearchParams params_;
  Index threads_;
  Workspace<RowFrame, Exec> frames_;
  Workspace<PausedFrames::Counters, Exec> counters_;
  Workspace<TableMemory, Exec> tables_;
  bool has_tables_;
};

inline PrunedQuery<KeepAll> as_pruned(const Query& query) { return {query, {}}; }
inline PrunedQuery<KeepAll> as_pruned(const Pattern& pattern) { return {{pattern}, {}}; }
template <class Keep> PrunedQuery<Keep> as_pruned(const PrunedQuery<Keep>& query) { return query; }

/// Plans a query for a graph, whose names of labels it looks up.
template <class Space, class Keep, class CallOptions>
RowProgram row_program(const char* call, const MultigraphParts<Space>& graph, const PrunedQuery<Keep>& asked,
                       const CallOptions& options, LastLevel last) {
  static_assert(
      requires(const Match& match) { static_cast<bool>(asked.keep(match)); },
      "cobble::graph::pruned: the function must take a const cobble::graph::Match& and return a bool");
  if (options.induced) fail(call, "matches of rows cannot be induced");
  if (options.embeddings) fail(call, "a match of rows is a sequence or a set of them, and not an embedding");
  Query query = asked.query;
  query.pattern =
      with_graph_labels(call, query.pattern, graph.labels.size() > 0 || graph.vertices == 0, graph.label_names);
  window_of(call, graph.tables, query.within);
  return RowPlanner(call, graph.tables, query, !std::same_as<Keep, KeepAll>).program(last);
}

template <class Sink, class Exec, class Space, class Keep, class CallOptions>
RowSearch<Exec, Space, Keep, Sink> row_search(const Mining& call, const Exec& exec, const Multigraph<Space>& whole,
                                              const PrunedQuery<Keep>& asked, const CallOptions& options,
                                              LastLevel last) {
  const MultigraphParts<Space>& graph = reachable_parts<Exec>(whole);
  return {call, exec, graph, asked.query, row_program(call.name, graph, asked, options, last), asked.keep};
}

} // namespace cobble::graph::detail
