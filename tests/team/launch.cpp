#include "support/array.hpp"
#include "support/tools.hpp"

#include <cobble/team.hpp>

using namespace test;

namespace {

/// Three words, so that a shuffle takes several steps.
struct Triple {
  int a, b, c;
};

enum Column : Index { rank_sum, neighbour, partner, votes, lane_pair, maximum, last, columns };

/// Each thread writes what each collective gave it.
template <class Exec> struct Collectives {
  static constexpr Index scratch = cobble::team_reduce_bytes<Index>;

  template <class Team> KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index row = team.index() * team.size() + team.rank();
    const int lane = team.lane();
    out(row, rank_sum) = cobble::team_reduce(team, Index{team.rank()} + team.index(), cobble::Sum{});
    out(row, neighbour) = team.shuffle(Triple{0, 1, team.rank()}, (lane + 1) % Team::lanes).c;
    out(row, partner) = static_cast<Index>(team.shuffle_xor(static_cast<double>(lane), Team::lanes / 2));
    out(row, votes) = static_cast<Index>(team.ballot(lane % 3 == 0));
    out(row, lane_pair) = cobble::lane_reduce(team, lane, cobble::Sum{}, Team::lanes > 1 ? 2 : 1);
    out(row, maximum) = cobble::team_reduce(team, team.group(), cobble::Max{});
    out(row, last) = cobble::is_last_team(team, &ticket(0)) ? 1 : 0;
  }

  typename Array<Exec, Index, 2>::View out;
  typename Array<Exec, Index, 1>::View ticket;
};

template <class Exec, class Start> void check_collectives(Index teams, Index threads, Index lanes, Start start) {
  Array<Exec, Index, 2> out(Shape<2>::right({teams * threads, columns}));
  const auto ticket = array_of<Exec, Index>({0});
  start(Collectives<Exec>{out.view(), ticket.view()});
  out.download();
  std::uint64_t every_third = 0;
  for (Index lane = 0; lane < lanes; lane += 3) every_third |= std::uint64_t{1} << lane;
  Index last_threads = 0;
  for (Index row = 0; row < teams * threads; ++row) {
    const Index lane = row % lanes;
    REQUIRE(out[{row, rank_sum}] == threads * (threads - 1) / 2 + row / threads * threads);
    REQUIRE(out[{row, neighbour}] == row % threads - lane + (lane + 1) % lanes);
    REQUIRE(out[{row, partner}] == (lane ^ lanes / 2));
    REQUIRE(out[{row, votes}] == static_cast<Index>(every_third));
    REQUIRE(out[{row, lane_pair}] == (lanes > 1 ? lane + (lane ^ 1) : 0));
    REQUIRE(out[{row, maximum}] == threads / lanes - 1);
    last_threads += out[{row, last}];
  }
  CHECK(last_threads == threads);
  CHECK(ticket.differences() == 0);
}

template <class Exec> struct InKokkosTeam {
  KOKKOS_FUNCTION void operator()(const typename Kokkos::TeamPolicy<Exec>::member_type& member) const {
    const cobble::Team team(member, Collectives<Exec>::scratch);
    body(team);
  }
  Collectives<Exec> body;
};

/// Fills all its scratch, and reads it back through other threads.
template <class Exec> struct UseScratch {
  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    int* const words = team.template scratch<int>(count);
    for (int i = team.rank(); i < count; i += team.size()) words[i] = i;
    team.barrier();
    for (int i = team.rank(); i < count; i += team.size()) out(i) = words[count - 1 - i];
  }
  typename Array<Exec, int, 1>::View out;
  int count;
};

} // namespace

SPACE_TEST("lanes and teams exchange and reduce values", "[team]") {
  constexpr int lanes = cobble::Traits<TestType>::lanes;
  for (const int asked : {lanes, 3 * lanes, 1024}) {
    check_collectives<TestType>(5, cobble::GpuSpace<TestType> ? asked : 1, lanes, [&](const auto& kernel) {
      cobble::launch(TestType(), "collectives", {.teams = 5, .threads = asked, .scratch = kernel.scratch}, kernel);
    });
  }
}

#ifndef COBBLE_TEST_FIBERS
SPACE_TEST("a team wraps the member of a Kokkos team", "[team]") {
  const TestType exec;
  const int threads = cobble::GpuSpace<TestType> ? 128 : exec.concurrency();
  check_collectives<TestType>(3, threads, cobble::Traits<TestType>::member_lanes, [&](const auto& kernel) {
    Kokkos::TeamPolicy<TestType> policy(exec, 3, threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(cobble::member_scratch(kernel.scratch)));
    Kokkos::parallel_for("wrapped", policy, InKokkosTeam<TestType>{kernel});
  });
}
#endif

SPACE_TEST("a team can have all the scratch that the device offers", "[team]") {
  const TestType exec;
  const Index bytes = cobble::Traits<TestType>::device(exec).scratch_per_team;
  const int count = static_cast<int>(bytes / 4);
  Array<TestType, int, 1> out(Shape<1>::right({count}));
  const ToolsLog log;
  cobble::launch(exec, std::string("all scratch"), {.scratch = bytes}, UseScratch<TestType>{out.view(), count});
  CHECK(ToolsLog::kernels == std::vector<std::string>{"all scratch"});
  for (int i = 0; i < count; ++i) out[{i}] = count - 1 - i;
  CHECK(out.differences() == 0);
}

SPACE_TEST("a launch that cannot run is an error", "[team]") {
  const TestType exec;
  const Array<TestType, int, 1> out(Shape<1>::right({4}));
  const UseScratch<TestType> kernel{out.view(), 4};
  CHECK_ERROR("'bad' cannot have -1 teams", cobble::launch(exec, "bad", {.teams = -1}, kernel));
  CHECK_ERROR("'bad' asks for 4398046511104 bytes", cobble::launch(exec, "bad", {.scratch = Index{1} << 42}, kernel));
  if constexpr (cobble::GpuSpace<TestType>) {
    CHECK_ERROR("needs a multiple of", cobble::launch(exec, "bad", {.threads = 100}, kernel));
    CHECK_ERROR("4096 threads", cobble::launch(exec, "bad", {.threads = 4096}, kernel));
  }
  cobble::launch(exec, "no teams", {.teams = 0}, kernel);
  CHECK(out.differences() == 0);
}
