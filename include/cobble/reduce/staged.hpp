#pragma once

// A stretch of elements in scratch, read by coalesced loads, whose short ranges single threads can reduce.

#include <cobble/reduce/folder.hpp>
#include <cobble/team/reduce.hpp>

namespace cobble::detail {

/// Beside the elements it keeps the result of each chunk, so that a range costs a step for each chunk inside
/// it and for each element left at its ends.
template <class Exec, class T, class Value, class Op> class Staged {
public:
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int chunk = clamped(64 / static_cast<int>(sizeof(T)), 1, 16);
  static constexpr int capacity = threads * chunk;
  /// Longer ranges are better shared among lanes.
  static constexpr int longest_for_a_thread = 16 * chunk;

  KOKKOS_FUNCTION static constexpr Index bytes(int count) {
    return scratch_bytes<Value>(threads) + scratch_bytes<T>(slot(count) + 1);
  }

  /// Loads `count` elements, `stride` apart. All threads construct it; it does not synchronise.
  KOKKOS_FORCEINLINE_FUNCTION Staged(const Team<Exec>& team, const Op& op, const T* first, Index stride, int count)
      : op_(op), count_(count), chunks_(team.template scratch<Value>(threads)),
        elements_(team.template scratch<T>(slot(count) + 1)) {
    T loaded[chunk] = {};
    COBBLE_UNROLL
    for (int i = 0; i < chunk; ++i)
      if (i * threads + team.rank() < count) loaded[i] = first[team.rank() * stride + i * (threads * stride)];
    COBBLE_UNROLL
    for (int i = 0; i < chunk; ++i)
      if (i * threads + team.rank() < count) elements_[slot(i * threads + team.rank())] = loaded[i];
  }

  /// All threads call it before they reduce ranges of up to `longest` elements. It synchronises.
  KOKKOS_FORCEINLINE_FUNCTION void prepare(const Team<Exec>& team, int longest) const {
    team.barrier();
    if (longest <= chunk) return;
    if (const int first = team.rank() * chunk; first + chunk <= count_)
      chunks_[team.rank()] = fold_tree<Value, chunk>(op_, [&](int i) { return element(first + i); });
    team.barrier();
  }

  /// The share of the range that falls to `sharer`, one of Sharers.
  template <int Sharers = 1>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value reduce(int first, int end, int sharer = 0) const {
    Value total = identity_of<Value>(op_);
    if (end - first > chunk) {
      const int first_chunk = (first + chunk - 1) / chunk;
      COBBLE_KEEP_ROLLED
      for (int i = first + sharer; i < first_chunk * chunk; i += Sharers) total = op_(total, element(i));
      COBBLE_KEEP_ROLLED
      for (int i = first_chunk + sharer; i < end / chunk; i += Sharers) total = op_(total, chunks_[i]);
      first = end / chunk * chunk;
    }
    COBBLE_KEEP_ROLLED
    for (int i = first + sharer; i < end; i += Sharers) total = op_(total, element(i));
    return total;
  }

private:
  /// A gap after each round of the banks spreads the ranges of neighbouring threads over them.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int slot(int i) { return i + (i >> 5); }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Value element(int i) const { return convert<Value>(elements_[slot(i)]); }

  Op op_;
  int count_;
  Value* chunks_;
  T* elements_;
};

} // namespace cobble::detail
