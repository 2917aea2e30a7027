#pragma once

// The two ways in which a kernel makes a Window: from values in its registers, or to be read in place.

#include <cobble/backend/contraction.hpp>
#include <cobble/stencil/step/axis.hpp>
#include <cobble/stencil/window.hpp>
#include <cobble/view/tuple.hpp>

namespace cobble::detail {

/// A cell's indices by the functor's axes, and the step that it is in.
template <int Rank> struct WindowPosition {
  Index index[Rank];
  Index step;
};

/// For the cell that is at z, y and x of `axes`.
template <int Rank, int Radius>
KOKKOS_FORCEINLINE_FUNCTION WindowPosition<Rank> position_of(AxisOrder order, const StencilAxis<Radius> (&axes)[3],
                                                             const Index (&at)[3], Index step) {
  WindowPosition<Rank> position{{}, step};
  // By constant indices, or in relocatable device code nvcc would keep the position in memory.
  COBBLE_UNROLL
  for (int n = 0; n < 3 * Rank; ++n)
    if (order.axis[n / Rank] == n % Rank) position.index[n % Rank] = axes[n / Rank].in_whole(at[n / Rank]);
  return position;
}

/// For cells with these strides along z, y and x. With a period, the cell is in that slot of a ring of planes.
template <int Rank>
KOKKOS_FORCEINLINE_FUNCTION WindowLayout<Rank> layout_of(AxisOrder order, const Index (&stride)[3], int slot = 0,
                                                         int period = 0) {
  WindowLayout<Rank> layout;
  COBBLE_UNROLL
  for (int i = 0; i < 3; ++i) {
    if (order.axis[i] < 0) continue;
    layout.stride[order.axis[i]] = stride[i];
    layout.slot[order.axis[i]] = i == 0 ? slot : 0;
    layout.period[order.axis[i]] = i == 0 ? period : 0;
  }
  return layout;
}

/// Its call operator reads the cells where they lie, so the functor loads just those that it names, whether or not the
/// compiler knows the offsets. `values` is filled too, by a loop that the compiler drops unless the functor uses it, or
/// the window is small and on a GPU.
template <class T, int Rank, int Radius> struct WindowInPlace : Window<T, Rank, Radius> {
  /// `origin` is the cell itself, or where it has slots, its place in slot 0.
  KOKKOS_FORCEINLINE_FUNCTION WindowInPlace(const T* origin, const WindowLayout<Rank>& layout,
                                            const WindowPosition<Rank>& position, const T* fill = nullptr) {
    constexpr int width = 2 * Radius + 1;
    constexpr int count = Window<T, Rank, Radius>::cells;
    COBBLE_UNROLL_BY(count <= small_window ? count : 1)
    for (int place = 0; place < count; ++place) {
      Index distance = layout.template distance<Radius>(Rank - 1, place % width - Radius);
      if constexpr (Rank > 1) distance += layout.template distance<Radius>(Rank - 2, place / width % width - Radius);
      if constexpr (Rank > 2) distance += layout.template distance<Radius>(0, place / (width * width) - Radius);
      const T* cell = origin + distance;
      if constexpr (WindowLayout<Rank>::template has_shifts<Radius>)
        if (layout.is_filled(place / (width * width), place / width % width, place % width)) cell = fill;
      if constexpr (COBBLE_IS_DEVICE_CODE && count <= small_window) {
        this->values[place] = unshared(*cell, place);
      } else {
        this->values[place] = *cell;
      }
    }
    COBBLE_UNROLL
    for (int axis = 0; axis < Rank; ++axis) this->indices[axis] = position.index[axis];
    this->step_number = position.step;
    this->source.exists = true;
    this->source.origin = origin;
    this->source.fill = fill;
    this->source.layout.filled = layout.filled;
    // One by one, or GCC does not see the constants among them in time, and finds a functor's loops too long to unroll.
    for_each_constant<Rank>([&]<int Axis>() {
      this->source.layout.slot[Axis] = layout.slot[Axis];
      this->source.layout.period[Axis] = layout.period[Axis];
      this->source.layout.stride[Axis] = layout.stride[Axis];
      this->source.layout.shifts[Axis] = layout.shifts[Axis];
    });
  }
};

/// Windows in registers, for the axes of Params.
template <class Params> class GatheredWindows {
  static constexpr int rank = Params::rank;
  static constexpr int radius = Params::radius;
  static constexpr int side = 2 * radius + 1;

public:
  /// Of the neighbours `get(dz, dy, dx)`. The compiler drops those that the functor does not read.
  template <class T, class Get>
  KOKKOS_FORCEINLINE_FUNCTION static Window<T, rank, radius> gathered(Get get, const WindowPosition<rank>& position) {
    constexpr bool is_large = sizeof(T) * Params::window_cells > 16 << 10;
    if constexpr (is_large && !COBBLE_SPLITS_LARGE_OBJECTS && std::default_initializable<T>) {
      return gathered_in_a_loop<T>(get, position);
    } else {
      return gathered<T>(get, position, std::make_integer_sequence<int, Params::window_cells>(),
                         std::make_integer_sequence<int, rank>());
    }
  }

  /// Replaces what lies beyond the boundary of axis I, for the cell `at` along it.
  template <int I, class T>
  KOKKOS_FORCEINLINE_FUNCTION static void apply_boundary(Window<T, rank, radius>& window,
                                                         const StencilAxis<radius>& axis, Index at, const T& fill) {
    if constexpr (Params::order().axis[I] >= 0) {
      const auto is_near = [](Index depth) { return static_cast<std::uint64_t>(depth) < radius; };
      if (axis.applies_boundary[0] && is_near(at)) apply_side<I, 0>(window.values, axis, at, fill);
      if (axis.applies_boundary[1] && is_near(axis.extent - 1 - at))
        apply_side<I, 1>(window.values, axis, axis.extent - 1 - at, fill);
    }
  }

private:
  /// The distance in a window between neighbours along z, y or x.
  KOKKOS_FUNCTION static constexpr int pitch_of(int i) {
    const int axis = Params::order().axis[i];
    return axis == rank - 1 ? 1 : axis == rank - 2 ? side : side * side;
  }

  template <int I> KOKKOS_FUNCTION static constexpr int offset_at(int place) {
    return Params::order().axis[I] < 0 ? 0 : place / pitch_of(I) % side - radius;
  }
  template <int I, int Place> static constexpr int offset_of = offset_at<I>(Place);

  template <class T, class Get>
  KOKKOS_FORCEINLINE_FUNCTION static Window<T, rank, radius> gathered_in_a_loop(Get& get,
                                                                                const WindowPosition<rank>& position) {
    Window<T, rank, radius> window;
    COBBLE_KEEP_ROLLED
    for (int place = 0; place < Params::window_cells; ++place)
      window.values[place] = get(offset_at<0>(place), offset_at<1>(place), offset_at<2>(place));
    for (int axis = 0; axis < rank; ++axis) window.indices[axis] = position.index[axis];
    window.step_number = position.step;
    return window;
  }

  template <class T, class Get, int... Place, int... Axis>
  KOKKOS_FORCEINLINE_FUNCTION static Window<T, rank, radius> gathered(Get& get, const WindowPosition<rank>& position,
                                                                      std::integer_sequence<int, Place...> /*places*/,
                                                                      std::integer_sequence<int, Axis...> /*axes*/) {
    return {{unshared<T>(get(offset_of<0, Place>, offset_of<1, Place>, offset_of<2, Place>), Place)...},
            {position.index[Axis]...},
            position.step};
  }

  /// By comparing and selecting, since a run-time index would take the window out of registers.
  template <int I, int Side, class T>
  KOKKOS_FORCEINLINE_FUNCTION static void apply_side(T* values, const StencilAxis<radius>& axis, Index depth,
                                                     const T& fill) {
    constexpr int pitch = pitch_of(I);
    COBBLE_UNROLL
    for (int reach = 1; reach <= radius; ++reach) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): compared as a byte, nvcc makes a run-time index of it after all.
      const int source = axis.source[Side][radius == 1 ? 0 : depth][reach - 1];
      COBBLE_UNROLL
      for (int line = 0; line < Params::window_cells / side; ++line) {
        T* const middle = values + line / pitch * pitch * side + radius * pitch + line % pitch;
        T value = fill;
        COBBLE_UNROLL
        for (int offset = -radius; offset <= radius; ++offset)
          value = source == offset ? middle[offset * pitch] : value;
        middle[(Side == 0 ? -reach : reach) * pitch] = value;
      }
    }
  }
};

} // namespace cobble::detail
