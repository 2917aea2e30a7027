#pragma once

#include <cobble/view/axes.hpp>

namespace cobble::detail {

/// Two arrays whose fastest axes differ, as a batch of matrices. The rows fuse axes that are contiguous in y, and the
/// columns axes that are in x, so tiny axes still give long runs in both.
struct FusedAxes {
  /// The axes are simplified and ordered from y's fastest. The shorter side takes the axis that continues it, if one
  /// does, until it has `enough(other)` elements beside the other's.
  template <class Enough>
  FusedAxes(const Axes& axes, Enough enough)
      : down{1, {axes.axis[0]}}, across{1, {axes.axis[axes.fastest_in(&Offsets::x)]}},
        batch(axes.without(axes.fastest_in(&Offsets::x)).without(0)) {
    const auto extend_down = [&] { return down.size() < enough(across.size()) && extend(down, &Offsets::y); };
    const auto extend_across = [&] { return across.size() < enough(down.size()) && extend(across, &Offsets::x); };
    for (bool grown = true; grown;)
      grown = down.size() <= across.size() ? extend_down() || extend_across() : extend_across() || extend_down();
  }

  Axes down;
  Axes across;
  Axes batch;

private:
  bool extend(Axes& side, Index Offsets::* array) {
    const Axis& last = side.axis[side.rank - 1];
    for (int i = 0; i < batch.rank; ++i) {
      if (batch.axis[i].stride.*array != last.extent * last.stride.*array) continue;
      side.push(batch.axis[i]);
      batch = batch.without(i);
      return true;
    }
    return false;
  }
};

/// The same axes with the arrays exchanged.
inline Axes exchanged(Axes axes) {
  for (Axis& axis : axes.axis) axis.stride = {axis.stride.y, axis.stride.x};
  return axes;
}

} // namespace cobble::detail
