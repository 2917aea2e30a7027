#pragma once

// Chooses how the matches of rows are counted: along successor links where that ends soon, and else by the search.

#include <cobble/graph/temporal/search.hpp>
#include <cobble/graph/temporal/successor_count.hpp>

namespace cobble::graph::detail {

struct CountRowsSink {
  KOKKOS_FORCEINLINE_FUNCTION bool take(const Match& /*match*/, Position count, Tally& tally) const {
    tally += Tally{count};
    return true;
  }
};

template <bool HasTests, class Exec, class Space>
void follow_successors(const Call& call, const Exec& exec, const DeviceQuery<Exec, Space>& query,
                       const LinkedLevels& levels, const Tasks& tasks, const LeftRows& left) {
  using Kernel = SuccessorCount<Exec, HasTests>;
  Traits<Exec>::Runtime::zero(exec, left.count, sizeof(Index));
  run(call, exec, query.ranks.choice("cobble::graph::row_successors", "a short sequence in a window"),
      {.teams = ceil_div(tasks.end - tasks.first, tasks.step * Kernel::rows_in_team)},
      Kernel{query.params(), levels, tasks, left});
}

template <class Exec, class Space>
Count count_by_successors(const Mining& call, const Exec& exec, const std::shared_ptr<DeviceQuery<Exec, Space>>& query,
                          LinkedLevels levels) {
  const std::span used(levels.of, static_cast<std::size_t>(levels.size));
  for (LinkedLevel& level : used.subspan(1)) level.successors = query->ranks.index->successors(exec, level.direction);
  const bool has_tests = std::ranges::any_of(used, &LinkedLevel::has_tests);
  const Index first_rows = query->params().first_rows;
  const auto capacity_for = [](Index rows) { return rows / 64 + 16; };
  const Workspace<Position, Exec> left_rows(exec, capacity_for(first_rows));
  const Workspace<Index, Exec> left_count(exec, 1);
  std::optional<RowSearch<Exec, Space, KeepAll, CountRowsSink>> search;

  const auto count_tasks = [&](const Tasks& tasks) {
    const LeftRows left{left_rows.data(), capacity_for((tasks.end - tasks.first) / tasks.step), left_count.data()};
    has_tests ? follow_successors<true>(call, exec, *query, levels, tasks, left)
              : follow_successors<false>(call, exec, *query, levels, tasks, left);
    const Index count = value_at(exec, left.count);
    if (count == 0) return;
    if (!search) search.emplace(call, exec, query, KeepAll{});
    if (count <= left.capacity) return search->run_rows({}, {{tasks.taken, 0, count}, tasks.board}, left.rows);
    Traits<Exec>::Runtime::zero(exec, tasks.board, sizeof(Board));
    search->run_rows({}, tasks, nullptr);
  };
  return tallied(call, exec, first_rows, count_tasks).count(call.name);
}

template <class Exec, class Space, class Keep>
Count count_rows(const Mining& call, const Exec& exec, const Multigraph<Space>& graph, const PrunedQuery<Keep>& asked,
                 const MatchOptions& options) {
  const auto query = device_query(call, exec, graph, asked, options, LastLevel::counts);
  // A user's function must not see a partial match twice.
  if constexpr (std::same_as<Keep, KeepAll>) {
    const auto levels = linked_levels(query->program, asked.query.any_order);
    if (levels && query->ranks.bounds.windows != nullptr) return count_by_successors(call, exec, query, *levels);
  }
  return RowSearch<Exec, Space, Keep, CountRowsSink>(call, exec, query, asked.keep).run_all({});
}

} // namespace cobble::graph::detail
