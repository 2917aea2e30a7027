#pragma once

#include <cobble/reduce/axis/choose.hpp>
#include <cobble/view/checks.hpp>

namespace cobble {

/// Reduces `x` along one axis, counted from the end if negative. `out` has the other axes, in their order, and
/// any element type that the result converts to. An empty axis gives the identity. It does not wait.
template <ExecutionSpace Exec, View X, Reduction Op, View Out>
void reduce_axis(const Exec& exec, const X& x, int axis, const Op& op, const Out& out, const Options& options = {}) {
  using namespace detail;
  constexpr int rank = rank_of<X>;
  static_assert(rank_of<Out> + 1 == rank, "cobble::reduce_axis: the output must have one axis fewer than the input");
  using Value = CheckedValue<Op, Element<X>, Element<Out>>;
  const Call call("reduce_axis", options);
  check_input<Exec>(call.name, x);
  axis = checked_axis(call.name, axis, x);

  const auto input = as_input(x);
  const auto rest = without_axis(input, axis);
  check_extents(call.name, out, rest, x);
  check_output<Exec>(call.name, out, x);
  if (rest.size() == 0) return call.publish_no_kernel("the output is empty");
  reduce_axis_by(
      call, exec,
      AxisParams<Element<X>, Value, Op, Element<Out>>{input.data,
                                                      {input.extent[axis], {input.stride[axis], 0}},
                                                      simplified(paired_axes(rest, as_output(out)), &Offsets::x),
                                                      op,
                                                      data_of(out)});
}

} // namespace cobble
