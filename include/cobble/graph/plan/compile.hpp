#pragma once

// Turns a matching order into a program. A set is narrowed as soon as the vertex that narrows it is matched, and
// levels share a set for as long as they demand the same.

#include <cobble/graph/plan/program.hpp>

#include <algorithm>

namespace cobble::graph::detail {

struct Order {
  PerVertex<int> vertex;      ///< For each level.
  PerVertex<VertexSet> below; ///< For each vertex. It is transitive, since orbits are nested.
};

class Compiler {
public:
  Compiler(const PatternConstraints& constraints, const Order& order) : constraints_(constraints), order_(order) {
    std::fill_n(set_of_.of, most_levels, no_set);
    program_.root_label = constraints.label[order.vertex[0]];
    for (int level = 0; level < constraints.size; ++level) add_level(level);
  }

  /// Twins at the end are counted by a binomial, and groups of them by a product.
  [[nodiscard]] Program program(Goal goal) && {
    while (goal != Goal::visit && program_.tail + 1 < constraints_.size &&
           joins_tail(constraints_.size - program_.tail - 1, goal == Goal::count))
      ++program_.tail;
    VertexSet in_tail = 0;
    for (int i = constraints_.size - program_.tail; i < constraints_.size; ++i) {
      level_at(i).differs &= ~in_tail;
      in_tail |= 1U << order_.vertex[i];
    }
    return std::move(program_);
  }

private:
  void add_level(int level) {
    const int vertex = order_.vertex[level];
    const int first_step = static_cast<int>(program_.steps.size());
    VertexSet differs = 0;
    for (const int other : Members{matched_ & ~order_.below[vertex]})
      differs |= constraints_.adjacent(vertex, other) || constraints_.labels_differ(vertex, other) ? 0 : 1U << other;
    matched_ |= 1U << vertex;
    for (int later = level + 1; later < constraints_.size; ++later) {
      const int user = order_.vertex[later];
      const bool starts = set_of_[user] == no_set;
      if (starts && !constraints_.adjacent(vertex, user)) continue;
      narrow(user, vertex);
      for (int earlier = 0; starts && earlier < level; ++earlier) narrow(user, order_.vertex[earlier]);
    }
    program_.levels.push_back(
        {vertex, set_of_[vertex], order_.below[vertex], differs, first_step, static_cast<int>(program_.steps.size())});
  }

  void narrow(int user, int vertex) {
    const int source = set_of_[user];
    const Links links = constraints_.links[vertex][user];
    const Label label = source == no_set ? constraints_.label[user] : any_label;
    if (links == any_link) return;
    std::vector<Step>& steps = program_.steps;
    auto step = std::find_if(steps.begin(), steps.end(), [&](const Step& other) {
      return other.source == source && other.vertex == vertex && other.links == links && other.label == label;
    });
    if (step == steps.end()) {
      const bool in_place = source == no_set && links == joined && label == any_label;
      step = steps.insert(step, {source, vertex, links, label, matched_, 0, 0, in_place ? -1 : program_.slots++});
    }
    step->below &= order_.below[user];
    ++step->users;
    step->serves |= 1U << user;
    set_of_[user] = static_cast<int>(step - steps.begin());
  }

  Level& level_at(int index) { return program_.levels[static_cast<std::size_t>(index)]; }

  /// Whether the level is a twin of those that follow it at once, and has nothing to do with the others.
  bool joins_tail(int index, bool takes_groups) {
    Level& first = level_at(index);
    int twins = 1;
    for (int i = index + 1; i < constraints_.size; ++i) {
      const Level& other = level_at(i);
      if (i == index + twins && other.set == first.set && has(other.below, first.vertex)) {
        ++twins;
      } else if (!takes_groups || !constraints_.labels_differ(first.vertex, other.vertex)) {
        return false;
      }
    }
    if (first.first_step != first.end_step) return false;
    first.twins = twins;
    return true;
  }

  const PatternConstraints& constraints_;
  const Order& order_;
  Program program_;
  PerVertex<int> set_of_;
  VertexSet matched_ = 0;
};

} // namespace cobble::graph::detail
