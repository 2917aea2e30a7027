// Real graphs and their published or independently computed answers. Those tagged [huge] need a GPU's speed.

#include "graph/graphs.hpp"

using namespace test;

namespace {

using Exec = Kokkos::DefaultExecutionSpace;

struct Known {
  const char* pattern;
  Index count;
};

#define SKIP_WITHOUT_DATA() SKIP_UNLESS(std::getenv("COBBLE_DATA_DIR") != nullptr, "COBBLE_DATA_DIR is not set")

std::filesystem::path real_path(const char* file) {
  const char* const folder = std::getenv("COBBLE_DATA_DIR");
  return std::filesystem::path(folder != nullptr ? folder : "") / file;
}

auto real_graph(const char* file) { return cg::read(Exec(), real_path(file)); }

void check(const char* file, const std::vector<Known>& answers, bool induced = false) {
  const auto graph = real_graph(file);
  for (const Known& known : answers) {
    for (const Path path : paths) {
      CAPTURE(file, known.pattern, path);
      CHECK(cg::count(Exec(), graph, cg::Pattern::parse(known.pattern), {.path = path, .induced = induced}) ==
            known.count);
    }
  }
}

} // namespace

TEST_CASE("real graphs have their known sizes and small counts", "[graph][data]") {
  SKIP_WITHOUT_DATA();
  using Row = std::pair<const char*, std::array<Index, 6>>;
  for (const auto& [file, known] :
       {Row{"citeseer.lg", {3312, 4536, 1166, 6059, 3730, 255}},
        Row{"CA-GrQc.txt", {5242, 14484, 48260, 1054723, 2041499, 329297}},
        Row{"email-Enron.txt", {36692, 183831, 727044, 36262229, 36528276, 2341639}},
        Row{"facebook_combined.txt", {4039, 88234, 1612010, 144023053, 228787050, 30004668}},
        Row{"bcsstk13.mtx", {2003, 40940, 342300, 11203773, 16278294, 1903529}},
        Row{"astro-ph.graph", {16706, 121251, 756019, 21648652, 37842526, 5458613}}})
    check(file, {{"1-clique", known[0]},
                 {"2-clique", known[1]},
                 {"triangle", known[2]},
                 {"4-cycle", known[3]},
                 {"diamond", known[4]},
                 {"4-clique", known[5]}});
}

TEST_CASE("citeseer has its known patterns, motifs and frequent subgraphs", "[graph][data]") {
  SKIP_WITHOUT_DATA();
  check("citeseer.lg", {{"house", 55359}, {"5-cycle", 28394}, {"bowtie", 16034}});
  check("citeseer.lg",
        {{"wedge", 23380},
         {"4-path", 111153},
         {"3-star", 222630},
         {"4-cycle", 3094},
         {"tailed-triangle", 22900},
         {"diamond", 2200}},
        true);

  const auto graph = real_graph("citeseer.lg");
  std::multiset<cg::Count> motifs;
  for (const cg::Motif& motif : cg::count_motifs(Exec(), graph, 5)) motifs.insert(motif.count);
  CHECK(motifs == std::multiset<cg::Count>{3835826, 2342108, 577838, 425608, 142788, 131104, 102841,
                                           44816,   25305,   8620,   7833,   5207,   5152,   3201,
                                           3150,    2703,    2201,   1412,   658,    466,    46});

  using Path = std::array<Index, 3>; // Its vertices, their label and its support.
  std::multiset<Path> frequent;
  for (const auto& [pattern, support] : cg::frequent_subgraphs(Exec(), graph, 4, 300))
    frequent.insert({pattern.size(), pattern.label(0), support});
  CHECK(frequent == std::multiset<Path>{{2, 0, 520},
                                        {2, 1, 567},
                                        {2, 2, 572},
                                        {2, 4, 438},
                                        {2, 5, 462},
                                        {3, 0, 316},
                                        {3, 1, 345},
                                        {4, 0, 303},
                                        {4, 1, 335}});
}

TEST_CASE("email-Enron and facebook have their known large counts", "[graph][data][huge]") {
  SKIP_WITHOUT_DATA();
  SKIP_UNLESS_HUGE_VIEWS();
  check("email-Enron.txt", {{"5-clique", 5809356},
                            {"6-clique", 11213163},
                            {"8-clique", 20318270},
                            {"12-clique", 4342925},
                            {"20-clique", 6},
                            {"21-clique", 0},
                            {"house", 5677082981},
                            {"5-cycle", 2587839764}});
  check("facebook_combined.txt",
        {{"house", 62775353409}, {"5-cycle", 15676700606}, {"6-clique", 7830937838}, {"7-clique", 101416510158}});
}

