#include "support/array.hpp"

#include <cobble/team.hpp>

#include <iterator>

using namespace test;

namespace {

template <class Exec> struct SetOperations {
  using Ints = typename Array<Exec, int, 1>::View;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const cobble::SortedSet<int> first{a.data(), a.extent_int(0)};
    const cobble::SortedSet<int> second{b.data(), b.extent_int(0)};
    const int counted = cobble::intersection_size(team, first, second);
    const int common = cobble::intersection(team, first, second, both.data()).size;
    const int low = cobble::below(team, first, 300).size;
    const int left = cobble::difference(team, first, second, a.data()).size;
    if (team.lane() != team.lanes - 1) return;
    sizes(0) = counted;
    sizes(1) = common;
    sizes(2) = left;
    sizes(3) = low;
  }

  Ints a, b, both, sizes;
};

std::vector<int> random_set(Random& random, Index range, Index one_in) {
  std::vector<int> values;
  for (int value = -3; value < range - 3; ++value)
    if (random.one_in(one_in)) values.push_back(value);
  return values;
}

} // namespace

SPACE_TEST("set operations agree with the standard library's", "[team]") {
  Random random(1);
  for (int trial = 0; trial < 80; ++trial) {
    const std::vector<int> a = random_set(random, trial < 4 ? trial : random.between(0, 700), random.between(1, 4));
    const std::vector<int> b = random_set(random, random.between(0, 700), trial % 3 == 0 ? 100 : random.between(1, 3));
    std::vector<int> common;
    std::vector<int> left;
    std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(common));
    std::set_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(left));

    auto first = array_of<TestType>(a);
    const auto second = array_of<TestType>(b);
    Array<TestType, int, 1> both(Shape<1>::right({std::ssize(common)}));
    Array<TestType, int, 1> sizes(Shape<1>::right({4}));
    cobble::launch(TestType(), "sets", {.threads = cobble::Traits<TestType>::lanes},
                   SetOperations<TestType>{first.view(), second.view(), both.view(), sizes.view()});
    std::copy(common.begin(), common.end(), &both[{0}]);
    std::copy(left.begin(), left.end(), &first[{0}]);
    sizes[{0}] = sizes[{1}] = static_cast<int>(common.size());
    sizes[{2}] = static_cast<int>(left.size());
    sizes[{3}] = static_cast<int>(std::lower_bound(a.begin(), a.end(), 300) - a.begin());
    REQUIRE(both.differences() + first.differences() + sizes.differences() == 0);
  }
}
