#pragma once

// The host's stencil: chooses the axes and tiles of a pass, and gives each thread its tiles.

#include <cobble/model/tuning/stencil.hpp>
#include <cobble/stencil/step/host_tile.hpp>

namespace cobble::detail {

/// Short rows cost more to start than to step, so the next axis takes their place. A matrix with few rows is one
/// plane, in which even an axis that wraps needs no halo.
template <class Params> HostPass<Params> host_pass(const Params& params) {
  constexpr Index few = 8;
  HostPass<Params> pass{params, Params::order(), {}};
  const auto swap = [&](int a, int b) {
    pass.params.swap_axes(a, b);
    std::swap(pass.order.axis[a], pass.order.axis[b]);
  };
  const auto extent = [&](int axis) { return pass.params.axes[axis].extent; };
  if (Params::rank == 2 &&
      (std::min(extent(0), extent(2)) < 4 * few || extent(0) * extent(2) <= HostStencilProblem::tiny))
    swap(0, 1);
  if (Params::rank > 1 && extent(2) < few && extent(1) > extent(2)) swap(1, 2);
  return pass;
}

template <class Exec, class Params> HostStencilProblem host_problem(const Exec& exec, const HostPass<Params>& pass) {
  return {{pass.params.extent(0), pass.params.extent(1), pass.params.extent(2)},
          {pass.radius(0), pass.radius(1), pass.radius(2)},
          Params::in_bytes,
          exec.concurrency()};
}

template <CpuSpace Exec, class Params> int steps_on_host(const Exec& exec, const Params& params, Index steps) {
  const HostPass<Params> pass = host_pass(params);
  HostStencilProblem problem = host_problem(exec, pass);
  for (int i = 0; i < 3; ++i)
    problem.extent[i] = pass.params.axes[i].extent; // All passes but the last make the whole domain.
  return host_fused_steps(Traits<Exec>::device(exec), problem, steps);
}

template <class Exec, class Params, class Reducer> struct HostStencil {
  static constexpr int threads = 1;
  static constexpr int teams_per_unit = 0;

  template <class Collector>
  KOKKOS_FUNCTION void operator()([[maybe_unused]] const Team<Exec>& team, [[maybe_unused]] Index tile,
                                  [[maybe_unused]] Collector& collector) const {
    COBBLE_ON_HOST((visit(team, tile, collector);))
  }

  template <class Collector> void visit(const Team<Exec>& team, Index tile, Collector& collector) const {
    const Index corner[] = {tile / across / down * pass.tile[0], tile / across % down * pass.tile[1],
                            tile % across * pass.tile[2]};
    HostTile<Params, Reducer>(team, pass, reducer, corner).run(collector);
  }

  const HostPass<Params>& pass;
  Reducer reducer;
  Index down;
  Index across;
};

template <CpuSpace Exec, class Params, class Reducer>
void step_on_host(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer) {
  HostPass<Params> pass = host_pass(params);
  const HostStencilProblem problem = host_problem(exec, pass);
  const HostStencilTile tile = choose_host_stencil_tile(Traits<Exec>::device(exec), problem, params.steps);
  std::copy_n(tile.extent, 3, pass.tile);
  const Index tiles = tile.count(problem);
  const Index planes_again = (tile.count(problem, 0) - 1) * 2 * pass.radius(0) * params.steps;
  run_tiles(call, exec,
            pass.params.choice("cobble::stencil::host", "", pass.tile,
                               real(tiles) * real(pass.kept(0) * pass.kept(1) * pass.kept(2)), planes_again),
            tiles, HostTile<Params, Reducer>::scratch(pass),
            HostStencil<Exec, Params, Reducer>{pass, reducer, tile.count(problem, 1), tile.count(problem, 2)});
}

} // namespace cobble::detail
