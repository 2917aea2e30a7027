#include "gemm/check.hpp"

using namespace test;
using cobble::Precision;

namespace {

/// Each element must be within `relative` times the sum of its terms' magnitudes. Returns the error's norm over the
/// product's.
template <class Exec, class T>
double checked_error(const Array<Exec, T, 2>& a, const Array<Exec, T, 2>& b, cobble::GemmOptions options,
                     double relative) {
  Array<Exec, cobble::detail::Computed<T>, 2> c(Shape<2>::left({a.shape.extents[0], b.shape.extents[1]}));
  cobble::matmul(Exec(), a.view(), b.view(), c.view(), options);
  c.download();
  double errors = 0;
  double squares = 0;
  c.shape.for_each([&](const Extents<2>& at) {
    long double exact = 0;
    long double magnitude = 0;
    for (Index k = 0; k < a.shape.extents[1]; ++k) {
      const auto term =
          static_cast<long double>(static_cast<double>(a[{at[0], k}])) * static_cast<double>(b[{k, at[1]}]);
      exact += term;
      magnitude += std::abs(term);
    }
    const auto error = static_cast<double>(std::abs(c[at] - exact));
    if (!(error <= relative * magnitude)) FAIL("an error of " << error << " in terms of " << magnitude);
    errors += error * error;
    squares += static_cast<double>(exact * exact);
  });
  return std::sqrt(errors / squares);
}

template <class Exec, class T>
void check_rounding(double epsilon, Precision precision = Precision::full, double of_terms = 0) {
  Random random(2);
  constexpr Index k = 1001;
  const auto any = [&] { return cobble::detail::convert<T>(random.real()); };
  const Array<Exec, T, 2> a(Shape<2>::right({is_cuda<Exec>() ? 237 : 37, k}), any);
  const Array<Exec, T, 2> b(Shape<2>::right({k, 45}), any);
  for (const Path path : paths)
    CHECK(checked_error(a, b, {.path = path, .precision = precision}, of_terms + k * epsilon) <
          of_terms + std::sqrt(k) * epsilon);
}

} // namespace

SPACE_TEST("matmul's rounding error is within k epsilon", "[gemm]") {
  check_rounding<TestType, double>(0x1p-53);
  check_rounding<TestType, float>(0x1p-24);
  check_rounding<TestType, float>(0x1p-24, Precision::split);
  // Tensor cores add with twice the error, since they round towards zero.
  check_rounding<TestType, BrainHalf>(0x1p-23);
  check_rounding<TestType, float>(0x1p-23, Precision::tf32, 0x1p-10);
}

SPACE_TEST("a long inner extent adds as accurately as dot", "[gemm]") {
  // Each operand is one number, repeated by a stride of 0. A running sum of these terms errs by 0.2%.
  constexpr std::size_t k = 200'001;
  using Matrix = typename Array<TestType, float, 2>::View;
  const auto numbers = array_of<TestType, float>({0.1F, 1.0F});
  for (const std::size_t side : {1, 3}) {
    const Matrix a(numbers.view().data(), Kokkos::LayoutStride(side, 0, k, 0));
    const Matrix b(numbers.view().data() + 1, Kokkos::LayoutStride(k, 0, side, 0));
    for (const Path path : paths) {
      Array<TestType, float, 2> c(Shape<2>::right({a.extent_int(0), b.extent_int(1)}));
      cobble::matmul(TestType(), a, b, c.view(), {.path = path});
      c.download();
      CAPTURE(side, path);
      CHECK(std::abs(c[{0, 0}] / (0.1 * k) - 1) < (cobble::GpuSpace<TestType> ? 1e-4 : 4e-6));
    }
  }
}

SPACE_TEST("split keeps float's accuracy over a long sum of one sign, and over float's range", "[gemm]") {
  Random random(3);
  constexpr Index k = 4099;
  const auto scale = [](Index i) { return static_cast<int>(i % 201) - 100; };
  const auto positive = [&](int exponent) { return std::ldexp(static_cast<float>(1.5 + random.real() / 2), exponent); };
  const Array<TestType, float, 2> a(Shape<2>::right({40, k}),
                                    [&](const Extents<2>& at) { return positive(scale(at[1])); });
  const Array<TestType, float, 2> b(Shape<2>::right({k, 24}),
                                    [&](const Extents<2>& at) { return positive(-scale(at[0])); });
  CHECK(checked_error(a, b, {.precision = Precision::split}, k * 0x1p-24) < 2e-6);
}

SPACE_TEST("infinities, NaN and the largest floats act alike in every precision", "[gemm]") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr float largest = std::numeric_limits<float>::max();
  const float column[] = {infinity, -infinity, std::numeric_limits<float>::quiet_NaN(), largest, 3};
  constexpr Index rows = is_cuda<TestType>() ? 1500 : 15; // Enough for the tensor cores.
  const float row[] = {0.25F, -0.3F, 0, infinity};
  const Array<TestType, float, 2> a(Shape<2>::right({rows, 600}),
                                    [&](const Extents<2>& at) { return at[1] == 77 ? column[at[0] % 5] : 0; });
  const Array<TestType, float, 2> b(Shape<2>::right({600, 12}),
                                    [&](const Extents<2>& at) { return at[0] == 77 ? row[at[1] % 4] : 1; });
  for (const Precision precision : {Precision::full, Precision::split, Precision::tf32}) {
    Array<TestType, float, 2> c(Shape<2>::right({rows, 12}));
    cobble::Report report;
    cobble::matmul(TestType(), a.view(), b.view(), c.view(), {.precision = precision, .report = &report});
    c.download();
    CAPTURE(report);
    CHECK(mentions(report, "full precision") == (precision != Precision::full && !is_cuda<TestType>()));
    c.shape.for_each([&](const Extents<2>& at) {
      const float wanted = column[at[0] % 5] * row[at[1] % 4];
      CAPTURE(at, wanted, c[at]);
      CHECK((std::isnan(wanted) ? std::isnan(c[at]) : c[at] == wanted || std::abs(c[at] / wanted - 1) < 1e-3F));
    });
  }
}
