#include "mine/arguments.hpp"

#include "support/arguments.hpp"

#include <CLI/CLI.hpp>

#include <limits>
#include <map>

namespace mine {
namespace {

using cobble::graph::Format;
using cobble::graph::Header;

template <class T> CLI::Range at_least(T least) { return {least, std::numeric_limits<T>::max(), ""}; }

using Formats = std::map<std::string, Format>;

Formats written_formats() {
  return {{"edges", Format::edge_list}, {"csv", Format::csv}, {"mtx", Format::matrix_market},
          {"metis", Format::metis},     {"lg", Format::lg},   {"csr", Format::csr}};
}

Formats read_formats() {
  Formats formats = written_formats();
  formats.insert({{"sif", Format::sif},
                  {"dimacs", Format::dimacs},
                  {"gml", Format::gml},
                  {"graphml", Format::gml},
                  {"pajek", Format::pajek},
                  {"matrix", Format::matrix}});
  return formats;
}

void add_format(CLI::App& command, const std::string& flag, const Formats& formats, Format& format,
                const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [&format, formats](const std::string& name) { format = formats.at(name); }, help)
      ->check(CLI::IsMember(formats));
}

/// It takes one value each time, and as it is: CLI11 would split one in brackets.
CLI::Option* add_repeatable(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                            const std::string& help) {
  return command
      .add_option_function<std::string>(
          flag, [&values](const std::string& value) { values.push_back(value); }, help)
      ->trigger_on_parse();
}

CLI::Validator not_empty() {
  return {[](const std::string& value) { return value.empty() ? "it must not be empty" : ""; }, ""};
}

CLI::Option* add_file(CLI::App& command, Arguments& arguments) {
  cobble::graph::ReadOptions& read = arguments.read;
  auto* file = command.add_option("FILE", arguments.file,
                                  "An edge list or another graph file, which may be gzipped, or - for standard input");
  command.add_flag("--directed", read.directed, "Each edge is an arc from its first end to its second");
  auto* source =
      command.add_option("--source", read.source,
                         "The column of an edge's first end: its name, its position from 1, or several as in 2+3");
  auto* target = command.add_option("--target", read.target, "The column of its second end");
  source->needs(target);
  target->needs(source);
  auto* header =
      command.add_flag_callback("--header", [&] { read.header = Header::present; }, "The first row names the columns");
  command.add_flag_callback(
             "--no-header", [&] { read.header = Header::absent; }, "The first row is an edge")
      ->excludes(header);
  command.add_flag("--names", read.names, "Ids are text, even where they look like numbers");
  command.add_option("--labels", read.labels, "A file with a vertex and its label in each row");
  command.add_option("--label-column", read.label_column, "The labels' column in that file, or else in --vertices");
  command.add_option("--vertices", read.vertices, "A table of vertices: their ids, then columns for conditions");
  add_repeatable(command, "--where", read.where,
                 "A condition, such as 'value >= 100', 'type == TRANSFER', 'e1.value >= 0.9 * e0.value' or "
                 "'v0.country != v2.country'; repeat it for more");
  add_repeatable(command, "--text", read.text_columns,
                 "A column that is text, even if it looks like numbers; repeatable");
  command.add_option("--time-format", read.time_format,
                     "For dates that do not start with their year, as in '%d/%m/%Y %H:%M'");
  command.add_option("--decimal-mark", read.decimal_mark,
                     "A point or a comma, for amounts such as 1,500 that do not tell");
  add_format(command, "--format", read_formats(), read.format,
             "The input's format, if its name and first lines do not tell");
  return file;
}

CLI::Option* add_time(CLI::App& command, Arguments& arguments) {
  auto* time = command
                   .add_option("--time", arguments.read.time,
                               "The column of times: a match is then a row for each edge, rising in the order written")
                   ->check(not_empty());
  command
      .add_option("--within", arguments.within,
                  "The most from a match's first time to its last: a number, or for dates 90s, 15m, 12h, 7d")
      ->check(not_empty())
      ->needs(time);
  command.add_flag("--ties", arguments.ties, "Rows with equal times count as rising in the order of the file")
      ->needs(time);
  return time;
}

void add_pattern(CLI::App& command, Arguments& arguments) {
  command.add_option(
      "PATTERN", arguments.pattern,
      "Edges, arcs and labels, as in '0-1,1>2,0:7,1:kinase', or wedge, triangle, diamond, tailed-triangle, house, "
      "bowtie, K-clique, K-cycle, directed-K-cycle, K-path or K-star");
  auto* time = add_time(command, arguments);
  auto* any_order =
      command.add_flag("--any-order", arguments.any_order, "A match is a set of rows, in any order of time")
          ->excludes("--ties");
  command.add_flag("--induced", arguments.induced, "A match's vertices may have no other edges")
      ->excludes(time, any_order);
  command.add_option("--query", arguments.query, "A graph file of up to 32 vertices, in place of PATTERN")
      ->check(not_empty())
      ->excludes(time, any_order);
  command
      .add_flag("--embeddings", arguments.embeddings,
                "Each map of the pattern is a match, so each subgraph once for each automorphism")
      ->excludes(time, any_order);
}

CLI::Option* add_output(CLI::App& command, Arguments& arguments) {
  add_format(command, "--to", written_formats(), arguments.write.format,
             "The output's format, if its name does not tell");
  return command.add_option("OUT", arguments.output,
                            "A .txt, .tsv, .csv, .mtx, .graph, .lg or .meta.txt file, or - for standard output");
}

void add_rmat(CLI::App& command, Arguments& arguments) {
  Rmat& rmat = arguments.rmat;
  command.option_defaults()->always_capture_default();
  command.add_option("--scale", rmat.scale, "There are 2^scale vertices")->check(CLI::Range(0, 30));
  command.add_option("--edge-factor", rmat.edge_factor, "Edges drawn for each vertex")->check(at_least(0));
  command.add_option("--seed", rmat.seed, "The same seed gives the same graph");
  command.add_option("-a", rmat.a, "The chance of the top-left quarter");
  command.add_option("-b", rmat.b, "Of the top-right");
  command.add_option("-c", rmat.c, "Of the bottom-left");
  command.add_flag("--directed", arguments.read.directed, "Keep the edges' directions");
}

} // namespace

