#include "support/array.hpp"

#include <cobble/layout.hpp>

using namespace test;

namespace {

/// Returns how many of them went through two stages.
template <class Exec, std::size_t Rank, class T = float> int check_permutations(Random& random) {
  int staged = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const auto extents = random_extents<Rank>(random, trial < 2 ? 100 : 60000);
    auto axes = Shape<Rank>::rising();
    random.shuffle(axes);
    const auto permuted = [&](const Extents<Rank>& at) {
      Extents<Rank> moved;
      std::transform(axes.begin(), axes.end(), moved.begin(), [&](std::size_t axis) { return at[axis]; });
      return moved;
    };
    const auto any_shape = [&](const Extents<Rank>& e) {
      return trial % 2 == 0 ? Shape<Rank>::right(e) : Shape<Rank>::random(random, e);
    };
    const Array<Exec, T, Rank> a(any_shape(extents), [&] { return static_cast<T>(random.between(0, 60000)); });
    for (const Path path : paths) {
      Array<Exec, T, Rank> b(any_shape(permuted(extents)));
      cobble::Report report;
      cobble::permute(Exec(), a.view(), b.view(), axes, {path, &report});
      a.shape.for_each([&](const Extents<Rank>& at) { b[permuted(at)] = a[at]; });
      CAPTURE(a.shape, b.shape, axes, report);
      REQUIRE(b.differences() == 0);
      staged += report.kernel == "cobble::copy::staged" ? 1 : 0;
    }
  }
  return staged;
}

/// Permutes a dense array to another, each `shift` elements off its alignment, and returns the kernel's name.
template <class Exec, class T>
std::string checked_kernel(const Extents<4>& extents, const std::array<std::size_t, 4>& axes, Index shift = 0) {
  Random random(6);
  const auto moved = [&](const Extents<4>& at) {
    return Extents<4>{at[axes[0]], at[axes[1]], at[axes[2]], at[axes[3]]};
  };
  const Array<Exec, T, 4> a(Shape<4>::right(extents, shift), [&] { return static_cast<T>(random.bits()); });
  Array<Exec, T, 4> b(Shape<4>::right(moved(extents), shift));
  cobble::Report report;
  cobble::permute(Exec(), a.view(), b.view(), axes, {.report = &report});
  a.shape.for_each([&](const Extents<4>& at) { b[moved(at)] = a[at]; });
  CAPTURE(extents, axes, shift, report);
  CHECK(b.differences() == 0);
  return report.kernel;
}

} // namespace

SPACE_TEST("permute takes any rank, order and strides", "[layout]") {
  Random random(1);
  check_permutations<TestType, 1>(random);
  check_permutations<TestType, 3>(random);
  check_permutations<TestType, 4>(random);
  check_permutations<TestType, 6>(random);
  check_permutations<TestType, 8>(random);
}

SPACE_TEST("permute moves rows of each length around that of a few vectors", "[layout]") {
  Random random(5);
  for (const Index length : {4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 58, 127, 128, 203, 511, 512}) {
    const Array<TestType, std::uint8_t, 3> a(Shape<3>::right({7, 5, length}, 1),
                                             [&] { return random.small<std::uint8_t>(); });
    Array<TestType, std::uint8_t, 3> b(Shape<3>::right({5, 7, length}));
    cobble::permute(TestType(), a.view(), b.view(), std::array<std::size_t, 3>{1, 0, 2});
    a.shape.for_each([&](const Extents<3>& at) { b[{at[1], at[0], at[2]}] = a[at]; });
    CAPTURE(length);
    CHECK(b.differences() == 0);
  }
}

SPACE_TEST("permute moves narrow elements in packs at any alignment", "[layout]") {
  Random random(3);
  const int of_bytes = check_permutations<TestType, 3, std::uint8_t>(random);
  const int of_shorts = check_permutations<TestType, 4, std::uint16_t>(random);
  if (cobble::GpuSpace<TestType>) CHECK(std::min(of_bytes, of_shorts) >= 8);
}

