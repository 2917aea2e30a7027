#pragma once

#include <cobble/backend/compiler.hpp>
#include <cobble/base/index.hpp>

#include <bit>
#include <cstdint>

namespace cobble {

/// Division of a value from 0 by one that the host knows. GPUs have no divide instruction, so the value is
/// multiplied by a rounded-up reciprocal of 64 bits, which is exact for every Index.
class FastDivmod {
public:
  /// That of a division.
  struct Result {
    Index quotient;  ///< Rounded down.
    Index remainder; ///< From 0, and below the divisor.
  };

  FastDivmod() = default;

  /// A divisor below 1, such as an empty extent, counts as 1.
  explicit FastDivmod(Index divisor)
      : divisor_(divisor > 0 ? divisor : 1), reciprocal_(0),
        shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor_ - 1)))) {
    // The long division of 2^(63 + shift) - 1 by the divisor, in digits that fit beside a remainder.
    const auto wide = static_cast<std::uint64_t>(divisor_);
    std::uint64_t rest = (std::uint64_t{1} << shift_) / 2 - (shift_ > 0 ? 1 : 0);
    for (int left = shift_ > 0 ? 64 : 63, bits = 0; left > 0; left -= bits) {
      bits = left < 64 - shift_ ? left : 64 - shift_;
      rest = ((rest + 1) << bits) - 1;
      reciprocal_ = (reciprocal_ << bits) + rest / wide;
      rest %= wide;
    }
    ++reciprocal_;
  }

  /// What it divides by.
  [[nodiscard]] KOKKOS_FUNCTION Index divisor() const { return divisor_; }

  /// Divides a value, which must not be negative.
  KOKKOS_FORCEINLINE_FUNCTION Result operator()(Index value) const {
    const auto quotient =
        static_cast<Index>(detail::high_product(2 * static_cast<std::uint64_t>(value), reciprocal_) >> shift_);
    return {quotient, value - quotient * divisor_};
  }

private:
  Index divisor_ = 1;
  std::uint64_t reciprocal_ = std::uint64_t{1} << 63;
  int shift_ = 0;
};

} // namespace cobble
