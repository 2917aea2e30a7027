#pragma once

// Loop blocking on the host: the elements of two arrays as runs along one axis, in an order that uses their cache lines
// before those are evicted.

#include <cobble/backend/host/simd.hpp>
#include <cobble/view/axes.hpp>
#include <cobble/view/scalar.hpp>

namespace cobble::detail {

/// `count` evenly spaced elements.
struct Run {
  Offsets start;
  Offsets stride{1, 1};
  Index count = 0;
};

class HostRuns {
public:
  /// The axes are simplified. With `x_alone`, y is not memory. No run is longer than about `longest`. Each of its
  /// elements stands for a `row` of so many.
  HostRuns(const Axes& axes, Index element_bytes, bool x_alone, Index longest, Index row = 1) {
    const Index line = larger<Index>(cache_line_bytes / element_bytes, 1);
    const Index worth_a_loop = smaller(clamped<Index>(line, 4, 16), ceil_div(64, row));
    const auto nearest = [&](const Axis& axis) {
      return x_alone || axis.stride.y == 0 ? axis.stride.x
             : axis.stride.x == 0          ? axis.stride.y
                                           : smaller(axis.stride.x, axis.stride.y);
    };
    const auto furthest = [&](const Axis& axis) {
      return x_alone ? axis.stride.x : larger(axis.stride.x, axis.stride.y);
    };
    // The elements in a cache line, or in a row if that is longer. Of equal axes, the earlier is the better.
    const Index shared = larger(line, row);
    const auto cost = [&](const Axis& axis) {
      return smaller(nearest(axis), shared) + smaller(furthest(axis), shared);
    };
    const auto is_better = [&](const Axis& a, const Axis& b) {
      if (smaller(a.extent, b.extent) < worth_a_loop) return a.extent > 2 * b.extent;
      return cost(a) < cost(b);
    };
    int chosen = 0;
    for (int i = 1; i < axes.rank; ++i)
      if (is_better(axes.axis[i], axes.axis[chosen])) chosen = i;
    along_ = axes.axis[chosen];
    const Axes others = axes.without(chosen);
    const Index step_bytes = furthest(along_) * element_bytes;
    for (int i = 0; i < others.rank; ++i)
      if (nearest(others.axis[i]) < furthest(along_))
        longest = smaller(longest, step_bytes <= 2 * cache_line_bytes ? bytes_in_use / step_bytes : lines_in_use);
    length_ = round_up(ceil_div(along_.extent, larger<Index>(ceil_div(along_.extent, longest), 1)), worth_a_loop);

    const Axis pieces{ceil_div(along_.extent, larger<Index>(length_, 1)), length_ * along_.stride};
    const auto goes_inside = [&](const Axis& a, const Axis& b) {
      return b.extent == 1 || nearest(a) < smaller(nearest(b), larger(line, row + 1));
    };
    loops_.push(pieces);
    for (int i = 0; i < others.rank; ++i) {
      int place = loops_.rank++;
      for (; place > 0 && goes_inside(others.axis[i], loops_.axis[place - 1]); --place)
        loops_.axis[place] = loops_.axis[place - 1];
      loops_.axis[place] = others.axis[i];
      if (place <= pieces_loop_) ++pieces_loop_;
    }
    count_ = loops_.size();
  }

  [[nodiscard]] KOKKOS_FUNCTION Index length() const { return smaller(length_, along_.extent); }

  /// Calls `visit(run, rows)` for one of `parts` even shares. Like runs follow that one along `rows`.
  template <class Visit> KOKKOS_FUNCTION void for_each_band(Index part, Index parts, Visit visit) const {
    const Index first = part * (count_ / parts) + smaller(part, count_ % parts);
    Index left = count_ / parts + (part < count_ % parts ? 1 : 0);
    Index turn[max_rank] = {};
    Offsets start;
    for (Index i = 0, rest = first; rest > 0; rest /= loops_.axis[i++].extent) {
      if (left == 0) return;
      turn[i] = rest % loops_.axis[i].extent;
      start = start + turn[i] * loops_.axis[i].stride;
    }
    while (left > 0) {
      const Axis rows{pieces_loop_ == 0 ? 1 : smaller(left, loops_.axis[0].extent - turn[0]), loops_.axis[0].stride};
      visit(Run{start, along_.stride, smaller(length_, along_.extent - turn[pieces_loop_] * length_)}, rows);
      left -= rows.extent;
      turn[0] += rows.extent - 1;
      start = start + (rows.extent - 1) * rows.stride;
      for (int i = 0; i < loops_.rank; turn[i++] = 0) {
        start = start + loops_.axis[i].stride;
        if (++turn[i] < loops_.axis[i].extent) break;
        start = start + -turn[i] * loops_.axis[i].stride;
      }
    }
  }

private:
  // A run that shares its cache lines with the next ones touches few enough of them. Where they lie close, it spans so
  // few bytes that the hardware still prefetches while those runs work.
  static constexpr Index lines_in_use = 1024;
  static constexpr Index bytes_in_use = 8 << 10;

  Axis along_;
  Index length_ = 0;
  Axes loops_; ///< Around a run, from the innermost. One goes through the pieces into which `along_` is cut.
  int pieces_loop_ = 0;
  Index count_ = 0;
};

} // namespace cobble::detail
