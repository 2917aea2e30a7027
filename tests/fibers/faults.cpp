// The faults that these teams are there to catch.

#include "support/array.hpp"

#include <cobble/team.hpp>

using namespace test;

namespace {

enum class Fault { none, first_barrier, second_barrier, lane_barrier, early_return, lone_shuffle, beyond_scratch };

/// Each round moves the team's values on by a lane group, and then swaps those of neighbouring lanes.
template <class Exec> struct Rotate {
  static constexpr int threads = 128;
  static constexpr int rounds = 8;

  void operator()(const cobble::Team<Exec>& team) const {
    int* const shared = team.template scratch<int>(2 * threads);
    int value = team.rank();
    if (fault == Fault::early_return && team.group() == 1) return;
    if (fault == Fault::lone_shuffle && team.lane() == 0) value = team.shuffle(value, 0);
    if (fault == Fault::beyond_scratch) shared[2 * threads] = 0;
    for (int round = 0; round < rounds; ++round) {
      shared[team.rank()] = value;
      if (fault != Fault::first_barrier) team.barrier();
      shared[threads + team.rank()] = shared[(team.rank() + team.lanes) % threads] + 1;
      if (fault != Fault::lane_barrier) team.lane_barrier();
      value = shared[threads + (team.rank() ^ 1)];
      if (fault != Fault::second_barrier) team.barrier();
    }
    out(team.rank()) = value;
  }

  typename Array<Exec, int, 1>::View out;
  Fault fault;
};

template <class Exec> Index wrong_values(Fault fault) {
  using Kernel = Rotate<Exec>;
  Array<Exec, int, 1> out(Shape<1>::right({Kernel::threads}));
  cobble::launch(Exec(), "rotate", {.scratch = cobble::scratch_bytes<int>(2 * Kernel::threads)},
                 Kernel{out.view(), fault});
  for (int i = 0; i < Kernel::threads; ++i) out[{i}] = i + Kernel::rounds;
  return out.differences();
}

} // namespace

SPACE_TEST("fibers catch a removed barrier, threads that part ways, and a write beyond scratch", "[team]") {
  CHECK(wrong_values<TestType>(Fault::none) == 0);
  for (const Fault fault : {Fault::first_barrier, Fault::second_barrier, Fault::lane_barrier})
    CHECK(wrong_values<TestType>(fault) > 0);
  CHECK_ERROR("some threads ended while others wait", wrong_values<TestType>(Fault::early_return));
  CHECK_ERROR("do not make the same shuffles", wrong_values<TestType>(Fault::lone_shuffle));
  CHECK_ERROR("beyond its scratch", wrong_values<TestType>(Fault::beyond_scratch));
  CHECK(wrong_values<TestType>(Fault::none) == 0);
}
