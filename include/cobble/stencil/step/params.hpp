#pragma once

#include <cobble/model/tuning/problems.hpp>
#include <cobble/stencil/step/axis.hpp>
#include <cobble/stencil/window.hpp>
#include <cobble/team/run.hpp>
#include <cobble/view/convert.hpp>

#include <utility>

namespace cobble::detail {

/// `steps` steps of a stencil in one pass over memory. Rank 2 has the axes z and x, and rank 1 only x. If Reversed, x
/// is the functor's first axis, and not its last.
template <class Cell, int Rank, int Radius, bool Reversed, class F> struct StencilParams {
  using T = Cell;
  using Neighbours = Window<T, Rank, Radius>;
  static constexpr int rank = Rank;
  static constexpr int radius = Radius;
  static constexpr int radius_y = Rank == 3 ? Radius : 0;
  static constexpr int radius_z = Rank > 1 ? Radius : 0;

  /// The functor's axis for each of z, y and x, or -1.
  KOKKOS_FUNCTION static constexpr int axis_of(int i) {
    if (i == 1) return Rank == 3 ? 1 : -1;
    if (i == 0 && Rank == 1) return -1;
    return (i == 2) == Reversed ? 0 : Rank - 1;
  }

  [[nodiscard]] bool applies_boundary() const {
    return std::any_of(axes, axes + 3,
                       [](const auto& axis) { return axis.applies_boundary[0] || axis.applies_boundary[1]; });
  }

  /// The functor's result for a cell whose neighbours are `get(dz, dy, dx)`. Unless Inside, it may be a halo's.
  template <bool AppliesBoundary, bool Inside, class Get>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T stepped(Get get, Index z, Index y, Index x) const {
    Neighbours window = gathered(get, std::make_integer_sequence<int, Neighbours::cells>{});
    place<0, AppliesBoundary, Inside>(window, z);
    place<1, AppliesBoundary, Inside>(window, y);
    place<2, AppliesBoundary, Inside>(window, x);
    return convert<T>(f(static_cast<const Neighbours&>(window)));
  }

  /// For a kernel whose tiles load `loaded` cells in all. Tiles side by side run together and share their halos in the
  /// last cache, but each of the `segments` along z brings its own from memory.
  [[nodiscard]] Choice choice(const char* kernel, const char* reason, const Index (&tile)[3], double loaded,
                              Index segments) const {
    const double written = bytes_in<T>(out.size());
    const double planes = real(out.extent[0] + (segments - 1) * 2 * radius_z * steps);
    return {.kernel = kernel,
            .reason = reason,
            .tile = {tile[0], tile[1], tile[2]},
            .traffic_bytes = written + loaded * bytes_in<T>(1),
            .memory_traffic_bytes = written * (1 + planes / real(out.extent[0]))};
  }

  Field<const T> in;
  Field<T> out;
  Index dropped[3]; ///< The domain's cells before the output's first.
  int steps;
  StencilAxis<Radius> axes[3];
  T fill;
  F f;

private:
  static constexpr int side = Neighbours::side;

  /// The distance in a window between neighbours along z, y or x.
  KOKKOS_FUNCTION static constexpr int pitch_of(int i) {
    return axis_of(i) == Rank - 1 ? 1 : axis_of(i) == Rank - 2 ? side : side * side;
  }

  KOKKOS_FUNCTION static constexpr int offset_of(int i, int place) {
    return axis_of(i) < 0 ? 0 : place / pitch_of(i) % side - Radius;
  }

  template <class Get, int... Place>
  KOKKOS_FORCEINLINE_FUNCTION static Neighbours gathered(Get get, std::integer_sequence<int, Place...> /*places*/) {
    return {{get(offset_of(0, Place), offset_of(1, Place), offset_of(2, Place))...}, {}};
  }

  template <int I, bool AppliesBoundary, bool Inside>
  KOKKOS_FORCEINLINE_FUNCTION void place(Neighbours& window, [[maybe_unused]] Index at) const {
    if constexpr (axis_of(I) >= 0) {
      window.indices[axis_of(I)] = Inside ? at : axes[I].visible(at);
      if constexpr (AppliesBoundary) {
        const auto is_near = [](Index depth) { return static_cast<std::uint64_t>(depth) < Radius; };
        if (axes[I].applies_boundary[0] && is_near(at)) apply_boundary<I, 0>(window, at);
        if (axes[I].applies_boundary[1] && is_near(axes[I].extent - 1 - at))
          apply_boundary<I, 1>(window, axes[I].extent - 1 - at);
      }
    }
  }

  /// By comparing and selecting, since a run-time index would take the window out of registers.
  template <int I, int Side> KOKKOS_FORCEINLINE_FUNCTION void apply_boundary(Neighbours& window, Index depth) const {
    constexpr int pitch = pitch_of(I);
    COBBLE_UNROLL
    for (int reach = 1; reach <= Radius; ++reach) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): compared as a byte, nvcc makes a run-time index of it after all.
      const int source = axes[I].source[Side][Radius == 1 ? 0 : depth][reach - 1];
      COBBLE_UNROLL
      for (int line = 0; line < Neighbours::cells / side; ++line) {
        T* const middle = window.values + line / pitch * pitch * side + Radius * pitch + line % pitch;
        T value = fill;
        COBBLE_UNROLL
        for (int offset = -Radius; offset <= Radius; ++offset)
          value = source == offset ? middle[offset * pitch] : value;
        middle[(Side == 0 ? -reach : reach) * pitch] = value;
      }
    }
  }
};

} // namespace cobble::detail
