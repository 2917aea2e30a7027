// The commands that count or find many patterns at once.

#include "mine/match_printer.hpp"
#include "mine/mining.hpp"

namespace mine {
namespace {

/// The result of `mine(graph, options)`.
template <class AnyGraph, class Mine> auto watched(const Arguments& arguments, const AnyGraph& graph, Mine mine) {
  Watch watch;
  auto result = mine(graph, cg::MineOptions{.path = path_of(arguments), .progress = watch.progress()});
  watch.stop();
  return result;
}

template <class Mine> auto watched(const Arguments& arguments, Mine mine) {
  return watched(arguments, read_whole(arguments), mine);
}

std::vector<cg::Motif> temporal_motifs(const Arguments& arguments) {
  if (arguments.size != 3)
    throw std::runtime_error("with --time, motifs have 3 edges; for others, count their patterns");
  return watched(arguments, read_rows(arguments), [&](const Multigraph& graph, const cg::MineOptions& options) {
    const cg::MotifQuery query{arguments.within, arguments.ties, arguments.read.where};
    if (Ranks::is_first())
      for (const std::string& note : notes_on({.pattern = "triangle", .where = query.where}, graph))
        std::cerr << note << '\n';
    return MINE_ON_ALL_RANKS(count_temporal_motifs, Exec(), graph, query, options);
  });
}

Graph graph_for_motifs(const Arguments& arguments) {
  Graph graph = read_whole(arguments);
  if (graph.directed() && !arguments.arcs && Ranks::is_first())
    std::cerr << "the directions of arcs are ignored; add --arcs for directed motifs\n";
  return graph;
}

std::vector<cg::Motif> simple_motifs(const Arguments& arguments) {
  const int size = arguments.size.value_or(0);
  return watched(arguments, graph_for_motifs(arguments), [&](const Graph& graph, const cg::MineOptions& options) {
    return arguments.arcs ? MINE_ON_ALL_RANKS(count_directed_motifs, Exec(), graph, size, options)
                          : MINE_ON_ALL_RANKS(count_motifs, Exec(), graph, size, options);
  });
}

void score_motifs(const Arguments& arguments, int random_graphs) {
  const auto scores =
      watched(arguments, graph_for_motifs(arguments), [&](const Graph& graph, const cg::MineOptions& options) {
        return cg::motif_significance(
            Exec(), graph, arguments.size.value_or(0), random_graphs,
            {.path = options.path, .arcs = arguments.arcs, .seed = arguments.seed, .progress = options.progress});
      });
  // A table's three digits would hide how far a count is from the mean.
  const auto number = [&](double value) {
    return arguments.json ? program::Cell(value)
                          : cobble::detail::join(std::setiosflags(std::ios::fixed), std::setprecision(2), value);
  };
  std::vector<Record> rows;
  rows.reserve(scores.size());
  for (const auto& [pattern, count, mean, deviation, z] : scores)
    rows.push_back({{"pattern", pattern.to_string()},
                    {"count", Digits{count.to_string()}},
                    {"mean", number(mean)},
                    {"deviation", number(deviation)},
                    {"z", number(z)}});
  print_lines(arguments, "motifs", rows);
}

} // namespace

void cliques(const Arguments& arguments) {
  const auto rows = watched(arguments, [&](const Graph& graph, const cg::MineOptions& options) {
    const auto row = [](std::int64_t size, cg::Count count) {
      return Record{{"k", size}, {"count", Digits{count.to_string()}}};
    };
    if (arguments.size)
      return std::vector<Record>{
          row(*arguments.size, MINE_ON_ALL_RANKS(count_cliques, Exec(), graph, *arguments.size, options))};
    const std::vector<cg::Count> counts = MINE_ON_ALL_RANKS(count_cliques, Exec(), graph, options);
    std::vector<Record> all;
    for (std::size_t size = 1; size < counts.size(); ++size)
      all.push_back(row(static_cast<std::int64_t>(size), counts[size]));
    return all;
  });
  print_lines(arguments, "cliques", rows);
}

void motifs(const Arguments& arguments) {
  if (arguments.random_graphs) return score_motifs(arguments, *arguments.random_graphs);
  const bool of_rows = arguments.keeps_rows();
  const std::vector<cg::Motif> found = of_rows ? temporal_motifs(arguments) : simple_motifs(arguments);
  std::vector<Record> rows;
  rows.reserve(found.size());
  for (const auto& [pattern, count] : found)
    rows.push_back(
        {{"pattern", of_rows ? pattern.as_written() : pattern.to_string()}, {"count", Digits{count.to_string()}}});
  print_lines(arguments, "motifs", rows);
}

void orbits(const Arguments& arguments) {
  const Graph graph = read_whole(arguments);
  if (graph.directed()) std::cerr << "the directions of arcs are ignored\n";
  const int size = arguments.size.value_or(0);
  const auto counts = watched(arguments, graph, [&](const Graph& whole, const cg::MineOptions& options) {
    const Kokkos::View<cg::Count**, Exec> on_device("orbits", static_cast<std::size_t>(whole.vertices()),
                                                    cg::orbits(size).size());
    cg::count_orbits(Exec(), whole, size, on_device, options);
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), on_device);
  });
  if (arguments.json) std::cout << R"({"vertices":[)";
  for (cobble::Index v = 0; v < graph.vertices(); ++v) {
    std::string line = arguments.json ? (v > 0 ? ",\n" : "\n") + (R"({"name":)" + program::json_string(graph.name(v))) +
                                            R"(,"orbits":)"
                                      : as_word(graph.name(v));
    for (std::size_t i = 0; i < counts.extent(1); ++i)
      (line += !arguments.json ? ' ' : i > 0 ? ',' : '[') += counts(v, i).to_string();
    std::cout << line << (arguments.json ? "]}" : "\n");
  }
  if (arguments.json) std::cout << "]}\n";
}

void frequent(const Arguments& arguments) {
  const auto found = watched(arguments, [&](const Graph& graph, const cg::MineOptions& options) {
    return cg::frequent_subgraphs(Exec(), graph, arguments.edges, arguments.support, options);
  });
  std::vector<Record> rows;
  rows.reserve(found.size());
  for (const auto& [pattern, support] : found) rows.push_back({{"pattern", pattern.to_string()}, {"support", support}});
  print_lines(arguments, "patterns", rows);
}

} // namespace mine
