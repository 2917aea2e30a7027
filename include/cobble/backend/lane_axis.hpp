#pragma once

#include <cobble/backend/compiler.hpp>

#include <bit>

namespace cobble::detail {

/// The bits of `value` that Mask selects, moved together.
template <unsigned Mask> KOKKOS_FORCEINLINE_FUNCTION constexpr int gathered_bits(unsigned value) {
  if constexpr (Mask == 0) {
    return 0;
  } else {
    constexpr unsigned lowest = Mask & (0 - Mask);
    constexpr unsigned higher_fields = Mask & (Mask + lowest);
    constexpr unsigned field = Mask - higher_fields;
    return static_cast<int>((value & field) / lowest) +
           static_cast<int>(field / lowest + 1) * gathered_bits<higher_fields>(value);
  }
}

/// Which places along one axis of a matrix instruction's operand a lane holds. The lanes that differ in the bits of
/// LaneBits take turns to hold a run of Run neighbours, until each has Count.
template <unsigned LaneBits, int Count, int Run = Count> struct LaneAxis {
  static constexpr unsigned lane_bits = LaneBits;
  static constexpr int count = Count;
  static constexpr int run = Run;
  static constexpr int lanes = 1 << std::popcount(LaneBits);
  static constexpr int extent = lanes * Count;

  /// A lane's element i is at `first(lane) + step(i)`. The two share no bit.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int first(int lane) {
    return gathered_bits<LaneBits>(static_cast<unsigned>(lane)) * Run;
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int step(int i) { return i / Run * lanes * Run + i % Run; }

  /// Which of its elements the holder of a place has there.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int element_at(int place) {
    return place / (lanes * Run) * Run + place % Run;
  }

  /// The lane that holds a place, and is like `lane` in all other bits.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int holder_of(int place, int lane) {
    unsigned holder = static_cast<unsigned>(lane) & ~LaneBits;
    auto turn = static_cast<unsigned>(place / Run);
    COBBLE_UNROLL
    for (unsigned bit = 1; bit <= LaneBits; bit *= 2) {
      if ((LaneBits & bit) == 0) continue;
      holder |= turn % 2 * bit;
      turn /= 2;
    }
    return static_cast<int>(holder);
  }
};

/// A matrix instruction for factors of type Factor, as one lane group runs it. A back end specialises it with:
///   Sum                        the type of the sums
///   Rows, Cols                 LaneAxis: a lane's sums, and Rows its rows of A too
///   Depth, ColsOfB             LaneAxis: its values of k, and its columns of B
///   multiply_add(a, b, sums)   on fragments in the order of `index_in_a` and `index_in_b`; sums lie as A does
///   FromRegisters              optionally, another such struct for an A that is a register tile
///   name(exec)                 for reports
template <class Exec, class Factor> struct MatrixCore {};

template <class Exec, class Factor>
concept HasMatrixCore = requires { typename MatrixCore<Exec, Factor>::Sum; };

/// The same, but equal in the passes of a compiler for the host and for any device, so that it can choose a kernel.
template <class Exec, class Factor> inline constexpr bool may_have_matrix_core = HasMatrixCore<Exec, Factor>;

/// Where a fragment of A or of sums keeps a lane's element (i, k). Runs of a row stay together.
template <class Rows, class Along> KOKKOS_FORCEINLINE_FUNCTION constexpr int index_in_a(int i, int k) {
  return (k / Along::run * Rows::count + i) * Along::run + k % Along::run;
}

template <class Depth> KOKKOS_FORCEINLINE_FUNCTION constexpr int index_in_b(int j, int k) {
  return j * Depth::count + k;
}

} // namespace cobble::detail
