#pragma once

// How GPU threads share the elements of a run. They hand what they load to a collector's `add(batch)`.

#include <cobble/reduce/operands.hpp>

namespace cobble::detail {

/// This thread is `rank` of the `threads` that share a tile, and they take every `parts`-th tile from `part`.
struct Share {
  Index rank = 0;
  Index threads = 1;
  Index part = 0;
  Index parts = 1;
};

/// Visits `run.count` packs. Past the end a thread loads its last pack again, which is cheaper than a branch. Whole
/// batches take a shorter way only in a run that `is_long`, since in others most lane groups would take both.
template <int Count, int Width, class Loads, class Source, class Collector>
KOKKOS_FORCEINLINE_FUNCTION void visit_packs(const Source& source, const Run& run, const Share& share,
                                             Collector& collector, bool is_long = true) {
  const Index tile = Count * share.threads;
  const Offsets step = share.threads * run.stride;
  COBBLE_KEEP_ROLLED
  for (Index first = share.part * tile + share.rank; first < run.count; first += share.parts * tile) {
    const auto load = [&](bool whole) {
      Batch<Source, Count, Width> batch;
      batch.present = 0;
      Offsets at = run.start + first * run.stride;
      Index left = run.count - first;
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i, left -= share.threads) {
        const bool present = whole || i == 0 || left > 0;
        if (present && i > 0) at = at + step;
        batch.x[i] = source.x.template pack<Width, Loads>(at.x);
        batch.y[i] = source.y.template pack<Width, Loads>(at.y);
        batch.present += present ? 1 : 0;
      }
      return batch;
    };
    if (is_long && first + (Count - 1) * share.threads < run.count) {
      collector.add(load(true));
    } else {
      collector.add(load(false));
    }
  }
}

template <class Source, class Collector>
KOKKOS_FORCEINLINE_FUNCTION void visit_strided(const Source& source, const Run& run, const Share& share,
                                               Collector& collector) {
  visit_packs<Source::template batch<1>, 1, PlainLoads>(source, run, share, collector);
}

/// A run of unit stride whose operands align together, as whole packs and the loose elements at its ends.
template <int Width> struct PackedRun {
  template <class Source>
  KOKKOS_FORCEINLINE_FUNCTION PackedRun(const Source& source, const Run& run)
      : start(run.start), to_pack(source.x.template before_pack<Width>(run.start.x)),
        head(static_cast<int>(smaller<Index>(to_pack, run.count))),
        tail(static_cast<int>((run.count - head) & (Width - 1))),
        packs{run.start + Offsets{to_pack, to_pack}, {Width, Width}, (run.count - head) / Width} {}

  /// They go to part 0.
  template <class Source, class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void visit_loose(const Source& source, const Share& share, Collector& collector) const {
    if (share.part != 0) return;
    COBBLE_KEEP_ROLLED
    for (Index loose = share.rank; loose < head + tail; loose += share.threads) {
      const Index i = loose < head ? loose : loose + packs.count * Width;
      collector.add(Batch<Source, 1, 1>{{{{source.x[start.x + i]}}}, {{{source.y[start.y + i]}}}, 1});
    }
  }

  /// The two packs that hold the loose elements, of which there must be some. An end that has none repeats the other.
  template <class Loads, class Source>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION MaskedBatch<Source, 2, Width> load_ends(const Source& source) const {
    MaskedBatch<Source, 2, Width> ends;
    ends.mask = ((1U << head) - 1) << (Width - to_pack) | ((1U << tail) - 1) << Width;
    COBBLE_UNROLL
    for (int i = 0; i < 2; ++i) {
      const bool is_head = i == 0 ? head > 0 : tail == 0;
      const Offsets at = packs.start + (is_head ? -1 : packs.count) * packs.stride;
      ends.x[i] = source.x.template pack<Width, Loads>(at.x);
      ends.y[i] = source.y.template pack<Width, Loads>(at.y);
    }
    return ends;
  }

  Offsets start;
  int to_pack;
  int head;
  int tail;
  Run packs;
};

template <int Width, class Loads, class Source, class Collector>
KOKKOS_FORCEINLINE_FUNCTION void visit_contiguous(const Source& source, const Run& run, const Share& share,
                                                  Collector& collector) {
  const PackedRun<Width> packed(source, run);
  visit_packs<Source::template batch<Width>, Width, Loads>(source, packed.packs, share, collector);
  packed.visit_loose(source, share, collector);
}

/// The same for one of many rows, whose ends matter. Those of one view are read as packs too, unless these could leave
/// its `span`.
template <int Width, class Loads, class Source, class Collector>
KOKKOS_FORCEINLINE_FUNCTION void visit_row(const Source& source, const Run& run, Index span, const Share& share,
                                           Collector& collector) {
  const PackedRun<Width> packed(source, run);
  visit_packs<Source::template batch<Width>, Width, Loads>(source, packed.packs, share, collector, share.threads >= 32);
  if (!Source::is_one_view || run.start.x < Width || run.start.x + run.count + Width > span) {
    packed.visit_loose(source, share, collector);
  } else if (share.part == 0 && share.rank + 1 == share.threads && packed.head + packed.tail > 0) {
    collector.add(packed.template load_ends<Loads>(source));
  }
}

inline constexpr Index most_batches_of_a_row = 8;

/// How many threads should share a row, if each loads so many bytes at once. Where all rows have bytes enough to fill a
/// device anyway, a thread takes several batches, which repays finding its row.
inline Index sharers_of_row(Index row_bytes, Index batch_bytes, Index all_bytes) {
  constexpr Index most_bytes = 256;
  constexpr Index least_bytes = 64;
  constexpr Index neighbours = 4; // Whose packs fill two sectors.
  const Index batches = clamped<Index>(smaller(all_bytes >> 22, most_bytes / batch_bytes), 1, most_batches_of_a_row);
  const Index even = ceil_div(row_bytes, batches * batch_bytes);
  return larger(even, smaller(neighbours, row_bytes / larger(least_bytes, batch_bytes)));
}

} // namespace cobble::detail
