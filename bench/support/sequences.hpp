#pragma once

// Data for the rows of segments, scans and sorts.

#include "support/data.hpp"

#include <algorithm>

namespace bench {

using Length = std::function<Index(Index segment)>;

/// The share of segments longer than n is 1 / (n + 1), up to 2^22.
inline Index power_law_length(Index segment) {
  return static_cast<Index>(1 / std::max<double>(uniform(segment), 0x1p-22)) - 1;
}

template <class T> Buffer<T> uploaded(const std::vector<T>& values) {
  const Buffer<T> buffer("uploaded", values.size());
  Kokkos::deep_copy(buffer, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return buffer;
}

template <class T> std::vector<T> downloaded(const Buffer<T>& buffer) {
  std::vector<T> values(buffer.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()), buffer);
  return values;
}

inline Buffer<Index> offsets_covering(Index size, const Length& length) {
  std::vector<Index> offsets{0};
  while (offsets.back() < size) offsets.push_back(std::min(offsets.back() + length(std::ssize(offsets)), size));
  return uploaded(offsets);
}

/// Uniform from 0 up to `end`, or with any bits if that is 0.
template <class T> Buffer<T> random_integers(Index size, Index end = 0) {
  const Buffer<T> buffer(Kokkos::view_alloc(Kokkos::WithoutInitializing, "random"), static_cast<std::size_t>(size));
  Kokkos::parallel_for(
      "fill", Range(0, size), KOKKOS_LAMBDA(Index i) {
        const auto half = [](Index n) { return static_cast<std::uint64_t>(uniform(n) * 0x1p32); };
        const std::uint64_t bits = half(2 * i) << 32 | half(2 * i + 1);
        buffer(i) = static_cast<T>(end > 0 ? bits % static_cast<std::uint64_t>(end) : bits);
      });
  return buffer;
}

template <class T> std::function<void()> spoiler(const Buffer<T>& output) {
  return [output] { Kokkos::deep_copy(output, T(-1)); };
}

/// Whether `found` starts with `expected`.
template <class T> bool starts_with(const Buffer<T>& found, const Buffer<T>& expected) {
  return holds_for_all(static_cast<Index>(expected.size()), KOKKOS_LAMBDA(Index i) { return found(i) == expected(i); });
}

} // namespace bench