Arguments parse_arguments(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Finds patterns in graphs. Results go to standard output, and all else to standard error.");
  app.require_subcommand(1);
  const auto add_common = [&](CLI::App& level) {
    level.add_flag("--json", arguments.json, "Print JSON");
    level.add_flag("--portable", arguments.portable, "Use the portable kernels, not the tuned ones");
  };
  const auto add = [&](Command command, const char* name, const char* help) -> CLI::App& {
    CLI::App& added = *app.add_subcommand(name, help)->callback([&arguments, command] { arguments.command = command; });
    add_common(added);
    if (command != Command::plan && command != Command::generate) add_file(added, arguments)->required();
    return added;
  };
  add_common(app);

  CLI::App& count = add(Command::count, "count", "Print how many subgraphs match a pattern");
  add_pattern(count, arguments);
  count.add_flag("--per-vertex", arguments.per_vertex, "Print each vertex with its number of matches, from the most");
  CLI::App& list = add(Command::list, "list", "Print each matching subgraph's vertices on a line");
  add_pattern(list, arguments);
  list.add_option("--limit", arguments.limit, "Stop after so many")->check(at_least(std::int64_t{0}));
  auto* csv = list.add_flag("--csv", arguments.csv, "Print CSV, with the lines, times and other columns of rows");
  add_repeatable(list, "--column", arguments.read.columns, "A column to print, in place of all; repeatable")
      ->needs(csv);
  add(Command::cliques, "cliques", "Count the cliques of K vertices, or of every size")
      .add_option("K", arguments.size)
      ->check(at_least(1));
  CLI::App& motifs = add(Command::motifs, "motifs",
                         "Count each connected induced pattern of K vertices, or with --time the 36 of 3 edges");
  motifs.add_option("K", arguments.size)->required()->check(CLI::Range(3, 6));
  auto* time = add_time(motifs, arguments);
  motifs.add_flag("--arcs", arguments.arcs, "Count the 13 or 199 patterns of arcs on 3 or 4 vertices")->excludes(time);
  auto* random = motifs
                     .add_option("--random", arguments.random_graphs,
                                 "Add the mean, deviation and z-score over so many graphs with the same degrees")
                     ->check(at_least(2))
                     ->excludes(time);
  motifs.add_option("--seed", arguments.seed, "The same seed gives the same random graphs")->needs(random);
  add(Command::orbits, "orbits", "Print each vertex's graphlet orbit counts: 15 for K = 4, and 73 for K = 5")
      .add_option("K", arguments.size)
      ->required()
      ->check(CLI::Range(2, 5));
  CLI::App& frequent = add(Command::frequent, "frequent", "Find the labelled patterns that have enough support");
  frequent.add_option("--edges", arguments.edges, "The most edges in a pattern")->required()->check(CLI::Range(1, 7));
  frequent.add_option("--support", arguments.support, "The fewest distinct matches of any of its vertices")
      ->required()
      ->check(at_least(std::int64_t{1}));
  CLI::App& plan = add(Command::plan, "plan", "Show how a pattern would be counted");
  add_pattern(plan, arguments);
  add_file(plan, arguments);
  add(Command::info, "info", "Print a graph's statistics");
  add_output(add(Command::convert, "convert", "Write a graph in another format"), arguments)->required();
  CLI::App& generate = add(Command::generate, "generate", "Write a seeded R-MAT graph");
  add_output(generate, arguments);
  add_rmat(generate, arguments);

  app.callback([&] {
    // With a query, the one name that `plan` gets is its graph's.
    if (plan.parsed() && !arguments.query.empty() && arguments.file.empty())
      std::swap(arguments.file, arguments.pattern);
    for (const CLI::App* command : {&count, &list, &plan})
      if (command->parsed() && command->count("PATTERN") == 0 && arguments.query.empty())
        throw CLI::RequiredError("PATTERN or --query");
    if (!arguments.pattern.empty() && !arguments.query.empty()) throw CLI::ExcludesError("PATTERN", "--query");
    if (arguments.query == "-" && arguments.file == "-")
      throw CLI::ValidationError("--query", "standard input has the graph");
    arguments.read.directed = arguments.read.directed || arguments.arcs;
    if (arguments.csv && arguments.json) throw CLI::ExcludesError("--csv", "--json");
    if (!arguments.read.columns.empty() && !arguments.keeps_rows())
      throw CLI::RequiresError("--column", "--time or --any-order");
  });
  program::parse(app, argc, argv);
  return arguments;
}

} // namespace mine
