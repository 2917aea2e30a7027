#include "support/sequences.hpp"

#include <cobble/scan.hpp>

using namespace test;

namespace {

template <class Out, class Iterator, class Op>
void scan_serially(Iterator first, Iterator end, Op op, Out identity, bool exclusive, Out* out) {
  if (exclusive) {
    std::exclusive_scan(first, end, out, identity, op);
  } else {
    std::inclusive_scan(first, end, out, op, identity);
  }
}

template <class Exec, class Out, class T, class Op, class Reference>
void check_scan(Random& random, const std::vector<T>& values, Op op, Reference reference, Out identity) {
  const auto x = strided_array<Exec>(random, values);
  for (const Path path : paths) {
    const bool exclusive = random.one_in(2);
    std::vector<Out> expected(values.size());
    scan_serially(values.begin(), values.end(), reference, identity, exclusive, expected.data());
    auto out = poisoned_array<Exec, Out>(random, std::ssize(values));
    cobble::scan(Exec(), x.view(), op, out.view(), {.path = path, .exclusive = exclusive});
    CAPTURE(x.shape, path, exclusive);
    REQUIRE(starts_with(out, expected));
  }
}

template <class Exec, std::size_t Rank>
void check_axis(Random& random, const Shape<Rank>& from, const Shape<Rank>& to, std::size_t axis) {
  const Array<Exec, Affine, Rank> x(from, [&] { return random_affine(random); });
  for (const Path path : paths) {
    const bool exclusive = random.one_in(2);
    Array<Exec, Affine, Rank> out(to);
    cobble::scan_axis(Exec(), x.view(), static_cast<int>(axis) - (exclusive ? static_cast<int>(Rank) : 0), Compose{},
                      out.view(), {.path = path, .exclusive = exclusive});
    to.for_each([&](const Extents<Rank>& at) {
      Extents<Rank> before = at;
      const bool is_first = before[axis]-- == 0;
      const Affine earlier = is_first ? Compose{}.identity() : out[before];
      out[at] = exclusive && is_first ? earlier : Compose{}(earlier, x[exclusive ? before : at]);
    });
    CAPTURE(from, to, axis, path, exclusive);
    REQUIRE(out.differences() == 0);
  }
}

template <class Exec> void check_segmented_scan(Random& random, const std::vector<int>& offsets, Index size) {
  const auto values = made(size, [&] { return random_affine(random); });
  const auto bounds = strided_array<Exec>(random, offsets);
  for (const Path path : paths) {
    const bool exclusive = random.one_in(2);
    auto expected = values;
    for (std::size_t i = 1; i < offsets.size(); ++i)
      scan_serially(values.begin() + offsets[i - 1], values.begin() + offsets[i], Compose{}, Compose{}.identity(),
                    exclusive, expected.data() + offsets[i - 1]);
    auto x = strided_array<Exec>(random, values);
    cobble::segmented_scan(Exec(), x.view(), bounds.view(), Compose{}, x.view(),
                           {.path = path, .exclusive = exclusive});
    CAPTURE(size, offsets.size(), path, exclusive);
    REQUIRE(starts_with(x, expected));
  }
}

} // namespace

SPACE_TEST("scan equals the standard library's, also where the operation does not commute", "[scan]") {
  Random random(1);
  for (const Index size : {0, 1, 2, 31, 700, 2049, 2816, 2817, 4097, 5888, 40000, 200003}) {
    check_scan<TestType>(random, made(size, [&] { return random_affine(random); }), Compose{}, Compose{},
                         Compose{}.identity());
    check_scan<TestType>(random, made(size, [&] { return static_cast<int>(random.bits()); }), cobble::Sum{},
                         std::plus<Index>(), Index{0});
  }
  check_scan<TestType>(
      random, made(20000, [&] { return static_cast<float>(random.real()); }), cobble::Max{},
      [](float a, float b) { return std::max(a, b); }, -std::numeric_limits<float>::infinity());
}

SPACE_TEST("sums are scanned in a wide type, and saturate in a narrow output", "[scan]") {
  auto x = array_of<TestType>(std::vector<std::int8_t>{100, 100, -100, -120, -120, 127});
  cobble::scan(TestType(), x.view(), cobble::Sum{}, x.view());
  CHECK(starts_with(x, {100, 127, 100, -20, -128, -13}));
}

