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

auto real_graph(const char* file) {
  const char* const folder = std::getenv("COBBLE_DATA_DIR");
  return cg::read(Exec(), std::filesystem::path(folder != nullptr ? folder : "") / file);
}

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
