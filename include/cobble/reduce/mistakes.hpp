#pragma once

#include <cobble/team/index_box.hpp>
#include <cobble/team/operators.hpp>
#include <cobble/view/mistakes.hpp>

namespace cobble {

namespace detail {

template <class Op>
concept NoReduction = !Reduction<Op> && !View<Op>;

template <class Op> constexpr auto refuse_reduction() {
  static_assert(never<Op>,
                "cobble: the reduction comes before any function, and is cobble::Sum{}, Product{}, Min{}, Max{} "
                "or a functor with const identity() and call operator");
}

} // namespace detail

// For a call that is given an `interior`, which has no elements.
#define COBBLE_NEEDS_ELEMENTS(call)                                                                                    \
  COBBLE_NEEDS_EXECUTION_SPACE(call)                                                                                   \
  template <ExecutionSpace Exec, int Rank, class... Rest>                                                              \
  auto call(const Exec& /*exec*/, const IndexBox<Rank>& /*indices*/, const Rest&... /*rest*/) {                        \
    static_assert(detail::never<Exec>,                                                                                 \
                  "cobble::" #call ": an interior is only indices; give a Kokkos::subview, or use reduce_each_index"); \
  }

COBBLE_NEEDS_ELEMENTS(sum)
COBBLE_NEEDS_ELEMENTS(exact_sum)
COBBLE_NEEDS_ELEMENTS(dot)
COBBLE_NEEDS_ELEMENTS(norm2)
COBBLE_NEEDS_ELEMENTS(argmin)
COBBLE_NEEDS_ELEMENTS(argmax)
COBBLE_NEEDS_ELEMENTS(reduce)
COBBLE_NEEDS_ELEMENTS(transform_reduce)
COBBLE_NEEDS_EXECUTION_SPACE(reduce_each_index)
COBBLE_NEEDS_EXECUTION_SPACE(reduce_axis)
COBBLE_NEEDS_EXECUTION_SPACE(segmented_reduce)

/// Says that `op` is no reduction.
template <ExecutionSpace Exec, View X, detail::NoReduction Op, class... Rest>
auto reduce(const Exec& /*exec*/, const X& /*x*/, const Op& /*op*/, const Rest&... /*rest*/) {
  return detail::refuse_reduction<Op>();
}

/// Says that `op` is no reduction.
template <ExecutionSpace Exec, View X, detail::NoReduction Op, class... Rest>
auto transform_reduce(const Exec& /*exec*/, const X& /*x*/, const Op& /*op*/, const Rest&... /*rest*/) {
  return detail::refuse_reduction<Op>();
}

/// Says that `op` is no reduction.
template <ExecutionSpace Exec, View X, View Y, detail::NoReduction Op, class... Rest>
auto transform_reduce(const Exec& /*exec*/, const X& /*x*/, const Y& /*y*/, const Op& /*op*/, const Rest&... /*rest*/) {
  return detail::refuse_reduction<Op>();
}

} // namespace cobble
