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

  template <std::signed_integral T> constexpr Count(T value) : low_(static_cast<std::uint64_t>(value)) {
    if (value < 0) cobble::detail::fail("graph::Count", "a count cannot be ", static_cast<std::int64_t>(value));
  }

  KOKKOS_FUNCTION static constexpr Count from_words(std::uint64_t high, std::uint64_t low) {
    Count count(low);
    count.high_ = high;
    return count;
  }

  [[nodiscard]] KOKKOS_FUNCTION constexpr std::uint64_t high() const { return high_; }
  [[nodiscard]] KOKKOS_FUNCTION constexpr std::uint64_t low() const { return low_; }

  /// Throws if the count needs more than 64 bits.
  [[nodiscard]] std::uint64_t to_uint64() const {
    if (high_ != 0) cobble::detail::fail("graph::Count", to_string(), " does not fit in 64 bits");
    return low_;
  }

  explicit operator double() const { return static_cast<double>(high_) * 0x1p64 + static_cast<double>(low_); }

  [[nodiscard]] std::string to_string() const {
    std::string digits;
    detail::Tally rest = tally();
    while (digits.empty() || (rest.low | rest.high) != 0)
      digits.insert(digits.begin(), static_cast<char>('0' + rest.divide_by(10)));
    return digits;
  }

  Count& operator+=(const Count& other) { return *this = (tally() += other.tally()).count("graph::Count"); }

  Count& operator-=(const Count& other) {
    if (*this < other) cobble::detail::fail("graph::Count", "a count cannot be negative");
    return *this = from_words(high_ - other.high_ - (low_ < other.low_ ? 1 : 0), low_ - other.low_);
  }

  friend Count operator*(Count a, std::uint64_t b) { return (a.tally() * detail::Tally{b}).count("graph::Count"); }

  friend Count operator/(Count a, std::uint32_t b) {
    if (b == 0) cobble::detail::fail("graph::Count", "a count cannot be divided by 0");
    detail::Tally quotient = a.tally();
    quotient.divide_by(b);
    return from_words(quotient.high, quotient.low);
  }

  friend Count operator-(Count a, const Count& b) { return a -= b; }
  friend Count operator+(Count a, const Count& b) { return a += b; }
  friend constexpr bool operator==(const Count&, const Count&) = default;
  friend constexpr std::strong_ordering operator<=>(const Count&, const Count&) = default;

  template <std::signed_integral T> friend constexpr bool operator==(const Count& a, T b) {
    return b >= 0 && a == Count(b);
  }

  template <std::signed_integral T> friend constexpr std::strong_ordering operator<=>(const Count& a, T b) {
    return b < 0 ? std::strong_ordering::greater : a <=> Count(b);
  }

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
