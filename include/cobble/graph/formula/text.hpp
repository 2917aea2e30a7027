#pragma once

// How a count avoids the search, in words.

#include <cobble/graph/formula/answers.hpp>
#include <cobble/graph/plan/shapes.hpp>

namespace cobble::graph::detail {

inline std::string clique_text(int size, const Statistics& graph) {
  if (size <= 2) return "the graph's size";
  if (size == 3) return "from each middle vertex, with its higher neighbours in a bitmap";
  return join(is_for_pivots(size, graph) ? "by pivoting" : "depth first",
              " in the bit matrix of each vertex's higher neighbours");
}

class FormulaText {
public:
  FormulaText(const Terms& terms, const Formula& formula, const Statistics& graph) : terms_(terms), graph_(graph) {
    std::string sum;
    for (const auto& [term, times] : formula.terms)
      sum += join(sum.empty() ? "" : " ",
                  times < 0     ? "- "
                  : sum.empty() ? ""
                                : "+ ",
                  std::abs(times) > 1 ? join(std::abs(times), ' ') : "", name_of(term));
    text = join("by a formula, whose terms count maps of the pattern's parts:", lines_,
                names_.size() > most_lines ? join("\n  and ", names_.size() - most_lines, " more terms")
                                           : join("\n  the count is (", sum, ") / ", formula.divisor));
  }

  std::string text;
  double search_cost = 0; ///< Of the terms that need a search.

private:
  static constexpr std::size_t most_lines = 30;

  std::string name_of(Term term) { // NOLINT(misc-no-recursion): at most eight deep.
    if (!names_.contains(term)) {
      const std::string line = meaning_of(term);
      const std::string name = names_[term] = join('t', names_.size());
      if (names_.size() <= most_lines) lines_ += join("\n  ", name, " = ", line);
    }
    return names_[term];
  }

  std::string meaning_of(Term term) { // NOLINT(misc-no-recursion)
    const auto& [shape, solver] = terms_.atom(term.atom);
    std::string weights;
    for (int a = 0; a < shape.size(); ++a)
      for (int b = a; b < shape.size(); ++b)
        for (const Term factor : terms_.factors(shape.weights[a][b]))
          weights += join(weights.empty() ? ", weighted by " : " * ", name_of(factor), '(', a,
                          a == b ? "" : join(',', b), ')');
    const Terminal at = term.at;
    const std::string pattern = pattern_of(shape.demands).to_string();
    return join(pattern == "1-clique" ? "vertex 0" : pattern,
                at.is_total()  ? ""
                : at.is_edge() ? join(" at each edge ", at.from, '-', at.to)
                               : join(" at each vertex ", at.from),
                weights, ": ", method_of(term));
  }

  std::string method_of(Term term) {
    const auto& [shape, solver] = terms_.atom(term.atom);
    if (solver == Solver::product) return shape.size() == 1 ? "a pass over the vertices" : "a pass over the edges";
    if (solver == Solver::squares) return "as pairs of wedges from each vertex to the same lower one";
    if (solver == Solver::pentagons) return "as pairs of wedges from each vertex to the two ends of a lower edge";
    if (solver == Solver::walks) return "as walks from each vertex";
    if (solver != Solver::search)
      return clique_text(shape.is_plain() && term.at.is_total() ? shape.size() : std::min(shape.size(), 4), graph_);
    const PatternConstraints demands(shape.demands);
    search_cost +=
        CostModel(graph_).estimate(Planner(demands, terms_.symmetries(term.atom), graph_, Goal::count).cheapest()).cost;
    return "by a search";
  }

  const Terms& terms_;
  const Statistics& graph_;
  std::map<Term, std::string> names_;
  std::string lines_;
};

struct Method {
  std::string text = "by the search";
  std::optional<double> search_cost = {}; ///< Nothing for the search of the whole pattern.
};

inline Method method_for(const Question& question, const Statistics& graph) {
  if (question.is_plain_clique()) return {clique_text(question.pattern.size(), graph), 0};
  FormulaBuilder builder(graph);
  const std::optional<Formula> formula = formula_if_better(builder, question, {{}}, graph);
  if (!formula ||
      (formula->terms.size() == 1 && builder.terms.atom(formula->terms.begin()->first.atom).solver == Solver::search))
    return {};
  const FormulaText made(builder.terms, *formula, graph);
  return {made.text, made.search_cost};
}

} // namespace cobble::graph::detail
