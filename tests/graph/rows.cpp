#include "graph/brute_force.hpp"
#include "graph/plain_table.hpp"

using namespace test;

namespace {

/// A connected pattern whose edges come in any order, and may repeat.
std::string random_sequence(Random& random, int vertices, int edges) {
  std::vector<std::string> items;
  for (int e = 0; e < edges; ++e) {
    Index a = e + 1 < vertices ? e + 1 : random.between(1, vertices - 1);
    Index b = random.between(0, a - 1);
    if (random.one_in(2)) std::swap(a, b);
    items.push_back(std::to_string(a) + (random.one_in(3) ? "-" : ">") + std::to_string(b));
  }
  random.shuffle(items);
  if (random.one_in(4)) items.push_back(std::to_string(random.between(0, vertices - 1)) + ":1");
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ",") + item;
  return text;
}

struct KnownCondition {
  const char* text;
  RowBruteForce::Test holds;
};

std::vector<KnownCondition> known_conditions() {
  using T = const PlainTable&;
  using M = const RowMatch&;
  const auto all_rows = [](M m, auto test) { return std::all_of(m.rows.begin(), m.rows.end(), test); };
  return {
      {"value >= 2", [=](T t, M m) { return all_rows(m, [&](int r) { return t.row(r).value >= 2; }); }},
      {"value <= e0.value + 2",
       [=](T t, M m) { return all_rows(m, [&](int r) { return t.row(r).value <= t.row(m.row(0)).value + 2; }); }},
      {"age != 3",
       [](T t, M m) {
         return std::none_of(m.vertices.begin(), m.vertices.end(), [&](int v) { return t.age(v) == 3; });
       }},
      {"e1.value >= 0.7 * e0.value", [](T t, M m) { return 10 * t.row(m.row(1)).value >= 7 * t.row(m.row(0)).value; }},
      {"4 < e1.value", [](T t, M m) { return 4 < t.row(m.row(1)).value; }},
      {"v0.age <= v1.age", [](T t, M m) { return t.age(m.vertex(0)) <= t.age(m.vertex(1)); }},
      {"e1.time - e0.time < v1.age*3",
       [](T t, M m) { return t.row(m.row(1)).time - t.row(m.row(0)).time < 3 * t.age(m.vertex(1)); }}};
}

template <class Exec>
void check_list(const auto& graph, const cg::Query& query, const RowBruteForce& expected, Index batch) {
  std::multiset<std::vector<int>> listed;
  bool all_fit = true;
  cg::list(Exec(), graph, query,
           [&](const cg::RowMatches& found) {
             for (std::size_t i = 0; i < found.rows.extent(0); ++i) {
               const RowMatch match{{&found.vertices(i, 0), &found.vertices(i, 0) + found.vertices.extent(1)},
                                    {&found.rows(i, 0), &found.rows(i, 0) + found.rows.extent(1)}};
               all_fit = all_fit && expected.ways.contains(match);
               listed.insert(expected.identity(match.rows));
             }
           },
           {.batch = batch});
  CHECK(all_fit);
  CHECK(std::equal(listed.begin(), listed.end(), expected.matches.begin(), expected.matches.end()));
}

template <class Exec>
void check_per_vertex(const auto& graph, const cg::Query& query, const std::vector<Index>& expected) {
  const auto counts = array_of<Exec>(std::vector<Index>(expected.size(), -7));
  cg::count_per_vertex(Exec(), graph, query, counts.view());
  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), counts.view());
  for (std::size_t v = 0; v < expected.size(); ++v) CHECK(on_host(v) == expected[v]);
}

/// Each row after the first must keep at least half of the first's value.
struct KeepsHalf {
  KOKKOS_FUNCTION bool operator()(const cg::Match& match) const {
    return match.has_row(0) && 2 * value.key(match.row(match.newest_edge())) >= value.key(match.row(0));
  }

  cg::Column value;
};

struct AddLastRow {
  KOKKOS_FUNCTION void operator()(const cg::Match& match) const {
    Kokkos::atomic_add(sum, Index{match.row(2)} + match[1]);
  }

  Index* sum;
};

} // namespace

