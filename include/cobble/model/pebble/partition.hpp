#pragma once

// Hong and Kung's S-partitions. A game of cost Q gives a 2S-partition of at most Q/S + 1 parts, so the fewest parts
// that any has bound the cost of every game.

#include <cobble/model/pebble/dominators.hpp>
#include <cobble/model/pebble/game.hpp>

#include <functional>
#include <set>

namespace cobble::model {

/// A DAG's vertices, in parts.
using Partition = std::vector<std::vector<Dag::Vertex>>;

} // namespace cobble::model

namespace cobble::detail {

inline constexpr std::size_t no_part = std::numeric_limits<std::size_t>::max();

/// A part that lies on a cycle of parts, or `no_part`.
inline std::size_t part_on_cycle(const model::Dag& dag, const model::Partition& parts,
                                 const std::vector<std::size_t>& part_of) {
  std::vector<std::set<std::size_t>> needs(parts.size());
  std::vector<std::vector<std::size_t>> serves(parts.size());
  for (model::Dag::Vertex vertex = 0; vertex < dag.size(); ++vertex)
    for (const model::Dag::Vertex operand : dag.operands(vertex))
      if (part_of[operand] != part_of[vertex] && needs[part_of[vertex]].insert(part_of[operand]).second)
        serves[part_of[operand]].push_back(part_of[vertex]);

  std::vector<std::size_t> ready;
  for (std::size_t part = 0; part < parts.size(); ++part)
    if (needs[part].empty()) ready.push_back(part);
  for (std::size_t i = 0; i < ready.size(); ++i)
    for (const std::size_t served : serves[ready[i]])
      if (needs[served].erase(ready[i]); needs[served].empty()) ready.push_back(served);
  if (ready.size() == parts.size()) return no_part;

  // Every part that is left needs another, so a long enough walk ends on a cycle.
  std::size_t part = 0;
  while (needs[part].empty()) ++part;
  for (std::size_t i = 0; i < parts.size(); ++i) part = *needs[part].begin();
  return part;
}

} // namespace cobble::detail

namespace cobble::model {

/// Why `parts` is not an S-partition, or nothing if it is. Parts are counted from 0. They must be disjoint, cover the
/// DAG and have no cycle. For each, at most `s` vertices must meet every path to it from an input (its dominator), and
/// at most `s` of its vertices may have no user in it (its minimum set).
inline std::optional<std::string> partition_fault(const Dag& dag, Index s, const Partition& parts) {
  using detail::join;
  if (s < 1) detail::fail("model::partition_fault", "S must be at least 1, but is ", s);
  std::vector<std::size_t> part_of(dag.size(), detail::no_part);
  for (std::size_t part = 0; part < parts.size(); ++part)
    for (const Dag::Vertex vertex : parts[part]) {
      if (vertex >= dag.size()) return join("part ", part, " names vertex ", vertex, " of ", dag.size());
      if (part_of[vertex] != detail::no_part)
        return join("'", dag.name(vertex), "' is in part ", part_of[vertex], " and again in part ", part);
      part_of[vertex] = part;
    }
  for (Dag::Vertex vertex = 0; vertex < dag.size(); ++vertex)
    if (part_of[vertex] == detail::no_part && !dag.is_idle(vertex))
      return join("'", dag.name(vertex), "' is in no part");

  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (detail::DisjointPaths(dag, parts[part]).count(s) > s)
      return join("part ", part, " has no dominator of at most ", s, " vertices");
    const auto minimum = std::count_if(parts[part].begin(), parts[part].end(), [&](Dag::Vertex vertex) {
      const auto& users = dag.users(vertex);
      return std::none_of(users.begin(), users.end(), [&](Dag::Vertex user) { return part_of[user] == part; });
    });
    if (minimum > s) return join("part ", part, " has a minimum set of ", minimum, " vertices, which is over ", s);
  }
  if (const std::size_t part = detail::part_on_cycle(dag, parts, part_of); part != detail::no_part)
    return join("part ", part, " is on a cycle of parts");
  return std::nullopt;
}

/// The 2S-partition of a legal game. The game is cut after every S loads and stores. A stretch's part has the new
/// vertices that it made red and that outlive it, as a pebble or through a user in the part. Empty parts are left out.
inline Partition partition_of(const Dag& dag, Index red_pebbles, const std::vector<Move>& moves) {
  if (const Verdict verdict = referee(dag, red_pebbles, moves); !verdict.legal())
    detail::fail("model::partition_of", verdict.fault);
  Partition parts;
  detail::Board board(dag);
  std::vector<bool> placed(dag.size());
  for (auto move = moves.begin(); move != moves.end();) {
    std::set<Dag::Vertex, std::greater<>> made_red; // Users first.
    std::set<Dag::Vertex> needed;
    for (Index transfers = 0; move != moves.end(); ++move) {
      if ((move->action == Action::load || move->action == Action::store) && transfers++ == red_pebbles) break;
      board.apply(*move);
      if (move->action == Action::store) needed.insert(move->vertex);
      if (!placed[move->vertex]) made_red.insert(move->vertex);
    }
    std::vector<Dag::Vertex> part;
    for (const Dag::Vertex vertex : made_red) {
      if (!board.red[vertex] && !needed.contains(vertex)) continue;
      placed[vertex] = true;
      part.push_back(vertex);
      needed.insert(dag.operands(vertex).begin(), dag.operands(vertex).end());
    }
    if (!part.empty()) parts.emplace_back(part.rbegin(), part.rend());
  }
  return parts;
}

} // namespace cobble::model
