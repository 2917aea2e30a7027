// The potential of two charges in a grounded cube, by conjugate gradients. An iteration makes three passes over memory,
// since each dot product is part of the pass that makes its vector.

#include "simulations/domain.hpp"
#include "support/arguments.hpp"

#include <cobble/layout.hpp>
#include <cobble/mpi/stencil.hpp>

namespace simulation {
namespace {

using Window = cobble::Window<double, 3>;

int run(const pictures::SimulationArguments& arguments) {
  constexpr double tolerance = 1e-8;
  const Exec exec;
  const Block block(arguments.size, false, 1);
  const Index most_steps = arguments.steps > 0 ? arguments.steps : 10 * block.side;
  const cobble::StencilOptions grounded{.boundary = cobble::Boundary::constant};

  const Field<double> x = block.field<double>("potential");
  const Field<double> r = block.field<double>("residual");
  const Field<double> p = block.field<double>("direction");
  const Field<double> q = block.field<double>("image of the direction");
  const auto charge = KOKKOS_LAMBDA(Index i, Index j, Index k) {
    const auto cloud = [&](double y, double z) {
      return std::exp(-200 * block.squared_distance(i, j, k, 0.5, y, z) / block.side / block.side);
    };
    return cloud(0.35, 0.3) - cloud(0.6, 0.7);
  };
  const auto laplacian = KOKKOS_LAMBDA(const Window& u) {
    return 6 * u(0, 0, 0) - (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1));
  };
  const auto with_direction =
      cobble::reducing(cobble::Sum{}, KOKKOS_LAMBDA(double image, const Window& u) { return image * u(0, 0, 0); });
  const auto sum_over_cells = [&](const auto& term) {
    return cobble::mpi::reduce_each_index(block.comm, exec, x, cobble::Sum{}, term);
  };
  const auto apply = [&](const Field<double>& u) {
    return cobble::mpi::stencil(block.comm, exec, cobble::inputs(u), cobble::outputs(q), laplacian, with_direction,
                                grounded);
  };

  const double first_rr = sum_over_cells(KOKKOS_LAMBDA(Index i, Index j, Index k) {
    p(i, j, k) = r(i, j, k) = charge(i, j, k);
    return r(i, j, k) * r(i, j, k);
  });

  Progress progress;
  Index steps = 0;
  for (double rr = first_rr; rr > tolerance * tolerance * first_rr && steps < most_steps; ++steps) {
    progress.show(steps, most_steps);
    const double alpha = rr / apply(p);
    const double next_rr = sum_over_cells(KOKKOS_LAMBDA(Index i, Index j, Index k) {
      // All reads come before the first write, so that they are in flight together.
      const double residual = r(i, j, k) - alpha * q(i, j, k);
      x(i, j, k) += alpha * p(i, j, k);
      r(i, j, k) = residual;
      return residual * residual;
    });
    const double beta = next_rr / std::exchange(rr, next_rr);
    cobble::for_each_index(
        exec, p, KOKKOS_LAMBDA(Index i, Index j, Index k) { p(i, j, k) = r(i, j, k) + beta * p(i, j, k); });
  }
  const double seconds = progress.stop();

  // The residual anew, and not as the iterations have updated it.
  apply(x);
  const Field<float> shown = block.field<float>("picture");
  const double true_rr = sum_over_cells(KOKKOS_LAMBDA(Index i, Index j, Index k) {
    shown(i, j, k) = static_cast<float>(x(i, j, k));
    const double residual = charge(i, j, k) - q(i, j, k);
    return residual * residual;
  });
  write_picture(block, shown, arguments.out);
  return report(
      block, arguments,
      {steps, seconds, 11 * sizeof(double), "relative_residual", std::sqrt(true_rr / first_rr), 2 * tolerance});
}

} // namespace
} // namespace simulation

int main(int argc, char** argv) {
  return program::guarded([&] {
    const auto arguments = pictures::parse_simulation(
        "Finds the potential of two charges by conjugate gradients, and checks its residual.",
        "The most iterations; by default ten times the size", argc, argv);
    const simulation::Runtime runtime;
    return simulation::run(arguments);
  });
}
