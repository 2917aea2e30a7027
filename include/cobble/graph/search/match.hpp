#pragma once

#include <cobble/backend/compiler.hpp>
#include <cobble/graph/storage/names.hpp>
#include <cobble/view/compat.hpp>

namespace cobble::graph {

namespace detail {

/// The graph's own numbers for some of a match's vertices, which a visit then need not look up.
struct KnownVertices {
  static constexpr int count = 6;
  Vertex first[count];
  int second_last;
  Vertex second_last_match;
  Vertex last_match;
};

/// What the search of a Multigraph has matched. It knows rows by their rank in time.
struct MatchedRows {
  const RowId* of_rank;
  const RowId* ranks;
  unsigned edges;
  unsigned vertices;
  int newest;
};

} // namespace detail

/// One match, or the part of one that is found so far, for as long as the function that was given it runs.
class Match {
public:
  /// The search of a Graph knows vertices by rank, and its lanes share all but the last to be matched.
  KOKKOS_FUNCTION Match(const Vertex* original, const Vertex* shared, int size, int last, Vertex last_match)
      : original_(original), shared_(shared), size_(size), last_(last), last_match_(last_match) {}

  /// @private
  KOKKOS_FORCEINLINE_FUNCTION Match(const Vertex* original, const Vertex* shared, int size, int last,
                                    const detail::KnownVertices& known)
      : original_(original), shared_(shared), size_(size), last_(last), has_known_(true), known_(known) {}

  /// @private
  KOKKOS_FUNCTION Match(const Vertex* vertices, int size, const detail::MatchedRows& rows)
      : shared_(vertices), size_(size), rows_(rows) {}

  /// The pattern's vertices.
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return size_; }

  /// The graph's vertex that matches the pattern's vertex i.
  KOKKOS_FORCEINLINE_FUNCTION Vertex operator[](int i) const {
    if (has_known_) {
      Vertex found =
          i < detail::KnownVertices::count || i == last_ || i == known_.second_last ? 0 : original_[shared_[i]];
      // By selecting, since an index that is known only at run time would take them out of registers.
      COBBLE_UNROLL
      for (int k = 0; k < detail::KnownVertices::count; ++k) found = i == k ? known_.first[k] : found;
      return i == last_ ? known_.last_match : i == known_.second_last ? known_.second_last_match : found;
    }
    return rows_.edges != 0 ? shared_[i] : original_[rank_of_match(*this, i)];
  }

  /// The row of a Multigraph that matches the pattern's edge e, which must have one.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION RowId row(int e) const { return rows_.of_rank[rows_.ranks[e]]; }

  /// Whether the pattern's edge e is matched yet. A match in a Graph has no rows.
  [[nodiscard]] KOKKOS_FUNCTION bool has_row(int e) const { return (rows_.edges >> e & 1U) != 0; }
  /// Whether the pattern's vertex i is matched yet.
  [[nodiscard]] KOKKOS_FUNCTION bool has_vertex(int i) const {
    return rows_.edges == 0 || (rows_.vertices >> i & 1U) != 0;
  }

  /// The pattern's edge that was matched last.
  [[nodiscard]] KOKKOS_FUNCTION int newest_edge() const { return rows_.newest; }

  /// @private
  KOKKOS_FORCEINLINE_FUNCTION friend Vertex rank_of_match(const Match& match, int i) {
    return i == match.last_ ? match.last_match_ : match.shared_[i];
  }

private:
  const Vertex* original_ = nullptr;
  const Vertex* shared_;
  int size_;
  int last_ = -1;
  Vertex last_match_ = 0;
  bool has_known_ = false;
  detail::KnownVertices known_ = {};
  detail::MatchedRows rows_ = {nullptr, nullptr, 0, 0, -1};
};

} // namespace cobble::graph
