// The steps of whole simulations.

#include "support/stencils.hpp"

#include "../examples/simulations/d3q19.hpp"
#include "../examples/simulations/wave.hpp"

#include <cobble/layout.hpp>

namespace bench {
namespace {

constexpr const char* steps_family = "time steps";

struct VariableDiffusion {
  template <class Window> KOKKOS_FUNCTION double operator()(const Window& u, double conductivity) const {
    return u(0, 0, 0) + conductivity * (Smooth<double, 3, 1, false>{}(u)-u(0, 0, 0));
  }
};

/// With a short step, which is stable from a random start.
struct GrayScott {
  template <class Window> KOKKOS_FUNCTION Kokkos::Array<float, 2> operator()(const Window& u, const Window& v) const {
    const auto laplacian = [](const Window& w) { return w(-1, 0) + w(1, 0) + w(0, -1) + w(0, 1) - 4 * w(0, 0); };
    const float reaction = u(0, 0) * v(0, 0) * v(0, 0);
    return {u(0, 0) + 0.25F * (0.16F * laplacian(u) - reaction + 0.035F * (1 - u(0, 0))),
            v(0, 0) + 0.25F * (0.08F * laplacian(v) + reaction - 0.1F * v(0, 0))};
  }
};

using Lattice = Kokkos::View<float****, Kokkos::LayoutRight>;

struct PlainCollision {
  struct Neighbour {
    KOKKOS_FORCEINLINE_FUNCTION float operator[](int q) const { return first[q * cells]; }
    const float* first;
    Index cells;
  };

  KOKKOS_FUNCTION __attribute__((flatten)) void operator()(int i, int j, int k) const {
    const Index cells = Index{side} * side * side;
    const auto result = collide([&](int di, int dj, int dk) {
      const auto near = [&](int at, int offset) {
        return offset == 0 ? at : inside<Boundary::wrap>(at + offset, side);
      };
      return Neighbour{from + (near(i, di) * side + near(j, dj)) * side + near(k, dk), cells};
    });
    for (int q = 0; q < simulation::directions; ++q) to[q * cells + (i * side + j) * side + k] = result[q];
  }

  simulation::StreamAndCollide collide;
  const float* from;
  float* to;
  int side;
};

Work lattice_work(int side) {
  constexpr int q = simulation::directions;
  const Index cells = Index{side} * side * side;
  const auto in = random_buffer<float>(q * cells, 0.5);
  const auto out = random_buffer<float>(q * cells);
  const auto expected = random_buffer<float>(q * cells);
  const simulation::StreamAndCollide collide{1.25F};
  Work work = work_on_cells(cells, 2 * sizeof(simulation::Populations), 1, poisoner(out));
  work.add_cobble(
      [=](Path path) {
        const auto lattice = [&](const Buffer<float>& buffer) {
          return cobble::components<q>(Lattice(buffer.data(), q, side, side, side), 0);
        };
        cobble::stencil(Exec(), cobble::inputs(lattice(in)), cobble::outputs(lattice(out)), collide,
                        {.path = path, .boundary = Boundary::wrap});
      },
      [=] { return are_close(out, expected); });
  add_plain_steps<3>(work, cube<3>(side), 1, [=](const auto& loop, Index /*steps*/) {
    loop(PlainCollision{collide, in.data(), expected.data(), side});
  });
  return work;
}

/// The vectors and scalars of conjugate gradients, all on the device.
struct Solver {
  using Kind = StencilKind<double, 3, 1>;
  using Scalar = Kokkos::View<double>;

  struct Laplacian {
    template <class Window> KOKKOS_FUNCTION double operator()(const Window& u) const {
      return 6 * u(0, 0, 0) - (u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1));
    }
  };

  explicit Solver(int side) : x("x", side, side, side), r("r", x.layout()), p("p", x.layout()), q("q", x.layout()) {}

  [[nodiscard]] static Buffer<double> flat(const Kind::Rows& vector) {
    return Buffer<double>(vector.data(), vector.size());
  }

  void restart(const Buffer<double>& right_side) const {
    Kokkos::deep_copy(x, 0);
    Kokkos::deep_copy(flat(r), right_side);
    Kokkos::deep_copy(p, r);
    cobble::dot(Exec(), r, r, rr);
  }