SPACE_TEST("queries on rows agree with brute force", "[graph]") {
  Random random(18);
  const std::vector<KnownCondition> conditions = known_conditions();
  std::size_t found = 0;
  for (int round = 0; round < 60; ++round) {
    const auto vertices = static_cast<int>(random.between(2, 4));
    const auto edges = static_cast<int>(random.between(vertices - 1, 4));
    cg::Query query{random_sequence(random, vertices, edges)};
    query.any_order = random.one_in(3);
    query.ties = !query.any_order && random.one_in(2);
    if (random.one_in(2)) query.within = random.between(0, 12);
    const KnownCondition& condition = conditions[static_cast<std::size_t>(round) % conditions.size()];
    if (edges > 1 && !random.one_in(3)) query.where = {condition.text};
    CAPTURE(round, query.pattern.as_written(), query.any_order, query.ties, query.within.text(), query.where);

    const PlainTable table = PlainTable::random(random, vertices + 2, query.any_order ? 27 : 51, 17);
    const RowBruteForce expected(table, query, query.where.empty() ? nullptr : condition.holds);
    const auto graph = table.on<TestType>();
    CHECK(cg::count(TestType(), graph, query) == expected.matches.size());
    if (round % 2 == 0) check_per_vertex<TestType>(graph, query, expected.per_vertex());
    if (round % 2 == 1) check_list<TestType>(graph, query, expected, std::ssize(expected.matches) / 3 + 1);
    found += expected.matches.size();
  }
  CHECK(found > 1000);
}

SPACE_TEST("symmetric patterns of rows count once", "[graph]") {
  Random random(19);
  const PlainTable table = PlainTable::random(random, 4, 23, 9);
  const auto graph = table.on<TestType>();
  const KnownCondition condition = known_conditions()[5];
  for (const char* pattern :
       {"0-1", "0-1,0-1", "0-1,1-0,0:1", "0>1,1>0", "0>1,0-1,0>1", "triangle", "directed-3-cycle", "3-star"}) {
    for (int way = 0; way < 4; ++way) {
      cg::Query query{.pattern = pattern, .any_order = way % 2 == 1};
      if (way >= 2) query.where = {condition.text};
      CAPTURE(pattern, way);
      CHECK(cg::count(TestType(), graph, query) ==
            RowBruteForce(table, query, way >= 2 ? condition.holds : nullptr).matches.size());
    }
  }
}

SPACE_TEST("pruning long cycles loses none", "[graph]") {
  Random random(20);
  const PlainTable table = PlainTable::random(random, 11, 150, 70);
  const PlainTable sparse = PlainTable::random(random, 12, 36, 20);
  for (const cg::Query& query :
       {cg::Query{"directed-5-cycle"}, cg::Query{.pattern = "directed-6-cycle", .within = 55, .ties = true},
        cg::Query{.pattern = "1>0,1-2,3>2,3-4,4>0", .within = 25},
        cg::Query{.pattern = "0>1,0>2,2>3,3>4,4>1", .within = 45},
        cg::Query{.pattern = "0>1,3>4,1>2,2>3,4>0", .within = 40},
        cg::Query{.pattern = "5-cycle", .within = 14, .any_order = true},
        cg::Query{.pattern = "0>1,1>2,2>3,0>3", .any_order = true}}) {
    CAPTURE(query.pattern.as_written());
    const PlainTable& used = query.any_order ? sparse : table;
    const std::size_t expected = RowBruteForce(used, query).matches.size();
    CHECK(expected > 0);
    CHECK(cg::count(TestType(), used.on<TestType>(), query) == expected);
  }
  const std::string plan = cg::plan("directed-5-cycle", table.on<TestType>()).text;
  CHECK(plan.find("v2 can still return to v0 in time, by 3 rows") != std::string::npos);
  CHECK(plan.find("without visiting them") != std::string::npos);
}

SPACE_TEST("one heavy row is shared out, and many last rows are counted by searches", "[graph]") {
  // A hub has 3 rows from each of 30 vertices, and then 2 to each.
  PlainTable table{{}, std::vector<int>(31), std::vector<int>(31)};
  for (int i = 0; i < 150; ++i)
    table.rows.push_back(i < 90 ? PlainTable::Row{1 + i % 30, 0, i, 0} : PlainTable::Row{0, 1 + i % 30, i, 0});
  const auto graph = table.on<TestType>();
  double last_share = 0;
  CHECK(cg::count(TestType(), graph, "1>0,2>0,3>0,0>4", {.progress = [&](double share) { last_share = share; }}) ==
        30 * 29 * 28 / 6 * 27 * 27 * 2);
  CHECK(last_share == 1);
  CHECK(cg::count(TestType(), graph, "0>1,0>2") == 30 * 29 / 2 * 4);
  CHECK(cg::count(TestType(), graph, "1>0,2>0") == 30 * 29 / 2 * 9);
  CHECK(cg::count(TestType(), graph, "0-1,0-2") == 30 * 29 / 2 * 25);
}

