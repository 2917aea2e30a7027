#pragma once

#include <cobble/view/strided.hpp>

#include <array>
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

  /// From the first element to just past the last, in both arrays.
  [[nodiscard]] Offsets span() const {
    Offsets end{1, 1};
    for (int i = 0; i < rank; ++i) end = end + (axis[i].extent - 1) * axis[i].stride;
    return end;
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

  /// The axes from the fastest in the array `side`, and then the unused ones. Equals keep their order.
  [[nodiscard]] std::array<int, max_rank> order_in(Index Offsets::* side) const {
    std::array<int, max_rank> order{};
    int* const sorted = order.data();
    for (int i = 0; i < max_rank; ++i) {
      int place = i;
      for (; i < rank && place > 0 && axis[sorted[place - 1]].stride.*side > axis[i].stride.*side; --place)
        sorted[place] = sorted[place - 1];
      sorted[place] = i;
    }
    return order;
  }

  /// Whether they are in that order.
  [[nodiscard]] bool rise_in(Index Offsets::* side) const {
    for (int i = 1; i < rank; ++i)
      if (axis[i].stride.*side < axis[i - 1].stride.*side) return false;
    return true;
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
  for (const int i : axes.order_in(leader))
    if (i < axes.rank && axes.axis[i].extent > 1) sorted.push(axes.axis[i]);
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
