#pragma once

#include <cobble/graph/io/options.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace mine {

enum class Command { count, list, cliques, motifs, frequent, plan, info, convert, generate };

/// Whether several ranks share the work. The first runs any other command alone.
inline bool is_shared(Command command) {
  return command == Command::count || command == Command::cliques || command == Command::motifs;
}

struct Rmat {
  int scale = 12;
  int edge_factor = 16;
  double a = 0.57;
  double b = 0.19;
  double c = 0.19;
  std::uint64_t seed = 1;
};

struct Arguments {
  Command command = Command::count;
  std::string file;
  std::string output = "-";
  std::string pattern;
  cobble::graph::ReadOptions read;
  cobble::graph::WriteOptions write;
  Rmat rmat;
  std::optional<int> size;
  std::optional<std::int64_t> limit;
  int edges = 0;
  std::int64_t support = 0;
  bool induced = false;
  bool portable = false;
  bool json = false;
};

Arguments parse_arguments(int argc, char** argv);

} // namespace mine
