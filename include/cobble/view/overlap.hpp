#pragma once

#include <cobble/view/strided.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>

namespace cobble::detail {

/// Decides whether a sum of terms `step * count`, each count in [0, most], can equal a target.
class BoundedSum {
public:
  void add(Index step, Index most) {
    if (step == 0 || most == 0) return;
    int place = 0;
    while (place < size_ && terms_[place].step > step) ++place;
    if (place == size_ || terms_[place].step != step) {
      for (int i = size_++; i > place; --i) terms_[i] = terms_[i - 1];
      terms_[place] = {step, 0};
    }
    terms_[place].most += most;
  }

  /// False also when `tries` ran out first.
  bool reaches(Index target, Index tries) {
    for (int i = size_ - 1; i >= 0; --i) {
      reach_[i] = reach_[i + 1] + terms_[i].step * terms_[i].most;
      grain_[i] = std::gcd(grain_[i + 1], terms_[i].step);
    }
    tries_ = tries;
    return search(0, target);
  }

private:
  // Largest step first: where strides nest, as a view's do, that leaves at most three counts a term.
  bool search(int term, Index target) { // NOLINT(misc-no-recursion)
    if (term == size_) return target == 0;
    if (target < 0 || target > reach_[term] || target % grain_[term] != 0) return false;
    const auto [step, most] = terms_[term];
    const Index fewest = ceil_div(std::max<Index>(target - reach_[term + 1], 0), step);
    for (Index count = std::min(most, target / step); count >= fewest && tries_-- > 0; --count)
      if (search(term + 1, target - count * step)) return true;
    return false;
  }

  struct Term {
    Index step;
    Index most;
  };
  static constexpr int capacity = 2 * max_rank + 1;

  Term terms_[capacity] = {};
  Index reach_[capacity + 1] = {}; ///< The largest sum of the terms from here on.
  Index grain_[capacity + 1] = {}; ///< What divides every sum of them.
  int size_ = 0;
  Index tries_ = 0;
};

template <class T, int Rank> Index span_bytes(const Strided<T, Rank>& view) {
  Index last = 0;
  for (int axis = 0; axis < Rank; ++axis) last += (view.extent[axis] - 1) * view.stride[axis];
  return (last + 1) * bytes_of<T>;
}

template <class T> Index address_of(const T* pointer) {
  return static_cast<Index>(reinterpret_cast<std::uintptr_t>(pointer));
}

/// Whether the views are proven to share a byte. The answer is exact when their strides are equal.
template <class A, int RankA, class B, int RankB> bool overlap(const Strided<A, RankA>& a, const Strided<B, RankB>& b) {
  if (a.size() == 0 || b.size() == 0) return false;
  const Index gap = address_of(b.data) - address_of(a.data);
  if (gap >= span_bytes(a) || -gap >= span_bytes(b)) return false;

  // A shared byte is reached both forwards from a's first and backwards from b's last, so the two walks
  // together cover the distance between those.
  const Index unit = std::gcd(std::gcd(bytes_of<A>, bytes_of<B>), gap);
  BoundedSum walks;
  walks.add(unit, (bytes_of<A> + bytes_of<B>) / unit - 2);
  for (int axis = 0; axis < RankA; ++axis) walks.add(a.stride[axis] * bytes_of<A>, a.extent[axis] - 1);
  for (int axis = 0; axis < RankB; ++axis) walks.add(b.stride[axis] * bytes_of<B>, b.extent[axis] - 1);

  const bool equal_strides = std::equal(a.stride, a.stride + RankA, b.stride, b.stride + RankB);
  return walks.reaches(gap + span_bytes(b) - unit, equal_strides ? std::numeric_limits<Index>::max() : 1 << 16);
}

/// Whether each stride exceeds the reach of all smaller ones, as those of a dense view and its subviews do.
template <class T, int Rank> bool has_nested_strides(const Strided<T, Rank>& view) {
  for (int axis = 0; axis < Rank; ++axis) {
    Index reach = 0;
    for (int other = 0; other < Rank; ++other)
      if (other != axis && view.stride[other] <= view.stride[axis])
        reach += (view.extent[other] - 1) * view.stride[other];
    if (view.extent[axis] > 1 && view.stride[axis] <= reach) return false;
  }
  return true;
}

/// Whether two indices of a view reach one element. The answer is exact.
template <class T, int Rank> bool overlaps_itself(const Strided<T, Rank>& view) {
  if (view.size() <= 1 || has_nested_strides(view)) return false;
  if (view.size() * bytes_of<T> > span_bytes(view)) return true;
  // The two first differ along some axis, by a step or more. Along each later one they differ either way.
  for (int first = 0; first < Rank; ++first) {
    if (view.extent[first] == 1) continue;
    BoundedSum walks;
    walks.add(view.stride[first], view.extent[first] - 2);
    Index target = -view.stride[first];
    for (int axis = first + 1; axis < Rank; ++axis) {
      walks.add(view.stride[axis], 2 * (view.extent[axis] - 1));
      target += view.stride[axis] * (view.extent[axis] - 1);
    }
    if (target >= 0 && walks.reaches(target, std::numeric_limits<Index>::max())) return true;
  }
  return false;
}

} // namespace cobble::detail
