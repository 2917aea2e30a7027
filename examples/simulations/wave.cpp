// A pulse of sound spreads from the middle of a cube, and is compared with d'Alembert's solution.

#include "simulations/wave.hpp"

#include "simulations/domain.hpp"
#include "support/arguments.hpp"

#include <cobble/layout.hpp>
#include <cobble/mpi/stencil.hpp>

namespace simulation {
namespace {

constexpr double courant = 0.25;

/// The pressure of a Gaussian pulse that starts at rest.
struct Pulse {
  KOKKOS_FUNCTION double operator()(Index i, Index j, Index k, Index step) const {
    const double r = std::sqrt(block.squared_distance(i, j, k, 0.5, 0.5, 0.5)) + 1e-6;
    const double travelled = courant * static_cast<double>(step);
    const auto front = [&](double x) { return x * std::exp(-x * x / (2 * width * width)); };
    return (front(r - travelled) + front(r + travelled)) / (2 * r);
  }

  Block block;
  double width;
};

int run(const pictures::SimulationArguments& arguments) {
  using cobble::centre;
  const Exec exec;
  const Block block(arguments.size, false, 4);
  const Pulse pulse{block, std::max(block.side / 40.0, 2.0)};
  // By default it stops short of the walls, which the solution does not know of.
  const Index steps = arguments.steps > 0 ? arguments.steps : block.side;

  Field<float> u = block.field<float>("pressure");
  Field<float> before = block.field<float>("earlier pressure");
  const Field<float> medium = block.field<float>("Courant number squared");
  cobble::for_each_index(
      exec, u, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        u(i, j, k) = static_cast<float>(pulse(i, j, k, 0));
        before(i, j, k) = static_cast<float>(pulse(i, j, k, -1));
        medium(i, j, k) = static_cast<float>(courant * courant);
      });

  exec.fence();
  Progress progress;
  for (Index step = 0; step < steps; ++step) {
    progress.show(step, steps);
    cobble::mpi::stencil<4>(block.comm, exec, cobble::inputs(u, centre(before), centre(medium)),
                            cobble::outputs(before), Leapfrog{});
    std::swap(u, before);
  }
  const double seconds = progress.stop();

  const double squared_error = cobble::mpi::reduce_each_index(
      block.comm, exec, u, cobble::Sum{}, KOKKOS_LAMBDA(Index i, Index j, Index k) {
        const double error = static_cast<double>(u(i, j, k)) - pulse(i, j, k, steps);
        return error * error;
      });
  const double error = std::sqrt(squared_error) / static_cast<double>(cobble::mpi::norm2(block.comm, exec, u));
  write_picture(block, u, arguments.out);
  return report(block, arguments, {steps, seconds, 16, "relative_error", error, 0.02});
}

} // namespace
} // namespace simulation

int main(int argc, char** argv) {
  return program::guarded([&] {
    const auto arguments =
        pictures::parse_simulation("Follows a pulse of sound, and compares it with the analytic wave.",
                                   "Time steps; by default the size. Later echoes count as errors", argc, argv);
    const simulation::Runtime runtime;
    return simulation::run(arguments);
  });
}
