#pragma once

// Reads many short lists at once, such as the rows of a vertex's neighbours.

#include <cobble/graph/storage/degree_ordered.hpp>

namespace cobble::graph::detail {

/// A run of Span lanes takes each list. Lists that follow each other belong to vertices of about equal degree, so
/// the runs of a group finish together.
template <int Span = 8, int Batch = 4> struct ListScan {
  template <class Team> static constexpr int span = smaller(Span, Team::lanes);

  /// Calls `visit(position, vertex)` for this lane's share of a list.
  template <class Team, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void read(const Team& team, Set list, Visit visit) {
    read(team, list.size, [&](int at) { return list.data[at]; }, visit);
  }

  /// The same for the vertices `load(position)`.
  template <class Team, class Load, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION static void read(const Team& team, int size, Load load, Visit visit) {
    constexpr int step = span<Team>;
    constexpr int batch = Team::lanes > 1 ? Batch : 1;
    COBBLE_KEEP_ROLLED
    for (int first = team.lane() % step; first < size; first += batch * step) {
      Vertex loaded[batch] = {};
      COBBLE_UNROLL
      for (int i = 0; i < batch; ++i)
        if (first + i * step < size) loaded[i] = load(first + i * step);
      COBBLE_UNROLL
      for (int i = 0; i < batch; ++i)
        if (first + i * step < size) visit(first + i * step, loaded[i]);
    }
  }
};

/// Calls `each(item, is_real)` for each item below `count` on one run of lanes. All threads call it, and the lanes of
/// a group stay together: past the end they get the last item again, which is then not real.
template <class Scan, class Team, class Each>
KOKKOS_FORCEINLINE_FUNCTION void share_lists(const Team& team, int count, Each each) {
  constexpr int span = Scan::template span<Team>;
  COBBLE_KEEP_ROLLED
  for (int first = team.group() * (Team::lanes / span); first < count; first += team.size() / span) {
    const int item = first + team.lane() / span;
    each(smaller(item, count - 1), item < count);
  }
}

/// Adds what a run of lanes has counted to a counter in device memory. All lanes of a group call it.
template <class Scan, class Team>
KOKKOS_FORCEINLINE_FUNCTION void add_from_run(const Team& team, std::uint64_t* counter, std::uint64_t mine) {
  constexpr int span = Scan::template span<Team>;
  const std::uint64_t all = lane_reduce(team, mine, Sum{}, span);
  if (all != 0 && team.lane() % span == 0) Kokkos::atomic_add(counter, all);
}

} // namespace cobble::graph::detail
