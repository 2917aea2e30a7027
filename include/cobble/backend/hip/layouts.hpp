#pragma once

// AMD's matrix instructions as MatrixCore traits, apart from the instructions themselves. Each is run with A and B
// exchanged. That transposes its sums, which then lie as the A of a next product does.

#include <cobble/backend/lane_axis.hpp>
#include <cobble/backend/pack.hpp>

namespace cobble::detail {

/// 16 x 16 x 16 on CDNA. `Instruction::run(a, b, sums)` takes 4 values of k from each lane for factors of 16 bits, and
/// otherwise 1.
template <class Factor, class SumType, class Instruction> struct Mfma {
  using Sum = SumType;
  using Rows = LaneAxis<0b001111, 1>;
  using Cols = LaneAxis<0b110000, 4, sizeof(Factor) == 8 ? 1 : 4>;
  using Depth = Cols;
  using ColsOfB = Rows;

  KOKKOS_FORCEINLINE_FUNCTION static void multiply_add(const Pack<Factor, 4>& a, const Pack<Factor, 4>& b, Sum* sums) {
    Pack<Sum, 4> mine{{sums[0], sums[1], sums[2], sums[3]}};
    if constexpr (sizeof(Factor) == 2) {
      mine = Instruction::run(b, a, mine);
    } else {
      COBBLE_UNROLL
      for (int k = 0; k < 4; ++k) mine = Instruction::run(b[k], a[k], mine);
    }
    COBBLE_UNROLL
    for (int i = 0; i < 4; ++i) sums[i] = mine[i];
  }

  template <class Tag, class Exec> static const char* name(const Exec& /*exec*/, bool /*suits_warpgroups*/) {
    return "MFMA";
  }
};

/// 16 x 16 x 16 on RDNA3. Both halves of a wave hold all the factors.
template <class Factor, class SumType, class Instruction> struct Wmma {
  using Sum = SumType;
  using Rows = LaneAxis<0b01111, 1>;
  using Cols = LaneAxis<0b10000, 8, 1>;
  using Depth = LaneAxis<0, 16>;
  using ColsOfB = Rows;

  KOKKOS_FORCEINLINE_FUNCTION static void multiply_add(const Pack<Factor, 16>& a, const Pack<Factor, 16>& b,
                                                       Sum* sums) {
    Pack<Sum, 8> mine;
    COBBLE_UNROLL
    for (int i = 0; i < 8; ++i) mine[i] = sums[i];
    mine = Instruction::run(b, a, mine);
    COBBLE_UNROLL
    for (int i = 0; i < 8; ++i) sums[i] = mine[i];
  }

  template <class Tag, class Exec> static const char* name(const Exec& /*exec*/, bool /*suits_warpgroups*/) {
    return "WMMA";
  }
};

} // namespace cobble::detail
