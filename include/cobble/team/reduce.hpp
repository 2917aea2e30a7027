#pragma once

// Reductions across lanes and across a team, each in a fixed order.

#include <cobble/team/operators.hpp>
#include <cobble/team/team.hpp>

namespace cobble {

/// Reduces `value` over each run of `width` lanes, a power of two, and gives each lane its run's result.
/// All lanes of a group call it with the same width. It does not order memory.
template <AnyTeam Team, class T, Reduction Op>
KOKKOS_FORCEINLINE_FUNCTION T lane_reduce(const Team& team, T value, const Op& op, int width = Team::lanes) {
  for (int distance = width / 2; distance > 0; distance /= 2) value = op(value, team.shuffle_xor(value, distance));
  return value;
}

namespace detail {

inline constexpr int reduce_slots = 16;

/// `lane_reduce` of each of a thread's values, over `count` lanes that are `step` apart. Both are powers of two.
template <class Team, class T, int N, class Op>
KOKKOS_FORCEINLINE_FUNCTION void lane_reduce_each(const Team& team, T (&values)[N], const Op& op, int count,
                                                  int step = 1) {
  COBBLE_KEEP_ROLLED
  for (int apart = step; apart < count * step; apart *= 2) {
    COBBLE_UNROLL
    for (T& value : values) value = static_cast<T>(op(value, team.shuffle_xor(value, apart)));
  }
}

} // namespace detail

/// The scratch that `team_reduce` of a T needs beyond what the kernel has taken. Calls can share it.
template <class T> inline constexpr Index team_reduce_bytes = scratch_bytes<T>(detail::reduce_slots);

/// Reduces `value` over the team and gives every thread the result. All threads call it; it synchronises.
template <AnyTeam Team, class T, Reduction Op> KOKKOS_FUNCTION T team_reduce(const Team& team, T value, const Op& op) {
  constexpr int slots = detail::reduce_slots;
  T* const slot = Team(team).template scratch<T>(slots);
  value = lane_reduce(team, value, op);
  for (int first = 0; first < team.groups(); first += slots) {
    if (const int mine = team.group() - first; team.lane() == 0 && mine >= 0 && mine < slots)
      slot[mine] = first == 0 ? value : op(slot[mine], value);
    team.barrier();
  }
  value = detail::identity_of<T>(op);
  for (int i = team.lane(); i < detail::smaller(team.groups(), slots); i += Team::lanes) value = op(value, slot[i]);
  value = lane_reduce(team, value, op);
  team.barrier();
  return value;
}

/// The scratch that `is_last_team` needs beyond what the kernel has taken.
inline constexpr Index last_team_bytes = scratch_bytes<int>(1);

namespace detail {

/// `is_last_team` among the `teams` that share the ticket.
template <class Team> KOKKOS_FUNCTION bool is_last_of(const Team& team, Index teams, Index* ticket) {
  int* const verdict = Team(team).template scratch<int>(1);
  finish_own_writes();
  team.barrier();
  if (team.rank() == 0) {
    Kokkos::memory_fence();
    *verdict = Kokkos::atomic_fetch_add(ticket, Index{1}) == teams - 1 ? 1 : 0;
    if (*verdict == 1) {
      Kokkos::memory_fence();
      *ticket = 0;
    }
  }
  team.barrier();
  const bool last = *verdict == 1;
  team.barrier();
  return last;
}

} // namespace detail

/// True in exactly one team of the launch: the last to call it, which then sees what every team wrote
/// before its own call. `*ticket` must be 0 at the launch, and is left so. All threads call it; it synchronises.
template <AnyTeam Team> KOKKOS_FUNCTION bool is_last_team(const Team& team, Index* ticket) {
  return detail::is_last_of(team, team.count(), ticket);
}

} // namespace cobble
