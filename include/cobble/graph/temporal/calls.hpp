#pragma once

// Counting, listing and visiting the matches in a Multigraph. Each call waits.

#include <cobble/graph/list.hpp>
#include <cobble/graph/per_vertex.hpp>
#include <cobble/graph/plan.hpp>
#include <cobble/graph/temporal/count.hpp>
#include <cobble/graph/temporal/text.hpp>
#include <cobble/graph/visit.hpp>

namespace cobble::graph {

/// A pattern or its text, a Query, or a `pruned` one.
template <class Q>
concept RowQuery = requires(const Q& query) { detail::as_pruned(query); };

/// A batch of matches in a Multigraph: `vertices(i, v)` and `rows(i, e)` match the pattern's vertex v and edge e.
struct RowMatches {
  Matches vertices; ///< A column for each of the pattern's vertices.
  Matches rows;     ///< A column for each of its edges.
};

namespace detail {

struct PerVertexRowsSink {
  KOKKOS_FUNCTION bool take(const Match& match, Position count, Tally& /*tally*/) const {
    for (int v = 0; v < match.size(); ++v) tallies[match[v]].add_atomically({count});
    return true;
  }

  Tally* tallies;
};

template <class F> struct VisitRowsSink {
  KOKKOS_FORCEINLINE_FUNCTION bool take(const Match& match, Position /*count*/, Tally& /*tally*/) const {
    f(match);
    return true;
  }

  F f;
};

struct ListRowsSink {
  KOKKOS_FUNCTION bool take(const Match& match, Position /*count*/, Tally& /*tally*/) const {
    const Index place = Kokkos::atomic_fetch_add(claimed, Index{1});
    if (place >= capacity) return false;
    for (int v = 0; v < match.size(); ++v) vertices[place * match.size() + v] = match[v];
    for (int e = 0; e < edges; ++e) rows[place * edges + e] = match.row(e);
    return true;
  }

  Vertex* vertices;
  RowId* rows;
  int edges;
  Index capacity;
  Index* claimed;
};

inline Plan row_plan(const RowProgram& program, const Query& query) {
  Plan made{{program.levels[0].from}, 0, row_program_text(program, query)};
  for (const RowLevel& level : program.levels)
    if (!level.closes) made.order.push_back(level.to);
  return made;
}

} // namespace detail

/// The number of sequences of rows that match, or in any order of sets.
template <ExecutionSpace Exec, class Space, RowQuery Q = Query>
Count count(const Exec& exec, const Multigraph<Space>& graph, const Q& query, const MatchOptions& options = {}) {
  return detail::count_rows({"graph::count", options}, exec, graph, detail::as_pruned(query), options);
}

/// Sets `out(v)` to the number of matches that contain v, as for a Graph.
template <ExecutionSpace Exec, class Space, RowQuery Q = Query, View Out>
void count_per_vertex(const Exec& exec, const Multigraph<Space>& graph, const Q& query, const Out& out,
                      const MatchOptions& options = {}) {
  using namespace detail;
  const Mining call("graph::count_per_vertex", options);
  check_rank_for_vertices<Out>();
  tally_places(call, exec, graph.vertices(), 1, {}, out, [&](Tally* tallies) {
    row_search<PerVertexRowsSink>(call, exec, graph, as_pruned(query), options, LastLevel::counts_if_it_closes)
        .run_all({tallies});
  });
}

/// Calls `f(const Match&)` on the device once for each match, in parallel and in no fixed order.
template <ExecutionSpace Exec, class Space, RowQuery Q = Query, class F>
void for_each_match(const Exec& exec, const Multigraph<Space>& graph, const Q& query, const F& f,
                    const MatchOptions& options = {}) {
  using namespace detail;
  check_visitor<F>();
  const Mining call("graph::for_each_match", options);
  row_search<VisitRowsSink<F>>(call, exec, graph, as_pruned(query), options, LastLevel::visits).run_all({f});
}

/// Calls `on_batch(RowMatches)` on the host until each match has been in one batch, or until it returns false.
template <ExecutionSpace Exec, class Space, RowQuery Q = Query, std::invocable<const RowMatches&> OnBatch>
void list(const Exec& exec, const Multigraph<Space>& graph, const Q& query, OnBatch on_batch,
          const ListOptions& options = {}) {
  using namespace detail;
  const Mining call("graph::list", options);
  check_batch(call.name, options.batch);
  const auto asked = as_pruned(query);
  const auto search = row_search<ListRowsSink>(call, exec, graph, asked, options, LastLevel::visits);
  const auto edges = static_cast<int>(asked.query.pattern.edges().size());
  Batch vertices(exec, options.batch, asked.query.pattern.size());
  Batch rows(exec, options.batch, edges);
  const Workspace<Index, Exec> claimed(exec, 1);
  Traits<Exec>::Runtime::zero(exec, claimed.data(), sizeof(Index));
  search.run_while({vertices.data(), rows.data(), edges, options.batch, claimed.data()}, [&] {
    const Index written = smaller(value_at(exec, claimed.data()), options.batch);
    Traits<Exec>::Runtime::zero(exec, claimed.data(), sizeof(Index));
    return written == 0 || deliver(on_batch, RowMatches{vertices.first(written), rows.first(written)});
  });
}

/// How a query would be counted: its loops, and where each bound and condition prunes them. It has no cost.
template <RowQuery Q = Query, class Space>
Plan plan(const Q& query, const Multigraph<Space>& graph, const MatchOptions& options = {}) {
  using namespace detail;
  const auto asked = as_pruned(query);
  return row_plan(row_program("graph::plan", parts_of(graph), asked, options, LastLevel::counts), asked.query);
}

} // namespace cobble::graph
