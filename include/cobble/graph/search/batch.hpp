#pragma once

// The last loop of a search and its tail at once. Each lane takes one vertex of that loop, and all go through the
// tail's candidates together. Sets near the end are short, so this spares most of what a leaf costs.

#include <cobble/graph/search/leaf.hpp>

namespace cobble::graph::detail {

template <class Team> class LeafBatch {
public:
  /// `own` is this lane's match for the last loop, or -1. Only `source`'s members can complete it.
  KOKKOS_FORCEINLINE_FUNCTION LeafBatch(const Team& team, const SearchParams& search, const Vertex* earlier, Vertex own,
                                        Set source)
      : params(search), loop(search.levels[search.loops() - 1]), tail(search.levels[search.loops()]), matched(earlier),
        vertex(own), team_(team), source_(source), place_(source.count_below(own)),
        end_(own < 0                        ? 0
             : has(tail.below, loop.vertex) ? place_
                                            : source.size) {}

  /// Calls `f(member, hits, count)` on all lanes for each run of `count` candidates. Lane i has the `member` for which
  /// bit i stands, and each lane's `hits` are those that complete its match.
  template <class F> KOKKOS_FORCEINLINE_FUNCTION void for_each_run(F f) const {
    const Links links = loop.first_step < loop.end_step ? params.steps[loop.first_step].links : any_link;
    const VertexSet differs = tail.differs & ~(1U << loop.vertex);
    const int end = lane_reduce(team_, end_, Max{});
    const int own_place = place_ < source_.size && source_.data[place_] == vertex ? place_ : -1;
    COBBLE_KEEP_ROLLED
    for (int first = 0; first < end; first += Team::lanes) {
      const int count = smaller(end - first, Team::lanes);
      const Vertex member = source_.data[first + smaller(team_.lane(), count - 1)];
      LaneMask hits = team_.ballot(!is_taken(member, matched, differs)) & lanes_below(end_ - first) &
                      ~(lanes_below(own_place + 1 - first) & ~lanes_below(own_place - first));
      if (params.oriented) hits &= ~lanes_below(place_ - first);
      if (links != any_link) hits = linked(member, hits, count, links);
      f(member, hits, count);
    }
  }

  const SearchParams& params;
  const Level& loop;
  const Level& tail;
  const Vertex* matched;
  Vertex vertex;

private:
  KOKKOS_FORCEINLINE_FUNCTION static LaneMask lanes_below(int lane) {
    return lane <= 0 ? 0 : ~LaneMask{0} >> (64 - smaller(lane, Team::lanes));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION LaneMask linked(Vertex member, LaneMask tried, int count,
                                                            Links links) const {
    const DegreeOrderedRows& graph = params.graph;
    LaneMask adjacent = 0;
    if (team_.ballot(member < graph.top.first || (tried != 0 && vertex < graph.top.first)) == 0) {
      const Vertex own = larger(vertex, graph.top.first);
      COBBLE_UNROLL_BY(4)
      for (int i = 0; i < count; ++i) adjacent |= LaneMask{graph.top.joins(team_.shuffle(member, i), own)} << i;
    } else {
      for (int i = 0; i < count; ++i)
        if (const Vertex other = team_.shuffle(member, i); (tried >> i & 1U) != 0)
          adjacent |= LaneMask{graph.adjacent(other, vertex)} << i;
    }
    LaneMask hits = tried & (links == unjoined ? ~adjacent : adjacent);
    for (int i = 0; i < count && links != joined && links != unjoined; ++i)
      if (const Vertex other = team_.shuffle(member, i);
          (hits >> i & 1U) != 0 && !has(links, params.link(graph.entry_between(vertex, other))))
        hits &= ~(LaneMask{1} << i);
    return hits;
  }

  const Team& team_;
  Set source_;
  int place_; ///< Of this lane's vertex in the source, if it were there.
  int end_;
};

} // namespace cobble::graph::detail
