#pragma once

// Whole-view reductions by an operator. Each call either waits and returns the result, or writes it to a
// rank-0 view and does not wait.

#include <cobble/reduce/whole.hpp>

namespace cobble {

/// Reduces all elements of `x` by `op`. An empty view gives the identity.
template <ExecutionSpace Exec, View X, Reduction Op>
auto reduce(const Exec& exec, const X& x, const Op& op, const Options& options = {}) {
  using T = detail::Element<X>;
  return detail::await_value<detail::ResultOf<Op, T>>({"reduce", options}, exec, [&](const auto& call, auto* result) {
    detail::reduce_one_view(call, exec, x, detail::recipe_for<T>(op), result);
  });
}

/// The same to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, Reduction Op, View Out>
void reduce(const Exec& exec, const X& x, const Op& op, const Out& result, const Options& options = {}) {
  const detail::Call call("reduce", options);
  detail::reduce_one_view(call, exec, x, detail::recipe_for<detail::Element<X>>(op),
                          detail::checked_result<Exec>(call, result, x));
}

/// The sum of all elements. Halves add in float, and integers in 64 bits.
template <ExecutionSpace Exec, View X> auto sum(const Exec& exec, const X& x, const Options& options = {}) {
  using T = detail::Element<X>;
  return detail::await_value<detail::Widened<T>>({"sum", options}, exec, [&](const auto& call, auto* result) {
    detail::reduce_one_view(call, exec, x, detail::recipe_for<T>(Sum{}), result);
  });
}

/// The same to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, View Out>
void sum(const Exec& exec, const X& x, const Out& result, const Options& options = {}) {
  const detail::Call call("sum", options);
  detail::reduce_one_view(call, exec, x, detail::recipe_for<detail::Element<X>>(Sum{}),
                          detail::checked_result<Exec>(call, result, x));
}

} // namespace cobble
