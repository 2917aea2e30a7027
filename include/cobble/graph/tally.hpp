#pragma once

// How a mining kernel shares out its tasks and adds up its counts.

#include <cobble/graph/count_type.hpp>
#include <cobble/graph/parallel.hpp>

namespace cobble::graph::detail {

/// A launch's shared state, in device memory.
struct Tally {
  /// Any thread may call it. Integer addition gives the same total in any order.
  KOKKOS_FUNCTION void add(std::uint64_t count) {
    if (count != 0 && Kokkos::atomic_fetch_add(&low, count) + count < count)
      Kokkos::atomic_add(&high, std::uint64_t{1});
  }

  /// The first of `count` tasks that nobody else has. One thread calls it.
  KOKKOS_FUNCTION Index take(Index count) { return Kokkos::atomic_fetch_add(&next_task, count); }

  /// The same for a lane group, all of whose lanes call it.
  template <class Team> KOKKOS_FUNCTION Index take(const Team& team, Index count) {
    return team.shuffle(team.lane() == 0 ? take(count) : 0, 0);
  }

  Index next_task;
  std::uint64_t low;
  std::uint64_t high;
};

/// Calls `mine(Tally*)` with a fresh tally, and waits for what its kernels add up.
template <class Exec, class Mine> Count tallied(const Exec& exec, Mine mine) {
  const Workspace<Tally, Exec> tally(exec, 1);
  Traits<Exec>::Runtime::zero(exec, tally.data(), sizeof(Tally));
  mine(tally.data());
  const Tally result = value_at(exec, tally.data());
  return Count::from_words(result.high, result.low);
}

/// Tasks that are taken at once: enough to make the atomic rare, and few enough to end level.
inline Index tasks_at_once(Index tasks, Index workers) { return clamped<Index>(tasks / (64 * workers), 1, 64); }

} // namespace cobble::graph::detail
