// The kernels of examples/kernels against plain loops, on sizes that do not divide their tiles.

#include "support/array.hpp"

#include "../../examples/kernels/attention.cpp"
#include "../../examples/kernels/nearest.cpp"
#include "../../examples/kernels/product.cpp"
#include "../../examples/kernels/spectral.cpp"
#include "../../examples/kernels/steps.cpp"

using namespace test;

namespace {

template <class Exec, class T, class Multiply> void check_product(Random& random, Multiply multiply) {
  for (const bool dense : {true, false}) {
    const auto shape = [&](Index rows, Index cols) {
      return dense ? Shape<2>::right({rows, cols}) : Shape<2>::random(random, {rows, cols});
    };
    const Index m = 131;
    const Index n = dense ? 264 : 70;
    const Index k = dense ? 72 : 45;
    const Array<Exec, T, 2> a(shape(m, k), [&] { return random.small<T>(); });
    const Array<Exec, T, 2> b(shape(k, n), [&] { return random.small<T>(); });
    Array<Exec, T, 2> c(shape(m, n));
    multiply(a.view(), b.view(), c.view());
    c.shape.for_each([&](const Extents<2>& at) {
      double sum = 0;
      for (Index inner = 0; inner < k; ++inner)
        sum += static_cast<double>(a[{at[0], inner}]) * static_cast<double>(b[{inner, at[1]}]);
      c[at] = static_cast<T>(static_cast<float>(sum));
    });
    CAPTURE(a.shape, b.shape, c.shape);
    REQUIRE(c.differences() == 0);
  }
}

template <class Exec, class T, int Features> void check_attention(Random& random, Index features) {
  const auto heads = [&](Index length) {
    return Array<Exec, T, 3>(Shape<3>::right({2, length, features}),
                             [&] { return static_cast<T>(static_cast<float>(3 * random.real())); });
  };
  constexpr Index length = 201;
  const auto q = heads(133);
  const auto k = heads(length);
  const auto v = heads(length);
  Array<Exec, T, 3> out(q.shape);
  kernels::attention<Features>(Exec(), q.view(), k.view(), v.view(), out.view());
  out.download();
  Index wrong = 0;
  Shape<2>::right({2, 133}).for_each([&](const Extents<2>& at) {
    std::vector<double> weights;
    for (Index key = 0; key < length; ++key) {
      double score = 0;
      for (Index f = 0; f < features; ++f)
        score += static_cast<double>(q[{at[0], at[1], f}]) * static_cast<double>(k[{at[0], key, f}]);
      weights.push_back(std::exp(score / std::sqrt(static_cast<double>(features))));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (Index f = 0; f < features; ++f) {
      double mean = 0;
      for (Index key = 0; key < length; ++key)
        mean += weights[static_cast<std::size_t>(key)] / total * static_cast<double>(v[{at[0], key, f}]);
      wrong += std::abs(static_cast<double>(out[{at[0], at[1], f}]) - mean) < (sizeof(T) == 2 ? 0.02 : 1e-4) ? 0 : 1;
    }
  });
  REQUIRE(wrong == 0);
}

} // namespace

SPACE_TEST("the example product, and the steps to it", "[team]") {
  Random random(61);
  const auto product = [](const auto&... views) { kernels::product(TestType(), views...); };
  check_product<TestType, float>(random, product);
  check_product<TestType, double>(random, product);
  check_product<TestType, cobble::detail::BrainHalf>(random, product);
  check_product<TestType, float>(
      random, [](const auto&... views) { kernels::product_by<kernels::FromMemory>(TestType(), views...); });
  check_product<TestType, float>(
      random, [](const auto&... views) { kernels::product_by<kernels::FromScratch>(TestType(), views...); });
  check_product<TestType, float>(
      random, [](const auto&... views) { kernels::product_by<kernels::InRegisters>(TestType(), views...); });
}

SPACE_TEST("the example attention", "[team]") {
  Random random(62);
  check_attention<TestType, cobble::detail::BrainHalf, 64>(random, 64);
  check_attention<TestType, cobble::detail::BrainHalf, 64>(random, 37);
  if constexpr (sizeof(cobble::detail::BrainHalf) == 2)
    check_attention<TestType, cobble::detail::BrainHalf, 128>(random, 120);
}

SPACE_TEST("the example of nearest centres, which takes the first of equals", "[team]") {
  Random random(63);
  for (const Index features : {64, 3}) {
    const auto rows = [&](Index count) {
      return Array<TestType, float, 2>(features == 64 ? Shape<2>::right({count, features})
                                                      : Shape<2>::random(random, {count, features}),
                                       [&] { return random.small<float>(); });
    };
    const auto points = rows(150);
    const auto centres = rows(203);
    Array<TestType, int, 1> labels(Shape<1>::random(random, {150}));
    kernels::nearest(TestType(), points.view(), centres.view(), labels.view());
    for (Index point = 0; point < 150; ++point) {
      std::vector<double> squares(203);
      centres.shape.for_each([&](const Extents<2>& at) {
        squares[static_cast<std::size_t>(at[0])] +=
            std::pow(static_cast<double>(centres[at] - points[{point, at[1]}]), 2);
      });
      labels[{point}] = static_cast<int>(std::min_element(squares.begin(), squares.end()) - squares.begin());
    }
    REQUIRE(labels.differences() == 0);
  }
}

SPACE_TEST("the example Laplacian of spectral elements", "[team]") {
  constexpr int n = 5;
  Random random(64);
  const auto small = [&] { return random.small<double>(); };
  kernels::Derivative<double, n> d{};
  for (auto& row : d.at) std::generate_n(row, n, small);
  const Array<TestType, double, 4> u(Shape<4>::random(random, {3, n, n, n}), small);
  const Array<TestType, double, 5> metric(Shape<5>::random(random, {3, 6, n, n, n}), small);
  Array<TestType, double, 4> w(Shape<4>::random(random, u.shape.extents));
  kernels::laplacian(TestType(), d, metric.view(), u.view(), w.view());

  constexpr Index entry[3][3] = {{0, 1, 2}, {1, 3, 4}, {2, 4, 5}};
  w.shape.for_each([&](const Extents<4>& at) {
    w[at] = 0;
    Shape<4>::right({3, 3, n, n}).for_each([&](const Extents<4>& term) {
      const auto outer = static_cast<std::size_t>(term[0] + 1);
      const auto inner = static_cast<std::size_t>(term[1] + 1);
      Extents<4> middle = at;
      middle[outer] = term[2];
      Extents<4> source = middle;
      source[inner] = term[3];
      w[at] += d.at[term[2]][at[outer]] * metric[{at[0], entry[term[0]][term[1]], middle[1], middle[2], middle[3]}] *
               d.at[middle[inner]][term[3]] * u[source];
    });
  });
  REQUIRE(w.differences() == 0);
}
