#pragma once

// Counts shapes in one graph, and keeps for the length of a call what several of them need.

#include <cobble/graph/formula/evaluate.hpp>
#include <cobble/graph/formula/method.hpp>
#include <cobble/graph/kernels/cliques.hpp>
#include <cobble/graph/kernels/wedges.hpp>
#include <cobble/graph/search/count.hpp>

namespace cobble::graph::detail {

template <class Exec, class Space> class ShapeCounter {
  using Kind = Method::Kind;
  using OnEntries = std::optional<Workspace<std::uint64_t, Exec>>;

public:
  ShapeCounter(const Exec& exec, const GraphParts<Space>& graph)
      : exec_(exec), graph_(graph), ordered_(degree_ordered(exec, graph)) {}

  /// The subgraphs of a canonical shape, not induced.
  Count count(const Mining& call, const Shape& shape) { // NOLINT(misc-no-recursion): each level has fewer vertices.
    if (const auto known = counts_.find(shape); known != counts_.end()) return known->second;
    const Method method = method_for(shape);
    if (method.kind != Kind::folds) return counts_[shape] = directly(call, shape, method.kind);
    const auto parts = static_cast<Index>(method.merged.size()) + 1;
    const Tally found = by_folds(call.part(0, parts), method.folding);
    if (found.overflowed != 0) {
      Mining searching = call;
      searching.why_search = "the formula's terms do not fit in 128 bits, though the count may";
      return counts_[shape] = count_by_search(searching, exec_, graph_, shape.pattern(), false);
    }
    Count maps = found.count(call.name);
    Index part = 0;
    for (const auto& [merged, ways] : method.merged) {
      Mining correction = call.part(++part, parts);
      correction.report = nullptr;
      maps -= count(correction, merged) * symmetries(merged) * ways;
    }
    return counts_[shape] = maps / static_cast<std::uint32_t>(symmetries(shape));
  }

private:
  Count directly(const Mining& call, const Shape& shape, Kind kind) {
    if (kind == Kind::clique) return count_cliques_of(call, exec_, graph_, shape.size).count(call.name);
    if (kind == Kind::squares) return count_cycles<Cycles::squares>(call, exec_, ordered_).count(call.name);
    if (kind == Kind::search) return count_by_search(call, exec_, graph_, shape.pattern(), false);
    const Count tails = count_triangles<Triangles::high_tails>(call.part(0, 2), exec_, ordered_).count(call.name);
    return count_cycles<Cycles::pentagon_walks>(call.part(1, 2), exec_, ordered_).count(call.name) - tails;
  }

  Tally by_folds(const Mining& call, const Folding& folding) {
    const auto needs = [&](int Fold::* power) {
      return std::any_of(folding.folds.begin(), folding.folds.end(), [&](const Fold& fold) { return fold.*power > 0; });
    };
    EdgeWeights weights;
    if (needs(&Fold::triangles))
      weights.triangles = on_edges(call, triangles_, "triangle", [&](std::uint64_t* shares) {
        return count_triangles<Triangles::on_edges>(call.part(0, 2), exec_, ordered_, shares);
      });
    if (needs(&Fold::squares))
      weights.squares = on_edges(call, squares_, "4-cycle", [&](std::uint64_t* shares) {
        return count_cycles<Cycles::squares_on_edges>(call.part(1, 2), exec_, ordered_, shares);
      });
    return evaluate(call, exec_, ordered_.rows(), folding, weights);
  }

  /// `find(shares)` also returns the piece's own count.
  template <class Find>
  const std::uint64_t* on_edges(const Mining& call, OnEntries& kept, const char* piece, Find find) {
    if (kept) return kept->data();
    const Index entries = ordered_.neighbours.entries();
    std::uint64_t* const shares = kept.emplace(exec_, entries + 1).data();
    Traits<Exec>::Runtime::zero(exec_, shares, static_cast<std::size_t>(entries + 1) * sizeof(std::uint64_t));
    counts_[canonical(shape_of(Pattern::parse(piece)))] = find(shares).count(call.name);
    add_up(call, exec_, shares, entries);
    join_shares(exec_, ordered_.rows(), shares);
    return shares;
  }

  const Exec& exec_;
  const GraphParts<Space>& graph_;
  const DegreeOrderedGraph<Space>& ordered_;
  OnEntries triangles_;
  OnEntries squares_;
  std::map<Shape, Count> counts_;
};

} // namespace cobble::graph::detail
