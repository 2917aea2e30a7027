#pragma once

// The rows at each vertex, as a kernel sees them.

#include <cobble/graph/storage/names.hpp>
#include <cobble/team/sets.hpp>

namespace cobble::graph::detail {

/// A row's place in the order of time, and among equal times in that of the table.
using Rank = RowId;

/// A place in the lists, where each row may be twice.
using Position = std::uint32_t;

struct RankRange {
  Rank first;
  Rank end;
};

struct PositionRange {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Position size() const { return end - first; }

  Position first;
  Position end;
};

/// How a row meets the vertex that lists it.
enum class Direction { out, in, either };

KOKKOS_INLINE_FUNCTION Direction reversed(Direction direction) {
  return direction == Direction::out ? Direction::in : direction == Direction::in ? Direction::out : direction;
}

struct alignas(8) Incidence {
  Rank rank;
  Vertex neighbour;
};

/// The vertex that lists an entry. `ends` has the source and the target of each rank.
KOKKOS_FORCEINLINE_FUNCTION Vertex owner_of(const Vertex* ends, Incidence entry) {
  return ends[2 * Index{entry.rank}] ^ ends[2 * Index{entry.rank} + 1] ^ entry.neighbour;
}

/// Where in `ends` is the vertex that lists item i of all rows by rank: its source or target, or both in turn.
KOKKOS_FORCEINLINE_FUNCTION Index own_end_by_rank(Direction direction, Index i) {
  return direction == Direction::either ? i : 2 * i + (direction == Direction::in ? 1 : 0);
}

KOKKOS_FORCEINLINE_FUNCTION Incidence incidence_by_rank(const Vertex* ends, Direction direction, Index i) {
  const Index own_end = own_end_by_rank(direction, i);
  return {static_cast<Rank>(own_end / 2), ends[own_end ^ 1]};
}

inline constexpr Vertex any_neighbour = -1;

/// Compares entries with a neighbour and a rank as one integer, so that a search has no branch.
struct IsBefore {
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Position i) const {
    return (neighbour == any_neighbour ? 0 : (Index{entries[i].neighbour} - neighbour) * (Index{1} << 32)) +
               entries[i].rank <
           rank;
  }

  const Incidence* entries;
  Vertex neighbour;
  Rank rank;
};

struct RowLists {
  KOKKOS_FORCEINLINE_FUNCTION PositionRange operator[](Vertex owner) const {
    return {offsets[owner], offsets[owner + 1]};
  }

  /// The first position in `list` that is not before the rank. Lists by time take `any_neighbour`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Position search(PositionRange list, Vertex neighbour, Rank rank) const {
    return list.first + partition_point(list.size(), IsBefore{entries + list.first, neighbour, rank});
  }

  /// The same for a position that is likely to be near the start.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Position gallop(PositionRange list, Vertex neighbour, Rank rank) const {
    return list.first + galloping_point(list.size(), IsBefore{entries + list.first, neighbour, rank});
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION PositionRange find(Vertex owner, Vertex neighbour, RankRange ranks) const {
    const PositionRange list = (*this)[owner];
    // Most lists are short, and on a CPU counting beats a search's chain of loads and its branches.
    if (constexpr Position few = COBBLE_IS_DEVICE_CODE ? 0 : 16; list.size() <= few) {
      PositionRange found{list.first, list.first};
      for (Position at = list.first; at < list.end; ++at) {
        found.first += IsBefore{entries, neighbour, ranks.first}(at) ? 1U : 0U;
        found.end += IsBefore{entries, neighbour, ranks.end}(at) ? 1U : 0U;
      }
      return {found.first, larger(found.first, found.end)};
    }
    const Position first = search(list, neighbour, ranks.first);
    if (IsBefore{entries, neighbour, ranks.end}(list.end - 1)) return {first, list.end};
    return {first, gallop({first, list.end}, neighbour, ranks.end)};
  }

  const Position* offsets = nullptr;
  const Incidence* entries = nullptr;
};

/// Turns the order and the window of a query into ranges of ranks.
struct RankBounds {
  /// The ranks that are neither earlier nor later.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RankRange level_with(Rank rank) const {
    return ties != nullptr ? ties[rank] : RankRange{rank, rank + 1};
  }

  /// The ranks that can be in one match with it.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RankRange window(Rank rank) const {
    return windows != nullptr ? windows[rank] : RankRange{0, ranks};
  }

  const RankRange* ties = nullptr;
  const RankRange* windows = nullptr;
  Rank ranks = 0;
};

} // namespace cobble::graph::detail
