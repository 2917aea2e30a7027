// Products with vectors, and with a few rows or columns.

#include "gemm/check.hpp"

#include <set>

using namespace test;

namespace {

/// By rows, by columns, mixed and with any strides, with either side the thin one.
template <class Exec, class T, class C = T> void check_thin_products(const std::vector<Extents<3>>& sizes) {
  Random random(sizeof(T));
  int trial = 0;
  for (const auto& [few, many, k] : sizes)
    for (int layouts = 0; layouts < 4; ++layouts, ++trial) {
      const auto [m, n] = random.one_in(2) ? std::pair(few, many) : std::pair(many, few);
      const auto shapes =
          layouts == 3 ? random_shapes(random, m, n, k)
                       : dense_shapes(layouts == 2 ? static_cast<int>(random.between(0, 7)) : 3 * layouts, m, n, k);
      const auto report = check_gemm<Exec, T, C>(random, shapes, {}, trial % 3 == 0 ? -2 : 1, trial % 2);
      CAPTURE(report);
      const bool is_rank_update = cobble::CpuSpace<Exec> && k <= 4 && mentions(report, "the inner extent is short");
      const bool has_small_b = cobble::CpuSpace<Exec> && mentions(report, "B is small");
      if (few <= 2)
        CHECK((is_rank_update || has_small_b || mentions(report, "too small") ||
               mentions(report, "few rows or columns")));
    }
}

struct PlusIndex {
  KOKKOS_FUNCTION float operator()(float product, Index i) const { return product + static_cast<float>(i); }
};

} // namespace

SPACE_TEST("a product with few rows or columns is right in any layout", "[gemm]") {
  check_thin_products<TestType, float>({{1, 1, 5003},
                                        {1, 300, 1100},
                                        {2, 132, 64},
                                        {2, 1031, 1},
                                        {3, 5, 2100},
                                        {4, 4200, 3},
                                        {7, 67, 131},
                                        {8, 1200, 8},
                                        {1, 40, 8300}});
  check_thin_products<TestType, double>({{1, 130, 540}, {5, 600, 6}});
  check_thin_products<TestType, BrainHalf, float>({{2, 72, 1040}, {1, 131, 1101}, {6, 257, 17}});
  check_thin_products<TestType, std::int8_t, int>({{1, 3, 2064}, {2, 37, 1203}, {8, 68, 48}});
  check_thin_products<TestType, Kokkos::complex<double>>({{2, 2, 700}, {3, 270, 9}});
  if constexpr (is_cuda<TestType>()) {
    // Too large for the direct kernel.
    check_thin_products<TestType, float>({{2, 9001, 203}, {7, 1031, 1700}});
    check_thin_products<TestType, double>({{2, 1030, 1700}});
    check_thin_products<TestType, std::int8_t, int>({{2, 1031, 1700}});
    check_thin_products<TestType, Kokkos::complex<double>>({{2, 531, 1700}});
    Random random(2);
    check_gemm<TestType, BrainHalf, float>(random, dense_shapes(2, 1, 4100, 1032));
    check_thin_products<TestType, BrainHalf, float>({{1, 2051, 1701}});
    for (int layouts = 0; layouts < 8; ++layouts) {
      const auto shapes = layouts % 3 == 0 ? dense_shapes(layouts, 5, 9001, 203) : dense_shapes(layouts, 9001, 13, 203);
      const auto report = check_gemm<TestType, Kokkos::complex<double>>(random, shapes, {}, -2, layouts % 2);
      CHECK(report.tile == std::vector<Index>{64, 16, 16});
    }
  }
}

SPACE_TEST("fewer of a GPU's threads share the columns of a thin product as they shorten", "[gemm]") {
  if constexpr (cobble::GpuSpace<TestType>) {
    Random random(7);
    const Index many = 801 * Index{cobble::Traits<TestType>::device(TestType()).units};
    std::set<Index> depths;
    for (const int layouts : {0, 2}) {
      for (const Index k : {45, 61}) {
        const auto report = check_gemm<TestType, Kokkos::complex<double>>(random, dense_shapes(layouts, 5, many, k));
        CHECK(report.kernel == "cobble::gemm::thin");
        depths.insert(report.tile[2]);
      }
      CHECK(
          check_gemm<TestType, Kokkos::complex<float>>(random, dense_shapes(layouts, 7, many, 101), {}, -2, 1).kernel ==
          "cobble::gemm::thin");
      CHECK(check_gemm<TestType, float>(random, dense_shapes(layouts, 7, many / 8, 9)).kernel ==
            "cobble::gemm::direct");
    }
    CHECK(depths.size() > 1);
  }
}

SPACE_TEST("a vector of bytes may be summed in 64 bits", "[gemm]") {
  check_thin_products<TestType, std::int8_t, std::int64_t>({{1, 37, 1203}});
}

