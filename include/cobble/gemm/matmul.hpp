#pragma once

// The views have rank 2, or rank 3 with the batch first. One operand of a batch may have rank 2, and then serves
// every product. A matrix and a vector, in either order, give a vector. No call waits.

#include <cobble/gemm/arguments.hpp>
#include <cobble/gemm/choose.hpp>
#include <cobble/view/mistakes.hpp>

namespace cobble {

namespace detail {

template <class Exec, View A, View B, View C, class Total>
void scaled_product(const Call& call, const Exec& exec, const A& a, const B& b, const C& c, Scale<Total> scale,
                    Precision precision) {
  check_product_type<A, C>();
  auto params = checked_product<Exec, Total>(call.name, a, b, c, PlusTimes{}, scale);
  // As in BLAS, then neither the operands nor alpha can bring a NaN.
  if (scale.alpha == Total{} || params.k() == 0) {
    params.a.first.extent[1] = params.b.first.extent[0] = 0;
    params.out.finish.alpha = Total{};
  }
  multiply(call, exec, params, precision);
}

template <class Factor, class Total>
concept ScalesExactly = Number<Factor> && (!Integer<Total> || std::integral<Factor>) && ConvertsTo<Factor, Total>;

} // namespace detail

/// `c = a b`, without reading `c`. An inner extent of 0 gives zeros.
template <ExecutionSpace Exec, View A, View B, View C>
void matmul(const Exec& exec, const A& a, const B& b, const C& c, const GemmOptions& options = {}) {
  detail::scaled_product({"matmul", options}, exec, a, b, c, detail::Scale<detail::TotalOf<A, C>>{}, options.precision);
}

/// `c = alpha a b + beta c`. If `beta` is 0, `c` is not read; if `alpha` is, `a` and `b` are not.
template <ExecutionSpace Exec, detail::Number Alpha, View A, View B, detail::Number Beta, View C>
void gemm(const Exec& exec, const Alpha& alpha, const A& a, const B& b, const Beta& beta, const C& c,
          const GemmOptions& options = {}) {
  using Total = detail::TotalOf<A, C>;
  static_assert(detail::ScalesExactly<Alpha, Total> && detail::ScalesExactly<Beta, Total>,
                "cobble::gemm: alpha and beta must be integers for integer matrices, and real for real ones");
  detail::scaled_product({"gemm", options}, exec, a, b, c,
                         detail::Scale<Total>{static_cast<Total>(alpha), static_cast<Total>(beta)}, options.precision);
}

/// `c = a b` in a semiring. An inner extent of 0 gives the identity of its addition.
template <ExecutionSpace Exec, View A, View B, View C, class Add, class Multiply>
void matmul(const Exec& exec, const A& a, const B& b, const C& c, const Semiring<Add, Multiply>& ring,
            const GemmOptions& options = {}) {
  using namespace detail;
  using Ring = Semiring<Add, Multiply>;
  if constexpr (Ordinary<Ring>) {
    matmul(exec, a, b, c, options);
  } else {
    static_assert(std::same_as<Element<C>, Element<A>> || std::same_as<Element<C>, TermOf<Ring, A, C>>,
                  "cobble::matmul: a semiring's product must have the type of its operands or of its sums; an epilogue "
                  "can give any type");
    const Call call("matmul", options);
    multiply(call, exec, checked_product<Exec, TermOf<Ring, A, C>>(call.name, a, b, c, ring, Keep{}),
             options.precision);
  }
}

/// The same, with each element passed through an epilogue on its way to `c`.
template <ExecutionSpace Exec, View A, View B, View C, class Add, class Multiply, class F>
void matmul(const Exec& exec, const A& a, const B& b, const C& c, const Semiring<Add, Multiply>& ring,
            const Epilogue<F>& last, const GemmOptions& options = {}) {
  using namespace detail;
  using Total = TermOf<Semiring<Add, Multiply>, A, C>;
  static_assert(rank_of<C> == 1 ? std::is_invocable_v<const F&, Total, Index>
                                : std::is_invocable_v<const F&, Total, Index, Index> ||
                                      (rank_of<C> == 3 && std::is_invocable_v<const F&, Total, Index, Index, Index>),
                "cobble::matmul: an epilogue must take (product, i, j), in a batch that or (product, batch, i, j), and "
                "for a vector (product, i)");
  using Function = std::conditional_t<rank_of<C> == 1, OfVector<F>, F>;
  const Call call("matmul", options);
  multiply(call, exec, checked_product<Exec, Total>(call.name, a, b, c, ring, Apply<Function>{Function(last.function)}),
           options.precision);
}

/// `c(i, j) = f(product, i, j)`, fused.
template <ExecutionSpace Exec, View A, View B, View C, class F>
void matmul(const Exec& exec, const A& a, const B& b, const C& c, const Epilogue<F>& last,
            const GemmOptions& options = {}) {
  matmul(exec, a, b, c, PlusTimes{}, last, options);
}

/// Says that the function needs `epilogue` around it.
template <ExecutionSpace Exec, View A, View B, View C, std::invocable<detail::TotalOf<A, C>, Index, Index> F>
auto matmul(const Exec& /*exec*/, const A& /*a*/, const B& /*b*/, const C& /*c*/, const F& /*f*/) {
  static_assert(detail::never<F>, "cobble::matmul: wrap the function in cobble::epilogue(f)");
}

COBBLE_NEEDS_EXECUTION_SPACE(matmul)

} // namespace cobble
