#pragma once

// Candidate filtering for large patterns, in the manner of DAF and CFL. A vertex of the graph stays a candidate for one
// of the pattern while it has the label, and enough neighbours that are candidates for that one's.

#include <cobble/graph/plan/constraints.hpp>
#include <cobble/graph/storage/degree_ordered.hpp>

namespace cobble::graph::detail {

/// Each vertex's candidacies are a VertexSet. A pass reads only those of the last, since processes that share a search
/// must all get the same.
struct NarrowCandidates {
  KOKKOS_FUNCTION void operator()(Index v) const {
    narrowed[v] = fits == nullptr ? by_label(static_cast<Vertex>(v)) : by_neighbours(v, fits[v]);
  }

  [[nodiscard]] KOKKOS_FUNCTION VertexSet by_label(Vertex v) const {
    const Label own = labels != nullptr ? labels[original[v]] : any_label;
    VertexSet found = with_label[static_cast<unsigned>(own) % buckets];
    for (VertexSet left = found; left != 0; left &= left - 1)
      if (const int u = lowest_bit(left);
          (label[u] != own && label[u] != any_label) || count_bits(neighbours[u]) > rows.degree(v))
        found &= ~(1U << u);
    return found;
  }

  [[nodiscard]] KOKKOS_FUNCTION VertexSet by_neighbours(Index v, VertexSet own) const {
    for (VertexSet left = own; left != 0; left &= left - 1) {
      const int u = lowest_bit(left);
      VertexSet missing = neighbours[u];
      int too_few = count_bits(missing);
      for (Index entry = rows.offsets[v + 1]; entry-- > rows.offsets[v] && (missing != 0 || too_few > 0);) {
        const VertexSet met =
            fits[rows.columns[entry]] & linked_by[links != nullptr ? links[entry] - 1 : both_arcs - 1][u];
        missing &= ~met;
        too_few -= met != 0 ? 1 : 0;
      }
      if (missing != 0 || too_few > 0) own &= ~(1U << u);
    }
    return own;
  }

  static constexpr unsigned buckets = 256;

  Adjacency rows;
  const Vertex* original;
  const Link* links;
  const Label* labels;
  const VertexSet* fits = nullptr; ///< Null in the first pass.
  VertexSet* narrowed = nullptr;
  PerVertex<Label> label = {};
  PerVertex<VertexSet> neighbours = {};
  PerVertex<VertexSet> linked_by[both_arcs] = {}; ///< The neighbours that a Link, less 1, can lead to.
  VertexSet with_label[buckets] = {};             ///< Those that may have a label in the bucket.
};

struct CountCandidates {
  KOKKOS_FUNCTION void operator()(Index sample) const {
    for (VertexSet left = fits[sample * stride]; left != 0; left &= left - 1)
      Kokkos::atomic_add(counts + lowest_bit(left), 1);
  }

  const VertexSet* fits;
  Index stride;
  int* counts;
};

struct IsCandidate {
  KOKKOS_FUNCTION bool operator()(Vertex v) const { return has(fits[v], vertex); }

  const VertexSet* fits;
  int vertex;
};

template <class Exec> class Candidates {
public:
  template <class Space>
  Candidates(const Exec& exec, const GraphParts<Space>& graph, const PatternConstraints& pattern)
      : vertices_(graph.neighbours.vertices()), fits_(exec, 2 * vertices_) {
    const DegreeOrderedGraph<Space>& ordered = degree_ordered(exec, graph);
    NarrowCandidates narrow{ordered.neighbours.adjacency(), ordered.original.data(),
                            graph.directed ? ordered.links.data() : nullptr,
                            pattern.has_labels() ? graph.labels.data() : nullptr};
    narrow.label = pattern.label;
    narrow.neighbours = pattern.neighbours();
    for (int u = 0; u < pattern.size; ++u) {
      for (const int other : Members{narrow.neighbours[u]})
        for (int link = arc_out; link <= both_arcs; ++link)
          narrow.linked_by[link - 1][u] |= has(pattern.links[u][other], link) ? 1U << other : 0;
      if (pattern.label[u] != any_label) {
        narrow.with_label[static_cast<unsigned>(pattern.label[u]) % NarrowCandidates::buckets] |= 1U << u;
      } else {
        for (VertexSet& bucket : narrow.with_label) bucket |= 1U << u;
      }
    }
    for (int pass = 0; pass <= refinements; ++pass) {
      narrow.fits = std::exchange(narrow.narrowed, fits_.data() + (refinements - pass) % 2 * vertices_);
      for_each_item(exec, "cobble::graph::narrow_candidates", vertices_, narrow);
    }
  }

  /// For each rank, the pattern's vertices that it may match.
  [[nodiscard]] const VertexSet* fits() const { return fits_.data(); }

  /// How many each vertex of the pattern has, in a sample of a large graph.
  [[nodiscard]] PerVertex<double> counts(const Exec& exec) const {
    const Workspace<PerVertex<int>, Exec> on_device(exec, 1);
    Traits<Exec>::Runtime::zero(exec, on_device.data(), sizeof(PerVertex<int>));
    const Index stride = vertices_ / (1 << 16) + 1;
    for_each_item(exec, "cobble::graph::count_candidates", vertices_ / stride,
                  CountCandidates{fits(), stride, reinterpret_cast<int*>(on_device.data())});
    const PerVertex<int> found = value_at(exec, on_device.data());
    PerVertex<double> result;
    std::copy_n(found.of, most_levels, result.of);
    return result;
  }

  [[nodiscard]] Array<Vertex, Exec> of(const Exec& exec, int vertex) const {
    return numbers_kept<Vertex>(exec, vertices_, IsCandidate{fits(), vertex});
  }

private:
  static constexpr int refinements = 3;

  Index vertices_;
  Workspace<VertexSet, Exec> fits_;
};

} // namespace cobble::graph::detail
