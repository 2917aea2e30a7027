// Queries of 16 vertices in a protein network, beside SubgraphMatching.

#include "graph/inputs.hpp"

#include <fstream>

namespace bench {
namespace {

/// A copy of a file whose labels are taken modulo `labels`.
std::filesystem::path with_fewer_labels(const std::string& name, int labels) {
  const std::filesystem::path path = scratch_folder() / name;
  std::ifstream in(data_file("hprd/" + name));
  std::ofstream out(path);
  for (std::string line; std::getline(in, line);) {
    std::istringstream words(line);
    char kind = 0;
    int id = 0;
    int label = 0;
    int degree = 0;
    words >> kind >> id >> label >> degree;
    out << (kind == 'v' ? cobble::detail::join("v ", id, ' ', label % labels, ' ', degree) : line) << '\n';
  }
  return path;
}

/// The best of its recommended filters and orders, in each of its builds that is given.
Contender best_setting(const std::string& arguments, cg::Count expected) {
  const auto least = std::make_shared<double>(std::numeric_limits<double>::infinity());
  const auto agrees = std::make_shared<bool>(true);
  const auto run = [=] {
    for (const char* build : {"COBBLE_MATCHING_DIR", "COBBLE_MATCHING_FAILING_SETS_DIR"}) {
      const auto program = find_peer(build, "SubgraphMatching.out");
      for (const char* setting : {"GQL -order GQL", "GQL -order RI", "CFL -order GQL", "CFL -order RI",
                                  "DPiso -order GQL", "DPiso -order RI"}) {
        for (int again = 0; program && again < 3; ++again) {
          // A setting that is already behind is stopped.
          const Finished finished =
              run_program("timeout", cobble::detail::join(std::min(*least + 0.1, 600.0), " '", program->string(), "' ",
                                                          arguments, " -filter ", setting, " -engine LFTJ -num MAX"));
          if (!finished.output.ends_with("End.\n")) break;
          *agrees = *agrees && finished.printed(expected.to_string());
          *least = std::min(*least, finished.number_after("Total time (seconds):"));
          if (*least > 0.01) break;
        }
      }
    }
  };
  return {"SubgraphMatching", run, [=] { return *agrees && std::isfinite(*least); }, 0, [=] { return *least; }};
}

/// With `least_matches`, the labels become fewer until the query has so many.
Work matching_work(int number, Index least_matches) {
  const cg::MatchOptions options{.embeddings = true};
  std::filesystem::path files[2];
  Graph graph;
  cg::Pattern pattern = "1-clique";
  cg::Count expected;
  for (int labels = least_matches > 0 ? 64 : 1000; graph.vertices() == 0 || (expected < least_matches && labels > 1);
       labels = labels * 7 / 8) {
    files[0] = with_fewer_labels("HPRD.graph", labels);
    files[1] = with_fewer_labels(cobble::detail::join("query_dense_16_", number, ".graph"), labels);
    graph = cg::read(Exec(), files[0]);
    pattern = cg::pattern_from(Exec(), cg::read(Exec(), files[1]));
    expected = cg::count(Exec(), graph, pattern, options);
  }
  const auto found = std::make_shared<cg::Count>();
  return {1,
          [] {},
          {{"cobble", [=] { *found = cg::count(Exec(), graph, pattern, options); }, [=] { return *found == expected; }},
           best_setting(cobble::detail::join("-d '", files[0].string(), "' -q '", files[1].string(), '\''), expected)}};
}

} // namespace

void add_matching_rows() {
  if (on_gpu || !is_available("hprd")) return;
  std::vector<std::string> peers;
  if (find_peer("COBBLE_MATCHING_DIR", "SubgraphMatching.out")) peers.emplace_back("SubgraphMatching");
  for (const Index least : {0, 1'000'000})
    for (int number = 1; number <= 20; ++number)
      add_row(least == 0 ? "queries of 16 vertices in HPRD" : "the same queries with millions of matches",
              cobble::detail::join("query ", number), "ms", peers, [=] { return matching_work(number, least); });
}

} // namespace bench
