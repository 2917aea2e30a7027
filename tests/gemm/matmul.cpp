#include "gemm/check.hpp"

#include <future>
#include <set>

using namespace test;

namespace {

template <class Exec, class T, class C = T> void check_random_products(int trials) {
  Random random(sizeof(T) + sizeof(C));
  for (int trial = 0; trial < trials; ++trial) {
    // A large GPU takes only a large product by tiles.
    const bool is_large = takes_huge_views<Exec>() && trial % 4 == 3;
    const Index m = random.between(0, trial % 5 == 4 ? 16 : 140) + (is_large ? 1500 : 0);
    const Index n = random.between(1, trial % 5 == 4 ? 16 : 140) + (is_large ? 50 : 0);
    const Index k = trial < 2 ? trial : random.between(0, trial % 4 == 0 ? 700 : 40) + (is_large ? 300 : 0);
    for (const Path path : paths)
      check_gemm<Exec, T, C>(random, random_shapes(random, m, n, k), {.path = path}, trial % 3 == 0 ? -2 : 1,
                             trial % 2 * 3);
  }
}

/// The model takes larger tiles as the output fills the device, so this walks through outputs until it has met
/// `wanted` tiles. It checks each tile with every pair of layouts, at its edges, one off and one pack off them.
template <class Exec, class T>
void check_every_tile(cobble::GemmOptions options, const std::string& kernel, std::size_t wanted, std::size_t k = 72) {
  const Index units = cobble::GpuSpace<Exec> ? cobble::Traits<Exec>::device(Exec()).units : 1;
  Random random(1);
  std::set<std::vector<Index>> tiles;
  using Rows = Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space>;
  for (Index size = 0; size < 24 && tiles.size() < wanted; ++size) {
    const auto rows = static_cast<std::size_t>(cobble::detail::round_up((8 << size / 4) * units, 64));
    const auto cols = static_cast<std::size_t>(64 * (size % 4 + 1));
    cobble::Report report;
    options.report = &report;
    cobble::matmul(Exec(), Rows("a", rows - 8, k - 8), Rows("b", k - 8, cols - 8), Rows("c", rows - 8, cols - 8),
                   options);
    const bool is_for_thin_outputs = std::minmax({report.tile[0], report.tile[1]}) == std::pair<Index, Index>{32, 128};
    report.tile.push_back(report.threads); // Teams may share a tile.
    if (report.kernel == "cobble::gemm::direct" || is_for_thin_outputs || !tiles.insert(report.tile).second) continue;
    for (int trial = 0; trial < 10; ++trial) {
      const Index off = trial < 4 ? 0 : trial < 8 ? 8 : trial % 2 * 2 - 1;
      const auto shapes = dense_shapes(trial % 4, static_cast<Index>(rows) - std::abs(off),
                                       static_cast<Index>(cols) - off, static_cast<Index>(k) - off);
      const auto ran = check_gemm<Exec, T>(random, shapes, options, trial == 2 ? 2 : 1, trial == 5 ? 1 : 0);
      REQUIRE((ran.kernel == kernel || (trial >= 8 && ran.kernel == "cobble::gemm::unaligned")));
    }
  }
  CAPTURE(kernel, tiles);
  CHECK(tiles.size() == wanted);
}

/// CUDA's tiles of floats for an output of up to 32 columns or rows.
template <class Exec> void check_thin_tiles() {
  const Index many = Index{512} * cobble::Traits<Exec>::device(Exec()).units;
  Random random(2);
  for (int trial = 0; trial < 8; ++trial) {
    const Index off = trial < 4 ? 4 : 3;
    const auto tall = check_gemm<Exec, float>(random, dense_shapes(trial % 4, many - off, 32 - off, 96 - off));
    const auto wide = check_gemm<Exec, float>(random, dense_shapes(trial % 4, 32 - off, many - off, 96 - off));
    CHECK(tall.tile == std::vector<Index>{128, 32, 16});
    CHECK(wide.tile == std::vector<Index>{32, 128, 16});
  }
}

template <class Exec, class T> void check_blas_rules(cobble::GemmOptions options) {
  Random random(3);
  const auto small = [&] { return random.small<T>(); };
  for (const Index k : {0, 600}) {
    const Array<Exec, T, 2> nan_a(Shape<2>::right({72, k}));
    const Array<Exec, T, 2> nan_b(Shape<2>::right({k, 40}));
    for (const float beta : {0.0F, -2.0F}) {
      auto c =
          beta == 0 ? Array<Exec, T, 2>(Shape<2>::left({72, 40})) : Array<Exec, T, 2>(Shape<2>::left({72, 40}), small);
      const float alpha = k == 0 ? std::numeric_limits<float>::infinity() : 0;
      cobble::gemm(Exec(), alpha, nan_a.view(), nan_b.view(), beta, c.view(), options);
      c.shape.for_each([&](const Extents<2>& at) { c[at] = beta == 0 ? T(0.0F) : T(c[at] * T(beta)); });
      CAPTURE(k, beta);
      CHECK(c.differences() == 0);
    }
  }
}

template <class Exec, class T> void check_long_product(Index m, Index n, cobble::GemmOptions options) {
  Random random(4);
  const bool many_threads = cobble::GpuSpace<Exec> || (options.path == Path::automatic && Exec().concurrency() > 1);
  for (const auto& shapes : {random_shapes(random, m, n, 9001), dense_shapes(2, m, n, 8256)}) {
    const auto report = check_gemm<Exec, T>(random, shapes, options, 2, 1);
    CAPTURE(report);
    if (many_threads) CHECK(mentions(report, "parts"));
  }
}

} // namespace

