#pragma once

// 2.5D streaming through scratch: a team keeps the last planes of its tile, halo included, in a circular buffer. What
// the boundary means for each row and column is worked out once, so a plane at an edge costs no more than any other.

#include <cobble/backend/async_copy.hpp>
#include <cobble/team/extended_view.hpp>
#include <cobble/team/patch.hpp>
#include <cobble/team/team.hpp>

namespace cobble {

/// Slots planes of Rows x Cols cells in scratch, for a team of Threads. They move in packs if the view's rows are
/// dense, and Cols and the first column are multiples of `pack_width`.
template <ExecutionSpace Exec, int Threads, class T, int Slots, int Rows, int Cols> class PlaneRing {
  using Async = detail::AsyncCopy<Exec>;
  static constexpr int threads = team_threads<Exec, Threads>;
  static constexpr int width = GpuSpace<Exec> && Cols % pack_width<Exec, T> == 0 ? pack_width<Exec, T> : 1;
  /// Single cells go a row to each lane group, unless there are too few rows.
  static constexpr int across = Rows > 1 ? Team<Exec>::lanes : threads;
  static constexpr int down = threads / across;
  static constexpr int own_rows = (Rows + down - 1) / down;
  static constexpr int own_cols = (Cols + across - 1) / across;
  static constexpr int packs = Rows * Cols / width;
  static constexpr int own_packs = (packs + threads - 1) / threads;
  static constexpr Index absent = -2;

public:
  static constexpr int plane_cells = Rows * Cols;                              ///< In one slot.
  static constexpr Index bytes = scratch_bytes<T>(Index{Slots} * plane_cells); ///< The scratch that it takes.

  /// For the cells from row `top` and column `left` of `view`, which must outlive it. All threads construct the same
  /// rings in the same order. It does not synchronise.
  KOKKOS_FORCEINLINE_FUNCTION PlaneRing(const Team<Exec>& team, const ExtendedView<T>& view, Index top, Index left)
      : view_(view), cells_(team.template scratch<T>(Index{Slots} * plane_cells)), rank_(team.rank()) {
    detail::check_team_size<threads>(team);
    const auto& in = view.cells;
    const bool aligned = width > 1 && detail::starts_packs<width>(in, left);
    // The columns of whole packs inside the view, counted from `left`.
    const int first_packed = aligned ? static_cast<int>(detail::clamped<Index>(-left, 0, Cols)) : 0;
    const int end_packed =
        aligned ? static_cast<int>(detail::clamped<Index>(in.extent[2] - left, 0, Cols)) / width * width : 0;
    has_packs_ = first_packed < end_packed;
    has_single_cells_ = first_packed > 0 || end_packed < Cols;
    // NOLINTNEXTLINE(misc-redundant-expression): the range is empty only for cells that make no packs.
    const auto is_packed = [&](int col) { return col >= first_packed && col < end_packed; };
    const auto in_bytes = [&](Index offset) {
      has_fills_ = has_fills_ || offset == detail::filled;
      return offset < 0 ? offset : offset * detail::bytes_of<T>;
    };
    if (has_packs_) {
      COBBLE_UNROLL
      for (int n = 0; n < own_packs; ++n) {
        const int row = (n * threads + rank_) / (Cols / width);
        const int col = (n * threads + rank_) % (Cols / width) * width;
        const Index offset = row >= Rows || !is_packed(col) ? absent : view.offset(1, top + row);
        pack_offset_[n] = in_bytes(offset < 0 ? offset : offset + left + col);
      }
    }
    if (!has_single_cells_) return;
    COBBLE_UNROLL
    for (int i = 0; i < own_rows; ++i) {
      const int row = i * down + rank_ / across;
      row_offset_[i] = in_bytes(row >= Rows ? absent : view.offset(1, top + row));
    }
    COBBLE_UNROLL
    for (int j = 0; j < own_cols; ++j) {
      const int col = j * across + rank_ % across;
      col_offset_[j] = in_bytes(col >= Cols || is_packed(col) ? absent : view.offset(2, left + col));
    }
  }

  /// The first cell of a slot. Its rows are Cols apart, and the slots `plane_cells`.
  KOKKOS_FORCEINLINE_FUNCTION const T* operator[](int slot) const { return cells_ + slot * plane_cells; }

  /// Starts to copy a plane of the view, which may lie outside it. All threads call it, once none reads that slot.
  KOKKOS_FORCEINLINE_FUNCTION void start_loading(Index plane, int slot) const {
    const Index plane_offset = view_.offset(0, plane);
    T* const target = cells_ + slot * plane_cells;
    if (plane_offset != detail::filled) {
      const auto* const source = reinterpret_cast<const std::byte*>(view_.cells.data + plane_offset);
      if (has_packs_) copy<width, threads * width>(source, pack_offset_, target + rank_ * width);
      COBBLE_UNROLL
      for (int j = 0; j < own_cols && has_single_cells_; ++j)
        if (col_offset_[j] >= 0)
          copy<1, down * Cols>(source + col_offset_[j], row_offset_, target + first_cell() + j * across);
    }
    if (plane_offset == detail::filled || has_fills_) fill(plane_offset == detail::filled, target);
  }

private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_cell() const { return rank_ / across * Cols + rank_ % across; }

  /// Moves Cells from each offset that is not negative. They go Step cells apart.
  template <int Cells, int Step, int Count>
  KOKKOS_FORCEINLINE_FUNCTION static void copy(const std::byte* source, const Index (&offsets)[Count], T* target) {
    const auto from = [&](int i) { return reinterpret_cast<const T*>(source + offsets[i]); };
    if constexpr (Cells > 1 ? Async::exists : detail::CopiesAsynchronously<Exec, T>) {
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i) {
        if (offsets[i] < 0) continue;
        if constexpr (Cells > 1) {
          Async::start_pack(target + i * Step, from(i), Cells * sizeof(T));
        } else {
          Async::start(target + i * Step, from(i));
        }
      }
    } else { // All loads come first, so that they are in flight together.
      Pack<T, Cells> loaded[Count] = {};
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i)
        if (offsets[i] >= 0) loaded[i] = load_pack<Cells>(from(i));
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i)
        if (offsets[i] >= 0) store_pack(loaded[i], target + i * Step);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void fill(bool all, T* target) const {
    COBBLE_UNROLL
    for (int n = 0; n < own_packs * width && has_packs_; ++n)
      if (const Index offset = pack_offset_[n / width]; offset == detail::filled || (all && offset != absent))
        target[(n / width * threads + rank_) * width + n % width] = view_.fill;
    COBBLE_UNROLL
    for (int n = 0; n < own_rows * own_cols && has_single_cells_; ++n) {
      const Index row = row_offset_[n / own_cols];
      const Index col = col_offset_[n % own_cols];
      if (row != absent && col != absent && (all || (row | col) < 0))
        target[first_cell() + n / own_cols * down * Cols + n % own_cols * across] = view_.fill;
    }
  }

  const ExtendedView<T>& view_;
  T* cells_;
  int rank_;
  bool has_packs_;
  bool has_single_cells_;
  bool has_fills_ = false;
  // In bytes, or `filled`, or `absent`.
  Index pack_offset_[own_packs] = {};
  Index row_offset_[own_rows] = {};
  Index col_offset_[own_cols] = {};
};

/// Makes one group of the loads that this thread has started in any PlaneRing since its last call.
template <AnyTeam Team> KOKKOS_FORCEINLINE_FUNCTION void commit_planes(const Team& /*team*/) {
  using Async = detail::AsyncCopy<typename Team::execution_space>;
  if constexpr (Async::exists) Async::commit();
}

/// Waits until all but the last Pending groups have arrived. All threads call it; it synchronises.
template <int Pending, AnyTeam Team> KOKKOS_FORCEINLINE_FUNCTION void await_planes(const Team& team) {
  using Async = detail::AsyncCopy<typename Team::execution_space>;
  if constexpr (Async::exists) Async::template wait<Pending>();
  team.barrier();
}

} // namespace cobble
