#pragma once

// Takes a pattern apart into pieces whose counts are known for each edge, as ESCAPE does by hand for five vertices.
// A triangle or square that hangs from one edge becomes a weight on that edge, and a leaf a weight on its neighbour.

#include <cobble/graph/plan/shapes.hpp>

#include <optional>
#include <vector>

namespace cobble::graph::detail {

/// For each match of `parent`: the sum over its neighbours, as matches of `leaf`, of their weight times the edge's.
struct Fold {
  int leaf;
  int parent;
  int triangles; ///< The edge's weight is its triangles to this power, times its squares to that.
  int squares;
};

/// It counts maps of the pattern into the graph that keep edges, but may send two vertices to one.
struct Folding {
  std::vector<Fold> folds;    ///< The last one's parent is all that is left.
  PerVertex<VertexSet> apart; ///< Besides neighbours, the pairs that it never sends to one vertex.
};

class Dismantler {
public:
  explicit Dismantler(const Shape& shape) : left_(shape) {}

  /// Nothing if some part of the pattern hangs from more than one edge.
  std::optional<Folding> folded() && {
    while (left_.edges() > 0)
      if (!try_each(&Dismantler::fold_triangle) && !try_each(&Dismantler::fold_square) &&
          !try_each(&Dismantler::fold_leaf))
        return std::nullopt;
    return std::move(folding_);
  }

private:
  bool try_each(bool (Dismantler::*fold)(int)) {
    for (int v = left_.size - 1; v >= 0; --v)
      if ((this->*fold)(v)) return true;
    return false;
  }

  /// Whether the vertex lies on a path, with no weight on it or its two edges.
  [[nodiscard]] bool is_bare(int v) const { return left_.degree(v) == 2 && !has(weighted_, v); }

  [[nodiscard]] int neighbour(int v, int other_than = most_levels) const {
    return std::countr_zero(left_.neighbours[v] & ~(1U << other_than));
  }

  bool fold_triangle(int tip) {
    return is_bare(tip) && hang(triangles_, tip, tip, neighbour(tip), neighbour(tip, neighbour(tip)));
  }

  bool fold_square(int x) {
    for (int y = 0; y < x && is_bare(x); ++y) {
      if (!has(left_.neighbours[x], y) || !is_bare(y)) continue;
      const int a = neighbour(x, y);
      const int b = neighbour(y, x);
      if (!hang(squares_, x, y, a, b)) continue;
      folding_.apart[x] |= 1U << b;
      folding_.apart[y] |= 1U << a;
      return true;
    }
    return false;
  }

  /// Replaces the path a, x, y, b by a weight on the edge from a to b, if there is one. x may be y.
  bool hang(PerVertex<PerVertex<int>>& weights, int x, int y, int a, int b) {
    if (!has(left_.neighbours[a], b)) return false;
    left_.toggle(a, x);
    left_.toggle(y, b);
    if (x != y) left_.toggle(x, y);
    weights[b][a] = ++weights[a][b];
    weighted_ |= 1U << a | 1U << b;
    return true;
  }

  bool fold_leaf(int leaf) {
    if (left_.degree(leaf) != 1) return false;
    const int parent = neighbour(leaf);
    folding_.folds.push_back({leaf, parent, triangles_[leaf][parent], squares_[leaf][parent]});
    left_.toggle(leaf, parent);
    weighted_ |= 1U << parent;
    return true;
  }

  Shape left_;
  Folding folding_;
  VertexSet weighted_ = 0;
  PerVertex<PerVertex<int>> triangles_;
  PerVertex<PerVertex<int>> squares_;
};

} // namespace cobble::graph::detail
