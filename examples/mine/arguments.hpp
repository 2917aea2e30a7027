#pragma once

#include <cobble/graph/io/options.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace mine {

enum class Command { count, list, cliques, motifs, orbits, frequent, plan, info, convert, generate };

struct Rmat {
  int scale = 12;
  int edge_factor = 16;
  double a = 0.57;
  double b = 0.19;
  double c = 0.19;
  std::uint64_t seed = 1;
};

struct Arguments {
  /// Whether several ranks share the work. The first runs any other command alone.
  [[nodiscard]] bool is_shared() const {
    return (command == Command::count && !per_vertex) || command == Command::cliques ||
           (command == Command::motifs && !random_graphs);
  }

  /// Whether each row is an edge of its own.
  [[nodiscard]] bool keeps_rows() const { return !read.time.empty() || any_order; }

  Command command = Command::count;
  std::string file;
  std::string output = "-";
  std::string pattern;
  std::string query; ///< A graph file in place of the pattern.
  std::string within;
  cobble::graph::ReadOptions read;
  cobble::graph::WriteOptions write;
  Rmat rmat;
  std::optional<int> size;
  std::optional<std::int64_t> limit;
  std::optional<int> random_graphs;
  std::uint64_t seed = 1;
  int edges = 0;
  std::int64_t support = 0;
  bool induced = false;
  bool embeddings = false;
  bool arcs = false;
  bool ties = false;
  bool any_order = false;
  bool per_vertex = false;
  bool csv = false;
  bool portable = false;
  bool json = false;
};

Arguments parse_arguments(int argc, char** argv);

} // namespace mine
