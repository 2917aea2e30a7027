#include "support/boundary.hpp"

#include <cobble/sample.hpp>

using namespace test;
using cobble::Filter;

namespace {

template <class Points, std::size_t Rank> struct FromList {
  KOKKOS_FUNCTION auto operator()(Index i) const {
    Kokkos::Array<typename Points::value_type, Rank> at{};
    for (std::size_t axis = 0; axis < Rank; ++axis) at[axis] = points(i, axis);
    return at;
  }
  Points points;
};

struct Turn {
  KOKKOS_FUNCTION Kokkos::Array<Index, 2> operator()(Index i, Index j) const { return {j, i}; }
};

template <class Exec, class T, int Rank, class Real>
Array<Exec, T, 1> sampled(const cobble::Texture<Exec, T, Rank>& texture, const Array<Exec, Real, 2>& points) {
  Array<Exec, T, 1> out(Shape<1>::right(Extents<1>{points.shape.extents[0]}));
  cobble::resample(Exec(), texture, out.view(), FromList<decltype(points.view()), Rank>{points.view()});
  out.download();
  return out;
}

template <class Image, class Points, std::size_t Rank>
double interpolated(const Image& image, const Points& points, Index n, Filter filter, const Modes<Rank>& modes) {
  Extents<Rank> corners;
  corners.fill(filter == Filter::nearest ? 1 : 2);
  double sum = 0;
  Shape<Rank>::right(corners).for_each([&](Extents<Rank> at) {
    double weight = 1;
    for (std::size_t axis = 0; axis < Rank; ++axis) {
      const auto coordinate = static_cast<double>(points[{n, static_cast<Index>(axis)}]);
      at[axis] += static_cast<Index>(std::floor(coordinate + (filter == Filter::nearest ? 0.5 : 0)));
      if (filter != Filter::nearest) weight *= 1 - std::abs(coordinate - static_cast<double>(at[axis]));
    }
    sum += weight * extended(image, image.shape.extents, at, modes, 3);
  });
  return sum;
}

template <class Texture, class Exec, class Cell, class Points, std::size_t Rank>
void check_samples(const Texture& texture, const Array<Exec, Cell, Rank>& image, const Points& points, Filter filter,
                   const Modes<Rank>& modes) {
  const auto out = sampled(texture, points);
  // Neighbours differ by up to 8, and the hardware rounds each corner's weight to 1/256.
  const double tolerance = filter == Filter::linear_fast && texture.uses_hardware() ? Rank * 8.0 / 256
                           : sizeof(Cell) == 8                                      ? 1e-13
                                                                                    : 1e-5;
  double worst = 0;
  for (Index n = 0; n < 300; ++n)
    worst =
        cobble::Max{}(worst, std::abs(static_cast<double>(out[{n}]) - interpolated(image, points, n, filter, modes)));
  CAPTURE(image.shape, described(modes), filter, texture.reason());
  REQUIRE(worst <= tolerance);
}

template <class Exec, class Cell, class Real, std::size_t Rank> void check_random_samples() {
  Random random(Rank);
  for (int trial = 0; trial < 12; ++trial) {
    const auto extents = random_extents<Rank>(random, trial % 4 == 3 ? 4 : 900);
    const Array<Exec, Cell, Rank> image(Shape<Rank>::random(random, extents), [&] { return random.small<Cell>(); });
    const Array<Exec, Real, 2> points(Shape<2>::right({300, Rank}), [&](const Extents<2>& at) {
      const double middle = static_cast<double>(extents[static_cast<std::size_t>(at[1])] - 1) / 2;
      const double any = middle + random.real() * (at[0] % 2 == 0 ? middle : 5 * middle + 3);
      return static_cast<Real>(at[0] % 3 == 0 ? std::round(2 * any) / 2 : any);
    });
    const auto modes = random_modes<Rank>(random, trial, 5);
    for (const Filter filter : {Filter::nearest, Filter::linear, Filter::linear_fast}) {
      for (const Path path : paths) {
        const cobble::Texture texture(Exec(), image.view(),
                                      {.path = path, .filter = filter, .boundary = listed(modes), .fill = 3});
        check_samples(texture, image, points, filter, modes);
        if (std::string(Exec::name()) == "Cuda")
          REQUIRE(texture.uses_hardware() == (path == Path::automatic && sizeof(Cell) < 8));
      }
    }
  }
}

} // namespace

