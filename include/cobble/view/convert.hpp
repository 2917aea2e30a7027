#pragma once

#include <cobble/view/scalar.hpp>

#include <cmath>
#include <cstdint>

namespace cobble::detail {

template <class From, class To>
concept ConvertsTo = std::same_as<From, To> || (Real<From> && Number<To>) || (is_complex<From> && is_complex<To>) ||
                     (!(Number<From> && Number<To>) && std::is_constructible_v<To, From>);

template <Integer To, Integer From> KOKKOS_FORCEINLINE_FUNCTION To saturated(From value) {
  if constexpr (std::is_signed_v<From> && std::is_signed_v<To>) {
    const auto narrowed = static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse): it is a number.
    return narrowed == value ? narrowed : static_cast<To>(Limits<To>::top ^ (value < 0 ? -1 : 0));
  } else {
    if constexpr (std::is_signed_v<From>) {
      if (value < 0) return 0;
    }
    return static_cast<std::uint64_t>(value) > static_cast<std::uint64_t>(Limits<To>::top) ? To{Limits<To>::top}
                                                                                           : static_cast<To>(value);
  }
}

template <Integer To, std::floating_point From> KOKKOS_FORCEINLINE_FUNCTION To saturated(From value) {
  if constexpr (sizeof(To) <= 2 && std::same_as<From, float>) {
    // With no branch, so that a host's loops are vectorised. Beside this number a float has no bits for a fraction.
    constexpr float shift = 0x1.8p23F;
    const int zero = with_bits_of<int>(shift);
    const float number = with_bits_of<float>(with_bits_of<int>(value) & -static_cast<int>(!is_nan(value)));
    return static_cast<To>(
        clamped(with_bits_of<int>(number + shift), zero + Limits<To>::bottom, zero + Limits<To>::top) - zero);
  } else {
    if (is_nan(value)) return 0;
    // A limit that From cannot hold rounds away from zero, so these tests still catch all that is out of range.
    if (value >= static_cast<From>(Limits<To>::top)) return Limits<To>::top;
    if (value <= static_cast<From>(Limits<To>::bottom)) return Limits<To>::bottom;
    return static_cast<To>(std::rint(value));
  }
}

/// A float that rounds to the same half as `value` does: an inexact one is made odd, so it is never a tie.
KOKKOS_INLINE_FUNCTION float rounded_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  const auto bits = with_bits_of<std::uint32_t>(nearest);
  const auto widened = static_cast<double>(nearest);
  if (is_nan(value) || widened == value || bits % 2 == 1) return nearest;
  return with_bits_of<float>((widened < value) == (value > 0) ? bits + 1 : bits - 1);
}

/// The same without doubles, which some GPUs lack.
template <std::integral From> KOKKOS_INLINE_FUNCTION float rounded_to_odd(From value) {
  constexpr int float_bits = 24;
  const bool negative = std::is_signed_v<From> && static_cast<std::int64_t>(value) < 0;
  const auto magnitude = negative ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
  std::uint64_t last_place = 1;
  while (magnitude >> float_bits >= last_place) last_place *= 2;
  const std::uint64_t lost = magnitude & (last_place - 1);
  const auto odd = static_cast<float>((magnitude - lost) | (lost != 0 ? last_place : 0));
  return negative ? -odd : odd;
}

/// Cobble's one conversion. To an integer it rounds to even and saturates, and NaN gives 0.
template <class To, ConvertsTo<To> From> KOKKOS_FORCEINLINE_FUNCTION To convert(const From& value) {
  if constexpr (std::same_as<From, To>) {
    return value;
  } else if constexpr (HalfPrecision<From> && Number<To>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (is_complex<To> && is_complex<From>) {
    return To(convert<typename To::value_type>(value.real()), convert<typename To::value_type>(value.imag()));
  } else if constexpr (is_complex<To> && Real<From>) {
    return To(convert<typename To::value_type>(value), 0);
  } else if constexpr (HalfPrecision<To> && std::integral<From>) {
    return To(rounded_to_odd(value));
  } else if constexpr (HalfPrecision<To> && Real<From> && !std::same_as<From, float>) {
    return To(rounded_to_odd(static_cast<double>(value)));
  } else if constexpr (Integer<To> && (Integer<From> || std::floating_point<From>)) {
    return saturated<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

} // namespace cobble::detail
