#pragma once

#include <cobble/graph/search/prepare.hpp>
#include <cobble/view/tuple.hpp>

namespace cobble::graph {

namespace detail {

template <class F> struct VisitSink {
  static constexpr bool pauses = false;
  static constexpr bool takes_batches = true;
  static constexpr int cost_of_match = 6;

  template <class Team, class Conditions>
  KOKKOS_FORCEINLINE_FUNCTION Next take(const Team& team, const Leaf<Conditions>& leaf, Tally& /*tally*/) const {
    for (int i = team.lane(); i < leaf.candidates.size; i += Team::lanes)
      if (const Vertex last = leaf.candidates.data[i]; leaf.admits(last)) f(leaf.match(last));
    team.lane_barrier();
    return Next::leaf;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void take(const Team& team, const LeafBatch<Team>& batch, Tally& /*tally*/) const {
    const Vertex* const original = batch.params.original;
    const int size = batch.params.size;
    const int last = batch.tail.vertex;
    KnownVertices known{{}, batch.loop.vertex, original[larger(batch.vertex, 0)], 0};
    COBBLE_UNROLL
    for (int v = 0; v < KnownVertices::count; ++v)
      if (v < size && v != last && v != known.second_last) known.first[v] = original[batch.matched[v]];
    batch.for_each_run([&](Vertex member, LaneMask hits, int count) {
      const Vertex own = original[member];
      const auto bits = static_cast<std::conditional_t<(Team::lanes > 32), LaneMask, std::uint32_t>>(hits);
      const auto visit_run = [&](int last_vertex) {
        COBBLE_UNROLL_BY(4)
        for (int i = 0; i < count; ++i) {
          known.last_match = team.shuffle(own, i);
          if ((bits >> i & 1U) != 0) f(Match(original, batch.matched, size, last_vertex, known));
        }
      };
      // Where it knows which vertex changes, the compiler takes the others out of the loop.
      constexpr int cases = Team::lanes > 1 ? KnownVertices::count : 0;
      cobble::detail::for_each_constant<cases>([&]<int Last>() {
        if (last == Last) visit_run(Last);
      });
      if (last >= cases) visit_run(last);
    });
    team.lane_barrier();
  }

  F f;
};

template <class F> void check_visitor() {
  static_assert(
      requires(const F& f, const Match& match) { f(match); },
      "cobble::graph::for_each_match: the function must take a const cobble::graph::Match&");
}

template <class Exec, class Space, class Asked, class F>
void visit_matches(const Exec& exec, const Graph<Space>& whole, const Asked& asked, const F& f,
                   const MatchOptions& options) {
  check_visitor<F>();
  const Mining call("graph::for_each_match", options);
  const auto& graph = reachable_parts<Exec>(whole);
  with_search<VisitSink<F>, ConditionsOf<Asked>>(
      call, exec, graph, question_for(call.name, graph, Query{asked}, options), Goal::visit,
      [&](const auto& search, const Program& /*program*/) { search.tally_all({f}); });
}

} // namespace detail

/// Calls `f(const Match&)` on the device once for each subgraph, in parallel and in no fixed order. It waits.
template <ExecutionSpace Exec, class Space, class F>
void for_each_match(const Exec& exec, const Graph<Space>& graph, const Pattern& pattern, const F& f,
                    const MatchOptions& options = {}) {
  detail::visit_matches(exec, graph, pattern, f, options);
}

/// The same for a query. The match is a way in which the subgraph meets the conditions.
template <ExecutionSpace Exec, class Space, std::same_as<Query> Q, class F>
void for_each_match(const Exec& exec, const Graph<Space>& graph, const Q& query, const F& f,
                    const MatchOptions& options = {}) {
  detail::visit_matches(exec, graph, query, f, options);
}

} // namespace cobble::graph
