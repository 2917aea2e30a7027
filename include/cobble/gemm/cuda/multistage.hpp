#pragma once

// The multistage CUDA kernel for what the tensor cores cannot read as it is: floats in full precision, and complex
// numbers. It takes any strides.

#include <cobble/gemm/cuda/complex_sums.hpp>
#include <cobble/gemm/cuda/mainloop.hpp>
#include <cobble/gemm/cuda/slices.hpp>
#include <cobble/gemm/cuda/thread_sums.hpp>
#include <cobble/gemm/operands.hpp>
#include <cobble/gemm/split_k.hpp>

namespace cobble::detail {

/// Speeds were measured on Hopper, but for the second tile's with no wide copies, which is estimated from the third's.
template <bool AnyWide> struct CudaFloatTiles {
  static constexpr model::GemmTile tiles[] = {
      {128, 256, 16, 8, 16, 3, 1, AnyWide ? 108 : 104}, {64, 128, 16, 8, 8, 3, 3, AnyWide ? 101 : 90},
      {64, 64, 16, 8, 4, 3, 4, AnyWide ? 82 : 74},      {128, 32, 16, 8, 4, 3, 4, AnyWide ? 68 : 63},
      {32, 128, 16, 4, 8, 3, 4, AnyWide ? 68 : 63},     {32, 32, 16, 4, 4, 3, 12, AnyWide ? 50 : 44}};
};

template <class Real> struct CudaComplexTiles {
  static constexpr model::GemmTile tiles[] = {
      {64, 64, 8, 8, 4, 4, 3, 26}, {32, 32, 16, 4, 2, 3, 6, 22.5}, {16, 16, 16, 2, 2, 3, 12, 14.5}};
};

/// A warp's block is 8 x 4 times a thread's sums.
template <> struct CudaComplexTiles<double> {
  static constexpr model::GemmTile tiles[] = {
      {64, 64, 8, 4, 8, 4, 2, 29}, {32, 32, 8, 2, 8, 3, 6, 25}, {64, 16, 16, 2, 4, 3, 3, 25}};
};

template <class Params, class Table, std::size_t Entry, bool WideA, bool WideB> struct MultistageGemm {
  using T = typename Params::Total;
  static constexpr model::GemmTile shape = Table::tiles[Entry];
  static constexpr int depth = shape.depth;
  static constexpr int stages = shape.stages;
  static constexpr int threads = shape.threads();
  static constexpr int teams_per_unit = shape.teams_per_unit;
  static constexpr bool starts_early = Params::has_no_users_data;

  // A wide copy to a row that does not start on a sector fetches each sector twice.
  static constexpr int narrow_padding = is_complex<T> ? 2 : 4;
  using TileA = Tile<T, depth, shape.rows, WideA ? 8 : narrow_padding>;
  using TileB = Tile<T, depth, shape.cols, WideB ? 8 : narrow_padding>;
  using SlicesOfA = std::conditional_t<WideA, WideSlices<TileA, threads>, NarrowSlices<TileA, threads>>;
  using SlicesOfB = std::conditional_t<WideB, WideSlices<TileB, threads>, NarrowSlices<TileB, threads>>;
  using Sums = std::conditional_t<sizeof(T) == 16, ComplexFragmentSums<shape.rows, shape.cols, 8 * shape.thread_rows>,
                                  ThreadSums<T, shape.rows, shape.cols, shape.thread_rows, shape.thread_cols>>;
  static constexpr int steps = depth / Sums::step_depth;
  static constexpr int stage_bytes = TileA::bytes + TileB::bytes;
  static constexpr Index scratch = stages * stage_bytes;
  static_assert(Sums::outgoing_bytes <= scratch);

  __device__ static TileA tile_of_a(std::byte* stage) { return TileA(reinterpret_cast<T*>(stage)); }
  __device__ static TileB tile_of_b(std::byte* stage) { return TileB(reinterpret_cast<T*>(stage + TileA::bytes)); }

  __device__ void operator()(const Team<Kokkos::Cuda>& team) const {
    const WorkTile work = params.scheduler(team.index());
    std::byte* const pipeline = team.scratch<std::byte>(scratch);
    SlicesOfA a(params.columns_of_a(work), work.top, team.rank());
    SlicesOfB b(params.rows_of_b(work), work.left, team.rank());
    Sums sums(team.rank());
    int uncopied = static_cast<int>(work.depth);
    for_each_step<stages, steps, stage_bytes>(
        team, pipeline, (uncopied + depth - 1) / depth,
        [&](std::byte* stage, int step) {
          copy_share<SlicesOfA::parts, steps>(step, [&](int part) { a.copy(part, tile_of_a(stage), uncopied); });
          copy_share<SlicesOfB::parts, steps>(step, [&](int part) { b.copy(part, tile_of_b(stage), uncopied); });
        },
        [&] { uncopied -= depth; },
        [&](std::byte* stage, int step) { return sums.read(tile_of_a(stage), tile_of_b(stage), step); },
        [&](const typename Sums::Factors& factors, int /*step*/) { sums.add(params.ring, factors); });
    sums.write(team, pipeline, params, work);
  }

  Params params;
};

template <class Table, bool WideA, bool WideB, class Params>
void run_multistage_tiles(const Call& call, const Kokkos::Cuda& exec, const Params& params, const char* reason,
                          const char* remark) {
  with_plan<Table>(exec, params, [&]<std::size_t Entry>(const Params& cut) {
    using Kernel = MultistageGemm<Params, Table, Entry, WideA, WideB>;
    run_gemm(call, exec, {"cobble::gemm::cuda", reason, remark}, Kernel::shape,
             {.teams = cut.scheduler.count(), .scratch = Kernel::scratch}, Kernel{cut});
  });
}

template <class Params>
void gemm_of_floats(const Call& call, const Kokkos::Cuda& exec, const Params& params, const char* remark) {
  constexpr const char* reasons[] = {"float; the layouts allow no wide copies", "float; wide copies of one operand",
                                     "float; wide copies of both operands"};
  with_flags(has_wide_rows(flipped(params.a)), has_wide_rows(params.b), [&]<bool WideA, bool WideB>() {
    using Table = CudaFloatTiles<(WideA || WideB)>;
    run_multistage_tiles<Table, WideA, WideB>(call, exec, params, reasons[int{WideA} + int{WideB}], remark);
  });
}

template <class Params>
void gemm_of_complex(const Call& call, const Kokkos::Cuda& exec, const Params& params, const char* remark) {
  using Table = CudaComplexTiles<typename Params::Total::value_type>;
  // The thin tile of doubles has few columns, so a product with few rows is transposed.
  const bool turns = sizeof(typename Params::Total) == 16 && params.m() < params.n() && params.m() <= 16;
  run_multistage_tiles<Table, false, false>(call, exec, params.transposed_if(turns), "complex", remark);
}

} // namespace cobble::detail
