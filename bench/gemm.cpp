#include "cuda/peers.hpp"
#include "support/loops.hpp"

#include <cobble/gemm.hpp>

#ifdef COBBLE_BENCH_WITH_OPENBLAS
#include <cblas.h>
#endif

#include <cmath>

namespace bench {
namespace {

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
  explicit Operands(const Products& sizes)
      : shape(sizes), memory{random_buffer<T>(shape.batches * shape.m * shape.k, -1, 1),
                             random_buffer<T>(shape.batches * shape.k * shape.n, -1, 2),
                             Buffer<T>("c", static_cast<std::size_t>(shape.batches * shape.m * shape.n))},
        a(laid_out(memory[0], shape.batches, shape.m, shape.k, shape.a_by_columns)),
        b(laid_out(memory[1], shape.batches, shape.k, shape.n, shape.b_by_columns)),
        c(laid_out(memory[2], shape.batches, shape.m, shape.n, false)) {}

  /// Adds the squared error of one scattered element, against a sum in double.
  KOKKOS_FUNCTION void operator()(Index sample, double& squares) const {
    const auto pick = [&](Index which, Index extent) {
      return static_cast<Index>(uniform(3 * sample + which) * static_cast<double>(extent));
    };
    const Index batch = pick(0, shape.batches);
    const Index i = pick(1, shape.m);
    const Index j = pick(2, shape.n);
    double exact = 0;
    for (Index k = 0; k < shape.k; ++k)
      exact += static_cast<double>(a(batch, i, k)) * static_cast<double>(b(batch, k, j));
    const double error = static_cast<double>(c(batch, i, j)) - exact;
    squares += error * error;
  }

  /// The root mean square error, over that of an element.
  [[nodiscard]] double error() const {
    const Index samples = shape.k > 1 << 16 ? 16 : on_gpu ? 1 << 14 : 1 << 11;
    double squares = 0;
    Kokkos::parallel_reduce("check", Range(0, samples), *this, squares);
    return std::sqrt(squares / static_cast<double>(samples) / (static_cast<double>(shape.k) / 9));
  }

