#pragma once

// The host's stencil. A thread moves a tile along z, with the last planes of every fused step in its cache.

#include <cobble/model/tuning/stencil.hpp>
#include <cobble/stencil/step/params.hpp>

#include <algorithm>
#include <array>

namespace cobble::detail {

template <class Exec, class Params> struct HostStencil {
  using T = typename Params::T;
  static constexpr int rx = Params::radius;
  static constexpr int ry = Params::radius_y;
  static constexpr int rz = Params::radius_z;
  static constexpr int ring = 2 * rz + 1;

  /// The same place in each of a window's planes.
  using Planes = std::array<const T*, ring>;

  [[nodiscard]] Index pitch() const { return tile[2] + 2 * rx * params.steps; }
  [[nodiscard]] Index plane_cells() const { return pitch() * (tile[1] + 2 * ry * params.steps); }
  [[nodiscard]] Index scratch_cells() const { return params.steps * ring * plane_cells() + pitch(); }
  [[nodiscard]] Index tiles(int axis) const { return ceil_div(params.out.extent[axis], tile[axis]); }

  void operator()(const Team<Exec>& team) const {
    T* const memory = team.template scratch<T>(scratch_cells());
    T* const last_row = memory + scratch_cells() - pitch();
    const Index number[] = {team.index() / tiles(2) / tiles(1), team.index() / tiles(2) % tiles(1),
                            team.index() % tiles(2)};
    constexpr int radii[] = {rz, ry, rx};
    Index first[3];
    Index count[3];
    for (int i = 0; i < 3; ++i) {
      first[i] = params.dropped[i] + number[i] * tile[i] - radii[i] * params.steps;
      count[i] = std::min(tile[i], params.out.extent[i] - number[i] * tile[i]) + 2 * radii[i] * params.steps;
    }
    const auto row_of = [&](int step, Index plane, Index row) {
      return memory + (step * ring + plane % ring) * plane_cells() + row * pitch();
    };

    for (Index loaded = 0; loaded < count[0]; ++loaded) {
      for (Index row = 0; row < count[1]; ++row)
        load_row(first[0] + loaded, first[1] + row, first[2], count[2], row_of(0, loaded, row));
      for (int step = 1; step <= params.steps && loaded >= 2 * rz * step; ++step) {
        const Index plane = loaded - rz * step;
        const Index col = Index{rx} * step;
        for (Index row = Index{ry} * step; row < count[1] - ry * step; ++row) {
          Planes planes;
          for (int i = 0; i < ring; ++i)
            planes[static_cast<std::size_t>(i)] = row_of(step - 1, plane - rz + i, row) + col;
          T* const target = step < params.steps ? row_of(step, plane, row) + col : last_row;
          step_row(planes, first[0] + plane, first[1] + row, first[2] + col, count[2] - 2 * col, target);
          if (step == params.steps)
            store_row(target, first[0] + plane, first[1] + row, first[2] + col, count[2] - 2 * col);
        }
      }
    }
  }

  void load_row(Index z, Index y, Index left, Index count, T* row) const {
    const T* const source = &cell_at(params.in, params.axes[0].cell(z), params.axes[1].cell(y), 0);
    const Index first = params.in.stride[2] == 1 ? clamped<Index>(-left, 0, count) : count;
    const Index end = clamped(params.in.extent[2] - left, first, count);
    const auto one_by_one = [&](Index from, Index to) {
      for (Index j = from; j < to; ++j) row[j] = source[params.axes[2].cell(left + j) * params.in.stride[2]];
    };
    one_by_one(0, first);
    if (first < end) std::copy_n(source + (left + first), end - first, row + first);
    one_by_one(end, count);
  }

  void store_row(const T* row, Index z, Index y, Index left, Index count) const {
    T* const target = &cell_at(params.out, z - params.dropped[0], y - params.dropped[1], left - params.dropped[2]);
    if (params.out.stride[2] == 1) return static_cast<void>(std::copy_n(row, count, target));
    for (Index j = 0; j < count; ++j) target[j * params.out.stride[2]] = row[j];
  }

  void step_row(const Planes& planes, Index z, Index y, Index left, Index count, T* target) const {
    const auto is_stepped = [&](int axis, Index i) {
      return params.axes[axis].is_free(i) && (params.axes[axis].wraps || params.axes[axis].cell(i) == i);
    };
    if (!is_stepped(0, z) || !is_stepped(1, y)) return static_cast<void>(std::copy_n(planes[rz], count, target));
    z = params.axes[0].cell(z);
    y = params.axes[1].cell(y);
    const auto is_whole = [&](int axis, Index i, int radius) {
      return params.axes[axis].wraps || (i >= radius && i + radius < params.in.extent[axis]);
    };
    const Index first = is_whole(0, z, rz) && is_whole(1, y, ry) ? clamped<Index>(rx - left, 0, count) : count;
    const Index end = clamped(params.in.extent[2] - rx - left, first, count);
    const auto one_by_one = [&](Index from, Index to) {
      for (Index j = from; j < to; ++j)
        target[j] = is_stepped(2, left + j) ? params.template stepped<true, true>(Around{planes, pitch(), j}, z, y,
                                                                                  params.axes[2].cell(left + j))
                                            : planes[rz][j];
    };
    one_by_one(0, first);
    step_run(planes, z, y, left, first, end, target);
    one_by_one(end, count);
  }

  struct Around {
    KOKKOS_FORCEINLINE_FUNCTION T operator()(int dz, int dy, int dx) const {
      return planes[rz + dz][dy * pitch + col + dx];
    }

    Around(const Planes& of_window, Index row_pitch, Index at) : planes(of_window.data()), pitch(row_pitch), col(at) {}

    const T* const* planes;
    Index pitch;
    Index col;
  };

  /// The loop that the compiler vectorises.
  void step_run(const Planes planes, Index z, Index y, Index left, Index first, Index end, T* __restrict target) const {
    const Index row_pitch = pitch();
    COBBLE_INDEPENDENT
    for (Index j = first; j < end; ++j)
      target[j] = params.template stepped<false, true>(Around{planes, row_pitch, j}, z, y, left + j);
  }

  Params params;
  Index tile[3];
};

template <CpuSpace Exec, class Params>
void step_on_host(const Call& call, const Exec& exec, const Params& params, const HostStencilTile& tile) {
  const Index even_rows = ceil_div(params.out.extent[1], ceil_div(params.out.extent[1], tile.rows));
  HostStencil<Exec, Params> kernel{params, {params.out.extent[0], even_rows, tile.cols}};
  // Cut z only as far as the threads need, since each segment starts with a halo of planes.
  const Index halo = 2 * Params::radius_z * params.steps;
  const Index segments =
      ceil_div(exec.concurrency() > 1 ? 4 * exec.concurrency() : 1, kernel.tiles(1) * kernel.tiles(2));
  kernel.tile[0] = std::min(params.out.extent[0], std::max(ceil_div(params.out.extent[0], segments), 4 * halo));
  const Index teams = kernel.tiles(0) * kernel.tiles(1) * kernel.tiles(2);
  run(call, exec,
      params.choice("cobble::stencil::host", "", kernel.tile,
                    static_cast<double>(teams) * static_cast<double>((kernel.tile[0] + halo) * kernel.plane_cells()),
                    kernel.tiles(0)),
      {.teams = teams, .scratch = scratch_bytes<typename Params::T>(kernel.scratch_cells())}, kernel);
}

} // namespace cobble::detail
