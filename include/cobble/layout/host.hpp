#pragma once

// The host's copies: by transposing tiles where the fastest axes differ and make good ones, and else run by run.

#include <cobble/layout/host_transpose.hpp>
#include <cobble/team/host_runs.hpp>

#include <algorithm>
#include <cstring>

namespace cobble::detail {

/// Each element of a run is the first of a `row`, which is short, or has only that one.
template <class Exec, class From, class To> struct HostRunCopy {
  /// A call of memmove would take longer than the first axis's rows, and the more so if few follow each other.
  static bool moves_by_vectors(const Axes& axes) {
    const Index bytes = axes.axis[0].extent * bytes_of<To>;
    return std::same_as<From, To> && (Number<To> || std::is_trivially_copyable_v<To>) && axes.rank > 1 &&
           axes.axis[0].stride == Offsets{1, 1} && bytes > 4 && bytes < (axes.axis[1].extent < 8 ? 512 : 128);
  }

  COBBLE_HOST_HOT_LOOP void operator()(const Team<Exec>& team) const {
    runs.for_each_band(team.index(), team.count(), [&](Run run, const Axis& band) {
      const Index ahead = row.extent == 1 && run.stride.x == 1 ? runs_ahead<From>(run.count) * band.stride.x : 0;
      for (Index i = 0; i < band.extent; ++i, run.start = run.start + band.stride) {
        if (ahead > 0) prefetch_run(from, run.start.x + ahead, 1, run.count);
        copy(run);
      }
    });
  }

  void copy(const Run& run) const {
    if (row.extent == 1) return copy_run(from + run.start.x, to + run.start.y, run.stride, run.count);
    if (by_vectors) return copy_dense_rows<16>(run);
    if (row.stride.y == 1 && row.extent == 2) return copy_channels<2>(run);
    if (row.stride.y == 1 && row.extent == 3) return copy_channels<3>(run);
    if (row.stride.y == 1 && row.extent == 4) return copy_channels<4>(run);
    if (row.stride.y == 1) return copy_rows(run, {row.extent, {row.stride.x, 1}});
    copy_rows(run, row);
  }

  /// A row's last vector overlaps the one before.
  template <Index VectorBytes> void copy_dense_rows(const Run run) const {
    const Index last = row.extent * bytes_of<To> - VectorBytes;
    if constexpr (VectorBytes > 4) {
      if (last < 0) return copy_dense_rows<VectorBytes / 2>(run);
    }
    const auto* source = reinterpret_cast<const std::byte*>(from + run.start.x);
    auto* target = reinterpret_cast<std::byte*>(to + run.start.y);
    for (Index i = 0; i < run.count; ++i) {
      const Offsets start = i * bytes_of<To> * run.stride;
      for (Index done = 0; done < last + VectorBytes; done += VectorBytes)
        std::memcpy(target + start.y + smaller(done, last), source + start.x + smaller(done, last), VectorBytes);
    }
  }

  /// With constant strides the compiler interleaves whole vectors of the channels.
  template <int Channels> void copy_channels(const Run run) const {
    const Axis channels{Channels, {row.stride.x, 1}};
    if (run.stride == Offsets{1, Channels}) return copy_rows({run.start, {1, Channels}, run.count}, channels);
    copy_rows(run, channels);
  }

  void copy_rows(const Run run, const Axis each) const {
    const From* const source = from + run.start.x;
    To* const target = to + run.start.y;
    COBBLE_INDEPENDENT
    for (Index i = 0; i < run.count; ++i)
      for (Index j = 0; j < each.extent; ++j)
        target[i * run.stride.y + j * each.stride.y] = convert<To>(source[i * run.stride.x + j * each.stride.x]);
  }

  const From* from;
  To* to;
  HostRuns runs;
  Axis row;
  bool by_vectors;
};

/// Whether either view interleaves up to 4 channels of long rows, for which the compiler has vector code.
template <class From, class To> bool has_few_channels(const CopyParams<From, To>& params) {
  const auto interleaves = [](const Axis& channels, const Axis& pixels, Index Offsets::* view) {
    return channels.extent <= 4 && pixels.extent >= 64 && pixels.stride.*view == channels.extent;
  };
  const Axis& written = params.axes.axis[0];
  const Axis& read = params.axes.axis[params.read_axis()];
  return sizeof(To) <= 4 && (interleaves(written, read, &Offsets::y) || interleaves(read, written, &Offsets::x));
}

template <CpuSpace Exec, class From, class To>
void copy_on_host(const Call& call, const Exec& exec, const CopyParams<From, To>& params) {
  constexpr Index worth_a_thread = 1 << 14;
  constexpr Index short_axis = 16;
  const bool transposes = params.read_axis() != 0;
  const Index rows = params.axes.axis[0].extent;
  const Index teams = std::min<Index>(ceil_div(params.axes.size(), worth_a_thread), exec.concurrency());
  if constexpr (Number<From> || std::is_trivially_copyable_v<From>) {
    if (!has_few_channels(params) && try_transpose_on_host(call, exec, params, teams)) return;
  }
  const bool by_vectors = HostRunCopy<Exec, From, To>::moves_by_vectors(params.axes);
  const bool has_short_rows = params.axes.rank > 1 && (by_vectors || rows < (transposes ? 2 * short_axis : short_axis));
  const Axes axes = has_short_rows ? params.axes.without(0) : params.axes;
  // Several runs for each thread even out their shares.
  const HostRuns runs(axes, bytes_of<To>, false, ceil_div(axes.size(), axes.rank > 1 ? 8 * teams : teams),
                      has_short_rows ? rows : 1);
  run(call, exec,
      params.choice("cobble::copy::host",
                    transposes ? "host space, and the views make no good tiles"
                               : "host space, and the fastest axes agree",
                    runs.length()),
      {.teams = teams},
      HostRunCopy<Exec, From, To>{params.from, params.to, runs, has_short_rows ? params.axes.axis[0] : Axis{},
                                  by_vectors});
}

} // namespace cobble::detail
