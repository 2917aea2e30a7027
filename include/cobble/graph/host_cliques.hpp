#pragma once

// The host's clique count. A thread marks each vertex with the depth to which it is still a candidate, so
// an intersection is one pass over a neighbour list, with no search (after Chiba and Nishizeki).

#include <cobble/graph/cliques.hpp>

#include <algorithm>

namespace cobble::graph::detail {

template <class Exec> struct HostCliques {
  using Depth = std::uint16_t;

  [[nodiscard]] Index list_words() const { return Index{job.size} * (job.longest_row + 1); }
  [[nodiscard]] Index scratch() const {
    return scratch_bytes<Depth>(job.dag.vertices) + scratch_bytes<Vertex>(list_words());
  }

  void operator()(const Team<Exec>& team) const {
    auto* const marks = team.template scratch<Depth>(job.dag.vertices);
    auto* const lists = team.template scratch<Vertex>(list_words());
    std::fill_n(marks, job.dag.vertices, Depth{0});
    std::uint64_t found = 0;
    for (Index first = job.tally->take(chunk); first < job.dag.vertices; first = job.tally->take(chunk))
      for (Index root = first; root < smaller<Index>(first + chunk, job.dag.vertices); ++root)
        found += extend(job.dag[static_cast<Vertex>(root)], 1, marks, lists);
    job.tally->add(found);
  }

  /// The ways to complete a clique of `depth` vertices from their common neighbours.
  std::uint64_t extend(SortedSet<Vertex> candidates, int depth, Depth* marks,
                       Vertex* list) const { // NOLINT(misc-no-recursion)
    if (depth + candidates.size < job.size) return 0;
    for (int i = 0; i < candidates.size; ++i) ++marks[candidates.data[i]];
    std::uint64_t found = 0;
    for (int i = 0; i < candidates.size; ++i) {
      const SortedSet<Vertex> neighbours = job.dag[candidates.data[i]];
      int kept = 0;
      for (int j = 0; j < neighbours.size; ++j) {
        list[kept] = neighbours.data[j];
        kept += marks[neighbours.data[j]] == depth ? 1 : 0;
      }
      found += depth + 2 == job.size ? static_cast<std::uint64_t>(kept)
                                     : extend({list, kept}, depth + 1, marks, list + kept);
    }
    for (int i = 0; i < candidates.size; ++i) --marks[candidates.data[i]];
    return found;
  }

  CliqueJob job;
  Index chunk;
};

template <CpuSpace Exec> void count_cliques_tuned(const Call& call, const Exec& exec, const CliqueJob& job) {
  if (job.size > 1000)
    return count_cliques_portably(call, exec, job, "the host kernel recurses, and stops at 1000 vertices");
  const Index teams = exec.concurrency();
  const HostCliques<Exec> kernel{job, tasks_at_once(job.dag.vertices, teams)};
  run(call, exec, job.choice("cobble::graph::cliques::host", "host space"),
      {.teams = teams, .scratch = kernel.scratch()}, kernel);
}

} // namespace cobble::graph::detail
