#include "support/array.hpp"

#include <cobble/reduce.hpp>

using namespace test;

namespace {

struct Weighted {
  KOKKOS_FUNCTION int operator()(int x, std::int8_t y, float z, int w = 0) const {
    return x * y + 3 * static_cast<int>(z) - w;
  }
};

} // namespace

SPACE_TEST("transform_reduce pairs any number of views by index", "[reduce]") {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const auto extents = trial == 0 ? Extents<2>{0, 5} : random_extents<2>(random, 9000);
    const auto layout = [&] { return trial % 3 == 0 ? Shape<2>::left(extents, 1) : Shape<2>::random(random, extents); };
    const Array<TestType, int, 2> x(layout(), [&] { return random.small<int>(); });
    const Array<TestType, std::int8_t, 2> y(layout(), [&] { return random.small<std::int8_t>(); });
    const Array<TestType, float, 2> z(layout(), [&] { return random.small<float>(); });
    std::int64_t expected = 0;
    Array<TestType, std::int64_t, 0> result(Shape<0>::right({}), [] { return 0; });
    x.shape.for_each([&](const Extents<2>& at) {
      expected += Weighted{}(x[at], y[at], z[at]);
      result[{}] += Weighted{}(x[at], y[at], z[at], x[at]);
    });
    CAPTURE(x.shape, y.shape, z.shape);
    cobble::Report report;
    CHECK(cobble::transform_reduce(TestType(), x.view(), y.view(), z.view(), cobble::Sum{}, Weighted{},
                                   {.path = nth_path(trial), .report = &report}) == expected);
    CHECK(report.bound_bytes == static_cast<double>(9 * x.shape.size()));
    cobble::transform_reduce(TestType(), x.view(), y.view(), z.view(), x.view(), cobble::Sum{}, Weighted{},
                             result.view());
    CHECK(result.differences() == 0);

    const Array<TestType, float, 2> longer(Shape<2>::right({extents[0] + 1, extents[1]}));
    CHECK_ERROR("to go with",
                cobble::transform_reduce(TestType(), x.view(), y.view(), longer.view(), cobble::Sum{}, Weighted{}));
  }
}
