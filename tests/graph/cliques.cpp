#include "graph/graphs.hpp"

using namespace test;

namespace {

using Adjacent = std::vector<std::vector<bool>>;

// NOLINTNEXTLINE(misc-no-recursion)
std::uint64_t cliques_among(const Adjacent& adjacent, const std::vector<std::size_t>& candidates, int size) {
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

SPACE_TEST("clique counts agree with brute force", "[graph]") {
  Random random(2);
  for (const auto& [vertices, percent, largest] :
       std::vector{std::tuple{0, 0, 4}, {3, 100, 4}, {13, 100, 14}, {40, 60, 8}, {150, 70, 4}, {500, 6, 5}}) {
    const Edges edges = random_edges(random, vertices, percent);
    const auto graph = graph_of<TestType>(edges, {.vertices = vertices});
    for (int size = 1; size <= largest; ++size) {
      const std::uint64_t expected = brute_force_cliques(edges, static_cast<std::size_t>(vertices), size);
      for (const Path path : paths) {
        cobble::Report report;
        CAPTURE(vertices, size, path);
        REQUIRE(cg::count(TestType(), graph, cg::Pattern::clique(size), {.path = path, .report = &report}) == expected);
        if (vertices >= 40 && size == 4)
          CHECK(report.kernel.ends_with(cobble::CpuSpace<TestType> ? "portable" : expected_kernel<TestType>(path)));
      }
    }
  }
  CHECK(cg::count(TestType(), cg::Graph<typename TestType::memory_space>(), cg::Pattern::parse("triangle")) == 0);
}

TEST_CASE("neighbourhoods too large for scratch are still counted", "[graph][huge]") {
  SKIP_UNLESS_HUGE_VIEWS();
  using Exec = Kokkos::DefaultExecutionSpace;
  constexpr std::uint64_t n = 1400;
  Random random(3);
  const auto graph = graph_of<Exec>(random_edges(random, n, 100));
  CHECK(cg::count(Exec(), graph, cg::Pattern::clique(3)) == n * (n - 1) * (n - 2) / 6);
  for (const Path path : paths)
    CHECK(cg::count_cliques(Exec(), graph, 4, {.path = path}) == n * (n - 1) * (n - 2) * (n - 3) / 24);
  CHECK(cg::count_cliques(Exec(), graph, n - 1) == n);
  CHECK(cg::count(Exec(), graph, cg::Pattern::parse("diamond")) == n * (n - 1) * (n - 2) * (n - 3) / 4);
}

SPACE_TEST("cliques of every size are counted at once", "[graph]") {
  Random random(5);
  const Edges edges = random_edges(random, 45, 55);
  std::vector<cg::Count> expected{1};
  while (const std::uint64_t found = brute_force_cliques(edges, 45, static_cast<int>(expected.size())))
    expected.emplace_back(found);
  const auto graph = graph_of<TestType>(edges, {.vertices = 45, .directed = true});
  for (const Path path : paths) CHECK(cg::count_cliques(TestType(), graph, {.path = path}) == expected);
  CHECK(cg::count_cliques(TestType(), graph, 5) == expected[5]);
  CHECK(cg::count_cliques(TestType(), graph_of<TestType>({})) == std::vector{cg::Count(1)});
  CHECK_ERROR("a clique cannot have 0 vertices", cg::count_cliques(TestType(), graph, 0));
}
