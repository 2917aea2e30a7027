#pragma once

// Fields whose cells are single elements, or arrays of components that lie any distance apart.

#include <cobble/backend/compiler.hpp>
#include <cobble/view/convert.hpp>
#include <cobble/view/field.hpp>

namespace cobble::detail {

template <class Cell> inline constexpr int components_of = 0;
template <class Cell>
  requires std::same_as<Cell, Kokkos::Array<typename Cell::value_type, Cell::size()>>
inline constexpr int components_of<Cell> = static_cast<int>(Cell::size());

template <class From, class To>
concept CellConvertsTo = (components_of<From> > 0 && components_of<From> == components_of<To> &&
                          ConvertsTo<typename From::value_type, typename To::value_type>) ||
                         (components_of<To> == 0 ? ConvertsTo<From, To> : std::convertible_to<From, To>);

template <class To, class From> KOKKOS_FORCEINLINE_FUNCTION To convert_cell(const From& from) {
  if constexpr (components_of<To> > 0 && !std::convertible_to<From, To>) {
    To to;
    COBBLE_UNROLL
    for (int i = 0; i < components_of<To>; ++i) to[i] = convert<typename To::value_type>(from[i]);
    return to;
  } else {
    return convert<To>(from);
  }
}

/// With N of 0 a cell is one element.
template <class T, int N = 0> struct CellField : Field<T> {
  using Element = std::remove_const_t<T>;
  using Cell = std::conditional_t<N == 0, Element, Kokkos::Array<Element, larger(N, 1)>>;
  using ReadOnly = CellField<const T, N>;
  using Writable = CellField<Element, N>;
  static constexpr int components = N;

  /// In memory that starts at `next`, which moves past it. Each component is dense.
  static CellField dense(std::byte*& next, const Index (&extent)[3]) {
    const Field<T> first = dense_field(reinterpret_cast<T*>(next), extent);
    next += dense_bytes(first.size());
    return {first, first.size()};
  }
  static Index dense_bytes(Index cells) { return round_up(cells * bytes_of<Cell>, 256); }

  [[nodiscard]] ReadOnly read_only() const { return {detail::read_only(*this), component_stride}; }

  /// The offset is worked out in the indices' type.
  template <class I> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* address(I z, I y, I x) const {
    return this->data + (z * static_cast<I>(this->stride[0]) + y * static_cast<I>(this->stride[1]) +
                         x * static_cast<I>(this->stride[2]));
  }

  template <class I> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Cell load(I z, I y, I x) const {
    const T* const first = address(z, y, x);
    if constexpr (N == 0) {
      return *first;
    } else {
      Cell cell;
      COBBLE_UNROLL
      for (int i = 0; i < N; ++i) cell[i] = first[i * component_stride];
      return cell;
    }
  }

  template <class I> KOKKOS_FORCEINLINE_FUNCTION void store(const Cell& cell, I z, I y, I x) const {
    T* const first = address(z, y, x);
    if constexpr (N == 0) {
      *first = cell;
    } else {
      COBBLE_UNROLL
      for (int i = 0; i < N; ++i) first[i * component_stride] = cell[i];
    }
  }

  Index component_stride = 0;
};

} // namespace cobble::detail
