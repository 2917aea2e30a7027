#pragma once

// Calls that keep some elements, in order. Each either waits and returns how many, or writes that to a rank-0 view and
// does not wait.

#include <cobble/scan/partition.hpp>

namespace cobble {

namespace detail {

template <class Exec, View Out, View X> void check_selected(const Call& call, const X& x) {
  static_assert(rank_of<X> == 1 && rank_of<Out> == 1, "cobble: the input and output of a selection must have rank 1");
  static_assert(ConvertsTo<Element<X>, Element<Out>>,
                "cobble: the elements cannot be converted to the output view's element type");
  check_input<Exec>(call.name, x);
}

template <View X, class Keep> IfKept<Keep> checked_predicate(const Keep& keep) {
  static_assert(std::is_class_v<Keep> && std::is_invocable_r_v<bool, const Keep&, const Element<X>&>,
                "cobble: the predicate must be a functor or KOKKOS_LAMBDA that takes an element and returns a bool");
  return {keep};
}

template <class Exec, View Count, View... Others>
auto* checked_count(const Call& call, const Count& count, const Others&... others) {
  static_assert(rank_of<Count> == 0 && Integer<Element<Count>>, "cobble: a count must be an integer view of rank 0");
  check_output<Exec>(call.name, count, others...);
  return data_of(count);
}

/// Calls `produce(call, Index*)`, waits for the count, and throws unless each output had room for it.
template <class Exec, class Produce, View... Outs>
Index await_count(const Call& call, const Exec& exec, Produce produce, const Outs&... outs) {
  const Index count = await_value<Index>(call, exec, produce);
  const auto check = [&](const auto& out) {
    if (as_input(out).size() < count)
      fail(call.name, "the output ", named(out), " is too small for ", count, " results");
  };
  (check(outs), ...);
  return count;
}

// How much these write depends on the data, so a report has their reads alone.

template <class Exec, View X, class Rule, View Out, class Count>
void compact(const Call& call, const Exec& exec, const X& x, const Rule& rule, const Out& out, Count* count) {
  check_selected<Exec, Out>(call, x);
  check_output_or_in_place<Exec>(call.name, out, x);
  using Params = CompactParams<Element<X>, Rule, Element<Out>, Count>;
  const Params params{as_input(x).size(), as_input(x), rule, as_output(out), count};
  run_with_look_back<CompactTiles<Exec, Params>>(call, exec, "cobble::select::portable", call.why_portable(), params,
                                                 bytes_in<Element<X>>(params.size));
}

template <class Exec, View X, class Rule, View Out, class Count>
void partition_by(const Call& call, const Exec& exec, const X& x, const Rule& rule, const Out& out, Count* count) {
  check_selected<Exec, Out>(call, x);
  check_output<Exec>(call.name, out, x);
  check_extents(call.name, out, as_input(x), x);
  using Params = CompactParams<Element<X>, Rule, Element<Out>, Count>;
  partition_tiles(call, exec, Params{as_input(x).size(), as_input(x), rule, as_output(out), count});
}

template <class Exec, View Keys, View Values, class Op, View OutKeys, View Out, class Count>
void reduce_runs(const Call& call, const Exec& exec, const Keys& keys, const Values& values, const Op& op,
                 const OutKeys& out_keys, const Out& out_values, Count* count) {
  static_assert(rank_of<Values> == 1 && rank_of<Out> == 1, "cobble::reduce_by_key: the values must have rank 1");
  check_selected<Exec, OutKeys>(call, keys);
  check_input<Exec>(call.name, values);
  check_extents(call.name, values, as_input(keys), keys);
  check_output<Exec>(call.name, out_keys, keys, values);
  check_output<Exec>(call.name, out_values, keys, values);
  check_apart(call.name, out_keys, out_values);
  using T = Element<Values>;
  using Params =
      RunParams<Element<Keys>, T, CheckedValue<Op, T, Element<Out>>, Op, Element<OutKeys>, Element<Out>, Count>;
  const Index size = as_input(keys).size();
  const Params params{size, as_input(keys), as_input(values), op, as_output(out_keys), as_output(out_values), count};
  run_with_look_back<ReduceRuns<Exec, Params>>(call, exec, "cobble::reduce_by_key::portable", call.why_portable(),
                                               params, bytes_in<Element<Keys>>(size) + bytes_in<T>(size));
}

} // namespace detail

/// Copies the elements for which `keep(element)` to the front of `out`, which may be `x`.
template <ExecutionSpace Exec, View X, class Keep, View Out>
Index select(const Exec& exec, const X& x, const Keep& keep, const Out& out, const Options& options = {}) {
  const auto produce = [&](const detail::Call& call, Index* count) {
    detail::compact(call, exec, x, detail::checked_predicate<X>(keep), out, count);
  };
  return detail::await_count({"select", options}, exec, produce, out);
}

/// The same, with the count written to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, class Keep, View Out, View Count>
void select(const Exec& exec, const X& x, const Keep& keep, const Out& out, const Count& count,
            const Options& options = {}) {
  const detail::Call call("select", options);
  detail::compact(call, exec, x, detail::checked_predicate<X>(keep), out,
                  detail::checked_count<Exec>(call, count, x, out));
}

/// The same, with the other elements behind them. `keep` is asked twice about each.
template <ExecutionSpace Exec, View X, class Keep, View Out>
Index partition(const Exec& exec, const X& x, const Keep& keep, const Out& out, const Options& options = {}) {
  return detail::await_value<Index>({"partition", options}, exec, [&](const detail::Call& call, Index* count) {
    detail::partition_by(call, exec, x, detail::checked_predicate<X>(keep), out, count);
  });
}

/// The same, with the count written to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, class Keep, View Out, View Count>
void partition(const Exec& exec, const X& x, const Keep& keep, const Out& out, const Count& count,
               const Options& options = {}) {
  const detail::Call call("partition", options);
  detail::partition_by(call, exec, x, detail::checked_predicate<X>(keep), out,
                       detail::checked_count<Exec>(call, count, x, out));
}

/// Copies the first of each run of equal elements to the front of `out`, which may be `x`.
template <ExecutionSpace Exec, View X, View Out>
Index unique(const Exec& exec, const X& x, const Out& out, const Options& options = {}) {
  const auto produce = [&](const detail::Call& call, Index* count) {
    detail::compact(call, exec, x, detail::IfFirstOfRun{}, out, count);
  };
  return detail::await_count({"unique", options}, exec, produce, out);
}

/// The same, with the count written to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View X, View Out, View Count>
void unique(const Exec& exec, const X& x, const Out& out, const Count& count, const Options& options = {}) {
  const detail::Call call("unique", options);
  detail::compact(call, exec, x, detail::IfFirstOfRun{}, out, detail::checked_count<Exec>(call, count, x, out));
}

/// For each run of equal keys, writes its first key and the reduction of its values. `op` need not commute.
template <ExecutionSpace Exec, View Keys, View Values, Reduction Op, View OutKeys, View OutValues>
Index reduce_by_key(const Exec& exec, const Keys& keys, const Values& values, const Op& op, const OutKeys& out_keys,
                    const OutValues& out_values, const Options& options = {}) {
  const auto produce = [&](const detail::Call& call, Index* count) {
    detail::reduce_runs(call, exec, keys, values, op, out_keys, out_values, count);
  };
  return detail::await_count({"reduce_by_key", options}, exec, produce, out_keys, out_values);
}

/// The same, with the count written to a view of rank 0. It does not wait.
template <ExecutionSpace Exec, View Keys, View Values, Reduction Op, View OutKeys, View OutValues, View Count>
void reduce_by_key(const Exec& exec, const Keys& keys, const Values& values, const Op& op, const OutKeys& out_keys,
                   const OutValues& out_values, const Count& count, const Options& options = {}) {
  const detail::Call call("reduce_by_key", options);
  detail::reduce_runs(call, exec, keys, values, op, out_keys, out_values,
                      detail::checked_count<Exec>(call, count, keys, values, out_keys, out_values));
}

} // namespace cobble
