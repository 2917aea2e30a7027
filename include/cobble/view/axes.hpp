#pragma once

#include <cobble/view/strided.hpp>

#include <cstdint>

namespace cobble::detail {

/// A position, or a step, in two arrays that are walked together. In a copy x is read and y is written.
struct Offsets {
  Index x = 0;
  Index y = 0;

  KOKKOS_FUNCTION friend Offsets operator+(Offsets a, Offsets b) { return {a.x + b.x, a.y + b.y}; }
  KOKKOS_FUNCTION friend Offsets operator*(Index times, Offsets step) { return {times * step.x, times * step.y}; }
  KOKKOS_FUNCTION friend bool operator==(Offsets a, Offsets b) { return a.x == b.x && a.y == b.y; }
};

struct Axis {
  Index extent = 1;
  Offsets stride{1, 1};
};

/// The axes of two equally shaped arrays. The rank is a run-time value, so one kernel serves all ranks.
struct Axes {
  int rank = 0;
  Axis axis[max_rank];

  void push(const Axis& next) { axis[rank++] = next; }

  [[nodiscard]] Index size() const {
    Index count = 1;
    for (int i = 0; i < rank; ++i) count *= axis[i].extent;
    return count;
  }

  [[nodiscard]] Axes without(int removed) const {
    Axes rest;
    for (int i = 0; i < rank; ++i)
      if (i != removed) rest.push(axis[i]);
    return rest;
  }

  /// The axis with the least stride above 0 in the array `side`, or the first if none has a smaller one than that.
  [[nodiscard]] int fastest_in(Index Offsets::* side) const {
    int fastest = 0;
    for (int i = 1; i < rank; ++i)
      if (const Index stride = axis[i].stride.*side; stride > 0 && stride < axis[fastest].stride.*side) fastest = i;
    return fastest;
  }

  /// Whether each step along the axes from `first` on is a multiple of `multiple` in the array `side`.
  [[nodiscard]] bool steps_by(Index multiple, Index Offsets::* side, int first) const {
    for (int i = first; i < rank; ++i)
      if (axis[i].stride.*side % multiple != 0) return false;
    return true;
  }
};

template <class X, class Y, int Rank> Axes paired_axes(const Strided<X, Rank>& x, const Strided<Y, Rank>& y) {
  Axes axes;
  for (int i = 0; i < Rank; ++i) axes.push({x.extent[i], {x.stride[i], y.stride[i]}});
  return axes;
}

/// The same elements with the fewest axes, at least one, ordered from the fastest in the array `leader`.
inline Axes simplified(const Axes& axes, Index Offsets::* leader) {
  Axes merged;
  if (axes.size() == 0) {
    merged.push({0});
    return merged;
  }
  Axes sorted;
  for (int i = 0; i < axes.rank; ++i) {
    if (axes.axis[i].extent == 1) continue;
    int place = sorted.rank++;
    for (; place > 0 && sorted.axis[place - 1].stride.*leader > axes.axis[i].stride.*leader; --place)
      sorted.axis[place] = sorted.axis[place - 1];
    sorted.axis[place] = axes.axis[i];
  }
  merged.push(sorted.axis[0]);
  for (int i = 1; i < sorted.rank; ++i) {
    Axis& last = merged.axis[merged.rank - 1];
    if (sorted.axis[i].stride == last.extent * last.stride) {
      last.extent *= sorted.axis[i].extent;
    } else {
      merged.push(sorted.axis[i]);
    }
  }
  return merged;
}

} // namespace cobble::detail
