#pragma once

// The host's filter. A thread converts a tile and its halo to scratch, once for each block of the filter, and sums each
// of its rows in runs of vector registers. A separable filter's z and x are summed on the way to the tile.

#include <cobble/backend/host/moves.hpp>
#include <cobble/model/tuning/streaming.hpp>
#include <cobble/stencil/filter/params.hpp>

namespace cobble::detail {

/// The rows of a filter that one tile serves. More would not stay in the cache.
inline constexpr Index host_filter_block = 64;

inline namespace COBBLE_INSTRUCTION_SET {

template <class Exec, class Params> struct HostFilter {
  using T = typename Params::Total;
  static constexpr int vectors = 8;
  static constexpr int width = Simd<T>::width;
  static constexpr int run = vectors * width;

  /// Weights in scratch.
  struct Taps {
    const T* weights;
    Index rows;
    Index cols;
  };

  /// The first cell that a row of outputs reads, and how many outputs there are.
  struct Row {
    Index z, y, x;
    Index length;
  };

  [[nodiscard]] Index halo() const { return (params.taps(2) - 1) * params.in.channels; }
  [[nodiscard]] Index padded(Index length) const { return round_up(length, run) + halo(); }
  [[nodiscard]] Index block_rows() const { return std::min(params.taps(1), host_filter_block); }
  [[nodiscard]] Index tile_cells() const { return (rows + block_rows() - 1) * pitch; }
  [[nodiscard]] Index scratch() const {
    return scratch_bytes<T>(rows * cols) + scratch_bytes<T>(tile_cells()) + scratch_bytes<T>(2 * pitch) +
           scratch_bytes<T>(block_rows() * params.taps(2)) + scratch_bytes<T>(params.taps(2));
  }

  void operator()(const Team<Exec>& team) const {
    T* const sums = team.template scratch<T>(rows * cols);
    T* const tile = team.template scratch<T>(tile_cells());
    T* const lines = team.template scratch<T>(2 * pitch);
    T* const weights = team.template scratch<T>(block_rows() * params.taps(2));
    T* const along_x = team.template scratch<T>(params.taps(2));
    const Index across = ceil_div(params.out.extent[2], cols);
    const Index down = ceil_div(params.out.extent[1], rows);
    const Index left = team.index() % across * cols;
    const Index top = team.index() / across % down * rows;
    const Index z = team.index() / across / down;
    const Index length = std::min(cols, params.out.extent[2] - left);

    const Index blocks_in_plane = ceil_div(params.taps(1), host_filter_block);
    const Index blocks = blocks_in_plane * (by_factors ? 1 : params.taps(0));
    for (Index block = 0; block < blocks; ++block) {
      const Index plane = block / blocks_in_plane;
      const Index y = block % blocks_in_plane * host_filter_block;
      const Taps taps = stage_taps(plane, y, weights, along_x);
      const auto load = [&](Index i) {
        const Row row{z + params.shift[0] + plane, top + params.shift[1] + y + i, left + params.shift[2], length};
        by_factors ? load_summed(row, along_x, lines, tile + i * pitch) : load_row(row, tile + i * pitch);
      };
      for (Index i = 0; i < taps.rows - 1; ++i) load(i);
      for (Index i = 0; i < std::min(rows, params.out.extent[1] - top); ++i) {
        load(i + taps.rows - 1);
        T* const row = sums + (blocks > 1 ? i * cols : 0);
        add_row(tile + i * pitch, taps, block > 0, length, row);
        if (block + 1 == blocks)
          copy_run(row, &cell_at(params.out, z, top + i, left), {1, params.out.stride[2]}, length);
      }
    }
  }

  Taps stage_taps(Index plane, Index y, T* weights, T* along_x) const {
    const Taps taps{weights, std::min(host_filter_block, params.taps(1) - y), by_factors ? 1 : params.taps(2)};
    for (Index i = 0; i < taps.rows; ++i)
      for (Index j = 0; j < taps.cols; ++j)
        weights[i * taps.cols + j] = by_factors ? params.weights.factor(1, y + i) : params.weights(plane, y + i, j);
    for (Index j = 0; by_factors && j < params.taps(2); ++j)
      along_x[j] = params.weights.factor(2, j) * (params.taps(0) == 1 ? params.weights.factor(0, 0) : 1);
    return taps;
  }

  /// The cells that no output needs, up to the end of the last run, are zeros.
  void load_row(const Row& row, T* target) const {
    const Index z_offset = params.in.offset(0, row.z);
    const Index y_offset = params.in.offset(1, row.y);
    const Index count = row.length + halo();
    const Index first = (z_offset | y_offset) < 0 ? count : clamped<Index>(-row.x, 0, count);
    const Index end = clamped(params.in.cells.extent[2] - row.x, first, count);
    const auto extend = [&](Index j) {
      target[j] = params.in.value(z_offset, y_offset, params.in.offset(2, row.x + j));
    };
    for (Index j = 0; j < first; ++j) extend(j);
    if (first < end)
      copy_run(params.in.cells.data + z_offset + y_offset + params.in.offset(2, row.x + first), target + first,
               {params.in.cells.stride[2], 1}, end - first);
    for (Index j = end; j < count; ++j) extend(j);
    std::fill(target + count, target + (by_factors ? round_up(padded(row.length), run) : padded(row.length)), T{});
  }

  /// Sums a row of a separable filter along z and x.
  void load_summed(Row row, const T* along_x, T* lines, T* target) const {
    for (Index plane = 0; params.taps(0) > 1 && plane < params.taps(0); ++plane, ++row.z) {
      const T weight = params.weights.factor(0, plane);
      load_row(row, lines + pitch);
      add_row(lines + pitch, {&weight, 1, 1}, plane > 0, padded(row.length), lines);
    }
    if (params.taps(0) == 1) load_row(row, lines);
    add_row(lines, {along_x, 1, params.taps(2)}, false, row.length, target);
  }

  void add_row(const T* corner, const Taps taps, bool to_earlier, Index length, T* target) const {
    const Index step = params.in.channels;
    const Index down = pitch;
    for (const T* const end = target + length; target < end; target += run, corner += run) {
      typename Simd<T>::Register sums[vectors] = {};
      for (Index i = 0; i < taps.rows; ++i) {
        for (Index j = 0; j < taps.cols; ++j) {
          COBBLE_HOST_UNROLL
          for (int v = 0; v < vectors; ++v)
            sums[v] += taps.weights[i * taps.cols + j] * load_simd(corner + i * down + j * step + v * width);
        }
      }
      COBBLE_HOST_UNROLL
      for (int v = 0; v < vectors; ++v)
        store_simd<T>(to_earlier ? load_simd(target + v * width) + sums[v] : sums[v], target + v * width);
    }
  }

  Params params;
  Index rows;
  Index cols;
  bool by_factors = params.weights.long_factors() > 1;
  Index pitch = odd_pitch<T>(round_up(padded(cols), run));
};

template <CpuSpace Exec, class Params> void filter_on_host(const Call& call, const Exec& exec, const Params& params) {
  using Kernel = HostFilter<Exec, Params>;
  constexpr Index first_cache = 32 << 10; // It should hold the rows under the filter.
  const Index block_rows = std::min(params.taps(1), host_filter_block);
  const Index most_cols = clamped<Index>(first_cache / block_rows / bytes_of<typename Params::Total>, 256, 1024);
  const Index length = params.out.extent[2];
  const Kernel kernel{params, std::min(params.out.extent[1], std::max<Index>(48, 4 * block_rows)),
                      round_up(even_part(length, most_cols), Kernel::run)};
  const Index tiles =
      params.out.extent[0] * ceil_div(params.out.extent[1], kernel.rows) * ceil_div(length, kernel.cols);
  const Index loaded =
      params.taps(0) * filter_tile_span(kernel.rows, params.taps(1), host_filter_block) * (kernel.cols + kernel.halo());
  run(call, exec, params.choice("cobble::filter::host", "host space", kernel.rows, kernel.cols, tiles, loaded),
      {.teams = tiles, .scratch = kernel.scratch()}, kernel);
}

} // namespace COBBLE_INSTRUCTION_SET
} // namespace cobble::detail
