#include "support/array.hpp"

#include <cobble/layout.hpp>

using namespace test;

namespace {

/// Returns the kernel that the last path ran.
template <class Exec, class T>
std::string check_transpose(Random& random, const Shape<2>& from, const Shape<2>& to, Path path) {
  const Array<Exec, T, 2> a(from, [&] { return T(static_cast<float>(random.between(0, 127))); });
  Array<Exec, T, 2> b(to);
  cobble::Report report;
  cobble::transpose(Exec(), a.view(), b.view(), {.path = path, .report = &report});
  from.for_each([&](const Extents<2>& at) { b[{at[1], at[0]}] = a[at]; });
  CAPTURE(from, to, report);
  REQUIRE(b.differences() == 0);
  return report.kernel;
}

template <class Exec, class T> void check_transposes(Path path) {
  Random random(sizeof(T));
  for (const Index m : {0, 1, 63, 64, 129, 256})
    for (const Index n : {1, 65, 128, 261})
      check_transpose<Exec, T>(random, Shape<2>::right({m, n}), Shape<2>::right({n, m}, (m + n) % 3), path);
  for (Index m = 4; m < 36; m += 3) { // The last squares overlap those before them.
    check_transpose<Exec, T>(random, Shape<2>::right({m, 300 + m}), Shape<2>::right({300 + m, m}), path);
    check_transpose<Exec, T>(random, Shape<2>::right({300 + m, m}), Shape<2>::right({m, 300 + m}, 1), path);
  }
  for (const Index m : {496, 495})
    check_transpose<Exec, T>(random, Shape<2>::right({m, 251}), Shape<2>::right({251, m}), path);
  for (int trial = 0; trial < 25; ++trial) {
    const auto [m, n] = random_extents<2>(random, 40000);
    check_transpose<Exec, T>(random, Shape<2>::random(random, {m, n}), Shape<2>::random(random, {n, m}), path);
  }
}

} // namespace

SPACE_TEST("transpose takes any element size, extents and strides", "[layout]") {
  for (const Path path : paths) {
    check_transposes<TestType, float>(path);
    check_transposes<TestType, double>(path);
    check_transposes<TestType, std::int8_t>(path);
    check_transposes<TestType, cobble::detail::Half>(path);
    check_transposes<TestType, Kokkos::complex<double>>(path);
  }
}

SPACE_TEST("transpose reports the kernel of its path", "[layout]") {
  Random random(1);
  for (const Path path : paths) {
    const auto kernel_for = [&](Index m, Index n) {
      return check_transpose<TestType, float>(random, Shape<2>::left({m, n}), Shape<2>::left({n, m}), path);
    };
    const std::string tiled = "cobble::transpose::" + expected_kernel<TestType>(path);
    const bool portable = tiled.ends_with("portable");
    CHECK(kernel_for(512, 512) == tiled);
    CHECK(kernel_for(509, 501) == (portable ? "cobble::copy::boxed" : tiled));
    // More boxes than a GPU holds at once, and twice, since the queue must be left as it was found.
    for (int run = 0; run < 2 && cobble::GpuSpace<TestType>; ++run)
      CHECK(kernel_for(3, 1000003) == "cobble::copy::boxed");
    CHECK(check_transpose<TestType, float>(random, Shape<2>::left({0, 4}), Shape<2>::left({4, 0}), path) == "none");
  }
}

SPACE_TEST("transpose takes a matrix so tall that its boxes go along the rows first", "[layout]") {
  Random random(5);
  for (const Path path : paths)
    check_transpose<TestType, std::int8_t>(random, Shape<2>::right({34001, 131}), Shape<2>::right({131, 34001}), path);
}

SPACE_TEST("narrow elements in aligned rows move in packs", "[layout]") {
  Random random(4);
  const auto check = [&]<class T>(Index m, Index n, const std::string& kernel) {
    const auto found =
        check_transpose<TestType, T>(random, Shape<2>::right({m, n}), Shape<2>::right({n, m}), Path::automatic);
    if (cobble::GpuSpace<TestType>) CHECK(found == kernel);
  };
  check.template operator()<std::int8_t>(304, 528, "cobble::copy::staged");
  for (const Index channels : {2, 3, 4}) {
    check.template operator()<std::int8_t>(4176, channels, "cobble::copy::channels");
    check.template operator()<std::int8_t>(channels, 9008, "cobble::copy::staged");
  }
  check.template operator()<std::uint16_t>(2056, 3, "cobble::copy::channels");

  for (const Extents<3>& extents : std::vector{Extents<3>{5, 48, 3}, {2, 80, 272}}) {
    const Array<TestType, std::int8_t, 3> a(Shape<3>::right(extents),
                                            [&] { return static_cast<std::int8_t>(random.bits()); });
    Array<TestType, std::int8_t, 3> b(Shape<3>::right({extents[0], extents[2], extents[1]}));
    cobble::permute(TestType(), a.view(), b.view(), {0, 2, 1});
    a.shape.for_each([&](const Extents<3>& at) { b[{at[0], at[2], at[1]}] = a[at]; });
    CHECK(b.differences() == 0);
  }
}

SPACE_TEST("transpose on the host is right when its stores skip the cache", "[layout]") {
  if constexpr (cobble::CpuSpace<TestType>) {
    // More than the 16 MiB of cache that a thread counts on. Odd extents start the rows at every alignment.
    const Index threads = std::min(TestType().concurrency(), 4);
    const auto from = Shape<2>::right({1499, 1500 * threads + 1});
    const auto to = Shape<2>::right({from.extents[1], from.extents[0]}, 1);
    Random random(3);
    const Array<TestType, float, 2> a(from, [&] { return static_cast<float>(random.real()); });
    Array<TestType, float, 2> b(to);
    cobble::Report report;
    cobble::transpose(TestType(), a.view(), b.view(), {.report = &report});
    from.for_each([&](const Extents<2>& at) { b[{at[1], at[0]}] = a[at]; });
    CHECK(b.differences() == 0);
    if (cobble::detail::can_stream && threads == TestType().concurrency())
      CHECK(std::string(report.reason).find("skip the cache") != std::string::npos);
  }
}

SPACE_TEST("transpose refuses wrong extents and overlap before it writes", "[layout]") {
  using Matrix = Kokkos::View<float**, typename TestType::memory_space>;
  const TestType exec;
  CHECK_ERROR("cobble::transpose: 'b' (3 x 4) must be 4 x 3 to go with 'a' (3 x 4)",
              cobble::transpose(exec, Matrix("a", 3, 4), Matrix("b", 3, 4)));

  Random random(2);
  Array<TestType, float, 2> whole(Shape<2>::right({8, 8}), [&] { return static_cast<float>(random.real()); });
  const auto block = [&](int row, int col) {
    return Kokkos::subview(whole.view(), std::pair(row, row + 4), std::pair(col, col + 4));
  };
  CHECK_ERROR("overlaps the input", cobble::transpose(exec, block(0, 0), block(3, 3)));
  CHECK(whole.differences() == 0);

  cobble::transpose(exec, block(0, 0), block(2, 4));
  Shape<2>::right({4, 4}).for_each([&](const Extents<2>& at) { whole[{2 + at[1], 4 + at[0]}] = whole[at]; });
  CHECK(whole.differences() == 0);
}
