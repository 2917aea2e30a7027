#pragma once

#include <cobble/team/extended_view.hpp>
#include <cobble/team/run.hpp>

namespace cobble::detail {

/// A filter's weights: one array, or the outer product of a factor for each axis. They are in device memory or, where
/// there is no pointer to that, among the kernel's arguments.
template <class T> struct Weights {
  static constexpr int most_carried = 1024 / sizeof(T); ///< Some SYCL devices take only 2 KB of arguments.

  /// As it starts, it is the factor that changes nothing.
  struct Axis {
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index offset(Index tap) const { return first + tap * stride; }

    const T* data = nullptr;
    Index taps = 1;
    Index stride = 0;
    Index first = 0;
  };

  KOKKOS_FORCEINLINE_FUNCTION T operator()(Index z, Index y, Index x) const {
    return is_separable ? factor(0, z) * factor(1, y) * factor(2, x) : in_array(z, y, x);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T in_array(Index z, Index y, Index x) const {
    return read(axis[0].data, first + z * axis[0].stride + y * axis[1].stride + x * axis[2].stride);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T factor(int i, Index tap) const {
    return read(axis[i].data, axis[i].offset(tap));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T read(const T* data, Index offset) const {
    return data != nullptr ? data[offset] : carried[offset];
  }

  [[nodiscard]] Index size() const { return axis[0].taps * axis[1].taps * axis[2].taps; }

  /// The factors that have several taps.
  [[nodiscard]] int long_factors() const {
    return is_separable
               ? static_cast<int>(std::count_if(axis, axis + 3, [](const Axis& each) { return each.taps > 1; }))
               : 0;
  }

  /// Reverses every axis.
  void flip() {
    for (Axis& each : axis) each = {each.data, each.taps, -each.stride, each.offset(each.taps - 1)};
    first = axis[0].first + axis[1].first + axis[2].first;
  }

  Axis axis[3];
  Index first = 0; ///< Of one array.
  bool is_separable = false;
  T carried[most_carried] = {T{1}};
};

template <class In, class Out> double compulsory_bytes(const Field<const In>& in, const Field<Out>& out) {
  Index needed = 1;
  for (int axis = 0; axis < 3; ++axis) needed *= std::min(in.extent[axis], out.extent[axis]);
  return bytes_in<In>(needed) + bytes_in<Out>(out.size());
}

/// `out(p) = sum over q of weights(q) in(p + shift + q)`, where the steps of q along x are `in.channels` cells.
template <class In, class T, class Out> struct FilterParams {
  using Source = In;
  using Total = T;

  [[nodiscard]] KOKKOS_FUNCTION Index taps(int axis) const { return weights.axis[axis].taps; }

  /// How many cells early a tile must start for its rows to start packs of Width, if it can.
  template <int Width> [[nodiscard]] int cells_to_align() const {
    const Field<const In>& cells = in.cells;
    if (!std::same_as<In, T> || cells.stride[2] != 1 || (cells.stride[0] | cells.stride[1]) % Width != 0) return 0;
    return static_cast<int>(
        modulo(static_cast<Index>(reinterpret_cast<std::uintptr_t>(cells.data) / sizeof(In)) + shift[2], Width));
  }

  /// For a kernel that loads `loaded` cells for each tile of `rows` x `cols`.
  [[nodiscard]] Choice choice(const char* kernel, const char* reason, Index rows, Index cols, Index tiles,
                              Index loaded) const {
    return {kernel,
            reason,
            {rows, cols},
            bytes_in<Out>(out.size()) + static_cast<double>(tiles) * bytes_in<In>(loaded),
            compulsory_bytes(in.cells, out)};
  }

  InterleavedView<In, T> in;
  Field<Out> out;
  Index shift[3];
  Weights<T> weights;
};

} // namespace cobble::detail
