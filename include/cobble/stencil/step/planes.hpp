#pragma once

// How a thread of the streaming kernel keeps the last planes of every fused step. It gets its neighbours along x by
// shuffles, and in rank 3 those along y through scratch.

#include <cobble/stencil/step/params.hpp>
#include <cobble/team/patch.hpp>

namespace cobble::detail {

struct StreamingShape {
  int rows = 1; ///< Of one thread's patch.
  int cols = 1;
  int threads = 1;
  int depth = 1; ///< The steps that are fused.
  int ahead = 1; ///< How many planes early the last cache is asked for one.
  int teams_per_unit = 1;
  int waves = 20; ///< Of teams. More even out the end, but each segment of z starts with a halo of planes.
};

/// A patch with the RadiusY rows and RadiusX columns around it, from the neighbouring lane groups and lanes. At the
/// tile's edge those hold other cells, which spoil only the halo. All threads call it. Unless RadiusY is 0 it
/// synchronises, and `exchange` holds each group's top and bottom rows until the next call but one.
template <int RadiusY, int RadiusX, class Team, class T, int Rows, int Cols>
KOKKOS_FORCEINLINE_FUNCTION auto surrounded(const Team& team, const Patch<T, Rows, Cols>& patch,
                                            [[maybe_unused]] T* exchange) {
  Patch<T, Rows + 2 * RadiusY, Cols + 2 * RadiusX> wider;
  COBBLE_UNROLL
  for (int i = 0; i < Rows; ++i) {
    COBBLE_UNROLL
    for (int j = -RadiusX; j < Cols + RadiusX; ++j) {
      const int lanes_on = (j + RadiusX * Cols) / Cols - RadiusX;
      const T& mine = patch.at[i][j - lanes_on * Cols];
      wider.at[RadiusY + i][RadiusX + j] =
          lanes_on == 0 ? mine : team.shuffle(mine, (team.lane() + lanes_on) & (Team::lanes - 1));
    }
  }
  if constexpr (RadiusY > 0) {
    // Like cells of neighbouring lanes are neighbours, so that no access has bank conflicts.
    constexpr int side_cells = RadiusY * Cols * Team::lanes;
    T* const top = exchange + 2 * side_cells * team.group();
    COBBLE_UNROLL
    for (int n = 0; n < RadiusY * Cols; ++n) {
      top[n * Team::lanes + team.lane()] = patch.at[n / Cols][n % Cols];
      top[side_cells + n * Team::lanes + team.lane()] = patch.at[Rows - RadiusY + n / Cols][n % Cols];
    }
    team.barrier();
    const T* const above = team.group() > 0 ? top - side_cells : top;
    const T* const below = team.group() + 1 < team.groups() ? top + 2 * side_cells : top;
    COBBLE_UNROLL
    for (int n = 0; n < RadiusY * (Cols + 2 * RadiusX); ++n) {
      const int i = n % RadiusY;
      const int j = n / RadiusY - RadiusX;
      const int lanes_on = (j + RadiusX * Cols) / Cols - RadiusX;
      const int place = (i * Cols + j - lanes_on * Cols) * Team::lanes + ((team.lane() + lanes_on) & (Team::lanes - 1));
      wider.at[i][RadiusX + j] = above[place];
      wider.at[RadiusY + Rows + i][RadiusX + j] = below[place];
    }
  }
  return wider;
}

template <class Exec, class Params, StreamingShape Shape> class PlanesInRegisters {
  using T = typename Params::Cells;
  static constexpr int rx = Params::radius;
  static constexpr int ry = Params::radius_y;
  static constexpr int count = 2 * Params::radius_z + 1;
  static constexpr int exchange_cells = Shape.threads * 2 * ry * Shape.cols;

public:
  static constexpr const char* kernel = "cobble::stencil::sheets";
  static constexpr Index scratch = scratch_bytes<T>(2 * exchange_cells);
  using Planes = Patch<T, Shape.rows + 2 * ry, Shape.cols + 2 * rx>[count];

  KOKKOS_FORCEINLINE_FUNCTION explicit PlanesInRegisters(const Team<Exec>& team)
      : exchange_(ry > 0 ? team.template scratch<T>(2 * exchange_cells) : nullptr) {}

  /// Adds a plane to those of `step`, and returns the patch's surroundings in them, oldest first. All threads call it.
  KOKKOS_FORCEINLINE_FUNCTION const Planes& push(const Team<Exec>& team, int step, int /*lap*/,
                                                 const Patch<T, Shape.rows, Shape.cols>& cells) {
    Planes& planes = kept_[step];
    COBBLE_UNROLL
    for (int i = 0; i + 1 < count; ++i) planes[i] = planes[i + 1];
    planes[count - 1] = surrounded<ry, rx>(team, cells, exchange_ + turn_);
    turn_ = exchange_cells - turn_;
    return planes;
  }

private:
  Planes kept_[Shape.depth] = {};
  T* exchange_;
  int turn_ = 0;
};

} // namespace cobble::detail
