#pragma once

// The ways in which one set or sequence of rows could be found more than once.

#include <cobble/graph/plan/symmetry.hpp>
#include <cobble/graph/temporal/program.hpp>

namespace cobble::graph::detail {

class RowSymmetries {
public:
  static constexpr std::size_t most = 50'000;

  /// No automorphism moves the `pinned` edges and vertices, whose conditions tell them apart.
  RowSymmetries(const char* call, const Pattern& pattern, bool any_order, EdgeSet pinned_edges,
                VertexSet pinned_vertices)
      : call_(call), pattern_(pattern), edges_(pattern.edges()), any_order_(any_order), pinned_edges_(pinned_edges),
        pinned_vertices_(pinned_vertices) {
    SmallConstraints multiplicities(pattern.size());
    for (const PatternEdge& edge : edges_) {
      ++multiplicities.links[edge.from][edge.to];
      ++multiplicities.links[edge.to][edge.from];
    }
    for (const Permutation& image : Symmetries(multiplicities).all()) {
      RowPermutation way{image, {}};
      if (labels_can_agree(image)) complete(way, 0, 0);
    }
  }

  std::vector<RowPermutation> automorphisms; ///< They turn any match into a match.
  std::vector<RowPermutation> rivals;        ///< They may, depending on the rows.

private:
  [[nodiscard]] bool labels_can_agree(const Permutation& image) const {
    for (int v = 0; v < pattern_.size(); ++v)
      if (const int a = pattern_.label(v), b = pattern_.label(image[v]); a != b && a != any_label && b != any_label)
        return false;
    return true;
  }

  // NOLINTNEXTLINE(misc-no-recursion): at most sixteen deep.
  void complete(RowPermutation& way, std::size_t next, EdgeSet used) {
    if (next == edges_.size()) {
      (is_automorphism(way) ? automorphisms : rivals).push_back(way);
      if (automorphisms.size() + rivals.size() > most)
        fail(call_, "in any order, the pattern ", pattern_.as_written(), " fits the same rows in more than ", most,
             " ways");
      return;
    }
    const int from = way.vertex[edges_[next].from];
    const int to = way.vertex[edges_[next].to];
    for (std::size_t e = 0; e < edges_.size(); ++e) {
      const PatternEdge& other = edges_[e];
      const bool fits = (other.from == from && other.to == to) ||
                        (other.from == to && other.to == from && !(other.is_arc && edges_[next].is_arc));
      if (!fits || has(used, static_cast<int>(e)) || (!any_order_ && e != next)) continue;
      way.edge[next] = static_cast<std::uint8_t>(e);
      complete(way, next + 1, used | 1U << e);
    }
  }

  [[nodiscard]] bool is_automorphism(const RowPermutation& way) const {
    for (int v = 0; v < pattern_.size(); ++v)
      if (pattern_.label(v) != pattern_.label(way.vertex[v]) || (has(pinned_vertices_, v) && way.vertex[v] != v))
        return false;
    for (std::size_t e = 0; e < edges_.size(); ++e)
      if (edges_[e].is_arc != edges_[way.edge[e]].is_arc ||
          (has(pinned_edges_, static_cast<int>(e)) && way.edge[e] != e))
        return false;
    return true;
  }

  const char* call_;
  const Pattern& pattern_;
  const std::vector<PatternEdge>& edges_;
  bool any_order_;
  EdgeSet pinned_edges_;
  VertexSet pinned_vertices_;
};

} // namespace cobble::graph::detail
