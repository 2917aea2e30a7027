#pragma once

// Lattice Boltzmann with 19 velocities in three dimensions, and the BGK collision.

#include <cobble/backend/compiler.hpp>

namespace simulation {

inline constexpr int directions = 19;
using Populations = Kokkos::Array<float, directions>;

KOKKOS_FORCEINLINE_FUNCTION int lattice_velocity(int direction, int axis) {
  const char sign = (axis == 0   ? "0+-0000+-+-+-+-0000"
                     : axis == 1 ? "000+-00+--+0000+-+-"
                                 : "00000+-0000+--++--+")[direction];
  return sign == '+' ? 1 : sign == '-' ? -1 : 0;
}

struct Moments {
  KOKKOS_FORCEINLINE_FUNCTION static Moments of(const Populations& f) {
    Moments sums{};
    COBBLE_UNROLL_EVERYWHERE
    for (int q = 0; q < directions; ++q) {
      sums.density += f[q];
      for (int axis = 0; axis < 3; ++axis) sums.velocity[axis] += static_cast<float>(lattice_velocity(q, axis)) * f[q];
    }
    for (float& component : sums.velocity) component /= sums.density;
    return sums;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float squared_speed() const {
    return velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION float equilibrium(int q) const {
    float along = 0;
    for (int axis = 0; axis < 3; ++axis) along += 3 * static_cast<float>(lattice_velocity(q, axis)) * velocity[axis];
    const float weight = q == 0 ? 1.0F / 3 : q < 7 ? 1.0F / 18 : 1.0F / 36;
    return weight * density * (1 + along + along * along / 2 - 1.5F * squared_speed());
  }

  float density;
  float velocity[3];
};

/// Pulls each population from the cell that it comes from, and relaxes it.
struct StreamAndCollide {
  template <class Window> KOKKOS_FUNCTION Populations operator()(const Window& f) const {
    Populations arrived;
    COBBLE_UNROLL_EVERYWHERE // So that a GPU loads only these 19 of the window's 513 numbers.
        for (int q = 0; q < directions; ++q) arrived[q] =
            f(-lattice_velocity(q, 0), -lattice_velocity(q, 1), -lattice_velocity(q, 2))[q];
    const Moments moments = Moments::of(arrived);
    COBBLE_UNROLL_EVERYWHERE
    for (int q = 0; q < directions; ++q) arrived[q] += relaxation * (moments.equilibrium(q) - arrived[q]);
    return arrived;
  }

  float relaxation; ///< 1 / (3 viscosity + 1 / 2).
};

} // namespace simulation
