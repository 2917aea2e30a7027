#pragma once

// The views that a stencil reads and writes.

#include <cobble/stencil/cell_field.hpp>
#include <cobble/view/checks.hpp>
#include <cobble/view/tuple.hpp>

namespace cobble {

/// A view as a stencil takes it; see `components` and `centre`.
template <View V, int Components = 0, bool Windowed = true> struct StencilField {
  /// An element, or an array of the components.
  using Cell = typename detail::CellField<detail::Element<V>, Components>::Cell;
  static constexpr int rank = detail::rank_of<V> - (Components > 0 ? 1 : 0); ///< That of the grid.
  static constexpr int components = Components;                              ///< In a cell, or 0 if it is one element.
  static constexpr bool is_windowed = Windowed;                              ///< False for a `centre`.

  V view;                 ///< Its elements.
  int component_axis = 0; ///< The axis of the view that is one cell.
};

namespace detail {

template <View V> StencilField<V> stencil_field(const V& view) { return {view}; }
template <View V, int N, bool Windowed> auto stencil_field(const StencilField<V, N, Windowed>& field) { return field; }

/// The field's first component, with the extents of its cells.
template <View V, int N, bool Windowed> auto first_component(const StencilField<V, N, Windowed>& field) {
  if constexpr (N == 0) {
    return as_output(field.view);
  } else {
    return without_axis(as_output(field.view), field.component_axis);
  }
}

} // namespace detail

/// A view, or the result of `components` or `centre`.
template <class T>
concept AnyStencilField = requires(const T& field) { detail::stencil_field(field); };

/// A field whose cell is all N elements along `axis`, as a `Kokkos::Array`.
template <int N, View V, std::integral Axis>
  requires(N > 0)
StencilField<V, N> components(const V& view, Axis axis) {
  const int checked = detail::checked_axis("components", axis, view);
  if (const Index found = detail::as_input(view).extent[checked]; found != N)
    detail::fail("components", "axis ", checked, " of ", detail::named(view), " has ", found, " elements, not ", N);
  return {view, checked};
}

/// An input of which the functor gets the cell itself, and no window.
template <AnyStencilField Field> auto centre(const Field& input) {
  const auto field = detail::stencil_field(input);
  return StencilField<decltype(field.view), decltype(field)::components, false>{field.view, field.component_axis};
}

/// The result of `inputs`.
template <class... Fields> struct Inputs : detail::Tuple<Fields...> {};

/// The result of `outputs`.
template <class... Fields> struct Outputs : detail::Tuple<Fields...> {};

/// The fields that a stencil reads, in the order of its functor's arguments.
template <AnyStencilField... Fields> auto inputs(const Fields&... fields) {
  return Inputs<decltype(detail::stencil_field(fields))...>{{{detail::stencil_field(fields)}...}};
}

/// The fields that a stencil writes, in the order of its functor's results.
template <AnyStencilField... Fields> auto outputs(const Fields&... fields) {
  return Outputs<decltype(detail::stencil_field(fields))...>{{{detail::stencil_field(fields)}...}};
}

} // namespace cobble
