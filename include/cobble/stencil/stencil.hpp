#pragma once

#include <cobble/stencil/step/choose.hpp>
#include <cobble/stencil/step/describe.hpp>
#include <cobble/stencil/step/signature.hpp>

namespace cobble {

namespace detail {

template <int Radius, class Exec, class Ins, class Outs, class F, class Options, class Reducer>
void checked_stencil(const Call& call, const Exec& exec, const Ins& ins, const Outs& outs, const F& f,
                     const Options& options, const Reducer& reducer) {
  check_stencil<Exec, Radius>(call.name, ins, outs, options);
  with_stencil_params<Radius>(ins, outs, f, options, is_reversed(outs),
                              [&](const auto& params) { run_stencil(call, exec, params, options.steps, reducer); });
}

template <class Term, class Op, class F, class Result, class Out>
StepReducer<CheckedValue<Op, Term, Out>, Op, F, Out> reducer_for(const Reducing<Op, F, Result>& reducing, Out* result) {
  return {reducing.op, reducing.term, result};
}

} // namespace detail

/// Sets each cell of the outputs to `f` of a `const Window<T, Rank, Radius>&` around that cell of each input, or of the
/// cell itself for a `centre` input. With several outputs `f` returns a `Kokkos::Array`. In further `steps`, output k
/// is input k. `f` must be pure: it may run more than once for a cell, and its results for windows at a tile's edge,
/// which hold other cells, are dropped. It does not wait.
template <int Radius = 1, ExecutionSpace Exec, class... In, class... Out, class F,
          class FillType = Fills<typename In::Cell...>>
void stencil(const Exec& exec, const Inputs<In...>& ins, const Outputs<Out...>& outs, const F& f,
             const BasicStencilOptions<FillType>& options = {}) {
  using namespace detail;
  if constexpr (StencilSignature<Radius, Inputs<In...>, Outputs<Out...>, F>::holds())
    checked_stencil<Radius>({"stencil", options}, exec, ins, outs, f,
                            with_fill_as<Fills<typename In::Cell...>>(options), NoReducer{});
}

/// The same with a reduction in its last step. It waits and returns the result, unless `reducing` has a view for it.
template <int Radius = 1, ExecutionSpace Exec, class... In, class... Out, class F, class Op, class Term, class Result,
          class FillType = Fills<typename In::Cell...>>
auto stencil(const Exec& exec, const Inputs<In...>& ins, const Outputs<Out...>& outs, const F& f,
             const Reducing<Op, Term, Result>& reduction, const BasicStencilOptions<FillType>& options = {}) {
  using namespace detail;
  using Signature = StencilSignature<Radius, Inputs<In...>, Outputs<Out...>, F>;
  if constexpr (Signature::template holds_with<Term>()) {
    using T = StepTerm<Signature, F, Term>;
    const Call call("stencil", options);
    const auto step = [&](const Call& /*call*/, auto* result) {
      checked_stencil<Radius>(call, exec, ins, outs, f, with_fill_as<Fills<typename In::Cell...>>(options),
                              reducer_for<T>(reduction, result));
    };
    if constexpr (View<Result>) {
      for_each_constant<sizeof...(In)>(
          [&]<int K>() { check_disjoint(call.name, reduction.result, item<K>(ins).view); });
      for_each_constant<sizeof...(Out)>(
          [&]<int K>() { check_disjoint(call.name, reduction.result, item<K>(outs).view); });
      step(call, checked_result<Exec>(call, reduction.result));
    } else {
      return await_value<ResultOf<Op, T>>(call, exec, step);
    }
  } else {
    return 0;
  }
}

/// The same for one input and one output, with the same cells.
template <int Radius = 1, ExecutionSpace Exec, View In, View Out, class F,
          std::convertible_to<Fill<detail::Element<In>>> FillType = Fill<detail::Element<In>>>
void stencil(const Exec& exec, const In& in, const Out& out, const F& f,
             const BasicStencilOptions<FillType>& options = {}) {
  using T = detail::Element<In>;
  static_assert(std::same_as<detail::Element<Out>, T>, "cobble::stencil: both views must have the same element type");
  stencil<Radius>(exec, inputs(in), outputs(out), f, detail::with_fill_as<Fill<T>>(options));
}

COBBLE_NEEDS_EXECUTION_SPACE(stencil)

} // namespace cobble
