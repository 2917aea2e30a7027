#include "support/boundary.hpp"

#include <cobble/stencil.hpp>

#include <functional>
#include <numeric>
#include <set>

using namespace test;

namespace {

using HostExec = Kokkos::DefaultHostExecutionSpace;

template <std::size_t Rank> struct FilterCase {
  Extents<Rank> extents;
  Extents<Rank> taps;
  Modes<Rank> modes;
  bool convolves;
  bool is_row_major = false;
  Index shift = 1;              ///< Of row-major views, off alignment.
  const char* on_gpu = nullptr; ///< The kernel that must run there.

  [[nodiscard]] Index before(std::size_t axis) const {
    return convolves ? taps[axis] - 1 - taps[axis] / 2 : taps[axis] / 2;
  }
  [[nodiscard]] Index after(std::size_t axis) const { return taps[axis] - 1 - before(axis); }
  [[nodiscard]] Index dropped(std::size_t axis) const { return modes[axis].low == Boundary::valid ? before(axis) : 0; }

  [[nodiscard]] Extents<Rank> of_output() const {
    Extents<Rank> result;
    for (std::size_t axis = 0; axis < Rank; ++axis)
      result[axis] =
          std::max<Index>(extents[axis] - dropped(axis) - (modes[axis].high == Boundary::valid ? after(axis) : 0), 0);
    return result;
  }

  template <class In, class Weight> [[nodiscard]] double expected(const In& in, Weight weight, Extents<Rank> at) const {
    bool kept = false;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      at[axis] += dropped(axis);
      kept = kept || (modes[axis].low == Boundary::fixed && at[axis] < before(axis)) ||
             (modes[axis].high == Boundary::fixed && at[axis] + after(axis) >= extents[axis]);
    }
    if (kept) return static_cast<double>(in[at]);
    double sum = 0;
    Shape<Rank>::right(taps).for_each([&](const Extents<Rank>& tap) {
      Extents<Rank> from = at;
      for (std::size_t axis = 0; axis < Rank; ++axis) from[axis] += (convolves ? -1 : 1) * (tap[axis] - taps[axis] / 2);
      sum += weight(tap) * extended(in, extents, from, modes, 3);
    });
    return sum;
  }
};

/// Small whole numbers, and halves as weights, so that every order of summing is exact and ties are rounded.
template <class Exec, class In, class Out, std::size_t Rank, class Filter, class Weight>
void check_filter(Random& random, const FilterCase<Rank>& of, const Filter& filter, Weight weight) {
  const auto layout = [&](const Extents<Rank>& extents) {
    return of.is_row_major ? Shape<Rank>::right(extents, of.shift) : Shape<Rank>::random(random, extents);
  };
  const Array<Exec, In, Rank> in(layout(of.extents), [&] { return random.small<In>(); });
  const auto shape = layout(of.of_output());
  std::vector<Out> wanted;
  shape.for_each([&](const Extents<Rank>& at) {
    const double sum = of.expected(in, weight, at);
    wanted.push_back(static_cast<Out>(std::is_integral_v<Out> ? std::clamp(std::nearbyint(sum), 0.0, 255.0) : sum));
  });
  for (const Path path : paths) {
    Array<Exec, Out, Rank> out(shape);
    cobble::Report report;
    const cobble::FilterOptions options{.path = path, .boundary = listed(of.modes), .fill = 3, .report = &report};
    of.convolves ? cobble::convolve(Exec(), in.view(), filter, out.view(), options)
                 : cobble::correlate(Exec(), in.view(), filter, out.view(), options);
    auto next = wanted.begin();
    shape.for_each([&](const Extents<Rank>& at) { out[at] = *next++; });
    CAPTURE(in.shape, shape, of.taps, described(of.modes), of.convolves, report);
    REQUIRE(out.differences() == 0);
    if (cobble::GpuSpace<Exec> && of.on_gpu != nullptr) REQUIRE(report.kernel == of.on_gpu);
    if (cobble::GpuSpace<Exec> && of.is_row_major && shape.extents[Rank - 1] > 1024 && of.taps[Rank - 1] >= 12 &&
        std::count(of.taps.begin(), of.taps.end(), 1) == Rank - 1)
      REQUIRE(report.kernel == "cobble::filter::rows");
    const std::set<std::string> of_any_path{"none", "cobble::filter::rows", "cobble::filter::direct",
                                            "cobble::filter::separable"};
    if (of_any_path.contains(report.kernel) || !std::is_floating_point_v<In>) continue;
    // On CUDA, few taps of floats go to the portable kernel. A separable filter reports its first pass.
    const bool on_cuda = expected_kernel<Exec>(path) == "cuda";
    const bool floats = std::is_same_v<In, float>;
    if (on_cuda && floats && !Kokkos::is_view<Filter>::value) continue;
    const bool plain =
        on_cuda && floats && std::reduce(of.taps.begin(), of.taps.end(), Index{1}, std::multiplies{}) <= 9;
    REQUIRE(report.kernel == "cobble::filter::" + expected_kernel<Exec>(plain ? Path::portable : path));
  }
}