SPACE_TEST("first rows that take long to follow are left to the search, few or all", "[graph]") {
  // A hub pays 46 vertices in turn, among `quiet` rows that each start no match.
  for (const int quiet : {0, 3001}) {
    PlainTable table{{}, std::vector<int>(49), std::vector<int>(49)};
    for (int i = 0; i < 46; ++i) table.rows.push_back({0, 1 + i, i, 0});
    for (int i = 0; i < quiet; ++i) table.rows.push_back({47, 48, 100 * i, 0});
    cobble::Report report;
    CHECK(cg::count(TestType(), table.on<TestType>(), cg::Query{"0>1,0>2,0>3,0>4", 50}, {.report = &report}) ==
          46 * 45 * 44 * 43 / 24);
    CHECK(report.kernel == (quiet > 0 ? "cobble::graph::row_successors" : "cobble::graph::row_search::portable"));
    CHECK(cg::count(TestType(), table.on<TestType>(), cg::Query{"0>1,0>2,0>3,0>4,0>5", 50},
                    {.progress = [](double /*share*/) {}}) == 46 * 45 * 44 * 43 * 42 / 120);
  }
}

SPACE_TEST("sequences in a window agree with brute force, up to six rows", "[graph]") {
  Random random(23);
  const KnownCondition condition = known_conditions()[3];
  std::size_t found = 0;
  for (int round = 0; round < 40; ++round) {
    const auto vertices = static_cast<int>(random.between(2, 5));
    cg::Query query{random_sequence(random, vertices, static_cast<int>(random.between(vertices, 6))), 21};
    query.ties = random.one_in(2);
    if (random.one_in(3)) query.where = {condition.text};
    CAPTURE(round, query.pattern.as_written(), query.ties, query.where);
    const PlainTable table = PlainTable::random(random, vertices + 1, 61, 45);
    const RowBruteForce expected(table, query, query.where.empty() ? nullptr : condition.holds);
    CHECK(cg::count(TestType(), table.on<TestType>(), query) == expected.matches.size());
    found += expected.matches.size();
  }
  CHECK(found > 500);
}

SPACE_TEST("a user's functions prune and visit matches of rows", "[graph]") {
  Random random(21);
  const PlainTable table = PlainTable::random(random, 5, 41, 30);
  const auto graph = table.on<TestType>();
  const auto keeps_half = [](const PlainTable& t, const RowMatch& m) {
    return std::all_of(m.rows.begin(), m.rows.end(),
                       [&](int row) { return 2 * t.row(row).value >= t.row(m.row(0)).value; });
  };
  for (const bool any_order : {false, true}) {
    const cg::Query query{.pattern = "triangle", .any_order = any_order};
    CHECK(cg::count(TestType(), graph, cg::pruned(query, KeepsHalf{graph.column("value")})) ==
          RowBruteForce(table, query, keeps_half).matches.size());
  }
  const cg::Query query{"0>1,1>2,2>0"};
  Index expected = 0;
  const RowBruteForce all(table, query);
  for (const RowMatch& match : all.ways) expected += match.row(2) + match.vertex(1);
  const auto sum = array_of<TestType, Index>({0});
  cg::for_each_match(TestType(), graph, query, AddLastRow{sum.view().data()});
  CHECK(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sum.view())(0) == expected);
}

SPACE_TEST("the 36 motifs agree with brute force", "[graph]") {
  Random random(22);
  const KnownCondition condition = known_conditions()[0];
  for (const int vertices : {2, 3, 6, 14}) {
    const PlainTable table = PlainTable::random(random, vertices, 37 + 4 * vertices, 25);
    cg::MotifQuery query{.ties = vertices % 3 == 0};
    if (vertices > 3) query.within = 40 / vertices;
    if (vertices == 3) query.where = {condition.text};
    std::set<std::string> distinct;
    for (const auto& [pattern, count] : cg::count_temporal_motifs(TestType(), table.on<TestType>(), query)) {
      CAPTURE(vertices, pattern.as_written());
      const cg::Query same{pattern, query.within, query.ties};
      CHECK(count == RowBruteForce(table, same, vertices == 3 ? condition.holds : nullptr).matches.size());
      distinct.insert(pattern.as_written());
    }
    CHECK(distinct.size() == 36);
  }
}

