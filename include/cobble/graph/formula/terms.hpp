#pragma once

// The terms of which formulas are made. An atom is a pattern that no vertex or edge cuts in two. A term is the sum of
// the weights of an atom's maps into the graph: in all, or for each vertex or entry that its terminal is mapped to.

#include <cobble/graph/formula/weighted_shape.hpp>
#include <cobble/graph/plan/walk_program.hpp>

#include <deque>
#include <map>

namespace cobble::graph::detail {

/// Only `product` and `walks` count maps that merge vertices. The cheapest come first.
enum class Solver { product, triangles, squares, pentagons, cliques, walks, search };

struct Atom {
  auto operator<=>(const Atom&) const = default;

  WeightedShape shape;
  Solver solver;
};

struct Term {
  auto operator<=>(const Term&) const = default;

  int atom;
  Terminal at;
};

/// Walks round anything but a cycle pass through hubs from all their neighbours, while a search leaves out those with
/// too few of their own.
inline bool are_hubs_among_leaves(const Statistics& graph) {
  return graph.neighbour_degree > 32 * (graph.inner_neighbour_degree + 1);
}

inline Solver solver_for(const WeightedShape& shape, Terminal at, bool walks_only_cycles) {
  const int size = shape.size();
  if (size <= 3) return size == 3 ? Solver::triangles : Solver::product;
  const PerSmallVertex<VertexSet> neighbours = shape.demands.neighbours();
  int ends = 0;
  bool has_feedback_vertex = false;
  for (int v = 0; v < size; ++v) {
    ends += std::popcount(neighbours[v]);
    has_feedback_vertex = has_feedback_vertex || breaks_all_cycles(neighbours, size, v);
  }
  if (ends == size * (size - 1) && !shape.has_weights()) return Solver::cliques;
  if (ends == 2 * size && size == 4 && !shape.has_weights()) return Solver::squares;
  if (ends == 2 * size && size == 5 && shape.is_plain() && at.is_total()) return Solver::pentagons;
  return ends == 2 * size || (has_feedback_vertex && !walks_only_cycles) ? Solver::walks : Solver::search;
}

/// Numbers atoms and weights, so that those that several formulas share are evaluated once.
class Terms {
public:
  explicit Terms(const Statistics& graph) : walks_only_cycles_(are_hubs_among_leaves(graph)) {}

  [[nodiscard]] Solver solver_of(const WeightedShape& shape, Terminal at) const {
    return solver_for(shape, at, walks_only_cycles_);
  }

  /// A shape of up to two vertices starts with its terminal.
  Term term(const WeightedShape& shape, Terminal at) {
    const Solver solver = solver_of(shape, at);
    if (solver == Solver::product) {
      WeightedShape one_way = shape;
      one_way.weights[1][0] = no_weight;
      return {number_of({one_way, solver}), at};
    }
    const CanonicalOrder order(shape);
    Permutation image;
    for (int v = 0; v < shape.size(); ++v) image[order.from[v]] = static_cast<std::uint8_t>(v);
    return term(number_of({order.renumbered, solver}), at.moved(image));
  }

  /// Terminals that a symmetry relates give the same term.
  [[nodiscard]] Term term(int number, Terminal at) const { return {number, *symmetries(number).orbit(at).begin()}; }

  Weight times(Weight weight, Term factor) {
    std::vector<Term> all = factors(weight);
    all.insert(std::upper_bound(all.begin(), all.end(), factor), factor);
    const auto [place, is_new] = weight_numbers_.try_emplace(all, static_cast<Weight>(weights_.size()));
    if (is_new) weights_.push_back(std::move(all));
    return place->second;
  }

  [[nodiscard]] const Atom& atom(int number) const { return atoms_[static_cast<std::size_t>(number)].first; }
  [[nodiscard]] const Symmetries& symmetries(int number) const {
    return atoms_[static_cast<std::size_t>(number)].second;
  }
  [[nodiscard]] const std::vector<Term>& factors(Weight weight) const {
    return weights_[static_cast<std::size_t>(weight)];
  }

  /// The terms in an atom's weights, with repeats.
  [[nodiscard]] std::vector<Term> inputs(int number) const {
    std::vector<Term> all;
    for (const auto& row : atom(number).shape.weights.of)
      for (const Weight weight : row.of) all.insert(all.end(), factors(weight).begin(), factors(weight).end());
    return all;
  }

private:
  int number_of(const Atom& atom) {
    const auto [place, is_new] = atom_numbers_.try_emplace(atom, static_cast<int>(atoms_.size()));
    if (is_new)
      atoms_.emplace_back(atom,
                          atom.solver == Solver::product ? Symmetries(SmallConstraints()) : atom.shape.symmetries());
    return place->second;
  }

  bool walks_only_cycles_;
  std::deque<std::pair<Atom, Symmetries>> atoms_;
  std::map<Atom, int> atom_numbers_;
  std::deque<std::vector<Term>> weights_ = std::deque<std::vector<Term>>(1);
  std::map<std::vector<Term>, Weight> weight_numbers_;
};

} // namespace cobble::graph::detail
