#pragma once

// A loop over tiles in which the next ones load while the present ones are used.

#include <cobble/team/transfer.hpp>

namespace cobble {

/// Two tiles that take turns to hold a matrix's blocks at `origin`, `origin + step`, and so on; zero
/// outside the matrix. A team of exactly Threads keeps the coming block in registers while it computes,
/// which hides the loads' latency. Any other team loads it straight into the idle tile.
template <AnyTile Tile, int Threads = 0> class Feed {
  using T = typename Tile::value_type;
  static constexpr int elements = Tile::rows * Tile::cols;
  static constexpr bool prefetches = Threads > 1;
  static constexpr int share = prefetches ? elements / Threads : 1;
  static constexpr int slot_elements = static_cast<int>(Tile::bytes / detail::bytes_of<T>);
  static_assert(!prefetches || (Threads % Tile::rows == 0 && Threads % Tile::cols == 0 && share * Threads == elements),
                "cobble::Feed: Threads must divide the tile's size and be a multiple of both its extents");

public:
  static constexpr Index bytes = scratch_bytes<T>(2 * Index{slot_elements});

  /// All threads construct the same feeds in the same order. It does not synchronise.
  template <AnyTeam Team, class M>
  KOKKOS_FUNCTION Feed(const Team& team, const M& matrix, Origin origin, Origin step)
      : slots_(team.template scratch<T>(2 * Index{slot_elements})), matrix_(detail::as_input(matrix)), next_(origin),
        step_(step) {
    static_assert(detail::is_matrix<M>, "cobble::Feed: the source must be a view of rank 2");
    if (detail::is_row_major(matrix_)) {
      mine_ = {team.rank() / Tile::cols, team.rank() % Tile::cols, Threads / Tile::cols, 0};
    } else {
      mine_ = {team.rank() % Tile::rows, team.rank() / Tile::rows, 0, Threads / Tile::rows};
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Tile tile(int slot) const { return Tile(slots_ + slot * slot_elements); }

  /// Starts to bring the next block to `slot`.
  template <AnyTeam Team> KOKKOS_FORCEINLINE_FUNCTION void fetch(const Team& team, int slot) {
    if (prefetches && team.size() == Threads) {
      const detail::Inside has_row(next_.row, matrix_.extent[0], Tile::rows);
      const detail::Inside has_col(next_.col, matrix_.extent[1], Tile::cols);
      const Index first = (next_.row + mine_.row) * matrix_.stride[0] + (next_.col + mine_.col) * matrix_.stride[1];
      const Index stride = mine_.row_step * matrix_.stride[0] + mine_.col_step * matrix_.stride[1];
      COBBLE_UNROLL
      for (int i = 0; i < share; ++i)
        coming_[i] = has_row(mine_.row + i * mine_.row_step) && has_col(mine_.col + i * mine_.col_step)
                         ? matrix_.data[first + i * stride]
                         : T{};
    } else {
      load(team, matrix_, next_, tile(slot));
    }
    next_ = {next_.row + step_.row, next_.col + step_.col};
  }

  /// Completes this thread's part of the fetch.
  template <AnyTeam Team> KOKKOS_FORCEINLINE_FUNCTION void commit(const Team& team, int slot) const {
    if (!prefetches || team.size() != Threads) return;
    COBBLE_UNROLL
    for (int i = 0; i < share; ++i)
      tile(slot)(mine_.row + i * mine_.row_step, mine_.col + i * mine_.col_step) = coming_[i];
  }

private:
  /// This thread's first element of a tile, and the step to its next.
  struct Share {
    int row, col, row_step, col_step;
  };

  T* slots_;
  detail::Matrix<const T> matrix_;
  Origin next_;
  Origin step_;
  Share mine_{};
  T coming_[share] = {};
};

/// Calls `compute(phase, tiles...)` for each of `phases` phases, with one filled tile from each feed.
/// All threads call it. It has one barrier a phase, and ends with one.
template <AnyTeam Team, class Compute, class... Feeds>
KOKKOS_FORCEINLINE_FUNCTION void for_each_phase(const Team& team, Index phases, Compute compute, Feeds&... feeds) {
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
