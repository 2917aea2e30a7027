#pragma once

#include <cobble/graph/search/prepare.hpp>

namespace cobble::graph::detail {

struct CountSink {
  static constexpr bool pauses = false;
  static constexpr bool takes_batches = true;
  static constexpr int cost_of_match = 0;

  template <class Team, class Conditions>
  KOKKOS_FORCEINLINE_FUNCTION Next take(const Team& team, const Leaf<Conditions>& leaf, Tally& tally) const {
    Tally ways = binomial(leaf.admitted(team), leaf.level.twins);
    const SearchParams& params = leaf.params;
    for (int i = params.loops() + leaf.level.twins; i < params.size; i += params.levels[i].twins)
      ways = ways * binomial(leaf.at_level(team, i).admitted(team), params.levels[i].twins);
    if (team.lane() == 0) tally += ways;
    return Next::leaf;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void take(const Team& /*team*/, const LeafBatch<Team>& batch, Tally& tally) const {
    int admitted = 0;
    batch.for_each_run([&](Vertex /*member*/, LaneMask hits, int /*count*/) { admitted += count_bits(hits); });
    tally += binomial(admitted, batch.tail.twins);
  }
};

template <class Conditions = NoConditions, class Exec, class Space>
Count count_by_search(const Mining& call, const Exec& exec, const GraphParts<Space>& graph, const Question& question) {
  Count found;
  with_search<CountSink, Conditions>(
      call, exec, graph, question, Goal::count, [&](const auto& search, const Program& program) {
        found = (search.tally_all({}) * tally_of(program.maps_of_match)).count(call.name);
      });
  return found;
}

} // namespace cobble::graph::detail
