#pragma once

#include <cobble/stencil/fill.hpp>
#include <cobble/stencil/filter/border.hpp>
#include <cobble/stencil/step/choose.hpp>
#include <cobble/view/checks.hpp>
#include <cobble/view/mistakes.hpp>

namespace cobble {

/// Fields keep this order.
template <class FillType> struct BasicStencilOptions {
  Path path = Path::automatic;
  Boundaries boundary = Boundary::fixed;
  FillType fill = {}; ///< For Boundary::constant.
  Index steps = 1;
  Report* report = nullptr;
};

/// Options to keep in a variable, for any cells. Those written in a call take a `Fill` of its cells.
using StencilOptions = BasicStencilOptions<double>;

namespace detail {

/// The cells that one side of an axis loses.
inline Index lost_cells(Boundary mode, Index extent, int radius, Index steps) {
  return mode == Boundary::valid ? std::min(extent, std::min(steps, extent) * radius) : 0;
}

template <class Exec, int Radius, View In, View Out, class T>
void check_stencil(const char* call, const In& in, const Out& out, const BasicStencilOptions<Fill<T>>& options) {
  check_input<Exec>(call, in);
  options.boundary.check(call, rank_of<In>);
  if (options.steps < 0) fail(call, "the steps cannot be ", options.steps);
  auto wanted = as_input(in);
  for (int axis = 0; axis < rank_of<In>; ++axis) {
    const auto [low, high] = options.boundary[axis];
    if ((low == Boundary::wrap) != (high == Boundary::wrap))
      fail(call, "axis ", axis, " must wrap on both sides or on neither");
    if ((low == Boundary::constant || high == Boundary::constant) && !options.fill.cell())
      fail(call, "the cells of ", named(in), " cannot be made from a number; give a whole cell as the fill");
    Index& extent = wanted.extent[axis];
    extent = std::max<Index>(
        extent - lost_cells(low, extent, Radius, options.steps) - lost_cells(high, extent, Radius, options.steps), 0);
  }
  check_extents(call, out, wanted, in);
  check_output<Exec>(call, out, in);
}

template <int Radius, bool Reversed, class Exec, class T, int Rank, class F>
void stencil_in_order(const Call& call, const Exec& exec, const Strided<const T, Rank>& in, const Strided<T, Rank>& out,
                      const F& f, const BasicStencilOptions<Fill<T>>& options) {
  using Params = StencilParams<T, Rank, Radius, Reversed, F>;
  const AxisOrder order{{Params::axis_of(0), Params::axis_of(1), Params::axis_of(2)}};
  Params params{order(in), order(out), {}, 0, {}, options.fill.cell().value_or(T{}), f};
  for (int i = 0; i < 3; ++i) {
    if (order.axis[i] < 0) continue;
    const Sides sides = options.boundary[order.axis[i]];
    params.axes[i] = StencilAxis<Radius>(params.in.extent[i], sides);
    params.dropped[i] = lost_cells(sides.low, params.in.extent[i], Radius, options.steps);
  }
  if (options.steps > 0 && std::ranges::all_of(params.axes, &StencilAxis<Radius>::has_free_cells))
    return run_stencil(call, exec, params, options.steps);
  for (int i = 0; i < 3; ++i) params.in = slab(params.in, i, params.dropped[i], params.out.extent[i]);
  copy_slab(exec, params.in, params.out);
  call.publish_no_kernel(options.steps > 0 ? "the fixed border covers the output"
                                           : "no steps, so the input was copied");
}

} // namespace detail

/// Sets each cell of `out` to `f(window)`, with a `const Window<T, Rank, Radius>&` around that cell of `in`, and
/// repeats that `steps` times. `f` must be pure: it may run more than once for a cell, and its results for windows
/// at a tile's edge, which hold other cells, are dropped. `in` is left as it is. It does not wait.
template <int Radius = 1, ExecutionSpace Exec, View In, View Out, class F,
          std::convertible_to<Fill<detail::Element<In>>> FillType = Fill<detail::Element<In>>>
void stencil(const Exec& exec, const In& in, const Out& out, const F& f,
             const BasicStencilOptions<FillType>& given = {}) {
  using namespace detail;
  using T = Element<In>;
  constexpr int rank = rank_of<In>;
  static_assert(rank >= 1 && rank <= 3 && rank_of<Out> == rank,
                "cobble::stencil: both views must have one rank, from 1 to 3");
  static_assert(std::same_as<Element<Out>, T>, "cobble::stencil: both views must have the same element type");
  static_assert(std::is_invocable_v<const F&, const Window<T, rank, Radius>&>,
                "cobble::stencil: the functor must take a const cobble::Window<T, Rank, Radius>& with the views' type "
                "and rank, and the call's radius");
  const BasicStencilOptions<Fill<T>> options{given.path, given.boundary, given.fill, given.steps, given.report};
  const Call call("stencil", options);
  check_stencil<Exec, Radius>(call.name, in, out, options);
  const auto to = as_output(out);
  if (to.size() == 0) return call.publish_no_kernel("the output is empty");

  // Only a strided view needs the kernels for both orders.
  using Layout = typename Out::array_layout;
  if constexpr (rank > 1 && std::same_as<Layout, Kokkos::LayoutStride>) {
    if (to.stride[0] < to.stride[rank - 1])
      return stencil_in_order<Radius, true>(call, exec, as_input(in), to, f, options);
  }
  stencil_in_order<Radius, (rank > 1 && std::same_as<Layout, Kokkos::LayoutLeft>)>(call, exec, as_input(in), to, f,
                                                                                   options);
}

COBBLE_NEEDS_EXECUTION_SPACE(stencil)

} // namespace cobble
