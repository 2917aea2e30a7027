#pragma once

// Reductions over all ranks' views. Every rank combines the same results in the ranks' order, so all get the same bits.

#include <cobble/mpi/together.hpp>
#include <cobble/reduce.hpp>

namespace cobble::mpi {

namespace detail {

template <class Value, class Op> Value combined(const Ranks& ranks, const char* call, const Op& op, const Value& own) {
  Accumulator<Value, Op> total(op);
  for (const Value& value : ranks.gather(own, call, join("a call of ", call))) total.add(op, value);
  return total.total(op);
}

/// `op` over the Value that `produce(call, result)` has each rank's kernels write.
template <class Value, class Exec, class Op, class Produce>
Value reduce_ranks(MPI_Comm comm, const char* name, const Exec& exec, const Op& op, const Options& options,
                   Produce produce) {
  return agreed(comm, [&](const Ranks& ranks) {
    return combined(ranks, name, op, await_value<Value>({name, options}, exec, produce));
  });
}

template <class Result, class Exec, class X, class Op>
Result reduce_view(MPI_Comm comm, const char* name, const Exec& exec, const X& x, const Op& op,
                   const Options& options) {
  using T = Element<X>;
  return convert<Result>(
      reduce_ranks<ValueOf<Op, T>>(comm, name, exec, op, options, [&](const Call& call, auto* result) {
        reduce_one_view(call, exec, x, recipe_for<T>(op), result);
      }));
}

} // namespace detail

/// As `cobble::reduce`, of all ranks' elements.
template <ExecutionSpace Exec, View X, Reduction Op>
auto reduce(MPI_Comm comm, const Exec& exec, const X& x, const Op& op, const Options& options = {}) {
  return detail::reduce_view<detail::ResultOf<Op, detail::Element<X>>>(comm, "mpi::reduce", exec, x, op, options);
}

/// As `cobble::sum`, of all ranks' elements.
template <ExecutionSpace Exec, View X>
auto sum(MPI_Comm comm, const Exec& exec, const X& x, const Options& options = {}) {
  return detail::reduce_view<detail::Widened<detail::Element<X>>>(comm, "mpi::sum", exec, x, Sum{}, options);
}

/// As `cobble::dot`, of all ranks' elements.
template <ExecutionSpace Exec, View X, View Y>
auto dot(MPI_Comm comm, const Exec& exec, const X& x, const Y& y, const Options& options = {}) {
  using namespace detail;
  return reduce_ranks<DotValue<X, Y>>(comm, "mpi::dot", exec, Sum{}, options, [&](const Call& call, auto* result) {
    reduce_two_views(call, exec, x, y, DotRecipe<X, Y>{}, result);
  });
}

/// As `cobble::norm2`, of all ranks' elements.
template <ExecutionSpace Exec, View X>
auto norm2(MPI_Comm comm, const Exec& exec, const X& x, const Options& options = {}) {
  using namespace detail;
  using Value = Squares<Norm<X>>;
  const auto produce = [&](const Call& call, Value* result) {
    reduce_one_view(call, exec, x, Recipe<Value, Sum, SquaresOf<Norm<X>>>{}, result);
  };
  return reduce_ranks<Value>(comm, "mpi::norm2", exec, Sum{}, options, produce).root();
}

/// As `cobble::reduce_each_index`, of all ranks' terms. Each rank's `f` gets the indices of its own view.
template <ExecutionSpace Exec, Indices Box, Reduction Op, class F>
auto reduce_each_index(MPI_Comm comm, const Exec& exec, const Box& indices, const Op& op, const F& f,
                       const Options& options = {}) {
  using namespace detail;
  using Term = typename IndexTermFor<F, AxesOf<Box>>::type;
  return convert<ResultOf<Op, Term>>(reduce_ranks<ValueOf<Op, Term>>(
      comm, "mpi::reduce_each_index", exec, op, options,
      [&](const Call& call, auto* result) { reduce_box(call, exec, box_of(indices), op, f, result, AxesOf<Box>()); }));
}

} // namespace cobble::mpi
