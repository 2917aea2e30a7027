#pragma once

#include <cobble/team/team.hpp>

namespace cobble {

/// A value for each of Count items, which a team of Threads deals out in turn and keeps in registers. The values last
/// across barriers on every back end: a host team, which is one thread, holds them all.
template <ExecutionSpace Exec, class T, int Count, int Threads> class PerThread {
  static_assert(Count > 0 && Threads > 0, "cobble::PerThread: the items and threads must be positive");
  static constexpr int threads = team_threads<Exec, Threads>;
  static constexpr int share = (Count + threads - 1) / threads;

public:
  static constexpr Index bytes = 0; ///< It takes no scratch.

  /// Each item starts as `value`.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION explicit PerThread(const Team& team, const T& value = {}) : rank_(team.rank()) {
    detail::check_team_size<threads>(team);
    COBBLE_UNROLL
    for (T& mine : values_) mine = value;
  }

  /// Calls `f(value, item)` for each item of this thread.
  template <std::invocable<T&, int> F> KOKKOS_FORCEINLINE_FUNCTION void for_each(F f) {
    COBBLE_UNROLL
    for (int i = 0; i < share; ++i)
      if ((i + 1) * threads <= Count || i * threads + rank_ < Count) f(values_[i], i * threads + rank_);
  }

private:
  int rank_;
  T values_[share];
};

} // namespace cobble
