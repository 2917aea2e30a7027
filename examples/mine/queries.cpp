// The commands that look for one pattern, in a simple graph or among rows.

#include "mine/match_printer.hpp"
#include "mine/mining.hpp"

#include <numeric>

namespace mine {
namespace {

cg::Query query_of(const Arguments& arguments) {
  return {pattern_of(arguments), arguments.within, arguments.ties, arguments.any_order, arguments.read.where};
}

cg::MatchOptions match_options(const Arguments& arguments, cg::Progress progress = {}) {
  return {.path = path_of(arguments),
          .induced = arguments.induced,
          .progress = std::move(progress),
          .embeddings = arguments.embeddings};
}

std::string pattern_text(const Arguments& arguments, const cg::Pattern& pattern) {
  return arguments.keeps_rows() ? pattern.as_written() : pattern.to_string();
}

/// Calls `use(graph, query)` with the kind of graph that the arguments ask for.
template <class Use> void with_graph(const Arguments& arguments, Use use) {
  const cg::Query query = query_of(arguments);
  const auto warn_and_use = [&](const auto& graph) {
    if (Ranks::is_first() && (!query.where.empty() || query.pattern.labelled()))
      for (const std::string& note : notes_on(query, graph)) std::cerr << note << '\n';
    use(graph, query);
  };
  arguments.keeps_rows() ? warn_and_use(read_rows(arguments)) : warn_and_use(read(arguments, query.pattern));
}

/// From the vertex with the most matches.
template <class AnyGraph>
void count_per_vertex(const Arguments& arguments, const AnyGraph& graph, const cg::Query& query) {
  const Kokkos::View<cg::Count*, Exec> on_device("counts", static_cast<std::size_t>(graph.vertices()));
  Watch watch;
  cg::count_per_vertex(Exec(), graph, query, on_device, match_options(arguments, watch.progress()));
  watch.stop();
  const auto counts = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), on_device);
  std::vector<cg::Vertex> ranking(counts.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::stable_sort(ranking.begin(), ranking.end(), [&](cg::Vertex a, cg::Vertex b) { return counts(a) > counts(b); });
  std::vector<Record> rows;
  rows.reserve(ranking.size());
  for (const cg::Vertex v : ranking)
    rows.push_back(
        {{"name", arguments.json ? graph.name(v) : as_word(graph.name(v))}, {"count", Digits{counts(v).to_string()}}});
  print_lines(arguments, "vertices", rows);
}

template <class AnyGraph> void count_all(const Arguments& arguments, const AnyGraph& graph, const cg::Query& query) {
  Watch watch;
  const cg::Count found = MINE_ON_ALL_RANKS(count, Exec(), graph, query, match_options(arguments, watch.progress()));
  watch.stop();
  if (arguments.json)
    return program::print_json(
        {{"pattern", pattern_text(arguments, query.pattern)}, {"count", Digits{found.to_string()}}});
  std::cout << found << '\n';
}

std::size_t size_of(const cg::Matches& batch) { return batch.extent(0); }
std::size_t size_of(const cg::RowMatches& batch) { return batch.rows.extent(0); }

void print_plan(const Arguments& arguments, const cg::Pattern& pattern, const cg::Plan& made) {
  if (!arguments.json) {
    std::cout << made;
    return;
  }
  std::vector<Record> order;
  order.reserve(made.order.size());
  for (const std::int64_t vertex : made.order) order.push_back({{"vertex", vertex}});
  program::print_json({{"pattern", pattern_text(arguments, pattern)}, {"cost", made.cost}, {"text", made.text}},
                      "order", order);
}

} // namespace

void count(const Arguments& arguments) {
  with_graph(arguments, [&](const auto& graph, const cg::Query& query) {
    arguments.per_vertex ? count_per_vertex(arguments, graph, query) : count_all(arguments, graph, query);
  });
}

void list(const Arguments& arguments) {
  with_graph(arguments, [&](const auto& graph, const cg::Query& query) {
    const std::int64_t limit = arguments.limit.value_or(std::numeric_limits<std::int64_t>::max());
    MatchPrinter printer(arguments, graph, query.pattern);
    Watch watch;
    const auto print = [&](const auto& batch) {
      watch.clear();
      for (std::size_t i = 0; i < size_of(batch) && printer.printed < limit; ++i) printer.print(batch, i);
      return printer.printed < limit && std::cout.flush().good();
    };
    cg::list(Exec(), graph, query, print,
             {.path = path_of(arguments),
              .induced = arguments.induced,
              .batch = std::clamp<cobble::Index>(limit, 1, cg::ListOptions().batch),
              .progress = watch.progress(),
              .embeddings = arguments.embeddings});
    printer.finish();
    watch.stop();
  });
}

void plan(const Arguments& arguments) {
  const cg::MatchOptions options = match_options(arguments);
  if (!arguments.file.empty())
    return with_graph(arguments, [&](const auto& graph, const cg::Query& query) {
      print_plan(arguments, query.pattern, cg::plan(query, graph, options));
    });
  if (arguments.keeps_rows() || !arguments.read.where.empty())
    throw std::runtime_error("a plan with times, rows or conditions needs the file whose columns they name");
  const cg::Pattern pattern = pattern_of(arguments);
  print_plan(arguments, pattern, cg::plan(pattern, cg::Statistics(), options));
}

} // namespace mine
