#pragma once

#include <cobble/stencil/filter/borders.hpp>
#include <cobble/stencil/filter/choose.hpp>
#include <cobble/stencil/filter/weights.hpp>
#include <cobble/view/checks.hpp>
#include <cobble/view/mistakes.hpp>

#include <array>
#include <tuple>

namespace cobble {

/// Fields keep this order.
struct FilterOptions {
  Path path = Path::automatic;             ///< Which kernels it may take.
  Boundaries boundary = Boundary::reflect; ///< What lies beyond each edge.
  double fill = 0;                         ///< For Boundary::constant.
  Report* report = nullptr;                ///< If given, it gets what was done.
};

/// The result of `separable`.
template <View... Factors> struct Separable {
  /// Calls `visit(axis, factor)` for each.
  template <class Visit> void for_each(Visit visit) const {
    int axis = 0;
    std::apply([&](const Factors&... factor) { (visit(axis++, factor), ...); }, factors);
  }

  std::tuple<Factors...> factors; ///< A view of rank 1 for each axis.
};

/// The filter that is the outer product of one view of rank 1 for each axis.
template <View... Factors> Separable<Factors...> separable(const Factors&... factors) {
  static_assert(((detail::rank_of<Factors> == 1) && ...), "cobble::separable: each factor must have rank 1");
  return {{factors...}};
}

namespace detail {

template <class F> inline constexpr bool is_filter = View<F>;
template <class... Factors> inline constexpr bool is_filter<Separable<Factors...>> = true;

template <class Exec, View W, View Out> void check_weights(const char* call, const W& weights, const Out& out) {
  static_assert(Real<Element<W>>, "cobble: a filter's weights must be real numbers");
  constexpr bool reachable = Kokkos::SpaceAccessibility<Exec, SpaceOf<W>>::accessible;
  check_input<std::conditional_t<reachable, Exec, Kokkos::DefaultHostExecutionSpace>>(call, weights);
  if (weights.size() == 0) fail(call, "the filter ", named(weights), " is empty");
  check_disjoint(call, out, weights);
}

template <class Exec, View W, View Out> auto checked_taps(const char* call, const W& filter, const Out& out) {
  static_assert(rank_of<W> == rank_of<Out>, "cobble: a filter must have the rank of its input");
  check_weights<Exec>(call, filter, out);
  return std::to_array(as_input(filter).extent);
}

template <class Exec, View... Factors, View Out>
auto checked_taps(const char* call, const Separable<Factors...>& filter, const Out& out) {
  static_assert(sizeof...(Factors) == rank_of<Out>,
                "cobble: a separable filter needs one factor for each axis of its input");
  std::array<Index, sizeof...(Factors)> taps{};
  filter.for_each([&](int axis, const auto& factor) {
    check_weights<Exec>(call, factor, out);
    taps[static_cast<std::size_t>(axis)] = as_input(factor).extent[0];
  });
  return taps;
}

/// A checked call, in the order of the output's axes.
template <class In, class T, class Out> struct Filtering {
  template <class Exec, View W> void apply(const Exec& exec, const W& filter) const {
    std::optional<Workspace<T, Exec>> memory;
    Weights<T> weights;
    const auto staged = staged_weights<SpaceOf<W>, T>(exec, order(as_input(filter)), weights.carried, memory);
    for (int i = 0; i < 3; ++i) weights.axis[i] = {staged.data, staged.extent[i], staged.stride[i]};
    run_filter(call, exec, params_with(weights));
  }

  template <class Exec, View... Factors> void apply(const Exec& exec, const Separable<Factors...>& filter) const {
    constexpr int share = (Weights<T>::most_carried - 1) / 3; // The first is the 1 of a missing factor.
    std::optional<Workspace<T, Exec>> memory[3];
    Weights<T> weights;
    weights.is_separable = true;
    filter.for_each([&]<class Factor>(int axis, const Factor& factor) {
      const auto i = std::find(order.axis, order.axis + 3, axis) - order.axis;
      const auto staged = staged_weights<SpaceOf<Factor>, T>(exec, AxisOrder{{-1, -1, 0}}(as_input(factor)),
                                                             {weights.carried + 1 + i * share, share}, memory[i]);
      weights.axis[i] = {staged.data, staged.extent[2], staged.stride[2], staged.data == nullptr ? 1 + i * share : 0};
    });
    Report total;
    const int passes = filter_in_passes<sizeof...(Factors)>(call.adding_to(total), exec, params_with(weights));
    if (!call.wants_report()) return;
    if (passes > 1) total.reason += join("; ", passes, " passes, one for each axis");
    total.bound_bytes = total.memory_bound_bytes = compulsory_bytes(in, out);
    call.publish(std::move(total));
  }

  [[nodiscard]] FilterParams<In, T, Out> params_with(Weights<T> weights) const {
    if (flipped) weights.flip();
    return with_long_rows<In, T, Out>({{{in, {axes[0].sides, axes[1].sides, axes[2].sides}, fill}, 1},
                                       out,
                                       {axes[0].shift, axes[1].shift, axes[2].shift},
                                       weights});
  }

  Call call;
  AxisOrder order;
  bool flipped;
  T fill;
  Field<const In> in = {};
  Field<Out> out = {};
  FilterAxis axes[3] = {};
};

template <class Exec, View In, class F, View Out>
void filter(const Call& call, const Exec& exec, const In& in, const F& weights, const Out& out,
            const FilterOptions& options, bool flipped) {
  constexpr int rank = rank_of<In>;
  static_assert(rank >= 1 && rank <= 3 && rank_of<Out> == rank,
                "cobble: a filter's input and output must have one rank, from 1 to 3");
  static_assert(Real<Element<In>> && Real<Element<Out>>, "cobble: a filter's input and output must hold real numbers");
  using T = std::common_type_t<HoldingReal<Element<In>>, HoldingReal<Element<Out>>>;
  check_input<Exec>(call.name, in);
  options.boundary.check(call.name, rank);
  const auto taps = checked_taps<Exec>(call.name, weights, out);

  Filtering<Element<In>, T, Element<Out>> work{call, AxisOrder::of(as_output(out)), flipped,
                                               static_cast<T>(options.fill)};
  work.in = work.order(as_input(in));
  auto wanted = as_input(in);
  for (int i = 3 - rank; i < 3; ++i) {
    const int axis = work.order.axis[i];
    work.axes[i] = FilterAxis(work.in.extent[i], taps[static_cast<std::size_t>(axis)], flipped, options.boundary[axis]);
    wanted.extent[axis] = work.axes[i].size;
  }
  check_extents(call.name, out, wanted, in);
  check_output<Exec>(call.name, out, in);
  if (wanted.size() == 0) return call.publish_no_kernel("the output is empty");

  const auto whole = work.order(as_output(out));
  work.out = within_borders(whole, work.axes);
  if (work.out.size() == 0) {
    call.publish_no_kernel("the fixed border covers the output");
  } else {
    work.apply(exec, weights);
  }
  copy_borders(exec, work.in, whole, work.axes); // Last, so that a failed allocation leaves the output as it was.
}

} // namespace detail

/// `out(i) = sum over j of filter(j) in(i + j - extent / 2)`, on each axis, as scipy.ndimage.correlate. The filter is
/// a view on the host or the device, or `separable(...)`. It does not wait.
template <ExecutionSpace Exec, View In, class F, View Out>
  requires detail::is_filter<F>
void correlate(const Exec& exec, const In& in, const F& filter, const Out& out, const FilterOptions& options = {}) {
  detail::filter({"correlate", options}, exec, in, filter, out, options, false);
}

/// `out(i) = sum over j of filter(j) in(i - j + extent / 2)`, as scipy.ndimage.convolve.
template <ExecutionSpace Exec, View In, class F, View Out>
  requires detail::is_filter<F>
void convolve(const Exec& exec, const In& in, const F& filter, const Out& out, const FilterOptions& options = {}) {
  detail::filter({"convolve", options}, exec, in, filter, out, options, true);
}

COBBLE_NEEDS_EXECUTION_SPACE(correlate)
COBBLE_NEEDS_EXECUTION_SPACE(convolve)

} // namespace cobble
