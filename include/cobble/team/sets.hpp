#pragma once

// Operations on sorted sets, shared by the lanes of a group. All its lanes call them with the same
// arguments, and all get the same result.

#include <cobble/team/reduce.hpp>

namespace cobble {

/// `size` distinct values in rising order.
template <class T> struct SortedSet {
  const T* data = nullptr;
  int size = 0;

  /// How many values are below `value`. Any thread may call it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count_below(T value) const {
    if (size == 0) return 0;
    // The same number of steps for every value, so that lanes do not diverge.
    int first = 0;
    for (int left = size; left > 1;) {
      const int half = left / 2;
      first += data[first + half] < value ? half : 0;
      left -= half;
    }
    return first + (data[first] < value ? 1 : 0);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool contains(T value) const {
    const int place = count_below(value);
    return place < size && data[place] == value;
  }
};

/// Writes the values of `set` that pass `keep` to `out`, in order. `out` may be the set's own storage.
/// It synchronises the group, whose lanes can read the result at once.
template <AnyTeam Team, class T, class Keep>
KOKKOS_FORCEINLINE_FUNCTION SortedSet<T> filter(const Team& team, SortedSet<T> set, Keep keep, T* out) {
  const LaneMask lanes_below = (LaneMask{1} << team.lane()) - 1;
  int size = 0;
  for (int first = 0; first < set.size; first += Team::lanes) {
    const bool present = first + team.lane() < set.size;
    const T value = present ? set.data[first + team.lane()] : T{};
    const bool kept = present && keep(value);
    const LaneMask votes = team.ballot(kept);
    team.lane_barrier();
    if (kept) out[size + detail::count_bits(votes & lanes_below)] = value;
    size += detail::count_bits(votes);
  }
  team.lane_barrier();
  return {out, size};
}

/// The values in both sets. `out` needs room for the smaller, and is neither's storage. It synchronises the group.
template <AnyTeam Team, class T>
KOKKOS_FUNCTION SortedSet<T> intersection(const Team& team, SortedSet<T> a, SortedSet<T> b, T* out) {
  const SortedSet<T> longer = a.size < b.size ? b : a;
  return filter(team, a.size < b.size ? a : b, [&](T value) { return longer.contains(value); }, out);
}

/// The values of `a` that are not in `b`. `out` needs room for `a`, and may be its storage. It synchronises the group.
template <AnyTeam Team, class T>
KOKKOS_FUNCTION SortedSet<T> difference(const Team& team, SortedSet<T> a, SortedSet<T> b, T* out) {
  return filter(team, a, [&](T value) { return !b.contains(value); }, out);
}

/// How many values are in both sets. It does not order memory.
template <AnyTeam Team, class T>
KOKKOS_FUNCTION int intersection_size(const Team& team, SortedSet<T> a, SortedSet<T> b) {
  const SortedSet<T> shorter = a.size < b.size ? a : b;
  const SortedSet<T> longer = a.size < b.size ? b : a;
  int found = 0;
  for (int i = team.lane(); i < shorter.size; i += Team::lanes) found += longer.contains(shorter.data[i]) ? 1 : 0;
  return lane_reduce(team, found, Sum{});
}

} // namespace cobble
