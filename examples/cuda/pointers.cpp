// A CUDA program that has only pointers and a stream. With HIP, write `Kokkos::HIP` and `hipStream_t`.

#include <cobble/gemm.hpp>

#include <iostream>
#include <numeric>
#include <vector>

namespace {

/// y = a x, for a row-major matrix.
void multiply(cudaStream_t stream, const float* a, const float* x, float* y, int rows, int cols) {
  const Kokkos::Cuda exec(stream); // Keep it between calls if you can: making one allocates.
  const Kokkos::View<const float**, Kokkos::LayoutRight> matrix(a, rows, cols);
  const Kokkos::View<const float*> vector(x, cols);
  const Kokkos::View<float*> product(y, rows);
  cobble::matmul(exec, matrix, vector, product);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

} // namespace

int main() {
  const Kokkos::ScopeGuard kokkos; // Once in a program.
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));

  // The matrix {{1, 2, 3}, {4, 5, 6}}, the vector {7, 8, 9}, and room for their product.
  std::vector<float> values(11);
  std::iota(values.begin(), values.end(), 1.0F);
  const std::size_t bytes = values.size() * sizeof(float);
  float* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  check(cudaMemcpyAsync(memory, values.data(), bytes, cudaMemcpyHostToDevice, stream));
  multiply(stream, memory, memory + 6, memory + 9, 2, 3);
  check(cudaMemcpyAsync(values.data(), memory, bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  std::cout << values[9] << ' ' << values[10] << '\n';

  check(cudaFree(memory));
  check(cudaStreamDestroy(stream));
  return values[9] == 50 && values[10] == 122 ? 0 : 1;
}
