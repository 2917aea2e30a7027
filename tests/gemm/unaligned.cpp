// Thin and small products of halves and bytes, which a GPU's matrix cores take at any alignment.

#include "gemm/check.hpp"

using namespace test;

namespace {

template <class Exec, class T, class C> void check_unaligned(cobble::GemmOptions options) {
  Random random(sizeof(T) + sizeof(C));
  // Each arrangement of a team's blocks, with k in one part, in parts that the last team adds, and in more than that.
  std::vector<Extents<3>> sizes{{37, 45, 1501}, {9, 301, 1100}, {301, 19, 1027}, {50, 13, 1301}, {9, 11, 40001}};
  // A large GPU leaves more to the direct kernel.
  const Index scale = takes_huge_views<Exec>() ? 41 : 1;
  sizes.insert(sizes.end(), {{61, 203 * scale, 45}, {99 * scale, 27, 196}, {63, 403 * scale, 19}});
  int trial = 0;
  for (const auto& [m, n, k] : sizes)
    for (int layouts = 0; layouts < 4; ++layouts, ++trial) {
      const auto shapes = dense_shapes(layouts + 4 * (trial % 3 / 2), m, n, k);
      const auto report = check_gemm<Exec, T, C>(random, shapes, options, trial % 3 == 0 ? -2 : 1, trial % 2);
      CAPTURE(shapes.a, shapes.b, report);
      const bool has_tiny_b = report.kernel == "cobble::gemm::staged" && k < 64;
      CHECK((has_tiny_b || report.kernel == "cobble::gemm::unaligned"));
    }
  // Gaps, which hold poison, and strides that no stage suits.
  for (const auto& [m, n, k] : sizes) check_gemm<Exec, T, C>(random, random_shapes(random, m, n, k), options, 1, 1);
  // Less than a step of k. C is too narrow for the shallow kernel, and has gaps, which the staged one refuses.
  for (int layouts = 0; layouts < 4; ++layouts) {
    auto shapes = dense_shapes(layouts, 403 * scale, 61, 13);
    shapes.c.strides[0] += 3;
    CHECK(check_gemm<Exec, T, C>(random, shapes, options).kernel == "cobble::gemm::unaligned");
  }

  // The second batch shares its B.
  for (const Index step : {1, 0}) {
    ProductShapes<3> batch{Shape<3>::right({5, 70, 1031}), Shape<3>::right({5, 1031, 21}),
                           Shape<3>::right({5, 70, 21})};
    batch.b.strides[0] *= step;
    CHECK(check_gemm<Exec, T, C>(random, batch, options).kernel == "cobble::gemm::unaligned");
  }
}

} // namespace

SPACE_TEST("thin and small products of narrow factors are not packed", "[gemm]") {
  if constexpr (cobble::detail::may_have_matrix_core<TestType, std::int16_t>)
    check_unaligned<TestType, std::int16_t, int>({});
  if constexpr (sizeof(Half) == 2 && cobble::detail::may_have_matrix_core<TestType, Half>) {
    check_unaligned<TestType, Half, Half>({.path = Path::portable});
    check_unaligned<TestType, BrainHalf, float>({.path = Path::portable});
  }
  if constexpr (is_cuda<TestType>()) {
    check_unaligned<TestType, BrainHalf, BrainHalf>({});
    check_unaligned<TestType, std::int8_t, int>({});
    check_unaligned<TestType, std::uint8_t, int>({});
  }
  // Elsewhere other kernels take them.
  Random random(1);
  check_gemm<TestType, std::int8_t, int>(random, dense_shapes(1, 37, 45, 501));
}
