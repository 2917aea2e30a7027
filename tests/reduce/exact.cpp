#include "support/array.hpp"

#include <cobble/reduce.hpp>
#include <mpfr.h>

#include <cmath>

using namespace test;

namespace {

/// MPFR's sum, with enough bits to be exact, rounded once.
template <class T> T reference_sum(const std::vector<T>& values) {
  mpfr_t total;
  mpfr_init2(total, 2300);
  mpfr_set_zero(total, 1);
  for (const T value : values) mpfr_add_d(total, total, static_cast<double>(value), MPFR_RNDN);
  const auto rounded = std::is_same_v<T, float> ? static_cast<T>(mpfr_get_flt(total, MPFR_RNDN))
                                                : static_cast<T>(mpfr_get_d(total, MPFR_RNDN));
  mpfr_clear(total);
  return rounded;
}

template <class Exec, class T> void check_exact(Random& random, const std::vector<T>& values) {
  const T expected = reference_sum(values);
  const Extents<1> extents{static_cast<Index>(values.size())};
  const Array<Exec, T, 1> x(Shape<1>::random(random, extents),
                            [&](const Extents<1>& i) { return values[static_cast<std::size_t>(i[0])]; });
  for (const Path path : paths) {
    const T total = cobble::exact_sum(Exec(), x.view(), {.path = path});
    CAPTURE(x.shape, path, total, expected);
    REQUIRE((std::isnan(expected) ? std::isnan(total) : total == expected));
  }
}

template <class Exec, class T> void check_random() {
  using Limits = std::numeric_limits<T>;
  Random random(sizeof(T));
  for (int trial = 0; trial < 150; ++trial) {
    const Index top = trial % 5 == 0 ? Limits::max_exponent - 1
                                     : random.between(Limits::min_exponent - Limits::digits, Limits::max_exponent - 1);
    const Index spread = random.between(0, trial % 2 == 0 ? 8 : 2 * Limits::max_exponent);
    std::vector<T> values(static_cast<std::size_t>(random.between(1, Index{2} << trial % 14)));
    for (T& value : values)
      value = static_cast<T>(std::ldexp(random.real(), static_cast<int>(top - random.between(0, spread))));
    // Cancel nearly all, so that the result comes from the small terms.
    for (std::size_t i = values.size(); trial % 3 == 0 && i-- > 2;) values.push_back(-values[i]);
    random.shuffle(values);
    check_exact<Exec>(random, values);
  }
}

template <class Exec, class T> void check_edges() {
  using Limits = std::numeric_limits<T>;
  constexpr T half_ulp = Limits::epsilon() / 2;
  constexpr T tiny = Limits::denorm_min();
  constexpr T most = Limits::max();
  constexpr T infinity = Limits::infinity();
  const T half_last_step = (most - std::nextafter(most, T{0})) / 2;
  const std::vector<std::vector<T>> cases{{},
                                          {1, -1},
                                          {1, half_ulp},
                                          {1, half_ulp, tiny},
                                          {1, 3 * half_ulp},
                                          {1, 3 * half_ulp, -tiny},
                                          {2, -tiny},
                                          {tiny, tiny, tiny},
                                          {Limits::min(), -tiny},
                                          {most, most, -most},
                                          {most, half_last_step},
                                          {most, half_last_step, -tiny},
                                          {most, tiny, -most},
                                          {infinity, -most, -most},
                                          {infinity, -infinity},
                                          {1, Limits::quiet_NaN()}};
  Random random(3);
  for (std::vector<T> values : cases) {
    check_exact<Exec>(random, values);
    for (T& value : values) value = -value;
    check_exact<Exec>(random, values);
  }
}

} // namespace

SPACE_TEST("exact_sum agrees with MPFR over every exponent", "[reduce]") {
  check_random<TestType, float>();
  check_random<TestType, double>();
}

SPACE_TEST("exact_sum rounds ties, subnormals, overflow and specials once", "[reduce]") {
  check_edges<TestType, float>();
  check_edges<TestType, double>();
}

SPACE_TEST("exact_sum's counters survive many equal terms with every bit set", "[reduce]") {
  const int exponent = takes_huge_views<TestType>() ? 32 : 23;
  const Kokkos::View<float*, typename TestType::memory_space> x("x", Index{1} << exponent);
  const Kokkos::View<float, typename TestType::memory_space> result("result");
  for (const float term : {0x1.fffffep-7F, -0x1.fffffep-6F, 0x1.fffffep1F}) {
    Kokkos::deep_copy(x, term);
    for (const Path path : paths) {
      float total = 0;
      cobble::exact_sum(TestType(), x, result, {.path = path});
      Kokkos::deep_copy(total, result);
      CHECK(total == std::ldexp(term, exponent));
    }
  }
}
