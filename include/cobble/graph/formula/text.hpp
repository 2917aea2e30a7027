#pragma once

// How a count avoids the search, in words.

#include <cobble/graph/cliques.hpp>
#include <cobble/graph/formula/method.hpp>

namespace cobble::graph::detail {

inline std::string clique_text(int size) {
  if (size <= 2) return "the graph's size";
  if (size == 3) return "from each middle vertex, with its higher neighbours in a bitmap";
  return join(size <= largest_small_clique ? "depth first" : "by pivoting",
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

inline std::string method_text(const Pattern& pattern, bool induced) {
  using Kind = Method::Kind;
  constexpr const char* search = "by the search";
  if (pattern.is_clique()) return clique_text(pattern.size());
  if (!has_formula(pattern, induced)) return search;
  if (induced) return "from the counts, not induced, of this and the denser patterns of its size";
  const Shape shape = shape_of(pattern);
  const Method method = method_for(shape);
  if (method.kind == Kind::search) return search;
  if (method.kind == Kind::squares) return "as pairs of wedges from each vertex to the same lower one";
  std::string text =
      method.kind == Kind::folds ? folds_text(method.folding) : "as closed walks, from each vertex's wedges";
  for (const auto& [merged, ways] : method.merged)
    text += join("\n  less ", ways * symmetries(merged), " for each ", merged.pattern());
  return join(text, "\n  divided by ", symmetries(shape));
}

} // namespace cobble::graph::detail
