#pragma once

#include <cobble/graph/search/search.hpp>

namespace cobble::graph {

namespace detail {

template <class F> struct VisitSink {
  static constexpr bool pauses = false;

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Next take(const Team& team, const Leaf& leaf, Tally& /*tally*/) const {
    for (int i = team.lane(); i < leaf.candidates.size; i += Team::lanes)
      if (const Vertex last = leaf.candidates.data[i]; leaf.admits(last)) f(leaf.match(last));
    team.lane_barrier();
    return Next::leaf;
  }

  F f;
};

} // namespace detail

/// Calls `f(const Match&)` on the device once for each subgraph, in parallel and in no fixed order. It waits.
template <ExecutionSpace Exec, class Space, class F>
void for_each_match(const Exec& exec, const Graph<Space>& graph, const Pattern& pattern, const F& f,
                    const MatchOptions& options = {}) {
  using namespace detail;
  static_assert(
      requires(const Match& match) { f(match); },
      "cobble::graph::for_each_match: the function must take a const cobble::graph::Match&");
  with_search<VisitSink<F>>({"graph::for_each_match", options}, exec, reachable_parts<Exec>(graph), pattern,
                            options.induced, Goal::visit, [&](const auto& search) { search.run_all({f}); });
}

} // namespace cobble::graph
