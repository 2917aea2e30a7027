#include "vendor/blas.hpp"

#include "vendor/status.hpp"

#include <rocblas/rocblas.h>

namespace bench {
namespace {

using cobble::detail::BrainHalf;
using cobble::detail::Half;

rocblas_handle handle() {
  static const rocblas_handle made = [] {
    rocblas_handle fresh = nullptr;
    check(rocblas_create_handle(&fresh));
    check(rocblas_set_stream(fresh, stream()));
    return fresh;
  }();
  return made;
}

template <class T> constexpr rocblas_datatype data_type() {
  if (cobble::detail::is_complex<T>) return sizeof(T) == 16 ? rocblas_datatype_f64_c : rocblas_datatype_f32_c;
  if (std::integral<T>) return sizeof(T) == 1 ? rocblas_datatype_i8_r : rocblas_datatype_i32_r;
  if (std::floating_point<T>) return sizeof(T) == 8 ? rocblas_datatype_f64_r : rocblas_datatype_f32_r;
  return std::same_as<T, Half> ? rocblas_datatype_f16_r : rocblas_datatype_bf16_r;
}

rocblas_operation operation(bool by_columns) {
  return by_columns ? rocblas_operation_transpose : rocblas_operation_none;
}

} // namespace

void blas_transpose(const float* a, float* b, Index rows, Index cols) {
  const float one = 1;
  const float zero = 0;
  const auto m = static_cast<int>(rows);
  const auto n = static_cast<int>(cols);
  check(rocblas_sgeam(handle(), operation(true), operation(false), m, n, &one, a, n, &zero, b, m, b, m));
}

template <class T> void blas_matmul(const Products& shape, const T* a, const T* b, ProductOf<T>* c) {
  using Total = cobble::detail::Computed<ProductOf<T>>;
  constexpr rocblas_datatype type = data_type<T>();
  constexpr rocblas_datatype result = data_type<ProductOf<T>>();
  const Total alpha = 1;
  const Total beta = 0;
  const auto m = static_cast<int>(shape.m);
  const auto n = static_cast<int>(shape.n);
  const auto k = static_cast<int>(shape.k);
  const int a_pitch = shape.a_by_columns ? m : k;
  const int b_pitch = shape.b_by_columns ? k : n;
  const Index c_step = shape.m * shape.n;
  // Row-major C is column-major C^T = B^T A^T.
  check(rocblas_gemm_strided_batched_ex(handle(), operation(shape.b_by_columns), operation(shape.a_by_columns), n, m, k,
                                        &alpha, b, type, b_pitch, shape.k * n, a, type, a_pitch, shape.m * k, &beta, c,
                                        result, n, c_step, c, result, n, c_step, static_cast<int>(shape.batches),
                                        data_type<Total>(), rocblas_gemm_algo_standard, 0, 0));
}

template void blas_matmul(const Products&, const float*, const float*, float*);
template void blas_matmul(const Products&, const double*, const double*, double*);
#if !KOKKOS_HALF_T_IS_FLOAT
template void blas_matmul(const Products&, const Half*, const Half*, Half*);
#endif
#if !KOKKOS_BHALF_T_IS_FLOAT
template void blas_matmul(const Products&, const BrainHalf*, const BrainHalf*, BrainHalf*);
#endif
template void blas_matmul(const Products&, const std::int8_t*, const std::int8_t*, int*);
template void blas_matmul(const Products&, const Kokkos::complex<float>*, const Kokkos::complex<float>*,
                          Kokkos::complex<float>*);
template void blas_matmul(const Products&, const Kokkos::complex<double>*, const Kokkos::complex<double>*,
                          Kokkos::complex<double>*);

} // namespace bench
