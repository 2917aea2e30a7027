#pragma once

// Changes of layout. They convert the element type as they go, and do not wait for the device.

#include <cobble/layout/choose.hpp>
#include <cobble/view/checks.hpp>

namespace cobble {

/// `b(j, i) = a(i, j)`.
template <ExecutionSpace Exec, View A, View B>
void transpose(const Exec& exec, const A& a, const B& b, const Options& options = {}) {
  static_assert(detail::rank_of<A> == 2 && detail::rank_of<B> == 2, "cobble::transpose: both views must have rank 2");
  const detail::Call call("transpose", options);
  const auto from = detail::flipped(detail::as_input(a));
  detail::check_input<Exec>(call.name, a);
  detail::check_extents(call.name, b, from, a);
  detail::check_output<Exec>(call.name, b, a);
  detail::copy_elements(call, exec, from, detail::as_output(b));
}

} // namespace cobble
