#pragma once

// The host's copies: row by row where the fastest axes agree, else by transposing blocks, or in boxes where an axis is
// short.

#include <cobble/layout/box.hpp>
#include <cobble/layout/host_transpose.hpp>

#include <algorithm>

namespace cobble::detail {

template <class Exec, class From, class To> struct HostRowCopy {
  void operator()(const Team<Exec>& team) const {
    const Index size = row.extent * rows.size();
    const Index stretch = ceil_div(size, team.count());
    const Index first = team.index() * stretch;
    Index left = std::min(stretch, size - first);
    for (Index r = first / row.extent, skipped = first % row.extent; left > 0; ++r, skipped = 0) {
      const Offsets at = rows(r) + skipped * row.stride;
      const Index count = std::min(row.extent - skipped, left);
      copy_run(from + at.x, to + at.y, row.stride, count);
      left -= count;
    }
  }

  const From* from;
  To* to;
  Axis row;
  Walk rows;
};

/// For tiny extents. A box fits the first cache, so its elements are gathered by a table of their offsets.
template <class Exec, class From, class To> struct HostBoxes {
  static constexpr Index capacity = 1024;

  void operator()(const Team<Exec>& team) const {
    auto* const table = team.template scratch<Offsets>(capacity);
    const Index volume = writes.size();
    for (Index i = 0; i < volume; ++i) table[i] = writes(i);
    const Index stretch = ceil_div(origins.size(), team.count());
    for (Index box = team.index() * stretch; box < std::min((team.index() + 1) * stretch, origins.size()); ++box) {
      const Offsets origin = origins[box];
      for (Index i = 0; i < volume; ++i) to[origin.y + table[i].y] = convert<To>(from[origin.x + table[i].x]);
    }
  }

  const From* from;
  To* to;
  Walk writes;
  BoxOrigins origins;
};

template <CpuSpace Exec, class From, class To>
void copy_on_host(const Call& call, const Exec& exec, const CopyParams<From, To>& params) {
  constexpr Index worth_a_thread = 1 << 14;
  constexpr Index worth_a_loop = 16;
  const Index teams = std::min<Index>(ceil_div(params.axes.size(), worth_a_thread), exec.concurrency());
  using Boxes = HostBoxes<Exec, From, To>;
  if (params.axes.size() > 4 * Boxes::capacity &&
      std::min(params.axes.axis[0].extent, params.axes.axis[params.read_axis()].extent) < worth_a_loop) {
    const BoxPlan plan(params.axes, bytes_of<From>, bytes_of<To>, Boxes::capacity);
    return run(call, exec, box_choice(params, plan, "cobble::copy::host", "host space, and a fastest axis is short"),
               {.teams = teams, .scratch = scratch_bytes<Offsets>(Boxes::capacity)},
               Boxes{params.from, params.to, Walk(plan.writes()), BoxOrigins(plan)});
  }
  if (params.read_axis() != 0) return transpose_on_host(call, exec, params);
  run(call, exec,
      params.choice("cobble::copy::host", "host space, and the fastest axes agree", params.axes.axis[0].extent),
      {.teams = teams},
      HostRowCopy<Exec, From, To>{params.from, params.to, params.axes.axis[0], Walk(params.axes.without(0))});
}

} // namespace cobble::detail
