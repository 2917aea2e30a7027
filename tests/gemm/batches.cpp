#include "gemm/check.hpp"

using namespace test;

namespace {

template <class Layout> ProductShapes<3> batch_shapes(Layout layout, Index count, Index m, Index n, Index k) {
  return {layout(Extents<3>{count, m, k}), layout(Extents<3>{count, k, n}), layout(Extents<3>{count, m, n})};
}

Shape<3> one_after_another(const Extents<3>& extents) { return Shape<3>::right(extents); }
Shape<3> interleaved(const Extents<3>& extents) { return Shape<3>::left(extents); }

Shape<3> by_columns(const Extents<3>& extents) {
  Shape<3> shape = Shape<3>::right(extents);
  shape.strides = {extents[1] * extents[2], 1, extents[1]};
  return shape;
}

template <class Exec, class T> void check_random_batches(cobble::Precision precision = cobble::Precision::full) {
  Random random(sizeof(T));
  const auto any = [&](const Extents<3>& extents) { return Shape<3>::random(random, extents); };
  for (int trial = 0; trial < 12; ++trial) {
    const Index most = trial % 2 == 0 ? 18 : 70;
    const Index count = trial == 0 ? 0 : random.between(1, trial % 2 == 0 ? 90 : 5);
    for (const Path path : paths)
      check_gemm<Exec, T>(
          random, batch_shapes(any, count, random.between(1, most), random.between(1, most), random.between(0, most)),
          {.path = path, .precision = precision}, 1, trial % 3);
  }
  check_gemm<Exec, T>(random, batch_shapes(one_after_another, 3, 72, 40, 88), {.precision = precision});
  if (takes_huge_views<Exec>())
    for (const Path path : paths)
      check_gemm<Exec, T>(random, batch_shapes(any, 301, 22, 25, 178), {.path = path, .precision = precision});
  check_gemm<Exec, T>(random, batch_shapes(one_after_another, 2, 8, 24, 8200), {.precision = precision});
}

template <class Exec, class T>
void check_shared_operand(Index m, Index k, Path path = Path::automatic, Index count = 3) {
  Random random(2);
  const Array<Exec, T, 3> batch(Shape<3>::right({count, m, k}), [&] { return random.small<T>(); });
  const Array<Exec, T, 2> shared(Shape<2>::right({k, m}), [&] { return random.small<T>(); });
  Array<Exec, T, 3> after(Shape<3>::right({count, m, m}));
  Array<Exec, T, 3> before(Shape<3>::right({count, k, k}));
  cobble::matmul(Exec(), batch.view(), shared.view(), after.view(), {.path = path});
  cobble::matmul(Exec(), shared.view(), batch.view(), before.view(), {.path = path});
  const auto sum = [](Index terms, auto term) {
    float total = 0;
    for (Index i = 0; i < terms; ++i) total += static_cast<float>(term(i));
    return T(total);
  };
  after.shape.for_each([&](const Extents<3>& at) {
    after[at] = sum(k, [&](Index i) { return batch[{at[0], at[1], i}] * shared[{i, at[2]}]; });
  });
  before.shape.for_each([&](const Extents<3>& at) {
    before[at] = sum(m, [&](Index i) { return shared[{at[1], i}] * batch[{at[0], i, at[2]}]; });
  });
  CHECK(after.differences() + before.differences() == 0);
}

} // namespace

SPACE_TEST("gemm takes batches of any layout", "[gemm]") {
  check_random_batches<TestType, float>();
  check_random_batches<TestType, float>(cobble::Precision::tf32);
  check_random_batches<TestType, double>();
  check_random_batches<TestType, Half>();
}

