#pragma once

// How a mining call shares out its tasks among workers and processes, and shows its progress.

#include <cobble/graph/kernels/count_type.hpp>
#include <cobble/graph/storage/parallel.hpp>
#include <cobble/team/run.hpp>
#include <cobble/team/work_queue.hpp>

#include <array>
#include <functional>
#include <span>

namespace cobble::graph {

/// The options of a mining call that has none of its own. Fields keep this order.
struct MineOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  Progress progress = {};      ///< Told how much is done.
  Report* report = nullptr;    ///< If given, it gets what was done.
};

namespace detail {

/// The processes that mine one graph together. Each takes every `count`-th task, from `index`.
struct Processes {
  int index = 0;
  int count = 1;
  std::function<void(std::span<std::uint64_t>)> add_up = {}; ///< All call it, and all get the sums.
};

/// A mining call in progress, or a part of one.
struct Mining : Call {
  template <class CallOptions>
  Mining(const char* call_name, const CallOptions& options, Processes all = {})
      : Call(call_name, options), progress(options.progress), processes(std::move(all)) {}

  /// Part `index` of `count` equal parts.
  [[nodiscard]] Mining part(Index index, Index count) const {
    Mining smaller_one = *this;
    smaller_one.share /= static_cast<double>(count);
    smaller_one.done += smaller_one.share * static_cast<double>(index);
    return smaller_one;
  }

  void show(double share_done) const {
    if (progress) progress(std::min(done + share * share_done, 1.0));
  }

  const Progress& progress;
  Processes processes;
  const char* why_search = "the pattern has no formula, or its matches are wanted";
  double done = 0;
  double share = 1;
};

/// What the workers of a launch share, in device memory.
struct Board {
  Index tasks_taken = 0;
  Tally tally;
};

/// The tasks of one launch, and where their tally goes.
struct Tasks : TaskSource {
  /// All lanes of a group call it, each with its own tally.
  template <class Team> KOKKOS_FUNCTION void hand_in(const Team& team, const Tally& mine) const {
    const Tally all = lane_reduce(team, mine, AddTallies{});
    if (team.lane() == 0) board->tally.add_atomically(all);
  }

  Board* board;
};

/// Sums an array in device memory over the processes.
template <class Exec> void add_up(const Mining& call, const Exec& exec, std::uint64_t* values, Index count) {
  if (!call.processes.add_up) return;
  std::vector<std::uint64_t> on_host(static_cast<std::size_t>(count));
  copy_and_wait(exec, values, on_host.data(), count);
  call.processes.add_up(on_host);
  copy_and_wait(exec, on_host.data(), values, count);
}

/// Each process has its own place, so that no carry is lost.
inline Tally add_up(const Mining& call, const Tally& mine) {
  if (!call.processes.add_up) return mine;
  std::vector<std::uint64_t> words(3 * static_cast<std::size_t>(call.processes.count));
  std::copy_n(std::array<std::uint64_t, 3>{mine.low, mine.high, mine.overflowed}.begin(), 3,
              words.begin() + 3 * call.processes.index);
  call.processes.add_up(words);
  Tally total;
  for (std::size_t i = 0; i < words.size(); i += 3) total += {words[i], words[i + 1], words[i + 2] != 0 ? 1U : 0U};
  return total;
}

/// Calls `mine(Tasks)`, which launches kernels, for all of `count` tasks or until it returns false, and waits for
/// what they tally. Where progress is wanted, the tasks go in slices that grow to about half a second.
template <class Exec, class Mine> Tally tallied_while(const Mining& call, const Exec& exec, Index count, Mine mine) {
  const Processes& all = call.processes;
  const Index own = ceil_div(count - all.index, all.count);
  const Workspace<Board, Exec> board(exec, 1);
  Tally total;
  Index slice = call.progress ? own / 256 + 1 : own;
  for (Index first = 0; first < own;) {
    const Kokkos::Timer timer;
    const Index end = smaller(first + slice, own);
    const Tasks tasks{{&board.data()->tasks_taken, first * all.count + all.index, end * all.count, all.count},
                      board.data()};
    Traits<Exec>::Runtime::zero(exec, board.data(), sizeof(Board));
    const bool goes_on = mine(tasks);
    total += value_at(exec, board.data()).tally;
    if (!goes_on) break;
    first = end;
    call.show(static_cast<double>(first) / static_cast<double>(own));
    slice = smaller(slice * (timer.seconds() < 0.05 ? 8 : timer.seconds() < 0.25 ? 2 : 1), own);
  }
  return add_up(call, total);
}

template <class Exec, class Mine> Tally tallied(const Mining& call, const Exec& exec, Index count, Mine mine) {
  return tallied_while(call, exec, count, [&](const Tasks& tasks) {
    mine(tasks);
    return true;
  });
}

/// A graph kernel's traffic depends on the graph. The bound is that of reading it once.
template <class Rows> Choice mining_choice(const char* kernel, const char* reason, const Rows& rows, Index tile) {
  return {kernel, reason, {tile}, 0, bytes_in<Index>(rows.vertices) + bytes_in<Vertex>(rows.entries)};
}

/// The teams of a kernel that stay resident, or fewer if their own memory would exceed the budget.
template <class Kernel, class Exec> Index teams_for(const Exec& exec, Index scratch, Index bytes_each, Index entries) {
  const Index budget = larger(Index{1} << 30, 16 * entries);
  return larger<Index>(
      smaller(resident_teams<Kernel>(exec, {.scratch = scratch}), budget / larger<Index>(bytes_each, 1)), 1);
}

} // namespace detail
} // namespace cobble::graph
