#pragma once

// Small helpers that device code can call, where it cannot call the standard library's.

#include <cobble/view/concepts.hpp>

#include <cstdint>
#include <cstring>
#include <limits>

namespace cobble::detail {

template <class T> KOKKOS_FORCEINLINE_FUNCTION constexpr T smaller(T a, T b) { return b < a ? b : a; }
template <class T> KOKKOS_FORCEINLINE_FUNCTION constexpr T larger(T a, T b) { return a < b ? b : a; }

template <class T> KOKKOS_FORCEINLINE_FUNCTION constexpr T clamped(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

template <class To, class From> KOKKOS_FORCEINLINE_FUNCTION To with_bits_of(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
  return to;
}

template <class T> KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_nan([[maybe_unused]] const T& value) {
  if constexpr (std::floating_point<T>) {
    return value != value; // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

/// The ends of a type's order: the infinities, where it has them.
template <class T> struct Limits {
  using Standard = std::numeric_limits<T>;
  static constexpr T top = Standard::has_infinity ? Standard::infinity() : Standard::max();
  static constexpr T bottom = Standard::has_infinity ? static_cast<T>(-Standard::infinity()) : Standard::lowest();
};

template <std::size_t Bytes>
using UnsignedOf = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// The type in which arithmetic on T is done.
template <class T> using Computed = std::conditional_t<HalfPrecision<T>, float, T>;

/// The smaller of float and double that holds every value of T, as far as either does.
template <class T> using HoldingReal = std::conditional_t<sizeof(T) <= 2 || std::same_as<T, float>, float, double>;

} // namespace cobble::detail
