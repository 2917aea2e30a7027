#pragma once

// Counts in a graph that every rank holds whole. Ranks take turns at the tasks, and all get the result.

#include <cobble/graph.hpp>
#include <cobble/mpi/together.hpp>

namespace cobble::mpi {

namespace detail {

/// Returns `mine(call)`, once the ranks are known to have the same graph and `question`.
template <class Exec, class Space, class CallOptions, class Mine>
auto mine_together(MPI_Comm comm, const char* name, const graph::Graph<Space>& whole, const std::string& question,
                   const CallOptions& options, Mine mine) {
  return agreed(comm, [&](const Ranks& ranks) {
    const graph::Statistics& sampled = whole.statistics();
    ranks.check_same(name, join(question, options.path == Path::portable ? ", portable" : "", ", on ", Exec::name(),
                                ", in a graph of ", whole.vertices(), " vertices, ", whole.edges(), " edges, ",
                                sampled.vertices_with_label.size(), " labels and a neighbour degree of ",
                                sampled.neighbour_degree));
    const auto add_up = [&](std::span<std::uint64_t> values) { ranks.add_up(values); };
    return mine(graph::detail::Mining(name, options, {ranks.rank(), ranks.size(), add_up}));
  });
}

} // namespace detail

template <ExecutionSpace Exec, class Space>
graph::Count count(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, const graph::Pattern& pattern,
                   const graph::MatchOptions& options = {}) {
  return detail::mine_together<Exec>(
      comm, "mpi::count", whole, pattern.to_string() + (options.induced ? ", induced" : ""), options,
      [&](const auto& call) { return graph::detail::count_matches(call, exec, whole, pattern, options.induced); });
}

template <ExecutionSpace Exec, class Space>
graph::Count count_cliques(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, int size,
                           const graph::MineOptions& options = {}) {
  return detail::mine_together<Exec>(
      comm, "mpi::count_cliques", whole, detail::join("cliques of ", size), options, [&](const auto& call) {
        return graph::detail::count_matches(call, exec, whole, graph::Pattern::clique(size), false);
      });
}

template <ExecutionSpace Exec, class Space>
std::vector<graph::Count> count_cliques(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole,
                                        const graph::MineOptions& options = {}) {
  return detail::mine_together<Exec>(
      comm, "mpi::count_cliques", whole, "cliques of every size", options,
      [&](const auto& call) { return graph::detail::count_all_cliques(call, exec, whole); });
}

template <ExecutionSpace Exec, class Space>
std::vector<graph::Motif> count_motifs(MPI_Comm comm, const Exec& exec, const graph::Graph<Space>& whole, int size,
                                       const graph::MineOptions& options = {}) {
  return detail::mine_together<Exec>(
      comm, "mpi::count_motifs", whole, detail::join("motifs of ", size), options,
      [&](const auto& call) { return graph::detail::count_all_motifs(call, exec, whole, size); });
}

} // namespace cobble::mpi
