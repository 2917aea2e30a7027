#pragma once

#include <cobble/graph/kernels/scan.hpp>

namespace cobble::graph::detail {

/// The size of a team that keeps a table. A Wide one has a unit to itself, and so all of its scratch.
template <class Exec, bool Wide> struct WedgeTeam {
  using Scan = ListScan<8, Wide ? 8 : 4>;
  static constexpr int threads = team_threads<Exec, (Wide ? widest_team<Exec> : 512)>;
  static constexpr int teams_per_unit = Wide ? 1 : 3;
  static constexpr Index most_scratch = Wide ? 1 << 20 : 72 << 10;
};

/// A team's count, for each vertex, of the wedges that end there. Most end at the highest vertices that they may, whose
/// counters are in scratch; the others are in device memory. No more wedges end at a vertex than it has neighbours, so
/// if Packs, those of low degree get one byte of scratch each.
template <class Exec, bool Packs> class WedgeTable {
public:
  static Index bytes(int words) { return scratch_bytes<unsigned>(words + 1); }

  /// `memory` has two zeros for each vertex. All threads construct it, and must then synchronise.
  KOKKOS_FORCEINLINE_FUNCTION WedgeTable(const Team<Exec>& team, int words, unsigned* memory,
                                         const DegreeOrderedRows& rows)
      : team_(team), near_(team.template scratch<unsigned>(words + 1)), far_(memory),
        reached_(reinterpret_cast<Vertex*>(memory + rows.vertices)), words_(words),
        first_large_(Packs ? rows.with_degree_below(byte_values) : 0) {
    for (int i = team.rank(); i <= words; i += team.size()) near_[i] = 0;
  }

  /// For wedges that end below `limit`. The table must be empty. If `crowded`, the counters in scratch are cleared by
  /// a sweep, and so are left out of the list of ends.
  KOKKOS_FORCEINLINE_FUNCTION void start(Vertex limit, bool crowded = false) {
    const Vertex top = GpuSpace<Exec> ? limit : words_;
    first_wide_ = clamped(first_large_, top - words_, top);
    origin_ = words_ - (top - first_wide_);
    first_near_ = static_cast<Vertex>(larger<Index>(first_wide_ - Index{Packs ? 4 : 0} * origin_, 0));
    crowded_ = crowded;
  }

  /// Returns how many there were before.
  KOKKOS_FORCEINLINE_FUNCTION unsigned add(Vertex end, unsigned amount = 1) const {
    const Place place = place_of(end);
    const unsigned before = is_near(end) ? place.count_in(team_.fetch_add(near_ + place.word, amount << place.shift))
                                         : Kokkos::atomic_fetch_add(far_ + end, amount);
    if (before == 0 && !(crowded_ && is_near(end))) reached_[team_.fetch_add(near_ + words_, 1U)] = end;
    return before;
  }

  KOKKOS_FORCEINLINE_FUNCTION unsigned operator[](Vertex end) const {
    const Place place = place_of(end);
    return is_near(end) ? place.count_in(near_[place.word]) : far_[end];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int ends() const { return static_cast<int>(near_[words_]); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Vertex end(int i) const { return reached_[i]; }

  /// All threads call it. It synchronises first, and they must do so again before they add.
  KOKKOS_FORCEINLINE_FUNCTION void clear() const {
    team_.barrier();
    for (int i = team_.rank(); i < ends(); i += team_.size())
      (is_near(end(i)) ? near_[place_of(end(i)).word] : far_[end(i)]) = 0;
    if (crowded_)
      for (int i = place_of(first_near_).word + team_.rank(); i < words_; i += team_.size()) near_[i] = 0;
    team_.barrier();
    if (team_.rank() == 0) near_[words_] = 0;
  }

private:
  static constexpr int byte_values = 256;

  struct Place {
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION unsigned count_in(unsigned bits) const { return bits >> shift & mask; }

    int word;
    int shift;
    unsigned mask;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_near(Vertex end) const {
    return CpuSpace<Exec> || end >= first_near_;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Place place_of(Vertex end) const {
    const int past = end - first_wide_;
    if (!Packs || past >= 0) return {origin_ + past, 0, ~0U};
    // The bytes lie before the origin, so `past` is negative, and the shift rounds it down.
    return {origin_ + (past >> 2), 8 * (past & 3), byte_values - 1};
  }

  const Team<Exec>& team_;
  unsigned* near_; ///< The bytes, the whole words, and then the number of ends.
  unsigned* far_;
  Vertex* reached_;
  int words_;
  Vertex first_large_; ///< The lowest vertex whose count may not fit a byte.
  Vertex first_wide_ = 0;
  Vertex first_near_ = 0;
  int origin_ = 0; ///< The word of `first_wide_`.
  bool crowded_ = false;
};

} // namespace cobble::graph::detail
