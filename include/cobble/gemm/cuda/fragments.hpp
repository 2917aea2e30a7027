#pragma once

#include <cobble/gemm/output.hpp>
#include <cobble/team/tile.hpp>

namespace cobble::detail {

/// The scratch through which a warp's sums go to C, which turns the tensor cores' order into rows.
template <class Total, int Cols = 32> using OutgoingFragments = Tile<Total, 16, smaller(Cols, 32), 8>;

/// Writes a warp's Rows x Cols sums, which are fragments of 16 x 8 in row-major order. The loop stays rolled, so that
/// a kernel holds the code that finishes sums only once.
template <int Rows, int Cols, class Total, class Output>
__device__ __forceinline__ void write_fragments(const Team<Kokkos::Cuda>& team, const Total (&sums)[Rows * Cols / 32],
                                                std::byte* scratch, const Output& out, const WorkTile& work, Index top,
                                                Index left) {
  using Outgoing = OutgoingFragments<Total, Cols>;
  constexpr int across = Cols / Outgoing::cols;
  constexpr int turns = Rows / Outgoing::rows * across;
  constexpr int pairs = Outgoing::rows * Outgoing::cols / 64;
  const Outgoing outgoing(reinterpret_cast<Total*>(scratch));
  COBBLE_KEEP_ROLLED
  for (int turn = 0; turn < turns; ++turn) {
    COBBLE_UNROLL
    for (int i = 0; i < turns; ++i) {
      if (i != turn) continue;
      COBBLE_UNROLL
      for (int pair = 0; pair < pairs; ++pair)
        store_pack(Pack<Total, 2>{sums[2 * (i * pairs + pair)], sums[2 * (i * pairs + pair) + 1]},
                   &outgoing(team.lane() / 4 + pair % 2 * 8, pair / 2 * 8 + team.lane() % 4 * 2));
    }
    team.lane_barrier();
    out.template write_tile<32>(work, outgoing, top + turn / across * Outgoing::rows,
                                left + turn % across * Outgoing::cols, 1, team.lane());
    team.lane_barrier();
  }
}

} // namespace cobble::detail
