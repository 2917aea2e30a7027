// Patterns of 9 to 32 vertices.

#include "graph/brute_force.hpp"

using namespace test;

namespace {

std::string numbered_labels(int first, int end, int modulus) {
  std::string text;
  for (int v = first; v < end; ++v) text += cobble::detail::join(',', v, ':', v % modulus);
  return text;
}

cg::Count factorial(std::uint64_t n) {
  cg::Count product = 1;
  for (std::uint64_t i = 2; i <= n; ++i) product = product * i;
  return product;
}

} // namespace

SPACE_TEST("large patterns agree with brute force", "[graph]") {
  Random random(1);
  for (int trial = 0; trial < 24; ++trial) {
    // Each vertex has an earlier neighbour, which brute force needs.
    const cg::Pattern shape = random_shape(random, 9 + trial, trial % 3 == 0 ? 0 : 200 / (9 + trial));
    const int labels = 2 + trial / 3;
    std::string text;
    for (const auto& edge : shape.edges())
      text += cobble::detail::join(',', edge.from, trial % 4 == 1 ? '>' : '-', edge.to);
    text += numbered_labels(trial < 4 ? 2 : 0, shape.size(), labels);
    const cg::Pattern pattern = text.substr(1);
    const PlainGraph plain =
        graph_holding(random, pattern, shape.size() + 6, 130 / shape.size(), pattern.directed(), labels);
    const auto graph = plain.on<TestType>();
    for (const bool induced : {false, true}) {
      const BruteForce expected(plain, pattern, induced);
      CAPTURE(pattern, induced);
      REQUIRE(cg::count(TestType(), graph, pattern, {.induced = induced}) == expected.subgraphs.size());
      REQUIRE(cg::count(TestType(), graph, pattern, {.induced = induced, .embeddings = true}) ==
              expected.embeddings.size());
      Array<TestType, Index, 1> out(Shape<1>::right({plain.vertices}));
      cg::count_per_vertex(TestType(), graph, pattern, out.view(), {.induced = induced});
      std::ranges::copy(expected.per_vertex(), &out[{0}]);
      REQUIRE(out.differences() == 0);
      std::multiset<Embedding> listed;
      const auto keep = [&](const cg::Matches& batch) {
        for (std::size_t i = 0; i < batch.extent(0); ++i) listed.emplace(&batch(i, 0), &batch(i, 0) + pattern.size());
      };
      cg::list(TestType(), graph, pattern, keep, {.induced = induced, .embeddings = true});
      REQUIRE((listed == std::multiset(expected.embeddings.begin(), expected.embeddings.end())));
    }
  }
}

SPACE_TEST("symmetries beyond number are never listed", "[graph]") {
  Edges star;
  Edges ring;
  Edges halves;
  for (int v = 1; v <= 33; ++v) star.emplace_back(0, v);
  for (int v = 0; v < 32; ++v) ring.emplace_back(v, (v + 1) % 32);
  for (int pair = 0; pair < 7 * 6; ++pair) halves.emplace_back(pair % 7, 7 + pair / 7);
  const auto count = [](const Edges& edges, const cg::Pattern& pattern, bool embeddings) {
    return cg::count(TestType(), graph_of<TestType>(edges), pattern, {.embeddings = embeddings});
  };
  CHECK(count(star, "31-star", false) == 33 * 32 / 2);
  CHECK(count(star, "31-star", true) == factorial(33) / 2);
  CHECK(count(ring, "32-cycle", true) == 64);
  CHECK(count(ring, "32-path", false) == 32);
  CHECK(count(ring, "31-cycle", false) == 0);
  const cg::Pattern bipartite = cg::pattern_from(TestType(), graph_of<TestType>(halves));
  CHECK(count(halves, bipartite, true) == factorial(7) * factorial(6).low());
  CHECK(cg::plan("31-star").text.find("automorphisms: " + factorial(31).to_string()) != std::string::npos);
  CHECK_ERROR("in more than 5000 ways", cg::plan(cg::Pattern::parse("31-star").to_string() + numbered_labels(1, 6, 9)));
}

SPACE_TEST("a graph becomes a pattern, or is refused with the cause", "[graph]") {
  const auto pattern_of = [](const PlainGraph& plain) { return cg::pattern_from(TestType(), plain.on<TestType>()); };
  CHECK(pattern_of({3, {{2, 0}, {0, 2}, {1, 2}}, true, {5, 0, 5}}) == cg::Pattern("0>2,2>0,1>2,0:5,1:0,2:5"));
  CHECK(pattern_of({1, {}}) == cg::Pattern::clique(1));
  CHECK_ERROR("no path joins '0' and '2'", pattern_of({3, {{0, 1}}}));
  CHECK_ERROR("1 to 32 vertices, but the graph has 33", pattern_of({33, {}}));
}
