#pragma once

// transform_reduce of three views or more, as a reduction over their indices.

#include <cobble/reduce/indices.hpp>
#include <cobble/reduce/mistakes.hpp>
#include <cobble/view/tuple.hpp>

#include <tuple>

namespace cobble {

namespace detail {

template <class F, class Views> struct OfElements;
template <class F, int... K, class... Views> struct OfElements<F, Items<std::integer_sequence<int, K...>, Views...>> {
  template <class... Indices> KOKKOS_FORCEINLINE_FUNCTION auto operator()(Indices... indices) const {
    return f(element(item<K>(views), indices...)...);
  }

  template <class V, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION static const auto& element(const V& view, Indices... indices) {
    [[maybe_unused]] int axis = 0;
    Index offset = 0;
    ((offset += indices * view.stride[axis++]), ...);
    return view.data[offset];
  }

  Tuple<Views...> views;
  F f;
};

template <class F, class... Ts> struct OfNeighbours : OfElements<F, Tuple<const Ts*...>> {
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index i) const {
    return at(i, std::make_integer_sequence<int, sizeof...(Ts)>());
  }

  template <int... K> KOKKOS_FORCEINLINE_FUNCTION auto at(Index i, std::integer_sequence<int, K...> /*views*/) const {
    return this->f(item<K>(this->views)[i]...);
  }
};

template <class Exec, class Op, class F, class Out, View X, View... Ys>
void reduce_views(const Call& call, const Exec& exec, const Op& op, const F& f, Out* result, const X& x,
                  const Ys&... ys) {
  check_input<Exec>(call.name, x);
  ((check_input<Exec>(call.name, ys), check_extents(call.name, ys, as_input(x), x)), ...);
  constexpr Index bytes = (bytes_of<Element<X>> + ... + bytes_of<Element<Ys>>);
  const auto first = as_input(x);
  const bool is_dense =
      first.size() > 0 && span_bytes(first) == first.size() * bytes_of<Element<X>> && !overlaps_itself(first);
  if (is_dense && (std::ranges::equal(first.stride, as_input(ys).stride) && ...)) {
    const OfNeighbours<F, Element<X>, Element<Ys>...> term{{{{data_of(x)}, {data_of(ys)}...}, f}};
    return reduce_box(call, exec, IndexBox<1>{{nullptr, {first.size()}, {1}}}, op, term, result,
                      std::integer_sequence<int, 0>(), bytes);
  }
  const OfElements<F, Tuple<decltype(as_input(x)), decltype(as_input(ys))...>> term{{{first}, {as_input(ys)}...}, f};
  reduce_box(call, exec, box_of(x), op, term, result, AxesOf<X>(), bytes);
}

template <class... Arguments> constexpr std::size_t leading_views() {
  std::size_t count = 0;
  static_cast<void>(((View<Arguments> && ++count > 0) && ...));
  return count;
}

template <class Exec, class Op, class F, class Result, View X, View... Ys>
auto transform_reduce_views(const Exec& exec, const Options& options, const Op& op, const F& f,
                            [[maybe_unused]] const Result& result, const X& x, const Ys&... ys) {
  if constexpr (!Reduction<Op>) {
    return refuse_reduction<Op>(), 0;
  } else if constexpr (((rank_of<Ys> != rank_of<X>) || ...)) {
    static_assert(never<X>, "cobble: views that are paired by index must have the same rank");
    return 0;
  } else if constexpr (!std::is_invocable_v<const F&, const Element<X>&, const Element<Ys>&...>) {
    static_assert(never<F>, "cobble::transform_reduce: the function must take one element of each view");
    return 0;
  } else if constexpr (View<Result>) {
    const Call call("transform_reduce", options);
    reduce_views(call, exec, op, f, checked_result<Exec>(call, result, x, ys...), x, ys...);
  } else {
    using Term = std::remove_cvref_t<std::invoke_result_t<const F&, const Element<X>&, const Element<Ys>&...>>;
    return await_value<ResultOf<Op, Term>>({"transform_reduce", options}, exec, [&](const Call& call, auto* value) {
      reduce_views(call, exec, op, f, value, x, ys...);
    });
  }
}

/// Sorts the arguments into views, op, function, result and options.
template <class Exec, class... Arguments>
auto transform_reduce_listed(const Exec& exec, const Arguments&... arguments) {
  constexpr std::size_t views = leading_views<Arguments...>();
  if constexpr (sizeof...(Arguments) < views + 2) {
    static_assert(never<Exec>, "cobble::transform_reduce: the views are followed by a reduction, and then a function");
    return 0;
  } else {
    const Options defaults;
    const auto all = std::tie(arguments..., defaults, defaults);
    const auto& result = std::get<views + 2>(all);
    const Options& options = std::get<views + (View<std::remove_cvref_t<decltype(result)>> ? 3 : 2)>(all);
    return [&]<std::size_t... K>(std::index_sequence<K...> /*views*/) {
      return transform_reduce_views(exec, options, std::get<views>(all), std::get<views + 1>(all), result,
                                    std::get<K>(all)...);
    }(std::make_index_sequence<views>());
  }
}

} // namespace detail

/// Reduces `f(x(i...), y(i...), z(i...), ...)` by `op`. After the views come `op`, `f`, perhaps a rank-0 view for the
/// result, and perhaps `Options`.
template <ExecutionSpace Exec, View X, View Y, View Z, class... Rest>
auto transform_reduce(const Exec& exec, const X& x, const Y& y, const Z& z, const Rest&... rest) {
  return detail::transform_reduce_listed(exec, x, y, z, rest...);
}

// A pack takes no list in braces, so the shorter calls have overloads for their options.

/// The same, for options in braces.
template <ExecutionSpace Exec, View X, View Y, View Z, class A, class B>
auto transform_reduce(const Exec& exec, const X& x, const Y& y, const Z& z, const A& a, const B& b,
                      const Options& options) {
  return detail::transform_reduce_listed(exec, x, y, z, a, b, options);
}

/// The same, for options in braces.
template <ExecutionSpace Exec, View X, View Y, View Z, class A, class B, class C>
auto transform_reduce(const Exec& exec, const X& x, const Y& y, const Z& z, const A& a, const B& b, const C& c,
                      const Options& options) {
  return detail::transform_reduce_listed(exec, x, y, z, a, b, c, options);
}

/// The same, for options in braces.
template <ExecutionSpace Exec, View X, View Y, View Z, class A, class B, class C, class D>
auto transform_reduce(const Exec& exec, const X& x, const Y& y, const Z& z, const A& a, const B& b, const C& c,
                      const D& d, const Options& options) {
  return detail::transform_reduce_listed(exec, x, y, z, a, b, c, d, options);
}

} // namespace cobble
