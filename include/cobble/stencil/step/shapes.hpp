#pragma once

// The teams and patches of a stencil's GPU kernels, as measured on Hopper.

#include <cobble/model/tuning/stencil.hpp>
#include <cobble/stencil/step/planes.hpp>

namespace cobble::detail {

/// For one step, or for as many as the model allows. Its depth is 0 if none fits.
template <class Exec, class Params> constexpr StreamingShape streaming_shape(bool fused) {
  using T = typename Params::Cells;
  constexpr int radius = Params::radius;
  constexpr bool stacked = Params::rank == 3;
  constexpr int lanes = Team<Exec>::lanes;
  if (!Params::repeats || Params::has_components) return {.depth = 0};
  // A lone host thread is a whole tile.
  if (lanes == 1)
    return {stacked ? 4 * radius + 3 : 1, 4 * radius + 8, 1, stacked && radius > 1 ? 0 : fused ? 2 : 1, 2, 1};

  constexpr int pack = smaller(pack_width<Exec, typename Params::template Cell<0>>, 4);
  constexpr bool is_light = radius == 1 && sizeof(T) <= 8;
  StreamingShape shape{.rows = stacked ? 4 : 1,
                       .cols = fused && !stacked && sizeof(T) <= 8 ? 4
                               : fused                             ? smaller(pack_width<Exec, T>, 4)
                                                                   : pack,
                       .threads = 4 * lanes,
                       .ahead = stacked ? (fused ? 2 : 1) : 3,
                       .teams_per_unit = !fused && is_light ? 3 : 2};
  constexpr int further_addresses = stacked || short_of_registers<Exec>
                                        ? 20 * (Params::inputs - 1) + 12 * (Params::outputs - 1)
                                        : 10 * (Params::inputs + Params::outputs - 2);
  constexpr int registers_for_planes = (short_of_registers<Exec> && !stacked ? 100 : 140) - further_addresses;
  // As for a star, whose arms along x and y are kept from the newest plane to the middle one.
  const int kept_cells = 2 * Params::radius_z * shape.rows * shape.cols +
                         2 * Params::radius_z * (radius * shape.rows + Params::radius_y * shape.cols);
  shape.depth = fused_steps(stacked ? shape.threads / lanes * shape.rows : 0, lanes * shape.cols, radius,
                            kept_cells * static_cast<int>((sizeof(T) + 3) / 4), registers_for_planes);
  shape.depth = clamped(shape.depth, 0, fused ? 8 : 1);
  return shape;
}

template <class Params> constexpr Index ring_bytes(const RingShape& shape) {
  return shape.scratch(Params::rank, Params::radius, Params::windowed_bytes, Params::smallest_bytes < 4 ? 16 : 4);
}

/// For one step of few cells, or short rows: small tiles fill the device, and a thread with one cell ends soonest. It
/// has no threads if even this does not fit the scratch.
template <class Exec, class Params> constexpr RingShape small_ring_shape() {
  constexpr int rank = Params::rank;
  if (Params::has_components) return {.threads = 0};
  if (Team<Exec>::lanes == 1) return {.planes = rank == 3 ? 2 : 1, .rows = rank > 1 ? 3 : 1, .cols = 8};
  const RingShape shape{.threads = 256,
                        .across = rank == 1                                  ? 256
                                  : rank == 3 && Params::smallest_bytes >= 8 ? 16
                                                                             : 32,
                        .rows = rank == 2 ? 2 : 1,
                        .cols = rank == 1 ? 2 : 1,
                        .teams_per_unit = 2};
  return ring_bytes<Params>(shape) <= most_scratch<Exec> ? shape : RingShape{.threads = 0};
}

/// For one step of many cells. Large patches share their loads, and small teams hide each other's barriers.
template <class Exec, class Params> constexpr RingShape ring_shape() {
  constexpr RingShape small = small_ring_shape<Exec, Params>();
  if (small.threads <= 1) return small;
  constexpr int cols = Params::rank == 3 ? (Params::radius > 1 ? 2 : 1) : Params::smallest_bytes <= 4 ? 2 : 1;
  constexpr int teams = Params::inputs == 1 && Params::radius <= 2 ? 6 : 4;
  RingShape shape{.threads = 128, .across = 128, .cols = 8, .teams_per_unit = teams};
  if (Params::rank == 2)
    shape = {.threads = 128, .across = 128 / cols, .rows = 8, .cols = cols, .teams_per_unit = teams};
  if (Params::rank == 3)
    shape = {.threads = 128, .across = 64 / cols, .planes = 2, .rows = 8 / cols, .cols = cols, .teams_per_unit = 2};

  // A patch's results and centre inputs stay in registers.
  constexpr Index held_bytes = Params::out_bytes + Params::in_bytes - Params::windowed_bytes;
  int& cells = Params::rank == 1 ? shape.cols : shape.rows;
  while (held_bytes * shape.planes * shape.rows * shape.cols > (Params::rank == 3 ? 256 : 128) && cells > 1) cells /= 2;
  const auto is_too_large = [&](int sharers) { return ring_bytes<Params>(shape) > most_scratch<Exec> / sharers; };
  if (is_too_large(2) && Params::rank > 1) shape.across = 32, shape.cols = 1, shape.rows = smaller(shape.rows, 4);
  if (is_too_large(2) && Params::rank > 1)
    shape.threads = 256, shape.rows = smaller(shape.rows, 2), shape.teams_per_unit = 1;
  return is_too_large(1) ? small : shape;
}

/// Up to so many cells, a window does not spill in a large patch, so the small ring is not compiled for it.
inline constexpr int light_window = 33;

template <class Params> constexpr DirectShape direct_shape() {
  if (Params::has_components) return {Params::window_cells <= light_window && Params::in_bytes <= 32 ? 2 : 1, 2};
  if (Params::window_cells > small_window)
    return {Params::windowed_bytes <= 4    ? 4
            : Params::windowed_bytes <= 32 ? 2
                                           : 1,
            Params::windowed_bytes < 32 ? 3 : 2};
  if (Params::in_bytes > 32) return {1, 2};
  if (Params::window_cells == 27 && Params::rank == 3 && Params::smallest_bytes <= 4 && Params::in_bytes <= 16)
    return {4, 2};
  if (Params::rank == 2 || Params::in_bytes <= (Params::rank == 3 ? 8 : 4)) return {4, Params::rank == 1 ? 3 : 2};
  return {2, 3};
}

} // namespace cobble::detail
