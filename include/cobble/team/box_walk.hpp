#pragma once

#include <cobble/backend/pack.hpp>
#include <cobble/view/axes.hpp>

#include <cstdint>

namespace cobble::detail {

/// A `Walk` within a team's box, where numbers have 16 bits and offsets 32. An offset is then a weighted sum of the
/// number's quotients, at two instructions for each axis.
class BoxWalk {
public:
  static constexpr Index most_numbers = 1 << 15; ///< A walk may go as far again, to offsets that mean nothing.

  struct Place {
    std::uint32_t x;
    std::uint32_t y;
  };

  BoxWalk() = default;

  explicit BoxWalk(const Axes& axes) {
    Offsets wrap;
    for (int i = 0; i < axes.rank; ++i) {
      const Axis& axis = axes.axis[i];
      if (axis.extent == 1) continue;
      terms_[rank_++] = {
          static_cast<std::uint32_t>((Index{1} << 32) / size_ + 1),
          {static_cast<std::uint32_t>(axis.stride.x - wrap.x), static_cast<std::uint32_t>(axis.stride.y - wrap.y)}};
      wrap = axis.extent * axis.stride;
      size_ *= static_cast<int>(axis.extent);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION int size() const { return size_; }

  /// The places of Count numbers from `first`, `step` apart.
  template <int Count> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pack<Place, Count> places(int first, int step) const {
    const auto number = [&](int n) { return static_cast<std::uint32_t>(first + n * step); };
    Pack<Place, Count> found;
    COBBLE_UNROLL
    for (int n = 0; n < Count; ++n) found[n] = {number(n) * terms_[0].weight.x, number(n) * terms_[0].weight.y};
    COBBLE_KEEP_ROLLED
    for (int i = 1; i < rank_; ++i) {
      const Term term = terms_[i];
      COBBLE_UNROLL
      for (int n = 0; n < Count; ++n) {
        const auto quotient = static_cast<std::uint32_t>(std::uint64_t{number(n)} * term.reciprocal >> 32);
        found[n] = {found[n].x + quotient * term.weight.x, found[n].y + quotient * term.weight.y};
      }
    }
    return found;
  }

  KOKKOS_FORCEINLINE_FUNCTION Place operator()(int number) const { return places<1>(number, 0)[0]; }

private:
  struct Term {
    std::uint32_t reciprocal; ///< Of the numbers in one step along the axis.
    Place weight;
  };

  int rank_ = 0;
  int size_ = 1;
  Term terms_[max_rank] = {};
};

/// Two offsets of 16 bits can share a word, and be added as one.
KOKKOS_FORCEINLINE_FUNCTION constexpr int joined_halves(int low, int high) {
  return static_cast<int>(static_cast<std::uint32_t>(low) + (static_cast<std::uint32_t>(high) << 16));
}
KOKKOS_FORCEINLINE_FUNCTION int low_half(std::uint32_t word) { return static_cast<int>(word & 0xffffU); }
KOKKOS_FORCEINLINE_FUNCTION int high_half(std::uint32_t word) { return static_cast<int>(word >> 16); }

} // namespace cobble::detail
