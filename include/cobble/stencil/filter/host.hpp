#pragma once

#include <cobble/backend/host/simd.hpp>
#include <cobble/stencil/filter/params.hpp>

namespace cobble::detail::inline COBBLE_INSTRUCTION_SET {

/// A thread converts a tile and its halo to scratch, and sums each of its rows in runs of vector registers.
template <class Exec, class Params> struct HostFilter {
  using T = typename Params::Total;
  static constexpr int vectors = 8;
  static constexpr int width = Simd<T>::width;
  static constexpr int run = vectors * width;

  [[nodiscard]] Index pitch() const { return cols + params.taps(2) - 1; }
  [[nodiscard]] Index tile_cells() const { return (rows + params.taps(1) - 1) * pitch(); }
  [[nodiscard]] Index scratch() const {
    return scratch_bytes<T>(rows * cols) + scratch_bytes<T>(tile_cells()) +
           scratch_bytes<T>(params.taps(1) * params.taps(2));
  }

  void operator()(const Team<Exec>& team) const {
    T* const sums = team.template scratch<T>(rows * cols);
    T* const tile = team.template scratch<T>(tile_cells());
    T* const weights = team.template scratch<T>(params.taps(1) * params.taps(2));
    const Index across = ceil_div(params.out.extent[2], cols);
    const Index down = ceil_div(params.out.extent[1], rows);
    const Index left = team.index() % across * cols;
    const Index top = team.index() / across % down * rows;
    const Index z = team.index() / across / down;
    const Index height = std::min(rows, params.out.extent[1] - top);
    const Index length = std::min(cols, params.out.extent[2] - left);

    for (Index plane = 0; plane < params.taps(0); ++plane) {
      for (Index i = 0; i < params.taps(1) * params.taps(2); ++i)
        weights[i] = params.weights(plane, i / params.taps(2), i % params.taps(2));
      const auto load = [&](Index i) {
        load_row(params.in.offset(0, z + params.shift[0] + plane), params.in.offset(1, top + params.shift[1] + i),
                 left + params.shift[2], round_up(length, run) + params.taps(2) - 1, tile + i * pitch());
      };
      for (Index i = 0; i < params.taps(1) - 1; ++i) load(i);
      for (Index i = 0; i < height; ++i) {
        load(i + params.taps(1) - 1);
        T* const row = sums + (params.taps(0) > 1 ? i * cols : 0);
        for (Index j = 0; j < length; j += run) add_run(tile + i * pitch() + j, weights, plane > 0, row + j);
        if (plane + 1 == params.taps(0))
          convert_row(row, 1, length, &cell_at(params.out, z, top + i, left), params.out.stride[2]);
      }
    }
  }

  template <class From, class To>
  static void convert_row(const From* from, Index from_step, Index count, To* to, Index to_step) {
    if (from_step == 1 && to_step == 1) {
      for (Index j = 0; j < count; ++j) to[j] = convert<To>(from[j]);
    } else {
      for (Index j = 0; j < count; ++j) to[j * to_step] = convert<To>(from[j * from_step]);
    }
  }

  void load_row(Index z_offset, Index y_offset, Index left, Index count, T* row) const {
    const Index first = (z_offset | y_offset) < 0 ? count : clamped<Index>(-left, 0, count);
    const Index end = clamped(params.in.cells.extent[2] - left, first, count);
    for (Index j = 0; j < first; ++j) row[j] = params.in.value(z_offset, y_offset, params.in.offset(2, left + j));
    if (first < end)
      convert_row(params.in.cells.data + z_offset + y_offset + params.in.offset(2, left + first),
                  params.in.cells.stride[2], end - first, row + first, 1);
    for (Index j = end; j < count; ++j) row[j] = params.in.value(z_offset, y_offset, params.in.offset(2, left + j));
  }

  void add_run(const T* corner, const T* weights, bool to_earlier, T* target) const {
    typename Simd<T>::Register sums[vectors] = {};
    for (Index i = 0; i < params.taps(1); ++i, corner += pitch()) {
      for (Index j = 0; j < params.taps(2); ++j, ++weights) {
        COBBLE_HOST_UNROLL
        for (int v = 0; v < vectors; ++v) sums[v] += *weights * load_simd(corner + j + v * width);
      }
    }
    COBBLE_HOST_UNROLL
    for (int v = 0; v < vectors; ++v)
      store_simd<T>(to_earlier ? load_simd(target + v * width) + sums[v] : sums[v], target + v * width);
  }

  Params params;
  Index rows;
  Index cols;
};

template <CpuSpace Exec, class Params> void filter_on_host(const Call& call, const Exec& exec, const Params& params) {
  using Kernel = HostFilter<Exec, Params>;
  constexpr Index most_cols = 1024;
  const Index rows = std::min(params.out.extent[1], std::max<Index>(48, 2 * params.taps(1)));
  const Kernel kernel{params, rows, std::min(most_cols, round_up(params.out.extent[2], Kernel::run))};
  const Index tiles =
      params.out.extent[0] * ceil_div(params.out.extent[1], kernel.rows) * ceil_div(params.out.extent[2], kernel.cols);
  run(call, exec,
      params.choice("cobble::filter::host", "host space", kernel.rows, kernel.cols, tiles,
                    params.taps(0) * kernel.tile_cells()),
      {.teams = tiles, .scratch = kernel.scratch()}, kernel);
}

} // namespace cobble::detail::inline COBBLE_INSTRUCTION_SET
