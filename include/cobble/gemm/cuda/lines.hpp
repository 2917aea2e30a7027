#pragma once

// One operand's slices for the mma.sync kernel: how they lie in shared memory, get there, and are read.

#include <cobble/gemm/cuda/formats.hpp>
#include <cobble/gemm/cuda/mainloop.hpp>
#include <cobble/view/strided.hpp>

namespace cobble::detail {

/// A slice is Outer rows of A, or columns of B, by 128 bytes of k. It keeps the operand's order: its lines run
/// along k or, if Across, across it in blocks of 128 bytes. Each line is permuted so that a warp's reads of like
/// places in neighbouring lines fall in different banks.
template <class T, int Outer, bool Across> struct SwizzledSlice {
  static constexpr int size = sizeof(T);
  static constexpr int depth = line_bytes / size;
  static constexpr int lines = Across ? depth : Outer;
  static constexpr int bytes = Outer * line_bytes;

  __device__ static constexpr int offset_in_line(int line, int byte) {
    constexpr int grain = size == 8 ? 32 : chunk_bytes;
    return (byte / line_bytes * lines + line) * line_bytes + (byte % line_bytes ^ line * grain % line_bytes);
  }

  __device__ static constexpr int offset(int outer, int k) {
    return Across ? offset_in_line(k, outer * size) : offset_in_line(outer, k * size);
  }

  /// The offset of a place `outer` and `k` on from that of `start`, where no bit of either sum carries. A constant
  /// step then costs at most one instruction.
  __device__ static constexpr int moved(int start, int outer, int k) {
    const int step = offset(outer, k);
    return (start ^ step % line_bytes) + step / line_bytes * line_bytes;
  }
};

/// One thread's copies. Outside the operand a slice holds zeros.
template <class T, int Outer, bool Across, int Threads> class SliceCopier {
  using Slice = SwizzledSlice<T, Outer, Across>;
  static constexpr int chunks = line_bytes / chunk_bytes;
  static constexpr int lines_at_once = Threads / chunks;

public:
  static constexpr int parts = Outer / lines_at_once;

  /// The operand has k down its rows.
  __device__ SliceCopier(const Matrix<const T>& operand, Index left, unsigned rank) {
    const int line = rank / chunks % Slice::lines;
    const int byte = rank / chunks / Slice::lines * line_bytes + rank % chunks * chunk_bytes;
    const int outer = static_cast<int>(smaller<Index>(operand.extent[1] - left, Outer));
    const int depth = static_cast<int>(operand.extent[0]);
    target_ = Slice::offset_in_line(line, byte);
    pitch_ = operand.stride[Across ? 0 : 1] * Slice::size;
    source_ = reinterpret_cast<const std::byte*>(&operand(0, left)) + line * pitch_ + byte;
    lines_left_ = (Across ? depth : outer) - line;
    bytes_left_ = (Across ? outer : depth) * Slice::size - byte;
  }

  /// Lines must be `wide`, or packed and so padded with zeros, unless they hold doubles.
  __device__ __forceinline__ void copy(int part, std::byte* slice, bool wide) const {
    const int line = part * lines_at_once % Slice::lines;
    const int byte = part * lines_at_once / Slice::lines * line_bytes;
    const bool present = line < lines_left_ && byte < bytes_left_;
    std::byte* const target = slice + target_ + part * lines_at_once * line_bytes;
    const std::byte* const source = source_ + line * pitch_ + byte;
    if (Slice::size < 8 || wide) return copy_async<16>(target, source, present);
    copy_async<8>(target, source, present);
    copy_async<8>(target + 8, source + 8, present && byte + 8 < bytes_left_);
  }

  __device__ __forceinline__ void advance() {
    source_ += Across ? Slice::depth * pitch_ : line_bytes;
    (Across ? lines_left_ : bytes_left_) -= Across ? Slice::depth : line_bytes;
  }

private:
  const std::byte* source_;
  Index pitch_;
  int target_;
  int lines_left_;
  int bytes_left_;
};

/// One lane's reads of fragments: 16 rows of A or, if OfB, 16 columns of B, by one step of k.
template <class T, int Outer, bool Across, bool OfB> class FragmentReader {
  using Slice = SwizzledSlice<T, Outer, Across>;
  static constexpr int step_depth = Slice::depth / line_steps;

public:
  using Fragment = std::conditional_t<sizeof(T) == 8, Pack<double, 2>, Pack<std::uint32_t, 4>>;

  __device__ FragmentReader(int first, int lane) {
    if constexpr (sizeof(T) == 8) {
      start_ = Slice::offset(first + lane / 4, lane % 4);
    } else {
      // Eight lanes give the lines of each quarter of the fragment, in the order that mma wants them.
      const int outer_half = OfB ? lane / 16 : lane / 8 % 2;
      const int k_half = OfB ? lane / 8 % 2 : lane / 16;
      start_ = Slice::offset(first + 8 * outer_half + (Across ? 0 : lane % 8),
                             k_half * step_depth / 2 + (Across ? lane % 8 : 0));
    }
  }

  __device__ __forceinline__ Fragment read(const std::byte* slice, int number, int step) const {
    const auto at = [&](int outer) { return slice + Slice::moved(start_, 16 * number + outer, step * step_depth); };
    if constexpr (sizeof(T) == 8) {
      return {*reinterpret_cast<const double*>(at(0)), *reinterpret_cast<const double*>(at(8))};
    } else {
      return load_blocks<Across>(at(0));
    }
  }

private:
  int start_;
};

} // namespace cobble::detail
