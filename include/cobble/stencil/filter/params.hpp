#pragma once

#include <cobble/sample.hpp>
#include <cobble/team/extended_view.hpp>
#include <cobble/team/run.hpp>

namespace cobble::detail {

/// A filter's weights: in device memory or, if there is no pointer to that, among the kernel's arguments.
template <class T> struct Weights {
  static constexpr int most_carried = 1024 / sizeof(T); ///< Some SYCL devices take only 2 KB of arguments.

  KOKKOS_FORCEINLINE_FUNCTION T operator()(Index z, Index y, Index x) const {
    const Index offset = first + z * field.stride[0] + y * field.stride[1] + x * field.stride[2];
    return field.data != nullptr ? field.data[offset] : carried[offset];
  }

  /// Reverses every axis.
  void flip() {
    for (int axis = 0; axis < 3; ++axis) {
      first += (field.extent[axis] - 1) * field.stride[axis];
      field.stride[axis] = -field.stride[axis];
    }
  }

  Field<const T> field;
  Index first = 0;
  Constant<T, most_carried> carried = {};
};

template <class In, class Out> double compulsory_bytes(const Field<const In>& in, const Field<Out>& out) {
  Index needed = 1;
  for (int axis = 0; axis < 3; ++axis) needed *= std::min(in.extent[axis], out.extent[axis]);
  return bytes_in<In>(needed) + bytes_in<Out>(out.size());
}

/// `out(p) = sum over q of weights(q) in(p + shift + q)`.
template <class In, class T, class Out> struct FilterParams {
  using Total = T;

  [[nodiscard]] KOKKOS_FUNCTION Index taps(int axis) const { return weights.field.extent[axis]; }

  /// For a kernel that loads `loaded` cells for each tile of `rows` x `cols`.
  [[nodiscard]] Choice choice(const char* kernel, const char* reason, Index rows, Index cols, Index tiles,
                              Index loaded) const {
    return {kernel,
            reason,
            {rows, cols},
            bytes_in<Out>(out.size()) + static_cast<double>(tiles) * bytes_in<In>(loaded),
            compulsory_bytes(in.cells, out)};
  }

  ExtendedView<In, T> in;
  Field<Out> out;
  Index shift[3];
  Weights<T> weights;
};

} // namespace cobble::detail
