#pragma once

// Arrays with a host image, random strides and guard cells, for checking a call against a plain loop.

#include "support/spaces.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

namespace test {

class Random {
public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// From `low` to `high`, both included.
  Index between(Index low, Index high) {
    return low + static_cast<Index>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool one_in(Index n) { return between(1, n) == 1; }
  double real() { return static_cast<double>(engine_() >> 11) * 0x1p-52 - 1; }
  std::uint64_t bits() { return engine_(); }
  template <class Range> void shuffle(Range& range) { std::shuffle(range.begin(), range.end(), engine_); }

  /// A small whole number in any type, so that sums and products are exact in any order.
  template <class T> T small() {
    if constexpr (cobble::detail::is_complex<T>) {
      return T(small<typename T::value_type>(), small<typename T::value_type>());
    } else {
      return static_cast<T>(static_cast<float>(between(std::is_unsigned_v<T> ? 0 : -4, 4)));
    }
  }

private:
  std::mt19937_64 engine_;
};

template <std::size_t Rank> using Extents = std::array<Index, Rank>;

/// Extents whose product is near `size` at most, often tiny and seldom round.
template <std::size_t Rank> Extents<Rank> random_extents(Random& random, Index size) {
  Extents<Rank> extents;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    const auto even_share =
        static_cast<Index>(std::pow(static_cast<double>(size), 1.0 / static_cast<double>(Rank - axis)));
    extents[axis] = axis + 1 == Rank ? random.between(size / 2 + 1, size + 1)
                                     : random.between(1, random.one_in(3) ? 4 : 2 * even_share + 1);
    size = std::max<Index>(size / extents[axis], 1);
  }
  random.shuffle(extents);
  return extents;
}

template <std::size_t Rank> struct Shape {
  static constexpr Index guard = 64;

  /// Dense, with the axes in `order` from the fastest, starting `shift` elements off alignment.
  static Shape dense(const Extents<Rank>& extents, const std::array<std::size_t, Rank>& order, Index shift = 0) {
    Shape shape{extents, {}, guard + shift};
    Index stride = 1;
    for (const std::size_t axis : order) stride = (shape.strides[axis] = stride) * std::max<Index>(extents[axis], 1);
    return shape;
  }

  static Shape left(const Extents<Rank>& extents, Index shift = 0) { return dense(extents, rising(), shift); }

  static Shape right(const Extents<Rank>& extents, Index shift = 0) {
    auto order = rising();
    std::reverse(order.begin(), order.end());
    return dense(extents, order, shift);
  }

  /// Any order of axes; half are subviews with padding or a stride, and half are off alignment.
  static Shape random(Random& random, const Extents<Rank>& extents) {
    auto order = rising();
    random.shuffle(order);
    const bool gaps = random.one_in(2);
    Shape shape{extents, {}, guard + (random.one_in(2) ? random.between(1, 7) : 0)};
    Index stride = gaps && random.one_in(3) ? random.between(2, 3) : 1;
    for (const std::size_t axis : order) {
      shape.strides[axis] = stride;
      stride *= std::max<Index>(extents[axis], 1);
      if (gaps && random.one_in(2)) stride += random.one_in(2) ? -stride & 3 : random.between(1, 3);
    }
    return shape;
  }

  static std::array<std::size_t, Rank> rising() {
    std::array<std::size_t, Rank> order{};
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

  [[nodiscard]] Index size() const {
    return std::accumulate(extents.begin(), extents.end(), Index{1}, std::multiplies<>());
  }

  [[nodiscard]] Index offset_of(const Extents<Rank>& index) const {
    return std::inner_product(index.begin(), index.end(), strides.begin(), start);
  }

  [[nodiscard]] Index span() const {
    Extents<Rank> last = extents;
    for (Index& i : last) i = std::max<Index>(i - 1, 0);
    return offset_of(last) + 1 + guard;
  }

  /// In row-major order.
  template <class Visit> void for_each(Visit visit) const {
    Extents<Rank> index{};
    for (Index n = size(); n > 0; --n) {
      visit(index);
      for (std::size_t axis = Rank; axis-- > 0;) {
        if (++index[axis] < extents[axis]) break;
        index[axis] = 0;
      }
    }
  }

  friend std::ostream& operator<<(std::ostream& out, const Shape& shape) {
    for (std::size_t axis = Rank; axis-- > 0;)
      out << shape.extents[Rank - 1 - axis] << " (by " << shape.strides[Rank - 1 - axis] << ") ";
    return out << "from " << shape.start;
  }

  Extents<Rank> extents;
  Extents<Rank> strides;
  Index start;
};

template <class T, std::size_t Rank> struct Stars {
  using type = typename Stars<T*, Rank - 1>::type;
};
template <class T> struct Stars<T, 0> {
  using type = T;
};

/// All bytes start as 0xff, which is NaN in every floating-point type: so do those around and between the
/// elements, and a call that reads them or leaves an element unwritten gives a wrong result.
template <class Exec, class T, std::size_t Rank> class Array {
public:
  using View = Kokkos::View<typename Stars<T, Rank>::type, Kokkos::LayoutStride, typename Exec::memory_space>;

  explicit Array(const Shape<Rank>& layout)
      : shape(layout), image_(static_cast<std::size_t>(layout.span())),
        memory_("test array", image_.size() * sizeof(T)) {
    std::memset(static_cast<void*>(image_.data()), 0xff, memory_.size());
    upload();
  }

  /// Element `index` is `make(index)`, or `make()`.
  template <class Make> Array(const Shape<Rank>& layout, Make make) : Array(layout) {
    shape.for_each([&](const Extents<Rank>& index) {
      if constexpr (std::is_invocable_v<Make>) {
        (*this)[index] = make();
      } else {
        (*this)[index] = make(index);
      }
    });
    upload();
  }

  /// The host image, which reaches the device only by `upload`.
  T& operator[](const Extents<Rank>& index) { return image_[static_cast<std::size_t>(shape.offset_of(index))]; }
  const T& operator[](const Extents<Rank>& index) const {
    return image_[static_cast<std::size_t>(shape.offset_of(index))];
  }

  [[nodiscard]] View view() const {
    Kokkos::LayoutStride layout;
    for (std::size_t axis = Rank; axis-- > 0;) {
      layout.dimension[axis] = static_cast<std::size_t>(shape.extents[axis]);
      layout.stride[axis] = static_cast<std::size_t>(shape.strides[axis]);
    }
    return View(reinterpret_cast<T*>(memory_.data()) + shape.start, layout);
  }

  void upload() { Kokkos::deep_copy(memory_, bytes_of(image_)); }
  void download() { Kokkos::deep_copy(bytes_of(image_), memory_); }

  /// How many cells of the device's copy, guards included, differ from the host image.
  [[nodiscard]] Index differences() const {
    std::vector<T> found(image_.size());
    Kokkos::deep_copy(bytes_of(found), memory_);
    Index count = 0;
    for (std::size_t i = 0; i < found.size(); ++i) count += same(found[i], image_[i]) ? 0 : 1;
    return count;
  }

  Shape<Rank> shape;

private:
  static Kokkos::View<char*, Kokkos::HostSpace> bytes_of(std::vector<T>& values) {
    return Kokkos::View<char*, Kokkos::HostSpace>(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  }

  /// The same bits, or zeros of either sign.
  static bool same(const T& a, const T& b) {
    if (std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof(T)) == 0) return true;
    if constexpr (cobble::detail::Number<T>) return a == b;
    return false;
  }

  std::vector<T> image_;
  Kokkos::View<char*, typename Exec::memory_space> memory_;
};

/// For a shape of `Shape::right`. A stencil compiles fewer kernels for it than for a strided view.
template <class Exec, class T, std::size_t Rank> auto row_major(const Array<Exec, T, Rank>& array) {
  using Dense = Kokkos::View<typename Stars<T, Rank>::type, Kokkos::LayoutRight, typename Exec::memory_space>;
  return std::apply([&](auto... extents) { return Dense(array.view().data(), static_cast<std::size_t>(extents)...); },
                    array.shape.extents);
}

template <class Exec, class T> Array<Exec, T, 1> array_of(const std::vector<T>& values, Index shift = 0) {
  const Extents<1> extents{static_cast<Index>(values.size())};
  return {Shape<1>::right(extents, shift), [&](const Extents<1>& i) { return values[static_cast<std::size_t>(i[0])]; }};
}

} // namespace test
