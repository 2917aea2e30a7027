#pragma once

// The syntax of patterns.

#include <cobble/base/error.hpp>
#include <cobble/base/text.hpp>
#include <cobble/graph/storage/names.hpp>

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace cobble::graph {

/// An edge of a pattern, as it was written.
struct PatternEdge {
  int from;    ///< The vertex that was written first.
  int to;      ///< The other.
  bool is_arc; ///< Whether the direction matters.
};

namespace detail {

/// Whether a label can be written without quotes.
inline bool is_label_word(std::string_view text) {
  return text.find_first_of(",\" \t\r\n") == std::string_view::npos && trimmed(text) == text &&
         std::any_of(text.begin(), text.end(), [](char c) { return is_word_character(c) && !is_digit(c); });
}

/// A pattern's text, taken apart. Either `clique` is its size, or the other fields describe it.
class PatternText {
public:
  PatternText(std::string_view text, int most) : text_(text), most_(most) {
    const std::string lower = lowered(trimmed(text));
    if (lower.empty()) refuse("it is empty");
    if (std::none_of(lower.begin(), lower.end(), is_letter) || lower.find(':') != std::string::npos) {
      read_list(text);
    } else {
      read_name(lower);
    }
  }

  int clique = 0;
  int vertices = 0;
  std::vector<PatternEdge> links;
  std::map<int, std::pair<int, std::string>> labels; ///< A number, or -1 and a text.

private:
  template <class... Parts> [[noreturn]] void refuse(const Parts&... parts) const {
    fail("graph::Pattern::parse", in_quotes(text_), " is no pattern: ", parts...);
  }

  void read_name(std::string_view name) {
    static const std::map<std::string_view, std::string_view> fixed{{"wedge", "0-1,1-2"},
                                                                    {"triangle", "0-1,0-2,1-2"},
                                                                    {"diamond", "0-1,0-2,1-2,0-3,1-3"},
                                                                    {"tailed-triangle", "0-1,0-2,1-2,0-3"},
                                                                    {"house", "0-1,1-2,2-3,3-0,0-4,1-4"},
                                                                    {"bowtie", "0-1,0-2,1-2,0-3,0-4,3-4"}};
    if (const auto known = fixed.find(name); known != fixed.end()) return read_list(known->second);

    const bool directed = name.starts_with("directed-");
    if (directed) name.remove_prefix(std::string_view("directed-").size());
    const std::size_t dash = std::min(name.find('-'), name.size());
    const std::optional<int> size = parsed_integer<int>(name.substr(0, dash));
    const std::string_view family = name.substr(dash);
    if (size && family == "-cycle") return make_ring(*size, *size, directed ? 2 : 3, directed);
    if (size && !directed && family == "-path") return make_ring(*size, *size - 1, 2, false);
    if (size && !directed && family == "-star") return make_star(*size);
    if (!size || directed || family != "-clique")
      refuse("give edges as in 0-1,1-2,2-0, or one of wedge, triangle, diamond, tailed-triangle, house, bowtie, "
             "K-clique, K-cycle, directed-K-cycle, K-path and K-star, with a number for K");
    if (*size < 1) refuse("a clique needs a vertex");
    clique = *size;
  }

  void make_ring(int size, int edges, int fewest, bool directed) {
    if (size < fewest || size > most_) refuse("K must be from ", fewest, " to ", most_);
    vertices = size;
    for (int v = 0; v < edges; ++v) links.push_back({v, (v + 1) % size, directed});
  }

  void make_star(int leaves) {
    if (leaves < 1 || leaves >= most_) refuse("K must be from 1 to ", most_ - 1);
    vertices = leaves + 1;
    for (int leaf = 1; leaf <= leaves; ++leaf) links.push_back({0, leaf, false});
  }

  void read_list(std::string_view list) {
    for (std::size_t start = 0; start <= list.size();) {
      std::size_t end = start;
      for (bool is_quoted = false; end < list.size() && (is_quoted || list[end] != ','); ++end)
        is_quoted = is_quoted != (list[end] == '"');
      read_item(trimmed(list.substr(start, end - start)));
      start = end + 1;
    }
    if (vertices <= most_) return;
    std::set<std::pair<int, int>> edges;
    for (const PatternEdge& link : links) edges.emplace(std::minmax(link.from, link.to));
    const bool has_arc = std::any_of(links.begin(), links.end(), [](const PatternEdge& link) { return link.is_arc; });
    if (has_arc || !labels.empty() || std::ssize(edges) != Index{vertices} * (vertices - 1) / 2)
      refuse("it has vertices up to ", vertices - 1, ", and only a clique may have more than ", most_);
    clique = vertices;
  }

  /// A word with a letter, or anything in quotes, where two quotes stand for one. Empty for what is neither.
  static std::string label_text(std::string_view written) {
    if (is_label_word(written)) return std::string(written);
    if (written.size() < 2 || written.front() != '"' || written.back() != '"') return "";
    std::string text;
    for (std::size_t i = 1; i + 1 < written.size(); i += written[i] == '"' ? 2U : 1U) text += written[i];
    return as_quoted_field(text) == written ? text : "";
  }

  void read_item(std::string_view item) {
    const std::size_t sign = item.find_first_of("->:");
    const int first = parsed_integer<int>(trimmed(item.substr(0, sign))).value_or(-1);
    const std::string_view rest = sign == std::string_view::npos ? "" : trimmed(item.substr(sign + 1));
    const int second = parsed_integer<int>(rest).value_or(-1);
    const bool is_label = !rest.empty() && item[sign] == ':';
    const std::string name = is_label && second < 0 ? label_text(rest) : "";
    if (first < 0 || (second < 0 && name.empty()))
      refuse(in_quotes(item), " is not an edge (0-1), an arc (0>1) or a label (0:7, 0:kinase or 0:\"any text\")");
    const int highest = is_label ? first : std::max(first, second);
    if (highest >= most_vertices) refuse("vertex ", highest, " is too large");
    vertices = std::max(vertices, highest + 1);
    if (is_label) {
      if (const std::pair label(second, name); labels.emplace(first, label).first->second != label)
        refuse("vertex ", first, " has two labels");
    } else {
      if (first == second) refuse(in_quotes(item), " is a self-loop");
      links.push_back({first, second, item[sign] == '>'});
    }
  }

  std::string_view text_;
  int most_;
};

} // namespace detail
} // namespace cobble::graph