TEST_CASE("payments have their known cycles in time order", "[graph][data]") {
  SKIP_WITHOUT_DATA();
  const auto graph =
      cg::read_multigraph(Exec(), real_path("amlsim/transactions.csv"), {.time = "time", .columns = {"value"}});
  using Cycles = std::pair<int, std::array<Index, 4>>;
  for (const auto& [size, known] :
       {Cycles{3, {1261, 92, 1345, 396}}, Cycles{4, {1090, 60, 1194, 29}}, Cycles{5, {1444, 6, 1577, 12}},
        Cycles{6, {2561, 3, 2914, 3}}, Cycles{8, {5845, 0, 7229, 0}}}) {
    CAPTURE(size);
    const cg::Pattern cycle = "directed-" + std::to_string(size) + "-cycle";
    std::vector<std::string> shrinks;
    for (int e = 1; e < size; ++e)
      shrinks.push_back("e" + std::to_string(e) + ".value <= e" + std::to_string(e - 1) + ".value");
    CHECK(cg::count(Exec(), graph, cycle) == known[0]);
    CHECK(cg::count(Exec(), graph, {.pattern = cycle, .within = 20}) == known[1]);
    CHECK(cg::count(Exec(), graph, {.pattern = cycle, .ties = true}) == known[2]);
    CHECK(cg::count(Exec(), graph, {.pattern = cycle, .where = shrinks}) == known[3]);
  }
  CHECK(cg::count(Exec(), graph, {"1>0,2>0,3>0,0>4", 5}) == 102611);
  CHECK(cg::count(Exec(), graph, {"1>0,2>0,3>0,0>4", 20}) == 10303151);
  CHECK(cg::count(Exec(), graph, {"0>1,0>2,1>3,2>3", 20}) == 39);
}

TEST_CASE("messages have their known temporal motifs", "[graph][data]") {
  SKIP_WITHOUT_DATA();
  const auto graph = cg::read_multigraph(Exec(), real_path("CollegeMsg.txt"), {.time = "3"});
  for (const bool ties : {false, true}) {
    CHECK(cg::count(Exec(), graph, {"0>1,1>2,2>0", 3600, ties}) == (ties ? 1657 : 1653));
    CHECK(cg::count(Exec(), graph, {"0>1,1>0,0>1", 3600, ties}) == (ties ? 170110 : 170107));
    cg::Count all;
    for (const cg::Motif& motif : cg::count_temporal_motifs(Exec(), graph, {3600, ties})) all += motif.count;
    CHECK(all == (ties ? 3979317 : 3976383));
  }
  CHECK(cg::count(Exec(), graph, {"directed-4-cycle", 86400}) == 64101);
  CHECK(cg::count(Exec(), graph, {"directed-5-cycle", 86400}) == 106822);
  CHECK(cg::count(Exec(), graph, {"1>0,2>0,3>0,0>4", 86400}) == 53217509);
}

TEST_CASE("queries of 16 vertices have their published embeddings in HPRD", "[graph][data]") {
  SKIP_WITHOUT_DATA();
  const auto graph = real_graph("hprd/HPRD.graph");
  std::ifstream answers(real_path("hprd/embeddings.txt"));
  int queries = 0;
  for (std::string name; std::getline(answers >> std::ws, name, ':'); ++queries) {
    Index embeddings = 0;
    answers >> embeddings;
    const cg::Pattern pattern = cg::pattern_from(Exec(), real_graph(("hprd/" + name + ".graph").c_str()));
    CAPTURE(name);
    CHECK(cg::count(Exec(), graph, pattern, {.embeddings = true}) == embeddings);
  }
  CHECK(queries == 20);
}

TEST_CASE("citeseer's orbits are numbered and counted as by ORCA", "[graph][data]") {
  SKIP_WITHOUT_DATA();
  const auto graph = real_graph("citeseer.lg");
  const Kokkos::View<Index**, Exec> on_device("orbits", graph.vertices(), 73);
  cg::count_orbits(Exec(), graph, 5, on_device);
  const auto counts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), on_device);
  std::vector<Index> sums_of_squares(73);
  for (Index v = 0; v < graph.vertices(); ++v)
    for (std::size_t i = 0; i < 73; ++i) sums_of_squares[i] += counts(v, i) * counts(v, i);
  CHECK(sums_of_squares ==
        std::vector<Index>{62828,       3867806,      26240526,    50486,         130898882,     1412806210,
                           2584653688,  22679242476,  2367038,     1796672,       17767290,      63935224,
                           166300,      435042,       21832,       3803926220,    38300738880,   6724859688,
                           39803766716, 118969841438, 74028256876, 2173906889760, 1984155575736, 11609703969504,
                           271512716,   226435592,    4665548754,  36922917,      309850429,     390510502,
                           716634167,   5581805010,   13556828784, 115160160950,  4553872,       110594446,
                           1408836172,  1172644006,   7316201910,  12412330,      122996972,     120948570,
                           530851034,   5081270,      7196903,     2865871,       11271609,      74745383,
                           57232108,    9074180,      44985306,    4996836,       887201,        10737048,
                           871435,      1733372,      150922,      6038290,       2834308,       448834,
                           879180,      571753,       132409,      1626272,       653640,        33448,
                           180282,      387602,       169210,      41248,         24082,         109958,
                           2826});
}

TEST_CASE("CollegeMsg's directed motifs are those that igraph finds", "[graph][data]") {
  SKIP_WITHOUT_DATA();
  const auto graph = cg::read(Exec(), real_path("CollegeMsg.txt"), {.directed = true});
  const auto sorted_counts = [&](int size) {
    std::vector<std::uint64_t> counts;
    for (const cg::Motif& motif : cg::count_directed_motifs(Exec(), graph, size))
      counts.push_back(motif.count.to_uint64());
    std::sort(counts.begin(), counts.end());
    return counts;
  };
  CHECK(sorted_counts(3) == std::vector<std::uint64_t>{66, 1205, 1497, 1962, 2419, 2491, 4679, 30872, 50289, 104821,
                                                       155907, 158064, 212972});
  std::uint64_t checksum = 0;
  for (const std::uint64_t count : sorted_counts(4)) checksum = 31 * checksum + count;
  CHECK(checksum == 3036041667631116898U);
}
