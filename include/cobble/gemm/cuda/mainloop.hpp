#pragma once

#include <cobble/backend/cuda/memory.hpp>
#include <cobble/team/team.hpp>

namespace cobble::detail {

/// The main loop of the kernels that fill shared memory by cp.async: a pipeline of Stages slices, each of Steps steps.
/// `copy(stage, step)` starts a share of the next slice's copies, which so hide among the arithmetic, and
/// `advance()` ends the slice. `read(stage, step)` gives the factors, one step before `multiply(factors, step)` takes
/// them. All threads call it, and it ends with the stages free.
template <int Stages, int Steps, int StageBytes, class Copy, class Advance, class Read, class Multiply>
__device__ __forceinline__ void for_each_step(const Team<Kokkos::Cuda>& team, std::byte* pipeline, int slices,
                                              Copy copy, Advance advance, Read read, Multiply multiply) {
  static_assert(Steps % 2 == 0);
  COBBLE_UNROLL
  for (int stage = 0; stage < Stages - 1; ++stage) {
    COBBLE_UNROLL
    for (int step = 0; step < Steps - 1; ++step) copy(pipeline + stage * StageBytes, step);
    advance();
    commit_copies();
  }
  wait_for_copies<Stages - 2>();
  team.barrier();

  int read_at = 0;
  int fill_at = (Stages - 1) * StageBytes;
  decltype(read(pipeline, 0)) factors[2];
  factors[0] = read(pipeline, 0);
  COBBLE_KEEP_ROLLED
  for (; slices > 0; --slices) {
    COBBLE_UNROLL
    for (int step = 0; step < Steps; ++step) {
      if (step == Steps - 1) {
        // The last factors of this slice are in registers, so its stage is the next to be filled.
        advance();
        commit_copies();
        wait_for_copies<Stages - 2>();
        team.barrier();
        fill_at = read_at;
        read_at = read_at == (Stages - 1) * StageBytes ? 0 : read_at + StageBytes;
      }
      factors[(step + 1) % 2] = read(pipeline + read_at, (step + 1) % Steps);
      if (step < Steps - 1) copy(pipeline + fill_at, step);
      multiply(factors[step % 2], step);
    }
  }
  wait_for_copies<0>();
  team.barrier();
}

/// Calls `copy(part)` for those of a slice's Parts copies that fall to `step`.
template <int Parts, int Steps, class Copy> __device__ __forceinline__ void copy_share(int step, Copy copy) {
  COBBLE_UNROLL
  for (int part = 0; part < Parts; ++part)
    if (part * (Steps - 1) / Parts == step) copy(part);
}

} // namespace cobble::detail
