#include "support/sequences.hpp"

#include <cobble/sort.hpp>

using namespace test;

namespace {

template <class Exec, class T, std::size_t Rank, class Make>
void check_histogram(Random& random, const Shape<Rank>& shape, Index bins, Make make) {
  const Array<Exec, T, Rank> x(shape, [&] { return static_cast<T>(make()); });
  std::vector<int> expected(static_cast<std::size_t>(bins));
  shape.for_each([&](const Extents<Rank>& i) {
    if (const Index bin = x[i]; bin >= 0 && bin < bins) ++expected[static_cast<std::size_t>(bin)];
  });
  auto counts = poisoned_array<Exec, int>(random, bins);
  cobble::histogram(Exec(), x.view(), counts.view());
  CAPTURE(shape, bins);
  REQUIRE(starts_with(counts, expected));
}

/// On and beside every edge of numpy.linspace, and between them.
template <class Exec, class T> void check_edges(Random& random, double low, double high, Index bins) {
  std::vector<T> edges;
  for (Index i = 0; i < bins; ++i) {
    const volatile double distance = static_cast<double>(i) * ((high - low) / static_cast<double>(bins));
    edges.push_back(static_cast<T>(distance + low));
  }
  edges.push_back(static_cast<T>(high));
  constexpr T infinity = std::numeric_limits<T>::infinity();
  std::vector<T> values{infinity, -infinity, std::numeric_limits<T>::quiet_NaN(), 0};
  for (const T edge : edges)
    values.insert(values.end(), {edge, std::nextafter(edge, infinity), std::nextafter(edge, -infinity),
                                 static_cast<T>(low + (high - low) * (0.5 + 0.6 * random.real()))});
  std::vector<Index> expected(edges.size() - 1);
  for (const T value : values)
    if (value >= edges.front() && value <= edges.back())
      ++*(expected.begin() + (std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1));
  auto counts = poisoned_array<Exec, Index>(random, bins);
  cobble::histogram(Exec(), strided_array<Exec>(random, values).view(), cobble::Bins{low, high}, counts.view());
  CAPTURE(sizeof(T), low, high, bins);
  REQUIRE(starts_with(counts, expected));
}

} // namespace

SPACE_TEST("histogram counts integers in few bins and in more than scratch holds", "[sort]") {
  Random random(1);
  for (const Index bins : {0, 1, 256, 5000, 40000, 300000}) {
    for (const Index size : {0, 7, 50001}) {
      const auto shape = Shape<1>::right({size}, random.between(0, 3));
      check_histogram<TestType, int>(random, shape, bins, [&] { return random.between(-5, bins + 5); });
      check_histogram<TestType, int>(random, shape, bins, [&] { return bins / 2; });
    }
  }
  for (int trial = 0; trial < 6; ++trial)
    check_histogram<TestType, std::uint8_t>(random, Shape<2>::random(random, random_extents<2>(random, 120000)), 200,
                                            [&] { return random.bits(); });
}

SPACE_TEST("histogram has NumPy's edges", "[sort]") {
  Random random(2);
  for (const auto& [low, high] :
       std::vector{std::pair{0.0, 1.0}, {-1.0, 1.0}, {-0.3, 0.3}, {1000.1, 1003.7}, {-7e20, -1e5}}) {
    for (const Index bins : {1, 6, 10, 999}) {
      check_edges<TestType, float>(random, low, high, bins);
      check_edges<TestType, double>(random, low, high, bins);
    }
  }
}

SPACE_TEST("histogram widens an empty range, and refuses one that it cannot cut", "[sort]") {
  const auto x = array_of<TestType>(std::vector{2.4F, 2.5F, 3.0F, 3.5F});
  Array<TestType, Index, 1> counts(Shape<1>::right({2}));
  const auto count = [&](cobble::Bins bins) { cobble::histogram(TestType(), x.view(), bins, counts.view()); };
  CHECK_ERROR("cobble::histogram: the bins cannot go from 2 to 1", count({2, 1}));
  CHECK_ERROR("cannot go from 0 to nan", count({0, std::nan("")}));
  CHECK_ERROR("floats cannot tell apart 2 bins from 0 to inf", count({0, HUGE_VAL}));
  CHECK_ERROR("floats cannot tell apart 2 bins", count({1e9, 1e9 + 1}));
  CHECK(counts.differences() == 0);
  count({3, 3});
  CHECK(starts_with(counts, {1, 2}));
}
