#pragma once

// How a mining call shares out its tasks, and shows its progress.

#include <cobble/graph/parallel.hpp>
#include <cobble/graph/tally.hpp>
#include <cobble/team/run.hpp>

#include <functional>

namespace cobble::graph {

/// Is called on the host, between launches, with the share of a call's tasks that are done.
using Progress = std::function<void(double)>;

/// The options of a mining call that has none of its own. Fields keep this order.
struct MineOptions {
  Path path = Path::automatic;
  Progress progress = {};
  Report* report = nullptr;
};

namespace detail {

/// A mining call in progress, or a part of one.
struct Mining : Call {
  template <class CallOptions>
  Mining(const char* call_name, const CallOptions& options) : Call(call_name, options), progress(options.progress) {}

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
  double done = 0;
  double share = 1;
};

/// What the workers of a launch share, in device memory.
struct Board {
  Index tasks_taken = 0;
  Tally tally;
};

struct TaskRange {
  [[nodiscard]] KOKKOS_FUNCTION bool empty() const { return first >= end; }

  Index first = 0;
  Index end = 0;
};

/// The tasks of one launch, which workers take a few at a time.
struct Tasks {
  /// Enough at once to make the atomic rare, and few enough to end level.
  [[nodiscard]] Tasks for_workers(Index workers) const {
    return {all, board, clamped<Index>((all.end - all.first) / (64 * workers), 1, 64)};
  }

  /// One thread calls it.
  [[nodiscard]] KOKKOS_FUNCTION TaskRange take() const {
    return from(Kokkos::atomic_fetch_add(&board->tasks_taken, at_once));
  }

  /// All lanes of a group call it.
  template <class Team> [[nodiscard]] KOKKOS_FUNCTION TaskRange take(const Team& team) const {
    return from(team.shuffle(team.lane() == 0 ? Kokkos::atomic_fetch_add(&board->tasks_taken, at_once) : 0, 0));
  }

  [[nodiscard]] KOKKOS_FUNCTION TaskRange from(Index taken) const {
    return {all.first + taken, smaller(all.first + taken + at_once, all.end)};
  }

  TaskRange all;
  Board* board = nullptr;
  Index at_once = 1;
};

/// Calls `mine(Tasks)`, which launches kernels, for all of `count` tasks or until it returns false, and waits for
/// what they tally. Where progress is wanted, the tasks go in slices that grow to about half a second.
template <class Exec, class Mine> Count tallied_while(const Mining& call, const Exec& exec, Index count, Mine mine) {
  if (count == 0) call.publish_no_kernel("the graph has nothing to search");
  const Workspace<Board, Exec> board(exec, 1);
  Tally total;
  Index slice = call.progress ? count / 1024 + 1 : count;
  for (Index first = 0; first < count;) {
    const Kokkos::Timer timer;
    const TaskRange range{first, smaller(first + slice, count)};
    Traits<Exec>::Runtime::zero(exec, board.data(), sizeof(Board));
    const bool goes_on = mine(Tasks{range, board.data()});
    total += value_at(exec, board.data()).tally;
    if (!goes_on) break;
    first = range.end;
    call.show(static_cast<double>(first) / static_cast<double>(count));
    slice = smaller(slice * (timer.seconds() < 0.05 ? 8 : timer.seconds() < 0.25 ? 2 : 1), count);
  }
  return total.count(call.name);
}

template <class Exec, class Mine> Count tallied(const Mining& call, const Exec& exec, Index count, Mine mine) {
  return tallied_while(call, exec, count, [&](const Tasks& tasks) {
    mine(tasks);
    return true;
  });
}

/// A graph kernel's traffic depends on the graph. The bound is that of reading it once.
inline Choice mining_choice(const char* kernel, const char* reason, Index vertices, Index entries, Index longest_row) {
  return {kernel, reason, {longest_row}, 0, bytes_in<Index>(vertices) + bytes_in<Vertex>(entries)};
}

} // namespace detail
} // namespace cobble::graph
