#pragma once

#include <cobble/base/index.hpp>
#include <cobble/view/concepts.hpp>

#include <limits>
#include <utility>

namespace cobble::detail {

inline constexpr int max_rank = 8;

/// A view reduced to a pointer, extents and strides, so that one kernel serves every layout and trait.
template <class T, int Rank> struct Strided {
  T* data = nullptr;
  Index extent[Rank > 0 ? Rank : 1] = {};
  Index stride[Rank > 0 ? Rank : 1] = {};

  [[nodiscard]] KOKKOS_FUNCTION Index size() const {
    Index count = 1;
    for (int axis = 0; axis < Rank; ++axis) count *= extent[axis];
    return count;
  }

  KOKKOS_FUNCTION T& operator[](Index i) const
    requires(Rank == 1)
  {
    return data[i * stride[0]];
  }

  KOKKOS_FUNCTION T& operator()(Index i, Index j) const
    requires(Rank == 2)
  {
    return data[i * stride[0] + j * stride[1]];
  }
};

template <class T> using Vector = Strided<T, 1>;
template <class T> using Matrix = Strided<T, 2>;

template <class T, View V> KOKKOS_FUNCTION Strided<T, rank_of<V>> described_as(const V& view) {
  Strided<T, rank_of<V>> described{data_of(view)};
  if constexpr (rank_of<V> > 0) {
    for (int axis = 0; axis < rank_of<V>; ++axis) {
      described.extent[axis] = static_cast<Index>(view.extent(static_cast<unsigned>(axis)));
      described.stride[axis] = static_cast<Index>(view.stride(static_cast<unsigned>(axis)));
    }
  }
  return described;
}

template <View V> KOKKOS_FUNCTION auto as_input(const V& view) { return described_as<const Element<V>>(view); }
template <View V> KOKKOS_FUNCTION auto as_output(const V& view) { return described_as<Stored<V>>(view); }

template <class T, int Rank> KOKKOS_FUNCTION Strided<T, Rank> as_input(const Strided<T, Rank>& view) { return view; }
template <class T, int Rank> KOKKOS_FUNCTION Strided<T, Rank> as_output(const Strided<T, Rank>& view) { return view; }

/// How many axes come before this one in the order of memory. Those of one element are the slowest, and of equals the
/// last is the fastest.
template <class T, int Rank> int faster_axes(const Strided<T, Rank>& view, int axis) {
  const auto slowness = [&](int i) {
    return std::pair(view.extent[i] > 1 ? view.stride[i] : std::numeric_limits<Index>::max(), -i);
  };
  int faster = 0;
  for (int other = 0; other < Rank; ++other) faster += slowness(other) < slowness(axis) ? 1 : 0;
  return faster;
}

/// Sets the strides of vectors to the constant 1, and tells whether they were 1. Code that runs only if so, on such
/// copies, has its addresses as constant offsets.
template <class... T> KOKKOS_FORCEINLINE_FUNCTION bool assume_dense(Vector<T>&... vectors) {
  const bool are_dense = ((vectors.stride[0] == 1) && ...);
  ((vectors.stride[0] = 1), ...);
  return are_dense;
}

template <class T> KOKKOS_FUNCTION Matrix<T> flipped(const Matrix<T>& matrix) {
  return {matrix.data, {matrix.extent[1], matrix.extent[0]}, {matrix.stride[1], matrix.stride[0]}};
}

template <class T> Matrix<T> submatrix(const Matrix<T>& matrix, Index top, Index left, Index rows, Index cols) {
  return {&matrix(top, left), {rows, cols}, {matrix.stride[0], matrix.stride[1]}};
}

template <class T, int Rank> Strided<T, Rank - 1> without_axis(const Strided<T, Rank>& view, int removed) {
  Strided<T, Rank - 1> rest{view.data};
  for (int axis = 0; axis < Rank - 1; ++axis) {
    rest.extent[axis] = view.extent[axis < removed ? axis : axis + 1];
    rest.stride[axis] = view.stride[axis < removed ? axis : axis + 1];
  }
  return rest;
}

/// Whether neighbours in a row are nearer in memory than neighbours in a column.
template <class T> KOKKOS_FUNCTION bool is_row_major(const Matrix<T>& matrix) {
  if (matrix.extent[0] == 1 || matrix.extent[1] == 1) return matrix.extent[0] == 1;
  return matrix.stride[1] <= matrix.stride[0];
}

} // namespace cobble::detail
