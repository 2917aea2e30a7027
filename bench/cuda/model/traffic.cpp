#include "cuda/model/check.hpp"
#include "support/data.hpp"

#include "../../../examples/kernels/attention.cpp"

#include <cobble/gemm.hpp>
#include <cobble/layout.hpp>
#include <cobble/model.hpp>
#include <cobble/reduce.hpp>
#include <cobble/stencil.hpp>

#include <cuda_profiler_api.h>

namespace bench {
namespace {

using cobble::Report;
using cobble::detail::join;

std::int64_t launches = 0;

template <class Run> program::Record profiled(const std::string& work, Run run) {
  Report report;
  run(&report); // Takes its temporary memory.
  Kokkos::fence();
  launches = 0;
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char* /*name*/, std::uint32_t /*device*/, std::uint64_t* /*id*/) { ++launches; });
  cudaProfilerStart();
  run(&report);
  Kokkos::fence();
  cudaProfilerStop();
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
  return {{"work", work},
          {"kernels", launches},
          {"team_fast", report.fast_bytes},
          {"team_modelled", report.traffic_bytes},
          {"team_bound", report.bound_bytes},
          {"device_fast", report.memory_fast_bytes},
          {"device_modelled", report.memory_traffic_bytes},
          {"device_bound", report.memory_bound_bytes}};
}

template <class T> struct RandomMatrix {
  RandomMatrix(Index rows, Index cols)
      : memory(random_buffer<T>(rows * cols, -1)), view(as_matrix(memory, rows, cols)) {}

  Buffer<T> memory;
  Kokkos::View<T**, Kokkos::LayoutRight> view;
};

program::Record sum(int exponent) {
  const auto x = random_buffer<float>(Index{1} << exponent);
  const Kokkos::View<float> result("result");
  return profiled(join("sum of 2^", exponent, " floats"),
                  [&](Report* report) { cobble::sum(Exec(), x, result, {.report = report}); });
}

program::Record transpose(Index n) {
  const RandomMatrix<float> a(n, n);
  const RandomMatrix<float> b(n, n);
  return profiled(join("transpose of ", n, "^2 floats"),
                  [&](Report* report) { cobble::transpose(Exec(), a.view, b.view, {.report = report}); });
}

template <class T> program::Record product(const char* type, Index m, Index n, Index k) {
  const RandomMatrix<T> a(m, k);
  const RandomMatrix<T> b(k, n);
  const RandomMatrix<T> c(m, n);
  return profiled(join("matmul of ", type, ", ", m, " x ", n, " x ", k),
                  [&](Report* report) { cobble::matmul(Exec(), a.view, b.view, c.view, {.report = report}); });
}

program::Record product_with_transpose(Index m, Index n, Index k) {
  const RandomMatrix<float> a(m, k);
  const RandomMatrix<float> b(n, k);
  const RandomMatrix<float> c(m, n);
  return profiled(join("matmul of floats, ", m, " x ", n, " x ", k, ", B by columns"), [&](Report* report) {
    cobble::matmul(Exec(), a.view, cobble::transposed(b.view), c.view, {.report = report});
  });
}

program::Record filter(Index n, Index taps) {
  const RandomMatrix<float> in(n, n);
  const RandomMatrix<float> weights(taps, taps);
  const RandomMatrix<float> out(n, n);
  return profiled(join(taps, " x ", taps, " filter of ", n, "^2 floats"), [&](Report* report) {
    cobble::correlate(Exec(), in.view, weights.view, out.view, {.report = report});
  });
}

struct Diffuse {
  KOKKOS_FUNCTION double operator()(const cobble::Window<double, 2>& u) const {
    return 0.2 * (u(0, 0) + u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1));
  }
  KOKKOS_FUNCTION double operator()(const cobble::Window<double, 3>& u) const {
    return (u(0, 0, 0) + u(-1, 0, 0) + u(1, 0, 0) + u(0, -1, 0) + u(0, 1, 0) + u(0, 0, -1) + u(0, 0, 1)) * (1.0 / 7);
  }
};

template <class Cells, class... Extents> program::Record stencil(Index steps, std::size_t side, Extents... others) {
  const auto memory = random_buffer<double>(static_cast<Index>((side * ... * others)));
  const Kokkos::View<Cells, Kokkos::LayoutRight> in(memory.data(), side, others...);
  const Kokkos::View<Cells, Kokkos::LayoutRight> out("out", side, others...);
  return profiled(
      join(steps, " steps of a stencil on ", side, '^', 1 + sizeof...(others), " doubles"),
      [&](Report* report) { cobble::stencil(Exec(), in, out, Diffuse{}, {.steps = steps, .report = report}); });
}

/// What stays in a team is its queries and their sums. Each half of the last cache keeps its own copies.
template <int Features> program::Record attention(std::size_t heads, Index length) {
  using Kokkos::Experimental::bhalf_t;
  using Heads = Kokkos::View<bhalf_t***, Kokkos::LayoutRight>;
  const Index size = static_cast<Index>(heads) * length * Features;
  const auto memory = random_buffer<bhalf_t>(4 * size, -1);
  const auto part = [&](Index i) {
    return Heads(memory.data() + i * size, heads, static_cast<std::size_t>(length), Features);
  };
  cudaProfilerStart();
  kernels::attention<Features>(Exec(), part(0), part(1), part(2), part(3));
  Kokkos::fence();
  cudaProfilerStop();

  program::Record row{{"work", join(heads, " heads of ", Features, " bf16, length ", length)}, {"kernels", Index{1}}};
  const auto curves = cobble::model::chain_curves(length, length, Features, Features);
  const auto add = [&](const std::string& level, Index words) {
    const auto bytes = [&](const auto& curve) {
      return curve.at(words)->traffic * static_cast<double>(heads * sizeof(bhalf_t));
    };
    row.insert(row.end(), {{level + "_words", words},
                           {level + "_fused", bytes(curves.fused)},
                           {level + "_unfused", bytes(curves.unfused)}});
  };
  add("team", kernels::Attention<Exec, Heads, Features>::queries * (2 * Features + 1) + 1);
  add("device", cobble::Traits<Exec>::device(Exec()).last_cache / 2 / cobble::detail::bytes_of<bhalf_t>);
  return row;
}

} // namespace

std::vector<program::Record> attention_traffic() { return {attention<64>(64, 4096), attention<128>(64, 4096)}; }

std::vector<program::Record> modelled_traffic() {
  using Kokkos::Experimental::bhalf_t;
  return {sum(28),
          transpose(16384),
          transpose(16001),
          product<float>("floats", 4096, 4096, 4096),
          product<float>("floats", 8192, 8192, 8192),
          product<float>("floats", 6000, 9000, 3000),
          product_with_transpose(5120, 7168, 6144),
          product<double>("doubles", 4096, 4096, 4096),
          product<double>("doubles", 7000, 5000, 6000),
          product<bhalf_t>("bf16", 8192, 8192, 8192),
          product<bhalf_t>("bf16", 10240, 6144, 4096),
          filter(8192, 5),
          filter(8192, 15),
          stencil<double**>(32, 16384, std::size_t{16384}),
          stencil<double***>(8, 640, std::size_t{640}, std::size_t{640})};
}

} // namespace bench
