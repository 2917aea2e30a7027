#pragma once

// A pattern as a search sees it: what it demands of each vertex and each pair.

#include <cobble/graph/pattern/pattern.hpp>
#include <cobble/view/compat.hpp>

#include <bit>
#include <compare>

namespace cobble::graph::detail {

inline constexpr int most_levels = Pattern::most_vertices;
inline constexpr Label any_label = -1;

/// Up to so many vertices, all orders and mergers of a pattern can be tried.
inline constexpr int small_pattern = 8;

/// A set of a pattern's vertices, a bit for each.
using VertexSet = unsigned;

/// A set of the four values of a Link, a bit for each.
using Links = std::uint8_t;
inline constexpr Links unjoined = 0b0001;
inline constexpr Links joined = 0b1110;
inline constexpr Links any_link = 0b1111;

KOKKOS_FORCEINLINE_FUNCTION constexpr bool has(unsigned set, int member) { return (set >> member & 1U) != 0; }

constexpr VertexSet first_vertices(int count) { return static_cast<VertexSet>((std::uint64_t{1} << count) - 1); }

/// The members of a set, for a loop.
struct Members {
  [[nodiscard]] Members begin() const { return *this; }
  [[nodiscard]] static Members end() { return {0}; }
  int operator*() const { return std::countr_zero(left); }
  void operator++() { left &= left - 1; }
  bool operator==(const Members&) const = default;

  VertexSet left;
};

/// One value for each vertex of a pattern.
template <class T, int Most = most_levels> struct PerVertex {
  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int vertex) { return of[vertex]; }
  KOKKOS_FORCEINLINE_FUNCTION const T& operator[](int vertex) const { return of[vertex]; }
  bool operator==(const PerVertex&) const = default;
  auto operator<=>(const PerVertex&) const = default;

  T of[Most] = {};
};

template <class T> using PerSmallVertex = PerVertex<T, small_pattern>;
using Permutation = PerVertex<std::uint8_t>;

/// The vertices of `among` that a path within it joins to `start`.
template <int Most> VertexSet component_of(const PerVertex<VertexSet, Most>& neighbours, VertexSet among, int start) {
  VertexSet reached = 0;
  for (VertexSet next = 1U << start; next != 0; next &= among & ~reached) {
    const int v = std::countr_zero(next);
    reached |= 1U << v;
    next |= neighbours[v];
  }
  return reached;
}

template <int Most> bool is_connected(const PerVertex<VertexSet, Most>& neighbours, VertexSet among) {
  return among == 0 || component_of(neighbours, among, std::countr_zero(among)) == among;
}

template <int Most> struct Constraints {
  Constraints() = default;
  explicit Constraints(int vertices) : size(vertices) {}

  Constraints(const Pattern& pattern, bool induced) : size(pattern.size()) {
    for (int a = 0; a < size; ++a) {
      label[a] = pattern.label(a);
      for (int b = 0; b < size; ++b) {
        const unsigned arcs = (pattern.has_arc(a, b) ? arc_out : 0U) | (pattern.has_arc(b, a) ? arc_in : 0U);
        if (arcs != 0) {
          links[a][b] = static_cast<Links>(1U << arcs | (induced ? 0U : 1U << both_arcs));
        } else if (a != b) {
          links[a][b] = pattern.adjacent(a, b) ? joined : induced ? unjoined : any_link;
        }
      }
    }
  }

  /// The same with room for another number of vertices, which must be enough.
  template <int Other> explicit Constraints(const Constraints<Other>& other) : size(other.size) {
    for (int a = 0; a < std::min({size, Most, Other}); ++a) {
      label[a] = other.label[a];
      for (int b = 0; b < std::min({size, Most, Other}); ++b) links[a][b] = other.links[a][b];
    }
  }

  [[nodiscard]] bool adjacent(int a, int b) const { return a != b && (links[a][b] & unjoined) == 0; }

  /// A vertex that a condition names is like no other. Its role is 1 more than its number in the pattern as written,
  /// and is kept on the diagonal of `links`.
  void give_role(int vertex) { links[vertex][vertex] = static_cast<Links>(vertex + 1); }
  [[nodiscard]] KOKKOS_FUNCTION int role(int vertex) const { return links[vertex][vertex]; }

  /// Sets the links both ways.
  void link(int a, int b, Links from_a) {
    constexpr unsigned out = 1U << arc_out;
    constexpr unsigned in = 1U << arc_in;
    links[a][b] = from_a;
    links[b][a] = static_cast<Links>((from_a & ~(out | in)) | (from_a & out) << 1U | (from_a & in) >> 1U);
  }

  [[nodiscard]] PerVertex<VertexSet, Most> neighbours() const {
    PerVertex<VertexSet, Most> found;
    for (int a = 0; a < size; ++a)
      for (int b = 0; b < size; ++b) found[a] |= adjacent(a, b) ? 1U << b : 0;
    return found;
  }

  /// Whether no vertex of a graph can match both.
  [[nodiscard]] bool labels_differ(int a, int b) const {
    return label[a] != label[b] && label[a] != any_label && label[b] != any_label;
  }

  [[nodiscard]] bool has_labels() const {
    return std::any_of(label.of, label.of + size, [](Label each) { return each != any_label; });
  }

  [[nodiscard]] bool has_roles() const {
    for (int v = 0; v < size; ++v)
      if (role(v) != 0) return true;
    return false;
  }

  /// Its vertex v, of `count`, is this one's `from[v]`.
  [[nodiscard]] Constraints renumbered(const Permutation& from, int count) const {
    Constraints result(count);
    for (int a = 0; a < count; ++a) {
      result.label[a] = label[from[a]];
      for (int b = 0; b < count; ++b) result.links[a][b] = links[from[a]][from[b]];
    }
    return result;
  }

  /// Demands what the other does too. False if nothing can meet both.
  bool intersect(const Constraints& other) {
    for (int a = 0; a < size; ++a) {
      if (label[a] == any_label) label[a] = other.label[a];
      if (other.label[a] != any_label && other.label[a] != label[a]) return false;
      for (int b = 0; b < size; ++b) {
        if (a == b) continue;
        links[a][b] &= other.links[a][b];
        if (links[a][b] == 0) return false;
      }
    }
    return true;
  }

  bool operator==(const Constraints&) const = default;
  auto operator<=>(const Constraints&) const = default;

  int size = 0;
  PerVertex<Label, Most> label;
  PerVertex<PerVertex<Links, Most>, Most> links;
};

using PatternConstraints = Constraints<most_levels>;
using SmallConstraints = Constraints<small_pattern>;

} // namespace cobble::graph::detail
