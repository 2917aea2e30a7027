#include "graph/brute_force.hpp"

#include "../../examples/kernels/diamonds.cpp"

using namespace test;

namespace {

template <class Exec> void check_counts(const PlainGraph& plain, const cg::Pattern& pattern) {
  const auto graph = plain.on<Exec>();
  for (const bool induced : {false, true}) {
    const std::size_t expected = BruteForce(plain, pattern, induced).subgraphs.size();
    CAPTURE(pattern, induced, plain.vertices);
    const cg::MineOptions plainly;
    REQUIRE(cg::count(Exec(), graph, pattern, {.induced = induced}) == expected);
    // Only the kernels for cliques differ between the paths.
    if (std::size(paths) > 1 && !pattern.labelled() && !pattern.directed())
      REQUIRE(cg::count(Exec(), graph, pattern, {.path = Path::portable, .induced = induced}) == expected);
    if (!induced)
      REQUIRE(cg::detail::count_by_search({"search", plainly}, Exec(), parts_of(graph), {pattern}) == expected);
  }
}

/// As it is, with some labels, with all labels, with some arcs, and with only arcs.
template <class Exec> void check_variants(Random& random, const cg::Pattern& shape, int vertices, Index percent) {
  for (const auto& [arcs, labels] : std::vector{std::pair{0, 0}, {0, 40}, {0, 100}, {50, 15}, {100, 0}}) {
    const cg::Pattern pattern = varied(random, shape, arcs, labels);
    check_counts<Exec>(graph_holding(random, pattern, vertices, percent, arcs > 0 || random.one_in(4)), pattern);
  }
}

template <class Exec> struct Idle {
  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& /*team*/) const {}
};

Edges star(int leaves) {
  Edges edges;
  for (int leaf = 1; leaf <= leaves; ++leaf) edges.emplace_back(0, leaf);
  return edges;
}

template <class Exec, class Graph> cg::Count count_of(const Graph& graph, const char* pattern, bool induced = false) {
  return cg::count(Exec(), graph, cg::Pattern::parse(pattern), {.induced = induced});
}

} // namespace

SPACE_TEST("every connected pattern of up to 6 vertices agrees with brute force", "[graph]") {
  Random random(1);
  for (const auto& [size, shapes] : std::vector{std::pair{2, 1}, {3, 2}, {4, 6}, {5, 21}, {6, 112}}) {
    const auto all = cg::detail::connected_shapes(size);
    CHECK(std::ssize(all) == shapes);
    for (const auto& each : all) check_variants<TestType>(random, each.shape.pattern(), 9, 45);
  }
}

SPACE_TEST("samples of 7 and 8 vertices agree with brute force", "[graph]") {
  Random random(2);
  for (int trial = 0; trial < 12; ++trial)
    check_variants<TestType>(random, random_shape(random, 7 + trial % 2, 6 * trial), 10, 30);
  for (const char* name : {"8-cycle", "7-star", "8-path", "7-clique"})
    check_variants<TestType>(random, cg::Pattern::parse(name), 9, 25);
}

SPACE_TEST("rows longer than a lane group agree with brute force", "[graph]") {
  Random random(3);
  for (const char* name : {"2-path", "wedge", "triangle"})
    check_variants<TestType>(random, cg::Pattern::parse(name), 75, 90);
  PlainGraph sparse = PlainGraph::random(random, 80, 3);
  for (const int hub : {7, 40})
    for (int v = 0; v < 80; ++v) sparse.edges.emplace_back(hub, v);
  for (const char* name : {"4-cycle", "diamond", "tailed-triangle"})
    check_counts<TestType>({80, sparse.edges}, cg::Pattern::parse(name));
}

SPACE_TEST("a subgraph counts once, however many ways a pattern fits it", "[graph]") {
  const auto triangle = graph_of<TestType>({{0, 1}, {1, 2}, {2, 0}});
  CHECK(count_of<TestType>(triangle, "triangle") == 1);
  CHECK(count_of<TestType>(triangle, "wedge") == 3);
  CHECK(count_of<TestType>(triangle, "wedge", true) == 0);
  const auto sevens = cg::with_labels(TestType(), triangle, array_of<TestType, int>({7, 7, 1}).view());
  CHECK(count_of<TestType>(sevens, "0-1,0:7") == 3);
  CHECK(count_of<TestType>(sevens, "0:7") == 2);
  CHECK(count_of<TestType>(sevens, "0-1,0:5") == 0);
  const auto mutual = graph_of<TestType>({{0, 1}, {1, 2}, {2, 0}, {1, 0}, {2, 1}, {0, 2}}, {.directed = true});
  CHECK(count_of<TestType>(mutual, "0>1,1>2,2>0") == 2);
  CHECK(count_of<TestType>(mutual, "0>1,1>2,2>0", true) == 0);
  CHECK(count_of<TestType>(mutual, "triangle") == 1);
}

