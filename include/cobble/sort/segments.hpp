#pragma once

// Segmented sort. A team takes a batch of segments, and gives each that fits a tile as many threads as it needs, so
// that many are sorted at once. It lists the tiles of the longer ones, which the merge sort then shares among all
// teams.

#include <cobble/reduce.hpp>
#include <cobble/sort/merge.hpp>

#include <bit>

namespace cobble::detail {

/// A segment of level k takes 2^k threads. Segments line up from the highest level, so each starts at a multiple of its
/// threads, and the team works off that line a team's width at a time.
template <class Exec, class Params, class Offset> struct SortShortSegments {
  using Item = typename Params::Item;
  using Shape = typename Params::Shape;
  static constexpr int threads = Shape::threads;
  static constexpr int teams_per_unit = 3;
  static constexpr int levels = static_cast<int>(std::bit_width(static_cast<unsigned>(threads)));
  static constexpr Index scratch = scratch_bytes<Item>(Shape::size) + scratch_bytes<int>(levels) +
                                   scratch_bytes<Index>(threads) + scratch_bytes<int>(threads);

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    auto* const stage = team.template scratch<Item>(Shape::size);
    auto* const in_level = team.template scratch<int>(levels);
    auto* const firsts = team.template scratch<Index>(threads);
    auto* const sizes = team.template scratch<int>(threads);
    if (team.rank() < levels) in_level[team.rank()] = 0;
    team.barrier();

    const Index segment = team.index() * batch + team.rank();
    const bool exists = team.rank() < batch && segment < bounds.segments();
    const Index first = exists ? bounds[segment] : 0;
    const Index size = exists ? bounds[segment + 1] - first : 0;
    if (size > Shape::size) list_tiles(first, size);
    const bool is_short = size > 1 && size <= Shape::size;
    int level = 0;
    while (is_short && Shape::items << level < size) ++level;
    const int turn = is_short ? team.fetch_add(in_level + level, 1) : 0;
    team.barrier();
    const int start = is_short ? threads_above(in_level, level) + (turn << level) : -1;

    const int line = threads_above(in_level, -1);
    COBBLE_KEEP_ROLLED
    for (int done = 0; done < line; done += threads) {
      if (start >= done && start < done + threads) {
        firsts[start - done] = first;
        sizes[start - done] = static_cast<int>(size);
      }
      team.barrier();
      const bool has_work = done + team.rank() < line;
      const int width = width_at(in_level, done + team.rank());
      const int head = team.rank() & -width;
      sort_in_scratch<Shape::items>(team, stage, params.data, params.data, has_work ? firsts[head] : 0,
                                    has_work ? sizes[head] : 0, params.less, width, width_at(in_level, done));
    }
  }

  KOKKOS_FUNCTION static int threads_above(const int* in_level, int level) {
    int count = 0;
    for (int above = level + 1; above < levels; ++above) count += in_level[above] << above;
    return count;
  }

  /// Of the segment at a place in the line.
  KOKKOS_FUNCTION static int width_at(const int* in_level, int place) {
    int level = levels - 1;
    for (; level > 0 && place >= in_level[level] << level; --level) place -= in_level[level] << level;
    return 1 << level;
  }

  /// Unchecked segments may overlap, and then have more tiles than the list holds.
  KOKKOS_FUNCTION void list_tiles(Index first, Index size) const {
    const Index count = tiles_in(size, Shape::size);
    const Index listed = Kokkos::atomic_fetch_add(params.listed_count, count);
    for (Index i = 0; i < smaller(count, params.tiles - listed); ++i) params.listed[listed + i] = {first, size, i};
  }

  Params params;
  SegmentBounds<Offset> bounds;
  int batch;
};

template <class Exec, class Data, class Order, class Offset>
void sort_segments(const Call& call, const Exec& exec, const Data& data, const Order& order,
                   const SegmentBounds<Offset>& bounds) {
  using Params = MergeParams<Exec, Data, Order>;
  using Short = SortShortSegments<Exec, Params, Offset>;
  constexpr Index tile = Params::Shape::size;
  const Index most_tiles = data.size() > tile ? 2 * ceil_div(data.size(), tile) : 0;
  const SpareRecords<Exec, Data> spare(exec, data, most_tiles > 0 ? data.size() : 0);
  const Workspace<MergeTile, Exec> listed(exec, most_tiles);
  const Workspace<Index, Exec> listed_count(exec, 1);
  Traits<Exec>::Runtime::zero(exec, listed_count.data(), sizeof(Index));
  const Params params{data, spare.records(), {order}, most_tiles, listed.data(), listed_count.data()};

  // About two tiles of keys for a team.
  const Index batch = clamped<Index>(2 * tile / ceil_div(data.size(), bounds.segments()), 1, Short::threads);
  const double bound = data.pass_bytes() + bytes_in<Offset>(bounds.segments() + 1);
  run(call, exec, {"cobble::sort::segments", call.why_portable(), {tile}, 0, bound},
      {.teams = ceil_div(bounds.segments(), batch), .scratch = Short::scratch},
      Short{params, bounds, static_cast<int>(batch)});
  if (most_tiles == 0) return;
  const Index resident = resident_teams<MergeRuns<Exec, Params>>(exec, {.scratch = Params::scratch});
  sort_and_merge(call.unreported(), exec, params, smaller(resident, most_tiles), "");
}

} // namespace cobble::detail
