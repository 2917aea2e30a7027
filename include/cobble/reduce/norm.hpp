#pragma once

// The Euclidean norm in one pass. As in Blue's algorithm, squares are summed in three ranges, each scaled
// by a power of two so that it can neither overflow nor underflow.

#include <cobble/reduce/whole.hpp>

#include <cmath>

namespace cobble {

namespace detail {

template <std::floating_point Real> struct Squares {
  static constexpr bool single = std::same_as<Real, float>;
  // These leave room for 2^40 terms in each range.
  static constexpr Real large_above = static_cast<Real>(single ? 0x1p40 : 0x1p400);
  static constexpr Real large_scale = static_cast<Real>(single ? 0x1p-88 : 0x1p-600);
  static constexpr Real small_below = static_cast<Real>(single ? 0x1p-40 : 0x1p-400);
  static constexpr Real small_scale = static_cast<Real>(single ? 0x1p84 : 0x1p600);

  /// NaN counts as medium.
  KOKKOS_FORCEINLINE_FUNCTION static Squares of(Real x) {
    const bool is_large = std::fabs(x) > large_above;
    const bool is_small = std::fabs(x) < small_below;
    const Real scaled = x * (is_large ? large_scale : is_small ? small_scale : 1);
    const Real square = scaled * scaled;
    return {is_small ? square : 0, is_small || is_large ? 0 : square, is_large ? square : 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION friend Squares operator+(const Squares& a, const Squares& b) {
    return {a.small + b.small, a.medium + b.medium, a.large + b.large};
  }

  [[nodiscard]] KOKKOS_FUNCTION Real root() const {
    if (is_nan(medium)) return medium;
    return std::hypot(std::hypot(std::sqrt(small) / small_scale, std::sqrt(medium)), std::sqrt(large) / large_scale);
  }

  Real small = 0;
  Real medium = 0;
  Real large = 0;
};

template <class T> struct NormFor {
  static_assert(Number<T>, "cobble::norm2: the elements must be numbers");
  using type = std::conditional_t<std::integral<T>, double, Computed<T>>;
};
template <class T> struct NormFor<Kokkos::complex<T>> : NormFor<T> {};

template <View X> using Norm = typename NormFor<Element<X>>::type;

template <class Real> struct SquaresOf {
  template <class T> KOKKOS_FORCEINLINE_FUNCTION Squares<Real> operator()(const T& x, Index /*position*/) const {
    if constexpr (is_complex<T>) {
      return Squares<Real>::of(x.real()) + Squares<Real>::of(x.imag());
    } else {
      return Squares<Real>::of(convert<Real>(x));
    }
  }
};

struct RootOf {
  template <class Real> KOKKOS_FUNCTION Real operator()(const Squares<Real>& squares) const { return squares.root(); }
};

template <View X> using NormRecipe = Recipe<Squares<Norm<X>>, Sum, SquaresOf<Norm<X>>, RootOf>;

} // namespace detail

/// The root of the sum of squared magnitudes, which overflows or underflows only if the result does.
/// Halves give a float, and integers a double. It waits.
template <ExecutionSpace Exec, View X> auto norm2(const Exec& exec, const X& x, const Options& options = {}) {
  return detail::await_value<detail::Norm<X>>({"norm2", options}, exec, [&](const auto& call, auto* result) {
    detail::reduce_one_view(call, exec, x, detail::NormRecipe<X>{}, result);
  });
}

/// The same into a rank-0 view, without waiting.
template <ExecutionSpace Exec, View X, View Out>
void norm2(const Exec& exec, const X& x, const Out& result, const Options& options = {}) {
  const detail::Call call("norm2", options);
  detail::reduce_one_view(call, exec, x, detail::NormRecipe<X>{}, detail::checked_result<Exec>(call, result, x));
}

} // namespace cobble
