#pragma once

// The kernels that reduce each piece of a tile.

#include <cobble/reduce/segments/params.hpp>
#include <cobble/reduce/thread_reducer.hpp>
#include <cobble/team/range_reducer.hpp>
#include <cobble/team/reduce.hpp>

namespace cobble::detail {

/// A thread takes each short piece from scratch, and its lane group any long one.
template <class Exec, class Params> struct ReducePieces {
  using Stage = RangeReducer<Exec, typename Params::Element, typename Params::Value, typename Params::Operator>;
  using Position = std::uint16_t;
  static constexpr int threads = Stage::threads;
  static constexpr int lanes = Traits<Exec>::lanes;
  /// Elements and ends share the steps, so the worst case is a tile of all one or all the other.
  static constexpr Index scratch = larger(Stage::bytes_for(Stage::capacity) + scratch_bytes<Position>(2),
                                          Stage::bytes_for(0) + scratch_bytes<Position>(Stage::capacity + 2)) +
                                   4 * scratch_alignment;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Cut first = params.cuts[team.index()];
    const Cut end = params.cuts[team.index() + 1];
    if (!params.check_tile(first, end)) return;
    const auto elements = static_cast<int>(end.element - first.element);
    const auto pieces = static_cast<int>(end.segment - first.segment) + 1;
    const Stage stage(team, params.op, params.x.data + first.element * params.x.stride[0], params.x.stride[0],
                      elements);
    auto* const start = team.template scratch<Position>(pieces + 1);
    load_starts(team, first, pieces, elements, start);
    stage.finish_loading(team);

    COBBLE_KEEP_ROLLED
    for (int base = team.group() * lanes; base < pieces; base += threads) {
      const int piece = base + team.lane();
      const int from = piece < pieces ? start[piece] : 0;
      const int to = piece < pieces ? start[piece + 1] : 0;
      const bool is_long = to - from > Stage::longest_for_a_thread;
      auto total = stage.reduce(from, is_long ? from : to);
      for (LaneMask waiting = team.ballot(is_long); waiting != 0; waiting &= waiting - 1) {
        const int owner = lowest_bit(waiting);
        const auto shared = lane_reduce(
            team, stage.template reduce<lanes>(start[base + owner], start[base + owner + 1], team.lane()), params.op);
        if (team.lane() == owner) total = shared;
      }
      if (piece < pieces) params.put(team.index(), first, pieces, piece, total);
    }
  }

  /// Where each piece starts among the tile's elements, and where the last ends.
  KOKKOS_FORCEINLINE_FUNCTION void load_starts(const Team<Exec>& team, Cut first, int pieces, int elements,
                                               Position* start) const {
    if (team.rank() == 0) {
      start[0] = 0;
      start[pieces] = static_cast<Position>(elements);
    }
    const Index stride = params.bounds.offsets.stride[0];
    COBBLE_KEEP_ROLLED
    for (int piece = 1 + team.rank(); piece < pieces; piece += threads) {
      const auto* const offset = &params.bounds.offsets[first.segment + piece];
      const Index position = convert<Index>(*offset);
      if (*offset < *(offset - stride)) params.note_disorder();
      start[piece] = static_cast<Position>(clamped(position, first.element, first.element + elements) - first.element);
    }
  }

  Params params;
};

/// On the host a tile is a thread's whole share, and is read in place.
template <class Exec, class Params> struct HostPieces {
  static constexpr Index scratch = 0;

  void operator()(const Team<Exec>& team) const {
    const Cut first = params.cuts[team.index()];
    const Cut end = params.cuts[team.index() + 1];
    if (!params.check_tile(first, end)) return;
    const Index pieces = end.segment - first.segment + 1;
    for (Index piece = 0; piece < pieces; ++piece) {
      const Index offset = params.bounds[first.segment + piece];
      const Index next = piece + 1 < pieces ? params.bounds[first.segment + piece + 1] : larger(offset, end.element);
      if (next < offset) return params.note_disorder();
      const Index from = clamped(offset, first.element, end.element);
      const Index count = clamped(next, from, end.element) - from;
      params.put(team.index(), first, pieces, piece,
                 fold_run<typename Params::Value>(params.op, params.x.data + from * params.x.stride[0],
                                                  params.x.stride[0], count));
    }
  }

  Params params;
};

} // namespace cobble::detail
