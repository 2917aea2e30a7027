// Formulas, bit matrices and pivoting against the plain search, on graphs too large for brute force.

#include "graph/brute_force.hpp"

using namespace test;

namespace {

#ifdef COBBLE_TEST_FIBERS
template <class Exec> using Searcher = Kokkos::Serial; // Fibers would take minutes over these references.
#else
template <class Exec> using Searcher = Exec;
#endif

template <class Exec, class Graph>
void check_against_search(const Graph& graph, const cg::Pattern& pattern, bool induced = false) {
  const cg::MineOptions plainly;
  const cg::Count expected =
      cg::detail::count_by_search({"search", plainly}, Searcher<Exec>(), parts_of(graph), {pattern, induced});
  for (const Path path : paths) {
    CAPTURE(pattern, induced, path, graph.vertices());
    REQUIRE(cg::count(Exec(), graph, pattern, {.path = path, .induced = induced}) == expected);
  }
}

/// For each vertex, and for each edge.
template <class Exec, class Graph> void check_locally_against_search(const Graph& graph, const cg::Pattern& pattern) {
  namespace inner = cg::detail;
  const cg::MineOptions plainly;
  for (const bool on_entries : {false, true}) {
    inner::LocalQuestion asked{{pattern}, {}};
    for (int a = 0; a < pattern.size(); ++a)
      for (int b = 0; b < pattern.size(); ++b)
        if (on_entries ? pattern.adjacent(a, b) : a == b) asked.terminals.push_back({a, on_entries ? b : -1});
    const Index places = on_entries ? static_cast<Index>(graph.columns().size()) : graph.vertices();
    const Kokkos::View<inner::Tally* [2], Kokkos::LayoutLeft, typename Exec::memory_space> sums("sums", places);
    inner::count_locally({"formula", plainly}, Exec(), parts_of(graph), {asked}, sums.data(), places);
    inner::add_by_search({"search", plainly}, Searcher<Exec>(), parts_of(graph), asked, sums.data() + places);
    const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sums);
    CAPTURE(pattern, on_entries, graph.vertices());
    REQUIRE(std::equal(found.data(), found.data() + places, found.data() + places,
                       [](const inner::Tally& a, const inner::Tally& b) { return a.count("") == b.count(""); }));
  }
}

template <class Exec, class Graph> Graph with_random_labels(Random& random, const Graph& graph) {
  std::vector<int> labels(static_cast<std::size_t>(graph.vertices()));
  for (int& label : labels) label = static_cast<int>(random.between(0, 1));
  return cg::with_labels(Exec(), graph, array_of<Exec>(labels).view());
}

cg::Count choose(std::uint32_t n, std::uint32_t k) {
  cg::Count ways = 1;
  for (std::uint32_t i = 0; i < k; ++i) ways = ways * (n - i) / (i + 1);
  return ways;
}

} // namespace

SPACE_TEST("formulas agree with the search on a skewed graph", "[graph]") {
  Random random(1);
  const auto graph = cg::rmat(TestType(), 8, {.edge_factor = 3});
  for (const int size : {3, 4, 5})
    for (const auto& each : cg::detail::connected_shapes(size))
      check_against_search<TestType>(graph, varied(random, each.shape.pattern()), random.one_in(3));
  const auto tiny = cg::rmat(TestType(), 5, {.edge_factor = 3});
  for (int trial = 0; trial < 16; ++trial)
    check_against_search<TestType>(tiny, varied(random, random_shape(random, 6 + trial % 3, 10)));
}

SPACE_TEST("formulas carry labels, arcs and credit on a skewed graph", "[graph]") {
  Random random(6);
  const auto graph =
      with_random_labels<TestType>(random, cg::rmat(TestType(), 7, {.edge_factor = 5, .directed = true}));
  for (const char* name :
       {"triangle", "4-cycle", "house", "5-cycle", "0-3,0-4,1-3,1-4,2-3,2-4", "0-1,0-2,0-3,1-2,1-3,2-3,0-4,1-4"}) {
    for (const auto& [arcs, labels] : std::vector{std::pair{0, 0}, {100, 0}, {0, 100}}) {
      const cg::Pattern pattern = varied(random, name, arcs, labels);
      check_against_search<TestType>(graph, pattern);
      check_locally_against_search<TestType>(graph, pattern);
    }
  }
}

