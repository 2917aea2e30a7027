#pragma once

#include "support/harness.hpp"

#include <cobble/view/convert.hpp>

#include <cmath>
#include <cstdint>
#include <limits>

namespace bench {

template <class T> using Buffer = Kokkos::View<T*>;

/// A random number in [0, 1) for each `i`.
KOKKOS_INLINE_FUNCTION double uniform(Index i) {
  auto bits = static_cast<std::uint64_t>(i + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
  return static_cast<double>((bits ^ bits >> 32) >> 11) * 0x1p-53;
}

/// The sweeps' seed, which is changed after any tuning.
inline constexpr Index sweep_seed = 113;

/// The random choices of a sweep.
class Draws {
public:
  explicit Draws(Index seed) : next_(seed << 20) {}

  double fraction() { return uniform(next_++); }
  Index below(Index count) { return static_cast<Index>(fraction() * static_cast<double>(count)); }

  /// From `least` to `most`, evenly in its logarithm.
  Index log_uniform(Index least, Index most) {
    const auto low = static_cast<double>(least);
    return std::min(static_cast<Index>(low * std::pow(static_cast<double>(most + 1) / low, fraction())), most);
  }

private:
  Index next_;
};

/// Uniform from `low` up to 1: in both parts of a complex number, and for an integer as a share of 127.
template <class T> KOKKOS_FUNCTION T random_value(Index i, double low) {
  if constexpr (cobble::detail::is_complex<T>) {
    return {random_value<typename T::value_type>(2 * i, low), random_value<typename T::value_type>(2 * i + 1, low)};
  } else {
    return cobble::detail::convert<T>((std::integral<T> ? 127 : 1) * (low + (1 - low) * uniform(i)));
  }
}

template <class T> Buffer<T> random_buffer(Index size, double low = 0, Index seed = 0) {
  const Buffer<T> buffer(Kokkos::view_alloc(Kokkos::WithoutInitializing, "random"), static_cast<std::size_t>(size));
  Kokkos::parallel_for(
      "fill", Range(0, size), KOKKOS_LAMBDA(Index i) { buffer(i) = random_value<T>(i + (seed << 40), low); });
  return buffer;
}

/// The type of references.
using Exact = Kokkos::complex<double>;

template <class T> KOKKOS_FUNCTION Exact exactly(const T& value) { return cobble::detail::convert<Exact>(value); }

template <class T> std::string type_name() {
  if (std::integral<T>) return cobble::detail::join(8 * sizeof(T), "-bit integers");
  if (cobble::detail::is_complex<T>) return sizeof(T) == 8 ? "complex floats" : "complex doubles";
  return sizeof(T) == 2 ? "bf16" : sizeof(T) == 4 ? "floats" : "doubles";
}

template <class V> std::function<void()> poisoner(const V& output) {
  using T = typename V::value_type;
  return [output] { Kokkos::deep_copy(output, T(std::numeric_limits<cobble::detail::Computed<T>>::quiet_NaN())); };
}

template <class Test> struct CountFailures {
  KOKKOS_FUNCTION void operator()(Index i, Index& failures) const { failures += test(i) ? 0 : 1; }
  Test test;
};

/// Whether `test(i)` holds on the device for each i below `count`.
template <class Test> bool holds_for_all(Index count, const Test& test) {
  Index failures = 0;
  Kokkos::parallel_reduce("check", Range(0, count), CountFailures<Test>{test}, failures);
  return failures == 0;
}

template <class T> T value_of(const Kokkos::View<T>& scalar) {
  T value{};
  Kokkos::deep_copy(value, scalar);
  return value;
}

/// The buffer's elements as a row-major matrix.
template <class T> Kokkos::View<T**, Kokkos::LayoutRight> as_matrix(const Buffer<T>& buffer, Index rows, Index cols) {
  return Kokkos::View<T**, Kokkos::LayoutRight>(buffer.data(), static_cast<std::size_t>(rows),
                                                static_cast<std::size_t>(cols));
}

} // namespace bench
