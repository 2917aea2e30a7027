#pragma once

// Launches the search of a Multigraph. Once half the threads have run out of tasks, or a batch of matches is full, the
// others pause, and the next launch shares what they had left among all. No thread ever waits for another.

#include <cobble/graph/temporal/deadlines.hpp>
#include <cobble/graph/temporal/device_query.hpp>
#include <cobble/graph/temporal/planner.hpp>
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

/// A query with the lists and the memory for its search: a frame and a table for each thread.
template <class Exec, class Space, class Keep, class Sink> class RowSearch {
  using Kernel = RowSearchKernel<Exec, Keep, Sink>;
  using TableMemory = typename Kernel::Table::Memory;

public:
  RowSearch(const Mining& call, const Exec& exec, std::shared_ptr<DeviceQuery<Exec, Space>> query, Keep keep)
      : call_(call), exec_(exec), query_(std::move(query)), keep_(std::move(keep)), program_(with_lists()),
        levels_(exec, program_.levels), path_(exec, {with_deadlines(program_.path)}), params_(all_params()),
        threads_(useful_teams() * Kernel::threads), frames_(exec, 2 * threads_), counters_(exec, 1),
        tables_(exec, has_tables() ? threads_ : 0) {
    if (has_tables())
      Traits<Exec>::Runtime::zero(exec, tables_.data(), static_cast<std::size_t>(threads_) * sizeof(TableMemory));
  }

  /// Runs all tasks, calling `after_launch()` until that is false. Returns what the sink tallies.
  template <class AfterLaunch>
  Count run_while(const Sink& sink, AfterLaunch after_launch) const { // NOLINT(modernize-use-nodiscard)
    return tallied_while(call_, exec_, ceil_div(params_.first_rows, params_.stretch),
                         [&](const Tasks& tasks) { return run_tasks(params_, sink, tasks, after_launch); })
        .count(call_.name);
  }

  /// For tasks that are single first rows, or with `listed` places in that list of them.
  void run_rows(const Sink& sink, const Tasks& tasks, const Position* listed) const {
    RowSearchParams params = params_;
    params.stretch = 1;
    params.listed_rows = listed;
    run_tasks(params, sink, tasks, [] { return true; });
  }

  Count run_all(const Sink& sink) const { // NOLINT(modernize-use-nodiscard)
    return run_while(sink, [] { return true; });
  }

private:
  template <class AfterLaunch> // NOLINTNEXTLINE(modernize-use-nodiscard)
  bool run_tasks(const RowSearchParams& params, const Sink& sink, const Tasks& tasks, AfterLaunch after_launch) const {
    PausedFrames frames{nullptr, 0, frames_.data(), counters_.data(), static_cast<int>(threads_)};
    for (Index round = 1; round == 1 || frames.given_count > 0; ++round) {
      Traits<Exec>::Runtime::zero(exec_, counters_.data(), sizeof(PausedFrames::Counters));
      run(round == 1 && params.listed_rows == nullptr ? static_cast<const Call&>(call_) : call_.unreported(), exec_,
          query_->ranks.choice("cobble::graph::row_search::portable", "the graph's edges are rows"),
          {.teams = threads_ / Kernel::threads},
          Kernel{params, tasks, frames, has_tables() ? tables_.data() : nullptr, keep_, sink});
      frames.given_count = value_at(exec_, counters_.data()).paused;
      frames.given = std::exchange(frames.made, frames_.data() + round % 2 * threads_);
      if (!after_launch()) return false;
    }
    return true;
  }

  [[nodiscard]] bool has_tables() const { return program_.path.steps > 0; }
  [[nodiscard]] bool has_window() const { return query_->ranks.bounds.windows != nullptr; }

  [[nodiscard]] RowProgram with_lists() const {
    RowProgram program = query_->program;
    TimeIndex<Space>& index = *query_->ranks.index;
    // First rows that are close in time find the same rows in cache. But without a window, those of one vertex can
    // share its return table.
    const bool starts_by_rank = program.path.steps == 0 || has_window();
    for (RowLevel& level : std::span(program.levels).subspan(starts_by_rank ? 1 : 0))
      level.lists = level.closes ? index.by_neighbour(exec_, level.direction) : index.by_time(exec_, level.direction);
    for (int i = 0; i < program.path.steps; ++i)
      program.path.lists[i] = index.by_time(exec_, program.path.directions[i]);
    return program;
  }

  ReturnPath with_deadlines(ReturnPath path) {
    if (path.steps == 0 || !path.rises || has_window()) return path;
    path.vertices = query_->vertices;
    deadlines_ = find_deadlines(exec_, path, query_->ranks.index->ranked.ends.data(), query_->ranks.bounds.ranks);
    path.deadlines = deadlines_.data();
    return path;
  }

  [[nodiscard]] RowSearchParams all_params() const {
    RowSearchParams params = query_->params();
    params.levels = levels_.data();
    params.path = path_.data();
    if (const RowLevel& last = program_.levels.back(); program_.counts_last && !last.closes)
      params.last_by_neighbour = query_->ranks.index->by_neighbour(
          exec_, last.direction == Direction::either ? Direction::either : Direction::out);
    // A GPU's lanes take neighbouring rows together. A CPU takes enough to make that rare. Pausing evens out the end.
    params.stretch = GpuSpace<Exec> ? 1 : clamped<Index>(params.first_rows >> 10, 1, 256);
    return params;
  }

  [[nodiscard]] Index useful_teams() const {
    const Index bytes = Kernel::threads * (2 * bytes_of<RowFrame> + (has_tables() ? bytes_of<TableMemory> : 0));
    return clamped<Index>(ceil_div(4 * params_.first_rows, Index{Kernel::threads}), 1,
                          teams_for<Kernel>(exec_, 0, bytes, params_.first_rows));
  }

  const Mining& call_;
  const Exec& exec_;
  std::shared_ptr<DeviceQuery<Exec, Space>> query_;
  Keep keep_;
  RowProgram program_;
  Uploaded<RowLevel, Exec> levels_;
  Array<Deadlines, Exec> deadlines_;
  Uploaded<ReturnPath, Exec> path_;
  RowSearchParams params_;
  Index threads_;
  Workspace<RowFrame, Exec> frames_;
  Workspace<PausedFrames::Counters, Exec> counters_;
  Workspace<TableMemory, Exec> tables_;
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

template <class Exec, class Space, class Keep, class CallOptions>
auto device_query(const Mining& call, const Exec& exec, const Multigraph<Space>& whole, const PrunedQuery<Keep>& asked,
                  const CallOptions& options, LastLevel last) {
  const MultigraphParts<Space>& graph = reachable_parts<Exec>(whole);
  return std::make_shared<DeviceQuery<Exec, Space>>(call, exec, graph, asked.query,
                                                    row_program(call.name, graph, asked, options, last));
}

template <class Sink, class Exec, class Space, class Keep, class CallOptions>
RowSearch<Exec, Space, Keep, Sink> row_search(const Mining& call, const Exec& exec, const Multigraph<Space>& whole,
                                              const PrunedQuery<Keep>& asked, const CallOptions& options,
                                              LastLevel last) {
  return {call, exec, device_query(call, exec, whole, asked, options, last), asked.keep};
}

} // namespace cobble::graph::detail
