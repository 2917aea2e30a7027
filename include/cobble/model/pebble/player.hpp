#pragma once

// Turns an order of computing into a game.

#include <cobble/model/pebble/game.hpp>

#include <set>

namespace cobble::model {

/// Which red pebble is given up when all are in use. A word that will not be used again goes at once.
enum class Eviction {
  least_recent, ///< The one used longest ago, as a cache does.
  furthest_use, ///< The one whose next use is furthest away.
};

} // namespace cobble::model

namespace cobble::detail {

class Player {
  using Vertex = model::Dag::Vertex;
  using Action = model::Action;

public:
  Player(const model::Dag& dag, Index red_pebbles, const std::vector<Vertex>& order, model::Eviction eviction)
      : dag_(dag), red_pebbles_(red_pebbles), eviction_(eviction), board_(dag), uses_(dag.size()), keys_(dag.size()) {
    for (std::size_t turn = order.size(); turn-- > 0;)
      for (const Vertex operand : dag.operands(order[turn])) uses_[operand].push_back(static_cast<Index>(turn));
    for (const Vertex vertex : order) compute(vertex);
  }

  std::vector<model::Move> moves;

private:
  void make(Action action, Vertex vertex) {
    moves.push_back({action, vertex});
    board_.apply(moves.back());
  }

  void compute(Vertex vertex) {
    const std::vector<Vertex>& operands = dag_.operands(vertex);
    for (const Vertex operand : operands) evictable_.erase({keys_[operand], operand});
    for (const Vertex operand : operands)
      if (!board_.red[operand]) place(Action::load, operand);
    place(Action::compute, vertex);
    if (dag_.is_output(vertex)) make(Action::store, vertex);
    for (const Vertex operand : operands) {
      uses_[operand].pop_back();
      release(operand);
    }
    release(vertex);
  }

  void place(Action action, Vertex vertex) {
    if (board_.reds == red_pebbles_) {
      const Vertex victim = evictable_.extract(evictable_.begin()).value().second;
      if (!board_.blue[victim]) make(Action::store, victim);
      make(Action::drop, victim);
    }
    make(action, vertex);
  }

  void release(Vertex vertex) {
    if (uses_[vertex].empty()) return make(Action::drop, vertex);
    // Of two that are next used together, the one that needs no store goes first.
    keys_[vertex] = eviction_ == model::Eviction::least_recent
                        ? ++clock_
                        : -2 * uses_[vertex].back() - (board_.blue[vertex] ? 1 : 0);
    evictable_.insert({keys_[vertex], vertex});
  }

  const model::Dag& dag_;
  Index red_pebbles_;
  model::Eviction eviction_;
  Board board_;
  std::vector<std::vector<Index>> uses_; ///< The turns at which each vertex is still needed, the next one last.
  std::vector<Index> keys_;
  std::set<std::pair<Index, Vertex>> evictable_;
  Index clock_ = 0;
};

inline void check_order(const model::Dag& dag, const std::vector<model::Dag::Vertex>& order) {
  constexpr const char* call = "model::play";
  std::vector<bool> known = Board(dag).blue;
  for (const model::Dag::Vertex vertex : order) {
    if (dag.is_input(vertex)) fail(call, "the order holds the input '", dag.name(vertex), "'");
    if (known[vertex]) fail(call, "the order holds '", dag.name(vertex), "' twice");
    for (const model::Dag::Vertex operand : dag.operands(vertex))
      if (!known[operand])
        fail(call, "the order has '", dag.name(vertex), "' without its operand '", dag.name(operand), "' before it");
    known[vertex] = true;
  }
  for (model::Dag::Vertex vertex = 0; vertex < dag.size(); ++vertex)
    if (!known[vertex]) fail(call, "the order lacks '", dag.name(vertex), "'");
}

} // namespace cobble::detail

namespace cobble::model {

/// A legal game that computes the vertices in `order`, which holds each but the inputs once, after its operands.
inline std::vector<Move> play(const Dag& dag, Index red_pebbles, const std::vector<Dag::Vertex>& order,
                              Eviction eviction = Eviction::furthest_use) {
  detail::check_red_pebbles("model::play", dag, red_pebbles);
  detail::check_order(dag, order);
  return detail::Player(dag, red_pebbles, order, eviction).moves;
}

} // namespace cobble::model