SPACE_TEST("batches of tiny matrices have kernels of their own", "[gemm]") {
  Random random(1);
  for (const Index side : {2, 7, 8, 9, 15, 16}) {
    const auto packed = batch_shapes(one_after_another, 67, side, side, side + 1);
    CHECK(check_gemm<TestType, float>(random, packed, {.path = Path::portable}).kernel ==
          (cobble::GpuSpace<TestType> ? "cobble::gemm::staged" : "cobble::gemm::direct"));
    const auto tuned = check_gemm<TestType, double>(random, packed, {}, 2, side % 2 == 0 ? 0 : 1);
    if (is_cuda<TestType>()) CHECK(tuned.kernel == (side < 8 ? "cobble::gemm::staged" : "cobble::gemm::small"));
    const auto across = check_gemm<TestType, double>(random, batch_shapes(interleaved, 67, 2 * side, side + 1, side));
    if (cobble::GpuSpace<TestType>) CHECK(across.kernel == "cobble::gemm::direct");
  }
}

SPACE_TEST("dense products with a tiny B go through scratch in stretches", "[gemm]") {
  Random random(3);
  for (const auto& [count, m, n, k] : std::vector{Extents<4>{301, 3, 3, 3},
                                                  {33, 2, 9, 5},
                                                  {45, 23, 22, 21},
                                                  {37, 8, 64, 7},
                                                  {2, 4099, 7, 9},
                                                  {1, 5000, 2, 3},
                                                  {263, 5, 5, 5}}) {
    auto shapes = batch_shapes(one_after_another, count, m, n, k);
    if (random.one_in(2)) shapes.b = by_columns(shapes.b.extents);
    if (count > 40) shapes.a = by_columns(shapes.a.extents);
    const auto report = check_gemm<TestType, float>(random, shapes, {}, -2, static_cast<int>(count % 2));
    if (cobble::GpuSpace<TestType>) CHECK(report.kernel == "cobble::gemm::staged");
    check_gemm<TestType, double>(random, shapes);
    check_gemm<TestType, Half>(random, shapes);
  }
  check_shared_operand<TestType, float>(5, 6, Path::automatic, 70);
}

SPACE_TEST("a tiny A by a large B goes through scratch too", "[gemm]") {
  if constexpr (cobble::GpuSpace<TestType>) {
    Random random(8);
    const auto check = [&]<class T>(T /*type*/, Index count, Index m, Index n, Index k) {
      auto shapes = batch_shapes(one_after_another, count, m, n, k);
      shapes.b = by_columns(shapes.b.extents);
      if (m % 2 == 1) shapes.c.strides = {m * (n + 5) + 2, n + 5, 1};
      CHECK(check_gemm<TestType, T>(random, shapes, {}, -2, static_cast<int>(m % 2)).kernel == "cobble::gemm::staged");
    };
    check(0.0F, 1, 2, 100003, 21);
    check(0.0F, 3, 5, 20011, 37);
    check(0.0, 181, 7, 613, 19);
    check(0.0F, 2401, 3, 41, 23);
  }
}

SPACE_TEST("batches by rows are right with each size of a thread's block", "[gemm]") {
  Random random(7);
  for (const Index side : {6, 11, 14, 19, 26, 31}) {
    const auto shapes = batch_shapes(one_after_another, 33, side, side, side);
    const auto report = check_gemm<TestType, float>(random, shapes, {}, -2, static_cast<int>(side % 2));
    if (cobble::GpuSpace<TestType>) CHECK(report.kernel == "cobble::gemm::staged");
  }
}

SPACE_TEST("batches whose rows are whole packs are right, with gaps too", "[gemm]") {
  Random random(4);
  for (const auto& [count, m, n, k] :
       std::vector{Extents<4>{131, 4, 4, 4}, {35, 23, 24, 28}, {33, 32, 32, 32}, {1, 4099, 8, 8}}) {
    auto shapes = batch_shapes(one_after_another, count, m, n, k);
    if (m == 23) shapes.a.strides = {m * (k + 4) + 8, k + 4, 1};
    const auto report = check_gemm<TestType, float>(random, shapes, {}, -2, static_cast<int>(m % 2));
    if (cobble::GpuSpace<TestType>) CHECK(report.kernel == "cobble::gemm::staged");
  }
}

