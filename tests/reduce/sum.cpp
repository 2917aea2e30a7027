#include "support/array.hpp"
#include "support/tools.hpp"

#include <cobble/reduce.hpp>

using namespace test;

namespace {

template <class Exec, class T, class Total, std::size_t Rank> void check_sum(Random& random, const Shape<Rank>& shape) {
  const Array<Exec, T, Rank> x(shape, [&] { return random.small<T>(); });
  Total expected{};
  shape.for_each([&](const auto& index) { expected += static_cast<Total>(x[index]); });
  for (const Path path : paths) {
    CAPTURE(shape, path);
    const auto total = cobble::sum(Exec(), x.view(), {.path = path});
    static_assert(std::is_same_v<decltype(total), const Total>);
    REQUIRE((total == expected));
  }
}

template <class Exec, class T, class Total> void check_type() {
  Random random(sizeof(T));
  for (const Index size : {0, 1, 2, 15, 17, 255, 8191, 8193, 100003})
    for (const Index shift : {0, 1, 3}) check_sum<Exec, T, Total>(random, Shape<1>::right({size}, shift));
  for (const Index length : {4, 16, 17, 45, 1021}) // Less its ghost cells.
    check_sum<Exec, T, Total>(random, Shape<2>{{37, length}, {length + 2, 1}, Shape<2>::guard + 1});
  check_sum<Exec, T, Total>(random, Shape<3>{{3, 131, 19}, {3001, 22, 1}, Shape<3>::guard + 1});
  for (int trial = 0; trial < 10; ++trial)
    check_sum<Exec, T, Total>(random, Shape<3>::random(random, random_extents<3>(random, 40000)));
}

} // namespace

SPACE_TEST("sum takes every element type, size and alignment", "[reduce]") {
  check_type<TestType, float, float>();
  check_type<TestType, double, double>();
  check_type<TestType, std::int8_t, std::int64_t>();
  check_type<TestType, std::uint16_t, std::uint64_t>();
  check_type<TestType, int, std::int64_t>();
  check_type<TestType, std::uint64_t, std::uint64_t>();
  check_type<TestType, cobble::detail::Half, float>();
  check_type<TestType, cobble::detail::BrainHalf, float>();
  check_type<TestType, Kokkos::complex<double>, Kokkos::complex<double>>();
}

SPACE_TEST("sum takes any rank and strides", "[reduce]") {
  Random random(1);
  check_sum<TestType, float, float>(random, Shape<0>::right({}));
  check_sum<TestType, float, float>(random, Shape<3>::right({5, 0, 7}));
  check_sum<TestType, float, float>(random, Shape<1>::right({3000017}, 1));
  for (int trial = 0; trial < 20; ++trial) {
    check_sum<TestType, float, float>(random, Shape<2>::random(random, random_extents<2>(random, 200000)));
    check_sum<TestType, float, float>(random, Shape<8>::random(random, random_extents<8>(random, 5000)));
  }
}

SPACE_TEST("float sums have the error of a tree, and the same bits each time", "[reduce][large]") {
  const Kokkos::View<float*, typename TestType::memory_space> x("x", 1 << 28);
  for (const Path path : paths) {
    Kokkos::deep_copy(x, 1.0F);
    CHECK(cobble::sum(TestType(), x, {.path = path}) == 0x1p28F);
    Kokkos::deep_copy(x, 0.1F);
    const float total = cobble::sum(TestType(), x, {.path = path});
    CHECK(std::abs(total / (0.1F * 0x1p28F) - 1) < 28 * 0x1p-23F);
    CHECK(cobble::sum(TestType(), x, {.path = path}) == total);
  }
}

SPACE_TEST("narrow types add without overflow", "[reduce]") {
  const auto halves = array_of<TestType>(std::vector(100000, cobble::detail::Half(1.0F)));
  const auto ints = array_of<TestType>(std::vector(5000, std::numeric_limits<int>::max()));
  const auto shorts = array_of<TestType>(std::vector(100000, std::uint16_t{65535}));
  for (const Path path : paths) {
    CHECK(cobble::sum(TestType(), shorts.view(), {.path = path}) == std::uint64_t{100000} * 65535);
    CHECK(cobble::sum(TestType(), halves.view(), {.path = path}) == 100000);
    CHECK(cobble::sum(TestType(), ints.view(), {.path = path}) == Index{5000} * std::numeric_limits<int>::max());
  }
}

SPACE_TEST("a sum into a rank-0 view is one named launch that allocates nothing", "[reduce]") {
  const TestType exec;
  const auto x = array_of<TestType>(std::vector(300000, 2.0F));
  for (const Path path : paths) {
    Array<TestType, float, 0> result(Shape<0>::right({}));
    cobble::Report report;
    cobble::sum(exec, x.view(), result.view(), {.path = path});
    {
      const ToolsLog log;
      cobble::sum(exec, x.view(), result.view(), {.path = path, .report = &report});
    }
    CHECK(report.kernel == "cobble::reduce::" + expected_kernel<TestType>(path));
    CHECK(ToolsLog::kernels == std::vector{report.kernel});
    CHECK(ToolsLog::allocations == 0);
    CHECK(report.bound_bytes == 1200004);
    CHECK(report.traffic_bytes >= report.bound_bytes);
    result[{}] = 600000;
    CHECK(result.differences() == 0);
  }
}

SPACE_TEST("a sum cannot overwrite its input", "[reduce]") {
  const Kokkos::View<float*, typename TestType::memory_space> x("samples", 9);
  CHECK_ERROR("cobble::sum: the output 'samples' (a scalar) overlaps the input 'samples' (9)",
              cobble::sum(TestType(), x, Kokkos::subview(x, 4)));
  CHECK_ERROR("has no memory", cobble::sum(TestType(), x, Kokkos::View<float, typename TestType::memory_space>()));
}

TEST_CASE("sum takes views of over 2^32 elements", "[reduce][huge]") {
  SKIP_UNLESS_HUGE_VIEWS();
  constexpr Index rows = (Index{1} << 31) + 5;
  const Kokkos::View<std::int8_t**, Kokkos::LayoutRight> x("x", rows, 3);
  Kokkos::deep_copy(x, std::int8_t{1});
  Kokkos::deep_copy(Kokkos::subview(x, rows - 1, 2), std::int8_t{8});
  for (const Path path : paths) {
    CHECK(cobble::sum(Kokkos::DefaultExecutionSpace(), x, {.path = path}) == 3 * rows + 7);
    CHECK(cobble::sum(Kokkos::DefaultExecutionSpace(), Kokkos::subview(x, Kokkos::ALL, std::pair(1, 3)),
                      {.path = path}) == 2 * rows + 7);
  }
}
