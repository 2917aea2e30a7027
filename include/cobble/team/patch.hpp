#pragma once

// 2.5D streaming: each thread holds a patch of one plane of a view of rank 3 in registers, and moves along the first
// axis. Rows that are dense and aligned move in packs.

#include <cobble/backend/async_copy.hpp>
#include <cobble/backend/pack.hpp>
#include <cobble/view/field.hpp>

namespace cobble {

/// Rows x Cols neighbouring cells of one plane.
template <class T, int Rows, int Cols> struct Patch {
  T at[Rows][Cols]; ///< By row and column.
};

/// Which axes wrap around. Beyond the ends of the others, a cell is the nearest one inside.
struct Periodic {
  bool axis[3] = {}; ///< For planes, rows and columns.
};

namespace detail {

template <class Exec, class T, int Cols>
inline constexpr int patch_width = Traits<Exec>::lanes > 1 && Cols % pack_width<Exec, T> == 0 ? pack_width<Exec, T> : 1;

template <int Width, class T> KOKKOS_FORCEINLINE_FUNCTION bool starts_packs(const Field<T>& field, Index left) {
  return field.stride[2] == 1 && ((field.stride[0] | field.stride[1] | left) & (Width - 1)) == 0 &&
         starts_pack<Width>(field.data);
}

} // namespace detail

/// Reads one thread's patch from each plane in turn, starting at the cell (z, top, left), which may lie outside the
/// view. The view must not be empty.
template <ExecutionSpace Exec, class T, int Rows, int Cols> class PatchReader {
  static constexpr int width = detail::patch_width<Exec, T, Cols>;

public:
  /// The view has rank 3.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION PatchReader(const V& view, Index z, Index top, Index left, Periodic periodic = {}) {
    const detail::Field<const T> in = detail::as_input(view);
    const auto cell = [&](int axis, Index i) {
      return detail::wrapped_or_nearest(i, in.extent[axis], periodic.axis[axis]);
    };
    planes_ = in.extent[0];
    plane_stride_ = in.stride[0];
    wraps_ = periodic.axis[0];
    z_ = wraps_ ? cell(0, z) : z;
    wide_ = detail::starts_packs<width>(in, left) && left >= 0 && left + Cols <= in.extent[2];
    const Index first_col = cell(2, left);
    COBBLE_UNROLL
    for (int i = 0; i < Rows; ++i) rows_[i] = &detail::cell_at(in, cell(0, z), cell(1, top + i), first_col);
    COBBLE_UNROLL
    for (int j = 0; j < Cols; ++j) cols_[j] = j == 0 ? 0 : (cell(2, left + j) - first_col) * in.stride[2];
  }

  /// Registers can hold too few planes to cover memory's latency, so the one Ahead is fetched to the last cache.
  /// Inner promises that rows are dense, and that the patch is inside in this plane, the next and the one Ahead.
  template <int Ahead = 2, bool Inner = false> KOKKOS_FORCEINLINE_FUNCTION Patch<T, Rows, Cols> next() {
    Patch<T, Rows, Cols> patch;
    if (wide_) {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; n += width) {
        const Pack<T, width> pack = load_pack<width>(rows_[n / Cols] + n % Cols);
        COBBLE_UNROLL
        for (int j = 0; j < width; ++j) patch.at[n / Cols][n % Cols + j] = pack[j];
      }
    } else {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; ++n) patch.at[n / Cols][n % Cols] = cell<Inner>(n);
    }
    advance<Ahead, Inner>();
    return patch;
  }

  /// The same, but it only starts an asynchronous copy to `patch`, which starts a pack in scratch.
  template <bool Inner = false>
    requires detail::CopiesAsynchronously<Exec, T>
  KOKKOS_FORCEINLINE_FUNCTION void start_next(Patch<T, Rows, Cols>& patch) {
    using Async = detail::AsyncCopy<Exec>;
    if (width > 1 && wide_) {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; n += width)
        Async::start_pack(&patch.at[n / Cols][n % Cols], rows_[n / Cols] + n % Cols, width * sizeof(T));
    } else {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; ++n) Async::start(&patch.at[n / Cols][n % Cols], &cell<Inner>(n));
    }
    advance<0, Inner>();
  }

