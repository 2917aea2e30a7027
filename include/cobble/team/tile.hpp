#pragma once

#include <cobble/team/team.hpp>

namespace cobble {

namespace detail {

struct Place {
  int row = 0;
  int col = 0;
};

/// A row length that is an odd number of accesses, so that a column's elements fall in different banks.
constexpr int padded_pitch(int cols, int width, int element_bytes) {
  const int bank_elements = 4 % element_bytes == 0 ? 4 / element_bytes : 1;
  const int step = width > bank_elements ? width : bank_elements;
  return ((cols + step - 1) / step | 1) * step;
}

} // namespace detail

/// A Rows x Cols matrix in the team's scratch, padded so that neither a row nor a column has bank
/// conflicts. Rows start on multiples of Width elements, for reading so many at once. Copies share elements.
template <class T, int Rows, int Cols, int Width = 1> class Tile {
  static_assert(Rows > 0 && Cols > 0 && Width > 0, "cobble::Tile: the extents and width must be positive");

public:
  using value_type = T;               ///< That of an element.
  static constexpr int rows = Rows;   ///< Its height.
  static constexpr int cols = Cols;   ///< Its width.
  static constexpr int width = Width; ///< Rows start on multiples of so many elements.
  /// The elements from one row to the next.
  static constexpr int pitch = detail::padded_pitch(Cols, Width, sizeof(T));
  static constexpr Index bytes = scratch_bytes<T>(Index{Rows} * pitch); ///< The scratch that it takes.

  /// All threads construct the same tiles in the same order. It does not synchronise.
  template <AnyTeam Team>
  KOKKOS_FUNCTION explicit Tile(const Team& team) : data_(team.template scratch<T>(Index{Rows} * pitch)) {}

  /// A tile over `bytes` of scratch that was taken some other way.
  KOKKOS_FUNCTION explicit Tile(T* memory) : data_(memory) {}

  /// An element.
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int row, int col) const { return data_[row * pitch + col]; }

private:
  T* data_;
};

namespace detail {
template <class T> inline constexpr bool is_padded = false;
template <class T, int Rows, int Cols, int Width> inline constexpr bool is_padded<Tile<T, Rows, Cols, Width>> = true;
} // namespace detail

/// A matrix in scratch: `rows`, `cols`, `value_type` and a reference to each element.
template <class T>
concept AnyTile = requires(const T& tile) {
  T::rows + T::cols;
  { tile(0, 0) } -> std::same_as<typename T::value_type&>;
};

/// The result of `transposed`.
template <AnyTile Base> struct TransposedTile {
  using value_type = typename Base::value_type; ///< That of an element.
  static constexpr int rows = Base::cols;       ///< Its height.
  static constexpr int cols = Base::rows;       ///< Its width.

  /// The base's element (col, row).
  KOKKOS_FORCEINLINE_FUNCTION value_type& operator()(int row, int col) const { return base(col, row); }

  Base base; ///< The tile whose elements it shares.
};

/// The same elements with rows and columns exchanged. Nothing is moved.
template <AnyTile Base> KOKKOS_FUNCTION TransposedTile<Base> transposed(const Base& tile) { return {tile}; }

} // namespace cobble
