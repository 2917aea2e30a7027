#pragma once

#include <cobble/stencil/fields.hpp>
#include <cobble/stencil/options.hpp>

namespace cobble::detail {

/// The cells that one side of an axis loses.
inline Index lost_cells(Boundary mode, Index extent, int radius, Index steps) {
  return mode == Boundary::valid ? std::min(extent, std::min(steps, extent) * radius) : 0;
}

/// Whether output K can be the next step's input K.
template <int K, class Ins, class Outs>
concept FeedsBack = K < Ins::size && std::same_as<typename ItemOf<K, Ins>::Cell, typename ItemOf<K, Outs>::Cell> &&
                    ItemOf<K, Ins>::components == ItemOf<K, Outs>::components;

template <class Field, class Source, class T>
void check_cells(const char* call, const Field& field, const Strided<T, Field::rank>& wanted, const Source& source) {
  const auto found = first_component(field);
  if (!std::equal(found.extent, found.extent + Field::rank, wanted.extent))
    fail(call, Field::components > 0 ? "the cells of " : "", named(field.view), " must be ", extents_text(wanted),
         " to go with ", named(source.view));
}

template <class Out, class In> bool is_same_field(const Out& out, const In& in) {
  if constexpr (std::same_as<typename Out::Cell, typename In::Cell> && Out::components == In::components) {
    const auto to = as_input(out.view);
    const auto from = as_input(in.view);
    for (std::size_t axis = 0; axis < std::size(to.extent); ++axis)
      if (to.extent[axis] != from.extent[axis] || (to.extent[axis] > 1 && to.stride[axis] != from.stride[axis]))
        return false;
    return to.data == from.data && out.component_axis == in.component_axis;
  }
  return false;
}

template <class Out, class In> void check_overlap(const char* call, const Out& out, const In& in, Index steps) {
  if (In::is_windowed || !is_same_field(out, in)) return check_disjoint(call, out.view, in.view);
  if (steps != 1) fail(call, "the output ", named(out.view), " can be an input only for one step, not ", steps);
}

/// The extents of the outputs.
template <int Radius, class In, class Options>
auto checked_extents(const char* call, const In& in, const Options& options) {
  options.boundary.check(call, In::rank);
  if (options.steps < 0) fail(call, "the steps cannot be ", options.steps);
  auto wanted = first_component(in);
  for (int axis = 0; axis < In::rank; ++axis) {
    const auto [low, high] = options.boundary[axis];
    if ((low == Boundary::wrap) != (high == Boundary::wrap))
      fail(call, "axis ", axis, " must wrap on both sides or on neither");
    Index& extent = wanted.extent[axis];
    extent = std::max<Index>(
        extent - lost_cells(low, extent, Radius, options.steps) - lost_cells(high, extent, Radius, options.steps), 0);
  }
  return wanted;
}

template <class Exec, int Radius, class Ins, class Outs, class Options>
void check_stencil(const char* call, const Ins& ins, const Outs& outs, const Options& options) {
  const auto& first = item<0>(ins);
  const auto wanted = checked_extents<Radius>(call, first, options);
  bool fills = false;
  for (int axis = 0; axis < ItemOf<0, Ins>::rank; ++axis)
    fills =
        fills || options.boundary[axis].low == Boundary::constant || options.boundary[axis].high == Boundary::constant;

  for_each_constant<Ins::size>([&]<int K>() {
    const auto& in = item<K>(ins);
    check_input<Exec>(call, in.view);
    check_cells(call, in, first_component(first), first);
    if (fills && in.is_windowed && !item<K>(options.fill.cells))
      fail(call, "the cells of ", named(in.view), " cannot be made from a number; give a whole cell as the fill");
  });
  for_each_constant<Outs::size>([&]<int K>() {
    const auto& out = item<K>(outs);
    check_cells(call, out, wanted, first);
    check_output<Exec>(call, out.view);
    if (options.steps != 1 && !FeedsBack<K, Ins, Outs>)
      fail(call, "for ", options.steps, " steps the output ", named(out.view), " needs an input ", K,
           " with cells of its type");
    for_each_constant<Ins::size>([&]<int I>() { check_overlap(call, out, item<I>(ins), options.steps); });
    for_each_constant<K>([&]<int I>() { check_apart(call, item<I>(outs).view, out.view); });
  });
}

} // namespace cobble::detail
