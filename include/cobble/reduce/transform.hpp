#pragma once

// Whole-view reductions of a function of the elements. Each call either waits and returns the result, or
// writes it to a rank-0 view and does not wait.

#include <cobble/reduce/whole.hpp>

namespace cobble {

namespace detail {

template <class F> struct OfElement {
  template <class T> KOKKOS_FORCEINLINE_FUNCTION auto operator()(const T& x, Index /*position*/) const { return f(x); }
  F f;
};

template <class F, class... Views> struct MappedFor {
  static_assert(std::is_invocable_v<const F&, const Element<Views>&...>,
                "cobble::transform_reduce: the function must take one element of each view");
  using type = std::remove_cvref_t<std::invoke_result_t<const F&, const Element<Views>&...>>;
};

template <class F, class... Views> using Mapped = typename MappedFor<F, Views...>::type;

template <class X, class Y> struct DotFor {
  static_assert(Number<X> && Number<Y>, "cobble::dot: the elements must be numbers; use transform_reduce for others");
  using Common = decltype(Widened<X>{} * Widened<Y>{});
  using type = std::conditional_t<Integer<Common> && !std::same_as<Widened<X>, Widened<Y>>, std::int64_t, Common>;
};

template <View X, View Y> using DotValue = typename DotFor<Element<X>, Element<Y>>::type;

template <class Value> struct ConjugateTimes {
  static constexpr bool is_product = true;

  template <class X, class Y> KOKKOS_FORCEINLINE_FUNCTION Value operator()(const X& x, const Y& y) const {
    if constexpr (is_complex<X>) {
      return Kokkos::conj(convert<Value>(x)) * convert<Value>(y);
    } else {
      return Product{}(convert<Value>(x), convert<Value>(y));
    }
  }
};

template <View X, View Y> using DotRecipe = Recipe<DotValue<X, Y>, Sum, ConjugateTimes<DotValue<X, Y>>>;

} // namespace detail

/// Reduces `f(x(i...))` by `op`. `f` must be pure, since it may run more than once for an element.
template <ExecutionSpace Exec, View X, Reduction Op, class F>
auto transform_reduce(const Exec& exec, const X& x, const Op& op, const F& f, const Options& options = {}) {
  using T = detail::Mapped<F, X>;
  return detail::await_value<detail::ResultOf<Op, T>>(
      {"transform_reduce", options}, exec, [&](const auto& call, auto* result) {
        detail::reduce_one_view(call, exec, x, detail::recipe_for<T>(op, detail::OfElement<F>{f}), result);
      });
}

/// The same to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, Reduction Op, class F, View Out>
void transform_reduce(const Exec& exec, const X& x, const Op& op, const F& f, const Out& result,
                      const Options& options = {}) {
  const detail::Call call("transform_reduce", options);
  detail::reduce_one_view(call, exec, x, detail::recipe_for<detail::Mapped<F, X>>(op, detail::OfElement<F>{f}),
                          detail::checked_result<Exec>(call, result, x));
}

/// Reduces `f(x(i...), y(i...))` by `op`.
template <ExecutionSpace Exec, View X, View Y, Reduction Op, class F>
auto transform_reduce(const Exec& exec, const X& x, const Y& y, const Op& op, const F& f, const Options& options = {}) {
  using T = detail::Mapped<F, X, Y>;
  return detail::await_value<detail::ResultOf<Op, T>>(
      {"transform_reduce", options}, exec, [&](const auto& call, auto* result) {
        detail::reduce_two_views(call, exec, x, y, detail::recipe_for<T>(op, f), result);
      });
}

/// The same to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, View Y, Reduction Op, class F, View Out>
void transform_reduce(const Exec& exec, const X& x, const Y& y, const Op& op, const F& f, const Out& result,
                      const Options& options = {}) {
  const detail::Call call("transform_reduce", options);
  detail::reduce_two_views(call, exec, x, y, detail::recipe_for<detail::Mapped<F, X, Y>>(op, f),
                           detail::checked_result<Exec>(call, result, x, y));
}

/// The sum of `conj(x(i...)) * y(i...)`. Halves multiply and add in float, and integers in 64 bits.
template <ExecutionSpace Exec, View X, View Y>
auto dot(const Exec& exec, const X& x, const Y& y, const Options& options = {}) {
  return detail::await_value<detail::DotValue<X, Y>>({"dot", options}, exec, [&](const auto& call, auto* result) {
    detail::reduce_two_views(call, exec, x, y, detail::DotRecipe<X, Y>{}, result);
  });
}

/// The same to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, View Y, View Out>
void dot(const Exec& exec, const X& x, const Y& y, const Out& result, const Options& options = {}) {
  const detail::Call call("dot", options);
  detail::reduce_two_views(call, exec, x, y, detail::DotRecipe<X, Y>{},
                           detail::checked_result<Exec>(call, result, x, y));
}

} // namespace cobble
