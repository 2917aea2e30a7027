#pragma once

// The CUDA kernel for float: a ring of slices in shared memory filled by cp.async, and factors that are
// read into registers one step ahead of the multiply-adds.

#include <cobble/gemm/cuda/slices.hpp>
#include <cobble/gemm/portable.hpp>

namespace cobble::detail {

struct CudaFloatTiles {
  static constexpr model::GemmTile tiles[] = {{128, 256, 16, 8, 16, 3}, {128, 128, 16, 8, 8, 3}, {64, 64, 16, 8, 4, 3}};
};

template <class Table, std::size_t Entry, template <class, int> class SlicesOfA, template <class, int> class SlicesOfB>
struct CudaFloatGemm {
  static constexpr model::GemmTile shape = Table::tiles[Entry];
  static constexpr int rows = shape.rows;
  static constexpr int cols = shape.cols;
  static constexpr int depth = shape.depth;
  static constexpr int stages = shape.stages;
  static constexpr int threads = shape.threads();
  static constexpr int teams_per_unit = (shape.thread_rows * shape.thread_cols > 64 ? 256 : 512) / threads;

  using TileA = Tile<float, depth, rows, 4>;
  using TileB = Tile<float, depth, cols, 4>;
  using Sums = RegisterTile<float, rows, cols, shape.thread_rows, shape.thread_cols, 4>;
  static constexpr int stage_words = (TileA::bytes + TileB::bytes) / 4;
  static constexpr Index scratch = stages * stage_words * 4;

  struct Stage {
    __device__ explicit Stage(float* memory) : a(memory), b(memory + TileA::bytes / 4) {}
    TileA a;
    TileB b;
  };

  /// The copies of a slice, spread over the steps of k so that they hide among the multiply-adds.
  template <class Slices, class Tile>
  __device__ __forceinline__ static void copy_share(Slices& slices, int step, const Tile& tile, int present) {
    COBBLE_UNROLL
    for (int part = 0; part < Slices::parts; ++part)
      if (part * (depth - 1) / Slices::parts == step) slices.copy(part, tile, present);
  }

  __device__ void operator()(const Team<Kokkos::Cuda>& team) const {
    Index top = 0;
    Index left = 0;
    job.template corner<rows, cols>(team.index(), top, left);
    float* const ring = team.scratch<float>(stages * stage_words);
    SlicesOfA<TileA, threads> a(flipped(job.a), top, team.rank());
    SlicesOfB<TileB, threads> b(job.b, left, team.rank());
    int uncopied = static_cast<int>(job.k());

    COBBLE_UNROLL
    for (int stage = 0; stage < stages - 1; ++stage, uncopied -= depth) {
      const Stage filling(ring + stage * stage_words);
      COBBLE_UNROLL
      for (int k = 0; k < depth; ++k) {
        copy_share(a, k, filling.a, uncopied);
        copy_share(b, k, filling.b, uncopied);
      }
      commit_copies();
    }
    wait_for_copies<stages - 2>();
    team.barrier();

    Sums sums(team.rank());
    int read_at = 0;
    int fill_at = (stages - 1) * stage_words;
    typename Sums::Factors factors[2];
    factors[0] = sums.read(Stage(ring).a, Stage(ring).b, 0);
    COBBLE_KEEP_ROLLED
    for (; uncopied > -(stages - 1) * depth; uncopied -= depth) {
      const Stage filling(ring + fill_at);
      COBBLE_UNROLL
      for (int k = 0; k < depth; ++k) {
        if (k == depth - 1) {
          // The last factors of this slice are in registers, so its stage is the next to be filled.
          commit_copies();
          wait_for_copies<stages - 2>();
          team.barrier();
          fill_at = read_at;
          read_at = read_at == (stages - 1) * stage_words ? 0 : read_at + stage_words;
        }
        const Stage reading(ring + read_at);
        factors[(k + 1) % 2] = sums.read(reading.a, reading.b, (k + 1) % depth);
        copy_share(a, k, filling.a, uncopied);
        copy_share(b, k, filling.b, uncopied);
        sums.add(factors[k % 2]);
      }
    }
    wait_for_copies<0>();
    sums.write(job.c, top, left);
  }

  GemmJob<float> job;
};

template <class Table, std::size_t Entry, template <class, int> class SlicesOfA, template <class, int> class SlicesOfB>
void run_float_gemm(const Call& call, const Kokkos::Cuda& exec, const GemmJob<float>& job, const char* reason) {
  using Kernel = CudaFloatGemm<Table, Entry, SlicesOfA, SlicesOfB>;
  run(call, exec, job.choice("cobble::gemm::cuda", reason, Kernel::shape),
      {.teams = job.tiles(Kernel::shape), .scratch = Kernel::scratch}, Kernel{job});
}

template <std::same_as<float> T, class Table = CudaFloatTiles>
void gemm_tuned(const Call& call, const Kokkos::Cuda& exec, const GemmJob<T>& job) {
  if (job.k() == 0 || job.k() >> 30 != 0)
    return gemm_portably(call, exec, job, "the CUDA kernel takes k from 1 to 2^30");
  with_chosen_tile<Table>(exec, job, [&]<std::size_t Entry>() {
    const bool wide_a = has_wide_rows(flipped(job.a));
    const bool wide_b = has_wide_rows(job.b);
    if (wide_a && wide_b)
      return run_float_gemm<Table, Entry, WideSlices, WideSlices>(call, exec, job,
                                                                  "float; wide copies of both operands");
    if (wide_a)
      return run_float_gemm<Table, Entry, WideSlices, NarrowSlices>(call, exec, job,
                                                                    "float; wide copies of one operand");
    if (wide_b)
      return run_float_gemm<Table, Entry, NarrowSlices, WideSlices>(call, exec, job,
                                                                    "float; wide copies of one operand");
    run_float_gemm<Table, Entry, NarrowSlices, NarrowSlices>(call, exec, job,
                                                             "float; the layouts allow no wide copies");
  });
}

} // namespace cobble::detail
