// Counts for each vertex and edge, embeddings, and orbits.

#include "graph/brute_force.hpp"

using namespace test;

namespace {

template <class Exec> using Table = Array<Exec, Index, 2>;

/// Whether `count(view)` gives `expected(row, column)`, in a random layout.
template <class Exec, class Count, class Expected>
bool counts_are(Random& random, Index rows, Index columns, Count count, Expected expected) {
  Table<Exec> out(Shape<2>::random(random, Extents<2>{rows, columns}));
  count(out.view());
  out.shape.for_each(
      [&](const Extents<2>& at) { out[at] = expected(static_cast<int>(at[0]), static_cast<int>(at[1])); });
  return out.differences() == 0;
}

template <class Exec> void check_local_counts(Random& random, const PlainGraph& plain, const cg::Pattern& pattern) {
  const auto graph = plain.on<Exec>();
  const cg::MatchOptions options{.induced = random.one_in(4), .embeddings = random.one_in(3)};
  const BruteForce expected(plain, pattern, options.induced);
  const Edges entries = entries_of(graph);
  CAPTURE(pattern, options.induced, options.embeddings);
  const auto matches_with = [&](auto holds) {
    return options.embeddings ? expected.embeddings_with(holds) : expected.subgraphs_with(holds);
  };
  const auto column = [](const auto& view) { return Kokkos::subview(view, Kokkos::ALL, 0); };
  const auto joins = [&](const Embedding& map, const cg::PatternEdge& edge, int entry) {
    const auto [a, b] = entries[static_cast<std::size_t>(entry)];
    return std::minmax(a, b) ==
           std::minmax(map[static_cast<std::size_t>(edge.from)], map[static_cast<std::size_t>(edge.to)]);
  };

  REQUIRE(cg::count(Exec(), graph, pattern, options) == matches_with([](const Embedding& /*map*/) { return true; }));
  REQUIRE(counts_are<Exec>(
      random, plain.vertices, 1,
      [&](const auto& out) { cg::count_per_vertex(Exec(), graph, pattern, column(out), options); },
      [&](int v, int /*column*/) {
        return matches_with([&](const Embedding& map) { return std::ranges::count(map, v) > 0; });
      }));
  REQUIRE(counts_are<Exec>(
      random, std::ssize(entries), 1,
      [&](const auto& out) { cg::count_per_edge(Exec(), graph, pattern, column(out), options); },
      [&](int entry, int /*column*/) {
        return matches_with([&](const Embedding& map) {
          return std::ranges::any_of(pattern.edges(), [&](const auto& edge) { return joins(map, edge, entry); });
        });
      }));
  if (!options.embeddings && (pattern.labelled() || pattern.directed())) return;
  REQUIRE(counts_are<Exec>(
      random, std::ssize(entries), std::ssize(pattern.edges()),
      [&](const auto& out) { cg::count_per_edge(Exec(), graph, pattern, out, options); },
      [&](int entry, int e) {
        return matches_with(
            [&](const Embedding& map) { return joins(map, pattern.edges()[static_cast<std::size_t>(e)], entry); });
      }));
}

} // namespace

SPACE_TEST("counts for each vertex and edge agree with brute force", "[graph]") {
  Random random(1);
  const auto check = [&](const cg::Pattern& shape, Index arcs, Index labels) {
    const cg::Pattern pattern = varied(random, shape, arcs, labels);
    check_local_counts<TestType>(random, graph_holding(random, pattern, 8 + pattern.size() / 8, 45, arcs > 0), pattern);
  };
  for (int size = 2; size <= 5; ++size)
    for (const auto& each : cg::detail::connected_shapes(size))
      for (const auto& [arcs, labels] : std::vector{std::pair{0, 0}, {40, 30}, {100, 100}})
        check(each.shape.pattern(), arcs, labels);
  for (int trial = 0; trial < 12; ++trial) check(random_shape(random, 6, 7 * trial), trial % 2 * 100, trial % 3 * 50);
  for (const char* name : {"6-cycle", "7-cycle", "6-clique"}) check(name, 0, 0);
  check("directed-8-cycle", 100, 0);
}

SPACE_TEST("counts for each edge are refused with the cause", "[graph]") {
  const auto graph = PlainGraph(3, {{0, 1}, {1, 2}}, false, {0, 0, 1}).on<TestType>();
  const Table<TestType> out(Shape<2>::right({4, 2}));
  CHECK_ERROR("must have 3 columns", cg::count_per_edge(TestType(), graph, "triangle", out.view()));
  CHECK_ERROR("give an edge different parts", cg::count_per_edge(TestType(), graph, "0-1,1-2,0:0", out.view()));
  CHECK_ERROR("up to 32 vertices", cg::count_per_edge(TestType(), graph, "33-clique", out.view()));
  CHECK_ERROR("a row for each of 2 entries",
              cg::count_per_edge(TestType(), graph_of<TestType>({{0, 1}}), "wedge", out.view()));
  CHECK(out.differences() == 0);
}

SPACE_TEST("orbits agree with brute force", "[graph]") {
  Random random(2);
  for (const auto& [size, count] : std::vector{std::pair{2, 1}, {3, 4}, {4, 15}, {5, 73}}) {
    const std::vector<cg::Orbit> orbits = cg::orbits(size);
    REQUIRE(std::ssize(orbits) == count);
    const PlainGraph plain = PlainGraph::random(random, 13, 55, size == 4, size % 2 * 3);
    std::vector<BruteForce> expected;
    expected.reserve(orbits.size());
    for (const cg::Orbit& orbit : orbits) expected.emplace_back(plain, orbit.pattern, true);
    REQUIRE(counts_are<TestType>(
        random, plain.vertices, count,
        [&](const auto& out) { cg::count_orbits(TestType(), plain.on<TestType>(), size, out); },
        [&](int v, int i) {
          const auto vertex = static_cast<std::size_t>(orbits[static_cast<std::size_t>(i)].vertex);
          return expected[static_cast<std::size_t>(i)].subgraphs_with(
              [&](const Embedding& map) { return map[vertex] == v; });
        }));
  }
  CHECK_ERROR("2 to 5 vertices, not 6", cg::orbits(6));
}
