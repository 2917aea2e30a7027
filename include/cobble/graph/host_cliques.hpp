#pragma once

// The host's clique count. A thread marks each vertex with the depth to which it is still a candidate, so
// an intersection is one pass over a neighbour list, with no search (after Chiba and Nishizeki).

#include <cobble/graph/clique_job.hpp>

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
    for (TaskRange roots = tasks.take(); !roots.empty(); roots = tasks.take())
      for (Index root = roots.first; root < roots.end; ++root)
        found += extend(job.dag[static_cast<Vertex>(root)], 1, marks, lists);
    tasks.board->tally.add_atomically({found});
  }

  /// The ways to complete a clique of `depth` vertices from their common neighbours.
  // NOLINTNEXTLINE(misc-no-recursion)
  std::uint64_t extend(SortedSet<Vertex> candidates, int depth, Depth* marks, Vertex* list) const {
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
  Tasks tasks;
};

template <CpuSpace Exec>
std::optional<Count> count_cliques_tuned(const Mining& call, const Exec& exec, const CliqueJob& job) {
  if (constexpr int deepest_recursion = 1000; job.size > deepest_recursion) return std::nullopt;
  return tallied(call, exec, job.dag.vertices, [&](const Tasks& tasks) {
    const HostCliques<Exec> kernel{job, tasks.for_workers(exec.concurrency())};
    run(call, exec, job.choice("cobble::graph::cliques::host", "host space"),
        {.teams = exec.concurrency(), .scratch = kernel.scratch()}, kernel);
  });
}

} // namespace cobble::graph::detail
