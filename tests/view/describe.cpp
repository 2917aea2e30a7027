#include "support/array.hpp"

#include <cobble/team/walk.hpp>
#include <cobble/view/checks.hpp>
#include <cobble/view/convert.hpp>

#include <set>

using namespace test;
namespace detail = cobble::detail;

namespace {

template <class T, std::size_t Rank> detail::Strided<T, Rank> described(T* memory, const Shape<Rank>& shape) {
  detail::Strided<T, Rank> view{memory + shape.start};
  std::copy_n(shape.extents.begin(), Rank, view.extent);
  std::copy_n(shape.strides.begin(), Rank, view.stride);
  return view;
}

template <std::size_t Rank> std::set<Index> bytes_of(const Shape<Rank>& shape, Index element_bytes) {
  std::set<Index> bytes;
  shape.for_each([&](const auto& index) {
    for (Index byte = 0; byte < element_bytes; ++byte) bytes.insert(shape.offset_of(index) * element_bytes + byte);
  });
  return bytes;
}

} // namespace

TEST_CASE("overlap agrees with listing every byte", "[view]") {
  Random random(1);
  std::vector<double> memory(4096);
  int overlapping = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const auto a = Shape<3>::random(random, random_extents<3>(random, 8));
    auto b = Shape<3>::random(random, random_extents<3>(random, 4));
    if (trial % 2 == 0) b.strides = a.strides;
    const bool narrower = trial % 3 == 0;
    b.start = (narrower ? 2 * a.start : a.start) + random.between(-20, 40);
    const std::set<Index> in_a = bytes_of(a, 8);
    const std::set<Index> in_b = bytes_of(b, narrower ? 4 : 8);
    const bool expected = std::any_of(in_b.begin(), in_b.end(), [&](Index byte) { return in_a.contains(byte); });
    overlapping += expected ? 1 : 0;
    CAPTURE(a, b, narrower);
    const auto first = described(memory.data(), a);
    REQUIRE(expected == (narrower ? detail::overlap(first, described(reinterpret_cast<float*>(memory.data()), b))
                                  : detail::overlap(first, described(memory.data(), b))));
  }
  CHECK(overlapping > 500);
  CHECK(overlapping < 2500);
}

TEST_CASE("overlap is exact for blocks and channels of a huge matrix", "[view]") {
  constexpr Index n = 1 << 20;
  char memory[8] = {};
  const detail::Matrix<char> red{memory, {n, n}, {3 * n, 3}};
  CHECK_FALSE(detail::overlap(red, detail::Matrix<char>{memory + 1, {n, n}, {3 * n, 3}}));
  CHECK(detail::overlap(red, detail::Matrix<char>{memory + 6, {n, n}, {3 * n, 3}}));
  const detail::Matrix<char> left{memory, {n, 4}, {n, 1}};
  CHECK_FALSE(detail::overlap(left, detail::Matrix<char>{memory + 4, {n, n - 4}, {n, 1}}));
  CHECK(detail::overlap(left, detail::Matrix<char>{memory + 4, {n, n - 3}, {n, 1}}));
}

TEST_CASE("an output that overlaps itself is refused, and no other", "[view]") {
  Random random(4);
  std::vector<char> memory(4096);
  int overlapping = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    Shape<3> shape{};
    for (Index& extent : shape.extents) extent = random.between(1, 4);
    for (Index& stride : shape.strides) stride = random.between(1, 14);
    const bool expected = std::ssize(bytes_of(shape, 1)) < shape.size();
    overlapping += expected ? 1 : 0;
    CAPTURE(shape);
    REQUIRE(detail::overlaps_itself(described(memory.data(), shape)) == expected);
  }
  CHECK(overlapping > 1000);
  CHECK(overlapping < 4000);
  const Array<Kokkos::DefaultHostExecutionSpace, float, 2> out(Shape<2>{{2, 2}, {1, 1}, 0});
  CHECK_ERROR("overlaps itself: its strides are 1, 1",
              detail::check_output<Kokkos::DefaultHostExecutionSpace>("copy", out.view()));
}

