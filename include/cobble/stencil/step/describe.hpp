#pragma once

// Turns a stencil's checked arguments into its parameters.

#include <cobble/stencil/step/checks.hpp>
#include <cobble/stencil/step/params.hpp>

namespace cobble::detail {

template <class Field> auto cell_field(const Field& field, const AxisOrder& order) {
  const Index step = Field::components > 0 ? as_input(field.view).stride[field.component_axis] : 0;
  return CellField<typename decltype(field.view)::value_type, Field::components>{order(first_component(field)), step};
}

template <int Radius, bool Reversed, class... In, class... Out, class F, class Options>
auto stencil_params(const Inputs<In...>& ins, const Outputs<Out...>& outs, const F& f, const Options& options) {
  constexpr unsigned windowed = [] {
    unsigned bits = 0;
    int number = 0;
    for (const bool is_windowed : {In::is_windowed...}) bits |= (is_windowed ? 1U : 0U) << number++;
    return bits;
  }();
  using Params = StencilParams<std::max({In::rank...}), Radius, Reversed, windowed,
                               Tuple<CellField<const Element<decltype(In::view)>, In::components>...>,
                               Tuple<CellField<Element<decltype(Out::view)>, Out::components>...>, F>;
  constexpr AxisOrder order = Params::order();
  Params params{.in = tuple_from<sizeof...(In)>([&]<int K>() { return cell_field(item<K>(ins), order).read_only(); }),
                .out = tuple_from<sizeof...(Out)>([&]<int K>() { return cell_field(item<K>(outs), order); }),
                .fill = tuple_from<sizeof...(In)>([&]<int K>() {
                  return item<K>(options.fill.cells).value_or(typename ItemOf<K, Inputs<In...>>::Cell{});
                }),
                .f = f};
  for (int i = 0; i < 3; ++i) {
    if (order.axis[i] < 0) continue;
    const Sides sides = options.boundary[order.axis[i]];
    const Index extent = item<0>(params.in).extent[i];
    params.axes[i] = StencilAxis<Radius>(extent, sides);
    params.dropped[i] = lost_cells(sides.low, extent, Radius, options.steps);
  }
  return params;
}

/// Whether the first axis of the first output is its fastest.
template <class Outs> bool is_reversed(const Outs& outs) {
  using Out = ItemOf<0, Outs>;
  using Layout = LayoutOf<decltype(Out::view)>;
  const auto to = first_component(item<0>(outs));
  return Out::rank > 1 && (std::same_as<Layout, Kokkos::LayoutStride> ? to.stride[0] < to.stride[Out::rank - 1]
                                                                      : std::same_as<Layout, Kokkos::LayoutLeft>);
}

/// Calls `use(params)`. Only a strided view needs the kernels for both orders, and only for it `reversed` counts.
template <int Radius, class Ins, class Outs, class F, class Options, class Use>
void with_stencil_params(const Ins& ins, const Outs& outs, const F& f, const Options& options,
                         [[maybe_unused]] bool reversed, Use use) {
  using Out = ItemOf<0, Outs>;
  using Layout = LayoutOf<decltype(Out::view)>;
  if constexpr (Out::rank > 1 && std::same_as<Layout, Kokkos::LayoutStride>) {
    if (reversed) return use(stencil_params<Radius, true>(ins, outs, f, options));
  }
  use(stencil_params<Radius, (Out::rank > 1 && std::same_as<Layout, Kokkos::LayoutLeft>)>(ins, outs, f, options));
}

} // namespace cobble::detail
