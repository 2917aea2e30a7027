#pragma once

// Tiles for the kernels that must move each word about once: reductions, changes of layout and filters. No tile saves
// traffic there, so each is the smallest that keeps enough bytes in flight, or the largest that its room allows.

#include <cobble/base/index.hpp>

#include <algorithm>

namespace cobble::detail {

/// A store that covers part of a sector costs a GPU's last cache a fill from memory.
inline constexpr int sector_bytes = 32;

/// The loads, of `elements` elements and `bytes` bytes each, that a thread starts before it uses the first. By
/// Little's law a device needs its bandwidth times its latency in flight, which is `bytes_in_flight` for each thread.
constexpr int loads_in_flight(Index bytes, int elements, Index bytes_in_flight, int most_elements) {
  constexpr int most_loads = 8;
  const Index loads = std::min<Index>(bytes_in_flight / bytes, most_elements / elements);
  return static_cast<int>(std::clamp<Index>(loads, 1, most_loads));
}

/// The side of the largest square within `scratch` bytes that is a power of two, and at most `widest`. A transposition
/// reads and writes runs of that length.
constexpr int transpose_tile_side(Index word_bytes, Index scratch, int widest) {
  int side = widest;
  while (side > 1 && word_bytes * side * side > scratch) side /= 2;
  return side;
}

/// The rows of a filter's tile, when a thread has `registers` for the sums of one column. More rows share one halo.
constexpr int filter_tile_rows(Index word_bytes, int registers) { return word_bytes > 4 ? registers / 2 : registers; }

/// The cells loaded along one axis for a tile of `extent` outputs, when the filter is taken `block` taps at a time.
constexpr Index filter_tile_span(Index extent, Index taps, Index block) {
  return ceil_div(taps, block) * (extent - 1) + taps;
}

} // namespace cobble::detail
