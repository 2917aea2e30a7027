#pragma once

// Tasks of uneven cost for persistent teams, which each take the next when they have finished the last.

#include <cobble/backend/workspace.hpp>
#include <cobble/team/team.hpp>

namespace cobble {

/// A kernel's side of a WorkQueue. It gives out `first`, `first + step` and so on below `end`, each once and in order.
struct TaskSource {
  /// The scratch that the calls by a team take.
  static constexpr Index bytes = scratch_bytes<Index>(1);

  /// The next task, or -1 after the last. Any thread may call it.
  [[nodiscard]] KOKKOS_FUNCTION Index take() const { return task(draw()); }

  /// The same for a lane group, all of whose lanes call it and get the same task.
  template <AnyTeam Team> [[nodiscard]] KOKKOS_FUNCTION Index take_by_group(const Team& team) const {
    return team.shuffle(team.lane() == 0 ? take() : 0, 0);
  }

  /// The same for a team. It synchronises, and gives its scratch back.
  template <AnyTeam Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index take_by_team(const Team& team) const {
    return take_through(team, Team(team).template scratch<Index>(1));
  }

  /// All lanes of a group call `body(task)` for each task that their group takes.
  template <AnyTeam Team, std::invocable<Index> Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_by_group(const Team& team, Body body) const {
    for (Index task = take_by_group(team); task >= 0; task = take_by_group(team)) body(task);
  }

  /// All threads call `body(task)` for each task that their team takes. It synchronises before each.
  template <AnyTeam Team, std::invocable<Index> Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_by_team(const Team& team, Body body) const {
    auto* const shared = team.template scratch<Index>(1);
    while (true) {
      const Index task = take_through(team, shared);
      if (task < 0) return;
      body(task);
    }
  }

  /// How many tasks there are.
  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return (end - first + step - 1) / step; }

  Index* taken = nullptr; ///< A counter in the kernel's memory, which starts at 0.
  Index first = 0;        ///< The first task.
  Index end = 0;          ///< No task is as high.
  Index step = 1;         ///< From one task to the next.

private:
  template <class Description> friend class TasksAhead;

  // The next turn, and the task of a turn.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index draw() const { return Kokkos::atomic_fetch_add(taken, Index{1}); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index task(Index turn) const {
    return first + step * turn < end ? first + step * turn : -1;
  }

  template <class Team> KOKKOS_FORCEINLINE_FUNCTION Index take_through(const Team& team, Index* shared) const {
    if (team.rank() == 0) *shared = take();
    team.barrier();
    const Index task = *shared;
    team.barrier();
    return task;
  }
};

/// For short tasks: the team's first thread stays two tasks ahead, so that nobody waits for the counter. It also turns
/// each task into a Description for all, by `describe(task)`, which gets -1 after the last. Every team of the launch
/// must take tasks until then.
template <class Description> class TasksAhead {
  static constexpr int slots = 4;

public:
  static constexpr Index bytes = scratch_bytes<Description>(slots); ///< The scratch that it takes.

  /// All threads construct it. It synchronises.
  template <AnyTeam Team, std::invocable<Index> Describe>
  KOKKOS_FORCEINLINE_FUNCTION TasksAhead(const Team& team, const TaskSource& tasks, const Describe& describe)
      : tasks_(tasks), known_(team.template scratch<Description>(slots)) {
    if (team.rank() == 0) {
      known_[0] = describe(tasks_.task(team.index()));
      known_[1] = describe(tasks_.task(team.index() + team.count()));
      drawn_ = tasks_.draw();
    }
    team.barrier();
  }

  /// The task that is next in turn.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Description coming() const { return known_[step_ % slots]; }

  /// All threads call it for each task, with a barrier between calls.
  template <AnyTeam Team, std::invocable<Index> Describe>
  KOKKOS_FORCEINLINE_FUNCTION void advance(const Team& team, const Describe& describe) {
    ++step_;
    if (team.rank() != 0) return;
    known_[(step_ + 1) % slots] = describe(tasks_.task(2 * team.count() + drawn_));
    drawn_ = tasks_.draw();
  }

  /// If all teams call it at their end, the queue is full again for the next launch.
  template <AnyTeam Team> KOKKOS_FORCEINLINE_FUNCTION void close(const Team& team) const {
    // A turn is drawn for each team and each task, so the last is known.
    if (team.rank() == 0 && drawn_ + 1 == team.count() + tasks_.size()) *tasks_.taken = 0;
  }

private:
  TaskSource tasks_;
  Description* known_;
  Index drawn_ = 0;
  unsigned step_ = 0;
};

/// The tasks 0 up to `count`, for a kernel that is launched on `exec` while this object lives. It may end first.
template <ExecutionSpace Exec> class WorkQueue {
public:
  /// Throws if `count` is negative.
  WorkQueue(const Exec& exec, Index count) : taken_(exec, 1), count_(count) {
    if (count < 0) detail::fail("WorkQueue", "there cannot be ", count, " tasks");
    Traits<Exec>::Runtime::zero(exec, taken_.data(), sizeof(Index));
  }

  /// What a kernel keeps.
  [[nodiscard]] TaskSource tasks() const { return {taken_.data(), 0, count_, 1}; }

private:
  Workspace<Index, Exec> taken_;
  Index count_;
};

} // namespace cobble