SPACE_TEST("a texture samples any rank, layout and boundary", "[sample]") {
  check_random_samples<TestType, float, float, 1>();
  check_random_samples<TestType, std::uint8_t, float, 2>();
  check_random_samples<TestType, double, double, 2>();
  check_random_samples<TestType, float, double, 3>();
}

SPACE_TEST("linear samples are those of SciPy's map_coordinates", "[sample]") {
  const std::pair<Boundary, std::array<float, 5>> table[] = {{Boundary::reflect, {2.125, 0.875, -3, 2, 2}},
                                                             {Boundary::mirror, {2.125, 1.375, 0.5, 1.125, 2}},
                                                             {Boundary::nearest, {2.125, 0.5, -3, -2, 2}},
                                                             {Boundary::wrap, {2.125, 1.125, 0.875, 2.75, 2}},
                                                             {Boundary::constant, {2.125, 2, 0.125, 2, 2}}};
  const float places[] = {0.25, 1.5, -1.75, 0.5, 2.5, 3.25, 5.25, -6.5, 1, 3};
  const Array<TestType, float, 2> points(Shape<2>::right({5, 2}),
                                         [&](const Extents<2>& at) { return places[2 * at[0] + at[1]]; });
  for (const auto& [mode, wanted] : table) {
    const auto out = sampled(cobble::Texture(TestType(), scipy_image<TestType>().view(),
                                             {.filter = Filter::linear, .boundary = mode, .fill = 2}),
                             points);
    CHECK(std::equal(wanted.begin(), wanted.end(), &out[{0}]));
  }
}

SPACE_TEST("no coordinate reads outside the image, and NaN gives NaN", "[sample]") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const float places[] = {std::nanf(""), infinity, -infinity, 3e38F, -1e19F, 0x1p31F, 0.5F};
  const Array<TestType, float, 2> points(
      Shape<2>::right({49, 2}), [&](const Extents<2>& at) { return places[at[1] == 0 ? at[0] / 7 : at[0] % 7]; });
  const Array<TestType, float, 2> image(Shape<2>::right({3, 5}), [] { return 3.0F; });
  for (int trial = 0; trial < 30; ++trial) {
    const cobble::TextureOptions options{nth_path(trial), static_cast<Filter>(trial % 3),
                                         static_cast<Boundary>(trial % 5), 3};
    const auto out = sampled(cobble::Texture(TestType(), image.view(), options), points);
    for (Index n = 0; n < 49; ++n) REQUIRE((n < 7 || n % 7 == 0 ? std::isnan(out[{n}]) : out[{n}] == 3));
  }
}

SPACE_TEST("a linear sample lies between its neighbours, however small a weight is", "[sample]") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const auto steep = Array<TestType, float, 3>(Shape<3>::right({1, 1, 4}), [&](const Extents<3>& at) {
    return at[2] == 2 ? infinity : static_cast<float>(at[2] + 1);
  });
  const double places[] = {3 - 1e-9, 1 + 1e-9, 3, 1};
  const Array<TestType, double, 2> near_cells(Shape<2>::right({4, 3}),
                                              [&](const Extents<2>& at) { return at[1] == 2 ? places[at[0]] : 0; });
  Random random(5);
  const Array<TestType, float, 2> anywhere(Shape<2>::right({2000, 1}), [&](const Extents<2>& at) {
    return at[0] == 0 ? 0.02F : static_cast<float>(random.real() + 0.5);
  });
  for (const Path path : paths) {
    const cobble::TextureOptions linear{.path = path, .filter = Filter::linear};
    const auto samples = sampled(cobble::Texture(TestType(), steep.view(), linear), near_cells);
    CHECK(std::vector(&samples[{0}], &samples[{0}] + 4) == std::vector{infinity, infinity, 4.0F, 2.0F});
    for (const float level : {255.0F, 0.1F, std::numeric_limits<float>::max()}) {
      const auto flat =
          sampled(cobble::Texture(TestType(), array_of<TestType, float>({level, level}).view(), linear), anywhere);
      CHECK(std::count(&flat[{0}], &flat[{0}] + 2000, level) == 2000);
    }
  }
}