SPACE_TEST("cliques carry labels, arcs and credit in neighbourhoods of every class", "[graph][large]") {
  Random random(7);
  for (const auto& [vertices, percent, largest] : std::vector{std::tuple{70, 62, 6}, {200, 35, 5}, {900, 33, 4}}) {
    const auto graph = with_random_labels<TestType>(
        random, graph_of<TestType>(random_edges(random, vertices, percent), {.directed = true}));
    for (int size = vertices < 900 ? 3 : 4; size <= largest; ++size) {
      for (const auto& [arcs, labels] : std::vector{std::pair{100, 100}, {0, 100}, {0, 0}}) {
        const cg::Pattern pattern = varied(random, cg::Pattern::clique(size), arcs, labels);
        check_against_search<TestType>(graph, pattern);
        check_locally_against_search<TestType>(graph, pattern);
        if (vertices == 900) break;
      }
    }
  }
}

SPACE_TEST("weights beyond 64 bits leave the count to the search", "[graph][large]") {
  // A triangle whose corners have many leaves, of a label for each corner.
  constexpr std::uint32_t leaves = 8000;
  Edges edges{{0, 1}, {1, 2}, {2, 0}};
  std::vector<int> labels{1, 2, 0};
  for (int leaf = 0; leaf < int{3 * leaves}; ++leaf) {
    edges.emplace_back(leaf % 3, 3 + leaf);
    labels.push_back(leaf % 3);
  }
  const auto graph = cg::with_labels(TestType(), graph_of<TestType>(edges), array_of<TestType>(labels).view());
  cobble::Report report;
  const cg::Pattern pattern = "0-1,1-2,2-0,0-3,0-4,1-5,1-6,2-7,0:1,1:2,2:0,3:0,4:0,5:1,6:1,7:2";
  CHECK(cg::count(TestType(), graph, pattern, {.report = &report}) ==
        choose(leaves, 2) * choose(leaves, 2).low() * leaves);
  CHECK(report.reason.find("do not fit") != std::string::npos);
}

SPACE_TEST("cliques agree with the search for neighbourhoods of every class", "[graph]") {
  Random random(2);
  for (const auto& [vertices, percent, largest] : std::vector{std::tuple{90, 62, 9}, {200, 35, 6}, {900, 33, 4}}) {
    const auto graph = graph_of<TestType>(random_edges(random, vertices, percent));
    for (int size = 3; size <= largest; ++size) check_against_search<TestType>(graph, cg::Pattern::clique(size));
  }
}

TEST_CASE("vertices below the reach of scratch are still found", "[graph][gpu]") {
  using TestType = FirstSpace;
  SKIP_UNLESS(cobble::GpuSpace<TestType>, "a host's scratch has no such limit");
  // Many bipartite blocks outrank the dense part, and so push it out of the bitmap.
  Random random(3);
  Edges edges = random_edges(random, 45, 85);
  const auto part = graph_of<TestType>(edges);
  constexpr int blocks = 1450;
  constexpr int side = 46;
  for (int block = 0; block < blocks; ++block)
    for (int pair = 0; pair < side * side; ++pair)
      edges.emplace_back(100 + 2 * side * block + pair / side, 100 + 2 * side * block + side + pair % side);
  const auto whole = graph_of<TestType>(edges);
  for (const Path path : paths) {
    for (const char* name : {"triangle", "5-clique", "diamond", "house", "4-cycle", "5-cycle"}) {
      const auto pattern = cg::Pattern::parse(name);
      const cg::Count in_blocks = std::string(name) == "4-cycle" ? choose(side, 2) * choose(side, 2).low() * blocks : 0;
      CHECK(cg::count(TestType(), whole, pattern, {.path = path}) == cg::count(TestType(), part, pattern) + in_blocks);
    }
  }
}

