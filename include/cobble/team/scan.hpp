#pragma once

// Scans across lanes and across a team, each in a fixed order. The operation need not commute.

#include <cobble/team/operators.hpp>
#include <cobble/team/team.hpp>

namespace cobble {

/// What a scan gives each thread.
template <class T> struct Scanned {
  T exclusive; ///< The reduction of the values before this thread's.
  T inclusive; ///< The same with its own.
  T total;     ///< That of all values.
};

/// Scans `value` over each run of `width` lanes, a power of two. All lanes of a group call it with the same width. It
/// does not order memory.
template <AnyTeam Team, class T, Reduction Op>
KOKKOS_FORCEINLINE_FUNCTION Scanned<T> lane_scan(const Team& team, T value, const Op& op, int width = Team::lanes) {
  const int place = team.lane() & (width - 1);
  for (int distance = 1; distance < width; distance *= 2) {
    const T earlier = team.shuffle_up(value, distance);
    if (place >= distance) value = op(earlier, value);
  }
  const T before = team.shuffle_up(value, 1);
  return {place > 0 ? before : detail::identity_of<T>(op), value, team.shuffle(value, team.lane() | (width - 1))};
}

namespace detail {
inline constexpr int scan_slots = 32;
}

/// The scratch that `team_scan` of a T needs beyond what the kernel has taken. Calls can share it.
template <class T> inline constexpr Index team_scan_bytes = scratch_bytes<T>(detail::scan_slots);

/// Scans `value` over the team, in the order of its ranks. All threads call it; it synchronises.
template <AnyTeam Team, class T, Reduction Op>
KOKKOS_FUNCTION Scanned<T> team_scan(const Team& team, const T& value, const Op& op) {
  constexpr int slots = detail::scan_slots;
  T* const slot = Team(team).template scratch<T>(slots);
  const Scanned<T> own = lane_scan(team, value, op);
  T total = detail::identity_of<T>(op);
  T before = total;
  for (int first = 0; first < team.groups(); first += slots) {
    const int mine = team.group() - first;
    if (team.lane() == 0 && mine >= 0 && mine < slots) slot[mine] = own.total;
    team.barrier();
    for (int i = 0; i < detail::smaller(team.groups() - first, slots); ++i) {
      if (i == mine) before = total;
      total = op(total, slot[i]);
    }
    team.barrier();
  }
  return {op(before, own.exclusive), op(before, own.inclusive), total};
}

} // namespace cobble
