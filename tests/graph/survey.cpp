// Motifs, frequent subgraphs and plans.

#include "graph/brute_force.hpp"

using namespace test;

namespace {

/// The least of a labelled pattern's descriptions under all numberings.
std::vector<int> signature(const cg::Pattern& pattern) {
  std::vector<int> order(static_cast<std::size_t>(pattern.size()));
  std::iota(order.begin(), order.end(), 0);
  std::set<std::vector<int>> all;
  for (bool more = true; more; more = std::next_permutation(order.begin(), order.end())) {
    std::vector<int> description;
    for (const int a : order)
      for (const int b : order) description.push_back(a == b ? pattern.label(a) : pattern.adjacent(a, b) ? 1 : 0);
    all.insert(description);
  }
  return *all.begin();
}

using Supports = std::map<std::vector<int>, Index>;

/// Tries each shape of up to four edges with each labelling by 0, 1 and 2.
Supports brute_force_frequent(const PlainGraph& graph, Index support) {
  Supports found;
  for (const std::string shape : {"0-1", "0-1,1-2", "0-1,1-2,2-0", "0-1,1-2,2-3", "0-1,0-2,0-3", "0-1,1-2,2-3,3-0",
                                  "0-1,1-2,2-0,0-3", "0-1,1-2,2-3,3-4", "0-1,0-2,0-3,0-4", "0-1,0-2,0-3,3-4"}) {
    std::vector<std::string> texts{shape};
    for (int v = 0; v < cg::Pattern::parse(shape).size() && !graph.labels.empty(); ++v)
      for (const std::string& text : std::exchange(texts, {}))
        for (int label = 0; label < 3; ++label) texts.push_back(cobble::detail::join(text, ',', v, ':', label));
    for (const std::string& text : texts) {
      const auto pattern = cg::Pattern::parse(text);
      if (const Index its = BruteForce(graph, pattern, false).support(); its >= support)
        found[signature(pattern)] = its;
    }
  }
  return found;
}

} // namespace

SPACE_TEST("motifs are the induced counts of each shape", "[graph]") {
  Random random(1);
  for (int size = 3; size <= 6; ++size) {
    const PlainGraph plain = PlainGraph::random(random, 16 - size, 55, size == 4);
    for (const Path path : paths) {
      std::set<std::vector<int>> shapes;
      for (const auto& [pattern, count] : cg::count_motifs(TestType(), plain.on<TestType>(), size, {.path = path})) {
        CAPTURE(pattern, path);
        REQUIRE(count == BruteForce(plain, pattern, true).subgraphs.size());
        if (size < 6) REQUIRE(shapes.insert(signature(pattern)).second);
      }
    }
  }
  CHECK_ERROR("motifs have 3 to 6 vertices, not 7", cg::count_motifs(TestType(), graph_of<TestType>({}), 7));
}

SPACE_TEST("frequent subgraphs agree with brute force", "[graph]") {
  Random random(2);
  for (const auto& [labels, support] : {std::pair{3, 1}, {3, 3}, {2, 5}, {0, 9}}) {
    const PlainGraph plain = PlainGraph::random(random, 16, 22, labels == 2, labels);
    Supports found;
    for (const auto& [pattern, its] : cg::frequent_subgraphs(TestType(), plain.on<TestType>(), 4, support))
      REQUIRE(found.emplace(signature(pattern), its).second);
    CHECK(!found.empty());
    CHECK((found == brute_force_frequent(plain, support)));
  }
}

SPACE_TEST("an edge with equal labels, exactly at the threshold, is frequent", "[graph]") {
  const auto graph = PlainGraph(5, {{0, 1}, {2, 3}, {3, 4}}, false, {6, 6, 6, 6, 2000000000}).on<TestType>();
  const auto found = cg::frequent_subgraphs(TestType(), graph, 7, 4);
  REQUIRE(found.size() == 1);
  CHECK(found[0].pattern == cg::Pattern::parse("0-1,0:6,1:6"));
  CHECK(found[0].support == 4);
  CHECK(cg::frequent_subgraphs(TestType(), graph, 7, 5).empty());
  CHECK(cg::frequent_subgraphs(TestType(), graph_of<TestType>({}), 3, 1).empty());
  CHECK_ERROR("1 to 7 edges, not 8", cg::frequent_subgraphs(TestType(), graph, 8, 1));
  CHECK_ERROR("at least 1, not 0", cg::frequent_subgraphs(TestType(), graph, 1, 0));
}

TEST_CASE("a plan follows the pattern's structure and the graph's statistics", "[graph]") {
  const auto plan_of = [](const char* text, const cg::Statistics& graph = {}) {
    return cg::plan(cg::Pattern::parse(text), graph, {.path = Path::portable});
  };
  const cg::Plan diamond = plan_of("0-2,0-3,1-2,1-3,2-3");
  CHECK(diamond.order == std::vector{2, 3, 0, 1});
  CHECK(diamond.cost == plan_of("diamond").cost);
  for (const char* line : {"automorphisms: 4", "symmetry order: v3 < v2, v1 < v0",
                           "S1 = S0 & neighbours(v3); serves 2 vertices", "count v0, v1 as the ways to choose 2 of S1"})
    CHECK(diamond.text.find(line) != std::string::npos);
  CHECK(plan_of("40-clique").order.size() == 40);

  const char* const path = "0-1,1-2,2-3,0:1,1:1,2:1,3:2";
  CHECK(plan_of(path, {.vertices_with_label = {{1, 99990}, {2, 10}}}).order[0] == 3);
  CHECK(plan_of(path, {.vertices_with_label = {{1, 10}, {2, 99990}}}).order[0] != 3);
}
