#pragma once

// A fixed-point number wide enough for any sum of floats or doubles. It is a row of integer counters, each
// worth 256 of the one before, that may hold more than a digit: carries wait until it is rounded.

#include <cobble/backend/compiler.hpp>
#include <cobble/view/scalar.hpp>

#include <cstdint>

namespace cobble::detail {

template <std::floating_point Real> class FixedPoint {
  using Bits = UnsignedOf<sizeof(Real)>;
  using Signed = std::make_signed_t<Bits>;
  static constexpr int width = 8 * sizeof(Real);
  static constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  static constexpr Bits special_exponent = (Bits{1} << (width - 1 - fraction_bits)) - 1;
  static constexpr Bits infinity_bits = special_exponent << fraction_bits;

public:
  /// Digits for every exponent and the significand above it, then 64 bits for carries.
  static constexpr int digits = static_cast<int>((special_exponent + 1) / 8 + sizeof(Real) + 8);
  /// After the digits come the numbers of +inf, of -inf and of NaN.
  static constexpr int counters = digits + 3;

  /// Calls `add(counter, amount)` for the pieces of `value`, each of at most PieceBits bits and a sign.
  template <int PieceBits, class Add> KOKKOS_FORCEINLINE_FUNCTION static void split(Real value, Add add) {
    const auto bits = with_bits_of<Bits>(value);
    const bool negative = bits >> (width - 1) != 0;
    const Bits magnitude = bits << 1 >> 1;
    if (magnitude >= infinity_bits) return add(digits + (magnitude > infinity_bits ? 2 : negative ? 1 : 0), 1);

    // The value is `significand << shift` least subnormals.
    const unsigned shift = larger(static_cast<unsigned>(magnitude >> fraction_bits), 1U) - 1;
    const Bits significand = magnitude - (Bits{shift} << fraction_bits);
    const auto aligned = static_cast<Signed>(significand << shift % 8);
    const std::int64_t amount = negative ? -aligned : aligned;
    constexpr int pieces = width / PieceBits;
    COBBLE_UNROLL
    for (int i = 0; i < pieces; ++i) {
      const std::int64_t piece = amount >> i * PieceBits;
      add(static_cast<int>(shift / 8) + i * PieceBits / 8,
          i + 1 == pieces ? piece : piece & ((std::int64_t{1} << PieceBits) - 1));
    }
  }

  /// The nearest Real, ties to even; zero is +0. It overwrites the counters.
  KOKKOS_FUNCTION static Real rounded(std::int64_t* counter) {
    const bool above = counter[digits] != 0;
    const bool below = counter[digits + 1] != 0;
    if (counter[digits + 2] != 0 || (above && below))
      return with_bits_of<Real>(infinity_bits | Bits{1} << (fraction_bits - 1));
    if (above || below) return with_sign(below, infinity_bits);

    const bool negative = carry_through(counter, 1) < 0;
    if (negative) carry_through(counter, -1);
    return with_sign(negative, rounded_magnitude(counter));
  }

private:
  KOKKOS_FUNCTION static Real with_sign(bool negative, Bits magnitude) {
    return with_bits_of<Real>(negative ? magnitude | Bits{1} << (width - 1) : magnitude);
  }

  /// Multiplies by `sign` and leaves one digit in each counter. Returns the carry out of the last.
  KOKKOS_FUNCTION static std::int64_t carry_through(std::int64_t* counter, int sign) {
    std::int64_t carry = 0;
    for (int i = 0; i < digits; ++i) {
      carry += sign * counter[i];
      counter[i] = carry & 255;
      carry >>= 8;
    }
    return carry;
  }

  KOKKOS_FUNCTION static Bits rounded_magnitude(const std::int64_t* digit) {
    // The leading 57 bits or more, and whether any bit after them is set.
    std::uint64_t leading = 0;
    int low = digits;
    while (low > 0 && leading >> 56 == 0) leading = leading << 8 | static_cast<std::uint64_t>(digit[--low]);
    bool inexact = false;
    for (int i = 0; i < low && !inexact; ++i) inexact = digit[i] != 0;

    int dropped = 0;
    while (leading >> dropped >> (fraction_bits + 1) != 0) ++dropped;
    std::uint64_t significand = leading >> dropped;
    if (dropped > 0) {
      const std::uint64_t rest = leading - (significand << dropped);
      const std::uint64_t half = std::uint64_t{1} << (dropped - 1);
      if (rest > half || (rest == half && (inexact || significand % 2 == 1))) ++significand;
    }
    // The significand's leading one adds the 1 that the exponent field still lacks.
    const std::uint64_t bits = (static_cast<std::uint64_t>(8 * low + dropped) << fraction_bits) + significand;
    return static_cast<Bits>(smaller<std::uint64_t>(bits, infinity_bits));
  }
};

} // namespace cobble::detail