TEST_CASE("an integer on its way to a half is rounded to odd", "[view]") {
  Random random(5);
  for (int trial = 0; trial < 20000; ++trial) {
    const auto value = static_cast<Index>(random.bits()) >> random.between(0, 63);
    const float found = detail::rounded_to_odd(value);
    const auto exact = static_cast<long double>(value);
    CAPTURE(value, found);
    REQUIRE((found == exact || std::bit_cast<unsigned>(found) % 2 == 1));
    REQUIRE((std::nextafter(found, -1e30F) < exact && exact < std::nextafter(found, 1e30F)));
  }
}

TEMPLATE_TEST_CASE("a float on its way to a narrow integer is rounded to even and saturated", "[view]", std::int8_t,
                   std::uint8_t, std::int16_t, std::uint16_t) {
  using Limits = std::numeric_limits<TestType>;
  std::vector<float> values{std::numeric_limits<float>::infinity(), 0.49999997F, 1e-40F};
  for (int quarter = 0; quarter < 1 << 19; quarter += quarter < 2000 ? 1 : 7)
    values.push_back(static_cast<float>(quarter) / 4);
  for (int exponent = 17; exponent < 128; ++exponent) values.push_back(std::ldexp(1.5F, exponent));
  Index wrong = 0;
  for (const float size : values)
    for (const float value : {size, -size})
      wrong += cobble::detail::convert<TestType>(value) ==
                       std::clamp<double>(std::nearbyint(value), Limits::min(), Limits::max())
                   ? 0
                   : 1;
  CHECK(wrong == 0);
  CHECK(cobble::detail::convert<TestType>(std::nanf("")) == 0);
}

TEST_CASE("a divider agrees with division", "[view]") {
  Random random(2);
  for (int trial = 0; trial < 20000; ++trial) {
    const Index divisor =
        std::max<Index>((Index{1} << random.between(0, 62)) + random.between(-2, 2) * random.between(0, trial), 1);
    const Index edge = std::numeric_limits<Index>::max() >> (trial % 2 == 0 ? 0 : random.between(0, 62));
    for (const Index value :
         {random.between(1, edge), edge, edge / divisor * divisor, std::max<Index>(edge / divisor * divisor - 1, 0)}) {
      const auto [quotient, remainder] = cobble::FastDivmod(divisor)(value);
      if (quotient != value / divisor || remainder != value % divisor) FAIL(value << " / " << divisor);
    }
  }
  CHECK(cobble::FastDivmod(7)(45).remainder == 3);
}

TEST_CASE("simplified axes reach the same pairs of elements", "[view]") {
  Random random(3);
  char* const memory = reinterpret_cast<char*>(&random);
  for (int trial = 0; trial < 300; ++trial) {
    const auto extents = random_extents<4>(random, 60);
    auto x = Shape<4>::random(random, extents);
    auto y = trial % 2 == 0 ? x : Shape<4>::random(random, extents);
    x.start = y.start = 0;
    std::multiset<std::pair<Index, Index>> expected;
    x.for_each([&](const auto& index) { expected.emplace(x.offset_of(index), y.offset_of(index)); });
    const detail::Walk walk(
        detail::simplified(detail::paired_axes(described(memory, x), described(memory, y)), &detail::Offsets::x));
    std::multiset<std::pair<Index, Index>> found;
    for (Index i = 0; i < walk.size(); ++i) found.emplace(walk(i).x, walk(i).y);
    REQUIRE((found == expected));
  }
  auto dense = Shape<4>::left({3, 1, 5, 2});
  dense.start = 0;
  CHECK(detail::simplified(detail::paired_axes(described(memory, dense), described(memory, dense)), &detail::Offsets::x)
            .rank == 1);
}

TEST_CASE("a transposed view shares its elements, owner and label", "[view]") {
  auto flipped = [] {
    const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::HostSpace> a("a", 4, 5);
    a(2, 3) = 23;
    return cobble::transposed(Kokkos::subview(a, std::pair(1, 4), std::pair(1, 5)));
  }();
  CHECK(flipped.extent(0) == 4);
  CHECK(flipped.extent(1) == 3);
  CHECK(flipped(2, 1) == 23);
  CHECK(flipped.label() == "a");
  CHECK(flipped.use_count() == 1);

  const int values[] = {1, 2, 3, 4, 5, 6};
  CHECK(cobble::transposed(
            Kokkos::View<const int[2][3], Kokkos::LayoutRight, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(values))(
            2, 0) == 3);
}
