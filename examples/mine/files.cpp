// The commands that read, write and describe graphs.

#include "mine/commands.hpp"
#include "mine/load.hpp"
#include "mine/ranks.hpp"
#include "mine/watch.hpp"
#include "support/describe_graph.hpp"
#include "support/table.hpp"

#include <cobble/graph/io/files.hpp>
#include <cobble/graph/pattern_from.hpp>
#include <cobble/graph/storage/generate.hpp>

namespace mine {
namespace {

void write(const Arguments& arguments, const Graph& graph) {
  if (arguments.json && arguments.output == "-")
    throw std::runtime_error("the graph and --json cannot share standard output; name an output file");
  std::vector<program::Record> notes;
  for (const std::string& note : cg::write(Exec(), graph, arguments.output, arguments.write)) {
    std::cerr << program::name_of(arguments.output, "standard output") << ": " << note << '\n';
    notes.push_back({{"note", note}});
  }
  if (arguments.json)
    program::print_json({{"file", arguments.output}, {"vertices", graph.vertices()}, {"edges", graph.edges()}}, "notes",
                        notes);
}

/// Returns `read(options)`, with progress shown.
template <class Read> auto described(const Arguments& arguments, cg::ReadOptions options, Read read) {
  Watch watch;
  options.progress = watch.progress("file read");
  options.load = [directed = options.directed](const std::string& path) { return load(path, directed); };
  auto graph = arguments.is_shared() ? Ranks::together([&] { return read(options); }) : read(options);
  watch.clear();
  if (Ranks::is_first()) program::describe(arguments.file, graph);
  return graph;
}

} // namespace

cg::Pattern pattern_of(const Arguments& arguments) {
  if (arguments.query.empty()) return arguments.pattern;
  Arguments own = arguments;
  own.file = arguments.query;
  const Graph graph = described(own, {.directed = arguments.read.directed}, [&](const cg::ReadOptions& all) {
    try {
      return cg::read(Exec(), own.file, all);
    } catch (const cobble::Error& error) {
      throw std::runtime_error(std::string(error.what()) + "\nno option but --directed applies to a query file; number "
                                                           "its vertices, or give it the header 'source,target'");
    }
  });
  cg::Pattern pattern = cg::pattern_from(Exec(), graph);
  std::string names;
  bool are_indices = true;
  for (int v = 0; v < pattern.size(); ++v) {
    names += cobble::detail::join(v > 0 ? ", v" : "v", v, " is ", graph.name(v));
    are_indices = are_indices && graph.name(v) == std::to_string(v);
  }
  if (!are_indices && Ranks::is_first())
    std::cerr << program::name_of(own.file, "standard input") << ": " << names << '\n';
  return pattern;
}

Graph read(const Arguments& arguments, const cg::Pattern& pattern) {
  cg::ReadOptions options = arguments.read;
  options.directed = options.directed || pattern.directed();
  return described(arguments, options,
                   [&](const cg::ReadOptions& all) { return cg::read(Exec(), arguments.file, all); });
}

Graph read_whole(const Arguments& arguments) {
  Graph graph = read(arguments, cg::Pattern::clique(1));
  for (const std::string& condition : arguments.read.where)
    if (std::count(graph.conditions_met().begin(), graph.conditions_met().end(), condition) == 0)
      throw std::runtime_error("the condition '" + condition +
                               "' names a pattern's vertices, so it needs count, list or plan");
  return graph;
}

Multigraph read_rows(const Arguments& arguments) {
  cg::ReadOptions options = arguments.read;
  if (arguments.csv && options.columns.empty()) options.columns = {"*"};
  return described(arguments, options,
                   [&](const cg::ReadOptions& all) { return cg::read_multigraph(Exec(), arguments.file, all); });
}

void info(const Arguments& arguments) {
  const Graph graph = read_whole(arguments);
  const cg::Statistics& statistics = graph.statistics();
  const program::Record facts{{"vertices", graph.vertices()},
                              {"edges", graph.edges()},
                              {"kind", std::string(graph.directed() ? "directed" : "undirected")},
                              {"labels", std::ssize(statistics.vertices_with_label)},
                              {"max_degree", graph.max_degree()},
                              {"mean_degree", statistics.degree},
                              {"self_loops", graph.dropped().self_loops},
                              {"repeats", graph.dropped().repeats}};
  if (arguments.json) return program::print_json(facts);
  for (const auto& [name, value] : facts) std::cout << name << ' ' << program::to_text(value) << '\n';
}

void convert(const Arguments& arguments) { write(arguments, read_whole(arguments)); }

void generate(const Arguments& arguments) {
  const auto& [scale, edge_factor, a, b, c, seed] = arguments.rmat;
  const Graph graph = cg::rmat(Exec(), scale, {edge_factor, a, b, c, seed, arguments.read.directed});
  program::describe("R-MAT", graph);
  write(arguments, graph);
}

} // namespace mine
