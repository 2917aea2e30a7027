#include "cuda/peers.hpp"

#include <cobble/gemm.hpp>

#include <cmath>

namespace bench {
namespace {

using Matrix = Kokkos::View<float**, Kokkos::LayoutStride>;

Matrix laid_out(const Buffer<float>& buffer, Index rows, Index cols, bool by_columns) {
  if (by_columns) return cobble::transposed(as_matrix(buffer, cols, rows));
  return as_matrix(buffer, rows, cols);
}

/// Checks 2^16 scattered elements against sums in double.
bool is_product(const Matrix& a, const Matrix& b, const Matrix& c) {
  return holds_for_all(
      1 << 16, KOKKOS_LAMBDA(Index sample) {
        const auto i = static_cast<Index>(uniform(2 * sample) * c.extent_int(0));
        const auto j = static_cast<Index>(uniform(2 * sample + 1) * c.extent_int(1));
        double exact = 0;
        for (Index k = 0; k < a.extent_int(1); ++k) exact += static_cast<double>(a(i, k)) * b(k, j);
        return std::abs(c(i, j) - exact) < 1e-6 * a.extent_int(1);
      });
}

void multiply_by_mdrange(const Matrix& a, const Matrix& b, const Matrix& c) {
  Kokkos::parallel_for(
      "matmul", Kokkos::MDRangePolicy<Kokkos::Rank<2>>({0, 0}, {c.extent_int(0), c.extent_int(1)}),
      KOKKOS_LAMBDA(Index i, Index j) {
        float sum = 0;
        for (Index k = 0; k < a.extent_int(1); ++k) sum += a(i, k) * b(k, j);
        c(i, j) = sum;
      });
}

Work matmul_work(Index m, Index n, Index k, bool a_by_columns, bool b_by_columns) {
  const Buffer<float> buffers[] = {random_buffer<float>(m * k, -1, 1), random_buffer<float>(k * n, -1, 2),
                                   Buffer<float>("c", static_cast<std::size_t>(m * n))};
  const Matrix a = laid_out(buffers[0], m, k, a_by_columns);
  const Matrix b = laid_out(buffers[1], k, n, b_by_columns);
  const Matrix c = laid_out(buffers[2], m, n, false);
  const auto is_right = [=, owners = std::vector(buffers, buffers + 3)] { return is_product(a, b, c); };

  Work work{2.0 * static_cast<double>(m * n * k), poisoner(buffers[2]), {}};
  work.add_cobble([=](Path path) { cobble::matmul(Exec(), a, b, c, {.path = path}); }, is_right);
  work.contenders.push_back({"Kokkos", [=] { multiply_by_mdrange(a, b, c); }, is_right});
#ifdef KOKKOS_ENABLE_CUDA
  work.contenders.push_back(
      {"cuBLAS", [=] { cublas_matmul(a.data(), a_by_columns, b.data(), b_by_columns, c.data(), m, n, k); }, is_right});
#endif
  return work;
}

} // namespace

void add_gemm_rows() {
  const Index n = on_gpu ? 4096 : 1000;
  for (int layouts = 0; layouts < 4; ++layouts) {
    const bool a_by_columns = layouts / 2 == 1;
    const bool b_by_columns = layouts % 2 == 1;
    add_row("matmul",
            cobble::detail::join(n, "^3 floats, A by ", a_by_columns ? "columns" : "rows", ", B by ",
                                 b_by_columns ? "columns" : "rows"),
            "TFLOP/s",
            with_cuda_peers(layouts == 0 ? std::vector<std::string>{"Kokkos"} : std::vector<std::string>{}, {"cuBLAS"}),
            [=] { return matmul_work(n, n, n, a_by_columns, b_by_columns); });
  }
  if (!on_gpu) return;
  add_row("matmul", "1000^3 floats", "TFLOP/s", with_cuda_peers({}, {"cuBLAS"}),
          [] { return matmul_work(1000, 1000, 1000, false, false); });
  add_row("matmul", "3001 x 5003 x 1999 floats", "TFLOP/s", with_cuda_peers({}, {"cuBLAS"}),
          [] { return matmul_work(3001, 5003, 1999, false, false); });
}

} // namespace bench
