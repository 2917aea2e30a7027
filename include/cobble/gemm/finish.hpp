#pragma once

// What becomes of a complete sum: the value that is stored in C.

#include <cobble/base/index.hpp>
#include <cobble/team/semiring.hpp>
#include <cobble/view/convert.hpp>

#include <utility>

namespace cobble {

/// The result of `epilogue`.
template <class F> struct Epilogue {
  F function; ///< What each sum is passed through.
};

/// Makes a product store `f(product, i, j)`, converted, in `c(i, j)`. In a batch `f` may also take
/// `(product, batch, i, j)`, and for a vector it takes `(product, i)`. It is called once for each element, on the
/// device.
template <class F> Epilogue<F> epilogue(F f) { return {std::move(f)}; }

namespace detail {

/// `alpha * sum + beta * c`.
template <class Total> struct Scale {
  [[nodiscard]] KOKKOS_FUNCTION bool reads_c() const { return beta != Total{}; }

  template <class C>
  KOKKOS_FORCEINLINE_FUNCTION C operator()(Total sum, const C& c, Index /*batch*/, Index /*row*/, Index /*col*/) const {
    // A complex infinity times one would be NaN.
    if (!is_complex<Total> || alpha != Total(1)) sum = Product{}(alpha, sum);
    if (is_complex<Total> && beta == Total(1)) return static_cast<C>(Sum{}(sum, static_cast<Total>(c)));
    if (reads_c()) sum = multiply_add(PlusTimes{}, beta, static_cast<Total>(c), sum);
    return static_cast<C>(sum);
  }

  [[nodiscard]] Scale transposed() const { return *this; }

  Total alpha = Total(1);
  Total beta{};
};

/// The sum itself.
struct Keep {
  [[nodiscard]] KOKKOS_FUNCTION static bool reads_c() { return false; }

  template <class Total, class C>
  KOKKOS_FORCEINLINE_FUNCTION C operator()(const Total& sum, const C& /*c*/, Index /*batch*/, Index /*row*/,
                                           Index /*col*/) const {
    return convert<C>(sum);
  }

  [[nodiscard]] Keep transposed() const { return *this; }
};

/// The user's function of the sum and its place.
template <class F> struct Apply {
  [[nodiscard]] KOKKOS_FUNCTION static bool reads_c() { return false; }

  template <class Total, class C>
  KOKKOS_FORCEINLINE_FUNCTION C operator()(const Total& sum, const C& /*c*/, [[maybe_unused]] Index batch, Index row,
                                           Index col) const {
    const Index i = swapped ? col : row;
    const Index j = swapped ? row : col;
    if constexpr (std::is_invocable_v<const F&, Total, Index, Index>) {
      return convert<C>(function(sum, i, j));
    } else {
      return convert<C>(function(sum, batch, i, j));
    }
  }

  [[nodiscard]] Apply transposed() const { return {function, !swapped}; }

  F function;
  bool swapped = false;
};

/// The epilogue of a vector, as that of a matrix of one row or column.
template <class F> struct OfVector {
  explicit OfVector(const F& given) : function(given) {}

  template <class Total> KOKKOS_FORCEINLINE_FUNCTION auto operator()(const Total& sum, Index i, Index j) const {
    return function(sum, i + j);
  }
  F function;
};

} // namespace detail
} // namespace cobble
