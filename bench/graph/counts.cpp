// Counts, beside the programs of G2Miner and GLumin.

#include "graph/inputs.hpp"

#include <algorithm>
#include <memory>

namespace bench {
namespace {

using Counts = std::vector<cg::Count>;

struct Question {
  std::string pattern; ///< Or "K-motifs", or "all cliques".
  std::string graph;
  std::string g2miner = {}; ///< The program, and its argument after the graph.
  std::string argument = {};
  std::string glumin = {};
};

Counts answer(const std::string& question, const Graph& graph, Path path) {
  if (question == "all cliques") return cg::count_cliques(Exec(), graph, {.path = path});
  if (!question.ends_with("-motifs")) return {cg::count(Exec(), graph, cg::Pattern::parse(question), {.path = path})};
  Counts counts;
  for (const cg::Motif& motif : cg::count_motifs(Exec(), graph, std::stoi(question), {.path = path}))
    counts.push_back(motif.count);
  return counts;
}

/// All contenders must agree with the portable path.
void add_question(const std::string& family, const Question& question) {
  if (!is_available(question.graph)) return;
  const auto g2miner = find_peer("COBBLE_G2MINER_DIR", question.g2miner);
  const auto glumin = find_peer("COBBLE_GLUMIN_DIR", question.glumin);
  std::vector<std::string> names{"with ranking"};
  if (g2miner) names.emplace_back("G2Miner");
  if (glumin) names.emplace_back("GLumin");
  add_row(family, question.pattern + " in " + question.graph, "ms", names, [=] {
    const Graph graph = graph_named(question.graph);
    const Counts expected = answer(question.pattern, graph, Path::portable);
    const auto found = std::make_shared<Counts>();
    const auto is_right = [=] { return *found == expected; };
    Work work{1, [=] { found->clear(); }, {}};
    work.add_cobble([=](Path path) { *found = answer(question.pattern, graph, path); }, is_right);
    work.contenders.push_back(
        {"with ranking", [=] { *found = answer(question.pattern, unprepared(graph), Path::automatic); }, is_right});
    const auto arguments = [&] { return binary_file(question.graph, graph) + " " + question.argument; };
    if (g2miner) work.contenders.push_back(peer("G2Miner", *g2miner, arguments(), expected));
    if (glumin) work.contenders.push_back(peer("GLumin", *glumin, arguments(), expected));
    return work;
  });
}

const std::vector<Question> for_gpu{{"triangle", "k22", "tc_gpu_base"},
                                    {"4-clique", "k20", "clique_gpu_base", "4", "clique_GM_LUT"},
                                    {"5-clique", "k18", "clique_gpu_base", "5", "clique_GM_LUT"},
                                    {"6-clique", "k16", "clique_gpu_base", "6", "clique_GM_LUT"},
                                    {"7-clique", "facebook_combined", "clique_gpu_base", "7", "clique_GM_LUT"},
                                    {"diamond", "k20", "sgl_gpu_count", "diamond"},
                                    {"4-cycle", "k18", "sgl_gpu_base", "rectangle"},
                                    {"4-motifs", "k18", "motif_gpu_formula", "4"},
                                    {"house", "email-Enron", "sgl_gpu_base", "house"},
                                    {"5-cycle", "email-Enron", "sgl_gpu_base", "pentagon"},
                                    {"all cliques", "email-Enron"}};

const std::vector<Question> for_host{{"triangle", "k18", "tc_omp_base"},
                                     {"4-clique", "k14", "clique_omp_base", "4"},
                                     {"5-clique", "email-Enron", "clique_omp_base", "5"},
                                     {"diamond", "k14", "sgl_omp_base", "diamond"},
                                     {"4-cycle", "email-Enron", "sgl_omp_base", "rectangle"},
                                     {"4-motifs", "email-Enron", "motif_omp_formula", "4"},
                                     {"house", "CA-GrQc", "sgl_omp_base", "house"},
                                     {"5-cycle", "CA-GrQc", "sgl_omp_base", "pentagon"},
                                     {"all cliques", "email-Enron"}};

} // namespace

void add_graph_count_rows() {
  for (const Question& question : on_gpu ? for_gpu : for_host) add_question("graph counts", question);
  if (!on_gpu) return;
  for (const Question& question :
       std::vector{Question{"6-cycle", "email-Enron"}, {"5-motifs", "email-Enron"}, {"6-motifs", "CA-GrQc"}})
    add_question("motifs and long cycles", question);
  for (const char* pattern : {"6-cycle", "0-1,1-2,2-0,3-4,4-5,5-3,0-3,1-4,2-5", "0-1,1-2,2-0,2-3,3-4,4-5,5-3",
                              "0-1,0-2,0-3,1-2,1-3,2-3,3-4,4-5,5-6,6-4", "0-1,1-2,2-0,0-3,3-4,4-0,0-5,5-6,6-0"})
    add_question("patterns that nothing was tuned for", {pattern, "CA-GrQc"});
}

} // namespace bench
