#include "support/timing.hpp"
#include "tour/tour.hpp"

#include <cobble/gemm.hpp>
#include <cobble/layout.hpp>
#include <cobble/reduce.hpp>
#include <cobble/scan.hpp>
#include <cobble/sort.hpp>

#include <cmath>

namespace tour {
namespace {

using cobble::Index;
using Matrix = Kokkos::View<float**, Kokkos::LayoutRight>;
using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;

Index side_for_memory(const Exec& exec) { return is_large(exec) ? 16384 : 4096; }

/// A scrambled value in [0, 1) for each element of each matrix.
KOKKOS_INLINE_FUNCTION float element(Index seed, Index row, Index col) {
  auto bits = static_cast<std::uint32_t>((seed << 29) + (row << 14) + col) * 0x9e3779b1U;
  bits = (bits ^ bits >> 15) * 0x85ebca6bU;
  return static_cast<float>((bits ^ bits >> 13) >> 8) * 0x1p-24F;
}

Matrix scrambled_matrix(const Exec& exec, Index seed, Index n) {
  Matrix matrix("matrix", n, n);
  Kokkos::parallel_for(
      "fill", Range(exec, 0, n * n), KOKKOS_LAMBDA(Index i) { matrix(i / n, i % n) = element(seed, i / n, i % n); });
  return matrix;
}

/// The speed is that of the least traffic that the call needs.
Stop bandwidth_stop(const std::string& work, const cobble::Report& report, double seconds, double ceiling,
                    const program::Cell& result, bool correct) {
  return {report.call, work,    report.kernel, seconds, report.bound_bytes / seconds / 1e9,
          "GB/s",      ceiling, result,        correct};
}

Stop sum_stop(const Exec& exec, const Matrix& x, double ceiling) {
  const Kokkos::View<float> result("result");
  cobble::Report report;
  const float total = cobble::sum(exec, x, {.report = &report});
  const double seconds = program::seconds_per_call(exec, [&] { cobble::sum(exec, x, result); });
  double expected = 0;
  Kokkos::parallel_reduce(
      "check", Range(exec, 0, static_cast<Index>(x.size())),
      KOKKOS_LAMBDA(Index i, double& sum) { sum += x.data()[i]; }, expected);
  return bandwidth_stop(std::to_string(x.size()) + " floats", report, seconds, ceiling, static_cast<double>(total),
                        std::abs(total - expected) < 1e-6 * expected);
}

Stop transpose_stop(const Exec& exec, const Matrix& a, double ceiling) {
  const auto n = static_cast<Index>(a.extent(0));
  const Matrix b("b", n, n);
  cobble::Report report;
  cobble::transpose(exec, a, b, {.report = &report});
  const double seconds = program::seconds_per_call(exec, [&] { cobble::transpose(exec, a, b); });
  Index wrong = 0;
  Kokkos::parallel_reduce(
      "check", Range(exec, 0, n * n),
      KOKKOS_LAMBDA(Index i, Index & count) { count += b(i / n, i % n) == element(0, i % n, i / n) ? 0 : 1; }, wrong);
  return bandwidth_stop(std::to_string(n) + "^2 floats", report, seconds, ceiling, {}, wrong == 0);
}

/// The ones before each place are its index.
Stop scan_stop(const Exec& exec, Index n, double ceiling) {
  const Kokkos::View<int*> ones("ones", n);
  const Kokkos::View<int*> sums("sums", n);
  Kokkos::deep_copy(ones, 1);
  cobble::Report report;
  cobble::scan(exec, ones, cobble::Sum{}, sums, {.exclusive = true, .report = &report});
  const double seconds =
      program::seconds_per_call(exec, [&] { cobble::scan(exec, ones, cobble::Sum{}, sums, {.exclusive = true}); });
  Index wrong = 0;
  Kokkos::parallel_reduce(
      "check", Range(exec, 0, n), KOKKOS_LAMBDA(Index i, Index & count) { count += sums(i) == i ? 0 : 1; }, wrong);
  return bandwidth_stop(std::to_string(n) + " ints", report, seconds, ceiling, {}, wrong == 0);
}

/// An odd multiplier shuffles the numbers below a power of two.
struct Shuffle {
  KOKKOS_FUNCTION void operator()(Index i) const {
    keys(i) = static_cast<int>(i * 0x9e3779b1 & (keys.extent_int(0) - 1));
  }
  Kokkos::View<int*> keys;
};

/// The time includes making the keys.
Stop sort_stop(const Exec& exec, Index n) {
  const Kokkos::View<int*> keys("keys", n);
  const auto shuffle = [&] { Kokkos::parallel_for("shuffle", Range(exec, 0, n), Shuffle{keys}); };
  const double seconds = program::seconds_per_call(exec, [&] {
    shuffle();
    cobble::sort(exec, keys);
  });
  cobble::Report report;
  shuffle();
  cobble::sort(exec, keys, {.report = &report});
  Index wrong = 0;
  Kokkos::parallel_reduce(
      "check", Range(exec, 0, n), KOKKOS_LAMBDA(Index i, Index & count) { count += keys(i) == i ? 0 : 1; }, wrong);
  return {"sort",
          std::to_string(n) + " ints",
          report.kernel,
          seconds,
          static_cast<double>(n) / seconds / 1e6,
          "M/s",
          0,
          {},
          wrong == 0};
}

Stop matmul_stop(const Exec& exec, Index n, double ceiling) {
  const Matrix a = scrambled_matrix(exec, 1, n);
  const Matrix b = scrambled_matrix(exec, 2, n);
  const Matrix c("c", n, n);
  cobble::Report report;
  cobble::matmul(exec, a, b, c, {.report = &report});
  const double seconds = program::seconds_per_call(exec, [&] { cobble::matmul(exec, a, b, c); });
  Index wrong = 0;
  // One element of each row and of each column.
  Kokkos::parallel_reduce(
      "check", Range(exec, 0, n),
      KOKKOS_LAMBDA(Index i, Index & count) {
        const Index j = i * 37 % n;
        double exact = 0;
        for (Index k = 0; k < n; ++k) exact += static_cast<double>(a(i, k)) * b(k, j);
        count += std::abs(c(i, j) - exact) < 1e-5 * exact ? 0 : 1;
      },
      wrong);
  const double gigaflops = 2e-9 * static_cast<double>(n * n * n);
  return {
      "matmul",  std::to_string(n) + "^3 floats", report.kernel, seconds, gigaflops / seconds, "GFLOP/s", ceiling, {},
      wrong == 0};
}

} // namespace

Ceilings measure_ceilings(const Exec& exec) {
  return {program::copy_bytes_per_second(exec) / 1e9, program::operations_per_second<float>(exec) / 1e9};
}

std::vector<Stop> dense_stops(const Exec& exec, const Ceilings& ceilings) {
  const Matrix x = scrambled_matrix(exec, 0, side_for_memory(exec));
  const auto count = static_cast<Index>(x.size());
  return {sum_stop(exec, x, ceilings.copy_gb_per_s), scan_stop(exec, count, ceilings.copy_gb_per_s),
          sort_stop(exec, count / 4), transpose_stop(exec, x, ceilings.copy_gb_per_s),
          matmul_stop(exec, is_large(exec) ? 4096 : 1024, ceilings.gflop_per_s)};
}

} // namespace tour
