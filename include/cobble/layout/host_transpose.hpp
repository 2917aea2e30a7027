#pragma once

// The host's transposition, through a block that stays in the second cache, so that memory is read and written in long
// runs.

#include <cobble/backend/host/moves.hpp>
#include <cobble/layout/params.hpp>
#include <cobble/model/tuning/streaming.hpp>

#include <algorithm>

namespace cobble::detail {

template <class Exec, class From, class To> class HostTranspose {
  static constexpr int side = Square<To>::side;
  /// More rows a power of two apart would overfill a set of the first cache.
  static constexpr int band = larger(side, 8);
  static constexpr Index line = larger<Index>(cache_line_bytes / bytes_of<To>, 1);

public:
  /// The block's pitch is an odd number of lines, since rows a power of two apart would evict each other.
  HostTranspose(const CopyParams<From, To>& params, Index rows, Index cols, bool streams)
      : matrices_(params, rows, cols), rows_(rows), cols_(cols), pitch_((ceil_div(rows, line) | 1) * line),
        down_(ceil_div(params.axes.axis[0].extent, rows)),
        across_(ceil_div(params.axes.axis[params.read_axis()].extent, cols)), streams_(streams) {}

  [[nodiscard]] Launch shape() const {
    return {.teams = matrices_.tiles(), .scratch = scratch_bytes<To>(cols_ * pitch_) + scratch_bytes<To>(band * cols_)};
  }

  void operator()(const Team<Exec>& team) const {
    // Unlike a GPU's, these tiles follow the input's rows, which is a fifth faster.
    const Index tile = team.index() % (down_ * across_);
    const auto [from, to, top, left] = matrices_[team.index() - tile + tile % across_ * down_ + tile / across_];
    const Index rows = std::min(rows_, from.extent[0] - top);
    const Index cols = std::min(cols_, from.extent[1] - left);
    To* const block = team.template scratch<To>(cols_ * pitch_);
    gather({&from(top, left), {rows, cols}, {from.stride[0], from.stride[1]}}, team.template scratch<To>(band * cols_),
           block);
    for (Index j = 0; j < cols; ++j) {
      if (streams_) {
        stream_bytes(block + j * pitch_, &to(top, left + j), rows * bytes_of<To>);
      } else {
        copy_run(block + j * pitch_, &to(top, left + j), {1, to.stride[0]}, rows);
      }
    }
    if (streams_) finish_streams();
  }

private:
  /// Fills the block a band of rows at a time. Those that vectors cannot load as they are go through `converted`.
  void gather(const Matrix<const From>& tile, To* converted, To* block) const {
    const Index cols = tile.extent[1];
    for (Index i = 0; i < tile.extent[0]; i += band) {
      const Index rows = std::min<Index>(band, tile.extent[0] - i);
      if constexpr (std::is_same_v<From, To>) {
        if (tile.stride[1] == 1) {
          const Index ahead = i + 2 * band <= tile.extent[0] ? band : 0;
          transpose_band(&tile(i, 0), tile.stride[0], rows, cols, ahead, block + i);
          continue;
        }
      }
      for (Index r = 0; r < rows; ++r) copy_run(&tile(i + r, 0), converted + r * cols, {tile.stride[1], 1}, cols);
      transpose_band(converted, cols, rows, cols, 0, block + i);
    }
  }

  /// It prefetches the band that is `ahead` rows on, as the hardware would not before each row's first misses.
  void transpose_band(const To* from, Index from_pitch, Index rows, Index cols, Index ahead, To* to) const {
    const Index to_pitch = pitch_;
    const Index in_squares = rows == band ? cols - cols % side : 0;
    for (Index j = 0; j < in_squares; j += side) {
      if (j % line == 0)
        for (int i = 0; i < band; ++i) prefetch(from + (ahead + i) * from_pitch + j);
      COBBLE_HOST_UNROLL
      for (int i = 0; i < band; i += side)
        Square<To>::transpose(from + i * from_pitch + j, from_pitch, to + j * to_pitch + i, to_pitch);
    }
    for (Index j = in_squares; j < cols; ++j)
      for (Index i = 0; i < rows; ++i) to[j * to_pitch + i] = from[i * from_pitch + j];
  }

  TiledMatrices<From, To> matrices_;
  Index rows_;
  Index cols_;
  Index pitch_;
  Index down_;
  Index across_;
  bool streams_;
};

template <CpuSpace Exec, class From, class To>
void transpose_on_host(const Call& call, const Exec& exec, const CopyParams<From, To>& params) {
  const model::Device device = Traits<Exec>::device(exec);
  const Index share = std::max<Index>(params.axes.size() / device.units, 1 << 14) * bytes_of<To>;
  const Index side = transpose_tile_side(bytes_of<To>, std::min(device.scratch_per_team / 4, share), 512);
  const Axis& down = params.axes.axis[0];
  const Index cols = std::min(side, params.axes.axis[params.read_axis()].extent);
  const Index rows = std::min(side * side / cols, down.extent);
  // The last cache may be that of a whole socket, of which a few cores reach only their part.
  const Index cache = std::min(device.last_cache, device.units * (Index{16} << 20));
  const bool streams = can_stream && std::is_trivially_copyable_v<To> && down.stride.y == 1 &&
                       rows * bytes_of<To> >= 8 * cache_line_bytes && params.bound_bytes() > static_cast<double>(cache);
  const HostTranspose<Exec, From, To> kernel(params, rows, cols, streams);
  const char* const reason =
      streams ? "host space, and the fastest axes differ; stores skip the cache, which cannot hold the views"
              : "host space, and the fastest axes differ";
  run(call, exec, params.choice("cobble::transpose::host", reason, rows, cols), kernel.shape(), kernel);
}

} // namespace cobble::detail
