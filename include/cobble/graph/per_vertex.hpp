#pragma once

// Counts for each vertex and for each edge. Each call waits.

#include <cobble/graph/formula/answers.hpp>
#include <cobble/view/checks.hpp>

namespace cobble::graph {

namespace detail {

template <class T> KOKKOS_FUNCTION T narrowed(const Tally& tally) {
  if constexpr (std::same_as<T, Count>) {
    return Count::from_words(tally.high, tally.low);
  } else {
    return static_cast<T>(tally.low);
  }
}

/// Which vertex or entry of the user's graph a tally is for.
struct OriginalPlace {
  KOKKOS_FUNCTION Index operator()(Index i) const {
    if (original == nullptr) return i;
    return on_entries ? graph.entry(original[ranked.row(i)], original[ranked.columns[i]]) : original[i];
  }

  bool on_entries = false;
  const Vertex* original = nullptr; ///< Null if the tallies are not by rank.
  DegreeOrderedRows ranked = {};
  Adjacency graph = {};
};

/// `places` tallies for each column of an output.
template <class T> struct TalliesForView {
  static constexpr bool is_wide = std::same_as<T, Count>;

  /// The position in the output of a tally that its element cannot hold, or else one beyond all.
  [[nodiscard]] KOKKOS_FUNCTION Index misfit(Index i) const {
    constexpr auto most = static_cast<std::uint64_t>(Limits<std::conditional_t<is_wide, std::uint64_t, T>>::top);
    const Tally& tally = tallies[i];
    return tally.overflowed != 0 || (!is_wide && (tally.high != 0 || tally.low > most)) ? i : Limits<Index>::top;
  }

  KOKKOS_FUNCTION void write(Index i) const {
    T* const row = out + place(i) * stride[0];
    for (Index column = 0; column < columns; ++column)
      row[column * stride[1]] = narrowed<T>(tallies[column * places + i]);
  }

  const Tally* tallies;
  Index places;
  Index columns;
  OriginalPlace place;
  T* out;
  Index stride[2];
};

template <class Exec, class T>
COBBLE_HOLDS_LAMBDA void write_tallies(const char* call, const Exec& exec, const TalliesForView<T>& all,
                                       const std::string& name) {
  const Index count = all.places * all.columns;
  const Index misfit =
      fold_items<Min>(exec, "cobble::graph::check_counts", count, KOKKOS_LAMBDA(Index i) { return all.misfit(i); });
  if (misfit < count) {
    const Index place = fold_items<Min>(
        exec, "cobble::graph::check_counts", 1,
        KOKKOS_LAMBDA(Index /*only*/) { return all.place(misfit % all.places); });
    fail(call, all.place.on_entries ? "entry " : "vertex ", place, " is in ",
         value_at(exec, all.tallies + misfit).count(call), " matches, which the elements of ", name, " cannot hold");
  }
  for_each_item(exec, "cobble::graph::write_counts", all.places, KOKKOS_LAMBDA(Index i) { all.write(i); });
  fence(exec, "cobble::graph::write_counts");
}

/// Checks `out`, and writes to it what `fill(tallies)` adds to `places` tallies for each of its columns.
template <class Exec, View Out, class Fill>
void tally_places(const Mining& call, const Exec& exec, Index places, Index columns, const OriginalPlace& place,
                  const Out& out, Fill fill) {
  static_assert(Integer<Element<Out>> || std::same_as<Element<Out>, Count>,
                "cobble::graph: a view of counts must hold integers or Count");
  check_output<Exec>(call.name, out);
  const auto view = as_output(out);
  constexpr int last = rank_of<Out> - 1;
  if (view.extent[0] != places)
    fail(call.name, named(out), " must have ", last == 0 ? "an element" : "a row", " for each of ", places,
         place.on_entries ? " entries" : " vertices");
  if (last > 0 && view.extent[last] != columns) fail(call.name, named(out), " must have ", columns, " columns");
  const Zeros<Tally, Exec> tallies(exec, places * columns);
  fill(tallies.data());
  write_tallies<Exec, Element<Out>>(
      call.name, exec, {tallies.data(), places, columns, place, view.data, {view.stride[0], view.stride[last]}},
      named(out));
}

template <class Conditions = NoConditions, class Exec, class Space, View Out>
void answer_locally(const Mining& call, const Exec& exec, const GraphParts<Space>& graph,
                    const std::vector<LocalQuestion>& questions, bool on_entries, const Out& out) {
  const DegreeOrderedGraph<Space>& ordered = degree_ordered(exec, graph);
  const Index places = on_entries ? graph.neighbours.entries() : graph.neighbours.vertices();
  tally_places(call, exec, places, std::ssize(questions),
               {on_entries, ordered.original.data(), ordered.rows(), graph.neighbours.adjacency()}, out,
               [&](Tally* tallies) { count_locally<Conditions>(call, exec, graph, questions, tallies, places); });
}

template <View Out> void check_rank_for_vertices() {
  static_assert(rank_of<Out> == 1,
                "cobble::graph::count_per_vertex: the output must be a view of rank 1, of integers or Count");
}

template <class Exec, class Space, class Asked, View Out>
void count_at_vertices(const Exec& exec, const Graph<Space>& whole, const Asked& given, const Out& out,
                       const MatchOptions& options) {
  check_rank_for_vertices<Out>();
  const Mining call("graph::count_per_vertex", options);
  const auto& graph = reachable_parts<Exec>(whole);
  const Query& query{given};
  LocalQuestion asked{question_for(call.name, graph, query, options), {}};
  for (int v = 0; v < query.pattern.size() && query.pattern.size() <= whole.vertices(); ++v)
    asked.terminals.push_back({v});
  answer_locally<ConditionsOf<Asked>>(call, exec, graph, {asked}, false, out);
}

/// One question for each edge of the pattern as it was written.
inline std::vector<LocalQuestion> questions_by_edge(const char* call, const Question& question) {
  const PatternConstraints constraints = question.constraints();
  const bool are_maps = question.matching == Matching::embeddings;
  if (!are_maps && !rivals(constraints).empty())
    fail(call, "the pattern ", question.pattern,
         " can lie on one subgraph in ways that give an edge different parts; count embeddings, or use a view of rank "
         "1");
  const Symmetries symmetries(constraints);
  std::vector<LocalQuestion> questions;
  for (const PatternEdge& edge : question.pattern.edges()) {
    std::set<Terminal> alike;
    for (const Terminal at : {Terminal{edge.from, edge.to}, Terminal{edge.to, edge.from}})
      alike.merge(are_maps ? std::set{at} : symmetries.orbit(at));
    questions.push_back({question, {alike.begin(), alike.end()}});
  }
  return questions;
}

template <class Exec, class Space, class Asked, View Out>
void count_at_edges(const Exec& exec, const Graph<Space>& whole, const Asked& given, const Out& out,
                    const MatchOptions& options) {
  static_assert(rank_of<Out> == 1 || rank_of<Out> == 2,
                "cobble::graph::count_per_edge: the output must have rank 1 or 2");
  const Mining call("graph::count_per_edge", options);
  const auto& graph = reachable_parts<Exec>(whole);
  const Query& query{given};
  const Pattern& pattern = query.pattern;
  if (pattern.size() > most_levels)
    fail(call.name, "a pattern can have up to ", most_levels, " vertices here, not ", pattern.size());
  LocalQuestion asked{question_for(call.name, graph, query, options), {}};
  for (int a = 0; a < pattern.size(); ++a)
    for (int b = 0; b < pattern.size(); ++b)
      if (pattern.adjacent(a, b)) asked.terminals.push_back({a, b});
  answer_locally<ConditionsOf<Asked>>(
      call, exec, graph, rank_of<Out> == 1 ? std::vector{asked} : questions_by_edge(call.name, asked.question), true,
      out);
}

} // namespace detail

/// Sets `out(v)` to the number of matching subgraphs that contain v. Its elements are integers or Count, and if one
/// cannot hold its number, nothing is written.
template <ExecutionSpace Exec, class Space, View Out>
void count_per_vertex(const Exec& exec, const Graph<Space>& graph, const Pattern& pattern, const Out& out,
                      const MatchOptions& options = {}) {
  detail::count_at_vertices(exec, graph, pattern, out, options);
}

/// The same for a query.
template <ExecutionSpace Exec, class Space, std::same_as<Query> Q, View Out>
void count_per_vertex(const Exec& exec, const Graph<Space>& graph, const Q& query, const Out& out,
                      const MatchOptions& options = {}) {
  detail::count_at_vertices(exec, graph, query, out, options);
}

/// Sets `out(i)` to the number of matching subgraphs that contain the edge of `graph.columns()(i)`. In rank 2,
/// `out(i, e)` counts those in which it is the pattern's edge e, or one that a symmetry relates to that.
template <ExecutionSpace Exec, class Space, View Out>
void count_per_edge(const Exec& exec, const Graph<Space>& graph, const Pattern& pattern, const Out& out,
                    const MatchOptions& options = {}) {
  detail::count_at_edges(exec, graph, pattern, out, options);
}

/// The same for a query.
template <ExecutionSpace Exec, class Space, std::same_as<Query> Q, View Out>
void count_per_edge(const Exec& exec, const Graph<Space>& graph, const Q& query, const Out& out,
                    const MatchOptions& options = {}) {
  detail::count_at_edges(exec, graph, query, out, options);
}

} // namespace cobble::graph
