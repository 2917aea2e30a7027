#include "support/array.hpp"
#include "support/moments.hpp"
#include "support/tools.hpp"

#include <cobble/reduce.hpp>

using namespace test;

namespace {

template <std::size_t Rank> Extents<Rank - 1> without(const Extents<Rank>& all, int axis) {
  Extents<Rank - 1> rest{};
  std::copy(all.begin() + axis + 1, all.end(), std::copy(all.begin(), all.begin() + axis, rest.begin()));
  return rest;
}

/// `step` folds an element into an output, which starts as `start`.
template <class Exec, class Out, std::size_t Rank, class Make, class Op, class Step>
void check_axes(Random& random, const Shape<Rank>& shape, Make make, Op op, Out start, Step step) {
  const Array<Exec, decltype(make()), Rank> x(shape, make);
  for (int axis = 0; axis < int{Rank}; ++axis) {
    for (const Path path : paths) {
      const auto extents = without(shape.extents, axis);
      Array<Exec, Out, Rank - 1> out(random.one_in(2) ? Shape<Rank - 1>::right(extents)
                                                      : Shape<Rank - 1>::random(random, extents));
      cobble::Report report;
      cobble::reduce_axis(Exec(), x.view(), random.one_in(2) ? axis : axis - int{Rank}, op, out.view(),
                          {path, &report});
      out.shape.for_each([&](const auto& at) { out[at] = start; });
      shape.for_each([&](const auto& at) { out[without(at, axis)] = step(out[without(at, axis)], x[at]); });
      CAPTURE(shape, axis, out.shape, report);
      REQUIRE(out.differences() == 0);
    }
  }
}

template <class Exec, std::size_t Rank> void check_sums(Random& random, const Shape<Rank>& shape) {
  check_axes<Exec>(random, shape, [&] { return random.small<float>(); }, cobble::Sum{}, 0.0F, std::plus<>());
}

template <class Exec, std::size_t Rank> void check_rank(Random& random) {
  for (int trial = 0; trial < 6; ++trial)
    check_sums<Exec>(random, Shape<Rank>::random(random, random_extents<Rank>(random, 20000)));
}

const std::vector<Extents<2>> awkward{{0, 5},     {1, 1},    {30001, 3}, {3, 30001}, {4, 40000},
                                      {5000, 16}, {700, 31}, {260, 256}, {129, 257}};

} // namespace

SPACE_TEST("reduce_axis takes each axis of any rank and strides", "[reduce]") {
  Random random(1);
  check_rank<TestType, 1>(random);
  check_rank<TestType, 2>(random);
  check_rank<TestType, 3>(random);
  check_rank<TestType, 6>(random);
  for (const auto& extents : awkward)
    for (const Index shift : {0, 1}) check_sums<TestType>(random, Shape<2>::right(extents, shift));
  check_sums<TestType>(random, Shape<3>::right({6, 900, 8}));
}

SPACE_TEST("sums of narrow integers along an axis outgrow 32 bits", "[reduce]") {
  Random random(5);
  const auto large = [&] { return static_cast<std::uint16_t>(random.between(65000, 65535)); };
  check_axes<TestType>(random, Shape<2>{{70001, 2}, {3, 1}, Shape<2>::guard}, large, cobble::Sum{}, std::uint64_t{0},
                       std::plus<>());
}

SPACE_TEST("narrow elements are summed along each axis at any alignment", "[reduce]") {
  Random random(6);
  const auto byte = [&] { return static_cast<std::int8_t>(random.between(-128, 127)); };
  // Short columns, long ones in few and in many lines, and rows with ghost cells.
  for (const Shape<3>& shape :
       {Shape<3>::right({3, 37, 1031}), Shape<3>::right({2, 521, 37}, 3), Shape<3>::right({3, 300, 6}, 1),
        Shape<3>::left({70, 130, 17}, 2), Shape<3>{{290, 5, 21}, {163, 23, 1}, Shape<3>::guard + 1},
        Shape<3>::random(random, {41, 2, 777})})
    check_axes<TestType>(random, shape, byte, cobble::Sum{}, std::int64_t{0}, std::plus<>());
}

