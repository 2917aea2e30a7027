#pragma once

#include <Kokkos_Macros.hpp>

namespace simulation {

/// The acoustic wave equation, of second order in time and eighth in space. `courant_squared` is that of the cell's
/// speed, in cells for each step, and must stay below 0.2.
struct Leapfrog {
  template <class Window> KOKKOS_FUNCTION float operator()(const Window& u, float before, float courant_squared) const {
    constexpr float weights[] = {-205.0F / 72, 8.0F / 5, -1.0F / 5, 8.0F / 315, -1.0F / 560};
    float laplacian = 3 * weights[0] * u(0, 0, 0);
    for (int r = 1; r <= 4; ++r)
      laplacian += weights[r] * (u(-r, 0, 0) + u(r, 0, 0) + u(0, -r, 0) + u(0, r, 0) + u(0, 0, -r) + u(0, 0, r));
    return 2 * u(0, 0, 0) - before + courant_squared * laplacian;
  }
};

} // namespace simulation
