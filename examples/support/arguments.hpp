#pragma once

#include <exception>
#include <iostream>
#include <string>

namespace CLI {
class App;
}

namespace program {

/// Thrown to end a program whose message has been printed.
struct Exit {
  int status;
};

/// Parses the command line. After --help or bad usage it throws Exit with 0 or 2.
void parse(CLI::App& app, int argc, char** argv);

struct Arguments {
  bool json = false;
  std::string graph;
  int largest = 28;
};

enum class Takes { nothing, graph, largest };

/// For a program with --json, --help and at most one argument more.
Arguments parse_simple(const char* description, int argc, char** argv, Takes takes = Takes::nothing);

/// The exit status of `body`, or 1 with a message if it throws or its output cannot be written.
template <class Body> int guarded(Body body) {
  try {
    const int status = body();
    if (std::cout.flush()) return status;
    std::cerr << "error: cannot write to standard output\n";
  } catch (const Exit& exit) {
    return exit.status;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
  }
  return 1;
}

} // namespace program
