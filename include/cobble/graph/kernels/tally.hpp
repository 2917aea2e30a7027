#pragma once

// How a mining kernel adds up its counts, in 128 bits and without ever wrapping unnoticed.

#include <cobble/backend/compiler.hpp>
#include <cobble/graph/storage/names.hpp>
#include <cobble/view/scalar.hpp>

namespace cobble::graph {
class Count;
}

namespace cobble::graph::detail {

struct Tally {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_zero() const { return (low | high | overflowed) == 0; }

  KOKKOS_FORCEINLINE_FUNCTION Tally& operator+=(const Tally& other) {
    low += other.low;
    const std::uint64_t carry = low < other.low ? 1 : 0;
    high += other.high + carry;
    overflowed |= other.overflowed | (high < other.high || (high == other.high && carry != 0) ? 1U : 0U);
    return *this;
  }

  KOKKOS_FORCEINLINE_FUNCTION friend Tally operator*(const Tally& a, const Tally& b) {
    Tally product{a.low * b.low, high_product(a.low, b.low), a.overflowed | b.overflowed};
    if ((a.high | b.high | a.overflowed | b.overflowed) == 0) return product;
    if (a.is_zero() || b.is_zero()) return {};
    const bool overflows =
        (a.high != 0 && b.high != 0) || high_product(a.high, b.low) != 0 || high_product(a.low, b.high) != 0;
    return product += {0, a.high * b.low + a.low * b.high, overflows ? 1U : 0U};
  }

  /// Returns the remainder.
  KOKKOS_FUNCTION std::uint64_t divide_by(std::uint32_t divisor) {
    const std::uint64_t middle = high % divisor << 32 | low >> 32;
    const std::uint64_t bottom = middle % divisor << 32 | (low & 0xffffffffU);
    high /= divisor;
    low = middle / divisor << 32 | bottom / divisor;
    return bottom % divisor;
  }

  /// For a tally in device memory. Integer addition gives the same total in any order.
  KOKKOS_FUNCTION void add_atomically(const Tally& other) {
    Tally above{other.high, 0, other.overflowed};
    if (other.low != 0 && Kokkos::atomic_fetch_add(&low, other.low) + other.low < other.low) above += Tally{1};
    const bool wraps = above.low != 0 && Kokkos::atomic_fetch_add(&high, above.low) + above.low < above.low;
    if (wraps || above.high != 0 || above.overflowed != 0) Kokkos::atomic_fetch_or(&overflowed, 1U);
  }

  /// Throws if it has overflowed.
  [[nodiscard]] Count count(const char* call) const;

  std::uint64_t low = 0;
  std::uint64_t high = 0;
  unsigned overflowed = 0;
};

/// In two's complement. Sums and products of these are right in their 128 bits, and `overflowed` means nothing.
KOKKOS_FORCEINLINE_FUNCTION Tally signed_tally(std::int64_t value) {
  return {static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 63)};
}

struct AddTallies {
  [[nodiscard]] KOKKOS_FUNCTION Tally identity() const { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION Tally operator()(Tally a, const Tally& b) const { return a += b; }
};

/// The ways to choose k of n, for k below 32.
KOKKOS_INLINE_FUNCTION Tally binomial(int n, int k) {
  if (n < k) return {};
  const auto factor = [&](int i) { return static_cast<std::uint64_t>(n - i); };
  if (k <= 2) return {k == 0 ? 1 : k == 1 ? factor(0) : factor(0) * factor(1) / 2};

  // Each partial result is a smaller binomial. It is divided before it is multiplied, so it overflows only with the
  // last.
  Tally ways{1};
  for (int i = 0; i < smaller(k, n - k); ++i) {
    const auto divisor = static_cast<std::uint32_t>(i + 1);
    const std::uint64_t rest = ways.divide_by(divisor);
    ways = (ways * Tally{factor(i)}) += {rest * factor(i) / divisor};
  }
  return ways;
}

} // namespace cobble::graph::detail
