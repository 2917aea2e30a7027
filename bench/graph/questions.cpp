// Counts with labels, with arcs and for each vertex, beside the plain count of the same shape; and orbits.

#include "graph/inputs.hpp"

#include <fstream>
#include <random>

namespace bench {
namespace {

enum class Asked { plainly, with_labels, with_arcs, for_each_vertex };

/// With four random labels and, if it has arcs, each edge of a real graph pointing either way by a hash.
Graph graph_for(const std::string& name, Asked asked) {
  Graph graph = asked == Asked::with_arcs && name[0] == 'k'
                    ? cg::rmat(Exec(), std::stoi(name.substr(1)), {.directed = true})
                    : graph_named(name);
  if (asked == Asked::with_arcs && !graph.directed()) {
    const Kokkos::View<int* [2], Kokkos::LayoutLeft> arcs("arcs", static_cast<std::size_t>(graph.edges()));
    const Kokkos::View<int> written("written");
    cg::for_each_match(
        Exec(), graph, "0-1", KOKKOS_LAMBDA(const cg::Match& match) {
          const int row = Kokkos::atomic_fetch_add(&written(), 1);
          const int first =
              static_cast<int>(cg::detail::scrambled(static_cast<std::uint64_t>(match[0] ^ match[1])) % 2);
          for (int end = 0; end < 2; ++end) arcs(row, end) = match[first ^ end];
        });
    graph = cg::from_edges(Exec(), Kokkos::subview(arcs, Kokkos::ALL, 0), Kokkos::subview(arcs, Kokkos::ALL, 1),
                           {.directed = true});
  }
  if (asked != Asked::with_labels) return graph;
  const Kokkos::View<int*> labels("labels", static_cast<std::size_t>(graph.vertices()));
  Kokkos::parallel_for(
      Range(0, graph.vertices()), KOKKOS_LAMBDA(Index v) {
        labels(v) = static_cast<int>(cg::detail::scrambled(static_cast<std::uint64_t>(v)) % 4);
      });
  return cg::with_labels(Exec(), graph, labels);
}

cg::Pattern shape_of(const cg::Pattern& pattern) {
  std::string text;
  for (const cg::PatternEdge& edge : pattern.edges()) text += cobble::detail::join(',', edge.from, '-', edge.to);
  return text.substr(1);
}

template <class V> cg::Count total_of(const V& counts) {
  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), counts);
  return std::accumulate(on_host.data(), on_host.data() + on_host.size(), cg::Count());
}

/// A count must agree with those for each vertex, which take other kernels.
Work question_work(const std::string& name, const cg::Pattern& pattern, Asked asked) {
  const Graph graph = graph_for(name, asked);
  const Kokkos::View<cg::Count*> counts("counts", static_cast<std::size_t>(graph.vertices()));
  const auto found = std::make_shared<cg::Count>();
  const std::function<void()> count = [=] { *found = cg::count(Exec(), graph, pattern); };
  const std::function<void()> count_each = [=] { cg::count_per_vertex(Exec(), graph, pattern, counts); };
  const auto is_right = [=] {
    (asked == Asked::for_each_vertex ? count : count_each)();
    return total_of(counts) == *found * static_cast<std::uint64_t>(pattern.size());
  };
  return {1,
          [] {},
          {{"cobble", asked == Asked::for_each_vertex ? count_each : count, is_right},
           {"plain count", [=, shape = shape_of(pattern)] { cg::count(Exec(), graph, shape); }, [] { return true; }}}};
}

void add_beside_plain(const std::string& family, const std::string& name, const std::string& pattern, Asked asked) {
  const bool is_name = pattern.find(',') == std::string::npos;
  if (is_available(name))
    add_row(
        family, (is_name ? pattern : '`' + pattern + '`') + " in " + name, "ms", {"plain count"},
        [=] { return question_work(name, pattern, asked); }, Portable::no);
}

/// Connected patterns of 3 to 6 vertices: a random tree, and each other pair with chance 1 in 3.
void add_pattern_sweep(const std::string& name) {
  using cobble::detail::join;
  std::mt19937 random(27182818); // NOLINT(cert-msc*,bugprone-random-generator-seed): every run draws the same.
  std::set<std::string> drawn;
  for (int number = 0; number < 24; ++number) {
    const unsigned size = number < 2 ? 3 : number < 6 ? 4 : number < 14 ? 5 : 6;
    std::string edges;
    std::string arcs;
    std::string labels = join(",0:", random() % 4);
    for (unsigned b = 1; b < size; ++b) {
      labels += join(',', b, ':', random() % 4);
      for (unsigned a = 0, parent = static_cast<unsigned>(random() % b); a < b; ++a) {
        if (a != parent && random() % 3 != 0) continue;
        edges += join(',', a, '-', b);
        arcs += random() % 2 == 0 ? join(',', a, '>', b) : join(',', b, '>', a);
      }
    }
    if (!drawn.insert(edges).second) continue;
    add_beside_plain("random patterns with labels", name, edges.substr(1) + labels, Asked::with_labels);
    add_beside_plain("random patterns with arcs", name, arcs.substr(1), Asked::with_arcs);
    add_beside_plain("random patterns for each vertex", name, edges.substr(1), Asked::for_each_vertex);
  }
}

