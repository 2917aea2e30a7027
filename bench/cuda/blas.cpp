#include "vendor/blas.hpp"

#include "vendor/status.hpp"

#include <cublasLt.h>
#include <cublas_v2.h>

namespace bench {
namespace {

cublasHandle_t handle() {
  static const cublasHandle_t made = [] {
    cublasHandle_t fresh = nullptr;
    check(cublasCreate(&fresh));
    check(cublasSetStream(fresh, stream()));
    return fresh;
  }();
  return made;
}

template <class T>
constexpr cudaDataType data_type = cobble::detail::is_complex<T>           ? (sizeof(T) == 16 ? CUDA_C_64F : CUDA_C_32F)
                                   : std::integral<T>                      ? (sizeof(T) == 1 ? CUDA_R_8I : CUDA_R_32I)
                                   : sizeof(T) == 8                        ? CUDA_R_64F
                                   : sizeof(T) == 4                        ? CUDA_R_32F
                                   : std::same_as<T, cobble::detail::Half> ? CUDA_R_16F
                                                                           : CUDA_R_16BF;
template <class T>
constexpr cublasComputeType_t compute_type = std::integral<T>                             ? CUBLAS_COMPUTE_32I
                                             : sizeof(T) == 16 || std::same_as<T, double> ? CUBLAS_COMPUTE_64F
                                                                                          : CUBLAS_COMPUTE_32F;

/// A batch of dense, column-major matrices.
cublasLtMatrixLayoutOpaque_t batch_layout(cudaDataType type, Index rows, Index cols, bool transposed, Index batches) {
  if (transposed) std::swap(rows, cols);
  const auto count = static_cast<int>(batches);
  const Index step = rows * cols;
  cublasLtMatrixLayoutOpaque_t layout{};
  check(cublasLtMatrixLayoutInit(&layout, type, rows, cols, rows));
  check(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof(count)));
  check(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &step, sizeof(step)));
  return layout;
}

/// cuBLAS has no kernel for some shapes and layouts of bytes.
void check_product(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) throw Unsupported();
  check(status);
}

constexpr float one = 1;
constexpr float zero = 0;

} // namespace

void blas_transpose(const float* a, float* b, Index rows, Index cols) {
  const auto m = static_cast<int>(rows);
  const auto n = static_cast<int>(cols);
  check(cublasSgeam(handle(), CUBLAS_OP_T, CUBLAS_OP_N, m, n, &one, a, n, &zero, b, m, b, m));
}

template <class T> void blas_matmul(const Products& shape, const T* a, const T* b, ProductOf<T>* c) {
  using Total = cobble::detail::Computed<ProductOf<T>>;
  constexpr cudaDataType type = data_type<T>;
  constexpr cudaDataType result = data_type<ProductOf<T>>;
  constexpr cublasComputeType_t sums = compute_type<T>;
  const Total alpha = 1;
  const Total beta = 0;
  const auto m = static_cast<int>(shape.m);
  const auto n = static_cast<int>(shape.n);
  const auto k = static_cast<int>(shape.k);
  const cublasOperation_t of_a = shape.a_by_columns ? CUBLAS_OP_T : CUBLAS_OP_N;
  const cublasOperation_t of_b = shape.b_by_columns ? CUBLAS_OP_T : CUBLAS_OP_N;
  const int a_pitch = shape.a_by_columns ? m : k;
  const int b_pitch = shape.b_by_columns ? k : n;
  if (shape.batches == 1)
    return check_product(cublasGemmEx(handle(), of_b, of_a, n, m, k, &alpha, b, type, b_pitch, a, type, a_pitch, &beta,
                                      c, result, n, sums, CUBLAS_GEMM_DEFAULT));
  check_product(cublasGemmStridedBatchedEx(handle(), of_b, of_a, n, m, k, &alpha, b, type, b_pitch, shape.k * n, a,
                                           type, a_pitch, shape.m * k, &beta, c, result, n, shape.m * n,
                                           static_cast<int>(shape.batches), sums, CUBLAS_GEMM_DEFAULT));
}

template <class T> Variants cublaslt_matmuls(const Products& shape, const T* a, const T* b, T* c) {
  using Total = cobble::detail::Computed<T>;
  constexpr std::size_t bytes = 64 << 20;
  constexpr std::size_t alignment = 256; // Kokkos gives less.
  const Buffer<char> memory("cublaslt", bytes + alignment);
  // Row-major C is column-major C^T = B^T A^T.
  auto left = batch_layout(data_type<T>, shape.n, shape.k, shape.b_by_columns, shape.batches);
  auto right = batch_layout(data_type<T>, shape.k, shape.m, shape.a_by_columns, shape.batches);
  auto out = batch_layout(data_type<T>, shape.n, shape.m, false, shape.batches);
  const cublasOperation_t of_left = shape.b_by_columns ? CUBLAS_OP_T : CUBLAS_OP_N;
  const cublasOperation_t of_right = shape.a_by_columns ? CUBLAS_OP_T : CUBLAS_OP_N;
  cublasLtMatmulDescOpaque_t product{};
  check(cublasLtMatmulDescInit(&product, compute_type<T>, data_type<Total>));
  check(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSA, &of_left, sizeof(of_left)));
  check(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSB, &of_right, sizeof(of_right)));
  // Parts of k are added in full precision, as Cobble's are.
  const std::uint32_t schemes = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
  cublasLtMatmulPreferenceOpaque_t preference{};
  check(cublasLtMatmulPreferenceInit(&preference));
  check(cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes,
                                             sizeof(bytes)));
  check(cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, &schemes,
                                             sizeof(schemes)));
  const auto light = reinterpret_cast<cublasLtHandle_t>(handle()); // Each cuBLAS handle holds one.
  cublasLtMatmulHeuristicResult_t found[8];
  int count = 0;
  check(cublasLtMatmulAlgoGetHeuristic(light, &product, &left, &right, &out, &out, &preference, 8, found, &count));
  Variants variants;
  for (int i = 0; i < count; ++i)
    variants.emplace_back([=, algorithm = found[i].algo]() mutable {
      const Total alpha = 1;
      const Total beta = 0;
      check(cublasLtMatmul(light, &product, &alpha, b, &left, a, &right, &beta, c, &out, c, &out, &algorithm,
                           memory.data() + -reinterpret_cast<std::uintptr_t>(memory.data()) % alignment, bytes,
                           stream()));
    });
  return variants;
}

using cobble::detail::BrainHalf;
using cobble::detail::Half;
template void blas_matmul(const Products&, const float*, const float*, float*);
template void blas_matmul(const Products&, const double*, const double*, double*);
template void blas_matmul(const Products&, const Half*, const Half*, Half*);
template void blas_matmul(const Products&, const BrainHalf*, const BrainHalf*, BrainHalf*);
template void blas_matmul(const Products&, const std::int8_t*, const std::int8_t*, int*);
template void blas_matmul(const Products&, const Kokkos::complex<float>*, const Kokkos::complex<float>*,
                          Kokkos::complex<float>*);
template void blas_matmul(const Products&, const Kokkos::complex<double>*, const Kokkos::complex<double>*,
                          Kokkos::complex<double>*);
template Variants cublaslt_matmuls(const Products&, const float*, const float*, float*);
template Variants cublaslt_matmuls(const Products&, const double*, const double*, double*);
template Variants cublaslt_matmuls(const Products&, const Half*, const Half*, Half*);
template Variants cublaslt_matmuls(const Products&, const BrainHalf*, const BrainHalf*, BrainHalf*);

} // namespace bench
