// Visits, whole programs, shares of a count, reading, and igraph.

#include "graph/inputs.hpp"
#include "support/data.hpp"
#include "support/stopwatch.hpp"

#include "../../examples/kernels/diamonds.cpp"

#ifdef COBBLE_BENCH_WITH_IGRAPH
#include <igraph.h>
#endif

#include <memory>
#include <numeric>

namespace bench {
namespace {

/// Reads all four vertices of each match, and counts the few whose hash is 0.
struct SampleMatches {
  KOKKOS_FUNCTION void operator()(const cg::Match& match) const {
    const auto hash = static_cast<unsigned>(match[0] + match[1] + match[2] + match[3]) * 0x9e3779b1U;
    if ((hash ^ hash >> 15) % one_in == 0) Kokkos::atomic_add(&sampled(), Index{1});
  }

  static constexpr unsigned one_in = 1024;
  Kokkos::View<Index> sampled;
};

Work visit_work(const std::string& name, const std::optional<std::filesystem::path>& g2miner) {
  const Graph graph = graph_named(name);
  const auto diamond = cg::Pattern::parse("diamond");
  const cg::Count count = cg::count(Exec(), graph, diamond);
  const SampleMatches sample{Kokkos::View<Index>("sampled")};
  Work work{1, [=] { Kokkos::deep_copy(sample.sampled, 0); }, {}};
  work.add_cobble([=](Path path) { cg::for_each_match(Exec(), graph, diamond, sample, {.path = path}); },
                  [=] {
                    return std::abs(static_cast<double>(value_of(sample.sampled) * SampleMatches::one_in) /
                                        static_cast<double>(count) -
                                    1) < 0.2;
                  });
  if (g2miner) work.contenders.push_back(peer("G2Miner", *g2miner, binary_file(name, graph) + " diamond", {count}));
  return work;
}

Work own_diamonds_work(const std::string& name) {
  Work work = visit_work(name, std::nullopt);
  work.contenders.front().name = "for_each_match";
  const Graph graph = graph_named(name);
  const auto found = std::make_shared<std::uint64_t>();
  work.contenders.push_back({"cobble", [=] { *found = kernels::diamonds(Exec(), graph); },
                             [=] { return cg::count(Exec(), graph, cg::Pattern::parse("diamond")) == *found; }});
  return work;
}

Work process_work(const std::string& name, const std::filesystem::path& mine,
                  const std::optional<std::filesystem::path>& g2miner) {
  const Graph graph = graph_named(name);
  const std::string count = cg::count_cliques(Exec(), graph, 3).to_string();
  const std::string file = binary_file(name, graph);
  Work work{1, [] {}, {}};
  const auto add = [&](const char* contender, const std::filesystem::path& program, const std::string& arguments) {
    const auto last = std::make_shared<Finished>();
    const auto seconds = std::make_shared<std::vector<double>>(3);
    const auto run = [=] {
      for (double& time : *seconds) time = (*last = run_program(program, arguments)).wall_seconds;
      std::sort(seconds->begin(), seconds->end());
    };
    work.contenders.push_back({contender, run, [=] { return last->printed(count); }, 0, [=] { return (*seconds)[1]; }});
  };
  add("cobble", mine, "count " + file + " triangle");
  if (g2miner) add("G2Miner", *g2miner, file);
  return work;
}

/// Each of eight processes' shares in turn, with nothing exchanged between them.
Work share_work(const std::string& name, const char* text) {
  constexpr int shares = 8;
  const Graph graph = graph_named(name);
  const auto pattern = cg::Pattern::parse(text);
  const cg::Count whole = cg::count(Exec(), graph, pattern);
  const cg::MineOptions options;
  cg::Count total;
  std::vector<double> seconds;
  for (int share = 0; share < shares; ++share) {
    const cg::detail::Mining call("share", options, {share, shares});
    const auto count = [&] { return cg::detail::count_matches(call, Exec(), graph, pattern, {}); };
    total += count();
    std::array samples{seconds_of(count), seconds_of(count), seconds_of(count)};
    std::sort(samples.begin(), samples.end());
    seconds.push_back(samples[1]);
  }
  const auto is_right = [=] { return total == whole; };
  const double mean = std::accumulate(seconds.begin(), seconds.end(), 0.0) / shares;
  const double slowest = *std::max_element(seconds.begin(), seconds.end());
  return {1,
          [] {},
          {{"cobble", [=] { cg::count(Exec(), graph, pattern); }, is_right},
           {"mean share", [] {}, is_right, 0, [=] { return mean; }},
           {"slowest share", [] {}, is_right, 0, [=] { return slowest; }}}};
}

/// The parsing alone, which is one thread's work.
Work text_work(const std::string& name) {
  const Graph graph = graph_named(name);
  const std::string file = (scratch_folder() / (name + ".txt")).string();
  cg::write(Exec(), graph, file);
  const auto edges = std::make_shared<Index>();
  return {
      static_cast<double>(std::filesystem::file_size(file)),
      [=] { *edges = 0; },
      {{"cobble", [=] { *edges = std::ssize(cg::detail::read_file(file, {}, cg::detail::RowsAre::merged).sources); },
        [=] { return *edges == graph.edges(); }}}};
}

#ifdef COBBLE_BENCH_WITH_IGRAPH
/// The connected induced subgraphs of four vertices, by igraph.
double igraph_motifs(const std::vector<igraph_integer_t>& ends) {
  igraph_vector_int_t view;
  igraph_t graph;
  igraph_create(&graph, igraph_vector_int_view(&view, ends.data(), std::ssize(ends)), 0, false);
  const double uncut[4] = {};
  igraph_vector_t cuts;
  igraph_vector_t counts;
  igraph_vector_init(&counts, 0);
  igraph_motifs_randesu(&graph, &counts, 4, igraph_vector_view(&cuts, uncut, 4));
  const double total = std::accumulate(counts.stor_begin, counts.end, 0.0,
                                       [](double sum, double n) { return std::isnan(n) ? sum : sum + n; });
  igraph_vector_destroy(&counts);
  igraph_destroy(&graph);
  return total;
}

Work igraph_work(const std::string& name) {
  const Graph graph = graph_named(name);
  std::vector<igraph_integer_t> ends;
  cg::list(Exec(), graph, cg::Pattern::clique(2),
           [&](const cg::Matches& edges) { ends.insert(ends.end(), edges.data(), edges.data() + edges.size()); });
  const auto ours = std::make_shared<double>();
  const auto count = [=] {
    *ours = 0;
    for (const cg::Motif& motif : cg::count_motifs(Exec(), unprepared(graph), 4))
      *ours += static_cast<double>(motif.count);
  };
  const Kokkos::Timer timer;
  const double theirs = igraph_motifs(ends);
  const double seconds = timer.seconds();
  const auto agree = [=] { return *ours == theirs; };
  return {1, [] {}, {{"cobble", count, agree}, {"igraph", count, agree, 0, [=] { return seconds; }}}};
}
#endif

} // namespace

void add_other_graph_rows() {
  const auto named = [](const std::optional<std::filesystem::path>& g2miner) {
    return g2miner ? std::vector<std::string>{"G2Miner"} : std::vector<std::string>{};
  };
  if (!on_gpu) {
    add_row("reading an edge list", "k18, on one thread", "GB/s", {}, [] { return text_work("k18"); });
#ifdef COBBLE_BENCH_WITH_IGRAPH
    if (is_available("CA-GrQc"))
      add_row("motifs, with ranking", "4-motifs in CA-GrQc", "ms", {"igraph"}, [] { return igraph_work("CA-GrQc"); });
#endif
    return;
  }
  const auto lister = find_peer("COBBLE_G2MINER_DIR", "sgl_gpu_base");
  add_row("for_each_match", "diamond in k18", "ms", named(lister), [=] { return visit_work("k18", lister); });
  add_row(
      "your own count of diamonds", "k18", "ms", {"for_each_match"}, [] { return own_diamonds_work("k18"); },
      Portable::no);
  for (const char* pattern : {"triangle", "4-clique"})
    add_row(
        "a count in 8 shares", pattern + std::string(" in k22"), "ms", {"mean share", "slowest share"},
        [=] { return share_work("k22", pattern); }, Portable::no);
  const auto mine = std::filesystem::read_symlink("/proc/self/exe").replace_filename("cobble-mine");
  const auto counter = find_peer("COBBLE_G2MINER_DIR", "tc_gpu_base");
  if (std::filesystem::exists(mine))
    add_row(
        "a whole process, from the binary file", "triangle in k22", "ms", named(counter),
        [=] { return process_work("k22", mine, counter); }, Portable::no);
}

} // namespace bench
