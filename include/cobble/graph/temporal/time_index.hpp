#pragma once

// A Multigraph's rows ranked by time, and listed at each vertex in that order. Every bound in time then becomes a
// range of ranks, so the kernels compare only 32-bit integers.

#include <cobble/graph/pattern/condition.hpp>
#include <cobble/graph/storage/multigraph.hpp>
#include <cobble/graph/storage/rows.hpp>
#include <cobble/graph/temporal/successors.hpp>
#include <cobble/graph/temporal/window.hpp>

#include <array>

namespace cobble::graph::detail {

/// Self-loops match nothing, so they are not ranked.
struct IsRanked {
  KOKKOS_FUNCTION bool operator()(RowId row) const {
    return sources[row] != targets[row] && filter.passes(row, sources[row], targets[row]);
  }

  const Vertex* sources;
  const Vertex* targets;
  RowFilter filter;
};

template <class Space> struct RankedRows {
  [[nodiscard]] Index size() const { return static_cast<Index>(rows.size()); }

  Kokkos::View<RowId*, Space> rows;
  Kokkos::View<Vertex*, Space> ends;        ///< The source and the target of each rank.
  Kokkos::View<std::int64_t*, Space> times; ///< Empty for a table without them, whose ranks follow its rows.
};

template <class Exec, class Space>
COBBLE_HOLDS_LAMBDA RankedRows<Space> ranked_rows(const Exec& exec, const MultigraphParts<Space>& graph,
                                                  RowFilter filter) {
  const IsRanked table{graph.sources.data(), graph.targets.data(), filter};
  RankedRows<Space> ranked{numbers_kept<RowId>(exec, static_cast<Index>(graph.sources.size()), table), {}, {}};
  const RowId* const rows = ranked.rows.data();
  if (graph.tables.time >= 0) {
    const Column column(graph.tables.rows[static_cast<std::size_t>(graph.tables.time)]);
    ranked.times = new_array<std::int64_t>(exec, ranked.size());
    std::int64_t* const times = ranked.times.data();
    const Index falls = fold_items<Sum>(
        exec, "cobble::graph::gather_times", ranked.size(), KOKKOS_LAMBDA(Index i) {
          times[i] = column.key(rows[i]);
          return i > 0 && times[i] < column.key(rows[i - 1]) ? 1 : 0;
        });
    if (falls > 0) cobble::sort_by_key(exec, ranked.times, ranked.rows);
  }
  ranked.ends = new_array<Vertex>(exec, 2 * ranked.size());
  Vertex* const ends = ranked.ends.data();
  for_each_item(
      exec, "cobble::graph::gather_ends", ranked.size(), KOKKOS_LAMBDA(Index i) {
        ends[2 * i] = table.sources[rows[i]];
        ends[2 * i + 1] = table.targets[rows[i]];
      });
  return ranked;
}

template <class Space> struct StoredLists {
  Kokkos::View<Position*, Space> offsets;
  Kokkos::View<Incidence*, Space> entries;
};

/// The entries of one direction by rank or, if `mirror` has those of the other by vertex, as their neighbours see them.
struct EntrySource {
  const Vertex* ends;
  Direction direction;
  const Incidence* mirror;
};

/// Lists the entries at their owners, in their order. It waits.
template <class Exec>
COBBLE_HOLDS_LAMBDA StoredLists<typename Exec::memory_space> listed_by_owner(const Exec& exec, Index vertices,
                                                                             Index count, EntrySource source) {
  const StoredLists<typename Exec::memory_space> lists{new_array<Position>(exec, vertices + 1),
                                                       new_array<Incidence>(exec, count)};
  const auto owners = new_array<Vertex>(exec, count);
  Vertex* const keys = owners.data();
  Incidence* const entries = lists.entries.data();
  Position* const offsets = lists.offsets.data();
  // Two kernels, since nvcc 12.4 never finishes compiling one with this choice in its loop.
  if (source.mirror == nullptr) {
    for_each_item(
        exec, "cobble::graph::write_lists", count, KOKKOS_LAMBDA(Index i) {
          entries[i] = incidence_by_rank(source.ends, source.direction, i);
          keys[i] = owner_of(source.ends, entries[i]);
        });
  } else {
    for_each_item(
        exec, "cobble::graph::mirror_lists", count, KOKKOS_LAMBDA(Index i) {
          const Incidence mirrored = source.mirror[i];
          entries[i] = {mirrored.rank, owner_of(source.ends, mirrored)};
          keys[i] = mirrored.neighbour;
        });
  }
  cobble::sort_by_key(exec, owners, lists.entries);
  for_each_item(
      exec, "cobble::graph::write_offsets", vertices + 1,
      KOKKOS_LAMBDA(Index v) { offsets[v] = static_cast<Position>(count_below(keys, count, static_cast<Vertex>(v))); });
  fence(exec, "cobble::graph::write_lists");
  return lists;
}

/// Each part is made when a query first needs it. Several threads may ask at once.
template <class Space> class TimeIndex {
public:
  template <class Exec>
  TimeIndex(const Exec& exec, const MultigraphParts<Space>& graph, RowFilter filter)
      : ranked(ranked_rows(exec, graph, filter)), vertices_(graph.vertices) {
    fence(exec, "cobble::graph::rank_rows");
  }

  /// Each vertex's rows by rank.
  template <class Exec> RowLists by_time(const Exec& exec, Direction direction) {
    return lists_in(by_time_, exec, direction, nullptr);
  }

  /// The same by neighbour, and then by rank. They are the transpose of the other direction's.
  template <class Exec> RowLists by_neighbour(const Exec& exec, Direction direction) {
    return lists_in(by_neighbour_, exec, direction, by_time(exec, reversed(direction)).entries);
  }

  /// For each end of a row, the next at its vertex.
  template <class Exec> const RowEnd* successors(const Exec& exec, Direction direction) {
    const std::scoped_lock lock(mutex_);
    auto& links = successors_[static_cast<std::size_t>(direction)];
    if (links.size() == 0) links = find_successors(exec, ranked.ends.data(), 2 * ranked.size(), direction);
    return links.data();
  }

  /// For each rank, those with the same time.
  template <class Exec> const RankRange* ties(const Exec& exec) {
    const std::scoped_lock lock(mutex_);
    if (ties_.size() == 0) ties_ = ranks_within(exec, ranked.times, TimeWindow{});
    return ties_.data();
  }

  [[nodiscard]] Index entries(Direction direction) const {
    return (direction == Direction::either ? 2 : 1) * ranked.size();
  }

  const RankedRows<Space> ranked;

private:
  using ListsByDirection = std::array<StoredLists<Space>, 3>;

  template <class Exec>
  RowLists lists_in(ListsByDirection& kept, const Exec& exec, Direction direction, const Incidence* mirror) {
    const std::scoped_lock lock(mutex_);
    StoredLists<Space>& lists = kept[static_cast<std::size_t>(direction)];
    if (lists.offsets.size() == 0)
      lists = listed_by_owner(exec, vertices_, entries(direction), {ranked.ends.data(), direction, mirror});
    return {lists.offsets.data(), lists.entries.data()};
  }

  Index vertices_;
  std::mutex mutex_;
  ListsByDirection by_time_;
  ListsByDirection by_neighbour_;
  std::array<Kokkos::View<RowEnd*, Space>, 3> successors_;
  Kokkos::View<RankRange*, Space> ties_;
};

/// The index of the rows that meet the conditions. That of all rows is kept with the graph.
template <class Exec, class Space>
std::shared_ptr<TimeIndex<Space>> time_index(const Exec& exec, const MultigraphParts<Space>& graph,
                                             const std::vector<Condition>& filters) {
  if (!filters.empty()) {
    const auto conditions = uploaded(exec, filters);
    return std::make_shared<TimeIndex<Space>>(exec, graph,
                                              RowFilter{conditions.data(), static_cast<int>(filters.size())});
  }
  const std::scoped_lock lock(graph.prepared->mutex);
  if (!graph.prepared->index) graph.prepared->index = std::make_shared<TimeIndex<Space>>(exec, graph, RowFilter{});
  return graph.prepared->index;
}

} // namespace cobble::graph::detail
