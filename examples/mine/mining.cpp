// The commands that look for patterns.

#include "mine/commands.hpp"
#include "mine/ranks.hpp"
#include "mine/watch.hpp"

#include <cobble/graph.hpp>

/// `cobble::graph::call(...)`, or among several ranks the call of the same name in `cobble::mpi`.
#ifdef COBBLE_MINE_WITH_MPI
#include <cobble/mpi/graph.hpp>
#define MINE_ON_ALL_RANKS(call, ...)                                                                                   \
  (mine::Ranks::several() ? cobble::mpi::call(MPI_COMM_WORLD, __VA_ARGS__) : cobble::graph::call(__VA_ARGS__))
#else
#define MINE_ON_ALL_RANKS(call, ...) cobble::graph::call(__VA_ARGS__)
#endif

namespace mine {
namespace {

using program::Digits;
using program::Record;

cobble::Path path_of(const Arguments& arguments) {
  return arguments.portable ? cobble::Path::portable : cobble::Path::automatic;
}

/// The result of `mine(graph, options)`, for a call that takes no pattern.
template <class Mine> auto watched(const Arguments& arguments, Mine mine) {
  const Graph graph = read(arguments);
  Watch watch;
  auto result = mine(graph, cg::MineOptions{.path = path_of(arguments), .progress = watch.progress()});
  watch.stop();
  return result;
}

void print_pairs(const Arguments& arguments, const std::string& key, const std::vector<Record>& rows) {
  if (arguments.json) return program::print_json({}, key, rows);
  for (const Record& row : rows)
    std::cout << program::to_text(row[0].second) << ' ' << program::to_text(row[1].second) << '\n';
}

/// A name that would not be one word is quoted as in JSON.
std::string match_text(const Graph& graph, const cg::Matches& matches, std::size_t row, bool json) {
  std::string text;
  for (std::size_t i = 0; i < matches.extent(1); ++i) {
    const std::string name = graph.name(matches(row, i));
    const bool is_word = std::none_of(name.begin(), name.end(), [](unsigned char c) { return c <= ' ' || c == '"'; });
    (text += i == 0 ? "" : json ? "," : " ") += json || !is_word ? program::json_string(name) : name;
  }
  return text;
}

} // namespace

void count(const Arguments& arguments) {
  const auto pattern = cg::Pattern::parse(arguments.pattern);
  const Graph graph = read(arguments, pattern);
  Watch watch;
  const cg::Count found =
      MINE_ON_ALL_RANKS(count, Exec(), graph, pattern,
                        {.path = path_of(arguments), .induced = arguments.induced, .progress = watch.progress()});
  watch.stop();
  if (arguments.json)
    return program::print_json({{"pattern", pattern.to_string()}, {"count", Digits{found.to_string()}}});
  std::cout << found << '\n';
}

void list(const Arguments& arguments) {
  const auto pattern = cg::Pattern::parse(arguments.pattern);
  const Graph graph = read(arguments, pattern);
  const std::int64_t limit = arguments.limit.value_or(std::numeric_limits<std::int64_t>::max());
  const std::string opening = R"({"pattern":)" + program::json_string(pattern.to_string()) + R"(,"matches":[)";
  std::int64_t printed = 0;
  Watch watch;
  const auto print = [&](const cg::Matches& matches) {
    watch.clear();
    for (std::size_t row = 0; row < matches.extent(0) && printed < limit; ++row, ++printed) {
      const std::string text = match_text(graph, matches, row, arguments.json);
      std::cout << (arguments.json ? (printed == 0 ? opening : ",") + "\n[" + text + "]" : text + "\n");
    }
    return printed < limit && std::cout.flush().good();
  };
  cg::list(Exec(), graph, pattern, print,
           {.path = path_of(arguments),
            .induced = arguments.induced,
            .batch = std::clamp<cobble::Index>(limit, 1, cg::ListOptions().batch),
            .progress = watch.progress()});
  if (arguments.json) std::cout << (printed == 0 ? opening : "") << "]}\n";
  watch.stop();
}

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
  print_pairs(arguments, "cliques", rows);
}

void motifs(const Arguments& arguments) {
  const auto found = watched(arguments, [&](const Graph& graph, const cg::MineOptions& options) {
    return MINE_ON_ALL_RANKS(count_motifs, Exec(), graph, arguments.size.value_or(0), options);
  });
  std::vector<Record> rows;
  rows.reserve(found.size());
  for (const auto& [pattern, count] : found)
    rows.push_back({{"pattern", pattern.to_string()}, {"count", Digits{count.to_string()}}});
  print_pairs(arguments, "motifs", rows);
}

void frequent(const Arguments& arguments) {
  const auto found = watched(arguments, [&](const Graph& graph, const cg::MineOptions& options) {
    return cg::frequent_subgraphs(Exec(), graph, arguments.edges, arguments.support, options);
  });
  std::vector<Record> rows;
  rows.reserve(found.size());
  for (const auto& [pattern, support] : found) rows.push_back({{"pattern", pattern.to_string()}, {"support", support}});
  print_pairs(arguments, "patterns", rows);
}

void plan(const Arguments& arguments) {
  const auto pattern = cg::Pattern::parse(arguments.pattern);
  const cg::MatchOptions options{.path = path_of(arguments), .induced = arguments.induced};
  const cg::Plan made = arguments.file.empty() ? cg::plan(pattern, cg::Statistics(), options)
                                               : cg::plan(pattern, read(arguments, pattern), options);
  if (!arguments.json) {
    std::cout << made;
    return;
  }
  std::vector<Record> order;
  order.reserve(made.order.size());
  for (const std::int64_t vertex : made.order) order.push_back({{"vertex", vertex}});
  program::print_json({{"pattern", pattern.to_string()}, {"cost", made.cost}, {"text", made.text}}, "order", order);
}

} // namespace mine
