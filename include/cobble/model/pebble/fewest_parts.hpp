#pragma once

// P(S), the fewest parts of any S-partition, and the bound that it gives. Both try every set of vertices.

#include <cobble/model/pebble/game.hpp>

#include <bit>

namespace cobble::model {

/// The largest DAG that `fewest_parts` takes.
inline constexpr std::size_t most_partitioned_vertices = 16;

} // namespace cobble::model

namespace cobble::detail {

/// What a partition asks of each set of a small DAG's vertices, which is an index of one bit for each.
struct VertexSets {
  VertexSets(const model::Dag& dag, Index s) : operands(std::size_t{1} << dag.size()), dominated(operands.size()) {
    for (std::size_t set = 1; set < operands.size(); ++set) {
      operands[set] = operands[set & (set - 1)];
      for (const auto operand : dag.operands(static_cast<std::size_t>(std::countr_zero(set))))
        operands[set] |= std::size_t{1} << operand;
    }
    for (std::size_t dominator = 0; dominator < operands.size(); ++dominator) {
      if (std::popcount(dominator) > s) continue;
      std::size_t behind = dominator;
      for (std::size_t bit = 1; bit < operands.size(); bit *= 2)
        if (operands[bit] != 0 && (operands[bit] & ~behind) == 0) behind |= bit;
      dominated[behind] = true;
    }
    for (std::size_t set = operands.size(); set-- > 0;)
      for (std::size_t bit = 1; bit <= set && dominated[set]; bit *= 2) dominated[set & ~bit] = true;
  }

  std::vector<std::size_t> operands;
  std::vector<bool> dominated; ///< By at most S vertices.
};

} // namespace cobble::detail

namespace cobble::model {

/// Hong and Kung's P(S): the fewest parts of any S-partition.
inline Index fewest_parts(const Dag& dag, Index s) {
  constexpr const char* call = "model::fewest_parts";
  if (dag.size() > most_partitioned_vertices)
    detail::fail(call, "it takes at most ", most_partitioned_vertices, " vertices, but the DAG has ", dag.size());
  if (s < 1) detail::fail(call, "S must be at least 1, but is ", s);
  const detail::VertexSets sets(dag, s);
  std::size_t all = 0;
  for (Dag::Vertex vertex = 0; vertex < dag.size(); ++vertex) all |= dag.is_idle(vertex) ? 0 : std::size_t{1} << vertex;

  // Parts with no cycle have an order in which the first few always hold their own operands.
  std::vector<Index> parts(all + 1, static_cast<Index>(dag.size()));
  parts[0] = 0;
  for (std::size_t done = 0; done < all; ++done) {
    if ((done & ~all) != 0 || (sets.operands[done] & ~done) != 0) continue;
    for (std::size_t part = all & ~done; part != 0; part = (part - 1) & all & ~done)
      if (sets.dominated[part] && std::popcount(part & ~sets.operands[part]) <= s)
        parts[done | part] = std::min(parts[done | part], parts[done] + 1);
  }
  return parts[all];
}

/// Hong and Kung's Q >= S (P(2S) - 1). The parts of one game's partition are not P(2S), and bound only that game.
inline Index partition_bound(const Dag& dag, Index red_pebbles) {
  detail::check_red_pebbles("model::partition_bound", dag, red_pebbles);
  const Index enough = std::min<Index>(red_pebbles, most_partitioned_vertices);
  return red_pebbles * std::max<Index>(fewest_parts(dag, 2 * enough) - 1, 0);
}

} // namespace cobble::model
