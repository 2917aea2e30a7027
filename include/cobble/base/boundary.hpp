#pragma once

#include <cobble/base/error.hpp>

#include <algorithm>
#include <initializer_list>

namespace cobble {

/// What lies beyond the edge of `a b c d`. The first five are the modes of scipy.ndimage.correlate.
enum class Boundary {
  reflect,  ///< `b a | a b c d | d c`
  mirror,   ///< `c b | a b c d | c b`
  nearest,  ///< `a a | a b c d | d d`
  wrap,     ///< `c d | a b c d | a b`
  constant, ///< The call's `fill`.
  valid,    ///< Nothing: the output loses the cells that would need it.
  fixed,    ///< Nothing: those cells keep the input's values.
};

/// The modes at both ends of one axis.
struct Sides {
  /// One mode for both ends.
  constexpr Sides(Boundary both = Boundary::nearest) : low(both), high(both) {}
  /// A mode for each end.
  constexpr Sides(Boundary at_low, Boundary at_high) : low(at_low), high(at_high) {}

  Boundary low;  ///< Before index 0.
  Boundary high; ///< After the last index.
};

/// One mode for all sides, or a list with a mode or a pair of modes for each axis.
class Boundaries {
public:
  /// One mode for all sides.
  constexpr Boundaries(Boundary all) : sides_{all, all, all} {}
  /// The modes of each axis in turn.
  constexpr Boundaries(std::initializer_list<Sides> axes) : listed_(static_cast<int>(axes.size())) {
    std::copy_n(axes.begin(), std::min(listed_, 3), sides_);
  }

  /// The modes at both ends of an axis.
  [[nodiscard]] constexpr Sides operator[](int axis) const { return sides_[axis]; }

  /// Throws unless there is one for each of `rank` axes.
  void check(const char* call, int rank) const {
    if (listed_ >= 0 && listed_ != rank)
      detail::fail(call, "the boundary lists ", listed_, " axes, but the view has ", rank);
  }

private:
  Sides sides_[3];
  int listed_ = -1;
};

} // namespace cobble
