#pragma once

// A filter's tile of the input, with its halo, and how it gets to scratch.

#include <cobble/model/tuning/streaming.hpp>
#include <cobble/stencil/filter/params.hpp>

namespace cobble::detail {

/// Moves cells through registers, converting them.
struct PlainCopies {
  static constexpr const char* kernel = "cobble::filter::portable";

  /// Starts to set `target[i * Pitch]`, for each `i` below `count`, to the cell that `source_of(i)` gives, or to `fill`
  /// if it has none. The function that it returns ends that, so several batches can be in flight together.
  template <int Count, int Pitch, class T, class SourceOf>
  KOKKOS_FORCEINLINE_FUNCTION static auto start(T* target, int count, const T& fill, SourceOf source_of) {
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

  KOKKOS_FUNCTION static void finish() {}
};

template <class Exec, class Params, class Copies> struct FilterTile {
  using T = typename Params::Total;
  using In = std::remove_pointer_t<decltype(Params::in.data)>;
  static constexpr int rows = filter_tile_rows(bytes_of<T>, 32);
  static constexpr int cols = team_threads<Exec, 128>; ///< One for each thread.
  static constexpr int block = 16;                     ///< The most taps of each axis that one tile serves.
  static constexpr int pitch = cols + block;
  static constexpr int most_rows = rows + block;

  /// No more than the filter needs: what scratch leaves is the first cache, which bounds the loads in flight.
  KOKKOS_FUNCTION static Index cell_count(const Params& params) {
    return (rows + smaller<Index>(params.taps(1), block) - 1) * pitch;
  }
  static Index scratch(const Params& params) {
    return scratch_bytes<Index>(most_rows) + scratch_bytes<T>(cell_count(params));
  }

  /// The cells of the input to hold. Each row of the tile starts `fold` columns on, or if that is 0, one row down.
  struct Region {
    Index plane_offset, top, left;
    int height, width, fold;
  };

  struct Source {
    In* cell;
    bool present;
  };

  KOKKOS_FUNCTION FilterTile(const Team<Exec>& team, const Params& params)
      : row_offsets(team.template scratch<Index>(most_rows)), cells(team.template scratch<T>(cell_count(params))) {}

  /// All threads call it, then Copies::finish, and then synchronise.
  KOKKOS_FORCEINLINE_FUNCTION void load(const Team<Exec>& team, const Params& params, const Region& region) const {
    const Index bottom = region.top + (region.fold > 0 ? 1 : region.height);
    const Index right = region.left + region.width + (rows - 1) * region.fold;
    if (cols > 1 && (region.plane_offset | region.top | region.left) >= 0 && bottom <= params.in.extent[1] &&
        right <= params.in.extent[2]) {
      const Index row_step = region.fold > 0 ? region.fold * params.in.stride[2] : params.in.stride[1];
      In* const corner =
          params.in.data + region.plane_offset + region.top * params.in.stride[1] + region.left * params.in.stride[2];
      load_columns(team, params, region, [&](int row, int col, int step) {
        return [first = corner + row * row_step + col * params.in.stride[2], stride = step * row_step](int i) {
          return Source{first + i * stride, true};
        };
      });
    } else if (cols > 1 && region.fold == 0) {
      if (team.rank() < most_rows) {
        const Index offset = params.offset(1, region.top + team.rank());
        row_offsets[team.rank()] = (offset | region.plane_offset) < 0 ? filled : offset + region.plane_offset;
      }
      team.barrier();
      const Index own_offset = params.offset(2, region.left + team.rank());
      const Index side_offset = params.offset(2, region.left + cols + team.rank() % block);
      load_columns(team, params, region, [&](int row, int col, int step) {
        return [&params, first = row_offsets + row, step, offset = col < cols ? own_offset : side_offset](int i) {
          return Source{params.in.data + (first[i * step] + offset), (first[i * step] | offset) >= 0};
        };
      });
    } else {
      COBBLE_KEEP_ROLLED
      for (int cell = team.rank(); cell < region.height * pitch; cell += cols)
        cells[cell] =
            params.value(region.plane_offset, params.offset(1, region.top + (region.fold > 0 ? 0 : cell / pitch)),
                         params.offset(2, region.left + cell / pitch * region.fold + cell % pitch));
    }
  }

  /// Each thread copies its own column, and a share of those past the last thread's. `column(row, col, step)` gives the
  /// sources of every `step`-th cell from there down.
  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION void load_columns(const Team<Exec>& team, const Params& params, const Region& region,
                                                Column column) const {
    constexpr int side_step = larger(cols / block, 1);
    constexpr int rows_below = 4; // At once. More would cost the registers of a resident team.
    const auto rank = static_cast<unsigned>(team.rank());
    const auto own = static_cast<int>(rank % cols);
    const auto side_row = static_cast<int>(rank / block);
    const auto side_col = static_cast<int>(cols + rank % block);
    const int side_rows = side_col < region.width ? (region.height - side_row + side_step - 1) / side_step : 0;
    const auto start_below = [&](int row) {
      return Copies::template start<rows_below, pitch>(cells + row * pitch + own, region.height - row, params.fill,
                                                       column(row, own, 1));
    };
    const auto end_own = Copies::template start<rows, pitch>(cells + own, rows, params.fill, column(0, own, 1));
    const auto end_below = start_below(rows);
    const auto end_side = Copies::template start<most_rows / side_step, side_step * pitch>(
        cells + side_row * pitch + side_col, side_rows, params.fill, column(side_row, side_col, side_step));
    end_own();
    end_below();
    end_side();
    COBBLE_KEEP_ROLLED
    for (int row = rows + rows_below; row < region.height; row += rows_below) start_below(row)();
  }

  Index* row_offsets;
  T* cells;
};

} // namespace cobble::detail
