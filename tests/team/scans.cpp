#include "support/sequences.hpp"

#include <cobble/team.hpp>

using namespace test;

namespace {

/// A width of 0 stands for the team.
template <class Exec> struct ScanThreads {
  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const Affine mine = in(team.rank());
    out(team.rank()) =
        width > 0 ? cobble::lane_scan(team, mine, Compose{}, width) : cobble::team_scan(team, mine, Compose{});
  }

  typename Array<Exec, Affine, 1>::View in;
  typename Array<Exec, cobble::Scanned<Affine>, 1>::View out;
  int width;
};

/// Reverses 300 values in place, which needs each to be held across a barrier.
template <class Exec> struct ReverseInPlace {
  static constexpr int threads = 128;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    cobble::PerThread<Exec, int, 300, threads> held(team);
    held.for_each([&](int& value, int item) { value = values(item); });
    team.barrier();
    held.for_each([&](int value, int item) { values(299 - item) = value; });
  }

  typename Array<Exec, int, 1>::View values;
};

/// Counts the threads that see each task, of two queues.
template <class Exec> struct TakeTasks {
  using Blocks = cobble::Blocks<cobble::TaskSource>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    for_teams.for_each_by_team(team, [&](Index task) { Kokkos::atomic_add(&seen(0, task), 1); });
    for_groups.for_each_by_group(team, [&](Index task) { Kokkos::atomic_add(&seen(1, task), 1); });
  }

  cobble::TaskSource for_teams;
  cobble::TaskSource for_groups;
  typename Array<Exec, int, 2>::View seen;
};

} // namespace

SPACE_TEST("lanes and teams scan in order", "[team]") {
  Random random(51);
  constexpr int lanes = cobble::Team<TestType>::lanes;
  constexpr int threads = cobble::team_threads<TestType, 192>;
  const Array<TestType, Affine, 1> in(Shape<1>::right({threads}), [&] { return random_affine(random); });
  for (const int width : {0, 1, std::min(lanes, 8), lanes}) {
    Array<TestType, cobble::Scanned<Affine>, 1> out(in.shape);
    cobble::launch(TestType(), "scan", {.threads = threads, .scratch = cobble::team_scan_bytes<Affine>},
                   ScanThreads<TestType>{in.view(), out.view(), width});
    const Index run = width > 0 ? width : threads;
    const auto composed = [&](Index first, Index end) {
      Affine all = Compose{}.identity();
      for (Index i = first; i < end; ++i) all = Compose{}(all, in[{i}]);
      return all;
    };
    for (Index i = 0; i < threads; ++i) {
      const Index first = i / run * run;
      out[{i}] = {composed(first, i), composed(first, i + 1), composed(first, first + run)};
    }
    CAPTURE(width);
    REQUIRE(out.differences() == 0);
  }
}

SPACE_TEST("per-thread values last across a barrier", "[team]") {
  Array<TestType, int, 1> values(Shape<1>::right({300}),
                                 [](const Extents<1>& i) { return static_cast<int>(7 * i[0]); });
  cobble::launch(TestType(), "reverse", {}, ReverseInPlace<TestType>{values.view()});
  for (int i = 0; i < 300; ++i) values[{i}] = 7 * (299 - i);
  REQUIRE(values.differences() == 0);
}

SPACE_TEST("a work queue gives each task once, to a team or a group", "[team]") {
  const TestType exec;
  for (const Index count : {0, 1, 333, 333}) {
    Array<TestType, int, 2> seen(Shape<2>::right({2, count}), [] { return 0; });
    const cobble::WorkQueue for_teams(exec, count);
    const cobble::WorkQueue for_groups(exec, count);
    cobble::launch(exec, "tasks",
                   {.teams = cobble::resident_teams<TakeTasks<TestType>>(exec, {.threads = 128}), .threads = 128},
                   TakeTasks<TestType>{for_teams.tasks(), for_groups.tasks(), seen.view()});
    seen.shape.for_each([&](const Extents<2>& at) {
      seen[at] = at[0] == 0 ? cobble::team_threads<TestType, 128> : cobble::Team<TestType>::lanes;
    });
    REQUIRE(seen.differences() == 0);
  }
  CHECK(message_of<cobble::Error>([&] { const cobble::WorkQueue queue(exec, -1); }) ==
        "cobble::WorkQueue: there cannot be -1 tasks");
}
