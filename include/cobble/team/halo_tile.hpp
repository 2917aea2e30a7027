#pragma once

// A tile whose halo is known only at run time, as a filter's is. Each thread loads a whole column, with all its reads
// in flight together.

#include <cobble/backend/async_copy.hpp>
#include <cobble/backend/pack.hpp>
#include <cobble/team/extended_view.hpp>
#include <cobble/team/team.hpp>

namespace cobble {

/// The cells of an ExtendedView that a HaloTile is to hold. Fields keep this order.
struct HaloRegion {
  Index plane = 0;    ///< The one that the cells are in.
  Index top = 0;      ///< The halo's first row.
  Index left = 0;     ///< The halo's first column.
  int extra_rows = 0; ///< The halo of both sides together, up to `HaloTile::most_extra`.
  int extra_cols = 0; ///< The halo's columns, on both sides together.
  /// If not 0, each row of the tile starts so many columns on in one row of the view. It has no extra rows.
  int fold = 0;
};

/// How cells travel to scratch.
enum class Copies {
  automatic,        ///< Asynchronously, where the device can and they need no conversion.
  through_registers ///< For a halo of 2 around floats this is the faster.
};

namespace detail {

template <class In> struct HaloCell {
  const In* address;
  bool present;
};

/// Starts to set `target[i * Pitch]`, for each `i` below `count`, to the cell that `source_of(i)` gives, or to `fill`
/// if it has none. The function that it returns ends that, so several batches can be in flight together.
template <class Async, int Count, int Pitch, class T, class SourceOf>
KOKKOS_FORCEINLINE_FUNCTION auto start_column(T* target, int count, const T& fill, SourceOf source_of) {
  if constexpr (Async::exists) {
    COBBLE_UNROLL
    for (int i = 0; i < Count; ++i) {
      const auto [source, present] = source_of(i);
      if (i < count && present) Async::start(target + i * Pitch, source);
      if (i < count && !present) target[i * Pitch] = fill;
    }
    return [] {};
  } else {
    Kokkos::Array<T, Count> values;
    COBBLE_UNROLL
    for (int i = 0; i < Count; ++i) {
      const auto [source, present] = source_of(i);
      values[i] = i < count && present ? convert<T>(*source) : fill;
    }
    return [=] {
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i)
        if (i < count) target[i * Pitch] = values[i];
    };
  }
}

inline constexpr int halo_margin = 16;

} // namespace detail

/// Rows rows of one column for each of the team's `threads`, and a halo of less than Margin, in scratch.
template <ExecutionSpace Exec, class T, int Rows, Copies Way = Copies::automatic, int Margin = detail::halo_margin>
  requires(Margin == 16 || Margin == 32)
class HaloTile {
  static constexpr int margin = Margin;
  static constexpr int most_rows = Rows + margin;
  static_assert(Rows > 0 && Rows % 8 == 0 && Rows <= 64, "cobble::HaloTile: the rows must be a multiple of 8 up to 64");

public:
  static constexpr int threads = team_threads<Exec, 128>; ///< In the team.
  static constexpr int rows = Rows;                       ///< Without the halo.
  static constexpr int cols = threads;                    ///< Without the halo.
  static constexpr int pitch = cols + margin;             ///< The elements from one row to the next.
  static constexpr int most_extra = margin - 1;           ///< The most rows or columns of halo.

  /// Ask for no more than the halo needs: what scratch leaves is the first cache, which bounds the loads in flight.
  KOKKOS_FUNCTION static constexpr Index bytes_for(int extra_rows) {
    return scratch_bytes<Index>(most_rows) + scratch_bytes<T>(Index{Rows + extra_rows} * pitch);
  }

  /// All threads construct the same tiles in the same order. It does not synchronise.
  KOKKOS_FORCEINLINE_FUNCTION HaloTile(const Team<Exec>& team, int extra_rows)
      : row_offsets_(team.template scratch<Index>(most_rows)),
        cells_(team.template scratch<T>(Index{Rows + extra_rows} * pitch)), extra_rows_(extra_rows) {
    detail::check_team_size<threads>(team);
  }

  /// (0, 0) is the first cell of the halo.
  KOKKOS_FORCEINLINE_FUNCTION T& operator()(int row, int col) const { return cells_[row * pitch + col]; }

  /// All threads call it, once none reads the tile, and then `finish_loading`. It may synchronise. Asynchronous
  /// copies take whole packs if the region's rows start on them.
  template <class Extended, class In = typename Extended::source_type>
    requires std::derived_from<Extended, ExtendedView<In, T>>
  KOKKOS_FORCEINLINE_FUNCTION void start_loading(const Team<Exec>& team, const Extended& view,
                                                 const HaloRegion& region) const {
    if (region.extra_rows > detail::smaller(extra_rows_, int{most_extra}) || region.extra_cols > most_extra)
      detail::abort_kernel("cobble::HaloTile: the region has more extra rows or columns than the tile");
    using Cell = detail::HaloCell<In>;
    const auto& in = view.cells;
    const Index plane_offset = view.offset(0, region.plane);
    const Index bottom = region.top + (region.fold > 0 ? 1 : Rows + region.extra_rows);
    const Index right = region.left + cols + region.extra_cols + (Rows - 1) * region.fold;
    if (cols > 1 && (plane_offset | region.top | region.left) >= 0 && bottom <= in.extent[1] && right <= in.extent[2]) {
      const Index row_step = region.fold > 0 ? region.fold * in.stride[2] : in.stride[1];
      const In* const corner = in.data + plane_offset + region.top * in.stride[1] + region.left * in.stride[2];
      if constexpr (is_asynchronous<In> && width * sizeof(T) == Traits<Exec>::widest_load) {
        if (in.stride[2] == 1 && row_step % width == 0 && starts_pack<width>(corner)) {
          // Tall tiles leave too little of the first cache.
          if (margin > detail::halo_margin && region.extra_rows >= detail::halo_margin)
            return load_packs<false>(team.rank(), region, corner, row_step);
          return load_packs<true>(team.rank(), region, corner, row_step);
        }
      }
      load_columns<In>(team, view.fill, region, [&](int row, int col, int step) {
        return [first = corner + row * row_step + col * in.stride[2], stride = step * row_step](int i) {
          return Cell{first + i * stride, true};
        };
      });
    } else if (cols > 1 && region.fold == 0) {
      load_at_boundary<In>(team, view, region, plane_offset);
    } else {
      COBBLE_KEEP_ROLLED
      for (int cell = team.rank(); cell < (Rows + region.extra_rows) * pitch; cell += cols)
        cells_[cell] = view.value(plane_offset, view.offset(1, region.top + (region.fold > 0 ? 0 : cell / pitch)),
                                  view.offset(2, region.left + cell / pitch * region.fold + cell % pitch));
    }
  }

