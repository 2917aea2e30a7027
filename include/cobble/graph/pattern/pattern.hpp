#pragma once

#include <cobble/graph/pattern/syntax.hpp>

#include <array>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

namespace cobble::graph {

/// A small connected graph to look for: any of up to 8 vertices, or a clique of any size.
class Pattern {
public:
  static constexpr int most_vertices = 8;

  /// A name such as `triangle` or `5-cycle`, or a list such as `0-1,1>2,0:7` of edges, arcs and labels.
  static Pattern parse(std::string_view text) {
    const detail::PatternText parsed(text, most_vertices);
    if (parsed.clique > 0) return clique(parsed.clique);
    Pattern pattern(parsed.vertices);
    for (const auto& [from, to, is_arc] : parsed.links) {
      pattern.neighbours_[at(from)] |= 1U << to;
      pattern.neighbours_[at(to)] |= 1U << from;
      if (is_arc) pattern.arcs_[at(from)] |= 1U << to;
    }
    for (const auto& [vertex, label] : parsed.labels) pattern.labels_[at(vertex)] = label;
    pattern.check_connected(text);
    return pattern;
  }

  /// So that a call can be given a pattern's text.
  Pattern(const char* text) : Pattern(parse(text)) {}
  Pattern(const std::string& text) : Pattern(parse(text)) {}

  static Pattern clique(int size) {
    if (size < 1) detail::fail("graph::Pattern", "a clique cannot have ", size, " vertices");
    Pattern pattern(size);
    for (int v = 0; v < size && size <= most_vertices; ++v)
      pattern.neighbours_[at(v)] = ((1U << size) - 1) & ~(1U << v);
    return pattern;
  }

  [[nodiscard]] int size() const { return size_; }

  /// Whether an edge, or an arc either way, joins the two vertices.
  [[nodiscard]] bool adjacent(int a, int b) const {
    check_vertices(a, b);
    return size_ > most_vertices ? a != b : (neighbours_[at(a)] >> b & 1U) != 0;
  }

  [[nodiscard]] bool has_arc(int from, int to) const {
    check_vertices(from, to);
    return size_ <= most_vertices && (arcs_[at(from)] >> to & 1U) != 0;
  }

  /// -1 for a vertex that matches any label.
  [[nodiscard]] int label(int vertex) const {
    check_vertices(vertex, vertex);
    return size_ > most_vertices ? -1 : labels_[at(vertex)];
  }

  [[nodiscard]] bool directed() const { return arcs_ != Sets{}; }
  [[nodiscard]] bool labelled() const { return labels_ != Pattern(0).labels_; }

  /// Whether all pairs are joined, with no arcs or labels.
  [[nodiscard]] bool is_clique() const { return *this == clique(size_); }

  /// Text that `parse` reads back.
  [[nodiscard]] std::string to_string() const {
    if (size_ > most_vertices || (size_ == 1 && !labelled())) return detail::join(size_, "-clique");
    std::string text;
    for (int b = 0; b < size_; ++b) {
      for (int a = 0; a < b; ++a) {
        if (has_arc(a, b)) text += detail::join(',', a, '>', b);
        if (has_arc(b, a)) text += detail::join(',', b, '>', a);
        if (adjacent(a, b) && !has_arc(a, b) && !has_arc(b, a)) text += detail::join(',', a, '-', b);
      }
    }
    for (int v = 0; v < size_; ++v)
      if (label(v) >= 0) text += detail::join(',', v, ':', label(v));
    return text.substr(1);
  }

  /// Equal with the same numbering, not merely isomorphic.
  friend bool operator==(const Pattern&, const Pattern&) = default;
  friend std::ostream& operator<<(std::ostream& out, const Pattern& pattern) { return out << pattern.to_string(); }

private:
  using Sets = std::array<unsigned, most_vertices>;

  explicit Pattern(int size) : size_(size) { labels_.fill(-1); }

  static std::size_t at(int vertex) { return static_cast<std::size_t>(vertex); }

  void check_vertices(int a, int b) const {
    for (const int vertex : {a, b})
      if (vertex < 0 || vertex >= size_)
        detail::fail("graph::Pattern", "there is no vertex ", vertex, " in a pattern of ", size_);
  }

  void check_connected(std::string_view text) const {
    unsigned reached = 1;
    for (int round = 0; round < size_; ++round)
      for (int v = 0; v < size_; ++v)
        if ((reached >> v & 1U) != 0) reached |= neighbours_[at(v)];
    for (int v = 0; v < size_; ++v)
      if ((reached >> v & 1U) == 0)
        detail::fail("graph::Pattern::parse", detail::in_quotes(text),
                     " is not connected: no path joins vertices 0 and ", v,
                     " (vertices are numbered from 0, without gaps)");
  }

  int size_;
  Sets neighbours_{};
  Sets arcs_{};
  std::array<int, most_vertices> labels_{};
};

} // namespace cobble::graph
