#include "cuda/peers.hpp"

#include <cobble/layout.hpp>

namespace bench {
namespace {

bool is_transposed(const Buffer<float>& a, const Buffer<float>& b, Index rows, Index cols) {
  return holds_for_all(rows * cols, KOKKOS_LAMBDA(Index i) { return b(i) == a(i % rows * cols + i / rows); });
}

Work transpose_work(Index rows, Index cols) {
  const auto a = random_buffer<float>(rows * cols);
  const Buffer<float> b("b", a.size());
  const auto is_right = [=] { return is_transposed(a, b, rows, cols); };
  const Kokkos::View<float**, Kokkos::LayoutLeft> b_by_columns(b.data(), static_cast<std::size_t>(rows),
                                                               static_cast<std::size_t>(cols));

  Work work{8.0 * static_cast<double>(a.size()), poisoner(b), {}};
  work.add_cobble(
      [=](Path path) { cobble::transpose(Exec(), as_matrix(a, rows, cols), as_matrix(b, cols, rows), {.path = path}); },
      is_right);
  work.add_copy_ceiling();
  work.contenders.push_back(
      {"Kokkos", [=] { Kokkos::deep_copy(Exec(), b_by_columns, as_matrix(a, rows, cols)); }, is_right});
#ifdef KOKKOS_ENABLE_CUDA
  work.contenders.push_back({"cuBLAS", [=] { cublas_transpose(a.data(), b.data(), rows, cols); }, is_right});
#endif
  return work;
}

} // namespace

void add_layout_rows() {
  const auto peers = with_cuda_peers({"copy", "Kokkos"}, {"cuBLAS"});
  for (const Index n : on_gpu ? std::vector<Index>{8192, 16384, 16001} : std::vector<Index>{4096, 8192, 8001})
    add_row("transpose", std::to_string(n) + "^2 floats", "GB/s", peers, [=] { return transpose_work(n, n); });
  if (on_gpu) add_row("transpose", "10007 x 23456 floats", "GB/s", peers, [] { return transpose_work(10007, 23456); });
}

} // namespace bench
