#pragma once

// Runs the threads of a team as fibers, in the worst order that a GPU may choose: each lane group runs alone as far as
// the next team barrier, and each of its lanes as far as the next shuffle or lane barrier. Who goes first is random.

#include <cstdint>
#include <functional>
#include <string>

namespace test::fibers {

/// Where a thread waits for others.
enum class Stop { end, barrier, lane_barrier, shuffle, ballot };

/// Runs `thread(rank)` for each rank. Returns what was wrong with their synchronisation, or nothing.
std::string run_team(int threads, int lanes, const std::function<void(int rank)>& thread);

/// What the lanes of a group brought to a stop.
struct Exchange {
  std::uint32_t words[64];
  std::uint64_t nonzero; ///< A bit for each word.
};

/// Waits for the team or the lane group.
const Exchange& wait(Stop stop, std::uint32_t word = 0);

/// That of the running thread, in its team and in its group.
int own_rank();
int own_lane();

/// A seeded sequence, one for each host thread.
std::uint64_t random_bits();

} // namespace test::fibers