private:
  template <bool Inner> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const T& cell(int n) const {
    return rows_[n / Cols][Inner ? n % Cols : cols_[n % Cols]];
  }

  template <int Ahead, bool Inner> KOKKOS_FORCEINLINE_FUNCTION void advance() {
    if (Ahead > 0 && (Inner || (z_ >= 0 && z_ + Ahead < planes_))) {
      COBBLE_UNROLL
      for (const T* const row : rows_) detail::prefetch_to_last_cache(row + Ahead * plane_stride_);
    }
    Index step = Inner || (z_ >= 0 && z_ + 1 < planes_) ? plane_stride_ : 0;
    if (++z_ == planes_ && wraps_ && !Inner) {
      z_ = 0;
      step = (1 - planes_) * plane_stride_;
    }
    COBBLE_UNROLL
    for (const T*& row : rows_) row += step;
  }

  const T* rows_[Rows];
  Index cols_[Cols];
  Index z_;
  Index planes_;
  Index plane_stride_;
  bool wraps_;
  bool wide_;
};

/// Writes one thread's patch to each plane in turn, from the cell (z, top, left) on. Those planes must be in the view.
template <ExecutionSpace Exec, class T, int Rows, int Cols> class PatchWriter {
  static constexpr int width = detail::patch_width<Exec, T, Cols>;

public:
  /// It drops the cells outside the view, and those for which `is_written(i, j)` is false, such as a halo's.
  template <class V, std::predicate<int, int> IsWritten>
  KOKKOS_FORCEINLINE_FUNCTION PatchWriter(const V& view, Index z, Index top, Index left, IsWritten is_written)
      : out_(detail::as_output(view)), offset_(z * out_.stride[0] + top * out_.stride[1] + left * out_.stride[2]) {
    const auto is_inside = [&](int axis, Index i) {
      return static_cast<std::uint64_t>(i) < static_cast<std::uint64_t>(out_.extent[axis]);
    };
    bool whole_rows = width > 1 && detail::starts_packs<width>(out_, left);
    COBBLE_UNROLL
    for (int n = 0; n < Rows * Cols; ++n) {
      const int i = n / Cols;
      const int j = n % Cols;
      written_[i][j] = is_written(i, j) && is_inside(1, top + i) && is_inside(2, left + j);
      whole_rows = whole_rows && written_[i][j] == written_[i][0];
      is_whole_ = is_whole_ && written_[i][j];
    }
    wide_ = whole_rows;
  }

  /// Writes the present plane, and moves to the next. Dense promises that rows are.
  template <bool Dense = false> KOKKOS_FORCEINLINE_FUNCTION void write(const Patch<T, Rows, Cols>& patch) {
    const Index col_stride = Dense ? 1 : out_.stride[2];
    if (wide_) {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; n += width) {
        Pack<T, width> pack;
        COBBLE_UNROLL
        for (int j = 0; j < width; ++j) pack[j] = patch.at[n / Cols][n % Cols + j];
        if (written_[n / Cols][0]) store_pack(pack, out_.data + (offset_ + n / Cols * out_.stride[1] + n % Cols));
      }
    } else if (width == 1 && is_whole_) { // With no test for each cell, a store is two more instructions and not ten.
      T* const first = out_.data + offset_;
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; ++n)
        first[n / Cols * out_.stride[1] + n % Cols * col_stride] = patch.at[n / Cols][n % Cols];
    } else {
      COBBLE_UNROLL
      for (int n = 0; n < Rows * Cols; ++n)
        if (written_[n / Cols][n % Cols])
          out_.data[offset_ + n / Cols * out_.stride[1] + n % Cols * col_stride] = patch.at[n / Cols][n % Cols];
    }
    offset_ += out_.stride[0];
  }

private:
  detail::Field<T> out_;
  Index offset_;
  bool written_[Rows][Cols];
  bool is_whole_ = true;
  bool wide_;
};

} // namespace cobble
