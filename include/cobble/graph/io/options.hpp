#pragma once

#include <cobble/graph/names.hpp>

#include <string>
#include <vector>

namespace cobble::graph {

/// Whether the first row of an edge list names its columns.
enum class Header { detect, present, absent };

/// Fields keep this order.
struct ReadOptions {
  std::string source = {}; ///< The column of an edge's first end: its name, or its position from 1.
  std::string target = {};
  Header header = Header::detect;
  bool names = false; ///< Ids are text, even where they look like numbers.
};

namespace detail {

/// A graph as a file gives it, self-loops and repeats included.
struct EdgeList {
  Index vertices = 0;
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  Names names;
  std::vector<std::string> notes;
};

} // namespace detail
} // namespace cobble::graph