SPACE_TEST("permute moves the channels of bytes, and their long rows", "[layout]") {
  Random random(2);
  const auto check = [&](const Extents<3>& extents, const std::array<std::size_t, 3>& axes) {
    const auto moved = [&](const Extents<3>& at) { return Extents<3>{at[axes[0]], at[axes[1]], at[axes[2]]}; };
    const Array<TestType, std::uint8_t, 3> a(Shape<3>::right(extents),
                                             [&] { return static_cast<std::uint8_t>(random.bits()); });
    Array<TestType, std::uint8_t, 3> b(Shape<3>::right(moved(extents)));
    cobble::permute(TestType(), a.view(), b.view(), axes);
    a.shape.for_each([&](const Extents<3>& at) { b[moved(at)] = a[at]; });
    CAPTURE(extents, axes);
    CHECK(b.differences() == 0);
  };
  for (const Index channels : {2, 3, 4, 5}) {
    check({37, 131, channels}, {2, 0, 1});
    check({channels, 37, 131}, {1, 2, 0});
  }
  check({9, 7, 144}, {1, 0, 2});
}

SPACE_TEST("permute fuses short axes into the rows and columns of its tiles", "[layout]") {
  const auto check = [](const std::string& kernel) {
    if (cobble::CpuSpace<TestType>) CHECK(kernel == "cobble::transpose::host");
  };
  check(checked_kernel<TestType, std::uint8_t>({3, 2, 35, 301}, {3, 1, 2, 0}));
  check(checked_kernel<TestType, std::uint8_t>({1, 2, 7, 2501}, {0, 1, 3, 2})); // Fewer rows than a square has.
  check(checked_kernel<TestType, std::uint8_t>({1, 2, 2501, 7}, {0, 1, 3, 2})); // Fewer columns, up to the view's end.
  check(checked_kernel<TestType, std::uint16_t>({143, 29, 7, 3}, {1, 3, 2, 0}));
  check(checked_kernel<TestType, std::uint16_t>({5, 61, 3, 67}, {3, 2, 1, 0}));
}

SPACE_TEST("permute transposes narrow elements by words at any alignment", "[layout]") {
  const auto check = [](const std::string& kernel) {
    if (cobble::GpuSpace<TestType>) CHECK(kernel == "cobble::transpose::words");
  };
  for (const Index shift : {0, 1, 3}) {
    check(checked_kernel<TestType, std::uint8_t>({1, 1, 633 + shift, 359}, {0, 1, 3, 2}, shift));
    check(checked_kernel<TestType, std::uint16_t>({1, 2, 703, 119 - shift}, {0, 1, 3, 2}, shift));
  }
  check(checked_kernel<TestType, std::uint8_t>({5, 127, 7, 17}, {2, 3, 1, 0}));
  check(checked_kernel<TestType, std::uint16_t>({1, 1, 213, 1051}, {0, 1, 3, 2})); // More than one band of tiles.
}

SPACE_TEST("permute orders axes as NumPy does, and refuses bad ones before it writes", "[layout]") {
  const Array<TestType, float, 3> a(Shape<3>::right({2, 3, 4}), [](const Extents<3>& at) {
    return static_cast<float>(at[0] * 100 + at[1] * 10 + at[2]);
  });
  Array<TestType, float, 3> b(Shape<3>::right({4, 2, 3}));
  const TestType exec;
  CHECK_ERROR("cobble::permute: axis 2 of an unlabelled view (2 x 3 x 4) is given twice",
              cobble::permute(exec, a.view(), b.view(), {2, 0, -1}));
  CHECK_ERROR("has no axis 3", cobble::permute(exec, a.view(), b.view(), {3, 0, 1}));
  CHECK_ERROR("(4 x 2 x 3) must be 3 x 4 x 2", cobble::permute(exec, a.view(), b.view(), {1, 2, 0}));
  CHECK(b.differences() == 0);
  cobble::permute(exec, a.view(), b.view(), {2, 0, 1});
  b.download();
  CHECK(b[{3, 1, 2}] == 123);
}

TEST_CASE("a box takes in tiny axes until its runs are long", "[layout]") {
  cobble::detail::Axes axes; // Five axes of 4, reversed, around a long one.
  const Index extents[] = {4, 4, 4, 1000, 4, 4};
  Index to = 1;
  Index from = Index{1024} * 1000;
  for (const Index extent : extents) {
    axes.push({extent, {from /= extent, to}});
    to *= extent;
  }
  const cobble::detail::BoxPlan plan(axes, 8, 4, 4096);
  CHECK(plan.volume() == 4096);
  CHECK(plan.side(3) == 4);
}