SPACE_TEST("self-loops and repeats at a hub change nothing", "[graph]") {
  Random random(4);
  Edges clean = random_edges(random, 60, 10);
  for (const auto& edge : star(59)) clean.push_back(edge);
  Edges noisy = clean;
  for (int i = 0; i < 3000; ++i) noisy.emplace_back(i % 60, i % 7 == 0 ? i % 60 : 0);
  for (const char* pattern : {"triangle", "3-star", "4-cycle", "house"})
    CHECK(count_of<TestType>(graph_of<TestType>(noisy), pattern) ==
          count_of<TestType>(graph_of<TestType>(clean), pattern));
}

SPACE_TEST("counts are exact beyond 64 bits, and an error beyond 128", "[graph][large]") {
  const auto graph = graph_of<TestType>(star(100000));
  CHECK(count_of<TestType>(graph, "3-star") == 166661666700000);
  CHECK(count_of<TestType>(graph, "5-cycle") + count_of<TestType>(graph, "6-path") == 0); // Not in quadratic time.
  CHECK(std::ranges::max(cg::count_motifs(TestType(), graph, 5), {}, &cg::Motif::count).count ==
        count_of<TestType>(graph, "4-star")); // Nor these.
  CHECK(count_of<TestType>(graph, "7-star").to_string() == "19837103521810813814282214300000");
  CHECK_ERROR("does not fit in 128 bits", count_of<TestType>(graph_of<TestType>(star(1100000)), "7-star"));
}

SPACE_TEST("a graph without edges gives 0", "[graph]") {
  for (const Index vertices : {0, 9})
    for (const char* pattern : {"2-path", "triangle", "4-cycle", "house", "3-star"})
      CHECK(count_of<TestType>(graph_of<TestType>({}, {.vertices = vertices}), pattern) == 0);
}

SPACE_TEST("a pattern that the graph cannot answer is refused", "[graph]") {
  const auto graph = graph_of<TestType>({{0, 1}});
  CHECK_ERROR("has arcs, but the graph was not built as directed", count_of<TestType>(graph, "0>1"));
  CHECK_ERROR("has labels, but the graph has none", count_of<TestType>(graph, "0-1,0:3"));
}

SPACE_TEST("a launch that fails is an error, and not a count of 0", "[graph]") {
  const cg::MineOptions options;
  const auto too_large = [](const cg::detail::Tasks& /*tasks*/) {
    cobble::launch(TestType(), "idle", {.scratch = Index{1} << 50}, Idle<TestType>{});
  };
  CHECK_ERROR("'idle' asks for 1125899906842624 bytes",
              cg::detail::tallied({"count", options}, TestType(), 1, too_large));
}

SPACE_TEST("progress rises to 1 and changes no count", "[graph]") {
  const auto graph = cg::rmat(TestType(), 7);
  for (const char* name : {"0-1,1-2,2-3,3-0,0-4,4-5,5-1,2-5", "4-clique"}) {
    std::vector<double> shares;
    const auto record = [&](double share) { shares.push_back(share); };
    const auto pattern = cg::Pattern::parse(name);
    CHECK(cg::count(TestType(), graph, pattern, {.induced = true, .progress = record}) ==
          count_of<TestType>(graph, name, true));
    REQUIRE(shares.size() > 1);
    CHECK(std::is_sorted(shares.begin(), shares.end()));
    CHECK(shares.back() == 1);
  }
}

SPACE_TEST("the example kernel counts diamonds", "[graph]") {
  Random random(65);
  const auto diamond = cg::Pattern::parse("diamond");
  const PlainGraph plain = graph_holding(random, diamond, 45, 40, false);
  CHECK(kernels::diamonds(TestType(), plain.on<TestType>()) == BruteForce(plain, diamond, false).subgraphs.size());
  CHECK(kernels::diamonds(TestType(), {}) == 0);
}
