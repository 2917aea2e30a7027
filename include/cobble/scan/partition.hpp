#pragma once

// A stable partition by reduce-then-scan. The other elements start behind the last kept one, so a first pass must count
// anyway. It counts for each tile, and the second pass then waits for no look-back.

#include <cobble/scan/compact.hpp>
#include <cobble/team/reduce.hpp>

namespace cobble::detail {

template <class Exec, class T, class Rule> struct CountKeptInTiles {
  static constexpr int size = CompactShape<Exec, T>::size;
  static constexpr int threads = CompactShape<Exec, T>::threads;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index first = team.index() * size + team.rank();
    const int turns = (static_cast<int>(smaller<Index>(x.extent[0] - first, size)) + threads - 1) / threads;
    int own = 0;
    for_all_or_first<size / threads>(turns, [&](int turn) { own += rule(x[first + turn * threads]) ? 1 : 0; });
    const int all = team_reduce(team, own, Sum{});
    if (team.rank() == 0) kept[team.index()] = all;
  }

  Vector<const T> x;
  Rule rule;
  Index* kept;
};

template <class Exec, class Params> struct PartitionTiles {
  using T = typename Params::Element;
  using Shape = CompactShape<Exec, T>;
  static constexpr int threads = Shape::threads;
  static constexpr int teams_per_unit = 4;
  static constexpr Index scratch = Shape::bytes + larger(team_scan_bytes<int>, team_reduce_bytes<Index>);
  static constexpr Index few_tiles = 4 * threads; ///< Each team adds up so many counts faster than a scan is launched.

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index number = team.count() - 1 - team.index(); // The last tiles are still in the cache.
    const Index first = number * Shape::size;
    const typename Shape::template Tile<T> tile(team, count_in_tile<Shape>(params.size, first));
    tile.start_loading(team, params.x, first);
    const auto [before, in_others] = kept_elsewhere(team, number);
    const auto is_kept = await_flags(team, tile, params.x, first, params.rule);
    const Scanned<int> kept = team_scan(team, is_kept.count(), Sum{});
    const Index all_kept = in_others + kept.total;
    if (number == 0 && team.rank() == 0) *params.count = convert<typename Params::Count>(all_kept);
    tile.store_if(team, is_kept, kept.exclusive, OutputFrom{params.out, before},
                  OutputFrom{params.out, all_kept + first - before});
  }

  struct Kept {
    Index before;
    Index in_others;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kept kept_elsewhere(const Team<Exec>& team, Index number) const {
    if (team.count() > few_tiles) {
      const Index before = number > 0 ? counts[number - 1] : 0;
      return {before, counts[team.count() - 1] - counts[number] + before};
    }
    // Both sums of so few counts fit one word.
    Index sums = 0;
    for (Index other = team.rank(); other < team.count(); other += threads)
      if (other != number) sums += counts[other] + (other < number ? counts[other] << 32 : 0);
    sums = team_reduce(team, sums, Sum{});
    return {sums >> 32, sums & 0xffffffff};
  }

  Params params;
  const Index* counts; ///< Of each tile, and for more than a few tiles scanned.
};

template <class Exec, class Params> void partition_tiles(const Call& call, const Exec& exec, const Params& params) {
  using Kernel = PartitionTiles<Exec, Params>;
  using T = typename Params::Element;
  constexpr int size = Kernel::Shape::size;
  const Index tiles = larger<Index>(ceil_div(params.size, size), 1);
  const Workspace<Index, Exec> kept(exec, tiles);
  const double read = bytes_in<T>(params.size);
  if (tiles > 1)
    run(call.unreported(), exec, {"cobble::partition::count", "", {size}, read, read},
        {.teams = tiles, .scratch = team_reduce_bytes<int>},
        CountKeptInTiles<Exec, T, decltype(params.rule)>{params.x, params.rule, kept.data()});
  if (tiles > Kernel::few_tiles)
    scan_tiles(
        call.unreported(), exec,
        ScanParams<Index, Index, Sum, Index, Line, NoHeads>{kept.data(), kept.data(), tiles, {{1, 1}}, {}, {}, false});
  const double bound = read + bytes_in<typename Params::Output>(params.size);
  run(call, exec, {"cobble::partition::portable", call.why_portable(), {size}, bound + (tiles > 1 ? read : 0), bound},
      {.teams = tiles, .scratch = Kernel::scratch}, Kernel{params, kept.data()});
}

} // namespace cobble::detail
