#pragma once

// Merge sort. Teams sort tiles in scratch, and then each pass merges pairs of runs. A team finds what belongs in its
// tile of the result by searching the merge path (Green, McColl and Bader).

#include <cobble/sort/records.hpp>
#include <cobble/team/sort.hpp>

namespace cobble::detail {

/// Half a thread's items are in flight at once, since each also takes an address.
template <int Items> inline constexpr int copy_batch = Items > most_in_registers ? 1 : (Items + 1) / 2;

/// One tile of a segment that is being sorted.
struct MergeTile {
  Index segment_first;
  Index segment_size;
  Index number;
};

/// A thread's items are one more than a power of two, so that segments of such lengths nearly fill their threads.
template <class Exec, class Data, class Order, class Tile = TileShape<Exec, typename Data::Item, 64>>
struct MergeParams {
  using Item = typename Data::Item;
  using Shape = Tile;
  static constexpr Index scratch = scratch_bytes<Item>(Shape::size) + scratch_bytes<Index>(2);

  KOKKOS_FUNCTION static int passes_for(Index size) {
    int passes = 0;
    while (Index{Shape::size} << passes < size) ++passes;
    return passes;
  }

  /// Where a segment is with so many passes to go, so that it ends in the caller's views.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Data place(int passes_left) const {
    return passes_left % 2 == 0 ? data : spare;
  }

  /// All threads call `body(tile)` for each tile of their team.
  template <class Body> KOKKOS_FORCEINLINE_FUNCTION void for_each_tile(const Team<Exec>& team, Body body) const {
    const Index count = listed == nullptr ? tiles : smaller(*listed_count, tiles);
    COBBLE_KEEP_ROLLED
    for (Index i = team.index(); i < count; i += team.count()) {
      body(listed == nullptr ? MergeTile{0, data.size(), i} : listed[i]);
      team.barrier();
    }
  }

  Data data;
  Data spare;
  ByKey<Order> less;
  Index tiles;                 ///< Of the whole view, or the most that can be listed.
  MergeTile* listed = nullptr; ///< The tiles of segments.
  Index* listed_count = nullptr;
};

/// Each run of `width` threads sorts its `count` records from `first` on, through its part of `stage`.
template <int Items, class Team, class Data, class Less>
KOKKOS_FORCEINLINE_FUNCTION void sort_in_scratch(const Team& team, typename Data::Item* stage, const Data& from,
                                                 const Data& to, Index first, int count, const Less& less, int width,
                                                 int widest) {
  using Item = typename Data::Item;
  const int place = team.rank() & (width - 1);
  Item* const own = stage + (team.rank() - place) * Items;
  copy_striped<copy_batch<Items>>(
      count, place, width, [&](int i) { return from.get(first + i); }, [&](int i, const Item& item) { own[i] = item; });
  team_sort<Items>(team, own, count, less, width, widest);
  copy_striped<copy_batch<Items>>(
      count, place, width, [&](int i) { return own[i]; }, [&](int i, const Item& item) { to.set(first + i, item); });
}

template <class Exec, class Params> struct SortTiles {
  using Shape = typename Params::Shape;
  static constexpr int threads = Shape::threads;
  static constexpr int teams_per_unit = 3;
  static constexpr Index scratch = Params::scratch;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    auto* const stage = team.template scratch<typename Params::Item>(Shape::size);
    params.for_each_tile(team, [&](const MergeTile& tile) {
      const Index first = tile.number * Shape::size;
      const int count = count_in_tile<Shape>(tile.segment_size, first);
      sort_in_scratch<Shape::items>(team, stage, params.data, params.place(Params::passes_for(tile.segment_size)),
                                    tile.segment_first + first, count, params.less, threads,
                                    threads_for<Shape::items>(count));
    });
  }

  Params params;
};

template <class Exec, class Params> struct MergeRuns {
  using Item = typename Params::Item;
  using Shape = typename Params::Shape;
  static constexpr int threads = Shape::threads;
  static constexpr int teams_per_unit = 1024 / larger(threads, 256);

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    auto* const stage = team.template scratch<Item>(Shape::size);
    auto* const splits = team.template scratch<Index>(2);
    params.for_each_tile(team, [&](const MergeTile& tile) {
      if (const int left = Params::passes_for(tile.segment_size) - pass; left > 0)
        merge(team, stage, splits, tile, left);
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void merge(const Team<Exec>& team, Item* stage, Index* splits, const MergeTile& tile,
                                         int passes_left) const {
    const auto from = params.place(passes_left);
    const Index run = Index{Shape::size} << pass;
    const Index pair = (tile.number >> (pass + 1)) * 2 * run;
    const Index a_count = smaller(run, tile.segment_size - pair);
    const Index b_count = smaller(run, tile.segment_size - pair - a_count);
    const Index a = tile.segment_first + pair;
    const Index b = a + a_count;
    const Index first = tile.number * Shape::size - pair;
    const int count = count_in_tile<Shape>(a_count + b_count, first);
    for (int end = team.group(); end < 2; end += team.groups()) {
      const Index diagonal = first + end * count;
      const Index low = larger<Index>(diagonal - b_count, 0);
      const Index split = low + lane_partition_point(team, smaller(diagonal, a_count) - low, [&](Index i) {
                            return !params.less.order(from.key(b + diagonal - 1 - low - i), from.key(a + low + i));
                          });
      if (team.lane() == 0) splits[end] = split;
    }
    team.barrier();

    // A comparison that is no order may give any splits, and must not lead outside the runs.
    const Index a_first = splits[0];
    const int middle = static_cast<int>(clamped<Index>(splits[1] - a_first, 0, count));
    copy_striped<copy_batch<Shape::items>>(
        count, team.rank(), threads,
        [&](int i) { return from.get(i < middle ? a + a_first + i : b + first - a_first + i - middle); },
        [&](int i, const Item& item) { stage[i] = item; });
    team_merge<Shape::items>(team, stage, middle, count, params.less);
    copy_striped<copy_batch<Shape::items>>(
        count, team.rank(), threads, [&](int i) { return stage[i]; },
        [&, to = params.place(passes_left - 1)](int i, const Item& item) { to.set(a + first + i, item); });
  }

  Params params;
  int pass;
};

/// Sorts the tiles of `params` by `teams` teams, and merges them.
template <template <class, class> class First = SortTiles, class Exec, class Params>
void sort_and_merge(const Call& call, const Exec& exec, const Params& params, Index teams, const char* reason) {
  const double bound = params.data.pass_bytes();
  const int passes = Params::passes_for(params.data.size());
  const Launch shape{.teams = teams, .scratch = Params::scratch};
  run(call, exec, {"cobble::sort::tiles", reason, {Params::Shape::size}, (1 + passes) * bound, bound},
      {.teams = teams, .scratch = First<Exec, Params>::scratch}, First<Exec, Params>{params});
  for (int pass = 0; pass < passes; ++pass)
    launch(exec, "cobble::sort::merge", shape, MergeRuns<Exec, Params>{params, pass});
}

template <class Params, template <class, class> class First = SortTiles, class Exec, class Data, class Order>
void merge_sort(const Call& call, const Exec& exec, const Data& data, const Order& order, const Prepare& prepare,
                const char* reason) {
  const Index tiles = ceil_div(data.size(), Params::Shape::size);
  const SpareRecords<Exec, Data> spare(exec, data, tiles > 1 ? data.size() : 0);
  reserve_scratch(exec, {.teams = tiles, .scratch = Params::scratch});
  prepare();
  sort_and_merge<First>(call, exec, Params{data, spare.records(), {order}, tiles}, tiles, reason);
}

} // namespace cobble::detail
