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

/// For a row-major C, and operands that are row-major unless flagged.
void cublas_matmul(const float* a, bool a_by_columns, const float* b, bool b_by_columns, float* c, Index m, Index n,
                   Index k);

} // namespace bench
