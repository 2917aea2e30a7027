#pragma once

// A back end for tests, by the recipe of docs/architecture.md. It runs the GPU kernels on a CPU with real teams.

#include "fibers/scheduler.hpp"

#include <cobble/backend.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace test {

template <int Lanes> struct Fibers : Kokkos::Serial {
  using execution_space = Fibers;
  static const char* name() { return "Fibers"; }
};

namespace fibers {

using cobble::Index;

template <int Lanes> class Thread {
public:
  struct Member; ///< Kokkos has no teams on this space.

  Thread(int rank, int size) : rank_(rank), size_(size) {}

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  void barrier() const { wait(Stop::barrier); }
  void lane_barrier() const { wait(Stop::lane_barrier); }

  [[nodiscard]] std::uint32_t shuffle(std::uint32_t word, int lane) const {
    return wait(Stop::shuffle, word).words[lane & (Lanes - 1)];
  }
  [[nodiscard]] std::uint32_t shuffle_xor(std::uint32_t word, int bits) const { return shuffle(word, rank_ ^ bits); }

  [[nodiscard]] cobble::LaneMask ballot(bool vote) const { return wait(Stop::ballot, vote ? 1 : 0).nonzero; }

  template <class T> T fetch_add_in_scratch(T* counter, T amount) const {
    return std::exchange(*counter, *counter + amount);
  }

private:
  int rank_;
  int size_;
};

/// Runs the teams one by one, in a random order. Scratch starts as NaN, and is followed by a guard.
inline std::string run_grid(const cobble::detail::Grid& grid, int lanes,
                            const std::function<void(int, const cobble::detail::TeamContext&)>& thread) {
  constexpr Index guard = 1024;
  constexpr auto poison = std::byte{0xff};
  std::vector<std::byte> scratch(static_cast<std::size_t>(grid.scratch + guard));
  std::vector<Index> teams(static_cast<std::size_t>(grid.teams));
  std::iota(teams.begin(), teams.end(), grid.first);
  std::shuffle(teams.begin(), teams.end(), std::minstd_rand(random_bits()));
  for (const Index team : teams) {
    std::fill(scratch.begin(), scratch.end(), poison);
    const cobble::detail::TeamContext context{team, grid.total, scratch.data(), grid.scratch};
    if (auto fault = run_team(grid.threads, lanes, [&](int rank) { thread(rank, context); }); !fault.empty())
      return fault;
    if (std::count(scratch.end() - guard, scratch.end(), poison) != guard) return "a thread wrote beyond its scratch";
  }
  return {};
}

template <int Lanes> struct Runtime : cobble::detail::HostRuntime<Fibers<Lanes>> {
  static Index most_teams(int /*threads*/) { return 1000; }

  template <class Team, class Kernel>
  static std::string launch(const Fibers<Lanes>& /*exec*/, const cobble::detail::Grid& grid, const Kernel& kernel) {
    return run_grid(grid, Lanes, [&](int rank, const cobble::detail::TeamContext& context) {
      kernel(Team(Thread<Lanes>(rank, grid.threads), context));
    });
  }
};

} // namespace fibers
} // namespace test

template <int Lanes> struct cobble::Traits<test::Fibers<Lanes>> {
  static constexpr bool is_gpu = true;
  static constexpr int lanes = Lanes;
  static constexpr int member_lanes = 1;
  static constexpr int banks = 32;
  static constexpr int widest_load = 16;
  static constexpr const char* scratch_name = "scratch";

  using Thread = test::fibers::Thread<Lanes>;
  using Runtime = test::fibers::Runtime<Lanes>;

  static const model::Device& device(const test::Fibers<Lanes>& /*exec*/) {
    static const model::Device fibers{.name = "fibers",
                                      .units = 3,
                                      .lanes = Lanes,
                                      .threads_per_team = 1024,
                                      .threads_per_unit = 1024,
                                      .teams_per_unit = 1, // Each idle team of a persistent kernel takes time.
                                      .scratch_per_team = 64 << 10,
                                      .scratch_per_unit = 64 << 10,
                                      .last_cache = 4 << 20,
                                      .banks = banks};
    return fibers;
  }
};

// Kokkos's own loops, which views use too, run as on Serial.
template <class Functor, class... Properties, int Lanes>
class Kokkos::Impl::ParallelFor<Functor, Kokkos::RangePolicy<Properties...>, test::Fibers<Lanes>>
    : public ParallelFor<Functor, Kokkos::RangePolicy<Properties...>, Kokkos::Serial> {
public:
  using ParallelFor<Functor, Kokkos::RangePolicy<Properties...>, Kokkos::Serial>::ParallelFor;
};

template <int Lanes>
struct Kokkos::Tools::Experimental::DeviceTypeTraits<test::Fibers<Lanes>> : DeviceTypeTraits<Kokkos::Serial> {};
