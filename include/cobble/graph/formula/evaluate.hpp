#pragma once

// Evaluates the terms of a call's formulas. Each atom runs once, for all its terminals, and a term's memory is given
// back after its last use.

#include <cobble/graph/formula/solvers.hpp>

namespace cobble::graph::detail {

template <class Exec, class Space> class Evaluator {
public:
  /// Each of the `results` is then taken once.
  Evaluator(const Mining& call, const Exec& exec, const GraphParts<Space>& graph, const Terms& terms,
            const std::vector<Term>& results)
      : call_(call), context_{exec, graph, terms}, terms_(terms) {
    for (const Term result : results) want(result);
    const auto has_labels = [&](const auto& entry) { return terms.atom(entry.first).shape.demands.has_labels(); };
    if (std::ranges::any_of(atoms_, has_labels)) context_.labels = ranked_labels(exec, graph);
  }

  /// It has overflowed if any number on the way has.
  Tally take_total(Term term) {
    evaluate(term.atom);
    return atoms_[term.atom].total;
  }

  /// Calls `use(product)` with a term of a vertex or an edge alone. False if a number on the way has overflowed.
  template <class Use> bool take_product(Term term, Use use) {
    const bool fits = evaluate_inputs(term.atom);
    use(context_.product(terms_.atom(term.atom).shape, term.at, ~0U));
    release_inputs(term.atom);
    return fits;
  }

private:
  struct State {
    std::set<Terminal> wanted;
    bool is_evaluated = false;
    bool fits = true;
    Tally total = {};
  };

  [[nodiscard]] bool is_product(int atom) const { return terms_.atom(atom).solver == Solver::product; }

  /// Products read their inputs for each of their terms, and other atoms once.
  void want(Term term) { // NOLINT(misc-no-recursion): at most eight deep.
    ++uses_[term];
    const bool is_new = !atoms_.contains(term.atom);
    if (!atoms_[term.atom].wanted.insert(term.at).second || !(is_new || is_product(term.atom))) return;
    parts_ += is_product(term.atom) ? 0 : 1;
    for (const Term input : terms_.inputs(term.atom)) want(input);
  }

  const Label* ranked_labels(const Exec& exec, const GraphParts<Space>& graph) {
    Label* const ranked = labels_.emplace(exec, context_.rows.vertices).data();
    for_each_item(exec, "cobble::graph::rank_labels", context_.rows.vertices,
                  RankLabels{graph.labels.data(), context_.ordered.original.data(), ranked});
    return ranked;
  }

  bool evaluate_inputs(int atom) { // NOLINT(misc-no-recursion)
    bool fits = true;
    for (const Term input : terms_.inputs(atom)) {
      evaluate(input.atom);
      fits = fits && atoms_[input.atom].fits;
    }
    return fits;
  }

  void release_inputs(int atom) {
    for (const Term input : terms_.inputs(atom))
      if (--uses_[input] == 0) context_.known.erase(input);
  }

  void evaluate(int atom) { // NOLINT(misc-no-recursion)
    State& state = atoms_[atom];
    if (std::exchange(state.is_evaluated, true)) return;
    state.fits = evaluate_inputs(atom);
    const WeightedShape& shape = terms_.atom(atom).shape;
    if (shape.size() == 1) {
      state.total = sum_over_vertices(context_.product(shape, {0}, ~0U));
    } else if (shape.size() == 2) {
      context_.known[{atom, {0}}] = context_.row_sums(context_.product(shape, {0, 1}, ~0U));
    } else {
      state.total = solve(atom, state.wanted);
      state.fits = state.fits && state.total.overflowed == 0;
    }
    state.total.overflowed |= state.fits ? 0U : 1U;
    release_inputs(atom);
  }

  [[nodiscard]] Tally sum_over_vertices(const EdgeProduct& vertex) const {
    const Zeros<Tally, Exec> total(context_.exec, 1);
    run(call_, context_.exec,
        mining_choice("cobble::graph::fold::total", "the pattern folds into sums over edges", context_.rows,
                      SumRows::stretch),
        {.teams = smaller<Index>(ceil_div(context_.rows.vertices, 4096), 1024)},
        SumVertices<Exec>{vertex, total.data()});
    return value_at(context_.exec, total.data());
  }

  /// The kernels run for as few terminals as give the others: an edge gives its reverse, and both its ends.
  Tally solve(int atom, const std::set<Terminal>& wanted) {
    const Mining part = call_.part(parts_done_++, parts_);
    AtomSolver<Exec, Space> solver(part, context_, atom);
    std::vector<Terminal> direct;
    const auto source_of = [&](Terminal at) {
      return std::ranges::find_if(direct, [&](Terminal edge) {
        return edge == at || gives(atom, edge, at) || gives(atom, edge.reversed(), at);
      });
    };
    const PerSmallVertex<VertexSet> neighbours = terms_.atom(atom).shape.demands.neighbours();
    for (const bool are_edges : {true, false})
      for (const Terminal at : wanted)
        if (!at.is_total() && at.is_edge() == are_edges && source_of(at) == direct.end())
          direct.push_back(are_edges || solver.credits_vertices()
                               ? at
                               : terms_.term(atom, {at.from, std::countr_zero(neighbours[at.from])}).at);

    const Tally total = solver.solve(direct);
    for (const Terminal at : wanted) {
      if (at.is_total()) continue;
      const Terminal source = *source_of(at);
      StoredTerm made = solver.found.at(source);
      if (source != at && !gives(atom, source, at)) made = mirrored(made);
      if (source.is_edge() && !at.is_edge()) {
        EdgeProduct edge{context_.rows};
        edge.of_entry.multiply_by(made.values);
        made = context_.row_sums(edge);
      }
      context_.known[{atom, at}] = made;
    }
    return total;
  }

  /// Whether the terminal is like the edge, or like its first end.
  [[nodiscard]] bool gives(int atom, Terminal edge, Terminal at) const {
    return edge.is_edge() && terms_.term(atom, at.is_edge() ? edge : Terminal{edge.from}).at == at;
  }

  [[nodiscard]] StoredTerm mirrored(const StoredTerm& term) const {
    StoredTerm made = term;
    const auto copy = [&]<class T>(const T*& values) {
      const auto other = std::make_shared<Workspace<T, Exec>>(context_.exec, context_.rows.entries);
      for_each_item(context_.exec, "cobble::graph::mirror", context_.rows.entries,
                    CopyMirrors<T>{context_.rows, values, other->data()});
      values = other->data();
      made.memory = other;
    };
    made.values.narrow != nullptr ? copy(made.values.narrow) : copy(made.values.wide);
    return made;
  }

  const Mining& call_;
  TermContext<Exec, Space> context_;
  const Terms& terms_;
  std::optional<Workspace<Label, Exec>> labels_;
  std::map<int, State> atoms_;
  std::map<Term, int> uses_;
  Index parts_ = 0;
  Index parts_done_ = 0;
};

} // namespace cobble::graph::detail
