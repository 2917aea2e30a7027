#pragma once

// A segmented reduction within a team, for segments that are short.

#include <cobble/backend/pack.hpp>
#include <cobble/team/accumulator.hpp>
#include <cobble/team/team.hpp>

namespace cobble {

/// Brings up to `capacity` elements to scratch by wide loads at any alignment, and then reduces any range of them as
/// Value. It keeps the result of each pack too, so a range costs a step for each pack inside it, and at most one for
/// each element left at its ends.
template <ExecutionSpace Exec, class T, class Value, Reduction Op> class RangeReducer {
  static constexpr int width = pack_width<Exec, T>;
  static constexpr int packs_in_thread = detail::clamped(64 / static_cast<int>(sizeof(Pack<T, width>)), 1, 4);

public:
  /// The team's size. It is less for large structs, so that they fit any GPU's scratch.
  static constexpr int threads = team_threads<Exec, (sizeof(T) + sizeof(Value) <= 128 ? 256 : 64)>;
  /// The stretch may start and end inside a pack.
  static constexpr int capacity = threads * packs_in_thread * width - (width - 1);
  /// Longer ranges are better shared among lanes.
  static constexpr int longest_for_a_thread = 64 * width;

  /// The scratch for so many elements.
  KOKKOS_FUNCTION static constexpr Index bytes_for(int count) {
    return scratch_bytes<T>(Index{most_packs(count)} * width) + scratch_bytes<Value>(slot(most_packs(count)));
  }

  /// Starts to load `count` elements, `stride` apart. All threads construct it. It may synchronise.
  KOKKOS_FORCEINLINE_FUNCTION RangeReducer(const Team<Exec>& team, const Op& op, const T* first, Index stride,
                                           int count)
      : op_(op), elements_(team.template scratch<T>(Index{most_packs(count)} * width)),
        packs_(team.template scratch<Value>(slot(most_packs(count)))),
        skew_(static_cast<int>(reinterpret_cast<std::uintptr_t>(first) / sizeof(T) % width)) {
    detail::check_team_size<threads>(team);
    if (count > capacity) detail::abort_kernel("cobble::RangeReducer: the elements are more than its capacity");
    const bool wide = stride == 1 && reinterpret_cast<std::uintptr_t>(first) % (width > 1 ? sizeof(T) : 1) == 0;
    whole_from_ = wide ? (skew_ + width - 1) / width : 0;
    whole_count_ = wide ? static_cast<unsigned>(detail::larger((skew_ + count) / width - whole_from_, 0)) : 0;
    if (!wide) {
      load_singly(team, first, stride, count);
      return;
    }
    const T* const mine = first + (team.rank() * width - skew_);
    COBBLE_UNROLL
    for (int i = 0; i < packs_in_thread; ++i)
      if (is_whole(i * threads + team.rank())) loaded_[i] = load_held(mine + i * threads * width);

    const int head = whole_from_ * width - skew_;
    COBBLE_UNROLL
    for (int i = 0; i < loose_in_thread; ++i) {
      const int loose = i * threads + team.rank();
      const int at = loose < head ? loose : loose + static_cast<int>(whole_count_) * width;
      if (width > 1 && at < count) loose_[i] = {first[at], skew_ + at};
    }
  }

  /// All threads call it before they reduce. It synchronises.
  KOKKOS_FORCEINLINE_FUNCTION void finish_loading(const Team<Exec>& team) const {
    COBBLE_UNROLL
    for (int i = 0; i < packs_in_thread; ++i) {
      const int pack = i * threads + team.rank();
      if (!is_whole(pack)) continue;
      store_pack(loaded_[i], reinterpret_cast<Held*>(elements_ + pack * width));
      packs_[slot(pack)] = fold(loaded_[i]);
    }
    COBBLE_UNROLL
    for (const Loose& loose : loose_)
      if (loose.place >= 0) elements_[loose.place] = loose.value;
    team.barrier();
  }

  /// The share of the range that falls to `sharer`, one of Sharers.
  template <int Sharers = 1>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value reduce(int first, int end, int sharer = 0) const {
    const auto from = static_cast<unsigned>(first + skew_);
    const auto to = static_cast<unsigned>(end + skew_);
    Value total = detail::identity_of<Value>(op_);
    if (end - first < (sums_bytes ? width / 2 : width)) return sharer == 0 ? with_loose(total, from, to) : total;
    const auto first_pack = static_cast<int>((from + width - 1) / width);
    const auto end_pack = static_cast<int>(to / width);
    if (sharer == 0) total = with_ends(total, from, to);
    for (int pack = first_pack + sharer; pack < end_pack; pack += 2 * Sharers) {
      total = op_(total, packs_[slot(pack)]);
      if (pack + Sharers < end_pack) total = op_(total, packs_[slot(pack + Sharers)]);
    }
    return total;
  }

private:
  using Partial = detail::PartialOf<Value, Op, T>;
  static constexpr bool sums_bytes = detail::sums_bytes<Value, Op, T, width>;
  /// Such bytes stay in their words, or nvcc would give each a register.
  using Held = std::conditional_t<sums_bytes, std::uint32_t, T>;
  static constexpr int held_width = width * sizeof(T) / sizeof(Held);

  /// An element outside the whole packs.
  struct Loose {
    T value = {};
    int place = -1;
  };
  static constexpr int loose_in_thread = (2 * width + threads - 1) / threads;

  KOKKOS_FUNCTION static constexpr int most_packs(int count) { return (count + 2 * (width - 1)) / width; }

  /// A gap after each round of the banks spreads the ranges of neighbouring threads over them.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int slot(int pack) { return pack + (pack >> 5); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_whole(int pack) const {
    return static_cast<unsigned>(pack - whole_from_) < whole_count_;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Pack<Held, held_width> load_held(const T* first) {
    return load_pack<held_width>(reinterpret_cast<const Held*>(first));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value fold(const Pack<Held, held_width>& pack) const {
    if constexpr (sums_bytes) {
      return static_cast<Value>(detail::sum_of_bytes_in<T>(pack, ~0U));
    } else {
      return static_cast<Value>(
          detail::fold_tree<Partial, width>(op_, [&](int i) { return detail::convert<Partial>(pack[i]); }));
    }
  }

  /// The elements of a range that are in no whole pack of it. Narrow numbers are picked out of their packs, since
  /// single loads of ranges that are whole packs apart would meet in a few banks.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value with_ends(Value total, unsigned from, unsigned to) const {
    const unsigned head_end = detail::smaller(from + -from % width, to);
    const unsigned tail = detail::larger(to - to % width, head_end);
    if constexpr (width >= 8 && detail::Number<T>) {
      return with_part(with_part(total, from, head_end), tail, to);
    } else {
      return with_loose(with_loose(total, from, head_end), tail, to);
    }
  }

  /// For elements of one pack.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value with_part(Value total, unsigned from, unsigned to) const {
    if (from == to) return total;
    const Pack<Held, held_width> pack = load_held(elements_ + (from - from % width));
    const unsigned mask = ((1U << (to - from)) - 1) << from % width;
    if constexpr (sums_bytes) {
      return total + static_cast<Value>(detail::sum_of_bytes_in<T>(pack, mask));
    } else {
      COBBLE_UNROLL
      for (int i = 0; i < width; ++i)
        if ((mask >> i & 1U) != 0) total = op_(total, detail::convert<Value>(pack[i]));
      return total;
    }
  }

  /// For fewer elements than a pack has.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value with_loose(Value total, unsigned from, unsigned to) const {
    const T* const loose = elements_ + from;
    COBBLE_UNROLL
    for (int i = 0; i < width - 1; ++i)
      if (i < static_cast<int>(to - from)) total = op_(total, detail::convert<Value>(loose[i]));
    return total;
  }

  /// For elements that wide loads cannot read. It synchronises.
  KOKKOS_FORCEINLINE_FUNCTION void load_singly(const Team<Exec>& team, const T* first, Index stride, int count) {
    for (int i = team.rank(); i < count; i += threads) elements_[skew_ + i] = first[i * stride];
    team.barrier();
    COBBLE_KEEP_ROLLED
    for (int pack = (skew_ + width - 1) / width + team.rank(); pack < (skew_ + count) / width; pack += threads)
      packs_[slot(pack)] = fold(load_held(elements_ + pack * width));
  }

  Op op_;
  T* elements_;
  Value* packs_;
  int skew_; ///< The first element's place in its pack.
  int whole_from_ = 0;
  unsigned whole_count_ = 0;
  Pack<Held, held_width> loaded_[packs_in_thread] = {};
  Loose loose_[loose_in_thread] = {};
};

} // namespace cobble
