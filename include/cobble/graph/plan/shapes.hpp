#pragma once

// Small undirected graphs with labels, and one numbering for all that are isomorphic.

#include <cobble/graph/plan/constraints.hpp>

#include <algorithm>
#include <bit>
#include <numeric>
#include <string>
#include <tuple>

namespace cobble::graph::detail {

/// Connected constraints as a pattern, which does not tell whether other arcs are allowed.
inline Pattern pattern_of(const SmallConstraints& demands) {
  std::string text;
  for (int b = 0; b < demands.size; ++b) {
    for (int a = 0; a < b; ++a) {
      const Links links = demands.links[a][b];
      if (links == joined) text += join(',', a, '-', b);
      if (demands.adjacent(a, b) && !has(links, arc_in)) text += join(',', a, '>', b);
      if (demands.adjacent(a, b) && !has(links, arc_out)) text += join(',', b, '>', a);
    }
    if (demands.label[b] != any_label) text += join(',', b, ':', demands.label[b]);
  }
  return text.empty() ? Pattern::clique(1) : Pattern::parse(text.substr(1));
}

struct Shape {
  void add_vertex(Label its_label = any_label) { label[size++] = its_label; }

  /// Adds the edge, or removes it.
  void toggle(int a, int b) {
    neighbours[a] ^= 1U << b;
    neighbours[b] ^= 1U << a;
  }

  [[nodiscard]] int degree(int v) const { return std::popcount(neighbours[v]); }
  [[nodiscard]] int edges() const {
    return std::accumulate(neighbours.of, neighbours.of + size, 0,
                           [](int sum, VertexSet set) { return sum + std::popcount(set); }) /
           2;
  }

  [[nodiscard]] bool is_connected() const { return detail::is_connected(neighbours, first_vertices(size)); }

  /// Its vertex v, of `count`, is this one's `from[v]`.
  [[nodiscard]] Shape renumbered(const Permutation& from, int count) const {
    Shape result;
    for (int a = 0; a < count; ++a) {
      result.add_vertex(label[from[a]]);
      for (int b = 0; b < a; ++b)
        if (has(neighbours[from[a]], from[b])) result.toggle(a, b);
    }
    return result;
  }

  /// The shape of the vertices in `kept`.
  [[nodiscard]] Shape only(VertexSet kept) const {
    Permutation from;
    int count = 0;
    for (int v = 0; v < size; ++v)
      if (has(kept, v)) from[count++] = static_cast<std::uint8_t>(v);
    return renumbered(from, count);
  }

  /// It must be connected.
  [[nodiscard]] Pattern pattern() const {
    SmallConstraints demands(size);
    demands.label = label;
    for (int a = 0; a < size; ++a)
      for (int b = 0; b < a; ++b) demands.link(a, b, has(neighbours[a], b) ? joined : any_link);
    return pattern_of(demands);
  }

  bool operator==(const Shape&) const = default;
  auto operator<=>(const Shape&) const = default;

  int size = 0;
  PerSmallVertex<Label> label;
  PerSmallVertex<VertexSet> neighbours;
};

/// The least of the numberings that sort the vertices by a key that isomorphisms keep. Only ties need be permuted.
inline Shape canonical(const Shape& shape) {
  PerSmallVertex<std::tuple<int, Label, int>> key;
  for (int v = 0; v < shape.size; ++v) {
    int around = 0;
    for (int other = 0; other < shape.size; ++other)
      around += has(shape.neighbours[v], other) ? shape.degree(other) : 0;
    key[v] = {-shape.degree(v), shape.label[v], -around};
  }
  const auto by_key = [&](int a, int b) { return key[a] < key[b]; };
  Permutation from;
  std::uint8_t* const end = from.of + std::min<std::ptrdiff_t>(shape.size, small_pattern); // Or GCC warns.
  std::iota(from.of, from.of + small_pattern, std::uint8_t{0});
  std::sort(from.of, end, [&](int a, int b) { return std::tie(key[a], a) < std::tie(key[b], b); });
  const auto advance = [&] {
    for (std::uint8_t* ties = from.of; ties != end;) {
      std::uint8_t* const after = std::upper_bound(ties, end, *ties, by_key);
      if (std::next_permutation(ties, after)) return true;
      ties = after;
    }
    return false;
  };
  Shape least = shape.renumbered(from, shape.size);
  while (advance()) least = std::min(least, shape.renumbered(from, shape.size));
  return least;
}

} // namespace cobble::graph::detail
