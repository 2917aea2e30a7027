#pragma once

// The processes that run cobble-mine together: one, unless it was built with MPI and started by a launcher.

#ifdef COBBLE_MINE_WITH_MPI
#include <cobble/mpi/together.hpp>
#endif

namespace mine {

/// Keeps MPI running while it lives, and leaves standard output to the first rank.
class Ranks {
public:
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  static bool several();
  static bool is_first();

  /// Returns `f()`. If it throws on any rank, all throw.
  template <class F> static auto together(F f) {
#ifdef COBBLE_MINE_WITH_MPI
    if (several()) return cobble::mpi::together(MPI_COMM_WORLD, f);
#endif
    return f();
  }
};

} // namespace mine
