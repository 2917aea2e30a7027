#pragma once

#include <cobble/backend/compiler.hpp>
#include <cobble/team/operators.hpp>

namespace cobble {

/// The arithmetic of a matrix product: `c(i, j)` is the reduction by `add` of `multiply(a(i, k), b(k, j))`.
/// Nothing is assumed of `multiply`, so distances between rows and columns are products too.
template <Reduction Add, class Multiply> struct Semiring {
  Add add;           ///< Reduces the terms.
  Multiply multiply; ///< Makes a term of two factors.
};

/// For `Semiring{add, multiply}`.
template <class Add, class Multiply> Semiring(Add, Multiply) -> Semiring<Add, Multiply>;

namespace detail {

/// Joins two lengths. An integer has no infinity, so the identity of Best stands for it and overflow saturates.
template <Extremum Best> struct JoinLengths {
  template <class T> KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& a, const T& b) const {
    if constexpr (Integer<T>) {
      const T no_path = identity_of<T>(Best{});
      if (a == no_path || b == no_path) return no_path;
      const T sum = Sum{}(a, b);
      if (b > 0) return sum < a ? T{Limits<T>::top} : sum;
      return sum > a ? T{Limits<T>::bottom} : sum;
    } else {
      return a + b;
    }
  }
};

} // namespace detail

using PlusTimes = Semiring<Sum, Product>;                ///< The ordinary product.
using MinPlus = Semiring<Min, detail::JoinLengths<Min>>; ///< Shortest paths.
using MaxPlus = Semiring<Max, detail::JoinLengths<Max>>; ///< Longest paths.
using MaxMin = Semiring<Max, Min>;                       ///< Widest paths; on bool, reachability.

namespace detail {

template <class Ring>
concept Ordinary = std::same_as<Ring, PlusTimes>;

/// Whether the factors are known to commute, so that the transposed product may be formed in its place.
template <class Ring>
concept Commutes =
    Ordinary<Ring> || std::same_as<Ring, MinPlus> || std::same_as<Ring, MaxPlus> || std::same_as<Ring, MaxMin>;

/// A multiplication that can take its factors the other way round, as a transposed product must.
template <class Multiply> struct InEitherOrder {
  template <class T> KOKKOS_FORCEINLINE_FUNCTION auto operator()(const T& a, const T& b) const {
    return multiply(swapped ? b : a, swapped ? a : b);
  }
  Multiply multiply;
  bool swapped;
};

template <class Ring, class T>
KOKKOS_FORCEINLINE_FUNCTION T multiply_add(const Ring& ring, const T& a, const T& b, const T& sum) {
  if constexpr (Ordinary<Ring> && is_complex<T>) {
    // In this order each part is two fused multiply-adds.
    return T(sum.real() + a.real() * b.real() - a.imag() * b.imag(),
             sum.imag() + a.real() * b.imag() + a.imag() * b.real());
  } else if constexpr (std::same_as<T, float> && Extremum<decltype(ring.add)>) {
    return extreme<std::same_as<decltype(ring.add), Min>>(sum, static_cast<T>(ring.multiply(a, b)));
  } else {
    return static_cast<T>(ring.add(sum, static_cast<T>(ring.multiply(a, b))));
  }
}

} // namespace detail
} // namespace cobble