SPACE_TEST("gemm takes any extents, strides, alignment and element type", "[gemm]") {
  check_random_products<TestType, float>(40);
  check_random_products<TestType, double>(20);
  check_random_products<TestType, Half>(20);
  check_random_products<TestType, BrainHalf>(20);
  check_random_products<TestType, BrainHalf, float>(10);
  check_random_products<TestType, std::int8_t, int>(10);
  check_random_products<TestType, Kokkos::complex<double>>(8);
  if constexpr (is_cuda<TestType>()) check_random_products<TestType, Kokkos::complex<float>>(8);
}

SPACE_TEST("matmul is right with each kernel, tile and pair of layouts, at and off the tile's edges", "[gemm]") {
  check_every_tile<TestType, float>({.path = Path::portable}, "cobble::gemm::portable",
                                    cobble::GpuSpace<TestType> ? 2 : 1);
  if constexpr (cobble::GpuSpace<TestType>) {
    check_every_tile<TestType, double>({.path = Path::portable}, "cobble::gemm::portable", 2);
    // On a large GPU only batches take the small tile of halves.
    check_every_tile<TestType, BrainHalf>({.path = Path::portable}, "cobble::gemm::portable",
                                          takes_huge_views<TestType>() ? 1 : 2, 200);
  }
  if constexpr (cobble::CpuSpace<TestType>) check_every_tile<TestType, float>({}, "cobble::gemm::host", 1);
  if constexpr (is_cuda<TestType>()) {
    const std::size_t tensor_tiles = tensor_kernel == "cobble::gemm::wgmma" ? 6 : 3;
    check_every_tile<TestType, float>({}, "cobble::gemm::cuda", 4);
    check_thin_tiles<TestType>();
    check_every_tile<TestType, double>({}, "cobble::gemm::mma", 5);
    check_every_tile<TestType, Kokkos::complex<float>>({}, "cobble::gemm::cuda", 3);
    check_every_tile<TestType, Kokkos::complex<double>>({}, "cobble::gemm::cuda", 2);
    check_every_tile<TestType, BrainHalf>({}, tensor_kernel, tensor_tiles, 328);
    check_every_tile<TestType, float>({.precision = cobble::Precision::tf32}, tensor_kernel, tensor_tiles, 168);
    check_every_tile<TestType, float>({.precision = cobble::Precision::split}, tensor_kernel, 2, 520);
  }
}

TEST_CASE("bytes and complex numbers take the tuned kernels, in any layout", "[gemm][cuda]") {
  SKIP_UNLESS(is_cuda<FirstSpace>(), "these kernels are CUDA's");
#ifdef KOKKOS_ENABLE_CUDA
  using Exec = Kokkos::Cuda;
  using Complex = Kokkos::complex<double>;
  Random random(6);
  for (int layouts = 0; layouts < 8; ++layouts) {
    const auto shapes = [&](Index m, Index n) {
      return dense_shapes(layouts, m + layouts % 3, n - layouts % 3, layouts % 3 == 0 ? 400 : 291);
    };
    CHECK(check_gemm<Exec, std::int8_t, int>(random, shapes(3008, 1312), {}, -2, layouts % 2).kernel == tensor_kernel);
    CHECK(check_gemm<Exec, Complex>(random, shapes(720, 208), {}, -2, layouts % 2).kernel == "cobble::gemm::cuda");
  }
  for (const int layouts : {0, 2}) {
    const auto shapes = dense_shapes(layouts, 2051, 513, 131);
    CHECK(mentions(check_gemm<Exec, Complex>(random, shapes, {}, -2, layouts), "real form"));
    CHECK(mentions(check_gemm<Exec, Kokkos::complex<float>>(random, shapes), "real form"));
  }
  CHECK(check_gemm<Exec, Kokkos::complex<float>>(random, dense_shapes(1, 13, 1001, 2003)).tile[0] == 16);
  CHECK(check_gemm<Exec, std::int8_t, int>(random, dense_shapes(1, 4001, 4004, 120)).kernel == tensor_kernel);
  for (const Index side : {1504, 2560, 4112})
    check_gemm<Exec, std::int8_t, int>(random, dense_shapes(2, side, side, 528));
  check_gemm<Exec, std::uint8_t, int>(random, random_shapes(random, 1700, 90, 300));

  const auto small = [&] { return random.small<Complex>(); };
  for (const auto& [m, n] : std::vector{Extents<2>{130, 99}, {2048, 512}}) { // The second in real form.
    const Array<Exec, Complex, 3> a(Shape<3>::right({2, m, 129}), small);
    const Array<Exec, Complex, 3> b(Shape<3>::random(random, {2, 129, n}), small);
    Array<Exec, Complex, 3> c(Shape<3>::right({2, m, n}));
    cobble::gemm(Exec(), Complex(2, -3), a.view(), b.view(), 0, c.view());
    c.shape.for_each([&](const Extents<3>& at) { c[at] = Complex(2, -3) * dot_at<Complex>(a, b, at); });
    CHECK(c.differences() == 0);
  }
#endif
}

