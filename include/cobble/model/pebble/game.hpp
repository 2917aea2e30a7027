#pragma once

// The red-blue pebble game of Hong and Kung, and its referee. A red pebble is a word of fast memory, and a blue one a
// word of slow memory. Inputs start blue, and outputs must end so.

#include <cobble/model/pebble/dag.hpp>

#include <optional>

namespace cobble::model {

/// The moves of the red-blue pebble game.
enum class Action {
  load,    ///< Puts a red pebble on a vertex that has a blue one.
  store,   ///< Puts a blue pebble on a vertex that has a red one.
  compute, ///< Puts a red pebble on a vertex whose operands all have one.
  drop,    ///< Deletes a red pebble.
};

/// An action on a vertex.
struct Move {
  Action action = Action::load; ///< What is done.
  Dag::Vertex vertex = 0;       ///< What it is done to.

  /// Whether both are the same.
  bool operator==(const Move&) const = default;
};

/// Whether a game is legal, and what it costs.
struct Verdict {
  std::string fault; ///< Empty if the game is legal and complete.
  /// The position of the first illegal move, or the number of moves if they leave an output unstored.
  std::optional<std::size_t> illegal_move;
  Index loads = 0;    ///< Words moved to fast memory.
  Index stores = 0;   ///< Words moved from it.
  Index most_red = 0; ///< The most words that it held at once.

  /// Whether no move broke a rule.
  [[nodiscard]] bool legal() const { return !illegal_move; }
  /// The words moved either way.
  [[nodiscard]] Index cost() const { return loads + stores; }
};

/// A name such as `load`.
constexpr const char* name_of(Action action) {
  constexpr const char* names[] = {"load", "store", "compute", "delete"};
  return names[static_cast<int>(action)];
}

} // namespace cobble::model

namespace cobble::detail {

/// Throws unless each vertex fits beside its operands.
inline void check_red_pebbles(const char* call, const model::Dag& dag, Index red_pebbles) {
  if (red_pebbles < 1) fail(call, "S must be at least 1, but is ", red_pebbles);
  for (model::Dag::Vertex vertex = 0; vertex < dag.size(); ++vertex)
    if (const Index needed = std::ssize(dag.operands(vertex)) + 1; needed > red_pebbles)
      fail(call, "computing '", dag.name(vertex), "' needs ", needed,
           " red pebbles, for it and its operands, but S is ", red_pebbles);
}

struct Board {
  explicit Board(const model::Dag& dag) : red(dag.size()), blue(dag.size()) {
    for (model::Dag::Vertex vertex = 0; vertex < dag.size(); ++vertex) blue[vertex] = dag.is_input(vertex);
  }

  void apply(model::Move move) {
    if (move.action == model::Action::store) {
      blue[move.vertex] = true;
    } else {
      red[move.vertex] = move.action != model::Action::drop;
      reds += red[move.vertex] ? 1 : -1;
    }
  }

  /// Why the move is illegal, or nothing.
  [[nodiscard]] std::string objection(const model::Dag& dag, Index red_pebbles, model::Move move) const {
    using model::Action;
    if (move.action == Action::store || move.action == Action::drop)
      return red[move.vertex] ? "" : "it has no red pebble";
    if (red[move.vertex]) return "it has a red pebble already";
    if (move.action == Action::load && !blue[move.vertex]) return "it has no blue pebble";
    if (move.action == Action::compute) {
      if (dag.is_input(move.vertex)) return "it is an input";
      for (const model::Dag::Vertex operand : dag.operands(move.vertex))
        if (!red[operand]) return join("its operand '", dag.name(operand), "' has no red pebble");
    }
    return reds < red_pebbles ? "" : join("all ", red_pebbles, " red pebbles are in use");
  }

  std::vector<bool> red;
  std::vector<bool> blue;
  Index reds = 0;
};

} // namespace cobble::detail

namespace cobble::model {

/// Replays a game with at most `red_pebbles` (S) red at once. It stops at the first illegal move.
inline Verdict referee(const Dag& dag, Index red_pebbles, const std::vector<Move>& moves) {
  detail::check_red_pebbles("model::referee", dag, red_pebbles);
  detail::Board board(dag);
  Verdict verdict;
  const auto faulted = [&](std::size_t position, const auto&... parts) {
    verdict.illegal_move = position;
    verdict.fault = detail::join(parts...);
    return verdict;
  };
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const auto [action, vertex] = moves[i];
    if (vertex >= dag.size()) return faulted(i, "move ", i + 1, " names vertex ", vertex, " of ", dag.size());
    if (const std::string why = board.objection(dag, red_pebbles, moves[i]); !why.empty())
      return faulted(i, "move ", i + 1, " cannot ", name_of(action), " '", dag.name(vertex), "': ", why);
    board.apply(moves[i]);
    verdict.loads += action == Action::load ? 1 : 0;
    verdict.stores += action == Action::store ? 1 : 0;
    verdict.most_red = std::max(verdict.most_red, board.reds);
  }
  for (Dag::Vertex vertex = 0; vertex < dag.size(); ++vertex)
    if (dag.is_output(vertex) && !board.blue[vertex])
      return faulted(moves.size(), "the game ends before the output '", dag.name(vertex), "' is stored");
  return verdict;
}

} // namespace cobble::model
