#pragma once

#include <cobble/graph/storage/names.hpp>
#include <cobble/view/compat.hpp>

namespace cobble::graph {

/// One subgraph, for as long as the function that was given it runs.
class Match {
public:
  /// The search knows vertices by rank, and its lanes share all but the last to be matched.
  KOKKOS_FUNCTION Match(const Vertex* original, const Vertex* shared, int size, int last, Vertex last_match)
      : original_(original), shared_(shared), size_(size), last_(last), last_match_(last_match) {}

  [[nodiscard]] KOKKOS_FUNCTION int size() const { return size_; }

  /// The graph's vertex that matches the pattern's vertex i.
  KOKKOS_FORCEINLINE_FUNCTION Vertex operator[](int i) const { return original_[rank_of_match(*this, i)]; }

  /// For Cobble's own calls.
  KOKKOS_FORCEINLINE_FUNCTION friend Vertex rank_of_match(const Match& match, int i) {
    return i == match.last_ ? match.last_match_ : match.shared_[i];
  }

private:
  const Vertex* original_;
  const Vertex* shared_;
  int size_;
  int last_;
  Vertex last_match_;
};

} // namespace cobble::graph