template <std::size_t Rank> FilterCase<Rank> random_case(Random& random, int trial) {
  return {random_extents<Rank>(random, trial % 3 == 0 ? 6 : 3000),
          random_extents<Rank>(random, trial % 4 == 0 ? 90 : 12), random_modes<Rank>(random, trial, 7),
          random.one_in(2)};
}

template <class Exec, class In, class Out, class WeightExec, class W, std::size_t Rank>
void check_dense(Random& random, const FilterCase<Rank>& of) {
  const Array<WeightExec, W, Rank> filter(Shape<Rank>::random(random, of.taps), [&] { return random.small<W>() / 2; });
  check_filter<Exec, In, Out>(random, of, filter.view(),
                              [&](const Extents<Rank>& tap) { return static_cast<double>(filter[tap]); });
}

/// Factors may differ in type, layout and memory space.
template <class Exec> void check_separable(Random& random, const FilterCase<3>& of) {
  const auto factor = [&](std::size_t axis) {
    return Array<Exec, float, 1>(Shape<1>::random(random, {of.taps[axis]}), [&] { return random.small<float>(); });
  };
  const std::array factors{factor(0), factor(1), factor(2)};
  const Kokkos::View<double*, Kokkos::HostSpace> first("first", static_cast<std::size_t>(of.taps[0]));
  for (Index i = 0; i < of.taps[0]; ++i) first(i) = factors[0][{i}];
  check_filter<Exec, float, float>(
      random, of, cobble::separable(first, factors[1].view(), factors[2].view()), [&](const Extents<3>& tap) {
        return static_cast<double>(factors[0][{tap[0]}] * factors[1][{tap[1]}] * factors[2][{tap[2]}]);
      });
}

} // namespace

SPACE_TEST("correlate and convolve take any rank, layout, type, filter and boundary", "[stencil]") {
  Random random(1);
  for (int trial = 0; trial < 24; ++trial) {
    check_dense<TestType, float, float, HostExec, float>(random, random_case<1>(random, trial));
    check_dense<TestType, float, float, TestType, float>(random, random_case<2>(random, trial));
    check_dense<TestType, std::uint8_t, std::uint8_t, TestType, double>(random, random_case<2>(random, trial));
    check_dense<TestType, double, double, HostExec, double>(random, random_case<3>(random, trial));
  }
}

SPACE_TEST("filters are right in inner tiles, for each number of taps, and past one block of them", "[stencil]") {
  Random random(2);
  for (Index taps = 1; taps <= 9; ++taps)
    check_dense<TestType, float, float, TestType, float>(
        random, FilterCase<2>{{70 + taps, 270}, {taps, taps % 2 + 2}, {}, false});
  for (const Index taps : {4, 5, 7, 13, 16}) // Rows of whole packs.
    check_dense<TestType, float, float, TestType, float>(
        random, FilterCase<2>{{70, 276}, {3, taps}, {}, false, true, taps % 3});
  check_dense<TestType, float, float, HostExec, float>(
      random, FilterCase<2>{{9, 5}, {35, 19}, {Boundary::reflect, Boundary::wrap}, true});
  check_dense<TestType, float, float, HostExec, float>(random, FilterCase<2>{{20, 20}, {131, 2}, {}, false, true});
  check_dense<TestType, float, float, HostExec, float>(random, FilterCase<1>{{13000}, {21}, {Boundary::mirror}, true});
  check_dense<TestType, float, float, HostExec, float>(random, FilterCase<2>{{3, 9001}, {1, 6}, {}, false, true});
  check_dense<TestType, double, double, HostExec, double>(random, FilterCase<3>{{2, 40, 280}, {2, 17, 2}, {}, false});
}

