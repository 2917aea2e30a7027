#pragma once

// A small pattern with weights on its vertices and edges, and one numbering for all that are isomorphic.

#include <cobble/graph/plan/symmetry.hpp>
#include <cobble/graph/storage/generate.hpp>

namespace cobble::graph::detail {

/// The number of a product of terms.
using Weight = int;
inline constexpr Weight no_weight = 0;

struct WeightedShape {
  [[nodiscard]] int size() const { return demands.size; }

  /// What an isomorphism keeps of a pair, or of a vertex with itself.
  [[nodiscard]] Index colour(int a, int b) const {
    return (a == b ? demands.label[a] * (Index{1} << 32) : 0) + weights[a][b] * Index{256} + demands.links[a][b];
  }

  [[nodiscard]] Symmetries symmetries() const {
    return {size(), [&](int a, int b) { return colour(a, b); }};
  }

  [[nodiscard]] bool has_weights() const { return weights != decltype(weights){}; }

  [[nodiscard]] bool has_arcs() const {
    for (int a = 0; a < size(); ++a)
      for (int b = 0; b < a; ++b)
        if (demands.adjacent(a, b) && demands.links[a][b] != joined) return true;
    return false;
  }

  [[nodiscard]] bool is_plain() const { return !has_weights() && !demands.has_labels() && !has_arcs(); }

  /// Its vertex v, of `count`, is this one's `from[v]`.
  [[nodiscard]] WeightedShape renumbered(const Permutation& from, int count) const {
    WeightedShape result{demands.renumbered(from, count)};
    for (int a = 0; a < count; ++a)
      for (int b = 0; b < count; ++b) result.weights[a][b] = weights[from[a]][from[b]];
    return result;
  }

  bool operator==(const WeightedShape&) const = default;
  auto operator<=>(const WeightedShape&) const = default;

  SmallConstraints demands;
  PerSmallVertex<PerSmallVertex<Weight>> weights = {}; ///< An edge's is read at the entry from the first vertex.
};

/// The canonical order of a shape's vertices. Each next one has the least hash of itself and its ties to the earlier
/// ones. All that tie are tried, but of twins only the first.
class CanonicalOrder {
public:
  explicit CanonicalOrder(const WeightedShape& shape) : shape_(shape) {
    PerSmallVertex<std::uint64_t> hashes;
    for (int round = 0; round < 2; ++round) hashes = refined(hashes);
    extend({}, 0, 0, hashes);
  }

  Permutation from;
  WeightedShape renumbered;

private:
  [[nodiscard]] std::uint64_t mixed(std::uint64_t hash, int a, int b) const {
    return scrambled(hash + static_cast<std::uint64_t>(shape_.colour(a, b)));
  }

  [[nodiscard]] PerSmallVertex<std::uint64_t> refined(const PerSmallVertex<std::uint64_t>& before) const {
    PerSmallVertex<std::uint64_t> hashes;
    for (int a = 0; a < shape_.size(); ++a)
      for (int b = 0; b < shape_.size(); ++b) hashes[a] += mixed(before[b], a, b);
    return hashes;
  }

  [[nodiscard]] bool are_twins(int a, int b) const {
    for (int v = 0; v < shape_.size(); ++v)
      if (const int swapped = v == a   ? b
                              : v == b ? a
                                       : v;
          shape_.colour(a, v) != shape_.colour(b, swapped) || shape_.colour(v, a) != shape_.colour(swapped, b))
        return false;
    return true;
  }

  // NOLINTNEXTLINE(misc-no-recursion): at most eight deep.
  void extend(Permutation order, int count, VertexSet placed, const PerSmallVertex<std::uint64_t>& hashes) {
    if (count >= std::min(shape_.size(), small_pattern)) {
      const WeightedShape found = shape_.renumbered(order, count);
      if (renumbered.size() == 0 || found < renumbered) std::tie(renumbered, from) = std::tie(found, order);
      return;
    }
    const VertexSet left = first_vertices(shape_.size()) & ~placed;
    std::uint64_t least = ~std::uint64_t{0};
    for (const int v : Members{left}) least = std::min(least, hashes[v]);
    VertexSet tried = 0;
    for (const int v : Members{left}) {
      bool is_new = hashes[v] == least;
      for (const int other : Members{tried}) is_new = is_new && !are_twins(v, other);
      if (!is_new) continue;
      tried |= 1U << v;
      order[count] = static_cast<std::uint8_t>(v);
      PerSmallVertex<std::uint64_t> next;
      for (const int other : Members{left}) next[other] = mixed(hashes[other], v, other);
      extend(order, count + 1, placed | 1U << v, next);
    }
  }

  const WeightedShape& shape_;
};

inline SmallConstraints canonical(const SmallConstraints& constraints) {
  return CanonicalOrder({constraints}).renumbered.demands;
}

} // namespace cobble::graph::detail
