#include "mine/arguments.hpp"

#include "support/arguments.hpp"

#include <CLI/CLI.hpp>

namespace mine {
namespace {

void add_file(CLI::App& command, Arguments& arguments) {
  using cobble::graph::Header;
  cobble::graph::ReadOptions& read = arguments.read;
  command.add_option("FILE", arguments.file, "An edge list, or - for standard input")->required();
  auto* source = command.add_option("--source", read.source,
                                    "The column of an edge's first end: its name, or its position from 1");
  auto* target = command.add_option("--target", read.target, "The column of its second end");
  source->needs(target);
  target->needs(source);
  auto* header =
      command.add_flag_callback("--header", [&] { read.header = Header::present; }, "The first row names the columns");
  command.add_flag_callback(
             "--no-header", [&] { read.header = Header::absent; }, "The first row is an edge")
      ->excludes(header);
  command.add_flag("--names", read.names, "Ids are text, even where they look like numbers");
}

} // namespace

Arguments parse_arguments(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Finds patterns in graphs. Results go to standard output, and all else to standard error.");
  app.require_subcommand(1)->fallthrough();
  app.add_flag("--json", arguments.json, "Print JSON");
  app.add_flag("--portable", arguments.portable, "Use the portable kernels, not the tuned ones");

  CLI::App& count = *app.add_subcommand("count", "Print how many subgraphs match a pattern");
  add_file(count, arguments);
  count.add_option("PATTERN", arguments.pattern, "A clique: triangle, K-clique, or its edges, as in 0-1,1-2,2-0")
      ->required();
  count.add_flag("--induced", arguments.induced, "A match's vertices may have no other edges");

  program::parse(app, argc, argv);
  return arguments;
}

} // namespace mine
