#pragma once

// One operand's slices for the mma.sync kernel: how they lie in shared memory, and get there.

#include <cobble/gemm/cuda/formats.hpp>
#include <cobble/gemm/cuda/mainloop.hpp>
#include <cobble/team/swizzled_tile.hpp>
#include <cobble/view/strided.hpp>

namespace cobble::detail {

/// A slice is Outer rows of A, or columns of B, by 128 bytes of k. It keeps the operand's order: its lines run along k
/// or, if Across, across it. ldmatrix reads bytes and floats as halves.
template <class T> using SliceElement = std::conditional_t<sizeof(T) == 1 || sizeof(T) == 4, BrainHalf, T>;
template <class T, int Outer, bool Across>
using SliceTile = SwizzledTile<Kokkos::Cuda, SliceElement<T>, Outer, line_bytes / sizeof(SliceElement<T>),
                               std::conditional_t<Across, Kokkos::LayoutLeft, Kokkos::LayoutRight>>;

/// One thread's copies. Outside the operand a slice holds zeros.
template <class T, int Outer, bool Across, int Threads> class SliceCopier {
  static constexpr int size = sizeof(T);
  static constexpr int slice_depth = line_bytes / size;
  static constexpr int lines = Across ? slice_depth : Outer;
  static constexpr int chunks = line_bytes / chunk_bytes;
  static constexpr int lines_at_once = Threads / chunks;
  static_assert(lines_at_once % 8 == 0, "all lines of a thread must be permuted alike");

public:
  static constexpr int parts = Outer / lines_at_once;

  /// The operand has k down its rows.
  __device__ SliceCopier(const Matrix<const T>& operand, Index left, unsigned rank) {
    const int line = rank / chunks % lines;
    const int byte = rank / chunks / lines * line_bytes + rank % chunks * chunk_bytes;
    const int outer = static_cast<int>(smaller<Index>(operand.extent[1] - left, Outer));
    const int depth = static_cast<int>(operand.extent[0]);
    target_ = SliceTile<T, Outer, Across>::Arrangement::offset(line, byte / static_cast<int>(sizeof(SliceElement<T>)));
    pitch_ = operand.stride[Across ? 0 : 1] * size;
    source_ = reinterpret_cast<const std::byte*>(&operand(0, left)) + line * pitch_ + byte;
    lines_left_ = (Across ? depth : outer) - line;
    bytes_left_ = (Across ? outer : depth) * size - byte;
  }

  /// Lines must be `wide`, or packed and so padded with zeros, unless they hold doubles.
  __device__ __forceinline__ void copy(int part, std::byte* slice, bool wide) const {
    const int line = part * lines_at_once % lines;
    const int byte = part * lines_at_once / lines * line_bytes;
    const bool present = line < lines_left_ && byte < bytes_left_;
    std::byte* const target = slice + target_ + part * lines_at_once * line_bytes;
    const std::byte* const source = source_ + line * pitch_ + byte;
    if (size < 8 || wide) return copy_async<16>(target, source, present);
    copy_async<8>(target, source, present);
    copy_async<8>(target + 8, source + 8, present && byte + 8 < bytes_left_);
  }

  __device__ __forceinline__ void advance() {
    source_ += Across ? slice_depth * pitch_ : line_bytes;
    (Across ? lines_left_ : bytes_left_) -= Across ? slice_depth : line_bytes;
  }

private:
  const std::byte* source_;
  Index pitch_;
  int target_;
  int lines_left_;
  int bytes_left_;
};

} // namespace cobble::detail
