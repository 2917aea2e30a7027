#pragma once

#include <cobble/gemm/host.hpp>
#include <cobble/gemm/portable.hpp>
#include <cobble/view/checks.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/gemm/cuda/float.hpp>
#endif

namespace cobble {

/// Fields keep this order.
struct GemmOptions {
  Path path = Path::automatic;
  Report* report = nullptr;
};

namespace detail {

template <GpuSpace Exec, class T> void gemm_tuned(const Call& call, const Exec& exec, const GemmJob<T>& job) {
  gemm_portably(call, exec, job, call.why_portable());
}

} // namespace detail

/// `c = a b`, without reading `c` and without waiting. An inner extent of 0 gives zeros.
template <ExecutionSpace Exec, View A, View B, View C>
void matmul(const Exec& exec, const A& a, const B& b, const C& c, const GemmOptions& options = {}) {
  using namespace detail;
  using T = Element<C>;
  static_assert(rank_of<A> == 2 && rank_of<B> == 2 && rank_of<C> == 2,
                "cobble::matmul: all three views must have rank 2");
  static_assert(std::same_as<Element<A>, T> && std::same_as<Element<B>, T>,
                "cobble::matmul: all three views must have the same element type");
  static_assert(std::floating_point<T> || Integer<T> || is_complex<T>,
                "cobble::matmul: the elements must be float, double, integers or Kokkos::complex");
  const Call call("matmul", options);
  check_input<Exec>(call.name, a);
  check_input<Exec>(call.name, b);
  if (a.extent(1) != b.extent(0)) fail(call.name, "the columns of ", named(a), " must equal the rows of ", named(b));
  check_extents(call.name, c, Matrix<T>{.extent = {as_input(a).extent[0], as_input(b).extent[1]}}, a, b);
  check_output<Exec>(call.name, c, a, b);

  const auto job = GemmJob<T>::oriented(as_input(a), as_input(b), as_output(c));
  if (job.c.size() == 0) return call.publish_no_kernel("the output is empty");
  if (call.path == Path::portable) return gemm_portably(call, exec, job, call.why_portable());
  gemm_tuned(call, exec, job);
}

} // namespace cobble
