#pragma once

#include <cobble/view/convert.hpp>
#include <cobble/view/field.hpp>

namespace cobble {

/// A view of rank 1 to 3 whose cells, read as T, go on beyond its edges by a mode for each side. `valid` and `fixed`
/// act as `nearest`. Make it on the host, as a member of the kernel. It does not own the view's memory.
template <class In, class T = In> class ExtendedView {
public:
  using value_type = T;   ///< That of a cell as it is read.
  using source_type = In; ///< That of the view's elements.

  /// The view's axes are the last of plane, row and column.
  template <View V>
    requires(detail::rank_of<V> >= 1 && detail::rank_of<V> <= 3)
  ExtendedView(const V& view, const Boundaries& boundaries, const T& outside = {}) : fill(outside) {
    constexpr int rank = detail::rank_of<V>;
    boundaries.check("ExtendedView", rank);
    if (view.size() == 0) detail::fail("ExtendedView", "an empty view cannot be extended");
    detail::AxisOrder order;
    for (int axis = 0; axis < rank; ++axis) {
      order.axis[3 - rank + axis] = axis;
      sides[3 - rank + axis] = boundaries[axis];
    }
    cells = order(detail::as_input(view));
  }

  /// The cell at any place.
  KOKKOS_FORCEINLINE_FUNCTION T operator()(Index plane, Index row, Index col) const {
    return value(offset(0, plane), offset(1, row), offset(2, col));
  }

  /// @privatesection
  ExtendedView(const detail::Field<const In>& field, const Sides (&modes)[3], const T& outside)
      : cells(field), sides{modes[0], modes[1], modes[2]}, fill(outside) {}

  /// Where in `cells` the index `i` of an axis leads, or `filled`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index offset(int axis, Index i) const {
    const Index source = detail::source_index(i, cells.extent[axis], sides[axis]);
    return source == detail::filled ? detail::filled : source * cells.stride[axis];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T value(Index z_offset, Index y_offset, Index x_offset) const {
    return (z_offset | y_offset | x_offset) < 0 ? fill : detail::convert<T>(cells.data[z_offset + y_offset + x_offset]);
  }

  detail::Field<const In> cells;
  Sides sides[3];
  T fill;
};

/// An ExtendedView whose rows are pixels of `channels` cells each, as an RGB image's are. Its columns count cells, and
/// its boundaries repeat whole pixels.
template <class In, class T = In> class InterleavedView : public ExtendedView<In, T> {
public:
  /// Throws unless the rows are whole pixels.
  InterleavedView(const ExtendedView<In, T>& rows, int channel_count)
      : ExtendedView<In, T>(rows), channels(channel_count),
        pixels_(rows.cells.extent[2] / detail::larger(channels, 1)) {
    if (channels < 1 || pixels_ * channels != rows.cells.extent[2])
      detail::fail("InterleavedView", "rows of ", rows.cells.extent[2], " cells are not pixels of ", channels,
                   " channels");
  }

  /// The cell at any place.
  KOKKOS_FORCEINLINE_FUNCTION T operator()(Index plane, Index row, Index col) const {
    return this->value(offset(0, plane), offset(1, row), offset(2, col));
  }

  /// @privatesection
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index offset(int axis, Index i) const {
    if (axis < 2) return ExtendedView<In, T>::offset(axis, i);
    if (i >= 0 && i < this->cells.extent[2]) return i * this->cells.stride[2];
    const Index pixel = (i < 0 ? i - channels + 1 : i) / channels;
    const Index source = detail::source_index(pixel, pixels_, this->sides[2]);
    return source == detail::filled ? detail::filled : (i + (source - pixel) * channels) * this->cells.stride[2];
  }

  int channels;

private:
  Index pixels_;
};

} // namespace cobble
