// Formulas, bit matrices and pivoting against the plain search, on graphs too large for brute force.

#include "graph/brute_force.hpp"

using namespace test;

namespace {

template <class Exec, class Graph>
void check_against_search(const Graph& graph, const cg::Pattern& pattern, bool induced = false) {
  const cg::MineOptions plainly;
  const cg::Count expected =
      cg::detail::count_by_search({"search", plainly}, Exec(), parts_of(graph), pattern, induced);
  for (const Path path : paths) {
    CAPTURE(pattern, induced, path, graph.vertices());
    REQUIRE(cg::count(Exec(), graph, pattern, {.path = path, .induced = induced}) == expected);
  }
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

SPACE_TEST("cliques agree with the search for neighbourhoods of every class", "[graph]") {
  Random random(2);
  for (const auto& [vertices, percent, largest] : {std::tuple{90, 62, 9}, {200, 35, 6}, {900, 33, 4}}) {
    const auto graph = graph_of<TestType>(random_edges(random, vertices, percent));
    for (int size = 3; size <= largest; ++size) check_against_search<TestType>(graph, cg::Pattern::clique(size));
  }
}

SPACE_TEST("vertices below the reach of scratch are still found", "[graph]") {
  // Many bipartite blocks outrank the dense part, and so push it out of the bitmap and the wedge table.
  if constexpr (cobble::CpuSpace<TestType>) return;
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
  for (const auto& [name, words] : {std::pair{"house", "* triangles * squares"},
                                    {"diamond", "triangles^2"},
                                    {"4-cycle", "the same lower one"},
                                    {"5-cycle", "two ends of a lower edge"},
                                    {"8-clique", "by pivoting"},
                                    {"6-cycle", "counted by the search"}})
    CHECK(cg::plan(varied(random, cg::Pattern::parse(name))).text.find(words) != std::string::npos);
}
