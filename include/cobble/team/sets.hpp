#pragma once

// Operations on sorted sets, shared by the lanes of a group. All its lanes call them with the same
// arguments, and all get the same result.

#include <cobble/team/reduce.hpp>

namespace cobble {

/// `size` distinct values in rising order.
template <class T> struct SortedSet {
  const T* data = nullptr; ///< The least value, which the others follow.
  int size = 0;            ///< How many there are.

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

  /// -1 if the value is not in the set.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int position(T value) const {
    const int place = count_below(value);
    return place < size && data[place] == value ? place : -1;
  }

  /// Whether it has the value.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool contains(T value) const { return position(value) >= 0; }

  /// All but its `count` least values.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SortedSet without_first(int count) const {
    return {data + count, size - count};
  }
};

namespace detail {

/// How many of the numbers below `count` pass a test which only a prefix of them passes.
template <std::integral I, class Test> KOKKOS_FORCEINLINE_FUNCTION I partition_point(I count, Test passes) {
  I first = 0;
  while (count > 0) {
    const I half = count / 2;
    const bool passed = passes(first + half);
    first += passed ? half + 1 : 0;
    count = passed ? count - half - 1 : half;
  }
  return first;
}

/// The same by exponential search, in steps that grow with the result and not with `count`.
template <std::integral I, class Test> KOKKOS_FORCEINLINE_FUNCTION I galloping_point(I count, Test passes) {
  I first = 0;
  while (first < count - first && passes(2 * first)) first = 2 * first + 1;
  return first + partition_point(smaller(first, count - first), [&](I i) { return passes(first + i); });
}

/// The same by all lanes of a group, each of which probes, since a step waits for memory.
template <class Team, std::integral I, class Test>
KOKKOS_FORCEINLINE_FUNCTION I lane_partition_point([[maybe_unused]] const Team& team, I count, Test passes) {
  if constexpr (Team::lanes == 1) {
    return partition_point(count, passes);
  } else {
    I first = 0;
    for (I left = count; left > 0;) {
      const I stride = (left + Team::lanes - 1) / Team::lanes;
      const I probe = (team.lane() + 1) * stride - 1;
      const I passed = stride * count_bits(team.ballot(probe < left && passes(first + probe)));
      first += passed;
      left = smaller(stride - 1, left - passed);
    }
    return first;
  }
}

/// How many of `count` rising values are below `value`.
template <class T> KOKKOS_FUNCTION Index count_below(const T* values, Index count, T value) {
  return partition_point(count, [&](Index i) { return values[i] < value; });
}

/// Looks up rising values. A lone lane, which sees them all, steps on from the last unless the set is so much
/// larger than `lookups` that a search is cheaper.
template <int Lanes, class T> class Seeker {
public:
  KOKKOS_FORCEINLINE_FUNCTION Seeker(SortedSet<T> set, int lookups)
      : set_(set), merges_(Lanes == 1 && set.size / 8 < lookups) {}

  KOKKOS_FORCEINLINE_FUNCTION int position(T value) {
    if (!merges_) return set_.position(value);
    while (next_ < set_.size && set_.data[next_] < value) ++next_;
    return next_ < set_.size && set_.data[next_] == value ? next_ : -1;
  }

private:
  SortedSet<T> set_;
  bool merges_;
  int next_ = 0;
};

} // namespace detail

/// The values of `set` below `bound`, found by a search in which each lane probes. It does not order memory.
template <AnyTeam Team, class T>
KOKKOS_FORCEINLINE_FUNCTION SortedSet<T> below(const Team& team, SortedSet<T> set, T bound) {
  if constexpr (Team::lanes == 1) {
    return {set.data, set.count_below(bound)};
  } else {
    return {set.data, detail::lane_partition_point(team, set.size, [&](int i) { return set.data[i] < bound; })};
  }
}

/// Writes the values of `set` that pass `keep(value, position)` to `out`, in order. `out` may be the set's own
/// storage. It synchronises the group, whose lanes can read the result at once.
template <AnyTeam Team, class T, class Keep>
KOKKOS_FORCEINLINE_FUNCTION SortedSet<T> filter(const Team& team, SortedSet<T> set, Keep keep, T* out) {
  const LaneMask lanes_below = (LaneMask{1} << team.lane()) - 1;
  int size = 0;
  for (int first = 0; first < set.size; first += Team::lanes) {
    const int position = first + team.lane();
    const T value = position < set.size ? set.data[position] : T{};
    const bool kept = position < set.size && keep(value, position);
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
  const SortedSet<T> shorter = a.size < b.size ? a : b;
  detail::Seeker<Team::lanes, T> longer(a.size < b.size ? b : a, shorter.size);
  return filter(team, shorter, [&](T value, int /*position*/) { return longer.position(value) >= 0; }, out);
}

/// The values of `a` that are not in `b`. `out` needs room for `a`, and may be its storage. It synchronises the group.
template <AnyTeam Team, class T>
KOKKOS_FUNCTION SortedSet<T> difference(const Team& team, SortedSet<T> a, SortedSet<T> b, T* out) {
  detail::Seeker<Team::lanes, T> others(b, a.size);
  return filter(team, a, [&](T value, int /*position*/) { return others.position(value) < 0; }, out);
}

/// How many values are in both sets. It does not order memory.
template <AnyTeam Team, class T>
KOKKOS_FUNCTION int intersection_size(const Team& team, SortedSet<T> a, SortedSet<T> b) {
  const SortedSet<T> shorter = a.size < b.size ? a : b;
  detail::Seeker<Team::lanes, T> longer(a.size < b.size ? b : a, shorter.size);
  int found = 0;
  for (int i = team.lane(); i < shorter.size; i += Team::lanes) found += longer.position(shorter.data[i]) >= 0 ? 1 : 0;
  return lane_reduce(team, found, Sum{});
}

} // namespace cobble