SPACE_TEST("a host's vectors cover the rows of a small B at each length", "[gemm]") {
  if constexpr (cobble::CpuSpace<TestType>) {
    Random random(5);
    for (Index n = 4; n < 135; ++n) {
      const auto shapes = batch_shapes(one_after_another, 3, 1 + n % 17, n, 5 + n % 7);
      CHECK(mentions(check_gemm<TestType, float>(random, shapes), "B is small"));
      CHECK(mentions(check_gemm<TestType, double>(random, shapes, {}, 2, static_cast<int>(n % 2)), "B is small"));
    }
    // Teams whose runs of rows start inside a product, and each layout.
    CHECK(mentions(check_gemm<TestType, float>(random, batch_shapes(one_after_another, 5, 301, 61, 37)), "B is small"));
    for (int layouts = 0; layouts < 8; ++layouts)
      CHECK(mentions(check_gemm<TestType, float>(random, dense_shapes(layouts, 203, 19, 13), {}, 1, layouts % 2),
                     "B is small"));
  }
}

SPACE_TEST("a B that leaves room for only a few rows of A is not staged", "[gemm]") {
  Random random(6);
  const auto report = check_gemm<TestType, double>(random, batch_shapes(one_after_another, 32, 9, 102, 29));
  CHECK(report.kernel != "cobble::gemm::staged");
}

SPACE_TEST("lanes share the long inner extent of tiny matrices", "[gemm]") {
  Random random(5);
  const auto report = check_gemm<TestType, float>(random, batch_shapes(one_after_another, 257, 3, 7, 693),
                                                  {.path = Path::portable}, 2, 1);
  if (cobble::GpuSpace<TestType>) CHECK(report.kernel == "cobble::gemm::direct");
}

SPACE_TEST("a batch of products with short vectors takes blocks of one row", "[gemm]") {
  Random random(6);
  const auto check = [&]<class T>(T /*type*/, const ProductShapes<3>& shapes, Index cols) {
    const auto report = check_gemm<TestType, T>(random, shapes, {}, 2, static_cast<int>(cols % 2));
    if (cobble::GpuSpace<TestType>) CHECK(report.tile == std::vector<Index>{1, cols, 1});
  };
  check(0.0F, batch_shapes(one_after_another, 259, 1, 1, 1301), 1);
  check(0.0, batch_shapes(one_after_another, 259, 1, 1, 403), 1);
  check(0.0, batch_shapes(interleaved, 67, 1, 1, 403), 1);
  check(0.0, batch_shapes(one_after_another, 259, 7, 1, 403), 4);
  check(0.0F, batch_shapes(one_after_another, 33, 1, 131, 203), 4);
  check(0.0F, batch_shapes(one_after_another, 33, 131, 1, 203), 4);
  check(0.0F, batch_shapes(one_after_another, 3, 2203, 1, 21), 4);
  check(0.0F, batch_shapes(one_after_another, 33, 1, 9, 5), 4);
  if (takes_huge_views<TestType>()) check(0.0F, batch_shapes(one_after_another, 1031, 1, 1, 17003), 1);
}

SPACE_TEST("an operand of rank 2 serves a whole batch", "[gemm]") {
  check_shared_operand<TestType, float>(33, 20);
  check_shared_operand<TestType, Half>(40, 24);
  check_shared_operand<TestType, Half>(41, 23);
  check_shared_operand<TestType, Half>(264, 136, Path::portable);
}

SPACE_TEST("matmul refuses batches of unequal length", "[gemm]") {
  using Batch = Kokkos::View<float***, typename TestType::memory_space>;
  const Batch c("c", 4, 2, 2);
  CHECK_ERROR("'a' (4 x 2 x 3) and 'b' (5 x 3 x 2) must hold equally many matrices",
              cobble::matmul(TestType(), Batch("a", 4, 2, 3), Batch("b", 5, 3, 2), c));
  CHECK_ERROR("'c' (4 x 2 x 2) must be 5 x 2 x 2",
              cobble::matmul(TestType(), Batch("a", 5, 2, 3), Batch("b", 5, 3, 2), c));
}