SPACE_TEST("many taps along long rows are right on every boundary", "[stencil]") {
  Random random(5);
  for (int trial = 0; trial < 17; ++trial) {
    const Index taps = trial < 16 ? 16 + trial : 150;
    check_dense<TestType, float, float, HostExec, float>(random,
                                                         FilterCase<2>{{2, trial % 4 == 0 ? 4500 : 1200 + trial},
                                                                       {1, taps},
                                                                       random_modes<2>(random, trial, 7),
                                                                       random.one_in(2),
                                                                       true});
  }
  check_dense<TestType, double, double, HostExec, double>(random,
                                                          FilterCase<3>{{2, 3, 1500}, {1, 1, 13}, {}, false, true});
}

SPACE_TEST("a separable filter is the outer product of its factors", "[stencil]") {
  Random random(3);
  for (int trial = 0; trial < 24; ++trial) check_separable<TestType>(random, random_case<3>(random, trial));
  for (const Index taps : {2, 9, 16})
    check_separable<TestType>(random,
                              {{1, 75, 290}, {1, taps, 16 - taps / 2}, random_modes<3>(random, 9, 5), true, true});
  check_separable<TestType>(random, {{2, 30, 12}, {90, 2, 1}, {}, true, true});
  check_separable<TestType>(
      random, {{2, 30, 12}, {2, 70, 2}, {Boundary::constant, Boundary::wrap, Boundary::constant}, false, true});
}

SPACE_TEST("two odd factors take one pass, at any alignment", "[stencil]") {
  Random random(6);
  int trial = 0;
  for (const auto& [down, across] :
       std::vector{Extents<2>{3, 31}, {5, 5}, {7, 11}, {9, 3}, {13, 15}, {25, 7}, {31, 9}, {11, 13}}) {
    const Index length = trial % 4 == 3 ? 275 : 276;
    check_separable<TestType>(random, {{1, 66 + down, length},
                                       {1, down, across},
                                       trial % 2 == 0 ? Modes<3>{} : random_modes<3>(random, trial, 5),
                                       random.one_in(2),
                                       true,
                                       trial % 3 / 2,
                                       "cobble::filter::separable"});
    ++trial;
  }
}

SPACE_TEST("small filters of bytes and of volumes are right on every boundary", "[stencil]") {
  Random random(7);
  constexpr const char* direct = "cobble::filter::direct";
  for (int trial = 0; trial < 10; ++trial) {
    const Extents<2> taps{trial % 3 == 0 ? 3 : 5, trial % 4 * 2 % 6 + 1};
    check_dense<TestType, std::uint8_t, std::uint8_t, TestType, double>(
        random, FilterCase<2>{{random.between(45, 64), trial % 2 == 0 ? 256 : 360},
                              taps,
                              random_modes<2>(random, trial, 5),
                              random.one_in(2),
                              true,
                              0,
                              direct});
    check_dense<TestType, double, double, HostExec, double>(
        random, FilterCase<3>{{random.between(6, 8), random.between(22, 35), trial % 2 == 0 ? 64 : 57},
                              {3, 3, 3},
                              random_modes<3>(random, trial, 5),
                              random.one_in(2),
                              true,
                              0,
                              direct});
  }
  for (int trial = 0; trial < 6; ++trial) // With borders that are left out or kept.
    check_dense<TestType, double, double, HostExec, double>(
        random, FilterCase<3>{{9, 34, 34}, {3, 3, 3}, random_modes<3>(random, trial + 5, 7), false, true});
}

SPACE_TEST("interleaved channels are filtered apart, and boundaries repeat whole pixels", "[stencil]") {
  Random random(4);
  for (int trial = 0; trial < 21; ++trial) {
    const Index channels = trial % 7 == 6 ? 17 : 2 + trial % 3;
    const FilterCase<3> of{{random.between(1, 12), random.between(1, 150 / channels), channels},
                           {random.between(1, trial % 2 == 0 ? 3 : 9), random.between(1, 9), 1},
                           random_modes<3>(random, trial, 7),
                           random.one_in(2),
                           true};
    check_dense<TestType, double, double, HostExec, double>(random, of);
    check_separable<TestType>(random, of);
  }
  check_dense<TestType, double, double, HostExec, double>(random,
                                                          FilterCase<3>{{70, 400, 3}, {2, 3, 1}, {}, false, true});
  check_dense<TestType, std::uint8_t, std::uint8_t, TestType, double>(
      random, FilterCase<2>{{5000, 2}, {11, 1}, {Boundary::mirror, Boundary::wrap}, true, true});
}

