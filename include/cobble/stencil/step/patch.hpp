#pragma once

// The cells of one plane that a thread of the streaming kernel holds, and their ways from and to memory.

#include <cobble/backend/pack.hpp>
#include <cobble/stencil/step/params.hpp>

namespace cobble::detail {

template <class T, int Rows, int Cols> struct Patch {
  T at[Rows][Cols];
};

/// Reads a patch from each plane in turn. Cells outside the domain are wrapped, or else are the nearest inside.
template <class T, int Rows, int Cols, int Width> class PatchReader {
public:
  template <class Params>
  KOKKOS_FORCEINLINE_FUNCTION PatchReader(const Params& params, Index z, Index top, Index left, bool aligned)
      : z_(params.axes[0].wraps ? params.axes[0].cell(z) : z),
        wide_(aligned && left >= 0 && left + Cols <= params.in.extent[2]) {
    const Index first_col = params.axes[2].cell(left);
    COBBLE_UNROLL
    for (int i = 0; i < Rows; ++i)
      rows_[i] = &cell_at(params.in, params.axes[0].cell(z), params.axes[1].cell(top + i), first_col);
    COBBLE_UNROLL
    for (int j = 0; j < Cols; ++j)
      cols_[j] = j == 0 ? 0 : (params.axes[2].cell(left + j) - first_col) * params.in.stride[2];
  }

  /// Registers could hold too few planes to cover memory's latency, so the one Ahead is fetched to the last cache.
  template <int Ahead, class Params> KOKKOS_FORCEINLINE_FUNCTION Patch<T, Rows, Cols> next(const Params& params) {
    Patch<T, Rows, Cols> patch;
    if (wide_) {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; n += Width) {
        const Pack<T, Width> pack = load_pack<Width>(rows_[n / Cols] + n % Cols);
        COBBLE_UNROLL
        for (int j = 0; j < Width; ++j) patch.at[n / Cols][n % Cols + j] = pack[j];
      }
    } else {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; ++n) patch.at[n / Cols][n % Cols] = rows_[n / Cols][cols_[n % Cols]];
    }
    const Index extent = params.in.extent[0];
    if (Ahead > 0 && z_ >= 0 && z_ + Ahead < extent) {
      COBBLE_UNROLL
      for (const T* const row : rows_) prefetch_to_last_cache(row + Ahead * params.in.stride[0]);
    }
    Index step = z_ >= 0 && z_ + 1 < extent ? params.in.stride[0] : 0;
    if (++z_ == extent && params.axes[0].wraps) {
      z_ = 0;
      step = (1 - extent) * params.in.stride[0];
    }
    COBBLE_UNROLL
    for (const T*& row : rows_) row += step;
    return patch;
  }

private:
  const T* rows_[Rows];
  Index cols_[Cols];
  Index z_;
  bool wide_;
};

/// Writes a patch to each plane in turn, but for its cells in the halo or outside the output.
template <class T, int Rows, int Cols, int Width> class PatchWriter {
public:
  /// `is_written(i, j)` says which cells count.
  template <class IsWritten>
  KOKKOS_FORCEINLINE_FUNCTION PatchWriter(const Field<T>& out, Index z, Index top, Index left, bool aligned,
                                          IsWritten is_written)
      : offset_(z * out.stride[0] + top * out.stride[1] + left * out.stride[2]) {
    bool whole_rows = aligned;
    COBBLE_UNROLL
    for (int n = 0; n < Rows * Cols; ++n) {
      written_[n / Cols][n % Cols] = is_written(n / Cols, n % Cols);
      whole_rows = whole_rows && written_[n / Cols][n % Cols] == written_[n / Cols][0];
    }
    wide_ = whole_rows;
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(const Field<T>& out, const Patch<T, Rows, Cols>& patch) {
    if (wide_) {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; n += Width) {
        Pack<T, Width> pack;
        COBBLE_UNROLL
        for (int j = 0; j < Width; ++j) pack[j] = patch.at[n / Cols][n % Cols + j];
        if (written_[n / Cols][0]) store_pack(pack, out.data + (offset_ + n / Cols * out.stride[1] + n % Cols));
      }
    } else {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; ++n)
        if (written_[n / Cols][n % Cols])
          out.data[offset_ + n / Cols * out.stride[1] + n % Cols * out.stride[2]] = patch.at[n / Cols][n % Cols];
    }
    offset_ += out.stride[0];
  }

private:
  Index offset_;
  bool written_[Rows][Cols];
  bool wide_;
};

} // namespace cobble::detail
