#pragma once

// Evens out a search whose few heavy tasks outlast the rest. Once half the lane groups are idle, the others cut
// their outermost loop into pieces, which the next launch hands out. No group ever waits for another.

#include <cobble/graph/search/params.hpp>

namespace cobble::graph::detail {

/// The candidates from `first` up to `end` at one level, after a fixed vertex at each earlier level.
struct Piece {
  KOKKOS_FUNCTION static int words(const SearchParams& params) { return 3 + params.loops(); }

  [[nodiscard]] KOKKOS_FUNCTION Vertex& level() const { return data[0]; }
  [[nodiscard]] KOKKOS_FUNCTION Vertex& first() const { return data[1]; }
  [[nodiscard]] KOKKOS_FUNCTION Vertex& end() const { return data[2]; }
  [[nodiscard]] KOKKOS_FUNCTION Vertex* path() const { return data + 3; }

  Vertex* data = nullptr;
};

struct WorkDonation {
  static constexpr int pieces_in_cut = 16;
  static constexpr int cuts_in_launch = 8; ///< For each group, which bounds the memory.

  struct Counters {
    int idle_groups;
    int pieces;
  };

  /// All lanes of a group call it.
  template <class Team> [[nodiscard]] KOKKOS_FUNCTION bool is_wanted(const Team& team) const {
    const int idle = team.lane() == 0 ? *static_cast<volatile int*>(&counters->idle_groups) : 0;
    return 2 * team.shuffle(idle, 0) >= groups;
  }

  /// All lanes of a group call it.
  template <class Team>
  KOKKOS_FUNCTION void cut(const Team& team, const SearchParams& params, const Vertex* matched, int level,
                           Set untried) const {
    const int count = smaller(untried.size, pieces_in_cut);
    const int first = team.shuffle(team.lane() == 0 ? Kokkos::atomic_fetch_add(&counters->pieces, count) : 0, 0);
    const auto start = [&](int i) { return Index{untried.size} * i / count; };
    for (int i = team.lane(); i < count; i += Team::lanes) {
      const Piece piece{made + Index{first + i} * Piece::words(params)};
      for (int earlier = 0; earlier < level; ++earlier) piece.path()[earlier] = matched[params.levels[earlier].vertex];
      piece.level() = level;
      piece.first() = untried.data[start(i)];
      piece.end() = untried.data[start(i + 1) - 1] + 1;
    }
  }

  Vertex* given = nullptr; ///< The pieces that are the tasks of this launch, unless it is the first.
  Vertex* made = nullptr;  ///< Null if the search cannot be cut.
  Counters* counters = nullptr;
  int groups = 0;
};

} // namespace cobble::graph::detail