SPACE_TEST("matmul is right where a team takes many tiles, or the host many blocks", "[gemm]") {
  Random random(5);
  if constexpr (is_cuda<TestType>()) {
    for (const int layouts : {0, 7}) check_gemm<TestType, Half>(random, dense_shapes(layouts, 4392, 3000, 136));
  } else {
    check_gemm<TestType, double>(random, dense_shapes(0, 7, 1300, 410), {}, 1, 1);
    check_gemm<TestType, double>(random, dense_shapes(3, 2100, 9, 190));
  }
}

SPACE_TEST("gemm reads neither the operands if alpha or k is 0, nor C if beta is", "[gemm]") {
  for (const Path path : paths) {
    check_blas_rules<TestType, float>({.path = path, .precision = cobble::Precision::split});
    check_blas_rules<TestType, double>({.path = path});
    check_blas_rules<TestType, Half>({.path = path});
  }
}

SPACE_TEST("a long k with a small output is summed in parts", "[gemm]") {
  for (const Path path : paths) {
    check_long_product<TestType, float>(33, 17, {.path = path});
    check_long_product<TestType, float>(16, 40, {.path = path, .precision = cobble::Precision::split});
    check_long_product<TestType, double>(5, 7, {.path = path});
    check_long_product<TestType, double>(16, 13, {.path = path});
    check_long_product<TestType, double>(17, 35, {.path = path});
    check_long_product<TestType, BrainHalf>(24, 40, {.path = path});
  }
}

SPACE_TEST("integer products wrap", "[gemm]") {
  const auto all = [](auto value) { return [=] { return value; }; };
  const Array<TestType, std::int8_t, 2> a(Shape<2>::right({3, 3}), all(std::int8_t{100}));
  Array<TestType, int, 2> wide(a.shape);
  cobble::gemm(TestType(), 1 << 20, a.view(), a.view(), 0, wide.view());
  wide.shape.for_each([&](const Extents<2>& at) { wide[at] = static_cast<int>(Index{30000} << 20); });
  CHECK(wide.differences() == 0);
  // A float would round these sums.
  const Array<TestType, std::int8_t, 2> wide_a(Shape<2>::right({9, 2001}), all(std::int8_t{127}));
  Array<TestType, int, 2> large(Shape<2>::right({9, 9}));
  cobble::matmul(TestType(), wide_a.view(), cobble::transposed(wide_a.view()), large.view());
  large.shape.for_each([&](const Extents<2>& at) { large[at] = 2001 * 127 * 127; });
  CHECK(large.differences() == 0);
  static_assert(std::is_signed_v<cobble::detail::TotalFor<std::int8_t, unsigned>::type>,
                "negative factors must survive");
}

SPACE_TEST("a beta of 1 leaves a complex infinity alone", "[gemm]") {
  using Complex = Kokkos::complex<double>;
  const Array<TestType, Complex, 2> a(Shape<2>::right({1, 1}), [] { return Complex(2); });
  const Array<TestType, Complex, 2> c(a.shape, [] { return Complex(std::numeric_limits<double>::infinity()); });
  cobble::gemm(TestType(), 1, a.view(), a.view(), 1, c.view());
  CHECK(c.differences() == 0);
}

SPACE_TEST("a product may be a host thread's first call", "[gemm]") {
  Random random(6);
  const auto shapes = dense_shapes(0, 64, 64, 64);
  check_gemm<TestType, Half>(random, shapes);
  const Array<TestType, Half, 2> ones(shapes.a, [] { return Half(1.0F); });
  Array<TestType, Half, 2> c(shapes.c);
  const TestType exec;
  std::async(std::launch::async, [&] { cobble::matmul(exec, ones.view(), ones.view(), c.view()); }).get();
  shapes.c.for_each([&](const Extents<2>& at) { c[at] = Half(64.0F); });
  CHECK(c.differences() == 0);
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
  CHECK_ERROR("cobble::gemm: the output", cobble::gemm(exec, 0, c.view(), Matrix("b", 3, 3), 2, c.view()));
  CHECK(c.differences() == 0);
}
