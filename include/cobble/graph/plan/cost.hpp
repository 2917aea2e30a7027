#pragma once

// Estimates a program's work from a graph's statistics. Only the ranking of programs needs to be right.

#include <cobble/graph/plan/program.hpp>
#include <cobble/graph/storage/statistics.hpp>

#include <algorithm>

namespace cobble::graph::detail {

struct Estimate {
  double cost = 0;             ///< In set members visited.
  std::vector<double> matches; ///< The partial matches at each level.
};

class CostModel {
public:
  explicit CostModel(const Statistics& graph)
      : graph_(graph),
        closure_(std::clamp(graph.common_neighbours / std::max(graph.neighbour_degree, 1.0), 1e-4, 0.9)) {}

  [[nodiscard]] Estimate estimate(const Program& program) const {
    constexpr double overhead = 16; // Of a step or a level, whatever its sets' sizes.
    Estimate result;
    std::vector<double> sizes;
    double embeddings = graph_.vertices * share_with(program.root_label);
    for (int i = 0; i < program.size(); ++i) {
      const Level& level = program.level(i);
      // The root is any vertex, and not one that an edge led to.
      const double bias = i == 1 ? graph_.degree / std::max(graph_.neighbour_degree, 1.0) : 1;
      if (i > 0) embeddings *= sizes[static_cast<std::size_t>(level.set)] * bias;
      result.matches.push_back(embeddings * share_in_order(program, i));
      if (i + program.tail < program.size()) result.cost += result.matches.back() * overhead;
      for (int number = level.first_step; number < level.end_step; ++number) {
        const Step& step = program.step(number);
        const bool starts = step.source == no_set;
        // Vertices are ranked by degree, so one that is below another is seldom a hub.
        const double row = graph_.neighbour_degree * (level.below != 0 ? 0.5 : 1);
        const double source = starts ? row : sizes[static_cast<std::size_t>(step.source)];
        const double kept = step.links == unjoined ? 1 - closure_ : starts ? 1 : closure_;
        const bool is_arc = step.links != joined && step.links != unjoined;
        sizes.push_back(source * kept * share_with(step.label) * (is_arc ? 0.5 : 1));
        result.cost += result.matches.back() * (overhead + (step.slot < 0 ? 0 : source));
      }
    }
    return result;
  }

  [[nodiscard]] double share_with(Label label) const {
    if (label == any_label) return 1;
    if (graph_.vertices_with_label.empty()) return 0.2;
    const auto found = graph_.vertices_with_label.find(label);
    return found == graph_.vertices_with_label.end() ? 0 : static_cast<double>(found->second) / graph_.vertices;
  }

private:
  /// The symmetry order is a forest, so each vertex is the largest of its subtree independently of the others.
  static double share_in_order(const Program& program, int last) {
    if (program.oriented) return 1;
    double share = 1;
    for (int top = 0; top < last; ++top) {
      int subtree = 1;
      for (int i = top + 1; i <= last; ++i) subtree += has(program.level(i).below, program.level(top).vertex) ? 1 : 0;
      share /= subtree;
    }
    return share;
  }

  const Statistics& graph_;
  double closure_; ///< The chance that two neighbours of a vertex are joined.
};

} // namespace cobble::graph::detail
