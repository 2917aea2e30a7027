// Taylor-Green vortices decay in a periodic cube, by lattice Boltzmann. Their energy must fall as exp(-4 nu k^2 t).

#include "simulations/d3q19.hpp"
#include "simulations/domain.hpp"
#include "support/arguments.hpp"

#include <cobble/layout.hpp>
#include <cobble/mpi/stencil.hpp>

#include <numbers>

namespace simulation {
namespace {

constexpr double viscosity = 0.1;
constexpr double top_speed = 0.02;

/// Each direction is a dense field of its own, so that neighbouring threads read neighbouring numbers.
using Lattice = Kokkos::View<float****, Kokkos::LayoutRight>;

KOKKOS_FUNCTION Moments moments_at(const Lattice& f, Index i, Index j, Index k) {
  Populations cell;
  for (int q = 0; q < directions; ++q) cell[q] = f(q, i, j, k);
  return Moments::of(cell);
}

double energy_of(const Block& block, const Lattice& f, const Field<float>& cells) {
  return cobble::mpi::reduce_each_index(
      block.comm, Exec(), cells, cobble::Sum{},
      KOKKOS_LAMBDA(Index i, Index j, Index k) { return static_cast<double>(moments_at(f, i, j, k).squared_speed()); });
}

int run(const pictures::SimulationArguments& arguments) {
  const Exec exec;
  const Block block(arguments.size, true, 1);
  const Index steps = arguments.steps > 0 ? arguments.steps : 200;
  const double wavenumber = 2 * std::numbers::pi / block.side;

  Lattice f("populations", directions, block.extent[0], block.extent[1], block.extent[2]);
  Lattice next("next populations", f.layout());
  const Field<float> shown = block.field<float>("velocity");
  cobble::for_each_index(
      exec, shown, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const double y = wavenumber * static_cast<double>(block.origin[1] + j);
        const double z = wavenumber * static_cast<double>(block.origin[2] + k);
        const Moments start{static_cast<float>(1 + 0.75 * top_speed * top_speed * (std::cos(2 * y) + std::cos(2 * z))),
                            {0, static_cast<float>(top_speed * std::sin(y) * std::cos(z)),
                             static_cast<float>(-top_speed * std::cos(y) * std::sin(z))}};
        for (int q = 0; q < directions; ++q) f(q, i, j, k) = start.equilibrium(q);
      });

  const StreamAndCollide collide{static_cast<float>(1 / (3 * viscosity + 0.5))};
  const auto advance = [&](Index count) {
    cobble::mpi::stencil(block.comm, exec, cobble::inputs(cobble::components<directions>(f, 0)),
                         cobble::outputs(cobble::components<directions>(next, 0)), collide, {.steps = count});
    std::swap(f, next);
  };
  advance(10); // A start from equilibrium lacks the viscous stress, which takes a few steps to build up.
  const double first_energy = energy_of(block, f, shown);

  Progress progress;
  for (Index step = 0; step < steps; ++step) {
    progress.show(step, steps);
    advance(1);
  }
  const double seconds = progress.stop();

  const double decay = std::log(first_energy / energy_of(block, f, shown)) / static_cast<double>(steps);
  cobble::for_each_index(
      exec, shown, KOKKOS_LAMBDA(Index i, Index j, Index k) { shown(i, j, k) = moments_at(f, i, j, k).velocity[1]; });
  write_picture(block, shown, arguments.out);
  const double error = std::abs(decay / (4 * viscosity * wavenumber * wavenumber) - 1);
  return report(block, arguments, {steps, seconds, 2 * sizeof(Populations), "error_of_decay_rate", error, 0.02});
}

} // namespace
} // namespace simulation

int main(int argc, char** argv) {
  return program::guarded([&] {
    const auto arguments =
        pictures::parse_simulation("Lets Taylor-Green vortices decay by lattice Boltzmann, and checks their rate.",
                                   "Time steps; by default 200", argc, argv);
    const simulation::Runtime runtime;
    return simulation::run(arguments);
  });
}
