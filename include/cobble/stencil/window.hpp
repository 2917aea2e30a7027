#pragma once

#include <cobble/backend/compiler.hpp>
#include <cobble/base/index.hpp>
#include <cobble/view/concepts.hpp>

#include <cstdint>

namespace cobble {

namespace detail {

/// A GPU's compiler unrolls a functor's loops over so many cells, and then keeps just those that it reads, in
/// registers.
inline constexpr int small_window = 125;

/// What a boundary adds to each offset along one axis, in a few bits each. A compiler unrolls a functor's loops in time
/// to share its loads only if the way to a cell is this short, and has no branch or table.
struct OffsetShifts {
  static constexpr int radius = 4;
  static constexpr int bits = 7;

  static std::uint64_t word_for(int offset, int shift) {
    return static_cast<std::uint64_t>(shift) << (64 - bits) >> bits * (radius + offset);
  }
  KOKKOS_FORCEINLINE_FUNCTION static int shift_in(std::uint64_t word, int offset) {
    return offset == 0 ? 0
                       : static_cast<int>(static_cast<std::int64_t>(word << bits * (radius + offset)) >> (64 - bits));
  }
};

/// How the cells around one lie in memory, by the functor's axes. An axis with a period is a circular buffer, in
/// which the cell's slot is counted on from that of the window's first plane, so that offsets wrap only at the end.
template <int Rank> struct WindowLayout {
  template <int Radius> static constexpr bool has_shifts = Rank == 3 && Radius > 2 && Radius <= OffsetShifts::radius;

  template <int Radius> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index distance(int axis, int offset) const {
    if constexpr (has_shifts<Radius>) offset += OffsetShifts::shift_in(shifts[axis], offset);
    const int place = slot[axis] + offset;
    return (place - (period[axis] & -int{place >= period[axis]})) * stride[axis];
  }

  /// For a place in the window along each axis.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_filled(int i, int j, int k) const {
    return (filled & (1U << i | 1U << (fill_bits + j) | 1U << (2 * fill_bits + k))) != 0;
  }

  static constexpr int fill_bits = 2 * OffsetShifts::radius + 1;
  int slot[Rank] = {};
  int period[Rank] = {};
  Index stride[Rank] = {};
  std::uint64_t shifts[Rank] = {};
  unsigned filled = 0; ///< For each axis, a bit for each place at which the fill stands.
};

/// Where a window's cells can be read in place. A copy of the window has only its own values, which it may change.
template <class T, int Rank> struct WindowSource {
  WindowSource() = default;
  KOKKOS_FORCEINLINE_FUNCTION WindowSource(const WindowSource& /*other*/) {}
  KOKKOS_FORCEINLINE_FUNCTION WindowSource& operator=(const WindowSource& /*other*/) { // NOLINT(*-self-assignment)
    exists = false;
    return *this;
  }

  bool exists = false;
  const T* origin = nullptr;
  const T* fill = nullptr;
  WindowLayout<Rank> layout;
};

} // namespace detail

/// A cell and its neighbours, as a stencil's functor gets them. Those that the functor does not read cost nothing.
template <class T, int Rank, int Radius = 1> struct Window {
  static_assert(Rank >= 1 && Rank <= 3 && Radius >= 1,
                "cobble::Window: the rank must be 1 to 3, and the radius at least 1");
  static constexpr int side = 2 * Radius + 1;                                        ///< The cells along an axis.
  static constexpr int cells = side * (Rank > 1 ? side : 1) * (Rank > 2 ? side : 1); ///< All its cells.

  /// The value at these offsets from the cell, each from -Radius to Radius.
  template <std::integral... Offsets> KOKKOS_FORCEINLINE_FUNCTION const T& operator()(Offsets... offsets) const {
    static_assert(sizeof...(Offsets) == Rank, "cobble::Window: give one offset for each axis");
    // These tests cost nothing where the compiler knows the offsets.
    if (((static_cast<unsigned>(offsets) + Radius > 2 * Radius) || ...))
      detail::abort_kernel("cobble::Window: an offset is beyond the radius; use stencil<R> and Window<T, Rank, R>");
    if ((!COBBLE_IS_DEVICE_CODE || cells > detail::small_window) && source.exists)
      return in_place(std::make_integer_sequence<int, Rank>(), static_cast<int>(offsets)...);
    int place = 0;
    ((place = place * side + static_cast<int>(offsets) + Radius), ...);
    return values[place];
  }

  /// The cell's index in the input. It is always that of a cell which the call updates, and so never in a fixed border.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index index(int axis) const { return indices[axis]; }

  /// Which of the call's steps this is, from 0.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index step() const { return step_number; }

  T values[cells];     ///< In row-major order.
  Index indices[Rank]; ///< What `index(axis)` gives.
  /// @private
  Index step_number = 0;
  /// @private
  detail::WindowSource<T, Rank> source = {};

private:
  template <int... Axis, class... Offsets>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T& in_place(std::integer_sequence<int, Axis...> /*axes*/,
                                                              Offsets... offsets) const {
    const T* const cell = source.origin + (source.layout.template distance<Radius>(Axis, offsets) + ...);
    if constexpr (detail::WindowLayout<Rank>::template has_shifts<Radius>)
      return *(source.layout.is_filled(Radius + offsets...) ? source.fill : cell);
    return *cell;
  }
};

} // namespace cobble
