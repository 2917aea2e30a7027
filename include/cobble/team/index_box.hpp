#pragma once

// The indices that a loop runs over, in the order of a view's memory.

#include <cobble/base/error.hpp>
#include <cobble/team/fast_divmod.hpp>
#include <cobble/view/scalar.hpp>
#include <cobble/view/strided.hpp>

#include <algorithm>

namespace cobble {

/// Some of a view's indices; see `interior`. It does not refer to the view's elements.
template <int Rank> struct IndexBox {
  /// @private
  detail::Strided<char, Rank> shape;
  Index border = 0; ///< The first index of every axis.
};

namespace detail {

template <int Rank> IndexBox<Rank> box_of(const IndexBox<Rank>& box) { return box; }

template <View V> IndexBox<rank_of<V>> box_of(const V& view) {
  const auto whole = as_input(view);
  IndexBox<rank_of<V>> box;
  std::copy_n(whole.extent, rank_of<V>, box.shape.extent);
  std::copy_n(whole.stride, rank_of<V>, box.shape.stride);
  return box;
}

/// Turns an element's number, counted in the order of memory, into its indices.
template <int Rank> class IndexDecoder {
public:
  explicit IndexDecoder(const IndexBox<Rank>& box) : border_(box.border) {
    for (int axis = 0; axis < Rank; ++axis) {
      level_[axis] = faster_axes(box.shape, axis);
      extent_[level_[axis]] = FastDivmod(box.shape.extent[axis]);
    }
  }

  /// By selecting, since a run-time index would take the array out of registers.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Index, larger(Rank, 1)> operator()(Index number) const {
    Kokkos::Array<Index, larger(Rank, 1)> index{};
    COBBLE_UNROLL
    for (int level = 0; level < Rank; ++level) {
      const auto [rest, own] = level + 1 < Rank ? extent_[level](number) : FastDivmod::Result{0, number};
      COBBLE_UNROLL
      for (int axis = 0; axis < Rank; ++axis)
        index[axis] = level == 0 || level_[axis] == level ? border_ + own : index[axis];
      number = rest;
    }
    return index;
  }

  /// For the host: calls `visit(count, at)` for each row's part of the numbers from `first` up to `end`. `at(i)` calls
  /// `f` for that part's element i. There is a loop for each axis that could be the fastest, so that it vectorises.
  template <int... Axis, class F, class Visit>
  void for_each_row(Index first, Index end, const F& f, Visit visit) const {
    ((level_[Axis] == 0 ? rows_along<Axis, Axis...>(first, end, f, visit) : void()), ...);
  }

private:
  template <int Fastest, int... Axis, class F, class Visit>
  void rows_along(Index number, Index end, const F& f, Visit& visit) const {
    while (number < end) {
      const auto start = (*this)(number);
      const Index count = smaller(border_ + extent_[0].divisor() - start[Fastest], end - number);
      visit(count, [&](Index i) -> decltype(auto) { return f((start[Axis] + (Axis == Fastest ? i : 0))...); });
      number += count;
    }
  }

  int level_[larger(Rank, 1)] = {};    ///< How many axes are faster than each.
  FastDivmod extent_[larger(Rank, 1)]; ///< By level.
  Index border_;
};

/// A function of indices as one of their number.
template <class Result, class F, int... Axis> struct AtIndices {
  KOKKOS_FORCEINLINE_FUNCTION Result operator()(Index number) const {
    [[maybe_unused]] const auto index = decoder(number);
    return static_cast<Result>(f(index[Axis]...));
  }

  IndexDecoder<sizeof...(Axis)> decoder;
  F f;
};

} // namespace detail

/// A view, which stands for all its indices, or an IndexBox.
template <class T>
concept Indices = requires(const T& indices) { detail::box_of(indices); };

/// The view's own indices, less `border` at both ends of every axis. None are left of an axis that is too short.
template <View V> IndexBox<detail::rank_of<V>> interior(const V& view, Index border) {
  if (border < 0) detail::fail("interior", "the border cannot be ", border);
  auto box = detail::box_of(view);
  box.border = border;
  for (Index& extent : box.shape.extent) extent = border > extent / 2 ? 0 : extent - 2 * border;
  return box;
}

} // namespace cobble
