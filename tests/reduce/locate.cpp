#include "support/array.hpp"

#include <cobble/reduce.hpp>

#include <cmath>

using namespace test;

namespace {

/// Few distinct values, so that there are many ties, far apart.
template <class Exec, class T> void check_argmax(Random& random, const Shape<3>& shape) {
  const Array<Exec, T, 3> x(shape, [&] { return random.one_in(300) ? random.small<T>() : T(-5.0F); });
  Index position = 0;
  cobble::Located<float> expected{-6, -1};
  shape.for_each([&](const Extents<3>& at) {
    if (static_cast<float>(x[at]) > expected.value) expected = {static_cast<float>(x[at]), position};
    ++position;
  });
  for (const Path path : paths) {
    CAPTURE(shape, path);
    const auto [value, index] = cobble::argmax(Exec(), x.view(), {.path = path});
    REQUIRE(static_cast<float>(value) == expected.value);
    REQUIRE(index == expected.index);
  }
}

} // namespace

SPACE_TEST("argmax gives the lowest row-major index of a tie, in any layout", "[reduce]") {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const auto extents = random_extents<3>(random, Index{4} << trial % 17);
    const auto shape = trial % 3 == 0 ? Shape<3>::right(extents, trial % 4) : Shape<3>::random(random, extents);
    check_argmax<TestType, float>(random, shape);
    check_argmax<TestType, std::int8_t>(random, shape);
    check_argmax<TestType, cobble::detail::Half>(random, shape);
  }
}

SPACE_TEST("argmax of rows with ghost cells finds the first of all least values", "[reduce]") {
  const Array<TestType, std::int8_t, 3> x({{2, 9, 21}, {255, 23, 1}, Shape<3>::guard + 3},
                                          [] { return std::int8_t{-128}; });
  for (const Path path : paths) CHECK(cobble::argmax(TestType(), x.view(), {.path = path}).index == 0);
}

SPACE_TEST("argmin finds the first of all infinities, and the first NaN", "[reduce]") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const Path path : paths) {
    const auto least = [&](const std::vector<double>& values) {
      const auto x = array_of<TestType>(values, 1);
      Array<TestType, cobble::Located<double>, 0> result(Shape<0>::right({}));
      cobble::argmin(TestType(), x.view(), result.view(), {.path = path});
      result.download();
      return result[{}];
    };
    std::vector values(100001, infinity);
    CHECK(least(values).value == infinity);
    CHECK(least(values).index == 0);
    values[7] = -infinity;
    CHECK(least(values).index == 7);
    values[99999] = values[60000] = std::nan("");
    CHECK(std::isnan(least(values).value));
    CHECK(least(values).index == 60000);
    CHECK(least(std::vector(100001, std::nan(""))).index == 0);
    CHECK_ERROR("cobble::argmin: an unlabelled view (0) is empty", least({}));
  }
}

TEST_CASE("argmax gives indices beyond 2^32", "[reduce][huge]") {
  SKIP_UNLESS_HUGE_VIEWS();
  constexpr Index rows = (Index{1} << 31) + 5;
  const Kokkos::View<std::int8_t**, Kokkos::LayoutRight> x("x", rows, 3);
  Kokkos::deep_copy(Kokkos::subview(x, rows - 2, 2), std::int8_t{8});
  const Kokkos::DefaultExecutionSpace exec;
  CHECK(cobble::argmax(exec, x).index == 3 * rows - 4);
  CHECK(cobble::argmax(exec, Kokkos::subview(x, Kokkos::ALL, std::pair(1, 3))).index == 2 * rows - 3);
}
