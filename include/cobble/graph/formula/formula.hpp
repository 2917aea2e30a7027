#pragma once

// Writes a count as a sum of terms, by inclusion and exclusion: over the ways in which the pattern can lie on one
// subgraph, over the pairs that must not be joined, and over the vertices that a term may merge.

#include <cobble/graph/formula/decompose.hpp>
#include <cobble/graph/search/prepare.hpp>

namespace cobble::graph::detail {

template <class T> using LinearCombination = std::map<T, std::int64_t>;

template <class T> void add_multiple(LinearCombination<T>& sum, const LinearCombination<T>& other, std::int64_t times) {
  for (const auto& [item, coefficient] : other) {
    sum[item] += times * coefficient;
    if (sum[item] == 0) sum.erase(item);
  }
}

struct Formula {
  LinearCombination<Term> terms;
  std::uint32_t divisor = 1;
};

/// The patterns that arise where vertices that need not stay apart are merged, and in how many ways each does.
class Mergers {
public:
  Mergers(const SmallConstraints& pattern, const PerSmallVertex<VertexSet>& apart) : pattern_(pattern), apart_(apart) {
    extend({}, {}, 0);
  }

  LinearCombination<SmallConstraints> found;

private:
  // NOLINTNEXTLINE(misc-no-recursion): at most eight deep.
  void extend(const SmallConstraints& merged, PerSmallVertex<int> class_of, int next) {
    if (next >= std::min(pattern_.size, small_pattern)) { // GCC unrolls the recursion, and must see where it ends.
      if (merged.size < pattern_.size) ++found[canonical(merged)];
      return;
    }
    for (class_of[next] = 0; class_of[next] <= merged.size; ++class_of[next])
      if (SmallConstraints more = merged; joins_class(more, class_of, next)) extend(more, class_of, next + 1);
  }

  bool joins_class(SmallConstraints& merged, const PerSmallVertex<int>& class_of, int vertex) const {
    const int own = class_of[vertex] % small_pattern; // Or GCC warns.
    if (own == merged.size) {
      merged.label[merged.size++] = any_label;
      for (int other = 0; other < own; ++other) merged.link(own, other, any_link);
    }
    if (merged.label[own] == any_label) merged.label[own] = pattern_.label[vertex];
    if (pattern_.label[vertex] != any_label && pattern_.label[vertex] != merged.label[own]) return false;
    merged.links[own][own] |= pattern_.links[vertex][vertex];
    for (int v = 0; v < vertex; ++v) {
      const int other = class_of[v];
      if (other == own && (pattern_.adjacent(vertex, v) || has(apart_[vertex], v))) return false;
      if (other == own) continue;
      merged.link(own, other, merged.links[own][other] & pattern_.links[vertex][v]);
      if (merged.links[own][other] == 0) return false;
    }
    return true;
  }

  const SmallConstraints& pattern_;
  const PerSmallVertex<VertexSet>& apart_;
};

class FormulaBuilder {
public:
  /// Motifs with arcs share more terms if an edge is written as the sum of its three links.
  explicit FormulaBuilder(const Statistics& graph, bool splits_edges = false)
      : terms(graph), splits_edges_(splits_edges) {}

  /// The matches that lie on a vertex or entry by any of the terminals, or with a total's all of them. Nothing if the
  /// search is the better way.
  std::optional<Formula> formula_for(const Question& question, const std::vector<Terminal>& terminals) {
    // An induced count follows from those of the denser patterns, of which there must be few.
    if (!question.conditions.empty() || question.pattern.size() > (question.induced ? 5 : small_pattern))
      return std::nullopt;
    const SmallConstraints own(question.pattern, question.induced);
    Formula formula;
    std::optional<LinearCombination<SmallConstraints>> patterns = {{{own, 1}}};
    if (question.matching == Matching::subgraphs) {
      const bool has_rivals = !rivals(PatternConstraints(own)).empty();
      const Symmetries symmetries(has_rivals ? outline(own) : own);
      formula.divisor = static_cast<std::uint32_t>(symmetries.order().low());
      if (has_rivals) patterns = any_arrangement(own, symmetries);
    }
    if (!patterns) return std::nullopt;
    LinearCombination<SmallConstraints> rooted;
    for (const auto& [pattern, times] : *patterns)
      for (const Terminal at : terminals) rooted[canonical(with_terminal(pattern, at))] += times;
    for (const auto& [pattern, times] : rooted) add_multiple(formula.terms, embeddings(pattern), times);
    return formula;
  }

  Terms terms;

private:
  // A terminal's ends have these roles.
  static constexpr Links at_from = 1;
  static constexpr Links at_to = 2;

  static SmallConstraints with_terminal(SmallConstraints pattern, Terminal at) {
    if (!at.is_total()) pattern.links[at.from][at.from] = at_from;
    if (at.is_edge()) pattern.links[at.to][at.to] = at_to;
    return pattern;
  }

  /// The maps that meet the demands in any of their arrangements.
  static std::optional<LinearCombination<SmallConstraints>> any_arrangement(const SmallConstraints& own,
                                                                            const Symmetries& shape) {
    constexpr std::size_t most = 4096;
    const auto all = arrangements(own, shape, most);
    if (!all) return std::nullopt;
    LinearCombination<SmallConstraints> sum;
    for (const SmallConstraints& next : *all) {
      LinearCombination<SmallConstraints> added{{next, 1}};
      for (const auto& [earlier, times] : sum)
        if (SmallConstraints both = earlier; both.intersect(next)) added[both] -= times;
      add_multiple(sum, added, 1);
      if (sum.size() > most) return std::nullopt;
    }
    return sum;
  }

  /// The one-to-one maps of a canonical pattern.
  // NOLINTNEXTLINE(misc-no-recursion): each level has fewer vertices, or fewer pairs that must be unjoined.
  const LinearCombination<Term>& embeddings(const SmallConstraints& pattern) {
    if (const auto known = known_.find(pattern); known != known_.end()) return known->second;
    LinearCombination<Term> sum;
    LinearCombination<SmallConstraints> others = without_an_unjoined_pair(pattern);
    if (others.empty()) {
      SmallConstraints unmarked = pattern;
      Terminal at;
      for (int v = 0; v < pattern.size; ++v)
        if (const Links role = std::exchange(unmarked.links[v][v], 0); role != 0)
          (role == at_from ? at.from : at.to) = v;
      const Decomposition parts(terms, unmarked, at);
      sum[parts.term] = 1;
      add_multiple(others, Mergers(pattern, parts.apart).found, -1);
    }
    for (const auto& [other, times] : others) add_multiple(sum, embeddings(other), times);
    return known_[pattern] = std::move(sum);
  }

  /// Empty if it has none.
  [[nodiscard]] LinearCombination<SmallConstraints> without_an_unjoined_pair(SmallConstraints pattern) const {
    LinearCombination<SmallConstraints> sum;
    for (int pair = 0; pair < pattern.size * pattern.size && sum.empty(); ++pair) {
      const int a = pair / pattern.size;
      const int b = pair % pattern.size;
      if (a == b || pattern.links[a][b] != unjoined) continue;
      const auto add = [&](unsigned links, int times) {
        pattern.link(a, b, static_cast<Links>(links));
        sum[canonical(pattern)] += times;
      };
      add(any_link, 1);
      if (!splits_edges_) add(joined, -1);
      for (int link = arc_out; link <= both_arcs && splits_edges_; ++link) add(1U << link, -1);
    }
    return sum;
  }

  bool splits_edges_;
  std::map<SmallConstraints, LinearCombination<Term>> known_;
};

} // namespace cobble::graph::detail