SPACE_TEST("short dot products are right at each length", "[gemm]") {
  Random random(3);
  for (Index k = 5; k <= 41; ++k) {
    const auto shapes = dense_shapes(2, 1 + k % 4, 130 + k, k);
    check_gemm<TestType, float>(random, shapes);
    check_gemm<TestType, double>(random, shapes, {}, -2, 1);
    check_gemm<TestType, Kokkos::complex<double>>(random, shapes);
  }
  check_gemm<TestType, float>(random, dense_shapes(2, 2, 9, 1025)); // Its last block is shorter than any vector.
}

SPACE_TEST("a product with a short inner extent is right in any layout", "[gemm]") {
  Random random(4);
  for (Index k = 1; k <= 4; ++k)
    for (int layouts = 0; layouts < 8; ++layouts) {
      const int beta = layouts % 2;
      const auto report = check_gemm<TestType, float>(random, dense_shapes(layouts, 67, 1031, k), {}, 1 + beta, beta);
      if constexpr (cobble::CpuSpace<TestType>) CHECK(mentions(report, "the inner extent is short"));
      check_gemm<TestType, std::int8_t, int>(random, dense_shapes(layouts, 9, 21, k));
      check_gemm<TestType, Kokkos::complex<double>>(random, random_shapes(random, 5, 263, k), {}, 3, beta);
    }
}

SPACE_TEST("a GPU writes a large product with a short inner extent from registers", "[gemm]") {
  if constexpr (cobble::GpuSpace<TestType>) {
    Random random(6);
    const Index rows = 23 * Index{cobble::Traits<TestType>::device(TestType()).units} + 200;
    const auto is_shallow = [](const cobble::Report& report) { return report.kernel == "cobble::gemm::shallow"; };
    for (int trial = 0; trial < 8; ++trial) {
      const auto shapes = dense_shapes(trial, rows + trial, 259 + 2 * trial, 2 * trial + 1);
      CHECK(is_shallow(check_gemm<TestType, float>(random, shapes, {}, 1 + trial % 3, trial % 3 / 2)));
    }
    for (const Index k : {16, 17, 31})
      CHECK(is_shallow(check_gemm<TestType, float>(random, dense_shapes(static_cast<int>(k % 4), rows, 256, k))));
    CHECK(is_shallow(check_gemm<TestType, double>(random, random_shapes(random, rows, 201, 6), {}, -2, 1)));
    CHECK(is_shallow(check_gemm<TestType, BrainHalf, float>(random, dense_shapes(2, rows, 263, 10))));
    CHECK(is_shallow(check_gemm<TestType, std::int8_t, int>(random, dense_shapes(1, rows, 263, 4))));
    CHECK(is_shallow(check_gemm<TestType, Kokkos::complex<float>>(random, dense_shapes(3, rows, 201, 13))));
    const Index count = rows / 67;
    const ProductShapes<3> batch{Shape<3>::right({count, 67, 5}), Shape<3>::right({count, 5, 261}),
                                 Shape<3>::right({count, 67, 261})};
    CHECK(is_shallow(check_gemm<TestType, float>(random, batch)));
  }
}

SPACE_TEST("a matrix and a vector give a vector, in either order", "[gemm]") {
  Random random(1);
  const auto small = [&] { return random.small<float>(); };
  const Array<TestType, float, 2> a(Shape<2>::random(random, {37, 70}), small);
  const Array<TestType, float, 1> x(Shape<1>::random(random, {70}), small);
  const auto row_times_x = [&](Index i) {
    float sum = 0;
    for (Index k = 0; k < 70; ++k) sum += a[{i, k}] * x[{k}];
    return sum;
  };
  for (const Path path : paths) {
    Array<TestType, float, 1> right(Shape<1>::random(random, {37}));
    Array<TestType, float, 1> left(Shape<1>::random(random, {37}), small);
    Array<TestType, float, 1> fused(Shape<1>::random(random, {37}));
    cobble::matmul(TestType(), a.view(), x.view(), right.view(), {.path = path});
    cobble::gemm(TestType(), 2, x.view(), cobble::transposed(a.view()), 3, left.view(), {.path = path});
    cobble::matmul(TestType(), a.view(), x.view(), fused.view(), cobble::epilogue(PlusIndex{}), {.path = path});
    for (Index i = 0; i < 37; ++i) {
      right[{i}] = row_times_x(i);
      left[{i}] = 2 * row_times_x(i) + 3 * left[{i}];
      fused[{i}] = row_times_x(i) + static_cast<float>(i);
    }
    CHECK(right.differences() + left.differences() + fused.differences() == 0);
  }
}

SPACE_TEST("a vector of the wrong length is refused", "[gemm]") {
  using Vector = Kokkos::View<float*, typename TestType::memory_space>;
  const Kokkos::View<float**, typename TestType::memory_space> a("a", 3, 4);
  CHECK_ERROR("the columns of 'a' (3 x 4) must equal the length of 'x' (3)",
              cobble::matmul(TestType(), a, Vector("x", 3), Vector("y", 3)));
  CHECK_ERROR("'y' (3) must be 4 to go with 'x' (3) and 'a' (3 x 4)",
              cobble::matmul(TestType(), Vector("x", 3), a, Vector("y", 3)));
}
