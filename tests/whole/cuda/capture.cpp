// Calls that are captured in a CUDA graph and replayed.

#include "support/array.hpp"
#include "whole/workload.hpp"

using namespace test;

namespace {

class Captured {
public:
  template <class Calls> Captured(const Exec& exec, Calls calls) {
    exec.fence();
    REQUIRE(cudaStreamBeginCapture(exec.cuda_stream(), cudaStreamCaptureModeGlobal) == cudaSuccess);
    calls();
    cudaGraph_t graph = nullptr;
    REQUIRE(cudaStreamEndCapture(exec.cuda_stream(), &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiate(&ready_, graph, 0) == cudaSuccess);
    cudaGraphDestroy(graph);
  }
  Captured(const Captured&) = delete;
  Captured& operator=(const Captured&) = delete;
  ~Captured() { cudaGraphExecDestroy(ready_); }

  void replay(const Exec& exec) const { REQUIRE(cudaGraphLaunch(ready_, exec.cuda_stream()) == cudaSuccess); }

private:
  cudaGraphExec_t ready_ = nullptr;
};

struct SetTo {
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { x(i, j) = value(); }
  Kokkos::View<float**> x;
  Kokkos::View<float> value;
};

/// The dense calls that a Workload lacks, on matrices of one value that a replay reads from the device.
struct OtherCalls {
  static constexpr int side = 601;
  using Matrix = Kokkos::View<float**>;

  void start(const Exec& exec, Path path) {
    const auto result = [&](int i) { return Kokkos::subview(results, i); };
    const Kokkos::View<float*> flat(y.data(), y.size());
    cobble::for_each_index(exec, x, SetTo{x, value});
    texture.update(exec, x);
    cobble::resample(exec, texture, z, Halve{});
    cobble::copy(exec, cobble::transposed(z), y, {.path = path});
    cobble::permute(exec, y, z, {1, 0}, {.path = path});
    cobble::dot(exec, x, z, result(0), {.path = path});
    cobble::norm2(exec, x, result(1), {.path = path});
    cobble::exact_sum(exec, x, result(2), {.path = path});
    cobble::argmax(exec, x, located, {.path = path});
    cobble::segmented_reduce(exec, flat, offsets.view(), cobble::Sum{}, Kokkos::subview(results, std::pair(3, 5)),
                             {.path = path, .check = false});
    cobble::gemm(exec, 1, x, y, 1, z, {.path = path, .precision = cobble::Precision::tf32});
    cobble::reduce(exec, z, cobble::Min{}, result(5), {.path = path});
    cobble::convolve(exec, x, weights, z, {.path = path});
    cobble::transform_reduce(exec, z, x, cobble::Max{}, cobble::Sum{}, result(6), {.path = path});
  }

  void check(const Exec& exec, float v) const {
    exec.fence();
    const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), results);
    constexpr float n = side;
    CHECK(std::vector(found.data(), found.data() + 7) ==
          std::vector{n * n * v * v, n * v, n * n * v, 5 * v, (n * n - 5) * v, n * v * v + v, 41 * 41 * v + v});
    CHECK(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), located)().value == v);
  }

  Matrix x{"x", side, side};
  Matrix y{"y", side, side};
  Matrix z{"z", side, side};
  Kokkos::View<float> value{"value"};
  Kokkos::View<float*> results{"results", 7};
  Kokkos::View<cobble::Located<float>> located{"located"};
  Kokkos::View<float**, Kokkos::HostSpace> weights{"too many for a kernel's arguments", 41, 41};
  Array<Exec, int, 1> offsets = array_of<Exec, int>({0, 5, side* side});
  cobble::Texture<Exec, float, 2> texture{Exec(), x};
};

/// Conjugate gradients for -x" = 2 between two zeros, with every scalar on the device.
struct Solver {
  static constexpr int cells = 99;

  void iterate(const Exec& exec) const {
    const Solver s = *this;
    const auto image = KOKKOS_LAMBDA(const cobble::Window<double, 1>& u) { return 2 * u(0) - u(-1) - u(1); };
    const auto term = KOKKOS_LAMBDA(double result, const cobble::Window<double, 1>& u) { return result * u(0); };
    cobble::dot(exec, r, r, rr);
    cobble::stencil(exec, cobble::inputs(p), cobble::outputs(q), image, cobble::reducing(cobble::Sum{}, term, pq),
                    {.boundary = cobble::Boundary::constant});
    cobble::reduce_each_index(
        exec, x, cobble::Sum{},
        KOKKOS_LAMBDA(Index i) {
          s.x(i) += s.rr() / s.pq() * s.p(i);
          s.r(i) -= s.rr() / s.pq() * s.q(i);
          return s.r(i) * s.r(i);
        },
        next_rr);
    cobble::for_each_index(exec, p, KOKKOS_LAMBDA(Index i) { s.p(i) = s.r(i) + s.next_rr() / s.rr() * s.p(i); });
  }

