#include "graph/brute_force.hpp"

using namespace test;

namespace {

template <class Space> struct Collect {
  KOKKOS_FUNCTION void operator()(const cg::Match& match) const {
    const int row = Kokkos::atomic_fetch_add(&count(), 1);
    for (int i = 0; i < match.size() && row < rows.extent_int(0); ++i) rows(row, i) = match[i];
  }

  Kokkos::View<int, Space> count;
  Kokkos::View<int**, Space> rows;
};

template <class Rows> void append(std::vector<Embedding>& found, const Rows& rows, std::size_t count) {
  for (std::size_t row = 0; row < count; ++row) {
    found.emplace_back();
    for (std::size_t i = 0; i < rows.extent(1); ++i) found.back().push_back(rows(row, i));
  }
}

bool is_each_subgraph_once(const BruteForce& expected, const std::vector<Embedding>& found) {
  std::set<Edges> subgraphs;
  for (const Embedding& match : found)
    if (!expected.is_embedding(match) || !subgraphs.insert(expected.subgraph_of(match)).second) return false;
  return subgraphs == expected.subgraphs;
}

template <class Exec>
void check_visits(Random& random, const PlainGraph& plain, const cg::Pattern& pattern, bool induced) {
  using Space = typename Exec::memory_space;
  const auto graph = plain.on<Exec>();
  const BruteForce expected(plain, pattern, induced);
  const std::size_t total = expected.subgraphs.size();
  CAPTURE(pattern, induced, total);

  const Collect<Space> collect{Kokkos::View<int, Space>("count"),
                               Kokkos::View<int**, Space>("rows", total, pattern.size())};
  cg::for_each_match(Exec(), graph, pattern, collect, {.induced = induced});
  REQUIRE(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), collect.count)() == static_cast<int>(total));
  std::vector<Embedding> visited;
  append(visited, Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), collect.rows), total);
  REQUIRE(is_each_subgraph_once(expected, visited));

  std::vector<Embedding> listed;
  const Index batch = random.between(1, 1 + static_cast<Index>(total) / 3) + static_cast<Index>(total) / 100;
  const auto keep = [&](const cg::Matches& matches) {
    REQUIRE((matches.extent_int(0) >= 1 && matches.extent_int(0) <= batch));
    append(listed, matches, matches.extent(0));
  };
  cg::list(
      Exec(), graph, pattern, keep,
      {.induced = induced, .batch = batch, .progress = random.one_in(2) ? cg::Progress() : [](double /*share*/) {}});
  REQUIRE(is_each_subgraph_once(expected, listed));

  Array<Exec, Index, 1> out(Shape<1>::random(random, Extents<1>{plain.vertices}));
  cg::count_per_vertex(Exec(), graph, pattern, out.view(), {.induced = induced});
  Index v = 0;
  for (const Index count : expected.per_vertex()) out[{v++}] = count;
  REQUIRE(out.differences() == 0);
}

template <class Exec> struct Extend {
  KOKKOS_FUNCTION void operator()(const cobble::Team<Exec>& team) const {
    const cg::Vertex match[] = {5, 60, 33, 2};
    cobble::extensions(team, graph, match, 4, {.joined = 0b0011, .apart = 0b0100, .below = 0b0010}, out);
  }

  cg::Adjacency graph;
  cg::Vertex* out;
};

} // namespace

SPACE_TEST("visits, lists and counts for each vertex agree with brute force", "[graph]") {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Index arcs = trial % 3 * 50;
    const cg::Pattern pattern =
        varied(random, random_shape(random, 2 + trial % 5, random.between(0, 60)), arcs, trial % 4 * 20);
    check_visits<TestType>(random, graph_holding(random, pattern, 10, 50, arcs > 0), pattern, random.one_in(3));
  }
  const PlainGraph wide = PlainGraph::random(random, 72, 95, false, 2);
  for (const char* name : {"1-clique", "0:1", "2-path", "triangle", "0-1,1-2,1:0,0:1"})
    check_visits<TestType>(random, wide, cg::Pattern::parse(name), false);
  for (const char* name : {"4-star", "5-clique", "diamond"})
    check_visits<TestType>(random, PlainGraph::random(random, 11, 80), cg::Pattern::parse(name), false);
}