SPACE_TEST("wedges are counted however far below their root they end", "[graph][large]") {
  // Both hubs outrank the whole of the long rim, which is longer than any GPU's scratch has bytes.
  Edges edges;
  int rims = 0;
  for (const int rim : {20, 260'000}) {
    const int hub = rims == 0 ? 0 : rims + 1;
    for (int i = 0; i < rim; ++i)
      edges.insert(edges.end(), {{hub, hub + 1 + i}, {hub + 1 + i, hub + 1 + (i + 1) % rim}});
    rims += rim;
  }
  // A large clique beside the wheels makes a GPU choose its widest teams.
  for (const int clique : {5, 66}) {
    for (int i = 0; i < clique; ++i)
      for (int j = 0; j < i; ++j) edges.emplace_back(rims + 2 + i, rims + 2 + j);
    const auto graph = graph_of<TestType>(edges);
    const auto count = [&](const char* name) { return cg::count(TestType(), graph, cg::Pattern::parse(name)); };
    const auto size = static_cast<std::uint32_t>(clique);
    CHECK(count("4-cycle") == choose(size, 4) * 3 + rims);
    CHECK(count("5-cycle") == choose(size, 5) * 12 + rims);
    CHECK(count("house") == choose(size, 5) * 60 + 2 * rims);
  }
}

SPACE_TEST("wedges are counted on both sides of what a byte holds", "[graph]") {
  // In a complete bipartite graph, as many wedges end at a vertex as it has neighbours. One more edge within the
  // small side is a slope of the roof in every house.
  for (const int many : {254, 255, 256, 257}) {
    for (const int few : {7, 70}) {
      Edges edges{{0, 1}};
      for (int pair = 0; pair < few * many; ++pair) edges.emplace_back(pair % few, few + pair / few);
      const auto graph = graph_of<TestType>(edges);
      const cg::Count pairs = choose(static_cast<std::uint32_t>(many), 2);
      CAPTURE(many, few);
      CHECK(cg::count(TestType(), graph, cg::Pattern::parse("4-cycle")) == pairs * (few * (few - 1) / 2));
      CHECK(cg::count(TestType(), graph, cg::Pattern::parse("house")) == pairs * (4 * (few - 2)));
    }
  }
}

SPACE_TEST("pivoting counts cliques that could never be visited", "[graph]") {
  Random random(4);
  const auto graph = graph_of<TestType>(random_edges(random, 100, 100));
  const std::vector<cg::Count> counts = cg::count_cliques(TestType(), graph);
  REQUIRE(counts.size() == 101);
  for (std::uint32_t size = 0; size <= 100; ++size) REQUIRE(counts[size] == choose(100, size));
  CHECK(cg::count_cliques(TestType(), graph, 50) == choose(100, 50));
  const auto larger = graph_of<TestType>(random_edges(random, 270, 100));
  CHECK(cg::count_cliques(TestType(), larger, 265) == choose(270, 5));
  CHECK(cg::count_cliques(TestType(), larger, 7) == choose(270, 7));
  CHECK_ERROR("does not fit in 128 bits", cg::count_cliques(TestType(), larger, 135));
}

TEST_CASE("a plan shows the formula, however the pattern is numbered", "[graph]") {
  Random random(5);
  for (const auto& [name, words] :
       std::vector{std::pair{"house", "weighted by t1(0,1) * t2(0,1): a pass over the edges"},
                   {"diamond", "weighted by t1(0,1) * t1(0,1)"},
                   {"4-cycle", "the same lower one"},
                   {"5-cycle", "two ends of a lower edge"},
                   {"8-clique", "by pivoting"},
                   {"6-cycle", "as walks from each vertex"},
                   {"0-1,1-2,2-0,3-4,4-5,5-3,0-3,1-4,2-5", "counted by the search"},
                   {"12-cycle", "warning: this query may run for long"}})
    CHECK(cg::plan(varied(random, cg::Pattern::parse(name))).text.find(words) != std::string::npos);
}