  Kokkos::View<double*> x{"x", cells}, r{"r", cells}, p{"p", cells}, q{"q", cells};
  Kokkos::View<double> rr{"rr"}, pq{"pq"}, next_rr{"next rr"};
};

} // namespace

TEST_CASE("a solver's whole iteration replays from one graph", "[whole]") {
  const Exec exec = two_instances<Exec>()[0];
  const Solver solver;
  Kokkos::deep_copy(solver.r, 2);
  Kokkos::deep_copy(solver.p, 2);
  const Captured iteration(exec, [&] { solver.iterate(exec); });
  for (int i = 0; i < (Solver::cells + 1) / 2; ++i) iteration.replay(exec); // The solution is symmetric.
  exec.fence();
  const auto x = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), solver.x);
  for (int i = 0; i < Solver::cells; ++i) CHECK(std::abs(x(i) - (i + 1) * (Solver::cells - i)) < 1e-6);
}

TEST_CASE("captured calls replay rightly, whatever runs in between", "[whole]") {
  const auto instances = two_instances<Exec>();
  const Exec& exec = instances[0];
  const Workload work(1);
  const Workload other(2);
  OtherCalls calls;
  for (const bool warm : {false, true}) {
    for (const Path path : paths) {
      CAPTURE(warm, path);
      cobble::release_workspace(exec);
      Kokkos::deep_copy(calls.weights, 1.0F);
      const auto start = [&] {
        work.start(exec, path);
        calls.start(exec, path);
      };
      if (warm) start();
      const Captured captured(exec, start);
      Kokkos::deep_copy(calls.weights, -1.0F);
      const Captured second(instances[1], [&] { other.start(instances[1], path); });
      for (const float value : {1.0F, 2.0F, 4.0F}) {
        Kokkos::deep_copy(calls.value, value);
        captured.replay(exec);
        second.replay(instances[1]);
        CHECK(other.was_right(instances[1]));
        other.start(instances[1], path);
        CHECK(work.was_right(exec));
        calls.check(exec, value);
        CHECK(other.was_right(instances[1]));
        if (value == 2) cobble::release_workspace(exec);
        CHECK(mines_rightly(exec, 11));
      }
    }
  }
}

TEST_CASE("a call that waits refuses to be captured, and the capture goes on", "[whole]") {
  const Exec exec = two_instances<Exec>()[0];
  const Workload work(1);
  const Kokkos::View<float**> x("x", 9, 9);
  const auto graph = cobble::graph::rmat(exec, 5);
  const Captured captured(exec, [&] {
    CHECK_ERROR("cobble::sum: the stream is being captured", cobble::sum(exec, x));
    CHECK_ERROR("cobble::Texture: the stream is being captured", cobble::Texture(exec, x));
    CHECK_ERROR("cobble::graph::rmat: the stream is being captured", cobble::graph::rmat(exec, 5));
    CHECK_ERROR("the stream is being captured", cobble::graph::count(exec, graph, cobble::graph::Pattern::clique(3)));
    CHECK_ERROR("the stream is being captured", cobble::release_workspace(exec));
    work.start(exec, Path::automatic);
  });
  captured.replay(exec);
  CHECK(work.was_right(exec));
}

TEST_CASE("the memory of a graph that has ended serves the next", "[whole]") {
  const Exec exec = two_instances<Exec>()[0];
  const Kokkos::View<float**> in("in", 8192, 8192);
  const Kokkos::View<float**> out("out", 8192, 8192);
  const auto free_bytes = [] {
    std::size_t free = 0;
    std::size_t total = 0;
    cudaMemGetInfo(&free, &total);
    return static_cast<Index>(free);
  };
  const Index before = free_bytes();
  for (int round = 0; round < 40; ++round) {
    Captured(exec, [&] { cobble::stencil(exec, in, out, Spread{}, {.steps = 20}); }).replay(exec);
    exec.fence();
  }
  CHECK(before - free_bytes() < 10 * cobble::detail::bytes_of<float> * 8192 * 8192);
}