  Products shape;
  Buffer<T> memory[3];
  Batch<T> a;
  Batch<T> b;
  Batch<T> c;
};

struct PlainProduct {
  KOKKOS_FUNCTION void operator()(int i, int j) const {
    float sum = 0;
    for (int k = 0; k < a.extent_int(1); ++k) sum += a(i, k) * b(k, j);
    c(i, j) = sum;
  }
  Kokkos::View<float**, Kokkos::LayoutRight> a, b, c;
};

#ifdef KOKKOS_ENABLE_CUDA
const std::vector<std::string> libraries{"cuBLAS", "cuBLASLt"};

template <class T> void by_library(const Operands<T>& of) {
  cublas_matmul<T>(of.shape, of.a.data(), of.b.data(), of.c.data());
}
#elif defined(COBBLE_BENCH_WITH_OPENBLAS)
const std::vector<std::string> libraries{join("OpenBLAS, ", openblas_get_corename(), " kernel")};

template <class T> void by_library(const Operands<T>& of) {
  const auto m = static_cast<int>(of.shape.m);
  const auto n = static_cast<int>(of.shape.n);
  const auto k = static_cast<int>(of.shape.k);
  const auto call = [&](auto gemm) {
    gemm(CblasRowMajor, of.shape.a_by_columns ? CblasTrans : CblasNoTrans,
         of.shape.b_by_columns ? CblasTrans : CblasNoTrans, m, n, k, 1, of.a.data(), of.shape.a_by_columns ? m : k,
         of.b.data(), of.shape.b_by_columns ? k : n, 0, of.c.data(), n);
  };
  openblas_set_num_threads(cobble::Traits<Exec>::device(Exec()).units);
  if constexpr (std::same_as<T, float>) call(cblas_sgemm);
  if constexpr (std::same_as<T, double>) call(cblas_dgemm);
}
#else
const std::vector<std::string> libraries;

template <class T> void by_library(const Operands<T>& /*of*/) {}
#endif

enum class Measure { flops, bytes, error };

template <class T> Work matmul_work(const Products& shape, Measure measure, Precision precision) {
  const Operands<T> of(shape);
  const double tolerance = sizeof(T) == 8 ? 1e-12 : sizeof(T) == 2 || precision == Precision::tf32 ? 3e-3 : 1e-5;
  const auto is_right = [=] { return of.error() < tolerance; };
  const Index bytes = (shape.m * shape.k + shape.k * shape.n + shape.m * shape.n) * cobble::detail::bytes_of<T>;
  Work work{static_cast<double>(shape.batches * (measure == Measure::bytes ? bytes : 2 * shape.m * shape.n * shape.k)),
            poisoner(of.memory[2]),
            {}};
  work.add_cobble([=](Path path) { cobble::matmul(Exec(), of.a, of.b, of.c, {.path = path, .precision = precision}); },
                  is_right);
  if constexpr (std::same_as<T, float>) {
    const PlainProduct plain{as_matrix(of.memory[0], shape.m, shape.k), as_matrix(of.memory[1], shape.k, shape.n),
                             as_matrix(of.memory[2], shape.m, shape.n)};
    work.add_fastest("Kokkos", [=] { return kokkos_loops(shape.m, shape.n, plain); }, is_right);
  }
  if (!libraries.empty()) work.contenders.push_back({libraries[0], [=] { by_library(of); }, is_right});
#ifdef KOKKOS_ENABLE_CUDA
  work.add_fastest(
      "cuBLASLt", [=] { return cublaslt_matmuls<T>(shape, of.a.data(), of.b.data(), of.c.data()); }, is_right);
#endif
  if (measure == Measure::bytes) work.add_copy_ceiling();
  if (measure == Measure::error)
    for (Contender& contender : work.contenders) contender.own_figure = [=] { return of.error(); };
  return work;
}

std::string layouts_of(const Products& shape) {
  return join("A by ", shape.a_by_columns ? "columns" : "rows", ", B by ", shape.b_by_columns ? "columns" : "rows");
}

template <class T> void add_squares(const char* type) {
  for (const Index n : on_gpu ? std::vector<Index>{4096, 8192} : std::vector<Index>{2048}) {
    for (int layouts = 0; layouts < 4; ++layouts) {
      const Products shape{n, n, n, layouts / 2 == 1, layouts % 2 == 1};
      const bool shows_all = n == 4096 && (std::same_as<T, float> || layouts == 0);
      std::vector<std::string> peers = libraries;
      if (std::same_as<T, float> && n == 4096 && layouts == 0) peers.emplace_back("Kokkos");
      add_row(
          join("matmul of ", type), join(n, "^3, ", layouts_of(shape)), "TFLOP/s", peers,
          [=] { return matmul_work<T>(shape, Measure::flops, Precision::full); },
          shows_all ? Portable::yes : Portable::no);
    }
  }
}

/// In half of them every extent is a multiple of 8, which cuBLAS's best kernels for halves need.
template <class T> void add_random_shapes(const char* type) {
  for (Index seed = 0; seed < 30; ++seed) {
    const auto extent = [&](Index axis) {
      const auto any = 200 + static_cast<Index>(5801 * uniform(4 * seed + axis + 1000));
      return seed % 2 == 0 ? any / 8 * 8 : any;
    };
    const Products shape{extent(0), extent(1), extent(2), seed / 2 % 2 == 1, seed / 4 % 2 == 1};
    add_row(
        join("matmul of ", type, " in random shapes"),
        join(shape.m, " x ", shape.n, " x ", shape.k, ", ", layouts_of(shape)), "TFLOP/s", libraries,
        [=] { return matmul_work<T>(shape, Measure::flops, Precision::full); }, Portable::no);
  }
}

void add_precisions() {
  for (const auto& [name, precision] : {std::pair{"split", Precision::split}, {"tf32", Precision::tf32}}) {
    for (const Products& shape : {Products{4096, 4096, 512}, {4096, 4096, 4096}, {8192, 8192, 8192}}) {
      const std::string label = join(name, ", ", shape.m, " x ", shape.n, " x ", shape.k);
      add_row(
          "matmul of floats on tensor cores, beside full precision", label, "TFLOP/s", libraries,
          [=, asked = precision] { return matmul_work<float>(shape, Measure::flops, asked); }, Portable::no);
      add_row(
          "matmul of floats on tensor cores: the error", label, "ppm", libraries,
          [=, asked = precision] { return matmul_work<float>(shape, Measure::error, asked); }, Portable::no);
    }
  }
}

template <class T> void add_small_outputs(const char* type) {
  std::vector<std::string> peers = libraries;
  peers.emplace_back("copy");
  const auto add = [&](const std::string& label, const Products& shape) {
    add_row(
        "matmul with small outputs", label, "GB/s", peers,
        [=] { return matmul_work<T>(shape, Measure::bytes, Precision::full); }, Portable::no);
  };
  for (const Index n : {8, 16, 32})
    add(join("batch of ", n, " x ", n, " ", type), {n, n, n, false, false, (1 << 25) / n / n});
  for (const Products& shape : {Products{16, 16, 1 << 22, true, false}, {16, 16, 1 << 22, false, true}})
    add(join("16 x 16 x 2^22 ", type, ", ", layouts_of(shape)), shape);
}

} // namespace

void add_gemm_rows() {
  add_squares<float>("floats");
  add_squares<double>("doubles");
  if constexpr (on_gpu) {
    add_squares<cobble::detail::BrainHalf>("bf16");
    add_squares<cobble::detail::Half>("halves");
    add_random_shapes<float>("floats");
    add_random_shapes<cobble::detail::BrainHalf>("bf16");
    add_precisions();
    add_small_outputs<double>("doubles");
    add_small_outputs<float>("floats");
  }
}

} // namespace bench
