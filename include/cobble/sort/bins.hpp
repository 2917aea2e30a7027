#pragma once

// Which bin of a histogram a value falls in. One that falls in none gets a number that is no bin's.

#include <cobble/base/error.hpp>
#include <cobble/base/index.hpp>
#include <cobble/view/convert.hpp>

#include <algorithm>
#include <cmath>

namespace cobble {

/// Bins of equal width from `low` to `high`, which the last includes.
struct Bins {
  /// From numbers of any types.
  template <class Low, class High>
    requires std::is_arithmetic_v<Low> && std::is_arithmetic_v<High>
  Bins(Low from, High to) : low(static_cast<double>(from)), high(static_cast<double>(to)) {}

  double low;  ///< Where the first bin starts.
  double high; ///< Where the last ends.
};

namespace detail {

struct IntegerBins {
  template <std::integral T> KOKKOS_FORCEINLINE_FUNCTION Index operator()(T value) const {
    return static_cast<Index>(value);
  }
};

/// `a * b`, which the compiler may not fuse with a later addition.
template <class R> KOKKOS_FORCEINLINE_FUNCTION R rounded_product(R a, R b) { return std::fma(a, b, R{0}); }

/// As in NumPy, a value is in bin i if it is from edge i up to edge i + 1, where an edge is `low + i * step` in
/// doubles, rounded to R. A product estimates the bin, and the edges decide where that is near one.
template <std::floating_point R> class EvenBins {
public:
  EvenBins(const char* call, Bins bins, Index count) : last_(count - 1) {
    if (!(bins.low <= bins.high)) fail(call, "the bins cannot go from ", bins.low, " to ", bins.high);
    if (bins.low == bins.high) bins = {bins.low - 0.5, bins.high + 0.5};
    const double step = (bins.high - bins.low) / static_cast<double>(count);
    const double largest = std::max(std::abs(bins.low), std::abs(bins.high));
    using Standard = std::numeric_limits<R>;
    const auto resolution = static_cast<double>(Standard::epsilon());
    if (!(std::max(largest, bins.high - bins.low) <= static_cast<double>(Standard::max())) ||
        step < std::max(largest * resolution, static_cast<double>(Standard::min())))
      fail(call, sizeof(R) == 4 ? "floats" : "doubles", " cannot tell apart ", count, " bins from ", bins.low, " to ",
           bins.high);
    low_ = static_cast<R>(bins.low);
    high_ = static_cast<R>(bins.high);
    scale_ = static_cast<R>(1 / step);
    margin_ = static_cast<R>(2 * resolution * (static_cast<double>(count) + largest / step));
    step_ = split(step);
    // Counted from the edge nearest to 0, no edge loses digits by cancellation.
    if (sizeof(R) == 4) origin_index_ = clamped<Index>(convert<Index>(-bins.low / step), 0, count);
    origin_ = split(rounded_product(static_cast<double>(origin_index_), step) + bins.low);
  }

  template <class T> KOKKOS_FORCEINLINE_FUNCTION Index operator()(const T& element) const {
    const R value = convert<R>(element);
    if (!(value >= low_ && value <= high_)) return -1;
    const R estimate = (value - low_) * scale_;
    const auto whole = static_cast<Whole>(estimate);
    const R fraction = estimate - static_cast<R>(whole);
    return fraction > margin_ && fraction < 1 - margin_ ? whole : by_edges(value, smaller<Index>(whole, last_));
  }

private:
  using Whole = std::conditional_t<sizeof(R) == 4, int, Index>;

  /// A double as the sum of two R, since float work uses no doubles on the device.
  struct Split {
    R head;
    R tail;
  };

  static Split split(double value) {
    const auto head = static_cast<R>(value);
    return {head, static_cast<R>(value - static_cast<double>(head))};
  }

  [[nodiscard]] KOKKOS_FUNCTION R edge(Index i) const {
    const auto steps = static_cast<R>(i - origin_index_);
    const R product = rounded_product(steps, step_.head);
    const R sum = product + origin_.head;
    if constexpr (sizeof(R) > 4) {
      return sum;
    } else {
      const R part = sum - product;
      const R lost = (product - (sum - part)) + (origin_.head - part) + std::fma(steps, step_.head, -product);
      return sum + (lost + std::fma(steps, step_.tail, origin_.tail));
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Index by_edges(R value, Index bin) const {
    while (bin > 0 && value < edge(bin)) --bin;
    while (bin < last_ && value >= edge(bin + 1)) ++bin;
    return bin;
  }

  Index last_;
  R low_;
  R high_;
  R scale_;
  R margin_; ///< More than the error of an estimate.
  Split step_;
  Split origin_;
  Index origin_index_ = 0;
};

} // namespace detail
} // namespace cobble
