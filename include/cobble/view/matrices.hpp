#pragma once

#include <cobble/view/strided.hpp>

namespace cobble::detail {

/// A batch of matrices, `step` elements apart. With a step of 0, one matrix serves every product.
template <class T> struct Matrices {
  Matrix<T> first;
  Index step = 0;

  KOKKOS_FUNCTION Matrix<T> operator[](Index batch) const {
    Matrix<T> matrix = first;
    matrix.data += batch * step;
    return matrix;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index rows() const { return first.extent[0]; }
  [[nodiscard]] KOKKOS_FUNCTION Index cols() const { return first.extent[1]; }

  /// Whether like elements of two matrices are nearer than any two of one, as in a LayoutLeft view.
  [[nodiscard]] bool interleaved() const {
    return step != 0 && (rows() == 1 || step < first.stride[0]) && (cols() == 1 || step < first.stride[1]);
  }
};

template <class T> Matrices<T> as_matrices(const Matrix<T>& matrix) { return {matrix, 0}; }

template <class T> KOKKOS_FUNCTION Matrices<T> as_matrices(const Strided<T, 3>& batch) {
  return {{batch.data, {batch.extent[1], batch.extent[2]}, {batch.stride[1], batch.stride[2]}},
          batch.extent[0] > 1 ? batch.stride[0] : 0};
}

template <class T> KOKKOS_FUNCTION Matrices<T> flipped(const Matrices<T>& matrices) {
  return {flipped(matrices.first), matrices.step};
}

} // namespace cobble::detail
