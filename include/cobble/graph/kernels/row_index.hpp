#pragma once

#include <cobble/graph/storage/degree_ordered.hpp>

namespace cobble::graph::detail {

/// Finds vertices in one row of higher neighbours. Nearly all that are looked up have high ranks, so a bitmap in
/// scratch covers the highest, and the row itself is searched for the rest.
template <class Exec> class RowIndex {
public:
  /// Up to 32 KB, or the whole graph on the host.
  static int words_for(const Exec& exec, Vertex vertices) {
    const Index most = smaller<Index>(Traits<Exec>::device(exec).scratch_per_team / 32, 4096);
    return CpuSpace<Exec> || vertices / 32 < most ? vertices / 32 + 1 : static_cast<int>(most);
  }
  static Index bytes(int words) { return 2 * scratch_bytes<int>(words); }

  /// All threads construct it, and must synchronise before they fill it.
  KOKKOS_FORCEINLINE_FUNCTION RowIndex(const Team<Exec>& team, Vertex vertices, int words)
      : members_(team.template scratch<std::uint32_t>(words)), first_(team.template scratch<int>(words)),
        base_(static_cast<Vertex>(larger<Index>(vertices - Index{32} * words, 0))) {
    for (int i = team.rank(); i < words; i += team.size()) members_[i] = 0;
  }

  /// All threads call it on an empty index. It synchronises.
  KOKKOS_FORCEINLINE_FUNCTION void fill(const Team<Exec>& team, Set row) {
    row_ = row;
    for (int i = team.rank(); i < row.size; i += team.size()) {
      const int bit = row.data[i] - base_;
      if (bit < 0) continue;
      team.fetch_add(&members_[bit / 32], std::uint32_t{1} << bit % 32);
      if (i == 0 || row.data[i - 1] - base_ < bit - bit % 32) first_[bit / 32] = i;
    }
    team.barrier();
  }

  /// All threads call it. It synchronises first, and they must do so again before they fill it.
  KOKKOS_FORCEINLINE_FUNCTION void clear(const Team<Exec>& team) const {
    team.barrier();
    for (int i = team.rank(); i < row_.size; i += team.size())
      if (row_.data[i] >= base_) members_[(row_.data[i] - base_) / 32] = 0;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool contains(Vertex vertex) const {
    if (GpuSpace<Exec> && vertex < base_) return row_.contains(vertex);
    const auto bit = static_cast<unsigned>(vertex - base_);
    return (members_[bit / 32] >> bit % 32 & 1U) != 0;
  }

  /// -1 for a vertex that is not in the row.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int position(Vertex vertex) const {
    if (GpuSpace<Exec> && vertex < base_) return row_.position(vertex);
    const auto bit = static_cast<unsigned>(vertex - base_);
    const std::uint32_t word = members_[bit / 32];
    if ((word >> bit % 32 & 1U) == 0) return -1;
    return first_[bit / 32] + count_bits(word & ((1U << bit % 32) - 1));
  }

private:
  std::uint32_t* members_;
  int* first_; ///< For each word, the position of its lowest member.
  Vertex base_;
  Set row_;
};

} // namespace cobble::graph::detail
