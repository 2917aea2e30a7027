#pragma once

// A radix sort of 64-bit keys. Kokkos::sort needs a vendor library on GPUs, and without one its bins
// degrade on the skewed keys of real graphs.

#include <cobble/graph/storage/parallel.hpp>

#include <cstdint>
#include <utility>

namespace cobble::graph::detail {

using Key = std::uint64_t;

/// One pass, over one digit. Each lane group takes a stretch of the keys: first to count its digits, and
/// once the counts are offsets, to move its keys there in order.
template <class Exec, bool Move> struct RadixPass {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int lanes = Traits<Exec>::lanes;
  static constexpr int groups = threads / lanes;
  static constexpr int bits = GpuSpace<Exec> ? 8 : 11;
  static constexpr int digits = 1 << bits;
  static constexpr Index scratch = scratch_bytes<int>(Index{groups} * digits);

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    int* const seen = team.template scratch<int>(Index{groups} * digits) + team.group() * digits;
    const Index stretches = team.count() * groups;
    const Index mine = team.index() * groups + team.group();
    for (int digit = team.lane(); digit < digits; digit += lanes) seen[digit] = 0;
    team.lane_barrier();

    const Index end = smaller((mine + 1) * stretch, count);
    for (Index first = mine * stretch; first < end; first += lanes) {
      const bool present = first + team.lane() < end;
      const Key key = present ? keys[first + team.lane()] : 0;
      const int digit = static_cast<int>(key >> shift) & (digits - 1);
      if constexpr (Move) {
        const LaneMask alike = lanes_with(team, digit, present);
        const int ahead = count_bits(alike & ((LaneMask{1} << team.lane()) - 1));
        if (present) sorted[offsets[digit * stretches + mine] + seen[digit] + ahead] = key;
        team.lane_barrier();
        if (present && ahead == 0) seen[digit] += count_bits(alike);
        team.lane_barrier();
      } else if (present) {
        team.fetch_add(seen + digit, 1);
      }
    }
    if constexpr (!Move) {
      team.lane_barrier();
      for (int digit = team.lane(); digit < digits; digit += lanes) offsets[digit * stretches + mine] = seen[digit];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static LaneMask lanes_with(const Team<Exec>& team, int digit, bool present) {
    LaneMask alike = team.ballot(present);
    for (int bit = 0; lanes > 1 && bit < bits; ++bit) {
      const bool set = (digit >> bit & 1) != 0;
      const LaneMask votes = team.ballot(set);
      alike &= set ? votes : ~votes;
    }
    return alike;
  }

  const Key* keys;
  Key* sorted;
  Index* offsets;
  Index count;
  Index stretch;
  int shift;
};

/// Sorts `keys` by their bits from `low_bit` up to `end_bit`, keeping the order of equals. It waits.
template <class Exec> void sort_keys(const Exec& exec, Array<Key, Exec>& keys, int low_bit, int end_bit) {
  using Counting = RadixPass<Exec, false>;
  const auto count = static_cast<Index>(keys.size());
  const Index teams_for_device = Index{GpuSpace<Exec> ? 4 : 1} * Traits<Exec>::device(exec).units;
  const Index teams_for_int_counts = ceil_div(count, Index{Counting::groups} << 30);
  const Index teams = clamped<Index>(ceil_div(count, Index{Counting::groups} * 1024), 1,
                                     larger(teams_for_device, teams_for_int_counts));
  const Index stretch = round_up(ceil_div(count, teams * Counting::groups), Counting::lanes);
  const Index counters = teams * Counting::groups * Counting::digits;
  const Workspace<Index, Exec> offsets(exec, counters + 1);
  const Launch shape{.teams = teams, .scratch = Counting::scratch};
  auto sorted = new_array<Key>(exec, count);
  for (int shift = low_bit; shift < end_bit; shift += Counting::bits) {
    launch(exec, "cobble::graph::count_digits", shape,
           Counting{keys.data(), nullptr, offsets.data(), count, stretch, shift});
    counts_to_offsets(exec, offsets.data(), counters);
    launch(exec, "cobble::graph::move_keys", shape,
           RadixPass<Exec, true>{keys.data(), sorted.data(), offsets.data(), count, stretch, shift});
    std::swap(keys, sorted);
  }
  fence(exec, "cobble::graph::sort");
}

} // namespace cobble::graph::detail
