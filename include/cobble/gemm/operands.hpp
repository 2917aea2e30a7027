#pragma once

// What an operand's strides and alignment let the GPU kernels do.

#include <cobble/backend/pack.hpp>
#include <cobble/view/matrices.hpp>

namespace cobble::detail {

/// Whether the rows are dense, and consist of whole packs of Width.
template <int Width, class T> KOKKOS_FORCEINLINE_FUNCTION bool has_packed_rows(const Matrix<T>& matrix) {
  return matrix.stride[1] == 1 && (matrix.stride[0] | matrix.extent[1]) % Width == 0 && starts_pack<Width>(matrix.data);
}

template <int Width, class T> bool has_packed_rows(const Matrices<T>& matrices) {
  return has_packed_rows<Width>(matrices.first) && matrices.step % Width == 0;
}

/// The same for packs of 16 bytes, in rows with a stride above 0.
template <class T> bool has_wide_rows(const Matrices<T>& matrices) {
  return has_packed_rows<16 / sizeof(T)>(matrices) && matrices.first.stride[0] > 0;
}

/// Whether a tensor-core kernel takes the rows as its lines, and not the columns.
template <class T> bool runs_along_rows(const Matrices<T>& matrices) { return matrices.first.stride[1] == 1; }

template <class T> bool has_dense_lines(const Matrices<T>& matrices) {
  return runs_along_rows(matrices) || runs_along_rows(flipped(matrices));
}

template <class T> bool has_wide_lines(const Matrices<T>& matrices) {
  return has_wide_rows(runs_along_rows(matrices) ? matrices : flipped(matrices));
}

/// Calls `start.operator()<first, second>()`.
template <class Start> void with_flags(bool first, bool second, Start start) {
  if (first) return second ? start.template operator()<true, true>() : start.template operator()<true, false>();
  second ? start.template operator()<false, true>() : start.template operator()<false, false>();
}

} // namespace cobble::detail
