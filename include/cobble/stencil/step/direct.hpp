#pragma once

#include <cobble/stencil/step/params.hpp>
#include <cobble/team/walk.hpp>

namespace cobble::detail {

/// One step for windows too large to keep in registers. Each thread reads its own, through the caches.
template <class Exec, class Params> struct DirectStencil {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int cols = team_threads < Exec, Params::rank == 1 ? 256 : 32 > ;
  static constexpr int rows = threads / cols;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto [rest, col] = across(team.index());
    const auto [z, y] = down(rest * rows + team.rank() / cols);
    const Index x = col * cols + team.rank() % cols;
    if (z >= params.out.extent[0] || x >= params.out.extent[2]) return;
    const Index at[] = {z + params.dropped[0], y + params.dropped[1], x + params.dropped[2]};
    cell_at(params.out, z, y, x) = stepped(at);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION typename Params::T stepped(const Index (&at)[3]) const {
    const auto* const centre = &cell_at(params.in, at[0], at[1], at[2]);
    const auto is_inner = [&](int axis, int radius) {
      return at[axis] >= radius && at[axis] + radius < params.in.extent[axis];
    };
    if (is_inner(0, Params::radius_z) && is_inner(1, Params::radius_y) && is_inner(2, Params::radius)) {
      const auto get = [&](int dz, int dy, int dx) {
        return centre[dz * params.in.stride[0] + dy * params.in.stride[1] + dx * params.in.stride[2]];
      };
      return params.template stepped<false, true>(get, at[0], at[1], at[2]);
    }
    if (!params.axes[0].is_free(at[0]) || !params.axes[1].is_free(at[1]) || !params.axes[2].is_free(at[2]))
      return *centre;

    // There is only one step, so the input's cells serve every mode as they are.
    constexpr int radius = Params::radius;
    Index source[3][2 * radius + 1];
    COBBLE_KEEP_ROLLED
    for (int n = 0; n < 3 * (2 * radius + 1); ++n)
      source[n % 3][n / 3] =
          source_index(at[n % 3] + n / 3 - radius, params.in.extent[n % 3], params.axes[n % 3].sides);
    const auto get = [&](int dz, int dy, int dx) {
      const Index z = source[0][radius + dz];
      const Index y = source[1][radius + dy];
      const Index x = source[2][radius + dx];
      return (z | y | x) < 0 ? params.fill : cell_at(params.in, z, y, x);
    };
    return params.template stepped<false, true>(get, at[0], at[1], at[2]);
  }

  Params params;
  FastDivmod across;
  FastDivmod down;
};

template <class Exec, class Params> void step_directly(const Call& call, const Exec& exec, const Params& params) {
  using Kernel = DirectStencil<Exec, Params>;
  const Index across = ceil_div(params.out.extent[2], Kernel::cols);
  const Index teams = across * ceil_div(params.out.extent[0] * params.out.extent[1], Kernel::rows);
  const Index window =
      (Kernel::cols + 2 * Params::radius) * (Kernel::rows + 2 * Params::radius_z) * (1 + 2 * Params::radius_y);
  run(call, exec,
      params.choice("cobble::stencil::direct", "the windows are too large for registers",
                    {1, Kernel::rows, Kernel::cols}, static_cast<double>(teams * window), 1),
      {.teams = teams}, Kernel{params, FastDivmod(across), FastDivmod(params.out.extent[1])});
}

} // namespace cobble::detail