SPACE_TEST("an even filter gives SciPy's values", "[stencil]") {
  struct Row {
    Boundary mode;
    float correlated[12];
    float convolved[12];
  };
  const Row table[] = {{Boundary::reflect,
                        {48, -1, 26, 83, 12, 40, 34, 58, 29, 13, 18, 20},
                        {29, 20, 47, 31, 2, 15, 31, 37, -23, -21, 28, 12}},
                       {Boundary::mirror,
                        {23, 32, 35, 32, 22, 31, 34, 31, 28, 37, 18, 48},
                        {23, 20, 23, 32, 29, 15, 51, 5, 28, -19, 28, 48}},
                       {Boundary::nearest,
                        {13, -1, 26, 83, 21, 40, 34, 58, 5, 13, 18, 20},
                        {29, 20, 47, 55, 2, 15, 31, 17, -23, -21, 28, -8}},
                       {Boundary::wrap,
                        {37, 45, -22, -13, 16, 46, 34, 10, 22, 8, 18, 27},
                        {44, 20, 8, 38, -5, 15, 36, 11, 18, -17, 4, 56}},
                       {Boundary::constant,
                        {33, 18, 16, 27, 12, 41, 34, 33, 22, 28, 18, 30},
                        {34, 20, 27, 35, 20, 15, 36, 12, 24, -7, 31, 27}}};
  const auto in = scipy_image<TestType>();
  const float weights[] = {1, -2, 3, 5, 4, 0, -1, 2};
  const Kokkos::View<const float**, Kokkos::LayoutRight, Kokkos::HostSpace> filter(weights, 2, 4);
  for (const Row& row : table) {
    Array<TestType, float, 2> correlated(in.shape);
    Array<TestType, float, 2> convolved(Shape<2>::left({3, 4}));
    cobble::correlate(TestType(), in.view(), filter, correlated.view(), {.boundary = row.mode, .fill = 2});
    cobble::convolve(TestType(), in.view(), filter, convolved.view(), {.boundary = row.mode, .fill = 2});
    in.shape.for_each([&](const Extents<2>& at) {
      correlated[at] = row.correlated[4 * at[0] + at[1]];
      convolved[at] = row.convolved[4 * at[0] + at[1]];
    });
    CHECK(correlated.differences() + convolved.differences() == 0);
  }
}

SPACE_TEST("a NaN reaches just the outputs whose window holds it, even by a zero weight", "[stencil]") {
  const Array<TestType, float, 2> in(
      Shape<2>::right({70, 300}), [](const Extents<2>& at) { return at == Extents<2>{33, 130} ? std::nanf("") : 1; });
  const Array<TestType, float, 2> zeros(Shape<2>::right({3, 5}), [] { return 0.0F; });
  for (const Path path : paths) {
    Array<TestType, float, 2> out(in.shape);
    cobble::correlate(TestType(), in.view(), zeros.view(), out.view(), {.path = path});
    out.download();
    Index wrong = 0;
    in.shape.for_each([&](const Extents<2>& at) {
      wrong += std::isnan(out[at]) == (std::abs(at[0] - 33) <= 1 && std::abs(at[1] - 130) <= 2) ? 0 : 1;
    });
    CHECK(wrong == 0);
  }
}

SPACE_TEST("correlate refuses bad arguments before it writes", "[stencil]") {
  using Image = Kokkos::View<float**, typename TestType::memory_space>;
  const TestType exec;
  const Array<TestType, float, 2> out(Shape<2>::right({4, 4}));
  const Image in("in", 4, 4);
  const Image filter("filter", 3, 3);
  CHECK_ERROR("must be 2 x 2 to go with 'in' (4 x 4)",
              cobble::correlate(exec, in, filter, out.view(), {.boundary = Boundary::valid}));
  CHECK_ERROR("the filter 'none' (0 x 3) is empty", cobble::correlate(exec, in, Image("none", 0, 3), out.view()));
  CHECK_ERROR("overlaps the input",
              cobble::correlate(exec, out.view(), filter, out.view(), {.boundary = Boundary::fixed}));
  CHECK_ERROR("overlaps the input", cobble::convolve(exec, in, out.view(), out.view()));
  CHECK_ERROR("lists 1 axes, but the view has 2",
              cobble::correlate(exec, in, filter, out.view(), {.boundary = {{Boundary::wrap, Boundary::wrap}}}));
  CHECK(out.differences() == 0);
}
