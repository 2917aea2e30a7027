#pragma once

// Answers several questions about one graph at once: by formulas, which share their terms, or else by the search.

#include <cobble/graph/formula/evaluate.hpp>
#include <cobble/graph/formula/formula.hpp>

namespace cobble::graph::detail {

inline constexpr const char* terms_overflow = "the formula's terms do not fit in their bits, though the count may";

/// Where rare labels leave a search less to do than one pass over the graph, no formula can beat it.
inline bool is_search_cheaper(const Question& question, const Statistics& graph) {
  return graph.degree == 0 ||
         (question.pattern.labelled() && question.pattern.size() <= small_pattern &&
          CostModel(graph).estimate(program_for(question, graph, Goal::count)).cost < graph.vertices * graph.degree);
}

inline std::optional<Formula> formula_if_better(FormulaBuilder& builder, const Question& question,
                                                const std::vector<Terminal>& terminals, const Statistics& graph) {
  return is_search_cheaper(question, graph) ? std::nullopt : builder.formula_for(question, terminals);
}

/// Nothing if it has overflowed.
inline std::optional<Count> value_of(const Formula& formula, const std::map<Term, Tally>& totals) {
  Tally added;
  Tally taken;
  for (const auto& [term, times] : formula.terms)
    (times > 0 ? added : taken) += totals.at(term) * Tally{static_cast<std::uint64_t>(std::abs(times))};
  if (added.overflowed != 0 || taken.overflowed != 0) return std::nullopt;
  return (Count::from_words(added.high, added.low) - Count::from_words(taken.high, taken.low)) / formula.divisor;
}

template <class Conditions = NoConditions, class Exec, class Space>
std::vector<Count> count_all(const Mining& call, const Exec& exec, const GraphParts<Space>& graph,
                             const std::vector<Question>& questions, bool splits_edges = false) {
  FormulaBuilder builder(graph.statistics, splits_edges);
  std::vector<std::optional<Formula>> formulas;
  std::map<Term, Tally> totals;
  std::vector<Term> results;
  for (const Question& question : questions)
    if (const auto& formula = formulas.emplace_back(formula_if_better(builder, question, {{}}, graph.statistics)))
      for (const auto& [term, times] : formula->terms)
        if (totals.try_emplace(term).second) results.push_back(term);
  if (!results.empty()) {
    Evaluator<Exec, Space> evaluator(call, exec, graph, builder.terms, results);
    for (auto& [term, total] : totals) total = evaluator.take_total(term);
  }

  std::vector<Count> counts;
  for (const std::optional<Formula>& formula : formulas) {
    const std::optional<Count> count = formula ? value_of(*formula, totals) : std::nullopt;
    Mining searching = call.part(std::ssize(counts), std::ssize(questions));
    if (formula) searching.why_search = terms_overflow;
    counts.push_back(count ? *count : count_by_search<Conditions>(searching, exec, graph, questions[counts.size()]));
  }
  call.show(1);
  return counts;
}

/// For each vertex or entry: the matches that lie on it by one of the terminals. Unless they are embeddings, the
/// pattern's symmetries and rivals must keep the set of terminals.
struct LocalQuestion {
  Question question;
  std::vector<Terminal> terminals;
};

/// Adds multiples of a term to several answers, in two's complement.
struct AddMultiples {
  struct Multiple {
    Tally* sums;
    std::int64_t times;
  };

  KOKKOS_FUNCTION void operator()(Index i) const {
    const Tally value = on_entries ? product.at_entry(i) : product.at_row(static_cast<Vertex>(i));
    if (value.is_zero()) return;
    for (int k = 0; k < count; ++k) {
      const auto [sums, times] = multiples[k];
      const Tally size = value * Tally{static_cast<std::uint64_t>(times < 0 ? -times : times)};
      Tally sum = sums[i];
      sum += value * signed_tally(times);
      // Below this the sum of all terms cannot wrap.
      sum.overflowed = sums[i].overflowed | size.overflowed | (size.high > most_high ? 1U : 0U);
      sums[i] = sum;
    }
  }

