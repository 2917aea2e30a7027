// Counts diamonds, which are two triangles on one edge, by set extension. Persistent lane groups take edges from a
// queue and extend each by the vertices that are joined to both its ends. Any two of those make a diamond.

#include <cobble/graph.hpp>
#include <cobble/team.hpp>

namespace kernels {
namespace {

template <class Exec> struct Diamonds {
  using Vertex = cobble::graph::Vertex;
  static constexpr int threads = cobble::team_threads<Exec, 256>;

  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    Vertex* const room = rooms + (team.index() * team.groups() + team.group()) * longest;
    const cobble::SortedSet<cobble::Index> starts{graph.offsets, graph.vertices};
    std::uint64_t found = 0;
    entries.for_each_by_group(team, [&](cobble::Index entry) {
      const Vertex edge[] = {cobble::below(team, starts, entry + 1).size - 1, graph.columns[entry]};
      if (edge[0] < edge[1]) return; // Each edge has two entries.
      const cobble::Index tips = cobble::extensions(team, graph, edge, 2, {.joined = 0b11}, room).size;
      found += static_cast<std::uint64_t>(tips * (tips - 1) / 2);
    });
    if (team.lane() == 0) Kokkos::atomic_add(&total(), found);
  }

  cobble::graph::Adjacency graph;
  cobble::TaskSource entries;
  Vertex* rooms;
  cobble::Index longest;
  Kokkos::View<std::uint64_t, typename Exec::memory_space> total;
};

template <class Exec>
std::uint64_t diamonds(const Exec& exec, const cobble::graph::Graph<typename Exec::memory_space>& graph) {
  using Kernel = Diamonds<Exec>;
  const cobble::Index teams = cobble::resident_teams<Kernel>(exec);
  const cobble::Index groups = teams * Kernel::threads / cobble::Team<Exec>::lanes;
  const cobble::Workspace<cobble::graph::Vertex, Exec> rooms(exec, groups * graph.max_degree());
  const cobble::WorkQueue queue(exec, graph.adjacency().entries);
  const decltype(Kernel::total) total("total");
  cobble::launch(exec, "diamonds", {.teams = teams},
                 Kernel{graph.adjacency(), queue.tasks(), rooms.data(), graph.max_degree(), total});
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), total)();
}

} // namespace
} // namespace kernels
