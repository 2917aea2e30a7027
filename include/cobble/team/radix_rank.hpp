#pragma once

// The step of a radix sort that ranks a tile's keys by one digit. Lanes find those with the same digit by a ballot for
// each bit, so the last of them counts for all, in a table that only its group uses.

#include <cobble/team/element_copy.hpp>
#include <cobble/team/scan.hpp>

namespace cobble {

/// Gives each of a tile's items, Items for each thread, its place in their stable order by a digit of 8 bits.
template <ExecutionSpace Exec, int Threads, int Items> class RadixRanks {
  static constexpr int lanes = Traits<Exec>::lanes;
  static constexpr int threads = team_threads<Exec, Threads>;
  static constexpr int groups = threads / lanes;

public:
  static constexpr int bits = 8;           ///< In a digit.
  static constexpr int digits = 1 << bits; ///< The values that a digit has.
  /// The scratch that it takes.
  static constexpr Index bytes = scratch_bytes<int>((groups + 1) * digits) + team_scan_bytes<int>;
  static_assert(digits % threads == 0 || threads > digits,
                "cobble::RadixRanks: fewer than 256 threads must divide 256");

  /// Takes its scratch.
  KOKKOS_FORCEINLINE_FUNCTION explicit RadixRanks(const Team<Exec>& team)
      : firsts_(team.template scratch<int>((groups + 1) * digits)),
        first_item_(team.group() * lanes * Items + team.lane()) {
    detail::check_team_size<threads>(team);
  }

  /// Where a thread's item i is in the tile: neighbouring lanes have neighbours.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int position(int i) const { return first_item_ + i * lanes; }

  /// How many of a thread's items are among the first `count` of the tile.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int held_of(int count) const {
    return count == threads * Items ? Items : (count - first_item_ + lanes - 1) / lanes;
  }

  /// All threads call it, with `digit_of(i)` for their items among the first `count`. Some of the others may be counted
  /// under the last digit, behind these. It synchronises at its end, and needs a barrier after
  /// the last use of an earlier call.
  template <std::invocable<int> DigitOf>
  KOKKOS_FORCEINLINE_FUNCTION void rank(const Team<Exec>& team, DigitOf digit_of, Pack<int, Items>& ranks,
                                        int count = threads * Items) const {
    const int held = held_of(count);
    const int turns = count == threads * Items ? Items : team.shuffle(held, 0);
    int* const seen = firsts_ + team.group() * digits;
    COBBLE_UNROLL
    for (int turn = 0; turn < digits / lanes; ++turn) seen[turn * lanes + team.lane()] = 0;
    team.lane_barrier();
    const Mask up_to_own = (Mask{2} << team.lane()) - 1;
    detail::for_first<Items>(turns, [&](int i) {
      const int digit = i < held ? digit_of(i) : digits - 1;
      const Mask alike = lanes_with(team, digit);
      ranks[i] = seen[digit] + detail::count_bits(alike & up_to_own);
      team.lane_barrier();
      if (alike <= up_to_own) seen[digit] = ranks[i];
      team.lane_barrier();
    });
    team.barrier();
    counts_to_firsts(team);
    team.barrier();
    detail::for_first<Items>(held, [&](int i) { ranks[i] += seen[digit_of(i)] - 1; });
  }

  /// The first rank that has a digit.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first(int digit) const { return firsts_[digit]; }
  /// How many items have this digit.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count(int digit) const {
    return firsts_[groups * digits + digit] - first(digit);
  }

private:
  using Mask = std::conditional_t<(lanes > 32), std::uint64_t, std::uint32_t>;

  KOKKOS_FORCEINLINE_FUNCTION static Mask lanes_with(const Team<Exec>& team, int digit) {
    Mask unlike[bits] = {};
    COBBLE_UNROLL
    for (int bit = 0; bit < (lanes > 1 ? bits : 0); ++bit) {
      // Of a plain constant nvcc makes a shift for each bit, and then cannot test all bits by one instruction.
      const bool is_set = (digit & detail::unhoisted(1 << bit)) != 0;
      unlike[bit] = static_cast<Mask>(team.ballot(is_set)) ^ (is_set ? ~Mask{0} : Mask{0});
    }
    const Mask any = detail::in_any(detail::in_any(unlike[0], unlike[1], unlike[2]), unlike[3], unlike[4]);
    return ~(detail::in_any(any, unlike[5], unlike[6]) | unlike[7]) & static_cast<Mask>(~LaneMask{0} >> (64 - lanes));
  }

  KOKKOS_FORCEINLINE_FUNCTION void counts_to_firsts(const Team<Exec>& team) const {
    constexpr int each = detail::larger(digits / threads, 1);
    const bool has_digits = team.rank() < digits;
    int* const own = firsts_ + team.rank() * each;
    int total = 0;
    COBBLE_UNROLL
    for (int i = 0; i < each * groups && has_digits; ++i) total += own[i % groups * digits + i / groups];
    int next = team_scan(team, total, Sum{}).exclusive;
    COBBLE_UNROLL
    for (int digit = 0; digit < each && has_digits; ++digit) {
      COBBLE_UNROLL
      for (int group = 0; group < groups; ++group) {
        const int counted = own[group * digits + digit];
        own[group * digits + digit] = next;
        next += counted;
      }
      own[groups * digits + digit] = next;
    }
  }

  int* firsts_; ///< A row for each group, and one for where each digit ends.
  int first_item_;
};

} // namespace cobble
