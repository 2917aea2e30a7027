#pragma once

#include <cobble/view/scalar.hpp>

#include <concepts>
#include <cstdint>

namespace cobble {

namespace detail {

/// Signed integers are added and multiplied as unsigned ones, so that overflow wraps and is defined.
template <class T> using Wrapping = std::conditional_t<Integer<T>, std::uint64_t, T>;

} // namespace detail

/// Addition. Integers wrap.
struct Sum {
  /// Zero.
  template <class T> KOKKOS_FUNCTION static T identity() { return T{}; }
  /// `a + b`.
  template <class T> KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    return static_cast<T>(static_cast<detail::Wrapping<T>>(a) + static_cast<detail::Wrapping<T>>(b));
  }
};

/// Multiplication. Integers wrap.
struct Product {
  /// One.
  template <class T> KOKKOS_FUNCTION static T identity() { return T(1); }
  /// `a * b`.
  template <class T> KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    return static_cast<T>(static_cast<detail::Wrapping<T>>(a) * static_cast<detail::Wrapping<T>>(b));
  }
};

/// NaN wins.
struct Min {
  /// The greatest value of T, or infinity.
  template <class T> KOKKOS_FUNCTION static T identity() {
    static_assert(detail::Real<T>,
                  "cobble::Min: the elements must be real numbers; give a reduction of your own for others");
    return T(detail::Computed<T>{detail::Limits<detail::Computed<T>>::top});
  }
  /// The lesser.
  template <class T> KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    return b < a || detail::is_nan(static_cast<detail::Computed<T>>(b)) ? b : a;
  }
};

/// NaN wins.
struct Max {
  /// The least value of T, or minus infinity.
  template <class T> KOKKOS_FUNCTION static T identity() {
    static_assert(detail::Real<T>,
                  "cobble::Max: the elements must be real numbers; give a reduction of your own for others");
    return T(detail::Computed<T>{detail::Limits<detail::Computed<T>>::bottom});
  }
  /// The greater.
  template <class T> KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    return a < b || detail::is_nan(static_cast<detail::Computed<T>>(b)) ? b : a;
  }
};

namespace detail {

template <class Op>
concept Arithmetic = std::same_as<Op, Sum> || std::same_as<Op, Product>;

template <class Op>
concept Extremum = std::same_as<Op, Min> || std::same_as<Op, Max>;

template <class Op>
concept OwnReduction = requires(const Op& op) { op(op.identity(), op.identity()); };

template <class T, class Op> KOKKOS_FORCEINLINE_FUNCTION T identity_of([[maybe_unused]] const Op& op) {
  if constexpr (OwnReduction<Op>) {
    return op.identity();
  } else {
    return Op::template identity<T>();
  }
}

} // namespace detail

/// Sum, Product, Min, Max, or a functor with const `identity()` and call operator that is associative
/// and, but for a scan, commutative.
template <class Op>
concept Reduction = detail::Arithmetic<Op> || detail::Extremum<Op> || detail::OwnReduction<Op>;

} // namespace cobble
