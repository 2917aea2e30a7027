#pragma once

// The cheapest game of a small DAG, by A* over the positions of the pebbles.

#include <cobble/model/pebble/game.hpp>

#include <bit>
#include <cstdint>
#include <queue>
#include <tuple>
#include <unordered_map>

namespace cobble::model {

/// The largest DAG that the exact solver takes.
inline constexpr std::size_t most_solved_vertices = 32;

} // namespace cobble::model

namespace cobble::detail {

/// Any game can put off its loads until a compute needs them, and its stores and deletes until it needs the room. So
/// a step here is one compute with those before it.
class Solver {
  using Set = std::uint32_t;
  using Vertex = model::Dag::Vertex;
  using Action = model::Action;

  struct Position {
    Set red = 0;
    Set blue = 0;

    [[nodiscard]] std::uint64_t key() const { return std::uint64_t{red} << 32 | blue; }
  };

  struct Step {
    Position from;
    Vertex computed = 0;
    Set evicted = 0;
    Set stored = 0;
    int cost = 0; ///< Of the game up to its end.
  };

public:
  Solver(const model::Dag& dag, Index red_pebbles, Index most_steps)
      : red_pebbles_(red_pebbles), steps_left_(most_steps), most_steps_(most_steps), operands_(dag.size()) {
    for (Vertex vertex = 0; vertex < dag.size(); ++vertex) {
      for (const Vertex operand : dag.operands(vertex)) operands_[vertex] |= only(operand);
      inputs_ |= dag.is_input(vertex) ? only(vertex) : 0;
      outputs_ |= dag.is_output(vertex) ? only(vertex) : 0;
    }
  }

  std::vector<model::Move> cheapest_game() {
    const Position start{0, inputs_};
    reach(start, {});
    for (;;) {
      const auto [estimate, work, cost, key] = open_.top();
      open_.pop();
      const Position position{static_cast<Set>(key >> 32), static_cast<Set>(key)};
      if (-cost != best_.at(key).cost) continue;
      if ((outputs_ & ~position.blue) == 0) return moves_to(position, start);
      for_each(ancestry(position, 0) & ~inputs_ & ~position.red, [&](Vertex vertex) {
        if ((operands_[vertex] & ~position.red & ~position.blue) != 0) return;
        const Set needed = operands_[vertex] | only(vertex);
        make_room({position, vertex, 0, 0, -cost}, position.red & ~needed,
                  std::popcount(position.red | needed) - red_pebbles_);
      });
    }
  }

private:
  static Set only(Vertex vertex) { return Set{1} << vertex; }

  template <class Act> static void for_each(Set set, Act act) {
    for (; set != 0; set &= set - 1) act(static_cast<Vertex>(std::countr_zero(set)));
  }

  /// The outputs that are left and their ancestors, but not those of the vertices in `stop`.
  [[nodiscard]] Set ancestry(Position position, Set stop) const {
    Set found = outputs_ & ~position.blue;
    for (Vertex vertex = operands_.size(); vertex-- > 0;)
      if ((found & ~stop & only(vertex)) != 0) found |= operands_[vertex];
    return found;
  }

  /// Tries each way to evict `count` of `victims`, with a store or to be computed again.
  void make_room(Step step, Set victims, Index count) { // NOLINT(misc-no-recursion): once for each operand.
    if (count <= 0) return take(step);
    for (; victims != 0; victims &= victims - 1) {
      const Set victim = victims & (~victims + 1);
      Step next = step;
      next.evicted |= victim;
      make_room(next, victims ^ victim, count - 1);
      next.stored |= victim;
      if ((step.from.blue & victim) == 0) make_room(next, victims ^ victim, count - 1);
    }
  }

  void take(Step step) {
    if (--steps_left_ < 0)
      fail("model::solve", "the search has tried its ", most_steps_, " steps; allow more, or take a smaller DAG");
    const Set operands = operands_[step.computed];
    step.stored |= only(step.computed) & outputs_ & ~step.from.blue;
    step.cost += std::popcount(operands & ~step.from.red) + std::popcount(step.stored);
    Position next{(step.from.red & ~step.evicted) | operands | only(step.computed), step.from.blue | step.stored};
    const Set useful = ancestry(next, 0);
    next.red &= useful;
    next.blue &= useful | inputs_ | outputs_;
    reach(next, step);
  }

  void reach(Position position, const Step& step) {
    const auto [known, is_new] = best_.try_emplace(position.key(), step);
    if (!is_new && known->second.cost <= step.cost) return;
    known->second = step;
    // What has no pebble must be computed, from inputs that must be loaded unless they are red.
    const Set work = ancestry(position, position.red | position.blue) & ~position.red;
    const int least_left = std::popcount(work & inputs_) + std::popcount(outputs_ & ~position.blue);
    open_.emplace(step.cost + least_left, std::popcount(work), -step.cost, position.key());
  }

  [[nodiscard]] std::vector<model::Move> moves_to(Position end, Position start) const {
    std::vector<Step> steps;
    for (; end.key() != start.key(); end = steps.back().from) steps.push_back(best_.at(end.key()));
    std::vector<model::Move> moves;
    const auto add = [&](Action action, Set set) { for_each(set, [&](Vertex v) { moves.push_back({action, v}); }); };
    Set red = 0;
    std::reverse(steps.begin(), steps.end());
    for (const Step& step : steps) {
      const Set kept = step.from.red & ~step.evicted;
      add(Action::store, step.stored & step.evicted);
      add(Action::drop, red & ~kept);
      add(Action::load, operands_[step.computed] & ~kept);
      add(Action::compute, only(step.computed));
      add(Action::store, step.stored & ~step.evicted);
      red = kept | operands_[step.computed] | only(step.computed);
    }
    return moves;
  }

  /// The least whole cost, the vertices left, the cost so far (negated) and the position: the smallest goes first.
  using Entry = std::tuple<int, int, int, std::uint64_t>;

  Index red_pebbles_;
  Index steps_left_;
  Index most_steps_;
  std::vector<Set> operands_;
  Set inputs_ = 0;
  Set outputs_ = 0;
  std::unordered_map<std::uint64_t, Step> best_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

} // namespace cobble::detail

namespace cobble::model {

/// A game of the least cost, which may compute a vertex more than once. It throws at once if the DAG has more than
/// `most_solved_vertices`, and otherwise when it has tried `most_steps`, which by default take about a second.
inline std::vector<Move> solve(const Dag& dag, Index red_pebbles, Index most_steps = 1 << 22) {
  if (dag.size() > most_solved_vertices)
    detail::fail("model::solve", "it takes at most ", most_solved_vertices, " vertices, but the DAG has ", dag.size());
  detail::check_red_pebbles("model::solve", dag, red_pebbles);
  return detail::Solver(dag, red_pebbles, most_steps).cheapest_game();
}

} // namespace cobble::model
