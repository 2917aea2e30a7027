#pragma once

// A privatised histogram. With a copy of each counter for each lane, no two lanes meet in a bank, whatever the data.

#include <cobble/team/team.hpp>

namespace cobble {

/// Counters of 32 bits in scratch, each in a number of copies that is a power of two.
class TeamHistogram {
public:
  /// The scratch that it takes.
  KOKKOS_FUNCTION static constexpr Index bytes_for(Index bins, int copies = 1) {
    return scratch_bytes<unsigned>(bins * copies);
  }

  /// All threads construct it. The counts start at 0; it synchronises.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION TeamHistogram(const Team& team, int bins, int copies = 1)
      : counts_(team.template scratch<unsigned>(bins * copies)), bins_(bins), copies_(copies) {
    if (copies < 1 || (copies & (copies - 1)) != 0)
      detail::abort_kernel("cobble::TeamHistogram: the copies must be a power of two");
    for (int i = team.rank(); i < bins * copies; i += team.size()) counts_[i] = 0;
    team.barrier();
  }

  /// Any thread may call it.
  template <AnyTeam Team> KOKKOS_FORCEINLINE_FUNCTION void add(const Team& team, int bin, unsigned amount = 1) const {
    team.fetch_add(counts_ + bin * copies_ + (team.rank() & (copies_ - 1)), amount);
  }

  /// All threads call it. It synchronises, and then one of them calls `f(bin, count)` for each bin that is not empty.
  template <AnyTeam Team, std::invocable<int, unsigned> F> KOKKOS_FUNCTION void for_each(const Team& team, F f) const {
    team.barrier();
    for (int bin = team.rank(); bin < bins_; bin += team.size()) {
      unsigned count = 0;
      // Each lane starts in another bank.
      for (int copy = 0; copy < copies_; ++copy) count += counts_[bin * copies_ + ((copy + bin) & (copies_ - 1))];
      if (count > 0) f(bin, count);
    }
  }

private:
  unsigned* counts_;
  int bins_;
  int copies_;
};

} // namespace cobble
