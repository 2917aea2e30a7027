#pragma once

#include <cobble/graph/pattern/syntax.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

namespace cobble::graph {

/// A small connected graph to look for: any of up to 32 vertices, or a clique of any size.
class Pattern {
public:
  static constexpr int most_vertices = 32; ///< In a pattern that is no clique.

  /// A name such as `triangle` or `5-cycle`, or a list such as `0-1,1>2,0:7,1:kinase` of edges, arcs and labels.
  static Pattern parse(std::string_view text) {
    const detail::PatternText parsed(text, most_vertices);
    if (parsed.clique > 0) return clique(parsed.clique);
    Pattern pattern(parsed.vertices);
    for (const auto& [from, to, is_arc] : parsed.links) {
      pattern.neighbours_[at(from)] |= 1U << to;
      pattern.neighbours_[at(to)] |= 1U << from;
      if (is_arc) pattern.arcs_[at(from)] |= 1U << to;
    }
    for (const auto& [vertex, label] : parsed.labels)
      std::tie(pattern.labels_[at(vertex)], pattern.label_names_[at(vertex)]) = label;
    pattern.edges_ = parsed.links;
    pattern.check_connected(text);
    return pattern;
  }

  /// So that a call can be given a pattern's text.
  Pattern(const char* text) : Pattern(parse(text)) {}
  /// The same from a string.
  Pattern(const std::string& text) : Pattern(parse(text)) {}

  /// Joins each two of `size` vertices.
  static Pattern clique(int size) {
    if (size < 1) detail::fail("graph::Pattern", "a clique cannot have ", size, " vertices");
    Pattern pattern(size);
    for (int v = 0; v < size && size <= most_vertices; ++v) {
      pattern.neighbours_[at(v)] = ~0U >> (most_vertices - size) & ~(1U << v);
      for (int earlier = 0; earlier < v; ++earlier) pattern.edges_.push_back({earlier, v, false});
    }
    return pattern;
  }

  /// Its vertices.
  [[nodiscard]] int size() const { return size_; }

  /// Whether an edge, or an arc either way, joins the two vertices.
  [[nodiscard]] bool adjacent(int a, int b) const {
    check_vertices(a, b);
    return size_ > most_vertices ? a != b : (neighbours_[at(a)] >> b & 1U) != 0;
  }

  /// Whether it asks for an arc in this direction.
  [[nodiscard]] bool has_arc(int from, int to) const {
    check_vertices(from, to);
    return size_ <= most_vertices && (arcs_[at(from)] >> to & 1U) != 0;
  }

  /// -1 for a vertex that matches any label, or whose label is a text.
  [[nodiscard]] int label(int vertex) const {
    check_vertices(vertex, vertex);
    return size_ > most_vertices ? -1 : labels_[at(vertex)];
  }

  /// Empty unless the vertex's label is a text.
  [[nodiscard]] const std::string& label_name(int vertex) const {
    check_vertices(vertex, vertex);
    return label_names_[size_ > most_vertices ? 0 : at(vertex)];
  }

  /// The same pattern with another label on one vertex: a number, a text with -1, or -1 alone for any.
  [[nodiscard]] Pattern with_label(int vertex, int label, std::string name = {}) const {
    check_vertices(vertex, vertex);
    if (size_ > most_vertices || label < -1)
      detail::fail("graph::Pattern", "vertex ", vertex, " of ", *this, " cannot have the label ", label);
    Pattern other = *this;
    other.labels_[at(vertex)] = label;
    other.label_names_[at(vertex)] = std::move(name);
    return other;
  }

  /// The edges and arcs in the order written, with repeats, as a Multigraph matches them. A large clique lists none.
  [[nodiscard]] const std::vector<PatternEdge>& edges() const { return edges_; }

  /// Whether it has any arc.
  [[nodiscard]] bool directed() const { return arcs_ != Sets{}; }
  /// Whether any vertex has a label.
  [[nodiscard]] bool labelled() const {
    return std::ranges::any_of(labels_, [](int label) { return label != -1; }) ||
           !std::ranges::all_of(label_names_, [](const std::string& name) { return name.empty(); });
  }

  /// Whether all pairs are joined, with no arcs or labels.
  [[nodiscard]] bool is_clique() const {
    for (int v = 0; v < size_ && size_ <= most_vertices; ++v)
      if (std::popcount(neighbours_[at(v)]) + 1 < size_) return false;
    return !directed() && !labelled();
  }

  /// Text that `parse` reads back.
  [[nodiscard]] std::string to_string() const {
    if ((size_ > 8 || size_ == 1) && is_clique()) return detail::join(size_, "-clique");
    std::string text;
    for (int b = 0; b < size_; ++b) {
      for (int a = 0; a < b; ++a) {
        if (has_arc(a, b)) text += detail::join(',', a, '>', b);
        if (has_arc(b, a)) text += detail::join(',', b, '>', a);
        if (adjacent(a, b) && !has_arc(a, b) && !has_arc(b, a)) text += detail::join(',', a, '-', b);
      }
    }
    return (text + labels_text()).substr(1);
  }

  /// The same with the order and the repeats of `edges()`.
  [[nodiscard]] std::string as_written() const {
    std::string text;
    for (const auto& [from, to, is_arc] : edges_) text += detail::join(',', from, is_arc ? '>' : '-', to);
    return text.empty() || (size_ > 8 && is_clique()) ? to_string() : (text + labels_text()).substr(1);
  }

  /// Equal with the same numbering, not merely isomorphic. The order and the repeats of edges play no part.
  friend bool operator==(const Pattern& a, const Pattern& b) {
    return a.size_ == b.size_ && a.neighbours_ == b.neighbours_ && a.arcs_ == b.arcs_ && a.labels_ == b.labels_ &&
           a.label_names_ == b.label_names_;
  }
  /// Prints it as it can be read.
  friend std::ostream& operator<<(std::ostream& out, const Pattern& pattern) { return out << pattern.to_string(); }

private:
  using Sets = std::array<unsigned, most_vertices>;

  explicit Pattern(int size) : size_(size) { labels_.fill(-1); }

  static std::size_t at(int vertex) { return static_cast<std::size_t>(vertex); }

  [[nodiscard]] std::string labels_text() const {
    std::string text;
    for (int v = 0; v < size_; ++v) {
      if (const std::string& name = label_name(v); !name.empty()) {
        text += detail::join(',', v, ':', detail::is_label_word(name) ? name : detail::as_quoted_field(name));
      } else if (label(v) >= 0) {
        text += detail::join(',', v, ':', label(v));
      }
    }
    return text;
  }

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
  std::array<std::string, most_vertices> label_names_;
  std::vector<PatternEdge> edges_;
};

} // namespace cobble::graph