  /// All threads call it; it synchronises.
  KOKKOS_FORCEINLINE_FUNCTION void finish_loading(const Team<Exec>& team) const {
    if constexpr (CopyOf<T>::exists) {
      CopyOf<T>::commit();
      CopyOf<T>::template wait<0>();
    }
    team.barrier();
  }

private:
  /// The boundary maps each row and each column once, and not each cell.
  template <class In, class Extended>
  KOKKOS_FORCEINLINE_FUNCTION void load_at_boundary(const Team<Exec>& team, const Extended& view,
                                                    const HaloRegion& region, Index plane_offset) const {
    using Cell = detail::HaloCell<In>;
    const auto& in = view.cells;
    if (team.rank() < most_rows) {
      const Index offset = view.offset(1, region.top + team.rank());
      row_offsets_[team.rank()] = (offset | plane_offset) < 0 ? detail::filled : offset + plane_offset;
    }
    team.barrier();
    const Index own_offset = view.offset(2, region.left + team.rank());
    const Index side_offset = view.offset(2, region.left + cols + team.rank() % margin);
    load_columns<In>(team, view.fill, region, [&](int row, int col, int step) {
      return [&in, first = row_offsets_ + row, step, offset = col < cols ? own_offset : side_offset](int i) {
        return Cell{in.data + (first[i * step] + offset), (first[i * step] | offset) >= 0};
      };
    });
  }

  template <class In>
  static constexpr bool is_asynchronous =
      Way == Copies::automatic && std::same_as<In, T> && detail::CopiesAsynchronously<Exec, T>;
  template <class In> using CopyOf = detail::AsyncCopy<std::conditional_t<is_asynchronous<In>, Exec, void>>;

  static constexpr int width = pack_width<Exec, T>;

  template <bool IsCached>
  KOKKOS_FORCEINLINE_FUNCTION void load_packs(int rank, const HaloRegion& region, const T* corner,
                                              Index row_step) const {
    constexpr int across = cols / width;
    constexpr int beside = margin / width;
    constexpr int bytes = sizeof(T);
    const int height = Rows + region.extra_rows;
    const int row = rank / across;
    const int col = rank % across * width;
    const T* source = corner + row * row_step + col;
    COBBLE_UNROLL
    for (int i = 0; i < most_rows; i += width, source += width * row_step)
      if (i < Rows || row + i < height)
        CopyOf<T>::template start_pack<IsCached>(&(*this)(row + i, col), source, width * bytes);
    COBBLE_KEEP_ROLLED
    for (int n = rank; region.extra_cols > 0 && n < height * beside; n += threads) {
      const int i = n / beside;
      const int j = n % beside * width;
      if (j < region.extra_cols)
        CopyOf<T>::template start_pack<IsCached>(&(*this)(i, cols + j), corner + i * row_step + cols + j,
                                                 detail::smaller(region.extra_cols - j, int{width}) * bytes);
    }
  }

  /// Each thread copies its own column, and a share of those past the last thread's. `column(row, col, step)` gives the
  /// sources of every `step`-th cell from there down.
  template <class In, class Column>
  KOKKOS_FORCEINLINE_FUNCTION void load_columns(const Team<Exec>& team, const T& fill, const HaloRegion& region,
                                                Column column) const {
    using detail::start_column;
    using Async = CopyOf<In>;
    constexpr int side_step = detail::larger(cols / margin, 1);
    constexpr int rows_below = 4; // At once. More would cost the registers of a resident team.
    const int height = Rows + region.extra_rows;
    const auto rank = static_cast<unsigned>(team.rank());
    const auto own = static_cast<int>(rank % cols);
    const auto side_row = static_cast<int>(rank / margin);
    const auto side_col = static_cast<int>(cols + rank % margin);
    const int side_rows = side_col < cols + region.extra_cols ? (height - side_row + side_step - 1) / side_step : 0;
    const auto start_below = [&](int row) {
      return start_column<Async, rows_below, pitch>(cells_ + row * pitch + own, height - row, fill,
                                                    column(row, own, 1));
    };
    const auto end_own = start_column<Async, Rows, pitch>(cells_ + own, Rows, fill, column(0, own, 1));
    const auto end_below = start_below(Rows);
    const auto end_side = start_column<Async, (most_rows + side_step - 1) / side_step, side_step * pitch>(
        cells_ + side_row * pitch + side_col, side_rows, fill, column(side_row, side_col, side_step));
    end_own();
    end_below();
    end_side();
    COBBLE_KEEP_ROLLED
    for (int row = Rows + rows_below; row < height; row += rows_below) start_below(row)();
  }

  Index* row_offsets_;
  T* cells_;
  int extra_rows_;
};

} // namespace cobble
