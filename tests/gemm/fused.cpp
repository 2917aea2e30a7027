// Epilogues and semirings.

#include "gemm/check.hpp"

using namespace test;

namespace {

/// Tells the three indices apart, and reads memory that exists only for the rows of C.
template <class Bias> struct BiasedRamp {
  KOKKOS_FUNCTION float operator()(float product, Index batch, Index i, Index j) const {
    return product > 0 ? product + bias(i) : static_cast<float>(j + 100 * batch);
  }
  const Bias bias; // Like a lambda, it cannot be assigned.
};

struct Magnified {
  KOKKOS_FUNCTION double operator()(float product, Index i, Index /*j*/) const {
    return 2.5 * static_cast<double>(product) + static_cast<double>(i);
  }
};

/// Does not commute, and a pair of zeros past the last k would change its maximum.
struct Shortfall {
  KOKKOS_FUNCTION float operator()(float a, float b) const { return a - 2 * b - 20; }
};

/// Traps on a zero.
struct Quotient {
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a / b; }
};

struct Differ {
  KOKKOS_FUNCTION bool operator()(bool a, bool b) const { return a != b; }
};

template <class Exec, class T>
void check_epilogue(Random& random, const Extents<3>& size, const Shape<3>& of_c, Path path) {
  const auto [m, n, k] = size;
  const Index count = of_c.extents[0];
  const Array<Exec, T, 3> a(Shape<3>::right({count, m, k}), [&] { return random.small<T>(); });
  const Array<Exec, T, 3> b(Shape<3>::right({count, k, n}), [&] { return random.small<T>(); });
  const Array<Exec, float, 1> bias(Shape<1>::right({m}), [&] { return random.small<float>(); });
  Array<Exec, T, 3> c(of_c);
  cobble::matmul(Exec(), a.view(), b.view(), c.view(), cobble::epilogue(BiasedRamp<decltype(bias.view())>{bias.view()}),
                 {.path = path});
  of_c.for_each([&](const Extents<3>& at) {
    const float product = dot_at<float>(a, b, at);
    c[at] = T(product > 0 ? product + bias[{at[1]}] : static_cast<float>(at[2] + 100 * at[0]));
  });
  CAPTURE(size, of_c);
  CHECK(c.differences() == 0);
}

template <class Exec, class T, class Ring, class Make, class Step>
void check_semiring(const Ring& ring, T identity, Make make, Step step) {
  Random random(sizeof(T));
  for (const auto& [m, n, k] :
       std::vector{Extents<3>{3, 4, 0}, {37, 70, 1}, {131, 29, 43}, {5, 9, 8300}, {90, 2, 37}, {3, 41, 30}}) {
    for (const Path path : paths) {
      const auto shapes = random_shapes(random, m, n, k);
      const Array<Exec, T, 2> a(shapes.a, [&] { return make(random); });
      const Array<Exec, T, 2> b(shapes.b, [&] { return make(random); });
      Array<Exec, T, 2> c(path == Path::portable ? Shape<2>::left({m, n}) : shapes.c);
      cobble::matmul(Exec(), a.view(), b.view(), c.view(), ring, {.path = path});
      c.shape.for_each([&, depth = k](const Extents<2>& at) {
        c[at] = identity;
        for (Index i = 0; i < depth; ++i) c[at] = step(c[at], a[{at[0], i}], b[{i, at[1]}]);
      });
      CAPTURE(shapes.a, shapes.b, c.shape);
      REQUIRE(c.differences() == 0);
    }
  }
}

} // namespace

SPACE_TEST("an epilogue gets each product once, with its indices", "[gemm]") {
  Random random(1);
  for (const Extents<3>& size : std::vector{
           Extents<3>{72, 40, 24}, {67, 133, 31}, {8, 16, 8400}, {takes_huge_views<TestType>() ? 1203 : 3, 136, 136}}) {
    const Extents<3> extents{2, size[0], size[1]};
    for (const auto& of_c :
         {Shape<3>::right(extents), Shape<3>::dense(extents, {1, 2, 0}), Shape<3>::random(random, extents)})
      for (const Path path : paths) check_epilogue<TestType, BrainHalf>(random, size, of_c, path);
  }
  const Index rows = takes_huge_views<TestType>() ? 1203 : 75; // For the shallow kernel.
  check_epilogue<TestType, BrainHalf>(random, {rows, 263, 7}, Shape<3>::right({2, rows, 263}), Path::automatic);
  check_epilogue<TestType, BrainHalf>(random, {6, 7, 5}, Shape<3>::right({77, 6, 7}), Path::automatic);
  if constexpr (cobble::GpuSpace<TestType>) // For the staged kernel, which transposes it.
    check_epilogue<TestType, BrainHalf>(random, {3, 50003, 21}, Shape<3>::right({2, 3, 50003}), Path::automatic);
}

