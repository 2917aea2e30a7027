// The reduction ladder: five ways to add floats, each keeping more of the work nearer to the threads.

#include "support/arguments.hpp"
#include "support/table.hpp"
#include "support/timing.hpp"

#include <cobble/layout.hpp>
#include <cobble/reduce.hpp>

#include <cmath>

namespace {

using cobble::Index;
using Exec = Kokkos::DefaultExecutionSpace;
using Team = cobble::Team<Exec>;
using Floats = Kokkos::View<float*>;
using Total = Kokkos::View<float>;

constexpr int threads = cobble::team_threads<Exec, 256>;

/// Every element waits its turn at one address, and the total stops growing once it dwarfs them.
struct GlobalAtomic {
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    for (Index i = team.index() * threads + team.rank(); i < size; i += team.count() * threads)
      Kokkos::atomic_add(total, x[i]);
  }

  const float* x;
  Index size;
  float* total;
};

/// Halves the live threads, with a barrier each time, until `survivors` are left.
KOKKOS_INLINE_FUNCTION float halve_in_scratch(const Team& team, float mine, int survivors) {
  float* const sums = team.scratch<float>(threads);
  for (int half = threads / 2; half >= survivors; half /= 2) {
    if (team.rank() >= half && team.rank() < 2 * half) sums[team.rank()] = mine;
    team.barrier();
    if (team.rank() < half) mine += sums[team.rank() + half];
  }
  return mine;
}

struct ScratchTree {
  KOKKOS_FUNCTION static float add_up(const Team& team, float mine) { return halve_in_scratch(team, mine, 1); }
};

/// The last lane group needs neither scratch nor barriers.
struct TreeThenShuffles {
  KOKKOS_FUNCTION static float add_up(const Team& team, float mine) {
    return cobble::lane_reduce(team, halve_in_scratch(team, mine, Team::lanes), cobble::Sum{});
  }
};

/// Scratch carries only one value for each lane group.
struct Shuffles {
  KOKKOS_FUNCTION static float add_up(const Team& team, float mine) {
    return cobble::team_reduce(team, mine, cobble::Sum{});
  }
};

/// Each thread adds its own elements, the Rung adds up the team, and one atomic adds the team to the total.
template <class Rung> struct ByTeams {
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index stretch = (size + team.count() - 1) / team.count();
    const Index end = cobble::Min{}(size, (team.index() + 1) * stretch);
    float mine = 0;
    for (Index i = team.index() * stretch + team.rank(); i < end; i += threads) mine += x[i];
    mine = Rung::add_up(team, mine);
    if (team.rank() == 0) Kokkos::atomic_add(total, mine);
  }

  const float* x;
  Index size;
  float* total;
};

template <class Kernel> void add_with(const Exec& exec, const Floats& x, const Total& total) {
  const cobble::Launch shape{.teams = Index{8} * cobble::Traits<Exec>::device(exec).units,
                             .threads = threads,
                             .scratch = cobble::scratch_bytes<float>(threads) + cobble::team_reduce_bytes<float>};
  Kokkos::deep_copy(exec, total, 0.0F);
  cobble::launch(exec, "ladder", shape, Kernel{x.data(), static_cast<Index>(x.size()), total.data()});
}

void add_with_cobble(const Exec& exec, const Floats& x, const Total& total) { cobble::sum(exec, x, total); }

Floats scrambled(const Exec& exec, int exponent) {
  const Floats x("x", std::size_t{1} << exponent);
  cobble::for_each_index(
      exec, x, KOKKOS_LAMBDA(Index i) {
        const auto bits = static_cast<std::uint32_t>(i) * 0x9e3779b1U;
        x(i) = static_cast<float>((bits ^ bits >> 15) * 0x85ebca6bU >> 8) * 0x1p-24F;
      });
  return x;
}

int run(const program::Arguments& arguments) {
  const Kokkos::ScopeGuard kokkos;
  const Exec exec;
  const std::pair<std::string, void (*)(const Exec&, const Floats&, const Total&)> rungs[] = {
      {"one global atomic", add_with<GlobalAtomic>},
      {"scratch tree", add_with<ByTeams<ScratchTree>>},
      {"tree, then shuffles", add_with<ByTeams<TreeThenShuffles>>},
      {"shuffles throughout", add_with<ByTeams<Shuffles>>},
      {"cobble::sum", add_with_cobble}};
  const Total total("total");
  std::vector<program::Record> rows;
  for (int exponent = 20; exponent <= arguments.largest; exponent += 2) {
    const Floats x = scrambled(exec, exponent);
    const auto exact = static_cast<double>(cobble::exact_sum(exec, x));
    for (const auto& rung : rungs) {
      const double seconds = program::seconds_per_call(exec, [&] { rung.second(exec, x, total); });
      float found = 0;
      Kokkos::deep_copy(found, total);
      rows.push_back({{"floats", static_cast<Index>(x.size())},
                      {"rung", rung.first},
                      {"microseconds", 1e6 * seconds},
                      {"gb_per_s", 4e-9 * static_cast<double>(x.size()) / seconds},
                      {"relative_error", std::abs(static_cast<double>(found) - exact) / exact}});
    }
  }
  program::print_rows(arguments.json, "rungs", rows);
  return 0;
}

} // namespace

int main(int argc, char** argv) {
  return program::guarded([&] {
    return run(program::parse_simple("Times five ways to add floats, and prints their errors.", argc, argv,
                                     program::Takes::largest));
  });
}
