#pragma once

// Segments are balanced by a merge path. Its steps are each segment's elements and then the segment's end, and
// each tile takes equally many steps, be they of one huge segment or of many empty ones.

#include <cobble/reduce/thread_reducer.hpp>
#include <cobble/team/run.hpp>

namespace cobble::detail {

/// A point on the path: how many segments have ended, and the position of the next element.
struct Cut {
  Index segment;
  Index element;
};

/// Offsets, clamped to the elements that exist.
template <class Offset> struct SegmentBounds {
  [[nodiscard]] KOKKOS_FUNCTION Index segments() const { return offsets.extent[0] - 1; }

  KOKKOS_FORCEINLINE_FUNCTION Index operator[](Index i) const {
    return clamped<Index>(convert<Index>(offsets[i]), 0, elements);
  }

  /// The steps before a segment's first.
  [[nodiscard]] KOKKOS_FUNCTION Index steps_before(Index segment) const {
    return (*this)[segment] - (*this)[0] + segment;
  }

  [[nodiscard]] KOKKOS_FUNCTION Cut cut_after(Index steps) const {
    const Index start = (*this)[0];
    Index low = 0;
    for (Index high = smaller(segments(), steps); low < high;) {
      const Index middle = (low + high + 1) / 2;
      const bool reached = (*this)[middle] - start + middle <= steps;
      low = reached ? middle : low;
      high = reached ? high : middle - 1;
    }
    return {low, smaller(start + steps - low, (*this)[segments()])};
  }

  Vector<const Offset> offsets;
  Index elements;
};

template <class Exec, class Offset> struct FindCuts {
  static constexpr int threads = team_threads<Exec, 128>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index tile = team.index() * threads + team.rank();
    if (tile == 0) *disordered = 0;
    if (tile <= tiles) cuts[tile] = bounds.cut_after(tile * steps_in_tile);
  }

  SegmentBounds<Offset> bounds;
  Index tiles;
  Index steps_in_tile;
  Cut* cuts;
  int* disordered;
};

/// A tile has one piece for each segment that ends in it, and a last piece, its tail, for one that goes on.
template <class T, class V, class Op, class Offset, class Out> struct SegmentParams {
  using Element = T;
  using Value = V;
  using Operator = Op;

  /// Where the result of a tile's piece goes: a segment that began in an earlier tile leaves a head.
  KOKKOS_FORCEINLINE_FUNCTION void put(Index tile, Cut first, Index pieces, Index piece, const Value& value) const {
    if (piece + 1 == pieces) {
      tails[tile] = value;
    } else if (piece == 0 && bounds[first.segment] < first.element) {
      heads[tile] = value;
    } else {
      write(first.segment + piece, value);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(Index segment, const Value& value) const {
    out[segment] = convert<Out>(value);
  }

  /// Whether the tile is one that rising offsets could give. It notes if not.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool check_tile(Cut first, Cut end) const {
    const Index ends = end.segment - first.segment;
    const Index elements = end.element - first.element;
    const bool possible = ends >= 0 && elements >= 0 && ends + elements <= steps_in_tile;
    if (!possible) note_disorder();
    return possible;
  }

  KOKKOS_FUNCTION void note_disorder() const { Kokkos::atomic_fetch_or(disordered, 1); }

  Vector<const T> x;
  SegmentBounds<Offset> bounds;
  Op op;
  Vector<Out> out;
  Index tiles = 0;
  Index steps_in_tile = 0;
  const Cut* cuts = nullptr;
  Value* heads = nullptr;
  Value* tails = nullptr;
  int* disordered = nullptr; ///< Set if unchecked offsets fall somewhere.
};

} // namespace cobble::detail