SPACE_TEST("an integer coordinate is exact, however large", "[sample]") {
  const Index places[] = {(1 << 24) + 1, (Index{1} << 53) + 1, -(Index{1} << 60) - 1};
  const Array<TestType, Index, 2> points(Shape<2>::right({3, 1}), [&](const Extents<2>& at) { return places[at[0]]; });
  const auto out =
      sampled(cobble::Texture(TestType(), array_of<TestType, float>({0, 1, 2, 3}).view(), {.boundary = Boundary::wrap}),
              points);
  CHECK(std::vector(&out[{0}], &out[{0}] + 3) == std::vector{1.0F, 1.0F, 3.0F});
}

SPACE_TEST("a texture is a copy until it is updated, and resample takes any layout", "[sample]") {
  Random random(4);
  const auto any = [&] { return static_cast<float>(random.between(-50, 300)); };
  for (int trial = 0; trial < 6; ++trial) {
    Array<TestType, float, 2> image(Shape<2>::random(random, {37, 70}), any);
    cobble::Texture texture(TestType(), image.view());
    const Array<TestType, float, 2> other(Shape<2>::random(random, {37, 70}), any);
    Kokkos::deep_copy(image.view(), 0.0F);
    if (trial % 2 == 1) texture.update(TestType(), other.view());
    Array<TestType, std::uint8_t, 2> out(Shape<2>::random(random, {70, 37}));
    cobble::resample(TestType(), texture, out.view(), Turn{});
    out.shape.for_each([&](const Extents<2>& at) {
      out[at] = static_cast<std::uint8_t>(std::clamp((trial % 2 == 1 ? other : image)[{at[1], at[0]}], 0.0F, 255.0F));
    });
    CHECK(out.differences() == 0);
  }
}

SPACE_TEST("an image too large for the texture units falls back and says so", "[sample]") {
  const Array<TestType, float, 1> image(Shape<1>::right({300000}),
                                        [](const Extents<1>& at) { return static_cast<float>(at[0]); });
  cobble::Report report;
  const cobble::Texture texture(TestType(), image.view(), {.filter = Filter::linear_fast, .report = &report});
  CHECK_FALSE(texture.uses_hardware());
  CHECK(report.reason.find(std::string(TestType::name()) == "Cuda" ? "too large" : "texture units") !=
        std::string::npos);
  CHECK(sampled(texture, Array<TestType, float, 2>(Shape<2>::right({1, 1}), [] { return 250000.5F; }))[{0}] ==
        250000.5F);
}

SPACE_TEST("a texture refuses bad arguments", "[sample]") {
  using Image = Kokkos::View<float**, typename TestType::memory_space>;
  const TestType exec;
  CHECK_ERROR("'none' (0 x 3) is empty", cobble::Texture(exec, Image("none", 0, 3)));
  CHECK_ERROR("cannot be valid or fixed", cobble::Texture(exec, Image("image", 2, 3), {.boundary = Boundary::valid}));
  cobble::Texture texture(exec, Image("image", 2, 3));
  CHECK_ERROR("'other' (3 x 2) must be 2 x 3", texture.update(exec, Image("other", 3, 2)));
}
