#pragma once

// Fused steps in rank 3 for GPUs with much shared memory. Registers can keep a patch's surroundings for two steps,
// but the patch alone for four.

#include <cobble/stencil/step/streaming.hpp>

namespace cobble::detail {

/// For radius 1. Each step has a ring of three planes in scratch. Every neighbour is read from there, and the
/// compiler drops the reads of those that the functor ignores.
template <class Exec, class Params, StreamingShape Shape> class PlanesInScratch {
  using T = typename Params::Cells;
  using Cells = Patch<T, Shape.rows, Shape.cols>;
  using Surroundings = Patch<T, Shape.rows + 2, Shape.cols + 2>;
  static constexpr int lanes = Team<Exec>::lanes;
  static constexpr int patch_cells = Shape.rows * Shape.cols;
  static constexpr int plane_cells = Shape.threads * patch_cells;
  static constexpr int all_cells = Shape.depth * 3 * plane_cells;

public:
  static constexpr const char* kernel = "cobble::stencil::cuda";
  static constexpr Index scratch = scratch_bytes<T>(all_cells);

  KOKKOS_FORCEINLINE_FUNCTION explicit PlanesInScratch(const Team<Exec>& team)
      : rings_(team.template scratch<T>(all_cells)) {
    for (int i = team.rank(); i < all_cells; i += Shape.threads) rings_[i] = T{};
    team.barrier();
  }

  /// As PlanesInRegisters::push. `lap` counts the planes modulo 3.
  KOKKOS_FORCEINLINE_FUNCTION auto push(const Team<Exec>& team, int step, int lap, const Cells& cells) {
    const auto plane = [&](int age) { return rings_ + (3 * step + (lap + 3 - age) % 3) * plane_cells; };
    auto& kept = kept_[step];
    Kokkos::Array<Surroundings, 3> planes;
    // The older planes are read before the barrier, so that a star's arithmetic need not wait for it.
    // The first step rereads its own oldest cells too, as registers are a few short.
    planes[0] = surrounded(team, kept[0], plane(2), step == 0);
    planes[1] = surrounded(team, kept[1], plane(1));
    COBBLE_UNROLL
    for (int n = 0; n < patch_cells; ++n)
      plane(0)[n * Shape.threads + team.rank()] = cells.at[n / Shape.cols][n % Shape.cols];
    team.barrier();
    planes[2] = surrounded(team, cells, plane(0));
    kept[0] = kept[1];
    kept[1] = cells;
    return planes;
  }

private:
  /// Like cells of neighbouring threads are neighbours in a plane, so that no access has bank conflicts. The tile's
  /// edges wrap, which spoils only its halo.
  KOKKOS_FORCEINLINE_FUNCTION static Surroundings surrounded(const Team<Exec>& team, const Cells& cells, const T* plane,
                                                             bool reread = false) {
    constexpr int rows = Shape.rows;
    constexpr int cols = Shape.cols;
    Surroundings wider;
    COBBLE_UNROLL
    for (int n = 0; n < (rows + 2) * (cols + 2); ++n) {
      const int y = n / (cols + 2) + rows - 1; // Counted from the patch above, and the one to the left.
      const int x = n % (cols + 2) + cols - 1;
      const int group = (team.group() + y / rows - 1) & (Shape.threads / lanes - 1);
      const int lane = (team.lane() + x / cols - 1) & (lanes - 1);
      const T* const owner = plane + group * lanes + lane;
      wider.at[n / (cols + 2)][n % (cols + 2)] = !reread && y / rows == 1 && x / cols == 1
                                                     ? cells.at[y % rows][x % cols]
                                                     : owner[(y % rows * cols + x % cols) * Shape.threads];
    }
    return wider;
  }

  Cells kept_[Shape.depth][2] = {};
  T* rings_;
};

/// Measured on Hopper. A tile has 32 rows of 512 bytes.
constexpr StreamingShape deep_shape(int cell_bytes) {
  return {.rows = 2, .cols = 16 / cell_bytes, .threads = 512, .depth = 4, .ahead = 2, .teams_per_unit = 1, .waves = 6};
}

template <class Params>
concept SuitsDeepStreaming =
    Params::rank == 3 && Params::radius == 1 && Params::inputs == 1 &&
    std::is_arithmetic_v<typename Params::template Cell<0>> && (Params::in_bytes == 4 || Params::in_bytes == 8);

/// The steps in a pass, or 0 if the tiles do not fit the device and its registers, or are too few to fill it.
template <SuitsDeepStreaming Params> int tuned_steps(const Kokkos::Cuda& exec, const Params& params) {
  using Kernel =
      StreamingStencil<Kokkos::Cuda, Params, deep_shape(sizeof(typename Params::Cells)), false, PlanesInScratch>;
  const model::Device& device = Traits<Kokkos::Cuda>::device(exec);
  const Index tiles = ceil_div(params.extent(0), Kernel::least_length) * (params.extent(1) / Kernel::useful_rows) *
                      (params.extent(2) / Kernel::useful_cols);
  const bool fits = Kernel::Kept::scratch <= device.scratch_per_team && keeps_to_registers<Kernel>(exec);
  return fits && tiles >= device.units ? Kernel::depth : 0;
}

template <SuitsDeepStreaming Params>
Declined step_tuned(const Call& call, const Kokkos::Cuda& exec, const Params& params) {
  step_by_streaming<deep_shape(sizeof(typename Params::Cells)), false, PlanesInScratch>(call, exec, params);
  return nullptr;
}

} // namespace cobble::detail
