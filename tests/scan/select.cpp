#include "support/sequences.hpp"

#include <cobble/scan.hpp>

using namespace test;

namespace {

struct IsBelow {
  KOKKOS_FUNCTION bool operator()(int value) const { return value < bound; }
  int bound;
};

constexpr Index selection_sizes[] = {0, 1, 33, 4097, 5888, 5889, 200001};

/// Runs of equal values, of random lengths up to `longest`.
std::vector<int> runs_of(Random& random, Index size, Index longest) {
  std::vector<int> values;
  while (std::ssize(values) < size)
    values.resize(values.size() + static_cast<std::size_t>(random.between(1, longest)),
                  static_cast<int>(random.between(0, 99)));
  values.resize(static_cast<std::size_t>(size));
  return values;
}

} // namespace

SPACE_TEST("partition scans the counts of many tiles", "[scan][large]") {
  Random random(5);
  const auto values = runs_of(random, cobble::GpuSpace<TestType> ? 12'000'001 : 50'001, 1);
  auto expected = values;
  const Index kept = std::stable_partition(expected.begin(), expected.end(), IsBelow{30}) - expected.begin();
  auto out = poisoned_array<TestType, int>(random, std::ssize(values));
  CHECK(cobble::partition(TestType(), array_of<TestType>(values).view(), IsBelow{30}, out.view()) == kept);
  CHECK(starts_with(out, expected));
}

SPACE_TEST("select and partition keep the order", "[scan]") {
  Random random(1);
  for (const Index size : selection_sizes) {
    for (const int bound : {0, 2, 50, 100}) {
      if (size > 10000 && bound != 50) continue;
      CAPTURE(size, bound);
      const auto values = runs_of(random, size, 1);
      auto expected = values;
      const Index kept = std::stable_partition(expected.begin(), expected.end(), IsBelow{bound}) - expected.begin();
      auto x = strided_array<TestType>(random, values);
      auto out = poisoned_array<TestType, int>(random, size);
      CHECK(cobble::partition(TestType(), x.view(), IsBelow{bound}, out.view()) == kept);
      CHECK(starts_with(out, expected));

      expected.resize(static_cast<std::size_t>(kept));
      auto just_enough = poisoned_array<TestType, int>(random, kept);
      CHECK(cobble::select(TestType(), x.view(), IsBelow{bound}, just_enough.view()) == kept);
      CHECK(starts_with(just_enough, expected));
      CHECK(cobble::select(TestType(), x.view(), IsBelow{bound}, x.view()) == kept);
      CHECK(starts_with(x, expected));
    }
  }
}

SPACE_TEST("unique and reduce_by_key find short and long runs", "[scan]") {
  Random random(2);
  for (const Index size : selection_sizes) {
    for (const Index longest : {1, 6, 20000}) {
      CAPTURE(size, longest);
      const auto keys = runs_of(random, size, longest);
      const auto values = made(size, [&] { return random_affine(random); });
      std::vector<int> firsts;
      std::unique_copy(keys.begin(), keys.end(), std::back_inserter(firsts));
      std::vector<Affine> totals;
      for (std::size_t i = 0; i < keys.size(); ++i) {
        if (i == 0 || keys[i] != keys[i - 1]) totals.push_back(Compose{}.identity());
        totals.back() = Compose{}(totals.back(), values[i]);
      }

      auto x = strided_array<TestType>(random, keys);
      auto out_keys = poisoned_array<TestType, int>(random, size);
      auto out_values = poisoned_array<TestType, Affine>(random, std::ssize(totals));
      CHECK(cobble::reduce_by_key(TestType(), x.view(), strided_array<TestType>(random, values).view(), Compose{},
                                  out_keys.view(), out_values.view()) == std::ssize(firsts));
      CHECK(starts_with(out_keys, firsts));
      CHECK(starts_with(out_values, totals));
      CHECK(cobble::unique(TestType(), x.view(), x.view()) == std::ssize(firsts));
      CHECK(starts_with(x, firsts));
    }
  }
}

SPACE_TEST("unique goes by ==, so the zeros are one run and each NaN another", "[scan]") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  auto x = array_of<TestType>(std::vector{-0.0F, 0.0F, nan, nan, 1.0F, 1.0F});
  CHECK(cobble::unique(TestType(), x.view(), x.view()) == 4);
  CHECK(starts_with(x, {-0.0F, nan, nan, 1.0F}));
}

SPACE_TEST("a count can go to a view, and an output that is too small is not overrun", "[scan]") {
  const TestType exec;
  const auto x = array_of<TestType>(std::vector{1, 1, 9, 2, 9, 3});
  Array<TestType, int, 1> out(Shape<1>::right({2}));
  Array<TestType, int, 1> all(Shape<1>::right({6}));
  const Kokkos::View<Index, typename TestType::memory_space> count("count");
  const auto counted = [&] { return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), count)(); };

  CHECK_ERROR("cobble::select: the output an unlabelled view (2) is too small for 4 results",
              cobble::select(exec, x.view(), IsBelow{5}, out.view()));
  CHECK(starts_with(out, {1, 1}));
  CHECK_ERROR("(2) is too small for 5 results", cobble::unique(exec, x.view(), out.view()));
  CHECK(starts_with(out, {1, 9}));
  CHECK_ERROR("(2) is too small for 5 results",
              cobble::reduce_by_key(exec, x.view(), x.view(), cobble::Sum{}, all.view(), out.view()));
  CHECK(starts_with(out, {2, 9}));
  CHECK_ERROR("(2) must be 6", cobble::partition(exec, x.view(), IsBelow{5}, out.view()));
  CHECK_ERROR("overlaps the input", cobble::partition(exec, x.view(), IsBelow{5}, x.view()));

  cobble::select(exec, x.view(), IsBelow{5}, out.view(), count);
  CHECK(counted() == 4);
  cobble::unique(exec, x.view(), out.view(), count);
  CHECK(counted() == 5);
  cobble::partition(exec, x.view(), IsBelow{3}, all.view(), count);
  CHECK(counted() == 3);
  CHECK(starts_with(all, {1, 1, 2, 9, 9, 3}));
  cobble::reduce_by_key(exec, x.view(), x.view(), cobble::Sum{}, all.view(), out.view(), count);
  CHECK(counted() == 5);
  CHECK(starts_with(out, {2, 9}));
}
