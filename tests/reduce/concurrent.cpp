#include "support/array.hpp"

#include <cobble/reduce.hpp>

#include <thread>

using namespace test;

SPACE_TEST("two host threads reduce at once, each on its own instance", "[reduce]") {
  const auto instances = two_instances<TestType>();
  const Array<TestType, float, 1> inputs[] = {array_of<TestType>(std::vector(200001, 1.0F)),
                                              array_of<TestType>(std::vector(300001, 2.0F))};
  const float expected[] = {200001, 600002};
  int wrong[] = {0, 0};
  const auto work = [&](std::size_t me) {
    const auto x = inputs[me].view();
    for (int round = 0; round < 100; ++round) {
      const Path path = nth_path(round);
      wrong[me] += cobble::sum(instances[me], x, {.path = path}) == expected[me] ? 0 : 1;
      wrong[me] += cobble::exact_sum(instances[me], x, {.path = path}) == expected[me] ? 0 : 1;
    }
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  CHECK(wrong[0] == 0);
  CHECK(wrong[1] == 0);
}

SPACE_TEST("a sum sees what the call before it wrote, without a wait between them", "[reduce]") {
  using Space = typename TestType::memory_space;
  const Kokkos::View<std::int64_t*, Space> x("x", 200001);
  Kokkos::deep_copy(Kokkos::subview(x, 200000), std::int64_t{1});
  // Each sum is of all that follows its own place, so each doubles the last.
  for (int place = 60; place-- > 0;)
    cobble::sum(TestType(), Kokkos::subview(x, std::pair(place + 1, 200001)), Kokkos::subview(x, place));
  CHECK(cobble::sum(TestType(), x) == std::int64_t{1} << 60);
}
