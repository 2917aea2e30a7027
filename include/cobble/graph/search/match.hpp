#pragma once

#include <cobble/graph/names.hpp>
#include <cobble/view/compat.hpp>

namespace cobble::graph {

/// One subgraph, for as long as the function that was given it runs.
class Match {
public:
  /// Lanes share all vertices but the last to be matched.
  KOKKOS_FUNCTION Match(const Vertex* shared, int size, int last, Vertex last_match)
      : shared_(shared), size_(size), last_(last), last_match_(last_match) {}

  [[nodiscard]] KOKKOS_FUNCTION int size() const { return size_; }

  /// The graph's vertex that matches the pattern's vertex i.
  KOKKOS_FORCEINLINE_FUNCTION Vertex operator[](int i) const { return i == last_ ? last_match_ : shared_[i]; }

private:
  const Vertex* shared_;
  int size_;
  int last_;
  Vertex last_match_;
};

} // namespace cobble::graph
