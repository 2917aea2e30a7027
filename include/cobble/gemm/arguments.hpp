#pragma once

// Checks the views of a product, and describes it as parameters.

#include <cobble/gemm/params.hpp>
#include <cobble/view/checks.hpp>

namespace cobble::detail {

/// The type in which products of T are summed on their way to a C.
template <class T, class C> struct TotalFor {
  using type = Computed<T>;
};

template <std::integral T, class C> struct TotalFor<T, C> {
  using Widest = std::common_type_t<T, std::conditional_t<Integer<C>, C, T>, int>;
  using type = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Widest>, Widest>;
};

template <View A, View C> using TotalOf = typename TotalFor<Element<A>, Element<C>>::type;

template <class Ring, class T, class C> struct TermFor {
  using type = T;
};

/// A semiring works in a type that holds its operands, its products and its reduction's identity.
template <class Add, class Multiply, Real T, class C> struct TermFor<Semiring<Add, Multiply>, T, C> {
  using Factor = std::conditional_t<Arithmetic<Add>, typename TotalFor<T, C>::type, Computed<T>>;
  using Term = std::common_type_t<Factor, std::invoke_result_t<const Multiply&, Factor, Factor>>;
  static auto widened() {
    if constexpr (OwnReduction<Add>) {
      return std::common_type_t<Term, decltype(std::declval<const Add&>().identity())>{};
    } else {
      return Term{};
    }
  }
  using type = decltype(widened());
};

template <class Ring, View A, View C> using TermOf = typename TermFor<Ring, Element<A>, Element<C>>::type;

/// Whether a C can take sums of T with no epilogue to convert them.
template <class T, class C>
concept HoldsProductsOf =
    std::same_as<T, C> || std::same_as<Computed<T>, C> || (Integer<T> && Integer<C> && sizeof(C) > sizeof(T));

/// A vector counts as a matrix of one row, or of one column.
template <bool AsRow, class T, int Rank> Matrices<T> matrices_of(const Strided<T, Rank>& view) {
  if constexpr (Rank == 1) {
    const Matrix<T> column{view.data, {view.extent[0], 1}, {view.stride[0], 1}};
    return as_matrices(AsRow ? flipped(column) : column);
  } else {
    return as_matrices(view);
  }
}

template <View A, View B, View C> void check_product_extents(const char* call, const A& a, const B& b, const C& c) {
  const auto left = matrices_of<true>(as_input(a));
  const auto right = matrices_of<false>(as_input(b));
  if (left.cols() != right.rows())
    fail(call, rank_of<A> == 1 ? "the length of " : "the columns of ", named(a), " must equal the ",
         rank_of<B> == 1 ? "length of " : "rows of ", named(b));
  if (rank_of<A> + rank_of<B> == 6 && a.extent(0) != b.extent(0))
    fail(call, named(a), " and ", named(b), " must hold equally many matrices");
  Strided<Element<C>, rank_of<C>> wanted;
  int axis = 0;
  if (rank_of<C> == 3) wanted.extent[axis++] = rank_of<A> == 3 ? as_input(a).extent[0] : as_input(b).extent[0];
  if (rank_of<A> > 1) wanted.extent[axis++] = left.rows();
  if (rank_of<B> > 1) wanted.extent[axis] = right.cols();
  check_extents(call, c, wanted, a, b);
}

constexpr bool are_product_ranks(int a, int b, int c) {
  return c == 1 ? a * b == 2 : smaller(a, b) >= 2 && c <= 3 && c == larger(a, b);
}

template <class Exec, class Total, View A, View B, View C, class Ring, class Finish>
auto checked_product(const char* call, const A& a, const B& b, const C& c, const Ring& ring, const Finish& finish) {
  static_assert(are_product_ranks(rank_of<A>, rank_of<B>, rank_of<C>),
                "cobble: a product's views must have rank 2, or rank 3 with the batch first; one operand of a batch "
                "may have rank 2, and a matrix and a vector give a vector");
  static_assert(std::same_as<Element<A>, Element<B>>, "cobble: a product's operands must have the same element type");
  static_assert(!Ordinary<Ring> || (Number<Element<A>> && !std::same_as<Element<A>, bool>),
                "cobble: a product's elements must be floating-point, integers or Kokkos::complex; give a semiring "
                "for others");
  check_input<Exec>(call, a);
  check_input<Exec>(call, b);
  check_product_extents(call, a, b, c);
  check_output<Exec>(call, c, a, b);
  using Params = GemmParams<Element<A>, Ring, GemmOutput<Total, Element<C>, Finish>>;
  const Index batches = rank_of<C> == 3 ? as_input(c).extent[0] : 1;
  return Params{matrices_of<true>(as_input(a)),
                matrices_of<false>(as_input(b)),
                batches,
                ring,
                {matrices_of < rank_of<A> == 1 > (as_output(c)), finish}}
      .oriented();
}

template <View A, View C> constexpr void check_product_type() {
  static_assert(HoldsProductsOf<Element<A>, Element<C>>,
                "cobble: a product must have the same element type as its operands, or be float for halves, or a "
                "wider integer; an epilogue can give any type");
}

} // namespace cobble::detail
