#pragma once

// Counts in a graph that every rank holds whole. Ranks take turns at the tasks, and all get the result.

#include <cobble/graph.hpp>
#include <cobble/mpi/together.hpp>

namespace cobble::mpi {

namespace detail {

KOKKOS_INLINE_FUNCTION Index mixed(Index place, Index value) {
  using graph::detail::scrambled;
  return static_cast<Index>(
      scrambled(scrambled(static_cast<std::uint64_t>(place)) + static_cast<std::uint64_t>(value)));
}

/// One term of a graph's checksum: a vertex's row end and label, or an entry's column and link.
struct ChecksumTerm {
  KOKKOS_FUNCTION Index operator()(Index i) const {
    const Index entry = i - rows.vertices;
    const Index value = entry < 0 ? rows.offsets[i + 1] ^ (labels != nullptr ? Index{labels[i]} << 32 : -1)
                                  : 4 * Index{rows.columns[entry]} + (links != nullptr ? links[entry] : 0);
    return mixed(i, value);
  }

  graph::Adjacency rows;
  const graph::Link* links;
  const graph::Label* labels;
};

template <class T> struct ArrayTerm {
  KOKKOS_FUNCTION Index operator()(Index i) const { return mixed(i, values[i]); }

  const T* values;
};

template <class Exec, class Term> std::uint64_t sum_of(const Exec& exec, Index count, const Term& term) {
  return static_cast<std::uint64_t>(graph::detail::fold_items<Sum>(exec, "cobble::mpi::checksum", count, term));
}

template <class Exec> std::uint64_t checksum(const Exec& exec, const graph::detail::Tables& tables) {
  std::uint64_t sum = 0;
  for (const auto* columns : {&tables.rows, &tables.vertices})
    for (const graph::detail::TableColumn& column : *columns)
      sum = graph::detail::scrambled(sum) + sum_of(exec, column.size, ArrayTerm<std::int64_t>{column.cells});
  return sum;
}

template <class Exec, class Space> std::uint64_t checksum(const Exec& exec, const graph::Graph<Space>& whole) {
  const ChecksumTerm term{whole.adjacency(), whole.directed() ? whole.links().data() : nullptr,
                          whole.labelled() ? whole.labels().data() : nullptr};
  return sum_of(exec, term.rows.vertices + term.rows.entries, term) + checksum(exec, parts_of(whole).tables);
}

template <class Exec, class Space> std::uint64_t checksum(const Exec& exec, const graph::Multigraph<Space>& whole) {
  std::uint64_t sum = checksum(exec, parts_of(whole).tables);
  for (const auto& array : {whole.sources(), whole.targets(), whole.labels()})
    sum = graph::detail::scrambled(sum) +
          sum_of(exec, static_cast<Index>(array.size()), ArrayTerm<graph::Vertex>{array.data()});
  return sum;
}

template <class Space> std::string size_text(const graph::Graph<Space>& whole) { return join(whole.edges(), " edges"); }
template <class Space> std::string size_text(const graph::Multigraph<Space>& whole) {
  return join(whole.rows(), " rows");
}

/// For a Query or a MotifQuery.
template <class AnyQuery> std::string demands_text(const AnyQuery& query) {
  std::string text =
      join(query.within.text().empty() ? "" : ", within ", query.within.text(), query.ties ? ", with ties" : "");
  for (const std::string& condition : query.where) text += ", where " + condition;
  return text;
}

inline std::string query_text(const graph::Query& query, const graph::MatchOptions& options) {
  return join(query.pattern.as_written(), options.induced ? ", induced" : "", options.embeddings ? ", embeddings" : "",
              query.any_order ? ", in any order" : "", demands_text(query));
}

/// Returns `mine(call)`, once the ranks are known to have the same graph and `question`.
template <class Exec, class AnyGraph, class CallOptions, class Mine>
auto mine_together(MPI_Comm comm, const Exec& exec, const char* name, const AnyGraph& whole,
                   const std::string& question, const CallOptions& options, Mine mine) {
  return agreed(comm, [&](const Ranks& ranks) {
    ranks.check_same(name, join(question, options.path == Path::portable ? ", portable" : "", ", on ", Exec::name(),
                                ", in a graph of ", whole.vertices(), " vertices, ", size_text(whole), " and checksum ",
                                checksum(exec, whole)));
    const auto add_up = [&](std::span<std::uint64_t> values) { ranks.add_up(values); };
    return mine(graph::detail::Mining(name, options, {ranks.rank(), ranks.size(), add_up}));
  });
}

} // namespace detail

/// `graph::count` of a pattern, shared among the ranks.
template <ExecutionSpace Exec, class Space>
graph::Count count(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, const graph::Pattern& pattern,
                   const graph::MatchOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count", whole, detail::query_text({pattern.to_string()}, options), options,
      [&](const auto& call) { return graph::detail::count_matches(call, exec, whole, pattern, options); });
}

