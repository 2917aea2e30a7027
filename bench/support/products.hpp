#pragma once

// A batch of products as a piece of work: its operands, its check and its peers.

#include "support/loops.hpp"
#include "vendor/blas.hpp"

#include <cobble/gemm.hpp>

#ifdef COBBLE_BENCH_WITH_OPENBLAS
#include <cblas.h>
#endif

#include <cmath>

namespace bench {

using cobble::Precision;
using cobble::detail::join;

template <class T> using Batch = Kokkos::View<T***, Kokkos::LayoutStride>;

template <class T> Batch<T> laid_out(const Buffer<T>& buffer, Index count, Index rows, Index cols, bool by_columns) {
  const auto size = [](Index value) { return static_cast<std::size_t>(value); };
  return Batch<T>(buffer.data(),
                  Kokkos::LayoutStride(size(count), size(rows * cols), size(rows), size(by_columns ? 1 : cols),
                                       size(cols), size(by_columns ? rows : 1)));
}

template <class T> struct Operands {
  using Result = ProductOf<T>;

  explicit Operands(const Products& sizes)
      : shape(sizes), factors{random_buffer<T>(shape.batches * shape.m * shape.k, -1, 1),
                              random_buffer<T>(shape.batches * shape.k * shape.n, -1, 2)},
        memory("c", static_cast<std::size_t>(shape.batches * shape.m * shape.n)),
        a(laid_out(factors[0], shape.batches, shape.m, shape.k, shape.a_by_columns)),
        b(laid_out(factors[1], shape.batches, shape.k, shape.n, shape.b_by_columns)),
        c(laid_out(memory, shape.batches, shape.m, shape.n, false)) {}

  /// The root mean square of C's elements.
  [[nodiscard]] KOKKOS_FUNCTION double typical() const { return std::sqrt(static_cast<double>(shape.k)) / 3; }

  /// Adds the squared error of one scattered element, against a sum in double.
  KOKKOS_FUNCTION void operator()(Index sample, double& squares) const {
    const auto pick = [&](Index which, Index extent) {
      return static_cast<Index>(uniform(3 * sample + which) * static_cast<double>(extent));
    };
    const Index batch = pick(0, shape.batches);
    const Index i = pick(1, shape.m);
    const Index j = pick(2, shape.n);
    Exact error = exactly(c(batch, i, j));
    for (Index k = 0; k < shape.k; ++k) error -= exactly(a(batch, i, k)) * exactly(b(batch, k, j));
    // Rounding to 16 bits costs a large element more than the tolerance, and a tiny C has no others to make up for it.
    if (sizeof(Result) == 2 && c.size() < 16)
      error /= cobble::detail::larger(Kokkos::abs(exactly(c(batch, i, j)) - error) / typical(), 1.0);
    squares += error.real() * error.real() + error.imag() * error.imag();
  }

  /// The root mean square error, over that of an element.
  [[nodiscard]] double error() const {
    const Index samples = shape.k > 1 << 16 ? 16 : on_gpu ? 1 << 14 : 1 << 11;
    double squares = 0;
    Kokkos::parallel_reduce("check", Range(0, samples), *this, squares);
    return std::sqrt(squares / static_cast<double>(samples)) / typical();
  }

  Products shape;
  Buffer<T> factors[2];
  Buffer<Result> memory;
  Batch<T> a;
  Batch<T> b;
  Batch<Result> c;
};

struct PlainProduct {
  KOKKOS_FUNCTION void operator()(int i, int j) const {
    float sum = 0;
    for (int k = 0; k < a.extent_int(1); ++k) sum += a(i, k) * b(k, j);
    c(i, j) = sum;
  }
  Kokkos::View<float**, Kokkos::LayoutRight> a, b, c;
};

/// On the host: plain loops for one product of a batch, or for one row of a single product. The innermost goes along a
/// row of C if AddsRows, and else along k. The compiler is given the strides that are 1.
template <class T, bool AddsRows> struct ProductLoops {
  using Result = ProductOf<T>;

  void operator()(Index item) const {
    const bool is_batch = shape.batches > 1;
    for (Index i = is_batch ? 0 : item; i < (is_batch ? shape.m : item + 1); ++i) {
      const Index batch = is_batch ? item : 0;
      const T* const row = a + batch * shape.m * shape.k + (shape.a_by_columns ? i : i * shape.k);
      const T* const matrix = b + batch * shape.k * shape.n;
      Result* const out = c + (batch * shape.m + i) * shape.n;
      if (!shape.b_by_columns) {
        multiply_row(row, shape.a_by_columns ? shape.m : 1, matrix, shape.n, 1, out);
      } else if (shape.a_by_columns) {
        multiply_row(row, shape.m, matrix, 1, shape.k, out);
      } else {
        multiply_row(row, 1, matrix, 1, shape.k, out);
      }
    }
  }

  [[gnu::always_inline]] void multiply_row(const T* row, Index step, const T* matrix, Index down, Index across,
                                           Result* __restrict out) const {
    if constexpr (AddsRows) {
      std::fill_n(out, shape.n, Result{});
      for (Index k = 0; k < shape.k; ++k)
        for (Index j = 0; j < shape.n; ++j) out[j] += row[k * step] * matrix[k * down + j * across];
    } else {
      for (Index j = 0; j < shape.n; ++j) {
        Result sum{};
        for (Index k = 0; k < shape.k; ++k) sum += row[k * step] * matrix[k * down + j * across];
        out[j] = sum;
      }
    }
  }

  Products shape;
  const T* a;
  const T* b;
  Result* c;
};

template <bool AddsRows, class T> std::function<void()> product_loops(const Operands<T>& of) {
  return [loops = ProductLoops<T, AddsRows>{of.shape, of.a.data(), of.b.data(), of.c.data()}] {
    Kokkos::parallel_for("loops", Range(0, loops.shape.batches > 1 ? loops.shape.batches : loops.shape.m), loops);
  };
}

#ifdef COBBLE_BENCH_WITH_GPU_BLAS
inline const std::vector<std::string> libraries{blas_name};

template <class T> void by_library(const Operands<T>& of) {
  blas_matmul<T>(of.shape, of.a.data(), of.b.data(), of.c.data());
}
#elif defined(COBBLE_BENCH_WITH_OPENBLAS)
inline const std::vector<std::string> libraries{join("OpenBLAS, ", openblas_get_corename(), " kernel")};

/// A product with a vector is given to `gemv`.
template <class T> void by_library(const Operands<T>& of) {
  const auto m = static_cast<int>(of.shape.m);
  const auto n = static_cast<int>(of.shape.n);
  const auto k = static_cast<int>(of.shape.k);
  const int a_pitch = of.shape.a_by_columns ? m : k;
  const int b_pitch = of.shape.b_by_columns ? k : n;
  const auto order = [](bool by_columns) { return by_columns ? CblasColMajor : CblasRowMajor; };
  const auto turn = [](bool by_columns) { return by_columns ? CblasTrans : CblasNoTrans; };
  const auto call = [&](auto gemm, auto gemv, auto one, auto zero) {
    for (Index batch = 0; batch < of.shape.batches; ++batch) {
      const T* const a = &of.a(batch, 0, 0);
      const T* const b = &of.b(batch, 0, 0);
      auto* const c = &of.c(batch, 0, 0);
      if (n == 1) {
        gemv(order(of.shape.a_by_columns), CblasNoTrans, m, k, one, a, a_pitch, b, 1, zero, c, 1);
      } else if (m == 1) {
        gemv(order(of.shape.b_by_columns), CblasTrans, k, n, one, b, b_pitch, a, 1, zero, c, 1);
      } else {
        gemm(CblasRowMajor, turn(of.shape.a_by_columns), turn(of.shape.b_by_columns), m, n, k, one, a, a_pitch, b,
             b_pitch, zero, c, n);
      }
    }
  };
  [[maybe_unused]] static const bool has_threads =
      (openblas_set_num_threads(cobble::Traits<Exec>::device(Exec()).units), true);
  [[maybe_unused]] const T scales[] = {T(1), T(0)};
  if constexpr (std::same_as<T, float>) call(cblas_sgemm, cblas_sgemv, 1.0F, 0.0F);
  if constexpr (std::same_as<T, double>) call(cblas_dgemm, cblas_dgemv, 1.0, 0.0);
  if constexpr (std::same_as<T, Kokkos::complex<float>>) call(cblas_cgemm, cblas_cgemv, scales, scales + 1);
  if constexpr (std::same_as<T, Kokkos::complex<double>>) call(cblas_zgemm, cblas_zgemv, scales, scales + 1);
}
#else
inline const std::vector<std::string> libraries;

template <class T> void by_library(const Operands<T>& /*of*/) {}
#endif

/// OpenBLAS has no integers. cuBLASLt is asked only for real floating-point types.
template <class T> std::vector<std::string> libraries_for() {
  if (!on_gpu && std::integral<T>) return {};
  return std::integral<T> || cobble::detail::is_complex<T> ? libraries : with_cuda_peers(libraries, {"cuBLASLt"});
}

template <class T> std::vector<std::string> peers_of_products() {
  std::vector<std::string> peers = libraries_for<T>();
  if (!on_gpu) peers.emplace_back("plain loops");
  return peers;
}

enum class Measure { flops, bytes, error };

template <class T> Work matmul_work(const Products& shape, Measure measure, Precision precision) {
  using cobble::detail::bytes_of, cobble::detail::is_complex;
  const Operands<T> of(shape);
  const bool has_doubles = sizeof(T) == (is_complex<T> ? 16 : 8);
  const double tolerance = has_doubles ? 1e-12 : sizeof(T) == 2 || precision == Precision::tf32 ? 5e-3 : 1e-5;
  const auto is_right = [=] { return of.error() < tolerance; };
  const Index bytes = (shape.m + shape.n) * shape.k * bytes_of<T> + shape.m * shape.n * bytes_of<ProductOf<T>>;
  const Index operations = (is_complex<T> ? 8 : 2) * shape.m * shape.n * shape.k;
  Work work{
      static_cast<double>(shape.batches * (measure == Measure::bytes ? bytes : operations)), poisoner(of.memory), {}};
  work.add_cobble([=](Path path) { cobble::matmul(Exec(), of.a, of.b, of.c, {.path = path, .precision = precision}); },
                  is_right);
  if constexpr (std::same_as<T, float>) {
    const PlainProduct plain{as_matrix(of.factors[0], shape.m, shape.k), as_matrix(of.factors[1], shape.k, shape.n),
                             as_matrix(of.memory, shape.m, shape.n)};
    work.add_fastest("Kokkos", [=] { return kokkos_loops(shape.m, shape.n, plain); }, is_right);
  }
  if constexpr (!on_gpu)
    work.add_fastest(
        "plain loops", [=] { return Variants{product_loops<true>(of), product_loops<false>(of)}; }, is_right);
  if (!libraries.empty()) work.contenders.push_back({libraries[0], [=] { by_library(of); }, is_right});
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (!std::integral<T> && !is_complex<T>)
    work.add_fastest(
        "cuBLASLt", [=] { return cublaslt_matmuls<T>(shape, of.a.data(), of.b.data(), of.c.data()); }, is_right);
#endif
  if (measure == Measure::bytes) work.add_copy_ceiling();
  if (measure == Measure::error)
    for (Contender& contender : work.contenders) contender.own_figure = [=] { return of.error(); };
  return work;
}

inline std::string layouts_of(const Products& shape) {
  return join("A by ", shape.a_by_columns ? "columns" : "rows", ", B by ", shape.b_by_columns ? "columns" : "rows");
}

template <class T> std::string described(const Products& shape) {
  return join(shape.batches > 1 ? join(shape.batches, " of ") : "", shape.m, " x ", shape.n, " x ", shape.k, ' ',
              type_name<T>(), ", ", layouts_of(shape));
}

} // namespace bench