SPACE_TEST("a scan of floats has the same bits on every run, and a small error", "[scan]") {
  Random random(2);
  constexpr Index size = 300000;
  const auto values = made(size, [&] { return static_cast<float>(1 + random.real()); });
  const auto x = array_of<TestType>(values);
  for (const Path path : paths) {
    Array<TestType, float, 1> out(Shape<1>::right({size}));
    cobble::scan(TestType(), x.view(), cobble::Sum{}, out.view(), {.path = path});
    out.download();
    double exact = 0;
    double worst = 0;
    for (Index i = 0; i < size; ++i) {
      exact += static_cast<double>(x[{i}]);
      worst = std::max(worst, std::abs(static_cast<double>(out[{i}]) / exact - 1));
    }
    CHECK(worst < 4e-6);
    for (int again = 0; again < 3; ++again) {
      cobble::scan(TestType(), x.view(), cobble::Sum{}, out.view(), {.path = path});
      CHECK(out.differences() == 0);
    }
  }
}

SPACE_TEST("scan_axis takes any axis of any layout", "[scan]") {
  Random random(3);
  for (int trial = 0; trial < 24; ++trial) {
    const auto extents = random_extents<3>(random, trial < 4 ? 10 : 12000);
    check_axis<TestType>(random, Shape<3>::random(random, extents), Shape<3>::random(random, extents),
                         static_cast<std::size_t>(trial % 3));
  }
  for (const Extents<2> extents : std::vector{
           Extents<2>{0, 5}, {1, 900}, {3, 5000}, {9000, 9}, {2501, 16}, {3001, 8}, {1000, 70}, {5000, 3}, {150, 600}})
    for (const std::size_t axis : {0U, 1U})
      check_axis<TestType>(random, Shape<2>::right(extents), Shape<2>::right(extents), axis);
}

SPACE_TEST("segmented_scan takes empty, tiny and huge segments, and leaves the rest", "[scan]") {
  Random random(4);
  check_segmented_scan<TestType>(random, {}, 5);
  check_segmented_scan<TestType>(random, {3, 3}, 5);
  check_segmented_scan<TestType>(random, {0, 0, 7, 100000, 100000, 100001, 100032}, 100032);
  for (const Index length : {1, 8, 33, 2816})
    check_segmented_scan<TestType>(random, offsets_from<int>(0, 9000 / length, [&] { return length; }), 9000);
  for (int trial = 0; trial < 6; ++trial) {
    const auto offsets = offsets_from<int>(random.between(0, 5000), 1000, [&] { return skewed_length(random); });
    check_segmented_scan<TestType>(random, offsets, offsets.back() + random.between(0, 5000));
  }
}

SPACE_TEST("scans refuse wrong extents, overlaps and offsets before they write", "[scan]") {
  const TestType exec;
  const Kokkos::View<Affine*, typename TestType::memory_space> x("x", 9);
  const Array<TestType, Affine, 1> out(Shape<1>::right({9}));
  const auto part = [&](int first) { return Kokkos::subview(x, std::pair(first, first + 8)); };
  CHECK_ERROR("cobble::scan: an unlabelled view (9) must be 8", cobble::scan(exec, part(0), Compose{}, out.view()));
  CHECK_ERROR("overlaps the input 'x' (8)", cobble::scan(exec, part(0), Compose{}, part(1)));
  CHECK_ERROR("cobble::scan_axis: 'x' (9) has no axis 1", cobble::scan_axis(exec, x, 1, Compose{}, out.view()));
  const auto falling = array_of<TestType>(std::vector{-2, 5, 4, 70});
  CHECK_ERROR("cobble::segmented_scan: offset 0 of an unlabelled view (4) is -2, which is outside 'x' (9)",
              cobble::segmented_scan(exec, x, falling.view(), Compose{}, out.view()));
  CHECK(out.differences() == 0);
}

SPACE_TEST("a scan reports one pass over its data", "[scan]") {
  const Kokkos::View<float*, typename TestType::memory_space> x("x", 50000);
  cobble::Report report;
  cobble::scan(TestType(), x, cobble::Sum{}, x, {.report = &report});
  CHECK(report.call == "scan");
  CHECK(report.bound_bytes == 8 * 50000);
  CHECK(report.traffic_bytes > report.bound_bytes);
  CHECK(report.traffic_bytes < 1.01 * report.bound_bytes);
}