SPACE_TEST("cliques of many vertices are listed whole", "[graph]") {
  Random random(2);
  std::set<Embedding> found;
  cg::list(TestType(), graph_of<TestType>(random_edges(random, 151, 100)), cg::Pattern::clique(150),
           [&](const cg::Matches& matches) {
             for (std::size_t row = 0; row < matches.extent(0); ++row) {
               const std::set<int> members(&matches(row, 0), &matches(row, 0) + 150);
               REQUIRE(members.size() == 150);
               REQUIRE(found.emplace(members.begin(), members.end()).second);
             }
           },
           {.batch = 50});
  CHECK(found.size() == 151);
}

SPACE_TEST("a list stops when it is told to", "[graph]") {
  const auto graph = cg::rmat(TestType(), 12);
  const auto pattern = cg::Pattern::parse("8-path"); // Far too many to finish.
  int batches = 0;
  cg::list(TestType(), graph, pattern, [&](const cg::Matches& /*matches*/) { return ++batches < 3; }, {.batch = 10});
  CHECK(batches == 3);
  CHECK_ERROR("not 0", cg::list(TestType(), graph, pattern, [](const cg::Matches& /*matches*/) {}, {.batch = 0}));
}

SPACE_TEST("a full batch is delivered without a search for more", "[graph]") {
  // Even paths beyond number, and one odd cycle, whose vertices have the highest degrees and so are searched first.
  Edges edges;
  for (int pair = 0; pair < 60 * 60; ++pair) edges.emplace_back(7 + pair / 60, 67 + pair % 60);
  for (int v = 0; v < 7; ++v) {
    edges.emplace_back(v, (v + 1) % 7);
    for (int leaf = 0; leaf < 60; ++leaf) edges.emplace_back(v, 200 + 60 * v + leaf);
  }
  int largest = -1;
  const auto first = [&](const cg::Matches& matches) {
    largest = *std::max_element(matches.data(), matches.data() + matches.size());
    return false;
  };
  cg::list(TestType(), graph_of<TestType>(edges), cg::Pattern::parse("7-cycle"), first, {.batch = 1});
  CHECK(largest == 6);
}

SPACE_TEST("counts for each vertex are exact or an error", "[graph]") {
  using Space = typename TestType::memory_space;
  Edges star;
  for (int leaf = 1; leaf <= 100000; ++leaf) star.emplace_back(0, leaf);
  const auto graph = graph_of<TestType>(star);
  const auto pattern = cg::Pattern::parse("5-star");
  const Kokkos::View<cg::Count*, Space> wide("wide", 100001);
  cg::count_per_vertex(TestType(), graph, pattern, wide);
  const auto counts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), wide);
  CHECK(counts(0).to_string() == "83325000291662500020000");
  CHECK(counts(77).to_string() == "4166250014583125001");
  const Array<TestType, Index, 1> narrow(Shape<1>::right({100001}));
  CHECK_ERROR("vertex 0 is in 83325000291662500020000 matches",
              cg::count_per_vertex(TestType(), graph, pattern, narrow.view()));
  CHECK(narrow.differences() == 0);
  CHECK_ERROR("'few' (3) must have an element for each of 100001",
              cg::count_per_vertex(TestType(), graph, pattern, Kokkos::View<int*, Space>("few", 3)));
}

SPACE_TEST("a hub does not make the search take memory without bound", "[graph][large]") {
  Edges edges{{1, 2}, {2, 3}};
  for (int leaf = 1; leaf <= 400000; ++leaf) edges.emplace_back(leaf, 0);
  const auto graph = graph_of<TestType>(edges);
  cobble::Report report;
  int found = 0;
  cg::list(TestType(), graph, cg::Pattern::parse("diamond"),
           [&](const cg::Matches& matches) { found += matches.extent_int(0); }, {.report = &report});
  CHECK(found == 1);
  CHECK(report.teams * report.threads / cobble::Traits<TestType>::lanes * 400000 * 4 <= Index{1} << 30);
  cobble::release_workspace(TestType());
}

SPACE_TEST("a user's kernel extends a match by one vertex", "[graph]") {
  Random random(3);
  const PlainGraph plain = PlainGraph::random(random, 90, 70);
  std::vector<int> expected;
  for (int v = 0; v < 60; ++v)
    if (v != 5 && v != 33 && v != 2 && plain.arc(5, v) && plain.arc(60, v) && !plain.arc(33, v)) expected.push_back(v);
  const auto graph = plain.on<TestType>();
  Array<TestType, int, 1> out(Shape<1>::right({std::ssize(expected)}));
  cobble::launch(TestType(), "extend", {.threads = cobble::Traits<TestType>::lanes},
                 Extend<TestType>{graph.adjacency(), out.view().data()});
  std::copy(expected.begin(), expected.end(), &out[{0}]);
  CHECK(out.differences() == 0);
}
