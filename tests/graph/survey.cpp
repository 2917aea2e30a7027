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

SPACE_TEST("directed motifs are the induced counts of each pattern of arcs", "[graph]") {
  Random random(3);
  PlainGraph plain = PlainGraph::random(random, 13, 55, true);
  for (const auto& [from, to] : random_edges(random, 13, 30)) plain.edges.emplace_back(from, to);
  plain = {13, plain.edges, true};
  const auto graph = plain.on<TestType>();
  for (const auto& [size, patterns] : std::vector{std::pair{3, 13}, {4, 199}}) {
    const std::vector<cg::Motif> motifs = cg::count_directed_motifs(TestType(), graph, size);
    CHECK(std::ssize(motifs) == patterns);
    cg::Count unclaimed;
    for (const cg::Motif& motif : cg::count_motifs(TestType(), graph, size)) unclaimed += motif.count;
    for (const auto& [pattern, count] : motifs) {
      CAPTURE(pattern);
      REQUIRE(count == BruteForce(plain, pattern, true).subgraphs.size());
      unclaimed -= count;
    }
    CHECK(unclaimed == 0);
  }
  CHECK_ERROR("3 or 4 vertices, not 5", cg::count_directed_motifs(TestType(), graph, 5));
  CHECK_ERROR("not built as directed", cg::count_directed_motifs(TestType(), graph_of<TestType>({{0, 1}}), 3));
}

SPACE_TEST("a rewired graph keeps each vertex's degrees", "[graph]") {
  const auto degrees_of = [](const auto& graph) {
    const auto links = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), graph.links());
    std::multiset<std::pair<int, int>> ends;
    for (const auto& entry : entries_of(graph)) ends.emplace(entry.first, graph.directed() ? links(ends.size()) : 0);
    return ends;
  };
  for (const bool directed : {false, true}) {
    const auto graph = cg::rmat(TestType(), 7, {.edge_factor = 4, .directed = directed});
    const auto other = cg::rewired(TestType(), graph, 5);
    CHECK((degrees_of(other) == degrees_of(graph)));
    CHECK((entries_of(other) == entries_of(cg::rewired(TestType(), graph, 5))));
    CHECK((entries_of(other) != entries_of(cg::rewired(TestType(), graph, 6))));
  }
  CHECK(cg::rewired(TestType(), graph_of<TestType>({})).vertices() == 0);
}

SPACE_TEST("motifs are scored against evenly drawn graphs", "[graph][large]") {
  // Of the 70 graphs in which six vertices have degree 2, 10 are two triangles and 60 a hexagon.
  const auto graph = graph_of<TestType>({{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}});
  const cg::MotifScore triangle = cg::motif_significance(TestType(), graph, 3, 400)[1];
  CHECK(triangle.count == 2);
  CHECK(std::abs(triangle.mean - 2.0 / 7) < 0.1);
  CHECK(std::abs(triangle.deviation - std::sqrt(triangle.mean * (2 - triangle.mean) * 400 / 399)) < 1e-9);
  CHECK(triangle.z == (2 - triangle.mean) / triangle.deviation);
  CHECK(std::isnan(cg::motif_significance(TestType(), graph_of<TestType>({{0, 1}, {1, 2}}), 3, 2)[0].z));
  CHECK_ERROR("at least 2 random graphs, not 1", cg::motif_significance(TestType(), graph, 3, 1));
}

SPACE_TEST("frequent subgraphs agree with brute force", "[graph]") {
  Random random(2);
  for (const auto& [labels, support] : std::vector{std::pair{3, 1}, {3, 3}, {2, 5}, {0, 9}}) {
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