/// ORCA's counts must be the same, for each vertex and orbit.
Work orbit_work(const std::string& name, int size, const std::optional<std::filesystem::path>& orca) {
  const Graph graph = graph_named(name);
  const Kokkos::View<cg::Count**> counts("orbits", static_cast<std::size_t>(graph.vertices()), cg::orbits(size).size());
  const auto count = [=] { cg::count_orbits(Exec(), unprepared(graph), size, counts); };
  const auto agrees_with_motifs = [=] {
    cg::Count all = 2 * graph.edges();
    for (int vertices = 3; vertices <= size; ++vertices)
      for (const cg::Motif& motif : cg::count_motifs(Exec(), graph, vertices))
        all += motif.count * static_cast<std::uint64_t>(vertices);
    return total_of(counts) == all;
  };
  Work work{1, [] {}, {{"cobble", count, agrees_with_motifs}}};
  if (!orca) return work;
  const std::string in = (scratch_folder() / "orca.in").string();
  const std::string out = (scratch_folder() / "orca.out").string();
  std::ofstream file(in);
  file << graph.vertices() << ' ' << graph.edges() << '\n';
  cg::list(Exec(), graph, "0-1", [&](const cg::Matches& edges) {
    for (std::size_t i = 0; i < edges.extent(0); ++i) file << edges(i, 0) << ' ' << edges(i, 1) << '\n';
  });
  const auto last = std::make_shared<Finished>();
  const auto agrees = [=] {
    count();
    const auto ours = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), counts);
    std::ifstream theirs(out);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < ours.size(); ++i)
      if (!(theirs >> value) || ours(i / ours.extent(1), i % ours.extent(1)) != value) return false;
    return true;
  };
  work.contenders.push_back(
      {"ORCA", [=] { *last = run_program(*orca, cobble::detail::join("node ", size, " '", in, "' '", out, '\'')); },
       agrees, 0, [=] { return last->number_after("total:"); }});
  return work;
}

} // namespace

void add_graph_question_rows() {
  const std::string large = on_gpu ? "k18" : "k14";
  const std::string real = "email-Enron";
  for (const auto& [pattern, name] :
       std::vector<std::pair<std::string, std::string>>{{"triangle", on_gpu ? "k22" : "k18"},
                                                        {"4-clique", large},
                                                        {"5-clique", real},
                                                        {"4-cycle", large},
                                                        {"house", real},
                                                        {"5-path", real},
                                                        {"5-cycle", real}})
    add_beside_plain("counts for each vertex", name, pattern, Asked::for_each_vertex);
  for (const char* pattern : {"directed-3-cycle", "directed-4-cycle", "0>1,0>2,1>3,2>3", "0>1,0>2,0>3,1>2,2>3,3>1"})
    add_beside_plain("counts with arcs", large, pattern, Asked::with_arcs);
  for (const char* pattern : {"0-1,0-2,0-3,1-2,1-3,2-3,0:0,1:1,2:2,3:3", "0-1,1-2,2-3,3-0,0:0,1:1,2:2,3:3",
                              "0-1,1-2,2-3,3-4,0:0,1:1,2:2,3:3,4:0"})
    add_beside_plain("counts with four random labels", large, pattern, Asked::with_labels);
  add_pattern_sweep("CA-GrQc");

  const auto orca = find_peer("COBBLE_ORCA_DIR", "orca");
  for (const auto& [name, size] :
       std::vector{std::pair{"email-Enron", 4}, {"facebook_combined", 4}, {"CA-GrQc", 5}, {"email-Enron", 5}})
    if (is_available(name))
      add_row(
          "orbits, with ranking", cobble::detail::join("up to ", size, " vertices in ", name), "ms",
          orca ? std::vector<std::string>{"ORCA"} : std::vector<std::string>{},
          [=, name = name, size = size] { return orbit_work(name, size, orca); }, Portable::no);
}

} // namespace bench
