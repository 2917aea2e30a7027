#include "cuda/peers.hpp"

#include <cobble/reduce.hpp>

#include <cmath>

namespace bench {
namespace {

template <class T, class Total> struct AddUp {
  KOKKOS_FUNCTION void operator()(Index i, Total& total) const { total += x(i); }
  Buffer<T> x;
};

template <class T> Work sum_work(Index size) {
  const auto x = random_buffer<T>(size);
  const Kokkos::View<T> result("result");
  double expected = 0;
  Kokkos::parallel_reduce("reference", Range(0, size), AddUp<T, double>{x}, expected);
  const auto is_within = [=](double error) {
    return [=] { return std::abs(value_of(result) / expected - 1) < error; };
  };

  Work work{static_cast<double>(size) * sizeof(T), poisoner(result), {}};
  work.add_cobble([=](Path path) { cobble::sum(Exec(), x, result, {.path = path}); }, is_within(1e-6));
  // A host thread's single float stops growing at 2^24, so Kokkos's sum is only held to be a number there.
  work.contenders.push_back({"Kokkos", [=] { Kokkos::parallel_reduce("sum", Range(0, size), AddUp<T, T>{x}, result); },
                             is_within(on_gpu ? 1e-3 : 1)});
#ifdef KOKKOS_ENABLE_CUDA
  work.contenders.push_back({"CUB", cub_sum(x, result.data()), is_within(1e-3)});
#endif
  return work;
}

} // namespace

void add_reduce_rows() {
  const auto peers = with_cuda_peers({"Kokkos"}, {"CUB"});
  for (const int exponent : on_gpu ? std::vector{26, 28, 30} : std::vector{22, 26}) {
    add_row("sum", power_of_two(exponent) + " floats", "GB/s", peers,
            [=] { return sum_work<float>(Index{1} << exponent); });
    add_row("sum", power_of_two(exponent) + " doubles", "GB/s", peers,
            [=] { return sum_work<double>(Index{1} << exponent); });
  }
  add_row("sum", "123456789 floats", "GB/s", peers, [] { return sum_work<float>(123456789); });
}

} // namespace bench
