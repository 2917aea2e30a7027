#pragma once

#include <cobble/team/fast_divmod.hpp>
#include <cobble/view/axes.hpp>

namespace cobble::detail {

/// Maps a running number, with the first axis fastest, to its offsets in two arrays.
class Walk {
public:
  Walk() = default;

  explicit Walk(const Axes& axes) : last_(axes.rank > 0 ? axes.rank - 1 : 0), size_(axes.size()) {
    for (int i = 0; i < axes.rank; ++i) {
      extent_[i] = FastDivmod(axes.axis[i].extent);
      stride_[i] = axes.axis[i].stride;
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return size_; }

  KOKKOS_FORCEINLINE_FUNCTION Offsets operator()(Index number) const {
    Offsets offsets;
    COBBLE_KEEP_ROLLED
    for (int i = 0; i < last_; ++i) {
      const auto [rest, coordinate] = extent_[i](number);
      offsets = offsets + coordinate * stride_[i];
      number = rest;
    }
    return offsets + number * stride_[last_];
  }

private:
  int last_ = 0;
  Index size_ = 1;
  FastDivmod extent_[max_rank];
  Offsets stride_[max_rank];
};

} // namespace cobble::detail
