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

/// Visits `run.count` packs. Past the end a thread loads its first pack again, which is cheaper than a branch.
template <int Count, int Width, class Loads, class Source, class Collector>
KOKKOS_FORCEINLINE_FUNCTION void visit_packs(const Source& source, const Run& run, const Share& share,
                                             Collector& collector) {
  const Index tile = Count * share.threads;
  const Offsets step = share.threads * run.stride;
  COBBLE_KEEP_ROLLED
  for (Index first = share.part * tile + share.rank; first < run.count; first += share.parts * tile) {
    const Offsets start = run.start + first * run.stride;
    const auto load = [&](bool whole) {
      Batch<Source, Count, Width> batch;
      batch.present = 0;
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i) {
        const bool present = whole || first + i * share.threads < run.count;
        const Offsets at = present ? start + i * step : start;
        batch.x[i] = source.x.template pack<Width, Loads>(at.x);
        batch.y[i] = source.y.template pack<Width, Loads>(at.y);
        batch.present += present ? 1 : 0;
      }
      return batch;
    };
    if (first + (Count - 1) * share.threads < run.count) {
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

/// For a run of unit stride whose operands align together. The elements outside whole packs go to part 0.
template <int Width, class Loads, class Source, class Collector>
KOKKOS_FORCEINLINE_FUNCTION void visit_contiguous(const Source& source, const Run& run, const Share& share,
                                                  Collector& collector) {
  const Index head = smaller<Index>(source.x.template before_pack<Width>(run.start.x), run.count);
  const Index packs = (run.count - head) / Width;
  visit_packs<Source::template batch<Width>, Width, Loads>(
      source, {run.start + Offsets{head, head}, {Width, Width}, packs}, share, collector);
  if (share.part != 0) return;
  COBBLE_KEEP_ROLLED
  for (Index loose = share.rank; loose < run.count - packs * Width; loose += share.threads) {
    const Index i = loose < head ? loose : loose + packs * Width;
    collector.add(Batch<Source, 1, 1>{{{{source.x[run.start.x + i]}}}, {{{source.y[run.start.y + i]}}}, 1});
  }
}

} // namespace cobble::detail
