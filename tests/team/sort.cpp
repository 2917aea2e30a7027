#include "support/sequences.hpp"

#include <cobble/team.hpp>

using namespace test;

namespace {

struct ByTens {
  KOKKOS_FUNCTION bool operator()(int a, int b) const { return a / 10 < b / 10; }
};

template <class Exec> struct SortByTeam {
  static constexpr int threads = cobble::team_threads<Exec, 128>;
  static constexpr int items = 640 / threads;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    int* const stage = team.template scratch<int>(count);
    for (int i = team.rank(); i < count; i += threads) stage[i] = values[i];
    cobble::team_sort<items>(team, stage, count, ByTens{});
    for (int i = team.rank(); i < count; i += threads) values[i] = stage[i];
  }

  int* values;
  int count;
};

} // namespace

SPACE_TEST("a whole team sorts stably, whether it needs one thread or all", "[team]") {
  Random random(1);
  for (const int count : {0, 1, 5, 6, 161, 321, 640}) {
    auto expected = made(count, [&] { return static_cast<int>(random.between(0, 299)); });
    auto values = array_of<TestType>(expected);
    cobble::launch(TestType(), "sort", {.scratch = cobble::scratch_bytes<int>(count)},
                   SortByTeam<TestType>{values.view().data(), count});
    std::stable_sort(expected.begin(), expected.end(), ByTens{});
    CAPTURE(count);
    CHECK(starts_with(values, expected));
  }
}