SPACE_TEST("short rows with gaps, and long columns of a few narrow elements, are reduced whole", "[reduce]") {
  Random random(7);
  const auto byte = [&] { return static_cast<std::int8_t>(random.between(-128, 127)); };
  const auto greater = [](std::int8_t a, std::int8_t b) { return std::max(a, b); };
  for (const Shape<3>& shape :
       {Shape<3>{{1, 701, 30}, {0, 32, 1}, Shape<3>::guard + 1}, Shape<3>{{23, 19, 91}, {1953, 93, 1}, Shape<3>::guard},
        Shape<3>{{40, 50, 9}, {572, 11, 1}, Shape<3>::guard + 5}, Shape<3>::right({1, 9003, 2}, 1),
        Shape<3>::right({3, 1027, 3}), Shape<3>::right({2, 2310, 5}, 2), Shape<3>::right({210, 263, 5})}) {
    check_axes<TestType>(random, shape, byte, cobble::Sum{}, std::int64_t{0}, std::plus<>());
    check_axes<TestType>(random, shape, byte, cobble::Max{}, std::int8_t{-128}, greater);
  }
  check_sums<TestType>(random, Shape<3>{{23, 19, 45}, {987, 47, 1}, Shape<3>::guard + 1});
}

SPACE_TEST("reductions read nothing beyond a view that ends inside a pack", "[reduce]") {
  // The tools that check memory see what guard cells cannot.
  using Space = typename TestType::memory_space;
  const Kokkos::View<std::int8_t***, Kokkos::LayoutRight, Space> x("x", 3, 301, 37);
  Kokkos::deep_copy(x, std::int8_t{1});
  for (const int axis : {0, 1, 2}) {
    const Kokkos::View<std::int64_t**, Space> out("out", axis == 0 ? 301 : 3, axis == 2 ? 301 : 37);
    cobble::reduce_axis(TestType(), x, axis, cobble::Sum{}, out);
    CHECK(cobble::sum(TestType(), out) == 3 * 301 * 37);
  }
  CHECK(cobble::sum(TestType(), Kokkos::subview(x, Kokkos::ALL, Kokkos::ALL, std::pair(2, 37))) == 3 * 301 * 35);
}

SPACE_TEST("reduce_axis takes narrow types and a user's struct", "[reduce]") {
  Random random(2);
  const auto byte = [&] { return static_cast<std::int8_t>(random.between(-128, -1)); };
  const auto moments = [&] { return Moments{1, random.small<int>(), static_cast<int>(random.between(-999, 0))}; };
  const MergeMoments merge{-5000};
  for (const auto& extents : awkward) {
    const auto shape = Shape<2>::right(extents);
    check_axes<TestType>(random, shape, byte, cobble::Max{}, std::int8_t{-128},
                         [](std::int8_t a, std::int8_t b) { return std::max(a, b); });
    check_axes<TestType>(random, shape, moments, merge, merge.identity(), merge);
  }
}

SPACE_TEST("axis sums have the error of a tree, and allocate nothing when repeated", "[reduce]") {
  using Space = typename TestType::memory_space;
  const Kokkos::View<float**, Kokkos::LayoutRight, Space> x("x", 1 << 23, 2);
  const Kokkos::View<float*, Space> out("out", 2);
  Kokkos::deep_copy(x, 0.1F);
  for (const Path path : paths) {
    cobble::reduce_axis(TestType(), x, 0, cobble::Sum{}, out, {.path = path});
    const ToolsLog log;
    cobble::reduce_axis(TestType(), x, 0, cobble::Sum{}, out, {.path = path});
    CHECK(ToolsLog::allocations == 0);
    CHECK(std::abs(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), out)(1) / (0.1F * 0x1p23F) - 1) <
          23 * 0x1p-23F);
  }
}

SPACE_TEST("reduce_axis refuses a wrong axis, wrong extents and overlap", "[reduce]") {
  using Space = typename TestType::memory_space;
  const Kokkos::View<float**, Space> x("x", 3, 4);
  const auto sums = [&](int axis, const auto& out) { cobble::reduce_axis(TestType(), x, axis, cobble::Sum{}, out); };
  const Kokkos::View<float*, Space> out("out", 3);
  CHECK_ERROR("cobble::reduce_axis: 'x' (3 x 4) has no axis 2", sums(2, out));
  CHECK_ERROR("has no axis -3", sums(-3, out));
  CHECK_ERROR("'out' (3) must be 4 to go with 'x' (3 x 4)", sums(0, out));
  CHECK_ERROR("overlaps the input", sums(1, Kokkos::subview(x, Kokkos::ALL, 0)));
}
