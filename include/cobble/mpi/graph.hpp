#pragma once

// Counts in a graph that every rank holds whole. Ranks take turns at the tasks, and all get the result.

#include <cobble/graph.hpp>
#include <cobble/mpi/together.hpp>

namespace cobble::mpi {

namespace detail {

/// One term of a graph's checksum: a vertex's row end and label, or an entry's column and link.
struct ChecksumTerm {
  KOKKOS_FUNCTION Index operator()(Index i) const {
    const Index entry = i - rows.vertices;
    const Index value = entry < 0 ? rows.offsets[i + 1] ^ (labels != nullptr ? Index{labels[i]} << 32 : -1)
                                  : 4 * Index{rows.columns[entry]} + (links != nullptr ? links[entry] : 0);
    using graph::detail::scrambled;
    return static_cast<Index>(scrambled(scrambled(static_cast<std::uint64_t>(i)) + static_cast<std::uint64_t>(value)));
  }

  graph::Adjacency rows;
  const graph::Link* links;
  const graph::Label* labels;
};

template <class Exec, class Space> std::uint64_t checksum(const Exec& exec, const graph::Graph<Space>& whole) {
  const ChecksumTerm term{whole.adjacency(), whole.directed() ? whole.links().data() : nullptr,
                          whole.labelled() ? whole.labels().data() : nullptr};
  return static_cast<std::uint64_t>(
      graph::detail::fold_items<Sum>(exec, "cobble::mpi::checksum", term.rows.vertices + term.rows.entries, term));
}

/// Returns `mine(call)`, once the ranks are known to have the same graph and `question`.
template <class Exec, class Space, class CallOptions, class Mine>
auto mine_together(MPI_Comm comm, const Exec& exec, const char* name, const graph::Graph<Space>& whole,
                   const std::string& question, const CallOptions& options, Mine mine) {
  return agreed(comm, [&](const Ranks& ranks) {
    ranks.check_same(name, join(question, options.path == Path::portable ? ", portable" : "", ", on ", Exec::name(),
                                ", in a graph of ", whole.vertices(), " vertices, ", whole.edges(),
                                " edges and checksum ", checksum(exec, whole)));
    const auto add_up = [&](std::span<std::uint64_t> values) { ranks.add_up(values); };
    return mine(graph::detail::Mining(name, options, {ranks.rank(), ranks.size(), add_up}));
  });
}

} // namespace detail

template <ExecutionSpace Exec, class Space>
graph::Count count(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, const graph::Pattern& pattern,
                   const graph::MatchOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count", whole, pattern.to_string() + (options.induced ? ", induced" : ""), options,
      [&](const auto& call) { return graph::detail::count_matches(call, exec, whole, pattern, options.induced); });
}

template <ExecutionSpace Exec, class Space>
graph::Count count_cliques(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, int size,
                           const graph::MineOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count_cliques", whole, detail::join("cliques of ", size), options, [&](const auto& call) {
        return graph::detail::count_matches(call, exec, whole, graph::Pattern::clique(size), false);
      });
}

template <ExecutionSpace Exec, class Space>
std::vector<graph::Count> count_cliques(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole,
                                        const graph::MineOptions& options = {}) {
  return detail::mine_together(comm, exec, "mpi::count_cliques", whole, "cliques of every size", options,
                               [&](const auto& call) { return graph::detail::count_all_cliques(call, exec, whole); });
}

template <ExecutionSpace Exec, class Space>
std::vector<graph::Motif> count_motifs(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, int size,
                                       const graph::MineOptions& options = {}) {
  return detail::mine_together(
      comm, exec, "mpi::count_motifs", whole, detail::join("motifs of ", size), options,
      [&](const auto& call) { return graph::detail::count_all_motifs(call, exec, whole, size); });
}

} // namespace cobble::mpi
