#include "support/moments.hpp"
#include "support/sequences.hpp"

#include <cobble/reduce.hpp>

using namespace test;

namespace {

/// Checks against the meaning that unchecked offsets have, which for good ones is the plain one.
template <class Exec, class Out, class Offset, class Make, class Op>
void check_segments(Random& random, const std::vector<Offset>& offsets, Index size, bool check, Make make, Op op,
                    Out start) {
  const auto vector_of = [&](Index count) { return Shape<1>::random(random, Extents<1>{count}); };
  const auto offset = [&](Index i) { return offsets[static_cast<std::size_t>(i)]; };
  const Array<Exec, decltype(make()), 1> x(vector_of(size), make);
  const auto segments = static_cast<Index>(offsets.size()) - 1;
  const Array<Exec, Offset, 1> bounds(vector_of(segments + 1), [&](const Extents<1>& i) { return offset(i[0]); });
  for (const Path path : paths) {
    Array<Exec, Out, 1> out(vector_of(segments));
    cobble::segmented_reduce(Exec(), x.view(), bounds.view(), op, out.view(), {.path = path, .check = check});
    out.shape.for_each([&](const Extents<1>& at) {
      out[at] = start;
      for (Extents<1> i{std::max<Index>(offset(at[0]), 0)}; i[0] < std::min<Index>(offset(at[0] + 1), size); ++i[0])
        out[at] = op(out[at], Out(x[i]));
    });
    CAPTURE(size, segments, path);
    REQUIRE(out.differences() == 0);
  }
}

template <class Exec> void check_sums(Random& random, const std::vector<Index>& offsets, Index size, bool check) {
  check_segments<Exec>(random, offsets, size, check, [&] { return random.small<float>(); }, cobble::Sum{}, 0.0F);
}

} // namespace

SPACE_TEST("segmented_reduce takes empty, tiny and huge segments", "[reduce]") {
  Random random(1);
  for (const Index length : {0, 1, 3, 15, 16, 31, 257, 4095, 4096, 300001}) {
    const auto offsets = offsets_from<Index>(0, 1 + 30000 / (length + 1), [&] { return length; });
    check_sums<TestType>(random, offsets, offsets.back(), true);
  }
  for (int trial = 0; trial < 20; ++trial) {
    const auto offsets = offsets_from<Index>(random.between(0, 1) * 5000, random.between(0, 3000),
                                             [&] { return skewed_length(random); });
    check_sums<TestType>(random, offsets, offsets.back() + random.between(0, 1) * 9000, trial % 2 == 0);
  }
  check_sums<TestType>(random, {0, 0, 7, 400000, 400000, 400001, 900000}, 900000, true);
}

SPACE_TEST("segmented_reduce takes other types of element and offset", "[reduce]") {
  Random random(2);
  const MergeMoments merge{-5000};
  for (int trial = 0; trial < 4; ++trial) {
    const auto offsets = offsets_from<unsigned>(3, 4000, [&] { return trial == 0 ? 0 : skewed_length(random); });
    check_segments<TestType>(
        random, offsets, offsets.back(), true, [&] { return Moments{1, random.small<int>(), -random.small<int>()}; },
        merge, merge.identity());
    check_segments<TestType>(
        random, offsets, offsets.back(), true, [&] { return random.small<std::uint8_t>(); }, cobble::Sum{}, Index{0});
  }
}

SPACE_TEST("unchecked offsets are clamped, in any order", "[reduce]") {
  Random random(3);
  check_sums<TestType>(random, {-5, -1, 3, 20000, Index{1} << 62}, 10000, false);
  check_sums<TestType>(random, {9, 0}, 9, false);
  check_sums<TestType>(random, {5, -5, 5}, 0, false);
  for (int trial = 0; trial < 30; ++trial) {
    auto offsets = offsets_from<Index>(0, random.between(1, 5000), [&] { return random.between(0, 20); });
    const Index size = offsets.back();
    for (int fault = 0; fault <= trial % 3; ++fault) {
      Index& offset = offsets[static_cast<std::size_t>(random.between(0, static_cast<Index>(offsets.size()) - 1))];
      offset = trial % 2 == 0 ? random.between(-10, size + 10) : offset - 25;
    }
    check_sums<TestType>(random, offsets, size, false);
  }
}

SPACE_TEST("segmented_reduce names the first bad offset, and writes nothing", "[reduce]") {
  const Kokkos::View<float*, typename TestType::memory_space> x("x", 9);
  const Array<TestType, float, 1> out(Shape<1>::right({3}));
  const auto sums = [&](const std::vector<Index>& values) {
    const auto offsets = array_of<TestType>(values);
    cobble::segmented_reduce(TestType(), x, offsets.view(), cobble::Sum{}, out.view());
  };
  CHECK_ERROR("cobble::segmented_reduce: offset 2 of an unlabelled view (4) is 4, which is less than the 5 before it",
              sums({0, 5, 4, 3}));
  CHECK_ERROR("offset 3 of an unlabelled view (4) is 10, which is outside 'x' (9)", sums({0, 5, 6, 10}));
  CHECK_ERROR("offset 0 of an unlabelled view (4) is -1, which is outside", sums({-1, 5, 6, 9}));
  CHECK_ERROR("(3) must be one more than the outputs", sums({0, 5, 9}));
  CHECK(out.differences() == 0);
}