SPACE_TEST("an epilogue's result is converted to C's type", "[gemm]") {
  Random random(2);
  const Array<TestType, float, 2> a(Shape<2>::left({50, 90}), [&] { return random.small<float>(); });
  const Array<TestType, float, 2> b(Shape<2>::left({90, 44}), [&] { return random.small<float>(); });
  for (const auto& of_c : {Shape<2>::left({50, 44}), Shape<2>::right({50, 44})}) {
    Array<TestType, std::int8_t, 2> c(of_c);
    cobble::matmul(TestType(), a.view(), b.view(), c.view(), cobble::epilogue(Magnified{}));
    of_c.for_each([&](const Extents<2>& at) {
      const double wanted = 2.5 * dot_at<double>(a, b, at) + static_cast<double>(at[0]);
      c[at] = static_cast<std::int8_t>(std::clamp(std::nearbyint(wanted), -128.0, 127.0));
    });
    CHECK(c.differences() == 0);
  }
}

SPACE_TEST("min-plus products of integers keep missing edges missing, and saturate", "[gemm]") {
  constexpr int none = std::numeric_limits<int>::max();
  check_semiring<TestType>(
      cobble::MinPlus{}, none,
      [](Random& random) { return random.one_in(2)   ? none
                                  : random.one_in(3) ? none - 5
                                                     : random.small<int>(); },
      [](int best, int a, int b) {
        return a == none || b == none ? best : static_cast<int>(std::min(Index{best}, Index{a} + b));
      });
}

SPACE_TEST("a NaN wins a min-plus product of floats", "[gemm]") {
  Random random(3);
  const auto length = [&] {
    return random.one_in(100) ? std::nanf("")
           : random.one_in(3) ? std::numeric_limits<float>::infinity()
                              : random.small<float>();
  };
  for (const Index m : {2, 21}) {
    for (const int layouts : {0, 2}) {
      const auto shapes = dense_shapes(layouts, m, 70, 37);
      const Array<TestType, float, 2> a(shapes.a, length);
      const Array<TestType, float, 2> b(shapes.b, length);
      Array<TestType, float, 2> c(shapes.c, [] { return 99.0F; });
      cobble::matmul(TestType(), a.view(), b.view(), c.view(), cobble::MinPlus{});
      c.download();
      c.shape.for_each([&](const Extents<2>& at) {
        float best = std::numeric_limits<float>::infinity();
        for (Index k = 0; k < 37; ++k)
          if (const float path = a[{at[0], k}] + b[{k, at[1]}]; path < best || std::isnan(path)) best = path;
        REQUIRE((std::isnan(best) ? std::isnan(c[at]) : c[at] == best));
      });
    }
  }
}

SPACE_TEST("a semiring need neither commute nor have a zero", "[gemm]") {
  check_semiring<TestType>(
      cobble::Semiring{cobble::Max{}, Shortfall{}}, -std::numeric_limits<float>::infinity(),
      [](Random& random) {
        return static_cast<float>(random.between(-900, 0)) * (random.one_in(2) ? 1 : -0.001F) / 1024;
      },
      [](float best, float a, float b) { return std::max(best, a - 2 * b - 20); });
}

SPACE_TEST("a semiring sees only the operands' values, and sums narrow ones as int", "[gemm]") {
  check_semiring<TestType>(
      cobble::Semiring{cobble::Sum{}, Quotient{}}, 0,
      [](Random& random) { return static_cast<int>(random.between(1, 9)); },
      [](int sum, int a, int b) { return sum + a / b; });
  const Kokkos::View<bool**, typename TestType::memory_space> ones("ones", 1, 300);
  Kokkos::deep_copy(ones, true);
  Array<TestType, int, 2> distance(Shape<2>::right({1, 1}));
  cobble::matmul(TestType(), ones, decltype(ones)("zeros", 300, 1), distance.view(),
                 cobble::Semiring{cobble::Sum{}, Differ{}});
  distance[{0, 0}] = 300;
  CHECK(distance.differences() == 0);
}

SPACE_TEST("the max-min product of bools is reachability", "[gemm]") {
  using Flags = Kokkos::View<bool**, typename TestType::memory_space>;
  const Flags step("step", 40, 40);
  const Flags two_steps("two steps", 40, 40);
  const auto edges = Kokkos::create_mirror_view(step);
  for (int i = 0; i + 3 < 40; ++i) edges(i, i + 3) = true;
  Kokkos::deep_copy(step, edges);
  cobble::matmul(TestType(), step, step, two_steps, cobble::MaxMin{});
  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), two_steps);
  for (int cell = 0; cell < 40 * 40; ++cell) REQUIRE(found(cell / 40, cell % 40) == (cell % 40 == cell / 40 + 6));
}

TEST_CASE("lengths saturate at both ends, and a longest path's missing edge stays missing", "[gemm]") {
  CHECK(cobble::MinPlus{}.multiply(std::int8_t{-100}, std::int8_t{-100}) == -128);
  CHECK(cobble::MinPlus{}.multiply(std::uint8_t{200}, std::uint8_t{100}) == 255);
  CHECK(cobble::MaxPlus{}.multiply(std::int8_t{-128}, std::int8_t{100}) == -128);
  CHECK(cobble::MaxPlus{}.multiply(2.5, -1.0) == 1.5);
}
