#pragma once

// A loop over tiles in which the next ones load while the present ones are used.

#include <cobble/team/pipeline.hpp>

namespace cobble {

/// Two tiles that take turns to hold a matrix's blocks at `origin`, `origin + step`, and so on; `fill`
/// outside the matrix. A team of exactly Threads keeps the coming block in registers while it computes,
/// which hides the loads' latency. Any other team loads it straight into the idle tile. The matrix holds Source,
/// which is converted.
template <AnyTile Tile, int Threads = 0, class Source = typename Tile::value_type> class Feed {
  using T = typename Tile::value_type;
  static constexpr int elements = Tile::rows * Tile::cols;
  static constexpr bool prefetches = Threads > 1;
  static constexpr int share = prefetches ? elements / Threads : 1;
  static constexpr int slot_elements = static_cast<int>(Tile::bytes / detail::bytes_of<T>);
  static_assert(!prefetches || (Threads % Tile::rows == 0 && Threads % Tile::cols == 0 && share * Threads == elements),
                "cobble::Feed: Threads must divide the tile's size and be a multiple of both its extents");

public:
  static constexpr Index bytes = scratch_bytes<T>(2 * Index{slot_elements}); ///< The scratch that it takes.

  /// All threads construct the same feeds in the same order. It does not synchronise.
  template <AnyTeam Team, class M>
  KOKKOS_FUNCTION Feed(const Team& team, const M& matrix, Origin origin, Origin step, const Source& fill = {})
      : slots_(team.template scratch<T>(2 * Index{slot_elements})), matrix_(detail::as_input(matrix)), origin_(origin),
        step_(step), fill_(fill) {
    static_assert(detail::is_matrix<M>, "cobble::Feed: the source must be a view of rank 2");
    if (detail::is_row_major(matrix_)) {
      mine_ = {team.rank() / Tile::cols, team.rank() % Tile::cols, Threads / Tile::cols, 0};
    } else {
      mine_ = {team.rank() % Tile::rows, team.rank() / Tile::rows, 0, Threads / Tile::rows};
    }
    offset_ = distance(origin.row + mine_.row, origin.col + mine_.col);
    stride_ = distance(mine_.row_step, mine_.col_step);
    if (step.row < 0 || step.col < 0 || !detail::covers<Tile::rows, Tile::cols>(matrix_, origin)) return;
    whole_ = detail::Limits<Index>::top;
    if (step.row > 0) whole_ = (matrix_.extent[0] - Tile::rows - origin.row) / step.row + 1;
    if (step.col > 0) whole_ = detail::smaller(whole_, (matrix_.extent[1] - Tile::cols - origin.col) / step.col + 1);
  }

  /// One of the two, by 0 or 1.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tile tile(int slot) const { return Tile(slots_ + slot * slot_elements); }

  /// Starts to bring the next block to `slot`.
  template <AnyTeam Team> KOKKOS_FORCEINLINE_FUNCTION void fetch(const Team& team, int slot) {
    const Origin next{origin_.row + fetched_ * step_.row, origin_.col + fetched_ * step_.col};
    if (!prefetches || team.size() != Threads) {
      load(team, matrix_, next, tile(slot), detail::convert<T>(fill_));
    } else if (fetched_ < whole_) {
      COBBLE_UNROLL
      for (int i = 0; i < share; ++i) coming_[i] = matrix_.data[offset_ + i * stride_];
    } else {
      const detail::Inside has_row(next.row, matrix_.extent[0], Tile::rows);
      const detail::Inside has_col(next.col, matrix_.extent[1], Tile::cols);
      COBBLE_UNROLL
      for (int i = 0; i < share; ++i)
        coming_[i] = has_row(mine_.row + i * mine_.row_step) && has_col(mine_.col + i * mine_.col_step)
                         ? matrix_.data[offset_ + i * stride_]
                         : fill_;
    }
    offset_ += distance(step_.row, step_.col);
    ++fetched_;
  }

  /// Completes this thread's part of the fetch.
  template <AnyTeam Team> KOKKOS_FORCEINLINE_FUNCTION void commit(const Team& team, int slot) const {
    if (!prefetches || team.size() != Threads) return;
    COBBLE_UNROLL
    for (int i = 0; i < share; ++i)
      tile(slot)(mine_.row + i * mine_.row_step, mine_.col + i * mine_.col_step) = detail::convert<T>(coming_[i]);
  }

private:
  /// This thread's first element of a tile, and the step to its next.
  struct Share {
    int row, col, row_step, col_step;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index distance(Index rows, Index cols) const {
    return rows * matrix_.stride[0] + cols * matrix_.stride[1];
  }

  T* slots_;
  detail::Matrix<const Source> matrix_;
  Origin origin_;
  Origin step_;
  Source fill_;
  Share mine_{};
  Index offset_ = 0; ///< Of this thread's first element of the next block.
  Index stride_ = 0;
  Index fetched_ = 0;
  Index whole_ = 0; ///< How many of the first blocks need no test for the matrix's edge.
  Source coming_[share] = {};
};

/// Calls `compute(phase, tiles...)` for each of `phases` phases, with one filled tile from each feed.
/// All threads call it. It has one barrier a phase, and ends with one.
template <AnyTeam Team, class Compute, class... Feeds>
  requires(!detail::is_pipeline<std::remove_const_t<Feeds>> && ...)
KOKKOS_FORCEINLINE_FUNCTION void for_each_phase(const Team& team, Index phases, Compute compute, Feeds&... feeds) {
  static_assert(std::is_invocable_v<Compute&, Index, decltype(std::declval<Feeds&>().tile(0))...>,
                "cobble::for_each_phase: the function must take the phase, and then a tile of each feed");
  if (phases > 0) {
    (feeds.fetch(team, 0), ...);
    (feeds.commit(team, 0), ...);
  }
  team.barrier();
  for (Index phase = 0; phase < phases; ++phase) {
    const int slot = static_cast<int>(phase & 1);
    const bool more = phase + 1 < phases;
    if (more) (feeds.fetch(team, 1 - slot), ...);
    compute(phase, feeds.tile(slot)...);
    if (more) (feeds.commit(team, 1 - slot), ...);
    team.barrier();
  }
}

} // namespace cobble
