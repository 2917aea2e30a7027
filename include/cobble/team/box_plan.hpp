#pragma once

// A box is a tile of any rank. Where extents are tiny it takes in several axes, so that it is still read
// and written in long runs.

#include <cobble/team/walk.hpp>
#include <cobble/view/scalar.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace cobble::detail {

/// Grows a box of at most `capacity` elements, each time for the array whose runs are the shorter, counting an element
/// of each by its weight. The axes are ordered from the fastest in y.
class BoxPlan {
public:
  BoxPlan(const Axes& axes, Index x_weight, Index y_weight, Index capacity) : axes_(axes), capacity_(capacity) {
    std::fill_n(side_, max_rank, 1);
    std::iota(write_order_, write_order_ + max_rank, 0);
    std::ranges::copy(axes.order_in(&Offsets::x), read_order_);

    for (bool grown = true; grown;) {
      const bool reads_first = run(read_order_) * x_weight < run(write_order_) * y_weight;
      grown = grow(reads_first ? read_order_ : write_order_) || grow(reads_first ? write_order_ : read_order_);
    }
  }

  [[nodiscard]] const Axes& axes() const { return axes_; }
  [[nodiscard]] Index side(int axis) const { return side_[axis]; }
  [[nodiscard]] Index volume() const { return std::accumulate(side_, side_ + max_rank, Index{1}, std::multiplies<>()); }

  /// The axes in the order in which boxes should follow each other: first those along which they continue a run of
  /// writes or of reads, so that the sectors that they share are still in the last cache. Writes come before reads,
  /// unless so many boxes would lie between neighbours along the reads that it could not hold them.
  [[nodiscard]] std::array<int, max_rank> box_order() const {
    constexpr Index most_between = 128;
    std::array<int, max_rank> order = std::to_array(write_order_);
    if (const int cut = first_cut(write_order_); cut < axes_.rank) {
      const int read_cut = read_order_[first_cut(read_order_)];
      const bool reads_first = boxes_along(cut) > std::max(boxes_along(read_cut), most_between);
      if (read_cut != cut)
        std::rotate(order.begin() + cut + (reads_first ? 0 : 1), order.begin() + read_cut,
                    order.begin() + read_cut + 1);
    }
    return order;
  }

  /// Whether offsets within a box fit 32 bits.
  [[nodiscard]] bool is_compact() const {
    const Offsets span = writes().span();
    return larger(span.x, span.y) <= Limits<std::int32_t>::top;
  }

  /// From an element's number in the order of `from` to its offset there, as x.
  [[nodiscard]] Walk reads() const {
    Axes box;
    for (int i = 0; i < axes_.rank; ++i) box.push({side_[read_order_[i]], axes_.axis[read_order_[i]].stride});
    return Walk(box);
  }

  /// From an element's number in the order of `to` to its offsets in both.
  [[nodiscard]] Axes writes() const {
    Axes box = axes_;
    for (int i = 0; i < axes_.rank; ++i) box.axis[i].extent = side_[i];
    return box;
  }

  /// The same, but x is the element's number in the order of `from`.
  [[nodiscard]] Axes writes_from_numbers() const {
    Axes box = writes();
    Index step = 1;
    for (int i = 0; i < axes_.rank; step *= side_[read_order_[i++]]) box.axis[read_order_[i]].stride.x = step;
    return box;
  }

private:
  [[nodiscard]] Index boxes_along(int axis) const { return ceil_div(axes_.axis[axis].extent, side_[axis]); }

  /// The place in `order` of the first axis that the box does not cover.
  [[nodiscard]] int first_cut(const int* order) const {
    int i = 0;
    while (i < axes_.rank && side_[order[i]] == axes_.axis[order[i]].extent) ++i;
    return i;
  }

  [[nodiscard]] Index run(const int* order) const {
    Index length = 1;
    for (int i = smaller(first_cut(order), axes_.rank - 1); i >= 0; --i) length *= side_[order[i]];
    return length;
  }

  /// Doubles the first cut side, or takes the nearest size that suits its axis.
  bool grow(const int* order) {
    const int cut = first_cut(order);
    if (cut == axes_.rank) return false;
    Index& side = side_[order[cut]];
    const Index extent = axes_.axis[order[cut]].extent;
    const Index most = smaller(capacity_ / (volume() / side), extent);
    const auto take = [&](Index size) {
      const bool overlaps_little = 12 * round_up(extent, size) <= 13 * extent;
      const bool keeps_alignment = size < 32 || size % 16 == 0 || size == extent || (extent < 256 && extent % 16 != 0);
      if (overlaps_little && keeps_alignment) side = size;
      return side == size;
    };
    const Index doubled = smaller(2 * side, most);
    for (Index size = doubled; size > side; --size)
      if (take(size)) return true;
    for (Index size = doubled + 1; size <= most; ++size)
      if (take(size)) return true;
    return false;
  }

  Axes axes_;
  Index capacity_;
  Index side_[max_rank];
  int read_order_[max_rank];
  int write_order_[max_rank];
};

/// Where each box starts. The last along an axis is moved back to end with it, so that
/// every box is whole; the few elements that two boxes then share get the same value from both.
class BoxOrigins {
public:
  /// The places along an axis that its last box shares with the one before. A plan has two such axes at most.
  struct Overlap {
    int axis = -1;
    int count = 0;
  };

  struct Box {
    Offsets origin;
    unsigned moved = 0; ///< A bit for each overlap that it has.
  };

  explicit BoxOrigins(const BoxPlan& plan) {
    int overlaps = 0;
    for (const int i : plan.box_order()) {
      const Axis& axis = plan.axes().axis[i];
      if (i >= plan.axes().rank || plan.side(i) == axis.extent) continue;
      cut_[cuts_] = {FastDivmod(ceil_div(axis.extent, plan.side(i))), plan.side(i), axis.extent - plan.side(i),
                     axis.stride, 1U << overlaps};
      size_ *= cut_[cuts_++].boxes.divisor();
      if (const Index shared = round_up(axis.extent, plan.side(i)) - axis.extent; shared > 0)
        overlap_[overlaps++] = {i, static_cast<int>(shared)};
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return size_; }
  [[nodiscard]] KOKKOS_FUNCTION Overlap overlap(int which) const { return overlap_[which]; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Box locate(Index number) const {
    Box box;
    COBBLE_KEEP_ROLLED
    for (int i = 0; i < cuts_; ++i) {
      const auto [rest, place] = cut_[i].boxes(number);
      box.origin = box.origin + smaller(place * cut_[i].side, cut_[i].last_start) * cut_[i].stride;
      box.moved |= place * cut_[i].side > cut_[i].last_start ? cut_[i].bit : 0;
      number = rest;
    }
    return box;
  }

  KOKKOS_FORCEINLINE_FUNCTION Offsets operator[](Index number) const { return locate(number).origin; }

private:
  struct Cut {
    FastDivmod boxes;
    Index side;
    Index last_start;
    Offsets stride;
    unsigned bit;
  };

  int cuts_ = 0;
  Index size_ = 1;
  Cut cut_[max_rank] = {};
  Overlap overlap_[2];
};

} // namespace cobble::detail
