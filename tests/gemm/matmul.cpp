#include "support/array.hpp"

#include <cobble/gemm.hpp>

#include <set>

using namespace test;

namespace {

template <class Exec, class T>
cobble::Report check_product(Random& random, const Shape<2>& of_a, const Shape<2>& of_b, const Shape<2>& of_c,
                             Path path) {
  const Array<Exec, T, 2> a(of_a, [&] { return random.small<T>(); });
  const Array<Exec, T, 2> b(of_b, [&] { return random.small<T>(); });
  Array<Exec, T, 2> c(of_c);
  cobble::Report report;
  cobble::matmul(Exec(), a.view(), b.view(), c.view(), {.path = path, .report = &report});
  of_c.for_each([&](const Extents<2>& at) {
    T sum{};
    for (Index k = 0; k < of_a.extents[1]; ++k) sum += a[{at[0], k}] * b[{k, at[1]}];
    c[at] = sum;
  });
  CAPTURE(of_a, of_b, of_c, report);
  REQUIRE(c.differences() == 0);
  return report;
}

template <class Exec, class T> void check_random_products(int trials) {
  Random random(sizeof(T));
  for (int trial = 0; trial < trials; ++trial) {
    const Index m = random.between(0, 140);
    const Index n = random.between(1, 140);
    const Index k = trial < 2 ? trial : random.between(0, trial % 4 == 0 ? 700 : 40);
    for (const Path path : paths)
      check_product<Exec, T>(random, Shape<2>::random(random, {m, k}), Shape<2>::random(random, {k, n}),
                             Shape<2>::random(random, {m, n}), path);
  }
}

} // namespace

SPACE_TEST("matmul takes any extents, strides and element type", "[gemm]") {
  check_random_products<TestType, float>(40);
  check_random_products<TestType, double>(10);
  check_random_products<TestType, int>(10);
  check_random_products<TestType, Kokkos::complex<double>>(6);
}

SPACE_TEST("matmul is right with each tile and pair of layouts, at and off the tile's edges", "[gemm]") {
  Random random(1);
  // The model takes larger tiles as the output fills the device.
  const Index units = cobble::GpuSpace<TestType> ? cobble::Traits<TestType>::device(TestType()).units : 1;
  std::set<Index> tile_sizes;
  for (const auto& [rows, cols] : {std::pair<Index, Index>{64, 64}, {128 * units, 128}, {128 * units, 256}}) {
    for (int layouts = 0; layouts < 8; ++layouts) {
      const Index off = layouts < 4 ? 0 : layouts % 2 == 0 ? 1 : 4;
      const Index k = 33 + 13 * layouts / 4 * 4 - (off == 1 ? 0 : 1);
      const auto shape = [&](int bit, const Extents<2>& extents) {
        return (layouts >> bit & 1) != 0 ? Shape<2>::left(extents) : Shape<2>::right(extents);
      };
      for (const Path path : paths) {
        const auto report = check_product<TestType, float>(random, shape(0, {rows - off, k}), shape(1, {k, cols - off}),
                                                           Shape<2>::right({rows - off, cols - off}), path);
        CHECK(report.kernel == "cobble::gemm::" + expected_kernel<TestType>(path));
        CHECK(report.traffic_bytes >= report.bound_bytes);
        if (report.kernel == "cobble::gemm::cuda") tile_sizes.insert(report.tile[0] * report.tile[1]);
      }
    }
  }
  if (expected_kernel<TestType>(Path::automatic) == "cuda") CHECK(tile_sizes.size() == 3);
}

SPACE_TEST("matmul's rounding error is within k epsilon", "[gemm]") {
  Random random(2);
  constexpr Index k = 1001;
  const Array<TestType, float, 2> a(Shape<2>::right({37, k}), [&] { return static_cast<float>(random.real()); });
  const Array<TestType, float, 2> b(Shape<2>::right({k, 45}), [&] { return static_cast<float>(random.real()); });
  for (const Path path : paths) {
    Array<TestType, float, 2> c(Shape<2>::left({37, 45}));
    cobble::matmul(TestType(), a.view(), b.view(), c.view(), {.path = path});
    c.download();
    c.shape.for_each([&](const Extents<2>& at) {
      double exact = 0;
      double magnitude = 0;
      for (Index i = 0; i < k; ++i) {
        const double term = static_cast<double>(a[{at[0], i}]) * b[{i, at[1]}];
        exact += term;
        magnitude += std::abs(term);
      }
      REQUIRE(std::abs(c[at] - exact) <= k * 0x1p-24 * magnitude);
    });
  }
}

SPACE_TEST("matmul refuses wrong extents and overlap before it writes", "[gemm]") {
  using Matrix = Kokkos::View<float**, typename TestType::memory_space>;
  const TestType exec;
  const Array<TestType, float, 2> c(Shape<2>::right({3, 3}));
  CHECK_ERROR("the columns of 'a' (3 x 4) must equal the rows of 'b' (5 x 3)",
              cobble::matmul(exec, Matrix("a", 3, 4), Matrix("b", 5, 3), c.view()));
  CHECK_ERROR("(3 x 3) must be 3 x 2 to go with 'a' (3 x 4) and 'b' (4 x 2)",
              cobble::matmul(exec, Matrix("a", 3, 4), Matrix("b", 4, 2), c.view()));
  CHECK_ERROR("overlaps the input", cobble::matmul(exec, Matrix("a", 3, 3), cobble::transposed(c.view()), c.view()));
  CHECK(c.differences() == 0);
}
