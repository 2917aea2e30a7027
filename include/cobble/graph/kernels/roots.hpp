#pragma once

// Gives each root's bit graph to a team. A miner has:
//   symmetric, pitch(words)          the form of the matrix, which has arcs if the miner has `links`
//   least                            the fewest vertices that are worth mining
//   words_for_group(most, pitch)     the memory of each lane group, which is in scratch if it is `shallow`
//   mine(team, graph, memory, jobs)  which all threads call, and which returns what a lane found

#include <cobble/graph/kernels/bit_graph.hpp>
#include <cobble/graph/kernels/tasks.hpp>

namespace cobble::graph::detail {

/// Hands out the numbered jobs within a root to lane groups. A large root is shared by `parts` teams.
struct Jobs {
  /// All lanes of a group call it.
  template <class Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int next(const Team& team) const {
    return team.shuffle(team.lane() == 0 ? team.fetch_add(taken, 1) : 0, 0) * parts + part;
  }

  int* taken;
  int part;
  int parts;
};

/// The roots of one launch.
struct RootList {
  DegreeOrderedRows rows;
  const Vertex* roots;
  Index count;
  int parts;
  int index_words;
  Index matrix_words;
  Index group_words;
};

template <class Miner>
concept HasLinks = requires(const Miner& miner) { miner.links; };

/// InScratch is false for roots whose matrix does not fit there.
template <class Exec, class Miner, int Threads, bool InScratch> struct MineRoots {
  static constexpr int threads = team_threads<Exec, Threads>;
  static constexpr int teams_per_unit = 1024 / Threads;
  static constexpr int groups = threads / Traits<Exec>::lanes;
  static constexpr bool groups_in_scratch = InScratch && Miner::shallow;

  KOKKOS_FUNCTION static Index scratch_words(const RootList& list) {
    return (InScratch ? list.matrix_words : 0) + (groups_in_scratch ? groups * list.group_words : 0);
  }
  KOKKOS_FUNCTION static Index memory_words(const RootList& list) {
    return list.matrix_words + groups * list.group_words - scratch_words(list);
  }
  static Index scratch(const RootList& list) {
    return RowIndex<Exec>::bytes(list.index_words) + scratch_bytes<Bits>(scratch_words(list)) + scratch_bytes<int>(1) +
           Tasks::bytes;
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    RowIndex<Exec> index(team, list.rows.vertices, list.index_words);
    auto* const near = team.template scratch<Bits>(scratch_words(list));
    int* const taken = team.template scratch<int>(1);
    Bits* const far = memory + team.index() * memory_words(list);
    Bits* const matrix = InScratch ? near : far + groups * list.group_words;
    Bits* const own = (groups_in_scratch ? near + list.matrix_words : far) + team.group() * list.group_words;
    Tally found;
    tasks.for_each_by_team(team, [&](Index task) {
      const Vertex root = list.roots[task / list.parts];
      const Set members = list.rows.higher(root);
      const int words = (members.size + 31) / 32;
      const BitGraph local{matrix, members.size, words, miner.pitch(words), root};
      if (team.rank() == 0) *taken = 0;
      fill_bit_graph<Miner::symmetric, InScratch>(team, list.rows, members, index, list.index_words > 0, local,
                                                  links());
      found += miner.mine(team, local, own, Jobs{taken, static_cast<int>(task % list.parts), list.parts});
    });
    tasks.hand_in(team, found);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Link* links() const {
    if constexpr (HasLinks<Miner>) {
      return miner.links;
    } else {
      return nullptr;
    }
  }

  RootList list;
  Tasks tasks;
  Bits* memory;
  Miner miner;
};

template <class Exec, class Space, class Miner> struct RootMining {
  /// Roots of about one size share a launch, so that the many small ones get small teams.
  [[nodiscard]] Tally run_all(const Mining& call) const {
    Tally found = run_sizes<widest_team<Exec>>(call.part(0, 3), 256, graph.most_higher);
    found += run_sizes<256>(call.part(1, 3), 32, 256);
    return found += run_sizes<64>(call.part(2, 3), 0, 32);
  }

  /// The roots with more than `above` and at most `most` higher neighbours.
  template <int Threads> [[nodiscard]] Tally run_sizes(const Mining& call, int above, int most) const {
    const Index first = graph.with_higher(most + 1);
    const Index count = graph.with_higher(larger(above + 1, miner.least)) - first;
    if (count <= 0) return {};
    most = smaller(most, graph.most_higher);
    const int pitch = miner.pitch((most + 31) / 32);
    const RootList list{graph.rows(),
                        graph.by_higher.data() + first,
                        count,
                        deep && above > 0 && GpuSpace<Exec> ? static_cast<int>(clamped<Index>(16384 / count, 1, 32))
                                                            : 1,
                        above > 0 || CpuSpace<Exec> ? RowIndex<Exec>::words_for(exec, graph.rows().vertices) : 0,
                        round_up(most, 32) * pitch,
                        miner.words_for_group(most, pitch)};
    using Kernel = MineRoots<Exec, Miner, GpuSpace<Exec> ? Threads : 1, true>;
    if constexpr (GpuSpace<Exec>) {
      const model::Device& device = Traits<Exec>::device(exec);
      if (Kernel::scratch(list) > device.scratch_per_team || Threads > device.threads_per_team)
        return run_list<MineRoots<Exec, Miner, 256, false>>(call, list, "the largest neighbourhoods do not fit a team");
    }
    return run_list<Kernel>(call, list, reason);
  }

  template <class Kernel>
  [[nodiscard]] Tally run_list(const Mining& call, const RootList& list, const char* why) const {
    const Index own = Kernel::memory_words(list);
    const Index teams =
        smaller(teams_for<Kernel>(exec, Kernel::scratch(list), 4 * own, list.rows.entries), list.count * list.parts);
    const Workspace<Bits, Exec> memory(exec, teams * own);
    return tallied(call, exec, list.count * list.parts, [&](const Tasks& tasks) {
      run(call, exec, mining_choice(name, why, list.rows, graph.most_higher),
          {.teams = teams, .scratch = Kernel::scratch(list)}, Kernel{list, tasks, memory.data(), miner});
    });
  }

  const Exec& exec;
  const DegreeOrderedGraph<Space>& graph;
  Miner miner;
  bool deep; ///< Each large root is worth several teams, though each of them builds its matrix.
  const char* name;
  const char* reason;
};

template <class Exec, class Space, class Miner>
Tally mine_roots(const Mining& call, const Exec& exec, const DegreeOrderedGraph<Space>& graph, const Miner& miner,
                 bool deep, const char* name, const char* reason) {
  return RootMining<Exec, Space, Miner>{exec, graph, miner, deep, name, reason}.run_all(call);
}

} // namespace cobble::graph::detail
