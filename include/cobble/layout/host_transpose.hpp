#pragma once

// The host's transposition, through a block that stays in the second cache, so that memory is read and written in long
// runs.

#include <cobble/backend/host/moves.hpp>
#include <cobble/backend/host/transpose.hpp>
#include <cobble/layout/params.hpp>
#include <cobble/model/tuning/streaming.hpp>

#include <algorithm>

namespace cobble::detail {

template <class Exec, class From, class To> class HostTranspose {
  static constexpr int band = transposed_band<To>;

public:
  HostTranspose(const CopyParams<From, To>& params, Index rows, Index cols, bool streams)
      : matrices_(params, rows, cols), rows_(rows), cols_(cols),
        pitch_(is_one_run(params, rows) ? rows : odd_pitch<To>(rows)),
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
    const Index together = pitch_ == rows && to.stride[1] == rows * to.stride[0] ? cols : 1;
    for (Index j = 0; j < cols; j += together) {
      if (streams_) {
        stream_bytes(block + j * pitch_, &to(top, left + j), together * rows * bytes_of<To>);
      } else {
        copy_run(block + j * pitch_, &to(top, left + j), {1, to.stride[0]}, together * rows);
      }
    }
    if (streams_) finish_streams();
  }

private:
  /// Whether a tile's output is one run, of rows that are too short to be copied one by one.
  static bool is_one_run(const CopyParams<From, To>& params, Index rows) {
    return rows * bytes_of<To> < 8 * cache_line_bytes &&
           params.axes.axis[params.read_axis()].stride.y == rows * params.axes.axis[0].stride.y;
  }

  /// Rows that vectors cannot load as they are go through `converted`, a band at a time.
  void gather(const Matrix<const From>& tile, To* converted, To* block) const {
    if constexpr (std::is_same_v<From, To>) {
      if (tile.stride[1] == 1) return transpose_rows(tile, block, pitch_);
    }
    const Index cols = tile.extent[1];
    for (Index i = 0; i < tile.extent[0]; i += band) {
      const Index rows = std::min<Index>(band, tile.extent[0] - i);
      for (Index r = 0; r < rows; ++r) copy_run(&tile(i + r, 0), converted + r * cols, {tile.stride[1], 1}, cols);
      transpose_rows<To>({converted, {rows, cols}, {cols, 1}}, block + i, pitch_);
    }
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