  EdgeProduct product;
  bool on_entries;
  const Multiple* multiples;
  int count;
  std::uint64_t most_high;
};

/// Gives 1 for a sum that has overflowed.
struct DivideSums {
  KOKKOS_FUNCTION Index operator()(Index i) const {
    if (const std::uint32_t divisor = divisors[i / places]; divisor > 1) sums[i].divide_by(divisor);
    return sums[i].overflowed;
  }

  Tally* sums;
  const std::uint32_t* divisors;
  Index places;
};

/// False if they have overflowed.
template <class Exec, class Space>
bool add_by_formulas(const Mining& call, const Exec& exec, const GraphParts<Space>& graph, const Terms& terms,
                     const std::vector<Formula>& formulas, Tally* sums, Index places) {
  std::map<Term, std::vector<AddMultiples::Multiple>> uses;
  std::vector<std::uint32_t> divisors;
  for (const Formula& formula : formulas) {
    for (const auto& [term, times] : formula.terms) uses[term].push_back({sums + std::ssize(divisors) * places, times});
    divisors.push_back(formula.divisor);
  }
  std::vector<Term> results;
  std::vector<AddMultiples::Multiple> all;
  for (const auto& [term, multiples] : uses) {
    results.push_back(term);
    all.insert(all.end(), multiples.begin(), multiples.end());
  }
  const Uploaded<AddMultiples::Multiple, Exec> multiples(exec, all);
  const Uploaded<std::uint32_t, Exec> on_device(exec, divisors);
  Evaluator<Exec, Space> evaluator(call, exec, graph, terms, results);
  const AddMultiples::Multiple* next = multiples.data();
  bool fits = true;
  for (const Term term : results) {
    const auto count = static_cast<int>(uses[term].size());
    fits = fits && evaluator.take_product(term, [&](const EdgeProduct& product) {
      for_each_item(exec, "cobble::graph::add_term", places,
                    AddMultiples{product, term.at.is_edge(), next, count, ~std::uint64_t{0} / (2 * results.size())});
    });
    next += count;
  }
  return fits && fold_items<Max>(exec, "cobble::graph::divide", std::ssize(formulas) * places,
                                 DivideSums{sums, on_device.data(), places}) <= 0;
}

template <class Conditions = NoConditions, class Exec, class Space>
void add_by_search(const Mining& call, const Exec& exec, const GraphParts<Space>& graph, const LocalQuestion& asked,
                   Tally* sums) {
  std::vector<Credit> credits;
  if (asked.question.matching == Matching::subgraphs) {
    for (const Terminal at : asked.terminals) credits.push_back({at, sums});
  } else {
    const Symmetries symmetries(asked.question.constraints());
    std::map<Terminal, Tally> times;
    for (const Terminal at : asked.terminals)
      for (const Terminal image : symmetries.orbit(at)) times[image] += tally_of(symmetries.keeping(at));
    for (const auto& [at, each] : times) credits.push_back({at, sums, each});
  }
  with_search<CreditSink, Conditions>(
      call, exec, graph, asked.question, Goal::credit,
      [&](const auto& search, const Program& program) { give_credits(exec, search, program, {}, credits); });
}

/// Sets `places` sums for each question, by rank. They start at 0.
template <class Conditions = NoConditions, class Exec, class Space>
void count_locally(const Mining& call, const Exec& exec, const GraphParts<Space>& graph,
                   const std::vector<LocalQuestion>& questions, Tally* sums, Index places) {
  if (places == 0) return call.publish_no_kernel("the graph has nothing to search");
  FormulaBuilder builder(graph.statistics);
  std::vector<Formula> formulas;
  for (const auto& [question, terminals] : questions)
    if (auto formula = formula_if_better(builder, question, terminals, graph.statistics)) formulas.push_back(*formula);
  Mining searching = call;
  if (formulas.size() == questions.size()) {
    if (add_by_formulas(call, exec, graph, builder.terms, formulas, sums, places)) return call.show(1);
    Traits<Exec>::Runtime::zero(exec, sums, questions.size() * static_cast<std::size_t>(places) * sizeof(Tally));
    searching.why_search = terms_overflow;
  }
  for (Index i = 0; i < std::ssize(questions); ++i)
    add_by_search<Conditions>(searching.part(i, std::ssize(questions)), exec, graph,
                              questions[static_cast<std::size_t>(i)], sums + i * places);
}

} // namespace cobble::graph::detail
