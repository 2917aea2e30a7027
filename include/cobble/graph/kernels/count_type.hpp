#pragma once

#include <cobble/base/error.hpp>
#include <cobble/graph/kernels/tally.hpp>

#include <compare>
#include <concepts>
#include <cstdint>
#include <ostream>
#include <string>

namespace cobble::graph {

/// An exact number of subgraphs, below 2^128. It prints in decimal and compares with any integer.
/// Its arithmetic throws where it would wrap.
class Count {
public:
  Count() = default;

  /// Implicit, as between integers.
  template <std::unsigned_integral T> KOKKOS_FUNCTION constexpr Count(T value) : low_(value) {}

  /// Throws if it is negative.
  template <std::signed_integral T> constexpr Count(T value) : low_(static_cast<std::uint64_t>(value)) {
    if (value < 0) cobble::detail::fail("graph::Count", "a count cannot be ", static_cast<std::int64_t>(value));
  }

  /// `high` times 2^64, plus `low`.
  KOKKOS_FUNCTION static constexpr Count from_words(std::uint64_t high, std::uint64_t low) {
    Count count(low);
    count.high_ = high;
    return count;
  }

  /// The upper 64 bits.
  [[nodiscard]] KOKKOS_FUNCTION constexpr std::uint64_t high() const { return high_; }
  /// The lower 64 bits.
  [[nodiscard]] KOKKOS_FUNCTION constexpr std::uint64_t low() const { return low_; }

  /// Throws if the count needs more than 64 bits.
  [[nodiscard]] std::uint64_t to_uint64() const {
    if (high_ != 0) cobble::detail::fail("graph::Count", to_string(), " does not fit in 64 bits");
    return low_;
  }

  /// The value, rounded.
  explicit operator double() const { return static_cast<double>(high_) * 0x1p64 + static_cast<double>(low_); }

  /// All its decimal digits.
  [[nodiscard]] std::string to_string() const {
    std::string digits;
    detail::Tally rest = tally();
    while (digits.empty() || (rest.low | rest.high) != 0)
      digits.insert(digits.begin(), static_cast<char>('0' + rest.divide_by(10)));
    return digits;
  }

  /// Throws from 2^128 on.
  Count& operator+=(const Count& other) { return *this = (tally() += other.tally()).count("graph::Count"); }

  /// Throws below 0.
  Count& operator-=(const Count& other) {
    if (*this < other) cobble::detail::fail("graph::Count", "a count cannot be negative");
    return *this = from_words(high_ - other.high_ - (low_ < other.low_ ? 1 : 0), low_ - other.low_);
  }

  /// Throws from 2^128 on.
  friend Count operator*(Count a, std::uint64_t b) { return (a.tally() * detail::Tally{b}).count("graph::Count"); }

  /// Rounds down.
  friend Count operator/(Count a, std::uint32_t b) {
    if (b == 0) cobble::detail::fail("graph::Count", "a count cannot be divided by 0");
    detail::Tally quotient = a.tally();
    quotient.divide_by(b);
    return from_words(quotient.high, quotient.low);
  }

  /// Throws below 0.
  friend Count operator-(Count a, const Count& b) { return a -= b; }
  /// Throws from 2^128 on.
  friend Count operator+(Count a, const Count& b) { return a += b; }
  /// Whether they are equal.
  friend constexpr bool operator==(const Count&, const Count&) = default;
  /// Orders them by value.
  friend constexpr std::strong_ordering operator<=>(const Count&, const Count&) = default;

  /// No count equals a negative number.
  template <std::signed_integral T> friend constexpr bool operator==(const Count& a, T b) {
    return b >= 0 && a == Count(b);
  }

  /// Every count is above a negative number.
  template <std::signed_integral T> friend constexpr std::strong_ordering operator<=>(const Count& a, T b) {
    return b < 0 ? std::strong_ordering::greater : a <=> Count(b);
  }

  /// Prints all its digits.
  friend std::ostream& operator<<(std::ostream& out, const Count& count) { return out << count.to_string(); }

private:
  [[nodiscard]] detail::Tally tally() const { return {low_, high_}; }

  std::uint64_t high_ = 0;
  std::uint64_t low_ = 0;
};

namespace detail {
inline Tally tally_of(const Count& count) { return {count.low(), count.high()}; }
} // namespace detail

inline Count detail::Tally::count(const char* call) const {
  if (overflowed != 0) fail(call, "the count does not fit in 128 bits");
  return Count::from_words(high, low);
}

} // namespace cobble::graph
