#pragma once

// The host's transposition, through a block that stays in the cache, so that memory is read and written in long runs.

#include <cobble/backend/host/moves.hpp>
#include <cobble/layout/params.hpp>
#include <cobble/team/host_tiles.hpp>

namespace cobble::detail {

template <class Exec, class From, class To> struct HostTranspose {
  void operator()(const Team<Exec>& team) const {
    tiles.for_each_run(team, from, [&](const From* elements, Index count, Index at, Index later) {
      if (streams) return stream_bytes(elements, to + at, count * bytes_of<To>);
      prefetch_run(to, later, stride, count);
      copy_run(elements, to + at, {1, stride}, count);
    });
    if (streams) finish_streams();
  }

  HostTiles<From> tiles;
  const From* from;
  To* to;
  Index stride;
  bool streams;
};

/// False if the views make no good tiles.
template <CpuSpace Exec, class From, class To>
bool try_transpose_on_host(const Call& call, const Exec& exec, const CopyParams<From, To>& params, Index teams) {
  const model::Device device = Traits<Exec>::device(exec);
  const Index share = larger<Index>(params.axes.size() / teams, 1 << 14) * bytes_of<From>;
  const auto tiles = HostTiles<From>::plan(params.axes, smaller(device.scratch_per_team / 4, share));
  if (!tiles) return false;
  // The last cache may be that of a whole socket, of which a few cores reach only their part.
  const Index cache = smaller(device.last_cache, device.units * (Index{16} << 20));
  const Index stride = params.axes.axis[0].stride.y;
  const bool streams = can_stream && std::same_as<From, To> && std::is_trivially_copyable_v<To> && stride == 1 &&
                       tiles->run_length() >= 6 * line_elements<To> &&
                       params.bound_bytes() > static_cast<double>(cache);
  const char* const reason =
      streams ? "host space, and the fastest axes differ; stores skip the cache, which cannot hold the views"
              : "host space, and the fastest axes differ";
  run(call, exec, params.choice("cobble::transpose::host", reason, tiles->rows(), tiles->cols()),
      {.teams = teams, .scratch = tiles->scratch()},
      HostTranspose<Exec, From, To>{*tiles, params.from, params.to, stride, streams});
  return true;
}

} // namespace cobble::detail
