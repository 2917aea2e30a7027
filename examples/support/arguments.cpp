#include "support/arguments.hpp"

#include <CLI/CLI.hpp>

void program::parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    throw Exit{app.exit(error) == 0 ? 0 : 2};
  }
}

program::Arguments program::parse_simple(const char* description, int argc, char** argv, const char* graph_help) {
  Arguments arguments;
  CLI::App app(description);
  app.add_flag("--json", arguments.json, "Print JSON");
  if (graph_help != nullptr) app.add_option("GRAPH", arguments.graph, graph_help);
  parse(app, argc, argv);
  return arguments;
}
