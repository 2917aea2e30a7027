#pragma once

// Takes a pattern apart at its cut vertices and edges (Tarjan's clique separators), as ESCAPE does by hand for five
// vertices. An atom that hangs from a vertex or an edge becomes a weight there, until only the terminal is left.

#include <cobble/graph/formula/terms.hpp>

#include <tuple>

namespace cobble::graph::detail {

class Decomposition {
public:
  /// The pattern demands no pair to be unjoined.
  Decomposition(Terms& terms, const SmallConstraints& pattern, Terminal kept)
      : terms_(terms), shape_{pattern}, neighbours_(pattern.neighbours()), left_(first_vertices(pattern.size)),
        kept_(kept) {
    while (kept.is_total() ? std::popcount(left_) > 1 : left_ != kept.vertices()) {
      const Piece piece = cheapest_piece();
      term = term_of(piece);
      if (piece.cut.is_total()) return;
      hang(piece);
    }
    const Terminal last = kept.is_total() ? Terminal{std::countr_zero(left_)} : kept;
    term = terms.term(only(left_, last), renumbered(kept));
  }

  Term term = {};                  ///< It counts maps that keep edges, but may send two vertices to one.
  PerSmallVertex<VertexSet> apart; ///< Besides neighbours, the pairs that it never does.

private:
  struct Piece {
    VertexSet vertices;
    Terminal cut;
  };

  /// Calls `f(cut)` for each vertex and edge among these.
  template <class F> void for_each_cut(VertexSet among, F f) const {
    for (const int a : Members{among}) {
      f(Terminal{a});
      for (const int b : Members{neighbours_[a] & among & first_vertices(a)}) f(Terminal{a, b});
    }
  }

  [[nodiscard]] bool is_atom(VertexSet vertices) const {
    bool is_whole = true;
    for_each_cut(vertices,
                 [&](Terminal cut) { is_whole = is_whole && is_connected(neighbours_, vertices & ~cut.vertices()); });
    return is_whole;
  }

  static Terminal renumbered(Terminal cut) { return {cut.is_total() ? -1 : 0, cut.is_edge() ? 1 : -1}; }

  /// The shape of these vertices, from those of the terminal on.
  [[nodiscard]] WeightedShape only(VertexSet vertices, Terminal first) const {
    Permutation from;
    int count = 0;
    for (const int v : {first.from, first.to})
      if (v >= 0) from[count++] = static_cast<std::uint8_t>(v);
    for (const int v : Members{vertices & ~first.vertices()}) from[count++] = static_cast<std::uint8_t>(v);
    return shape_.renumbered(from, count);
  }

  /// The weights on its cut stay with the rest.
  [[nodiscard]] WeightedShape shape_of(const Piece& piece) const {
    WeightedShape shape = only(piece.vertices, piece.cut);
    const VertexSet cut = renumbered(piece.cut).vertices();
    for (const int a : Members{cut})
      for (const int b : Members{cut}) shape.weights[a][b] = no_weight;
    return shape;
  }

  /// The fastest kernels take no weights, so pieces without any go first. Walks take them at no cost, and do best with
  /// a total. Otherwise costly pieces go last, where a total may do.
  [[nodiscard]] auto cost_of(const Piece& piece) const {
    const WeightedShape shape = shape_of(piece);
    const Solver solver = terms_.solver_of(shape, renumbered(piece.cut));
    const bool minds_weights = solver != Solver::product && (solver != Solver::walks || shape.size() == 4);
    return std::tuple(minds_weights && shape.has_weights(), std::min(solver, Solver::walks), shape.size(),
                      std::popcount(piece.cut.vertices()));
  }

  [[nodiscard]] Piece cheapest_piece() const {
    std::vector<Piece> pieces;
    if (kept_.is_total() && std::popcount(left_) > 2 && is_atom(left_)) pieces.push_back({left_, {}});
    for_each_cut(left_, [&](Terminal cut) {
      for (VertexSet rest = left_ & ~cut.vertices(); rest != 0;) {
        const VertexSet part = component_of(neighbours_, rest, std::countr_zero(rest));
        rest &= ~part;
        if ((part & kept_.vertices()) == 0 && is_atom(part | cut.vertices()))
          pieces.push_back({part | cut.vertices(), cut});
      }
    });
    return std::ranges::min(pieces, {}, [&](const Piece& piece) { return cost_of(piece); });
  }

  Term term_of(const Piece& piece) {
    const Term made = terms_.term(shape_of(piece), renumbered(piece.cut));
    if (terms_.atom(made.atom).solver != Solver::walks)
      for (const int v : Members{piece.vertices}) apart[v] |= piece.vertices & ~(1U << v);
    return made;
  }

  void hang(const Piece& piece) {
    const auto [a, b] = piece.cut;
    Weight& forwards = shape_.weights[a][piece.cut.is_edge() ? b : a];
    forwards = terms_.times(forwards, term);
    if (piece.cut.is_edge())
      shape_.weights[b][a] = terms_.times(shape_.weights[b][a], terms_.term(term.atom, term.at.reversed()));
    left_ &= ~piece.vertices | piece.cut.vertices();
  }

  Terms& terms_;
  WeightedShape shape_;
  PerSmallVertex<VertexSet> neighbours_;
  VertexSet left_;
  Terminal kept_;
};

} // namespace cobble::graph::detail
