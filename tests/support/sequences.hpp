#pragma once

// What the tests of scans and sorts share.

#include "support/array.hpp"

namespace test {

/// The map x -> scale * x + shift. Its composition does not commute, and is exact.
struct Affine {
  unsigned scale;
  unsigned shift;
};

struct Compose {
  [[nodiscard]] KOKKOS_FUNCTION Affine identity() const { return {1, 0}; }
  KOKKOS_FUNCTION Affine operator()(const Affine& first, const Affine& then) const {
    return {first.scale * then.scale, first.shift * then.scale + then.shift};
  }
};

/// An odd scale, so that no product forgets its earlier factors.
inline Affine random_affine(Random& random) {
  return {static_cast<unsigned>(random.bits()) | 1U, static_cast<unsigned>(random.bits())};
}

template <class Make> auto made(Index size, Make make) {
  std::vector<decltype(make())> values(static_cast<std::size_t>(size));
  std::generate(values.begin(), values.end(), make);
  return values;
}

/// With a random stride and alignment.
template <class Exec, class T> Array<Exec, T, 1> strided_array(Random& random, const std::vector<T>& values) {
  return {Shape<1>::random(random, Extents<1>{std::ssize(values)}),
          [&](const Extents<1>& i) { return values[static_cast<std::size_t>(i[0])]; }};
}

template <class Exec, class T> Array<Exec, T, 1> poisoned_array(Random& random, Index size) {
  return Array<Exec, T, 1>(Shape<1>::random(random, Extents<1>{size}));
}

/// Whether the device has `expected` at the array's front, bit for bit, and all else as it was.
template <class Exec, class T> bool starts_with(Array<Exec, T, 1>& array, const std::vector<T>& expected) {
  for (Index i = 0; i < std::ssize(expected); ++i) array[{i}] = expected[static_cast<std::size_t>(i)];
  if (array.differences() > 0) return false;
  array.download();
  for (Index i = 0; i < std::ssize(expected); ++i)
    if (std::memcmp(static_cast<const void*>(&array[{i}]), static_cast<const void*>(expected.data() + i), sizeof(T)) !=
        0)
      return false;
  return true;
}

template <class Offset, class Length> std::vector<Offset> offsets_from(Index first, Index count, Length length) {
  std::vector<Offset> offsets{static_cast<Offset>(first)};
  for (; count > 0; --count) offsets.push_back(static_cast<Offset>(static_cast<Index>(offsets.back()) + length()));
  return offsets;
}

/// Mostly below 32, and now and then up to 16384.
inline Index skewed_length(Random& random) {
  return random.between(0, Index{1} << random.between(0, random.one_in(40) ? 14 : 5));
}

} // namespace test
