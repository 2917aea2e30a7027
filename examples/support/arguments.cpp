#include "support/arguments.hpp"

#include <CLI/CLI.hpp>

void program::parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    throw Exit{app.exit(error) == 0 ? 0 : 2};
  }
}

program::Arguments program::parse_simple(const char* description, int argc, char** argv, Takes takes) {
  Arguments arguments;
  CLI::App app(description);
  app.add_flag("--json", arguments.json, "Print JSON");
  if (takes == Takes::graph)
    app.add_option("GRAPH", arguments.graph, "A graph file; without one, a graph is generated");
  if (takes == Takes::largest)
    app.add_option("--largest", arguments.largest, "Stop at 2^N elements (default 28)")->check(CLI::Range(20, 34));
  parse(app, argc, argv);
  return arguments;
}
