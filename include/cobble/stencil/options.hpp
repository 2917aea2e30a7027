#pragma once

#include <cobble/base/boundary.hpp>
#include <cobble/base/options.hpp>
#include <cobble/stencil/fill.hpp>
#include <cobble/team/operators.hpp>

namespace cobble {

/// Fields keep this order.
template <class FillType> struct BasicStencilOptions {
  Path path = Path::automatic;           ///< Which kernels it may take.
  Boundaries boundary = Boundary::fixed; ///< What lies beyond each edge.
  FillType fill = {};                    ///< For Boundary::constant.
  Index steps = 1;                       ///< How often the functor is applied.
  Report* report = nullptr;              ///< If given, it gets what was done.
};

/// Options to keep in a variable, for any cells. Those written in a call take a `Fill` of its cells, or `Fills`.
using StencilOptions = BasicStencilOptions<double>;

/// The result of `reducing`. Result is a view of rank 0, or else `std::nullptr_t`.
template <Reduction Op, class Term, class Result = std::nullptr_t> struct Reducing {
  Op op;              ///< Combines the terms.
  Term term;          ///< Gives that of a cell.
  Result result = {}; ///< Where it goes, if the call is not to wait.
};

/// Has a stencil return `op` over `term(result, the functor's arguments...)`, for the cells that its last step updates.
template <Reduction Op, class Term> Reducing<Op, Term> reducing(const Op& op, const Term& term) { return {op, term}; }

/// The same to a view of rank 0, so that the stencil does not wait.
template <Reduction Op, class Term, View Result>
Reducing<Op, Term, Result> reducing(const Op& op, const Term& term, const Result& result) {
  return {op, term, result};
}

namespace detail {

template <class To, class From> BasicStencilOptions<To> with_fill_as(const BasicStencilOptions<From>& given) {
  return {given.path, given.boundary, given.fill, given.steps, given.report};
}

} // namespace detail
} // namespace cobble
