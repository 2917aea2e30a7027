#include "graph/graphs.hpp"

using namespace test;

namespace {

using Adjacent = std::vector<std::vector<bool>>;

std::uint64_t cliques_among(const Adjacent& adjacent, const std::vector<std::size_t>& candidates,
                            int size) { // NOLINT(misc-no-recursion)
  if (size == 1) return candidates.size();
  std::uint64_t found = 0;
  for (const std::size_t v : candidates) {
    std::vector<std::size_t> later;
    std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(later),
                 [&](std::size_t w) { return w > v && adjacent[v][w]; });
    found += cliques_among(adjacent, later, size - 1);
  }
  return found;
}

std::uint64_t brute_force_cliques(const Edges& edges, std::size_t vertices, int size) {
  Adjacent adjacent(vertices, std::vector<bool>(vertices));
  for (const auto& [a, b] : edges)
    adjacent[static_cast<std::size_t>(std::min(a, b))][static_cast<std::size_t>(std::max(a, b))] = true;
  std::vector<std::size_t> all(vertices);
  std::iota(all.begin(), all.end(), 0);
  return cliques_among(adjacent, all, size);
}

} // namespace

SPACE_TEST("a graph has sorted rows without self-loops or repeats, and counts what it dropped", "[graph]") {
  Random random(1);
  for (const int vertices : {0, 1, 2, 16, 255, 256, 700}) {
    const Edges edges = random_edges(random, vertices, vertices < 20 ? 70 : 8);
    std::set<std::pair<int, int>> expected;
    Index loops = 0;
    for (const auto& [a, b] : edges) {
      loops += a == b ? 1 : 0;
      if (a != b) expected.insert({{a, b}, {b, a}});
    }
    const auto graph = graph_of<TestType>(edges, {.vertices = vertices});
    CHECK(graph.vertices() == vertices);
    REQUIRE((entries_of(graph) == Edges(expected.begin(), expected.end())));
    CHECK(graph.dropped().self_loops == loops);
    CHECK(graph.dropped().repeats == std::ssize(edges) - loops - std::ssize(expected) / 2);
  }
  const auto sparse = graph_of<TestType>({{2, 3000000}, {2, 70000}});
  CHECK(sparse.vertices() == 3000001);
  CHECK(sparse.max_degree() == 2);
  CHECK(sparse.name(70000) == "70000");
}

SPACE_TEST("bad vertex indices are refused", "[graph]") {
  CHECK_ERROR("element 1 of an unlabelled view (2) is -4", graph_of<TestType>({{0, 1}, {-4, 1}}));
  CHECK_ERROR("is 5, but vertex indices must be from 0 and below 5", graph_of<TestType>({{0, 5}}, {.vertices = 5}));
  CHECK_ERROR("(1) must be 2",
              cg::from_edges(TestType(), array_of<TestType, int>({1, 2}).view(), array_of<TestType, int>({1}).view()));
  CHECK_ERROR("no vertex 2", graph_of<TestType>({{0, 1}}).name(2));
}

SPACE_TEST("clique counts agree with brute force", "[graph]") {
  Random random(2);
  for (const auto& [vertices, percent, largest] :
       {std::tuple{0, 0, 4}, {3, 100, 4}, {13, 100, 14}, {40, 60, 8}, {150, 70, 4}, {500, 6, 5}}) {
    const Edges edges = random_edges(random, vertices, percent);
    const auto graph = graph_of<TestType>(edges, {.vertices = vertices});
    for (int size = 1; size <= largest; ++size) {
      const std::uint64_t expected = brute_force_cliques(edges, static_cast<std::size_t>(vertices), size);
      for (const Path path : paths) {
        cobble::Report report;
        CAPTURE(vertices, size, path);
        REQUIRE(cg::count(TestType(), graph, cg::Pattern::clique(size), {.path = path, .report = &report}) == expected);
        if (vertices >= 40 && (size == 3 || size == 4))
          CHECK(report.kernel == "cobble::graph::cliques::" + expected_kernel<TestType>(path));
      }
    }
  }
  CHECK(cg::count(TestType(), cg::Graph<typename TestType::memory_space>(), cg::Pattern::parse("triangle")) == 0);
}

SPACE_TEST("an R-MAT graph is skewed, and the same on every back end", "[graph]") {
  const auto graph = cg::rmat(TestType(), 10, {.seed = 7});
  CHECK(graph.vertices() == 1024);
  CHECK(graph.edges() + graph.dropped().self_loops + graph.dropped().repeats == 16 * 1024);
  CHECK(graph.max_degree() > 10 * 2 * graph.edges() / graph.vertices());
  CHECK((entries_of(graph) == entries_of(cg::rmat(Kokkos::DefaultHostExecutionSpace(), 10, {.seed = 7}))));
  CHECK((entries_of(graph) != entries_of(cg::rmat(TestType(), 10, {.seed = 8}))));
  CHECK_ERROR("add up to at most 1", cg::rmat(TestType(), 4, {.a = 0.9}));
}

TEST_CASE("neighbourhoods too large for scratch are still counted", "[graph][huge]") {
  SKIP_UNLESS_HUGE_VIEWS()
  using Exec = Kokkos::DefaultExecutionSpace;
  constexpr std::uint64_t n = 1400;
  Random random(3);
  const auto graph = graph_of<Exec>(random_edges(random, n, 100));
  cobble::Report report;
  CHECK(cg::count(Exec(), graph, cg::Pattern::clique(3)) == n * (n - 1) * (n - 2) / 6);
  CHECK(cg::count(Exec(), graph, cg::Pattern::clique(4), {.report = &report}) == n * (n - 1) * (n - 2) * (n - 3) / 24);
  CHECK(report.kernel == "cobble::graph::cliques::portable");
}

SPACE_TEST("real graphs have their known counts", "[graph][data]") {
  const char* const folder = std::getenv("COBBLE_DATA_DIR");
  if (folder == nullptr) {
    WARN("skipped: COBBLE_DATA_DIR is not set");
    return;
  }
  for (const auto& [file, vertices, edges, triangles, cliques] :
       {std::tuple{"CA-GrQc.txt", 5242, 14484, 48260, 329297},
        {"email-Enron.txt", 36692, 183831, 727044, 2341639},
        {"facebook_combined.txt", 4039, 88234, 1612010, 30004668}}) {
    const auto graph = cg::read(TestType(), std::filesystem::path(folder) / file);
    CHECK(graph.vertices() == vertices);
    CHECK(graph.edges() == edges);
    for (const Path path : paths) {
      CHECK(cg::count(TestType(), graph, cg::Pattern::parse("triangle"), {.path = path}) == triangles);
      CHECK(cg::count(TestType(), graph, cg::Pattern::parse("4-clique"), {.path = path}) == cliques);
    }
  }
}
