#include "graph/graphs.hpp"

using namespace test;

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

SPACE_TEST("an R-MAT graph is skewed, and the same on every back end", "[graph]") {
  const auto graph = cg::rmat(TestType(), 10, {.seed = 7});
  CHECK(graph.vertices() == 1024);
  CHECK(graph.edges() + graph.dropped().self_loops + graph.dropped().repeats == 16 * 1024);
  CHECK(graph.max_degree() > 10 * 2 * graph.edges() / graph.vertices());
  CHECK((entries_of(graph) == entries_of(cg::rmat(Kokkos::DefaultHostExecutionSpace(), 10, {.seed = 7}))));
  CHECK((entries_of(graph) != entries_of(cg::rmat(TestType(), 10, {.seed = 8}))));
  CHECK_ERROR("add up to at most 1", cg::rmat(TestType(), 4, {.a = 0.9}));
}

SPACE_TEST("a directed graph keeps each arc's direction", "[graph]") {
  Random random(4);
  const Edges edges = random_edges(random, 90, 30);
  std::set<std::pair<int, int>> arcs;
  std::copy_if(edges.begin(), edges.end(), std::inserter(arcs, arcs.end()),
               [](auto arc) { return arc.first != arc.second; });
  const auto graph = graph_of<TestType>(edges, {.directed = true});
  CHECK(graph.edges() == std::ssize(arcs));
  CHECK(graph.edges() + graph.dropped().self_loops + graph.dropped().repeats == std::ssize(edges));
  const auto links = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), graph.links());
  Index entry = 0;
  for (const auto& [a, b] : entries_of(graph))
    REQUIRE(links(entry++) == (arcs.contains({a, b}) ? cg::arc_out : 0) + (arcs.contains({b, a}) ? cg::arc_in : 0));
}

SPACE_TEST("from_csr takes unsorted rows, from one end or both", "[graph]") {
  const auto from = [](const std::vector<int>& offsets, const std::vector<int>& columns,
                       const cg::BuildOptions& options = {}) {
    return cg::from_csr(TestType(), array_of<TestType>(offsets).view(), array_of<TestType>(columns).view(), options);
  };
  const auto graph = from({0, 3, 3, 5, 5}, {2, 1, 1, 0, 2});
  CHECK((entries_of(graph) == Edges{{0, 1}, {0, 2}, {1, 0}, {2, 0}}));
  CHECK(graph.vertices() == 4);
  CHECK(graph.dropped().repeats == 1);
  CHECK(graph.dropped().self_loops == 1);
  CHECK(from({0, 2, 2, 3}, {2, 1, 0}, {.vertices = 9, .directed = true}).edges() == 3);
  CHECK(from({}, {}).vertices() == 0);
  CHECK_ERROR("element 2 of an unlabelled view (4) is less than", from({0, 2, 1, 2}, {1, 2}));
  CHECK_ERROR("must run from 0 to the number of columns, 2", from({0, 1, 1}, {1, 0}));
  CHECK_ERROR("must run from 0", from({1, 1, 2}, {1, 0}));
  CHECK_ERROR("offsets must be from 0 and below 3", from({0, 3, 2}, {1, 0}));
  CHECK_ERROR("vertex indices must be from 0 and below 2", from({0, 1, 1}, {2}));
  CHECK_ERROR("rows for more than 1 vertices", from({0, 0, 0}, {}, {.vertices = 1}));
}

SPACE_TEST("bad labels are refused", "[graph]") {
  const auto graph = graph_of<TestType>({{0, 1}});
  CHECK_ERROR("a label for each of 2 vertices",
              cg::with_labels(TestType(), graph, array_of<TestType, int>({1}).view()));
  CHECK_ERROR("is -1, but labels must be", cg::with_labels(TestType(), graph, array_of<TestType, int>({1, -1}).view()));
}
