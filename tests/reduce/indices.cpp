#include "support/array.hpp"

#include <cobble/layout.hpp>
#include <cobble/reduce.hpp>

using namespace test;

namespace {

/// Raises its cell, so a second call would show.
template <class V> struct RaiseCell {
  template <class... Is> KOKKOS_FUNCTION auto operator()(Is... index) const { return cells(index...) += 3; }
  V cells;
};

/// The cells are whole numbers, so a sum of doubles is exact too.
template <class Exec, class T, std::size_t Rank> void check_interiors(Random& random) {
  for (int trial = 0; trial < 12; ++trial) {
    Array<Exec, T, Rank> cells(Shape<Rank>::random(random, random_extents<Rank>(random, trial % 3 == 0 ? 20 : 9000)),
                               [&] { return static_cast<T>(random.between(-1'000'000'000, 1'000'000'000)); });
    const Index border = trial / 2 % 3;
    const RaiseCell<typename decltype(cells)::View> raise{cells.view()};
    const cobble::Options options{.path = nth_path(trial)};
    cobble::for_each_index(Exec(), cobble::interior(cells.view(), border), raise, options);
    const auto found =
        cobble::reduce_each_index(Exec(), cobble::interior(cells.view(), border), cobble::Sum{}, raise, options);
    std::conditional_t<std::integral<T>, std::int64_t, T> expected = 0;
    cells.shape.for_each([&](const Extents<Rank>& at) {
      for (std::size_t axis = 0; axis < Rank; ++axis)
        if (at[axis] < border || at[axis] >= cells.shape.extents[axis] - border) return;
      expected += cells[at] += 6;
    });
    CAPTURE(cells.shape, border);
    REQUIRE(found == expected);
    REQUIRE(cells.differences() == 0);
  }
}

template <class Result> struct BeyondTheLast {
  KOKKOS_FUNCTION float operator()(Index i) const { return last() + static_cast<float>(i % 1000); }
  Result last;
};

} // namespace

SPACE_TEST("loops over an interior visit each of its indices once, and reduce", "[reduce]") {
  Random random(81);
  check_interiors<TestType, int, 1>(random);
  check_interiors<TestType, double, 2>(random);
  check_interiors<TestType, int, 3>(random);
}

SPACE_TEST("reduce_each_index keeps its scalar on the device", "[reduce]") {
  using Scalar = Kokkos::View<float, typename TestType::memory_space>;
  const Array<TestType, char, 1> indices(Shape<1>::right({30'000}));
  const Scalar last("last");
  for (const int round : {0, 1, 2})
    cobble::reduce_each_index(TestType(), indices.view(), cobble::Max{}, BeyondTheLast<Scalar>{last}, last,
                              {.path = nth_path(round)});
  CHECK(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), last)() == 3 * 999);

  const auto none = cobble::interior(indices.view(), std::numeric_limits<Index>::max());
  CHECK(cobble::reduce_each_index(TestType(), none, cobble::Max{}, BeyondTheLast<Scalar>{last}) == -INFINITY);
  CHECK_ERROR("cobble::interior: the border cannot be -1", cobble::interior(indices.view(), -1));
}
