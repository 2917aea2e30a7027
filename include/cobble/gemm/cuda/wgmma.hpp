#pragma once

// A persistent, warp-specialised GEMM for sm_90a. In each team one thread keeps a TMA pipeline full, also while the
// last work tile is written, and each other warpgroup multiplies 64 rows. The teams of a cluster have the same columns,
// so each copies its share of B to all.

#include <cobble/backend/cuda/tma.hpp>
#include <cobble/backend/cuda/wgmma.hpp>
#include <cobble/gemm/cuda/mma.hpp>

namespace cobble::detail {

/// Speeds were measured on Hopper. Small tiles lose the most where rows do not start on cache lines.
template <class Format> struct WgmmaTiles {
  static constexpr int depth = Format::depth;
  static constexpr model::GemmTile tiles[] = {{256, 256, depth, 2, 64, 4, 1, 27.0 * depth, 2},
                                              {256, 192, depth, 2, 48, 4, 1, 26.0 * depth, 2},
                                              {128, 128, depth, 2, 32, 6, 1, 20.0 * depth, 1, 24.0 * depth},
                                              {128, 128, depth, 2, 32, 4, 2, 15.0 * depth, 2},
                                              {128, 64, depth, 2, 16, 4, 2, 11.0 * depth},
                                              {64, 64, depth, 2, 16, 6, 2, 8.5 * depth}};
};

template <> struct WgmmaTiles<SplitFormat> {
  static constexpr model::GemmTile tiles[] = {{256, 128, 32, 2, 32, 6, 1, 700, 2}, {64, 64, 32, 2, 16, 6, 2, 320}};
};

/// TMA moves squares of this many lines of 128 bytes.
inline constexpr int box_lines = 64;
inline constexpr int box_bytes = box_lines * line_bytes;

/// TMA takes several times longer to fill a line outside the operand than to copy one. So boxes that lie outside are
/// left out, and a short operand has short boxes. What the scratch holds in their place reaches no element of C.
template <bool Across> KOKKOS_FUNCTION int lines_in_box(Index extent) {
  return Across ? box_lines : static_cast<int>(smaller<Index>(extent, box_lines));
}
KOKKOS_INLINE_FUNCTION int boxes_inside(Index left, int tile_extent) {
  return (static_cast<int>(clamped<Index>(left, 0, tile_extent)) + box_lines - 1) / box_lines;
}

template <class Params>
inline constexpr bool may_store_boxes =
    sizeof(typename decltype(Params::out)::Element) == 2 && std::same_as<typename Params::Total, float>;

/// A place in a pipeline, and the parity of the lap.
template <int Stages> struct PipelineState {
  __device__ __forceinline__ void advance() {
    if (++stage < Stages) return;
    stage = 0;
    lap ^= 1;
  }

  int stage = 0;
  int lap = 0;
};

template <class Format, class Params, class Table, std::size_t Entry, bool AcrossA, bool AcrossB> struct WgmmaGemm {
  using C = typename decltype(Params::out)::Element;
  using Total = typename Params::Total;
  static constexpr model::GemmTile shape = Table::tiles[Entry];
  static constexpr int cluster = shape.cluster;
  static constexpr int rows = shape.rows / cluster;
  static constexpr int cols = shape.cols;
  static constexpr int depth = shape.depth;
  static constexpr int stages = shape.stages;
  static constexpr int summing_warps = rows / 16;
  static constexpr int threads = 32 * (summing_warps + 1);
  static constexpr int teams_per_unit = shape.teams_per_unit;
  static constexpr bool starts_early = Params::has_no_users_data;
  static constexpr bool awaits_last_kernel = true;
  static constexpr int stage_bytes = (rows + cols) * line_bytes;
  static constexpr int store_bytes = 16 * line_bytes;

  /// The swizzle takes its pattern from the address.
  struct alignas(8 * line_bytes) Shared {
    std::byte pipeline[stages][stage_bytes];
    std::byte outgoing[summing_warps][2 * store_bytes];
    ScratchBarrier full[stages];
    ScratchBarrier empty[stages];
  };
  static constexpr Index scratch = scratch_bytes<Shared>(1);

  __device__ void operator()(const Team<Kokkos::Cuda>& team) const {
    Shared& shared = whole_scratch_as<Shared>();
    if (team.rank() == threads - 1) {
      a.prefetch();
      b.prefetch();
    }
    if (team.rank() < stages) {
      shared.full[team.rank()].initialise(1);
      shared.empty[team.rank()].initialise(summing_warps * cluster);
    }
    publish_barriers<cluster>();
    await_last_kernel();
    // By a shuffle, so that the compiler knows it to be the same in all lanes.
    const int warp = team.shuffle(team.group(), 0);
    if (warp < summing_warps) {
      consume(team, shared, warp);
    } else if (team.lane() == 0) {
      produce(team, shared);
    }
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_work_tile(const Team<Kokkos::Cuda>& team, Visit visit) const {
    for (Index number = team.index() / cluster; number < params.scheduler.count(); number += team.count() / cluster) {
      WorkTile work = params.scheduler(number);
      work.top += team.index() % cluster * rows;
      visit(work);
    }
  }

  __device__ __forceinline__ void produce(const Team<Kokkos::Cuda>& team, Shared& shared) const {
    PipelineState<stages> at;
    for_each_work_tile(team, [&](const WorkTile& work) {
      const int batch_of_a = params.a.step == 0 ? 0 : static_cast<int>(work.batch);
      const int batch_of_b = params.b.step == 0 ? 0 : static_cast<int>(work.batch);
      const int boxes_of_a = boxes_inside(params.m() - work.top, rows);
      const int boxes_of_b = boxes_inside(params.n() - work.left, cols);
      const int bytes =
          (boxes_of_a * lines_in_box<AcrossA>(params.m()) + boxes_of_b * lines_in_box<AcrossB>(params.n())) *
          line_bytes;
      for (auto k = static_cast<int>(work.first_k); k < work.first_k + work.depth; k += depth, at.advance()) {
        std::byte* const stage = shared.pipeline[at.stage];
        ScratchBarrier& landed = shared.full[at.stage];
        shared.empty[at.stage].wait(at.lap ^ 1);
        landed.arrive_expecting(bytes);
        COBBLE_UNROLL
        for (int box = 0; box < rows / box_lines && box < boxes_of_a; ++box) {
          const int i = static_cast<int>(work.top) + box * box_lines;
          a.load<1>(batch_of_a, AcrossA ? k : i, AcrossA ? i : k, stage + box * box_bytes, landed, streams_a);
        }
        for (int box = static_cast<int>(team.index() % cluster); box < boxes_of_b; box += cluster) {
          const int j = static_cast<int>(work.left) + box * box_lines;
          b.load<cluster>(batch_of_b, AcrossB ? k : j, AcrossB ? j : k, stage + rows * line_bytes + box * box_bytes,
                          landed, streams_b);
        }
      }
    });
    // A team's barriers must not vanish before the cluster's other teams have last arrived at them.
    if constexpr (cluster > 1) {
      for (int stage = 0; stage < stages; ++stage, at.advance()) shared.empty[at.stage].wait(at.lap ^ 1);
    }
  }

  /// Starts to multiply one slice.
  __device__ __forceinline__ static void multiply(const std::byte* stage, int warp, Total (&sums)[cols / 2], bool add) {
    constexpr auto step_of = [](bool across) { return (across ? 16 * line_bytes : line_bytes / line_steps) / 16; };
    const std::uint64_t of_a = describe_factors(stage + warp / 4 * box_bytes, box_bytes);
    const std::uint64_t of_b = describe_factors(stage + rows * line_bytes, box_bytes);
    COBBLE_UNROLL
    for (int step = 0; step < line_steps; ++step) {
      if (step == 0 || Format::kind(step) != Format::kind(step - 1)) begin_wgmmas();
      wgmma<cols, AcrossA, AcrossB>(Format::kind(step), sums, of_a + step * step_of(AcrossA),
                                    of_b + step * step_of(AcrossB), add || step > 0);
    }
    commit_wgmmas();
  }

  __device__ __forceinline__ void consume(const Team<Kokkos::Cuda>& team, Shared& shared, int warp) const {
    const auto release = [&](int stage) {
      if (team.lane() < cluster) shared.empty[stage].arrive_in(team.lane());
    };
    PipelineState<stages> at;
    int stores = 0;
    for_each_work_tile(team, [&](const WorkTile& work) {
      const int slices = (static_cast<int>(work.depth) + depth - 1) / depth;
      Total sums[cols / 2] = {};
      [[maybe_unused]] Total of_line[cols / 2] = {};
      int last_stage = 0;
      COBBLE_KEEP_ROLLED
      for (int slice = 0; slice < slices; ++slice, at.advance()) {
        shared.full[at.stage].wait(at.lap);
        if constexpr (Format::adds_outside) {
          multiply(shared.pipeline[at.stage], warp, of_line, false);
          wait_for_wgmmas<0>(of_line);
          release(at.stage);
          COBBLE_UNROLL
          for (int i = 0; i < cols / 2; ++i) sums[i] += of_line[i];
        } else {
          multiply(shared.pipeline[at.stage], warp, sums, true);
          wait_for_wgmmas<1>(sums);
          if (slice > 0) release(last_stage);
          last_stage = at.stage;
        }
      }
      if constexpr (!Format::adds_outside) {
        wait_for_wgmmas<0>(sums);
        release(last_stage);
      }
      const Index top = work.top + 16 * warp;
      if constexpr (may_store_boxes<Params>) {
        if (stores_boxes) return store_boxes(team, sums, shared.outgoing[warp], stores, work, top);
      }
      write_fragments<16, cols>(team, sums, shared.outgoing[warp], params.out, work, top, work.left);
    });
    wait_for_stores<0>();
  }

  /// Finishes a warp's sums in registers and leaves them to TMA, 64 columns at a time through two
  /// buffers, so that the warp can go on to its next work tile.
  __device__ __forceinline__ void store_boxes(const Team<Kokkos::Cuda>& team, const float (&sums)[cols / 2],
                                              std::byte* buffers, int& stores, const WorkTile& work, Index top) const {
    using Box = Swizzle<2, 16, 64>;
    const auto finished = [&](int number) {
      [[maybe_unused]] const Index i = top + team.lane() / 4 + number / 2 % 2 * 8;
      [[maybe_unused]] const Index j = work.left + team.lane() % 4 * 2 + number / 4 * 8 + number % 2;
      if constexpr (std::same_as<decltype(params.out.finish), Scale<float>>) {
        return C(params.out.finish.alpha * sums[number]);
      } else {
        return i < params.m() && j < params.n() ? params.out.finish(sums[number], C{}, work.batch, i, j) : C{};
      }
    };
    const Place start{team.lane() % 16, team.lane() / 16 * 8};
    COBBLE_UNROLL
    for (int box = 0; box < cols / Box::line_cols; ++box) {
      std::byte* const buffer = buffers + stores++ % 2 * store_bytes;
      wait_for_stores<1>();
      team.lane_barrier();
      COBBLE_UNROLL
      for (int square = 0; square < Box::line_cols / 16; ++square) {
        Pack<C, 8> values;
        COBBLE_UNROLL
        for (int i = 0; i < 8; ++i) values[i] = finished(32 * box + 8 * square + i);
        store_blocks(with_bits_of<Pack<std::uint32_t, 4>>(values), buffer + Box::offset(start, {0, 16 * square}));
      }
      fence_async_proxy();
      team.lane_barrier();
      if (team.lane() == 0)
        c.store(buffer, static_cast<int>(work.batch), static_cast<int>(top),
                static_cast<int>(work.left) + box * Box::line_cols);
    }
  }

  TensorMap a;
  TensorMap b;
  TensorMap c;
  Params params;
  bool stores_boxes;
  bool streams_a; ///< Whether it is read once, and is too large to stay in the last cache.
  bool streams_b;
};

template <class T> TensorMap mapped(const Matrices<T>& matrices, Index batches, int lines) {
  const Matrix<T> first = runs_along_rows(matrices) ? matrices.first : flipped(matrices.first);
  return TensorMap(first, matrices.step == 0 ? 1 : batches, matrices.step, lines);
}

/// The operands must have wide lines, and all extents must be below 2^30.
template <class Format, class Table, bool AcrossA, bool AcrossB, class Params>
void run_wgmma_tiles(const Call& call, const Kokkos::Cuda& exec, const Params& params, const char* reason) {
  // The driver needs a current context, which a new host thread lacks.
  CudaRuntime::check(call.name, cudaSetDevice(exec.cuda_device()));
  const TensorMap a = mapped(params.a, params.batches, lines_in_box<AcrossA>(params.m()));
  const TensorMap b = mapped(flipped(params.b), params.batches, lines_in_box<AcrossB>(params.n()));
  with_plan<Table>(exec, params, [&]<std::size_t Entry>(const Params& cut) {
    TensorMap c;
    bool stores_boxes = false;
    if constexpr (may_store_boxes<Params>) {
      stores_boxes = cut.scheduler.splits() == 1 && !params.out.finish.reads_c() && has_wide_rows(params.out.c);
      if (stores_boxes) c = mapped(params.out.c, params.batches, 16);
    }
    using Kernel = WgmmaGemm<Format, Params, Table, Entry, AcrossA, AcrossB>;
    const model::Device& device = Traits<Kokkos::Cuda>::device(exec);
    const Index clusters = device.units * Kernel::teams_per_unit / Kernel::cluster;
    const auto streams = [&](const auto& operand, bool has_one_reader) {
      return has_one_reader && (operand.step != 0 || params.batches == 1) &&
             bytes_in<typename Params::Factor>(params.batches * operand.first.size()) > real(device.last_cache);
    };
    run_gemm(call, exec, {"cobble::gemm::wgmma", reason}, Kernel::shape,
             {.teams = std::min(clusters, cut.scheduler.count()) * Kernel::cluster, .scratch = Kernel::scratch},
             Kernel{a, b, c, cut, stores_boxes, streams(params.a, params.n() <= Kernel::cols),
                    streams(params.b, params.m() <= Kernel::rows)});
  });
}

template <class Format, class Params>
void gemm_by_wgmma(const Call& call, const Kokkos::Cuda& exec, const Params& params, const char* reason) {
  with_line_directions<Format>(params, [&]<bool AcrossA, bool AcrossB>() {
    run_wgmma_tiles<Format, WgmmaTiles<Format>, AcrossA, AcrossB>(call, exec, params, reason);
  });
}

} // namespace cobble::detail
