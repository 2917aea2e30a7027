#include "support/array.hpp"
#include "support/moments.hpp"

#include <cobble/layout.hpp>

#include <cmath>

using namespace test;

namespace {

template <class Exec, class To, class Make, class Convert>
void check_copies(Random& random, Make make, Convert convert) {
  for (int trial = 0; trial < 16; ++trial) {
    const auto extents = trial < 4 ? Extents<3>{64, 3, 128} : random_extents<3>(random, 30000);
    const auto any_shape = [&] {
      if (trial >= 8) return Shape<3>::random(random, extents);
      return random.one_in(2) ? Shape<3>::right(extents) : Shape<3>::left(extents);
    };
    const Array<Exec, decltype(make()), 3> from(any_shape(), make);
    for (const Path path : paths) {
      Array<Exec, To, 3> to(any_shape());
      cobble::Report report;
      cobble::copy(Exec(), from.view(), to.view(), {path, &report});
      from.shape.for_each([&](const Extents<3>& at) { to[at] = convert(from[at]); });
      CAPTURE(from.shape, to.shape, report);
      REQUIRE(to.differences() == 0);
    }
  }
}

template <class V> struct AddIndices {
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const { view(i, j, k) += 1 + i + 1000 * j + 1000000 * k; }
  V view;
};

} // namespace

SPACE_TEST("copy converts by rounding to even and saturating, and moves structs", "[layout]") {
  Random random(1);
  check_copies<TestType, std::int8_t>(
      random, [&] { return random.one_in(50) ? std::nanf("") : static_cast<float>(random.between(-600, 600)) / 4; },
      [](float x) {
        return static_cast<std::int8_t>(std::isnan(x) ? 0 : std::clamp(std::nearbyint(x), -128.0F, 127.0F));
      });
  check_copies<TestType, Moments>(
      random, [&] { return Moments{random.small<int>(), random.small<int>(), random.small<int>()}; }, std::identity());
}

SPACE_TEST("copy moves one block of an array to another, unless they share an element", "[layout]") {
  Random random(2);
  for (const Path path : paths) {
    Array<TestType, float, 2> whole(Shape<2>::right({90, 200}), [&] { return static_cast<float>(random.real()); });
    const auto block = [&](int row, int col) {
      return Kokkos::subview(whole.view(), std::pair(row, row + 80), std::pair(col, col + 99));
    };
    CHECK_ERROR("cobble::copy: the output", cobble::copy(TestType(), block(0, 0), block(10, 98), {.path = path}));
    CHECK_ERROR("must be 80 x 99", cobble::copy(TestType(), block(0, 0), whole.view(), {.path = path}));
    cobble::copy(TestType(), block(0, 0), block(10, 99), {.path = path});
    Shape<2>::right({80, 99}).for_each([&](const Extents<2>& at) { whole[{at[0] + 10, at[1] + 99}] = whole[at]; });
    CHECK(whole.differences() == 0);
  }
}

SPACE_TEST("for_each_index visits each index once", "[layout]") {
  Random random(3);
  for (int trial = 0; trial < 24; ++trial) {
    const auto extents = trial == 0 ? Extents<3>{4, 0, 2} : random_extents<3>(random, Index{1} << trial % 16);
    for (const Path path : paths) {
      Array<TestType, Index, 3> x(Shape<3>::random(random, extents), [] { return 0; });
      cobble::for_each_index(TestType(), x.view(), AddIndices<decltype(x.view())>{x.view()}, {.path = path});
      x.shape.for_each([&](const Extents<3>& at) { x[at] = 1 + at[0] + 1000 * at[1] + 1000000 * at[2]; });
      CAPTURE(x.shape, path);
      REQUIRE(x.differences() == 0);
    }
  }
}

TEST_CASE("copy takes strided views of over 2^32 elements", "[layout][huge]") {
  SKIP_UNLESS_HUGE_VIEWS();
  const Kokkos::DefaultExecutionSpace exec;
  constexpr Index rows = (Index{1} << 31) + 5;
  const Kokkos::View<std::int8_t**, Kokkos::LayoutRight> x("x", rows, 3);
  const Kokkos::View<std::int8_t**, Kokkos::LayoutLeft> by_columns("by columns", rows, 2);
  const Kokkos::View<std::int8_t**, Kokkos::LayoutRight> by_rows("by rows", rows, 2);
  Kokkos::deep_copy(x, std::int8_t{1});
  Kokkos::deep_copy(Kokkos::subview(x, rows - 1, 2), std::int8_t{8});
  cobble::copy(exec, Kokkos::subview(x, Kokkos::ALL, std::pair(1, 3)), by_columns);
  cobble::copy(exec, Kokkos::subview(x, Kokkos::ALL, std::pair(1, 3)), by_rows);
  for (const std::int8_t* data : {by_columns.data(), by_rows.data()}) {
    const auto copied =
        Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), Kokkos::View<const std::int8_t*>(data, 2 * rows));
    CHECK(std::count(copied.data(), copied.data() + 2 * rows, 1) == 2 * rows - 1);
    CHECK(copied(2 * rows - 1) == 8);
  }
}