/// The same for a query.
template <ExecutionSpace Exec, class Space, std::same_as<graph::Query> Q>
graph::Count count(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, const Q& query,
                   const graph::MatchOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count", whole, detail::query_text(query, options), options,
      [&](const auto& call) { return graph::detail::count_matches(call, exec, whole, query, options); });
}

/// The same for a query on rows.
template <ExecutionSpace Exec, class Space, graph::RowQuery Q = graph::Query>
graph::Count count(MPI_Comm comm, const Exec& exec, const graph::Multigraph<Space>& whole, const Q& query,
                   const graph::MatchOptions& options = {}) {
  const auto asked = graph::detail::as_pruned(query);
  return detail::mine_together(
      comm, exec, "mpi::count", whole, detail::query_text(asked.query, options), options,
      [&](const auto& call) { return graph::detail::count_rows(call, exec, whole, asked, options); });
}

/// `graph::count_temporal_motifs`, shared among the ranks.
template <ExecutionSpace Exec, class Space>
std::vector<graph::Motif> count_temporal_motifs(MPI_Comm comm, const Exec& exec, const graph::Multigraph<Space>& whole,
                                                const graph::MotifQuery& query = {},
                                                const graph::MineOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count_temporal_motifs", whole, "motifs" + detail::demands_text(query), options,
      [&](const auto& call) { return graph::detail::count_row_motifs(call, exec, whole, query); });
}

/// `graph::count_cliques` of one size, shared among the ranks.
template <ExecutionSpace Exec, class Space>
graph::Count count_cliques(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, int size,
                           const graph::MineOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count_cliques", whole, detail::join("cliques of ", size), options, [&](const auto& call) {
        return graph::detail::count_matches(call, exec, whole, graph::Pattern::clique(size), {});
      });
}

/// The same for every size.
template <ExecutionSpace Exec, class Space>
std::vector<graph::Count> count_cliques(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole,
                                        const graph::MineOptions& options = {}) {
  return detail::mine_together(comm, exec, "mpi::count_cliques", whole, "cliques of every size", options,
                               [&](const auto& call) { return graph::detail::count_all_cliques(call, exec, whole); });
}

/// `graph::count_motifs`, shared among the ranks.
template <ExecutionSpace Exec, class Space>
std::vector<graph::Motif> count_motifs(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, int size,
                                       const graph::MineOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count_motifs", whole, detail::join("motifs of ", size), options,
      [&](const auto& call) { return graph::detail::count_all_motifs(call, exec, whole, size); });
}

/// `graph::count_directed_motifs`, shared among the ranks.
template <ExecutionSpace Exec, class Space>
std::vector<graph::Motif> count_directed_motifs(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole,
                                                int size, const graph::MineOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count_directed_motifs", whole, detail::join("directed motifs of ", size), options,
      [&](const auto& call) { return graph::detail::count_all_digraphs(call, exec, whole, size); });
}

} // namespace cobble::mpi
