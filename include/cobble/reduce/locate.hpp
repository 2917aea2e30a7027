#pragma once

// The least or greatest element, and where it is. NaN wins, and ties go to the lowest row-major index.
// Each call either waits and returns a Located, or writes it to a rank-0 view and does not wait.

#include <cobble/reduce/whole.hpp>

namespace cobble {

/// An element and its position.
template <class T> struct Located {
  T value;     ///< The element.
  Index index; ///< Counted in row-major order, whatever the view's layout.
};

namespace detail {

template <Extremum Order, class T> struct Leader {
  [[nodiscard]] KOKKOS_FUNCTION Located<T> identity() const {
    return {Order::template identity<T>(), Limits<Index>::top};
  }

  KOKKOS_FORCEINLINE_FUNCTION Located<T> operator()(const Located<T>& a, const Located<T>& b) const {
    return a.index < b.index ? in_order(a, b) : in_order(b, a);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Located<T> in_order(const Located<T>& first, const Located<T>& second) {
    const bool holds = std::same_as<Order, Min> ? first.value <= second.value : first.value >= second.value;
    return holds || is_nan(first.value) ? first : second;
  }

  /// Values alone can be compared by vectors. So it finds the leading block by them, and only then the place in it.
  template <class Source> KOKKOS_FUNCTION static Located<T> fold_host_run(const Source& source, const Run& run) {
    constexpr Index block = 1024;
    const auto* const elements = &source.x[run.start.x];
    const auto value_at = [&](Index i) { return convert<T>(elements[i * run.stride.x]); };
    Located<T> best{value_at(0), 0};
    for (Index i = 0; i < run.count; i += block)
      best = in_order(
          best, {fold_run<T>(Order{}, elements + i * run.stride.x, run.stride.x, smaller(block, run.count - i)), i});
    Index i = best.index;
    while (i + 1 < run.count && value_at(i) != best.value && !is_nan(value_at(i))) ++i;
    return {value_at(i), run.start.y + i * run.stride.y};
  }
};

/// Pairs an element with its position, or changes a pair's type.
template <class To> struct Locate {
  template <class T> KOKKOS_FORCEINLINE_FUNCTION Located<To> operator()(const T& value, Index position) const {
    return {convert<To>(value), position};
  }
  template <class T> KOKKOS_FUNCTION Located<To> operator()(const Located<T>& found) const {
    return (*this)(found.value, found.index);
  }
};

template <Extremum Order, class Exec, View X, class Out>
void locate(const Call& call, const Exec& exec, const X& x, Out* result) {
  using T = Element<X>;
  static_assert(Real<T>, "cobble: argmin and argmax need elements that are real numbers");
  static_assert(std::same_as<Out, Located<T>>, "cobble: argmin and argmax write a cobble::Located of the element type");
  check_input<Exec>(call.name, x);
  const auto input = as_input(x);
  if (input.size() == 0) fail(call.name, named(x), " is empty, so there is no index to return");

  Axes axes = paired_axes(input, input);
  Index step = 1;
  for (int i = axes.rank - 1; i >= 0; step *= axes.axis[i--].extent) axes.axis[i].stride.y = step;
  using Key = Computed<T>;
  reduce_whole(call, exec, Operands<Elements<T>>{{input.data}, {}}, axes,
               Recipe<Located<Key>, Leader<Order, Key>, Locate<Key>, Locate<T>>{}, result);
}

} // namespace detail

/// The least element and its position. It waits.
template <ExecutionSpace Exec, View X> auto argmin(const Exec& exec, const X& x, const Options& options = {}) {
  return detail::await_value<Located<detail::Element<X>>>(
      {"argmin", options}, exec, [&](const auto& call, auto* result) { detail::locate<Min>(call, exec, x, result); });
}

/// The same to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, View Out>
void argmin(const Exec& exec, const X& x, const Out& result, const Options& options = {}) {
  const detail::Call call("argmin", options);
  detail::locate<Min>(call, exec, x, detail::checked_result<Exec>(call, result, x));
}

/// The greatest element and its position. It waits.
template <ExecutionSpace Exec, View X> auto argmax(const Exec& exec, const X& x, const Options& options = {}) {
  return detail::await_value<Located<detail::Element<X>>>(
      {"argmax", options}, exec, [&](const auto& call, auto* result) { detail::locate<Max>(call, exec, x, result); });
}

/// The same to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, View Out>
void argmax(const Exec& exec, const X& x, const Out& result, const Options& options = {}) {
  const detail::Call call("argmax", options);
  detail::locate<Max>(call, exec, x, detail::checked_result<Exec>(call, result, x));
}

} // namespace cobble
