#pragma once

#include "support/harness.hpp"
#include "support/programs.hpp"
#include "support/stopwatch.hpp"

#include <cobble/graph.hpp>

#include <cstdlib>

namespace bench {

namespace cg = cobble::graph;
using Graph = cg::Graph<Exec::memory_space>;

/// "kN" is R-MAT with 2^N vertices. Any other name is a real graph's.
inline bool is_available(const std::string& name) {
  return name[0] == 'k' || std::getenv("COBBLE_DATA_DIR") != nullptr;
}

inline std::filesystem::path data_file(const std::string& name) {
  const char* const folder = std::getenv("COBBLE_DATA_DIR");
  return std::filesystem::path(folder != nullptr ? folder : "") / name;
}

inline Graph graph_named(const std::string& name) {
  if (name[0] == 'k') return cg::rmat(Exec(), std::stoi(name.substr(1)));
  return cg::read(Exec(), data_file(name + ".txt"));
}

/// The stem of the graph's binary files, quoted for the shell.
inline std::string binary_file(const std::string& name, const Graph& graph) {
  const std::string stem = (scratch_folder() / name).string();
  if (!std::filesystem::exists(stem + ".meta.txt")) cg::write(Exec(), graph, stem + ".meta.txt");
  return "'" + stem + "'";
}

/// The same rows, not yet ranked by degree.
inline Graph unprepared(const Graph& graph) {
  auto parts = parts_of(graph);
  parts.prepared = std::make_shared<cg::detail::Prepared<Exec::memory_space>>();
  return Graph(std::move(parts));
}

/// For work of seconds, whose figure is the median of `runs`.
inline Contender timed(const std::string& name, int runs, const std::function<void()>& run,
                       const std::function<bool()>& is_right) {
  const auto seconds = std::make_shared<std::vector<double>>(runs);
  const auto run_all = [=] {
    for (double& time : *seconds) time = seconds_of(run);
    std::sort(seconds->begin(), seconds->end());
  };
  return {name, run_all, is_right, 0, [=] { return (*seconds)[seconds->size() / 2]; }};
}

/// A program that reports its own time, and must print the expected counts.
inline Contender peer(const std::string& name, const std::filesystem::path& program, const std::string& arguments,
                      const std::vector<cg::Count>& expected) {
  const auto last = std::make_shared<Finished>();
  const auto is_right = [=] {
    return std::all_of(expected.begin(), expected.end(),
                       [&](const cg::Count& count) { return last->printed(count.to_string()); });
  };
  return {name, [=] { *last = run_program(program, arguments); }, is_right, 0,
          [=] { return last->reported_seconds(); }};
}

} // namespace bench
