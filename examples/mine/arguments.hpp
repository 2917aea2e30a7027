#pragma once

#include <cobble/graph/io/options.hpp>

#include <string>

namespace mine {

struct Arguments {
  std::string file;
  std::string pattern;
  cobble::graph::ReadOptions read;
  bool induced = false;
  bool portable = false;
  bool json = false;
};

Arguments parse_arguments(int argc, char** argv);

} // namespace mine
