#pragma once

// NVIDIA's libraries on the default instance's stream. Their temporary memory is allocated beforehand.

#include "support/data.hpp"

namespace bench {

std::function<void()> cub_sum(const Buffer<float>& x, float* result);
std::function<void()> cub_sum(const Buffer<double>& x, double* result);
std::function<void()> cub_argmax(const Buffer<float>& x, float* value, Index* index);
std::function<void()> cub_segmented_sum(const Buffer<float>& x, const Buffer<Index>& offsets, float* out);

/// For row-major matrices.
void cublas_transpose(const float* a, float* b, Index rows, Index cols);

/// A batch of products, each matrix after the last. C is row-major, and so are the operands unless flagged.
struct Products {
  Index m = 0;
  Index n = 0;
  Index k = 0;
  bool a_by_columns = false;
  bool b_by_columns = false;
  Index batches = 1;
};

template <class T> using ProductOf = std::conditional_t<std::integral<T>, int, T>;

/// For real and complex floats and doubles, both halves, which it adds in float, and 8-bit integers. It refuses
/// integers whose rows or columns are not multiples of 4.
template <class T> void cublas_matmul(const Products& shape, const T* a, const T* b, ProductOf<T>* c);

/// For real floating-point types, the same by each of the algorithms that cuBLASLt's heuristics put first.
template <class T> Variants cublaslt_matmuls(const Products& shape, const T* a, const T* b, T* c);

/// Correlates a row-major image with a square filter and zeros outside, by the algorithm that cuDNN finds fastest.
std::function<void()> cudnn_correlate(const float* in, Index rows, Index cols, const float* filter, Index taps,
                                      float* out);

} // namespace bench