  Kind::Rows x, r, p, q;
  Scalar rr{"rr"}, pq{"pq"}, next_rr{"next rr"};
};

void iterate_by_cobble(const Solver& s, Path path) {
  const auto with_direction = KOKKOS_LAMBDA(double image, const cobble::Window<double, 3>& u) {
    return image * u(0, 0, 0);
  };
  cobble::stencil(Exec(), cobble::inputs(s.p), cobble::outputs(s.q), Solver::Laplacian{},
                  cobble::reducing(cobble::Sum{}, with_direction, s.pq),
                  {.path = path, .boundary = Boundary::constant});
  cobble::reduce_each_index(Exec(), s.x, cobble::Sum{},
                            KOKKOS_LAMBDA(Index i, Index j, Index k) {
                              const double alpha = s.rr() / s.pq();
                              const double residual = s.r(i, j, k) - alpha * s.q(i, j, k);
                              s.x(i, j, k) += alpha * s.p(i, j, k);
                              s.r(i, j, k) = residual;
                              return residual * residual;
                            },
                            s.next_rr, {.path = path});
  cobble::for_each_index(
      Exec(), s.p,
      KOKKOS_LAMBDA(Index i, Index j, Index k) { s.p(i, j, k) = s.r(i, j, k) + s.next_rr() / s.rr() * s.p(i, j, k); },
      {.path = path});
  Kokkos::deep_copy(Exec(), s.rr, s.next_rr);
}

/// The same three passes, as flat loops.
void iterate_by_kokkos(const Solver& s) {
  const Kokkos::RangePolicy<Kokkos::IndexType<unsigned>> cells(0, static_cast<unsigned>(s.x.size()));
  const unsigned side = static_cast<unsigned>(s.x.extent(0));
  Kokkos::parallel_reduce(
      "apply", cells,
      KOKKOS_LAMBDA(unsigned n, double& sum) {
        const int extent[] = {static_cast<int>(side), static_cast<int>(side), static_cast<int>(side)};
        const int at[] = {static_cast<int>(n / side / side), static_cast<int>(n / side % side),
                          static_cast<int>(n % side)};
        const double image = Solver::Laplacian{}(PlainWindow<Solver::Kind, Boundary::constant>{s.p.data(), extent, at});
        sum += image * s.p.data()[n];
        s.q.data()[n] = image;
      },
      s.pq);
  Kokkos::parallel_reduce(
      "update", cells,
      KOKKOS_LAMBDA(unsigned n, double& sum) {
        const double alpha = s.rr() / s.pq();
        const double residual = s.r.data()[n] - alpha * s.q.data()[n];
        s.x.data()[n] += alpha * s.p.data()[n];
        s.r.data()[n] = residual;
        sum += residual * residual;
      },
      s.next_rr);
  Kokkos::parallel_for(
      "turn", cells,
      KOKKOS_LAMBDA(unsigned n) { s.p.data()[n] = s.r.data()[n] + s.next_rr() / s.rr() * s.p.data()[n]; });
  Kokkos::deep_copy(Exec(), s.rr, s.next_rr);
}

Work solver_work(int side) {
  const Solver solver(side);
  const Solver reference(side);
  const auto cells = static_cast<Index>(solver.x.size());
  const auto right_side = random_buffer<double>(cells);
  reference.restart(right_side);
  iterate_by_kokkos(reference);
  Work work = work_on_cells(cells, 11 * sizeof(double), 1, [=] { solver.restart(right_side); });
  const auto is_right = [=] {
    return holds_for_all(
        cells, KOKKOS_LAMBDA(Index n) { return std::abs(solver.p.data()[n] - reference.p.data()[n]) < 1e-8; });
  };
  work.add_cobble([=](Path path) { iterate_by_cobble(solver, path); }, is_right);
  work.contenders.push_back({"Kokkos", [=] { iterate_by_kokkos(solver); }, is_right});
  return work;
}

template <class Kind, class F> void add_cube(const std::string& name, int side) {
  add_stencil<Kind, Boundary::fixed, F>(
      steps_family, cobble::detail::join(name, ", ", side, "^3 ", sizeof(typename Kind::T) == 4 ? "floats" : "doubles"),
      cube<3>(side));
}

} // namespace

void add_time_step_rows() {
  const int floats = on_gpu ? 768 : 256;
  const int doubles = on_gpu ? 640 : 200;
  for (const int side : {floats, on_gpu ? 541 : 199})
    add_cube<StencilKind<float, 3, 4, 1, 2>, simulation::Leapfrog>("acoustic wave, radius 4", side);
  add_cube<StencilKind<float, 3, 4>, Smooth<float, 3, 4, false>>("star of radius 4", floats);
  add_cube<StencilKind<double, 3, 2>, Smooth<double, 3, 2, false>>("star of radius 2", doubles);
  add_cube<StencilKind<float, 3, 1>, Smooth<float, 3, 1, true>>("27 points", floats);
  add_cube<StencilKind<double, 3, 1>, Smooth<double, 3, 1, true>>("27 points", doubles);
  add_cube<StencilKind<double, 3, 1, 1, 1>, VariableDiffusion>("7 points with coefficients", doubles);
  const auto add = [](const std::string& name, int side, const char* cells, Work (*make)(int)) {
    add_row(
        steps_family, cobble::detail::join(name, ", ", side, "^3 ", cells), "Gcell/s", {"copy", "Kokkos"},
        [=] { return make(side); }, Portable::no);
  };
  add("lattice Boltzmann D3Q19", on_gpu ? 320 : 96, "floats", lattice_work);
  add("conjugate-gradient iteration", on_gpu ? 512 : 160, "doubles", solver_work);
  const int side = on_gpu ? 8192 : 2048;
  add_stencil<StencilKind<float, 2, 1, 2, 0, 2>, Boundary::wrap, GrayScott>(
      steps_family, cobble::detail::join("Gray-Scott, two views of ", side, "^2 floats, 100 steps"), cube<2>(side),
      100);
}

} // namespace bench
