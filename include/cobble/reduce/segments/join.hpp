#pragma once

// The kernel that finishes the segments that span tiles.

#include <cobble/reduce/segments/params.hpp>
#include <cobble/reduce/visit.hpp>
#include <cobble/team/reduce.hpp>

namespace cobble::detail {

/// A thread joins a tile's head to the tails before it, and leaves a long run of tails to its whole team.
template <class Exec, class Params> struct JoinPieces {
  using Value = typename Params::Value;
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr Index most_tails_for_a_thread = 64;
  static constexpr Index scratch = scratch_bytes<int>(threads + 1) + team_reduce_bytes<Value>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    if (*params.disordered != 0) return reduce_each_alone(team);
    int* const waiting = team.template scratch<int>(threads + 1);
    int* const count = waiting + threads;
    if (team.rank() == 0) *count = 0;
    team.barrier();

    const Index mine = team.index() * threads + team.rank();
    if (const Index tails = tails_before(mine); tails > most_tails_for_a_thread) {
      waiting[team.fetch_add(count, 1)] = team.rank();
    } else if (tails > 0) {
      finish(mine, share_of(params.tails + mine - tails, 1, tails, {}));
    }
    team.barrier();

    for (int i = 0; i < *count; ++i) {
      const Index tile = team.index() * threads + waiting[i];
      const Index tails = tails_before(tile);
      const Value total =
          team_reduce(team, share_of(params.tails + tile - tails, 1, tails, {team.rank(), threads}), params.op);
      if (team.rank() == 0) finish(tile, total);
    }
  }

  /// 0 if the tile has no head.
  [[nodiscard]] KOKKOS_FUNCTION Index tails_before(Index tile) const {
    if (tile >= params.tiles) return 0;
    const Cut first = params.cuts[tile];
    if (params.cuts[tile + 1].segment == first.segment || params.bounds[first.segment] >= first.element) return 0;
    return tile - params.bounds.steps_before(first.segment) / params.steps_in_tile;
  }

  KOKKOS_FUNCTION void finish(Index tile, const Value& tails) const {
    params.write(params.cuts[tile].segment, params.op(tails, params.heads[tile]));
  }

  /// Offsets that fall have no merge path, so a lane group takes each segment from the start.
  KOKKOS_FUNCTION void reduce_each_alone(const Team<Exec>& team) const {
    const Index groups = team.count() * team.groups();
    for (Index segment = team.index() * team.groups() + team.group(); segment < params.bounds.segments();
         segment += groups) {
      const Index first = params.bounds[segment];
      const Value mine = share_of(params.x.data + first * params.x.stride[0], params.x.stride[0],
                                  params.bounds[segment + 1] - first, {team.lane(), Team<Exec>::lanes});
      const Value total = lane_reduce(team, mine, params.op);
      if (team.lane() == 0) params.write(segment, total);
    }
  }

  template <class T>
  KOKKOS_FUNCTION Value share_of(const T* first, Index stride, Index count, const Share& share) const {
    ThreadReducer<Value, typename Params::Operator> reducer(params.op);
    visit_strided(Operands<Elements<T>>{{first}, {}}, {{}, {stride, 0}, count}, share, reducer);
    return reducer.total();
  }

  Params params;
};

} // namespace cobble::detail
