#pragma once

// Runs the kernels for one atom of three or more vertices, whose weights are known.

#include <cobble/graph/formula/products.hpp>
#include <cobble/graph/formula/terms.hpp>
#include <cobble/graph/kernels/cliques.hpp>
#include <cobble/graph/kernels/typed_cliques.hpp>
#include <cobble/graph/kernels/typed_cycles.hpp>
#include <cobble/graph/kernels/walks.hpp>
#include <cobble/graph/kernels/wedges.hpp>
#include <cobble/graph/search/count.hpp>
#include <cobble/graph/search/credit.hpp>

namespace cobble::graph::detail {

/// A term's values, with the memory that holds them.
struct StoredTerm {
  Values values = {};
  std::shared_ptr<const void> memory = {};
};

template <class T, class Exec> struct Zeros : Workspace<T, Exec> {
  Zeros(const Exec& exec, Index count) : Workspace<T, Exec>(exec, count + 1) {
    Traits<Exec>::Runtime::zero(exec, this->data(), static_cast<std::size_t>(count + 1) * sizeof(T));
  }
};

/// The graph as the terms of one call see it.
template <class Exec, class Space> struct TermContext {
  /// The edge's demands and weights, with those of its first or second vertex only if they are among `weighted`.
  [[nodiscard]] EdgeProduct product(const WeightedShape& shape, Terminal edge, VertexSet weighted) const {
    EdgeProduct made{rows, {labels, ordered.links.data(), shape.demands.label[edge.from]}};
    const auto multiply = [&](Product& product, int a, int b) {
      if (a != b || has(weighted, a))
        for (const Term factor : terms.factors(shape.weights[a][b])) product.multiply_by(known.at(factor).values);
    };
    multiply(made.of_row, edge.from, edge.from);
    if (!edge.is_edge()) return made;
    made.demand.column_label = shape.demands.label[edge.to];
    made.demand.links = shape.demands.links[edge.from][edge.to];
    multiply(made.of_entry, edge.from, edge.to);
    multiply(made.of_column, edge.to, edge.to);
    return made;
  }

  [[nodiscard]] StoredTerm row_sums(const EdgeProduct& edge) const {
    const auto sums = std::make_shared<Zeros<Tally, Exec>>(exec, rows.vertices);
    for_each_item(exec, "cobble::graph::fold", ceil_div(rows.entries, SumRows::stretch), SumRows{edge, sums->data()});
    return {{nullptr, sums->data()}, sums};
  }

  const Exec& exec;
  const GraphParts<Space>& graph;
  const Terms& terms;
  const DegreeOrderedGraph<Space>& ordered = degree_ordered(exec, graph);
  DegreeOrderedRows rows = ordered.rows();
  const Label* labels = nullptr; ///< By rank.
  std::map<Term, StoredTerm> known = {};
};

template <class Exec, class Space> class AtomSolver {
  using Narrow = std::uint64_t;

public:
  AtomSolver(const Mining& call, const TermContext<Exec, Space>& context, int number)
      : call_(call), context_(context), exec_(context.exec), rows_(context.rows),
        shape_(context.terms.atom(number).shape), solver_(context.terms.atom(number).solver),
        symmetries_(context.terms.symmetries(number)), neighbours_(shape_.demands.neighbours()) {}

  /// Whether it can count for each vertex without a count for each edge.
  [[nodiscard]] bool credits_vertices() const {
    return solver_ == Solver::cliques || solver_ == Solver::search ||
           (solver_ == Solver::triangles && shape_.is_plain());
  }

  /// Fills `found` for these terminals, and returns the total. That has overflowed if any of them has.
  Tally solve(const std::vector<Terminal>& wanted) {
    Tally total = run(wanted);
    for (const auto& [at, sums] : found) {
      const Index size = size_of(at);
      if (sums.values.wide != nullptr)
        add_up_exactly(call_, exec_, const_cast<Tally*>(sums.values.wide), size); // NOLINT
      if (sums.values.narrow == nullptr) continue;
      auto* const narrow = const_cast<Narrow*>(sums.values.narrow); // NOLINT(*-const-cast): it made them.
      fits_ = add_up_exactly(call_, exec_, narrow, size) && fits_;
      if (at.is_edge() && has_shares_) join_shares(exec_, rows_, narrow);
    }
    total.overflowed |= fits_ ? 0U : 1U;
    return total;
  }

  std::map<Terminal, StoredTerm> found;

private:
  [[nodiscard]] Index size_of(Terminal at) const { return at.is_edge() ? rows_.entries : rows_.vertices; }

  Narrow* sums_for(Terminal at, Narrow times = 1) {
    const auto sums = std::make_shared<Zeros<Narrow, Exec>>(exec_, size_of(at));
    found[at] = {{sums->data(), nullptr, times}, sums};
    return sums->data();
  }

  Tally run(const std::vector<Terminal>& wanted) {
    if (solver_ == Solver::search) return by_search(wanted);
    if (solver_ == Solver::walks)
      return for_each(wanted, [&](const Mining& part, Terminal at) { return by_walks(part, at); });
    if (shape_.is_plain() && (solver_ != Solver::cliques || wanted.empty()))
      return plainly(wanted.empty() ? Terminal() : wanted[0]) * tally_of(symmetries_.order());
    if (solver_ == Solver::cliques) return typed_cliques(wanted);
    write_types();
    if (solver_ == Solver::triangles) return typed_triangles(wanted);
    return for_each(wanted, [&](const Mining& part, Terminal at) { return typed_squares(part, at); });
  }

  /// For kernels that take one terminal at a time.
  template <class Run> Tally for_each(const std::vector<Terminal>& wanted, Run run_one) {
    Tally total = wanted.empty() ? run_one(call_, Terminal()) : Tally{};
    Index done = 0;
    for (const Terminal at : wanted)
      fits_ = (total = run_one(call_.part(done++, std::ssize(wanted)), at)).overflowed == 0 && fits_;
    return total;
  }

  /// The subgraphs. All of the atom's vertices are alike, and all its edges.
  Tally plainly(Terminal at) {
    const auto& graph = context_.ordered;
    has_shares_ = true;
    if (solver_ == Solver::triangles && at.is_edge())
      return count_triangles<Triangles::on_edges>(call_, exec_, graph, sums_for(at));
    if (solver_ == Solver::triangles && !at.is_total())
      return count_triangles<Triangles::on_vertices>(call_, exec_, graph, sums_for(at, 2));
    if (solver_ == Solver::squares)
      return at.is_edge() ? count_cycles<Cycles::squares_on_edges>(call_, exec_, graph, sums_for(at))
                          : count_cycles<Cycles::squares>(call_, exec_, graph);
    if (solver_ != Solver::pentagons) return count_cliques_of(call_, exec_, context_.graph, shape_.size());
    const Count tails = count_triangles<Triangles::high_tails>(call_.part(0, 2), exec_, graph).count(call_.name);
    return tally_of(count_cycles<Cycles::pentagon_walks>(call_.part(1, 2), exec_, graph).count(call_.name) - tails);
  }

  /// The weights along an edge, or null if they are all 1. A vertex's go with the edge to its first neighbour.
  const Narrow* weights_along(Terminal edge, bool has_demands) {
    VertexSet weighted = 0;
    for (const Terminal end : {edge, edge.reversed()})
      weighted |= std::countr_zero(neighbours_[end.from]) == end.to ? 1U << end.from : 0;
    const EdgeProduct product = context_.product(shape_, edge, weighted);
    const EdgeDemand& demand = product.demand;
    const bool demands_nothing =
        !has_demands || (demand.links == joined && demand.row_label == any_label && demand.column_label == any_label);
    if (demands_nothing && product.of_row.count + product.of_column.count == 0) {
      const Values& only = product.of_entry.factors[0];
      if (product.of_entry.count == 0) return nullptr;
      if (product.of_entry.count == 1 && only.narrow != nullptr && only.times == 1) return only.narrow;
    }
    const auto [place, is_new] = written_.try_emplace(edge, exec_, rows_.entries);
    if (is_new && fold_items<Max>(exec_, "cobble::graph::write_weights", rows_.entries,
                                  WriteProducts{product, place->second.data()}) > 0)
      fits_ = false;
    return place->second.data();
  }

  /// For a cycle: numbers its places, and gives each entry the steps that it can be.
  void write_types() {
    const int length = shape_.size();
    for (int i = 1; i < length; ++i)
      place_[i] = std::countr_zero(neighbours_[place_[i - 1]] & ~(i > 1 ? 1U << place_[i - 2] : 0U));
    types_ = type_memory_.emplace(exec_, rows_.entries).data();
    WriteEdgeTypes write{rows_.columns, types_};
    for_each_step([&](int step, Terminal edge) { write.demands[step] = context_.product(shape_, edge, 0).demand; });
    for_each_entry(exec_, "cobble::graph::write_types", rows_, write);
  }

  template <class F> void for_each_step(F f) const {
    const int length = shape_.size();
    for (int from = 0; from < length; ++from)
      for (const int to : {(from + 1) % length, (from + length - 1) % length})
        f(step_number(from, to, length), Terminal{place_[from], place_[to]});
  }

  Tally typed_triangles(const std::vector<Terminal>& wanted) {
    TypedTriangle each{types_, wanted.empty() && !shape_.has_weights()};
    for_each_step([&](int step, Terminal edge) {
      each.weights[step] = weights_along(edge, false);
      if (std::ranges::count(wanted, edge) > 0) each.sums[step] = sums_for(edge);
    });
    return count_triangles<Triangles::each>(call_, exec_, context_.ordered, nullptr, each);
  }

  Tally typed_squares(const Mining& call, Terminal at) {
    SquarePasses passes{types_, context_.labels, at.is_edge() ? sums_for(at) : nullptr};
    VertexSet done = 0;
    for (int root = 0; root < 4; ++root) {
      if (has(done, place_[root])) continue;
      const auto vertex = [&](int turn) { return place_[(root + turn) % 4]; };
      const int right = has(at.vertices(), vertex(3)) ? 3 : 1;
      const auto wedge = [&](int turn) {
        return SquarePass::Wedge{step_number(root, (root + turn) % 4, 4),
                                 step_number((root + turn) % 4, (root + 2) % 4, 4)};
      };
      SquarePass& pass = passes.all[passes.count++] = {shape_.demands.label[vertex(0)], wedge(4 - right), wedge(right)};
      if (at.is_edge()) {
        const bool is_first = has(at.vertices(), vertex(0));
        pass.credits = is_first ? SquarePass::Credits::first : SquarePass::Credits::second;
        pass.to_mirror = at.from != vertex(is_first ? 0 : right);
      } else {
        done |= symmetries_.orbit(vertex(0));
        pass.times = static_cast<unsigned>(std::popcount(symmetries_.orbit(vertex(0))));
        pass.is_symmetric = has(symmetries_.orbit(vertex(1), 1U << vertex(0)), vertex(3));
      }
    }
    return run_wedges_by_density<TypedSquares<Exec, true>, TypedSquares<Exec, false>>(call, exec_, context_.ordered,
                                                                                      passes);
  }

  Tally typed_cliques(std::vector<Terminal> wanted) {
    if (wanted.empty()) wanted.emplace_back();
    std::vector<CliquePlan> plans;
    for (const Terminal at : wanted)
      for (const CliquePlan& plan :
           clique_plans(shape_.demands, symmetries_, at,
                        at.is_total() ? nullptr : sums_for(at, symmetries_.keeping(at).low()), at == wanted[0]))
        plans.push_back(plan);
    const Uploaded<CliquePlan, Exec> on_device(exec_, plans);
    const TypedCliques miner{shape_.size() - 1, rows_,
                             context_.labels,   shape_.has_arcs() ? context_.ordered.links.data() : nullptr,
                             on_device.data(),  static_cast<int>(plans.size())};
    return mine_roots(call_, exec_, context_.ordered, miner, shape_.size() > 4,
                      "cobble::graph::typed_cliques::portable", call_.why_portable()) *
           tally_of(symmetries_.keeping(wanted[0]));
  }

  Tally by_walks(const Mining& call, Terminal at) {
    std::vector<WalkProgram> programs = walk_programs(shape_.demands, at);
    for (WalkProgram& program : programs)
      for (WalkStep& step : program.steps)
        if (step.edge.is_edge()) step.weights = weights_along(step.edge, true);
    return count_walks(call, exec_, rows_, context_.labels, programs, at.is_edge() ? sums_for(at) : nullptr);
  }

  Tally by_search(const std::vector<Terminal>& wanted) {
    std::vector<Factor> factors;
    for (int a = 0; a < shape_.size(); ++a)
      for (int b = 0; b <= a; ++b)
        for (const Term factor : context_.terms.factors(shape_.weights[a][b]))
          factors.push_back({{a, a == b ? -1 : b}, context_.known.at(factor).values});
    std::vector<Credit> credits;
    for (const Terminal at : wanted) {
      const auto sums = std::make_shared<Zeros<Tally, Exec>>(exec_, size_of(at));
      found[at] = {{nullptr, sums->data(), symmetries_.keeping(at).low()}, sums};
      for (const Terminal image : symmetries_.orbit(at)) credits.push_back({image, sums->data()});
    }
    const PatternConstraints demands(shape_.demands);
    const Goal goal = !factors.empty() ? Goal::visit : credits.empty() ? Goal::count : Goal::credit;
    const Program program =
        Planner(demands, symmetries_, context_.graph.statistics, goal, costly_when_last(factors, credits)).cheapest();
    const Tally matches = goal == Goal::count
                              ? Search<Exec, CountSink>(call_, exec_, context_.graph, program).tally_all({})
                              : give_credits(exec_, Search<Exec, CreditSink>(call_, exec_, context_.graph, program),
                                             program, factors, credits);
    return matches * tally_of(symmetries_.order());
  }

  const Mining& call_;
  const TermContext<Exec, Space>& context_;
  const Exec& exec_;
  const DegreeOrderedRows& rows_;
  const WeightedShape& shape_;
  Solver solver_;
  const Symmetries& symmetries_;
  PerSmallVertex<VertexSet> neighbours_;
  PerSmallVertex<int> place_; ///< A cycle's vertices, going round.
  std::optional<Workspace<std::uint8_t, Exec>> type_memory_;
  std::uint8_t* types_ = nullptr;
  std::map<Terminal, Workspace<Narrow, Exec>> written_;
  bool has_shares_ = false; ///< An edge's count is split between its two entries.
  bool fits_ = true;
};

} // namespace cobble::graph::detail
