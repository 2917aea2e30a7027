#pragma once

#include <cobble/view/axes.hpp>

#include <bit>
#include <cstdint>

namespace cobble::detail {

/// Division by a value that the host knows. GPUs have no divide instruction, so numerators below 2^31
/// are multiplied by a rounded-up reciprocal, which is exact in that range.
class Divider {
public:
  struct Result {
    Index quotient;
    Index remainder;
  };

  Divider() = default;

  explicit Divider(Index divisor) : divisor_(divisor > 0 ? divisor : 1), reciprocal_(0) {
    if (divisor_ >> 31 != 0) return;
    const auto wide = static_cast<std::uint64_t>(divisor_);
    shift_ = 31 + static_cast<int>(std::bit_width(wide - 1));
    reciprocal_ = static_cast<std::uint32_t>(((std::uint64_t{1} << shift_) + wide - 1) / wide);
  }

  [[nodiscard]] KOKKOS_FUNCTION Index divisor() const { return divisor_; }

  KOKKOS_FORCEINLINE_FUNCTION Result operator()(Index value) const {
    if (value >> 31 != 0) return {value / divisor_, value % divisor_};
    const auto narrow = static_cast<std::uint32_t>(value);
    const auto quotient = static_cast<std::uint32_t>(std::uint64_t{narrow} * reciprocal_ >> shift_);
    return {quotient, narrow - quotient * static_cast<std::uint32_t>(divisor_)};
  }

private:
  Index divisor_ = 1;
  std::uint32_t reciprocal_ = 1;
  int shift_ = 0;
};

/// Maps a running number, with the first axis fastest, to its offsets in two arrays.
class Walk {
public:
  Walk() = default;

  explicit Walk(const Axes& axes) : last_(axes.rank > 0 ? axes.rank - 1 : 0), size_(axes.size()) {
    for (int i = 0; i < axes.rank; ++i) {
      extent_[i] = Divider(axes.axis[i].extent);
      stride_[i] = axes.axis[i].stride;
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return size_; }

  KOKKOS_FORCEINLINE_FUNCTION Offsets operator()(Index number) const {
    Offsets offsets;
    for (int i = 0; i < last_; ++i) {
      const auto [rest, coordinate] = extent_[i](number);
      offsets = offsets + coordinate * stride_[i];
      number = rest;
    }
    return offsets + number * stride_[last_];
  }

private:
  int last_ = 0;
  Index size_ = 1;
  Divider extent_[max_rank];
  Offsets stride_[max_rank];
};

} // namespace cobble::detail