SPACE_TEST("conditions on the vertices of a simple graph count each subgraph once", "[graph]") {
  Random random(23);
  for (int round = 0; round < 16; ++round) {
    const bool directed = random.one_in(2);
    const bool induced = random.one_in(4);
    const cg::Pattern shape =
        round == 0 ? cg::Pattern::clique(3) : random_shape(random, static_cast<int>(random.between(2, 5)), 30);
    const cg::Pattern pattern = varied(random, shape, directed ? 40 : 0, 15);
    const PlainGraph plain = graph_holding(random, pattern, 9, 45, directed);
    std::vector<int> ages(9);
    for (int& age : ages) age = static_cast<int>(random.between(0, 4));
    const cg::Query query{.pattern = pattern, .where = {"v0.age <= v1.age", round % 2 == 0 ? "v1.age > 1" : "age > 0"}};
    CAPTURE(pattern, directed, induced, query.where);

    const BruteForce all(plain, pattern, induced);
    std::set<Edges> expected;
    for (const Embedding& map : all.embeddings) {
      const auto age = [&](std::size_t v) { return ages[static_cast<std::size_t>(map[v])]; };
      const bool none_is_0 =
          std::none_of(map.begin(), map.end(), [&](int v) { return ages[static_cast<std::size_t>(v)] == 0; });
      if (age(0) <= age(1) && (round % 2 == 0 ? age(1) > 1 : none_is_0)) expected.insert(all.subgraph_of(map));
    }
    const auto graph = cg::with_vertex_column(TestType(), plain.on<TestType>(), "age", array_of<TestType>(ages).view());
    CHECK(cg::count(TestType(), graph, query, {.induced = induced}) == expected.size());
  }
}

SPACE_TEST("bad tables and queries are refused", "[graph]") {
  const auto ends = array_of<TestType, int>({0, 1, 2});
  const auto turned = array_of<TestType, int>({1, 2, 0});
  const auto untimed = cg::from_rows(TestType(), ends.view(), turned.view());
  CHECK(cg::count(TestType(), untimed, {.pattern = "directed-3-cycle", .any_order = true}) == 1);
  CHECK(cg::count(TestType(), cg::Multigraph<typename TestType::memory_space>(),
                  {.pattern = "triangle", .any_order = true}) == 0);
  CHECK_ERROR("must ask for any order", cg::count(TestType(), untimed, "triangle"));
  CHECK_ERROR("a window needs times",
              cg::count(TestType(), untimed, {.pattern = "wedge", .within = 1, .any_order = true}));
  CHECK_ERROR("has no times", cg::count_temporal_motifs(TestType(), untimed));

  const auto with_times = [&](const std::vector<double>& times) {
    return cg::from_rows(TestType(), ends.view(), turned.view(), array_of<TestType>(times).view());
  };
  const auto graph = with_times({-0.5, 0.25, 1});
  CHECK(cg::count(TestType(), graph, {.pattern = "directed-3-cycle", .within = 1.5}) == 1);
  CHECK(cg::count(TestType(), graph, {.pattern = "directed-3-cycle", .within = 1.49}) == 0);
  CHECK_ERROR("is NaN", with_times({0, std::nan(""), 1}));
  CHECK_ERROR("must have 3 elements", with_times({0, 1}));
  CHECK_ERROR("already a column 'time'", cg::with_column(TestType(), graph, "Time", ends.view()));
  CHECK_ERROR("1 to 16 edges", cg::count(TestType(), graph, "7-clique"));
  CHECK_ERROR("1 to 16 edges", cg::count(TestType(), graph, "1-clique"));
  CHECK_ERROR("cannot be induced", cg::count(TestType(), graph, "wedge", {.induced = true}));
  CHECK_ERROR("the graph has none", cg::count(TestType(), graph, "0>1,0:1"));
  CHECK_ERROR("more than 50000 ways",
              cg::count(TestType(), graph, {.pattern = "0-1,0-1,0-1,0-1,0-1,0-1,0-1,0-1,0-1,0-1", .any_order = true}));
  CHECK_ERROR("must be on every row", cg::count_temporal_motifs(TestType(), graph, {.where = {"e0.time > 0"}}));
  CHECK_ERROR("use a Multigraph",
              cg::count(TestType(), graph_of<TestType>({{0, 1}}), cg::Query{.pattern = "wedge", .within = 1}));
}
