#pragma once

// The host's copies: by transposing blocks where the fastest axes differ and are long, and else run by run.

#include <cobble/layout/host_transpose.hpp>
#include <cobble/team/host_runs.hpp>

#include <algorithm>

namespace cobble::detail {

template <class Exec, class From, class To> struct HostRunCopy {
  COBBLE_HOST_HOT_LOOP void operator()(const Team<Exec>& team) const {
    runs.for_each(team.index(), team.count(), [source = from, target = to](const Run& run) {
      copy_run(source + run.start.x, target + run.start.y, run.stride, run.count);
    });
  }

  const From* from;
  To* to;
  HostRuns runs;
};

template <CpuSpace Exec, class From, class To>
void copy_on_host(const Call& call, const Exec& exec, const CopyParams<From, To>& params) {
  constexpr Index worth_a_thread = 1 << 14;
  constexpr Index worth_squares = 16;
  const bool transposes = params.read_axis() != 0;
  if (transposes && std::min(params.axes.axis[0].extent, params.axes.axis[params.read_axis()].extent) >= worth_squares)
    return transpose_on_host(call, exec, params);
  const Index teams = std::min<Index>(ceil_div(params.axes.size(), worth_a_thread), exec.concurrency());
  // Several runs for each thread even out their shares.
  const HostRuns runs(params.axes, bytes_of<To>, false,
                      ceil_div(params.axes.size(), params.axes.rank > 1 ? 8 * teams : teams));
  run(call, exec,
      params.choice("cobble::copy::host",
                    transposes ? "host space, and a fastest axis is short" : "host space, and the fastest axes agree",
                    runs.length()),
      {.teams = teams}, HostRunCopy<Exec, From, To>{params.from, params.to, runs});
}

} // namespace cobble::detail
