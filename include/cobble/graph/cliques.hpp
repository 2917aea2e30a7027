#pragma once

// Counts cliques in an oriented graph, where each has exactly one rising order.

#include <cobble/graph/rows.hpp>
#include <cobble/graph/tally.hpp>
#include <cobble/team/run.hpp>

namespace cobble::graph::detail {

struct CliqueJob {
  Adjacency dag;
  int longest_row;
  int size; ///< From 3.
  Tally* tally;

  /// A graph kernel's traffic depends on the graph. This is the least: reading it once.
  [[nodiscard]] Choice choice(const char* kernel, const char* reason) const {
    const double bytes = bytes_in<Index>(dag.vertices) + bytes_in<Vertex>(dag.entries);
    return {kernel, reason, {longest_row}, 0, bytes};
  }
};

/// A lane group takes an edge and extends it depth first, sharing each intersection.
template <class Exec> struct CliqueSearch {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int groups = threads / Traits<Exec>::lanes;

  /// A level's candidates are stored after their number and the position of the next to try.
  static constexpr int level_header = 2;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    Vertex* const stack = stacks + (team.index() * groups + team.group()) * stack_size;
    std::uint64_t found = 0;
    for (Index first = job.tally->take(team, chunk); first < job.dag.entries; first = job.tally->take(team, chunk)) {
      Vertex from = row_of(job.dag, first);
      for (Index edge = first; edge < smaller(first + chunk, job.dag.entries); ++edge) {
        while (job.dag.offsets[from + 1] <= edge) ++from;
        found += extend(team, job.dag[from], job.dag[job.dag.columns[edge]], stack);
      }
    }
    if (team.lane() == 0) job.tally->add(found);
  }

  /// The cliques that an edge starts, whose ends have the neighbours `a` and `b`.
  KOKKOS_FUNCTION std::uint64_t extend(const Team<Exec>& team, SortedSet<Vertex> a, SortedSet<Vertex> b,
                                       Vertex* stack) const {
    if (job.size == 3) return static_cast<std::uint64_t>(intersection_size(team, a, b));
    const Index pitch = job.longest_row + level_header;
    std::uint64_t found = 0;
    Vertex* level = stack;
    SortedSet<Vertex> candidates = intersection(team, a, b, level + level_header);
    int next = 0;
    for (int missing = job.size - 2;;) {
      if (candidates.size < missing || next == candidates.size) {
        if (level == stack) return found;
        level -= pitch;
        candidates = {level + level_header, level[0]};
        next = level[1];
        ++missing;
      } else if (missing == 2) {
        found += static_cast<std::uint64_t>(intersection_size(team, candidates, job.dag[candidates.data[next++]]));
      } else {
        const SortedSet<Vertex> neighbours = job.dag[candidates.data[next]];
        team.lane_barrier();
        if (team.lane() == 0) {
          level[0] = candidates.size;
          level[1] = next + 1;
        }
        level += pitch;
        candidates = intersection(team, candidates, neighbours, level + level_header);
        next = 0;
        --missing;
      }
    }
  }

  CliqueJob job;
  Index chunk;
  Vertex* stacks;
  Index stack_size;
};

template <class Exec>
void count_cliques_portably(const Call& call, const Exec& exec, const CliqueJob& job, const char* reason) {
  using Kernel = CliqueSearch<Exec>;
  constexpr Index cache_line = 16;
  const Index teams = smaller(resident_teams<Kernel>(exec, 0), ceil_div(job.dag.entries, Kernel::groups));
  const Index stack_size = round_up(Index{job.size - 3} * (job.longest_row + Kernel::level_header), cache_line);
  const Workspace<Vertex, Exec> stacks(exec, teams * Kernel::groups * stack_size);
  run(call, exec, job.choice("cobble::graph::cliques::portable", reason), {.teams = teams},
      Kernel{job, tasks_at_once(job.dag.entries, teams * Kernel::groups), stacks.data(), stack_size});
}

} // namespace cobble::graph::detail
