#include "support/array.hpp"
#include "support/moments.hpp"

#include <cobble/reduce.hpp>

#include <cmath>

using namespace test;

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

struct MomentsOf {
  KOKKOS_FUNCTION Moments operator()(std::int16_t x) const { return {1, x, x}; }
};

struct Distance {
  KOKKOS_FUNCTION int operator()(float x, std::int8_t y) const {
    return static_cast<int>(std::fabs(x - static_cast<float>(y)));
  }
};

} // namespace

SPACE_TEST("Min, Max and Product agree with a loop", "[reduce]") {
  Random random(1);
  for (int trial = 0; trial < 15; ++trial) {
    const auto shape = Shape<3>::random(random, random_extents<3>(random, 30000));
    const Array<TestType, float, 3> reals(shape, [&] { return static_cast<float>(random.real()) + 2; });
    const Array<TestType, std::int8_t, 3> odd(shape,
                                              [&] { return static_cast<std::int8_t>(random.between(-128, -2) | 1); });
    float least = infinity;
    std::int8_t greatest = -128;
    std::uint64_t product = 1;
    shape.for_each([&](const Extents<3>& at) {
      least = std::min(least, reals[at]);
      greatest = std::max(greatest, odd[at]);
      product *= static_cast<std::uint64_t>(odd[at]);
    });
    for (const Path path : paths) {
      CAPTURE(shape, path);
      CHECK(cobble::reduce(TestType(), reals.view(), cobble::Min{}, {.path = path}) == least);
      CHECK(cobble::reduce(TestType(), odd.view(), cobble::Max{}, {.path = path}) == greatest);
      CHECK(cobble::reduce(TestType(), odd.view(), cobble::Product{}, {.path = path}) == static_cast<Index>(product));
    }
  }
}

SPACE_TEST("Min keeps infinities, lets NaN win, and gives the identity for nothing", "[reduce]") {
  for (const Path path : paths) {
    const auto least = [&](const std::vector<float>& values) {
      const auto x = array_of<TestType>(values, 1);
      return cobble::reduce(TestType(), x.view(), cobble::Min{}, {.path = path});
    };
    CHECK(least({}) == infinity);
    CHECK(least(std::vector(70001, infinity)) == infinity);
    for (const std::size_t place : {0U, 33333U, 70000U}) {
      std::vector values(70001, -infinity);
      values[place] = std::nanf("");
      CHECK(std::isnan(least(values)));
    }
  }
}

SPACE_TEST("transform_reduce takes a user's function, reduction and struct", "[reduce]") {
  const TestType exec;
  Random random(2);
  for (int trial = 0; trial < 12; ++trial) {
    const auto extents = random_extents<2>(random, 50000);
    const auto any_shape = [&] {
      return trial < 4 ? Shape<2>::right(extents, trial / 2) : Shape<2>::random(random, extents);
    };
    const Array<TestType, std::int16_t, 2> shorts(any_shape(),
                                                  [&] { return static_cast<std::int16_t>(random.between(-999, -1)); });
    const Array<TestType, float, 2> x(any_shape(), [&] { return random.small<float>(); });
    const Array<TestType, std::int8_t, 2> y(any_shape(), [&] { return random.small<std::int8_t>(); });
    const MergeMoments merge{-5000};
    Moments moments = merge.identity();
    Index distance = 0;
    x.shape.for_each([&](const Extents<2>& at) {
      moments = merge(moments, MomentsOf{}(shorts[at]));
      distance += Distance{}(x[at], y[at]);
    });
    for (const Path path : paths) {
      CAPTURE(shorts.shape, x.shape, y.shape, path);
      CHECK(cobble::transform_reduce(exec, shorts.view(), merge, MomentsOf{}, {.path = path}) == moments);
      Array<TestType, Index, 0> result(Shape<0>::right({}));
      cobble::transform_reduce(exec, x.view(), y.view(), cobble::Sum{}, Distance{}, result.view(), {.path = path});
      result[{}] = distance;
      CHECK(result.differences() == 0);
    }
  }
}
