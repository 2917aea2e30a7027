#pragma once

// How a count avoids the search, in words.

#include <cobble/graph/formula/method.hpp>
#include <cobble/graph/kernels/cliques.hpp>

namespace cobble::graph::detail {

inline std::string clique_text(int size, const Statistics& graph) {
  if (size <= 2) return "the graph's size";
  if (size == 3) return "from each middle vertex, with its higher neighbours in a bitmap";
  return join(is_for_pivots(size, graph) ? "by pivoting" : "depth first",
              " in the bit matrix of each vertex's higher neighbours");
}

inline std::string folds_text(const Folding& folding) {
  const auto power = [](const char* name, int exponent) {
    return exponent == 0 ? "" : join(" * ", name, exponent > 1 ? join('^', exponent) : "");
  };
  std::string text = "by folding the pattern, with each w at first 1";
  for (const Fold& fold : folding.folds)
    text += join("\n  w", fold.parent, " *= the sum over its edges of w", fold.leaf, power("triangles", fold.triangles),
                 power("squares", fold.squares));
  return join(text, "\n  the sum of w", folding.folds.back().parent, " over all vertices");
}

inline std::string method_text(const Pattern& pattern, bool induced, const Statistics& graph) {
  using Kind = Method::Kind;
  constexpr const char* search = "by the search";
  if (pattern.is_clique()) return clique_text(pattern.size(), graph);
  if (!has_formula(pattern, induced)) return search;
  if (induced) return "from the counts, not induced, of this and the denser patterns of its size";
  const Shape shape = shape_of(pattern);
  const Method method = method_for(shape);
  if (method.kind == Kind::search) return search;
  if (method.kind == Kind::squares) return "as pairs of wedges from each vertex to the same lower one";
  if (method.kind == Kind::pentagons) return "as pairs of wedges from each vertex to the two ends of a lower edge";
  std::string text = folds_text(method.folding);
  for (const auto& [merged, ways] : method.merged) {
    const bool is_searched = method_for(merged).kind == Kind::search;
    text += join("\n  less ", ways * symmetries(merged), " for each ", merged.pattern(),
                 is_searched ? ", by a search" : "");
  }
  return join(text, "\n  divided by ", symmetries(shape));
}

} // namespace cobble::graph::detail
