#pragma once

// A thread's sums over a sliding window in scratch: each cell that it reads serves all the sums that have a tap on it.

#include <cobble/backend/pack.hpp>

namespace cobble::detail {

/// `weights` must start a pack.
template <class Exec, class T, int Taps> class TapsInRegisters {
  static constexpr int width = smaller(pack_width<Exec, T>, 4);

public:
  KOKKOS_FORCEINLINE_FUNCTION explicit TapsInRegisters(const T* weights) {
    COBBLE_UNROLL
    for (int tap = 0; tap < Taps; tap += width) taps_[tap / width] = load_pack<width>(weights + tap);
  }

  /// For a window whose cells are Pitch apart.
  template <int Pitch, int Run> KOKKOS_FORCEINLINE_FUNCTION void add_down(const T* column, T (&sums)[Run]) const {
    COBBLE_UNROLL
    for (int i = 0; i < Run + Taps - 1; ++i) add_cell(i, column[i * Pitch], sums);
  }

  /// For one whose packs start at `pack_at(i)`.
  template <class PackAt, int Run> KOKKOS_FORCEINLINE_FUNCTION void add_along(PackAt pack_at, T (&sums)[Run]) const {
    COBBLE_UNROLL
    for (int first = 0; first < Run + Taps - 1; first += width) {
      const Pack<T, width> cells = load_pack<width>(pack_at(first));
      COBBLE_UNROLL
      for (int i = 0; i < width; ++i) add_cell(first + i, cells[i], sums);
    }
  }

private:
  template <int Run> KOKKOS_FORCEINLINE_FUNCTION void add_cell(int i, const T cell, T (&sums)[Run]) const {
    COBBLE_UNROLL
    for (int tap = 0; tap < Taps; ++tap)
      if (i >= tap && i - tap < Run) sums[i - tap] += taps_[tap / width][tap % width] * cell;
  }

  Pack<T, width> taps_[(Taps + width - 1) / width];
};

} // namespace cobble::detail
