#include "support/array.hpp"

#include <cobble/reduce.hpp>

#include <cmath>
#include <complex>

using namespace test;

namespace {

using Complex = Kokkos::complex<float>;

template <class T> std::complex<double> widened(const T& value) {
  if constexpr (cobble::detail::is_complex<T>) {
    return {value.real(), value.imag()};
  } else {
    return static_cast<double>(value);
  }
}

template <class Exec, class X, class Y, class Result> void check_dot() {
  Random random(sizeof(X));
  constexpr Extents<3> crossed[] = {{70, 2, 131},  {3, 2, 2100},  {700, 1, 13},
                                    {301, 1, 263}, {3, 1, 22001}, {9001, 2, 3}};
  for (int trial = 0; trial < 18; ++trial) {
    const auto extents = trial < 12 ? random_extents<3>(random, 30000) : crossed[trial - 12];
    const auto any_shape = [&] {
      return trial < 6 ? Shape<3>::left(extents, random.between(0, 1)) : Shape<3>::random(random, extents);
    };
    const Array<Exec, X, 3> x(trial < 12 ? any_shape() : Shape<3>::left(extents), [&] { return random.small<X>(); });
    const Array<Exec, Y, 3> y(trial < 12 ? any_shape() : Shape<3>::right(extents), [&] { return random.small<Y>(); });
    std::complex<double> expected;
    x.shape.for_each([&](const Extents<3>& at) { expected += std::conj(widened(x[at])) * widened(y[at]); });
    for (const Path path : paths) {
      CAPTURE(x.shape, y.shape, path);
      const auto product = cobble::dot(Exec(), x.view(), y.view(), {.path = path});
      static_assert(std::is_same_v<decltype(product), const Result>);
      REQUIRE(widened(product) == expected);
    }
  }
}

template <class Exec, class T> auto norm_of(const std::vector<T>& values, Path path) {
  const auto x = array_of<Exec>(values, 1);
  return cobble::norm2(Exec(), x.view(), {.path = path});
}

/// Against long double, whose range holds every square.
template <class Exec, class T> void check_norm(int lowest, int highest) {
  Random random(static_cast<std::uint64_t>(highest - lowest));
  for (int trial = 0; trial < 40; ++trial) {
    const Index top = random.between(lowest, highest);
    std::vector<T> values(static_cast<std::size_t>(random.between(1, 3000)));
    long double squares = 0;
    for (T& value : values) {
      value = static_cast<T>(std::ldexp(random.real(), static_cast<int>(top - random.between(0, 12))));
      squares += static_cast<long double>(value) * value;
    }
    const auto expected = static_cast<T>(std::sqrt(squares));
    for (const Path path : paths) {
      CAPTURE(top, path);
      REQUIRE(std::abs(norm_of<Exec>(values, path) - expected) <=
              8 * std::numeric_limits<T>::epsilon() * expected + std::numeric_limits<T>::denorm_min());
    }
  }
}

} // namespace

SPACE_TEST("dot pairs by index and conjugates x", "[reduce]") {
  check_dot<TestType, float, float, float>();
  check_dot<TestType, Complex, Complex, Complex>();
  check_dot<TestType, std::int8_t, std::uint64_t, std::int64_t>();
}

SPACE_TEST("dot pairs tiny matrices with their transposes", "[reduce]") {
  Random random(8);
  const auto small = [&] { return random.small<float>(); };
  for (const auto& [count, rows, cols] : {Extents<3>{1201, 2, 2}, {307, 5, 9}, {31, 19, 12}, {3, 7, 13}}) {
    const Array<TestType, float, 3> x(Shape<3>::right({count, rows, cols}), small);
    const Array<TestType, float, 3> y({{count, rows, cols}, {rows * cols + 3, 1, rows}, Shape<3>::guard + 1}, small);
    float expected = 0;
    x.shape.for_each([&](const Extents<3>& at) { expected += x[at] * y[at]; });
    cobble::Report report;
    CHECK(cobble::dot(TestType(), x.view(), y.view(), {.report = &report}) == expected);
    if (cobble::CpuSpace<TestType>) CHECK(report.reason == "host space, and the views' fastest axes differ");
  }
}

SPACE_TEST("dot takes bytes whose rows have gaps, which may or may not keep them in step", "[reduce]") {
  Random random(7);
  const auto rows = [&](Index pitch) {
    return Array<TestType, std::int8_t, 2>({{5, 300}, {pitch, 1}, Shape<2>::guard + 3},
                                           [&] { return random.small<std::int8_t>(); });
  };
  const auto x = rows(303);
  for (const auto& y : {rows(319), rows(304)}) {
    Index expected = 0;
    x.shape.for_each([&](const Extents<2>& at) { expected += x[at] * y[at]; });
    for (const Path path : paths) CHECK(cobble::dot(TestType(), x.view(), y.view(), {.path = path}) == expected);
  }
}

SPACE_TEST("dot adds the largest products of bytes exactly, in either layout", "[reduce]") {
  const auto check = [&]<class T>(T x_value, T y_value) {
    const Extents<2> extents{301, 277}; // More terms than 32 bits can add.
    const Array<TestType, T, 2> x(Shape<2>::right(extents), [=] { return x_value; });
    for (const auto& shape : {Shape<2>::right(extents), Shape<2>::left(extents)}) {
      const Array<TestType, T, 2> y(shape, [=] { return y_value; });
      for (const Path path : paths)
        CHECK(static_cast<Index>(cobble::dot(TestType(), x.view(), y.view(), {.path = path})) ==
              extents[0] * extents[1] * x_value * y_value);
    }
  };
  check(std::uint8_t{255}, std::uint8_t{255});
  check(std::int8_t{-128}, std::int8_t{127});
}

SPACE_TEST("dot refuses unequal extents", "[reduce]") {
  using Vector = Kokkos::View<float*, typename TestType::memory_space>;
  CHECK_ERROR("cobble::dot: 'y' (4) must be 3 to go with 'x' (3)",
              cobble::dot(TestType(), Vector("x", 3), Vector("y", 4)));
}

SPACE_TEST("norm2 neither overflows nor underflows", "[reduce]") {
  check_norm<TestType, float>(-149, 120);
  check_norm<TestType, float>(-44, -30);
  check_norm<TestType, float>(38, 50);
  if (std::numeric_limits<long double>::max_exponent > 2048) check_norm<TestType, double>(-1074, 1015);

  constexpr float infinity = std::numeric_limits<float>::infinity();
  for (const Path path : paths) {
    CHECK(std::abs(norm_of<TestType>(std::vector(10000, 1e-25F), path) / 1e-23F - 1) < 1e-6F);
    CHECK(norm_of<TestType, float>({}, path) == 0);
    CHECK(norm_of<TestType, float>({1, -infinity}, path) == infinity);
    CHECK(std::isnan(norm_of<TestType, float>({infinity, std::nanf("")}, path)));
    CHECK(norm_of<TestType, Complex>({Complex(0x3p100F, -0x4p100F), Complex(0, 0xcp100F)}, path) == 0xdp100F);
  }
}
