#pragma once

#include <cobble/graph/storage/names.hpp>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace cobble::graph {

enum class Format {
  detect,        ///< From the file's name and, when reading, its first lines.
  edge_list,     ///< Written with tabs; read with any separator.
  csv,           ///< An edge list that is written with commas.
  matrix_market, ///< `.mtx`
  metis,         ///< `.graph` or `.metis`
  lg,            ///< `t`, `v` and `e` lines.
  csr,           ///< G2Miner's binary files, named by `NAME.meta.txt`.
};

/// Whether the first row of an edge list names its columns.
enum class Header { detect, present, absent };

/// Fields keep this order.
struct ReadOptions {
  bool directed = false;   ///< Each edge is an arc from its first end to its second.
  std::string source = {}; ///< The column of an edge's first end: its name, or its position from 1.
  std::string target = {};
  Header header = Header::detect;
  bool names = false;      ///< Ids are text, even where they look like numbers.
  std::string labels = {}; ///< A file with a vertex and its label in each row.
  Format format = Format::detect;
};

/// Fields keep this order.
struct WriteOptions {
  Format format = Format::detect;
};

namespace detail {

/// A graph as a file gives it, self-loops and repeats included.
struct EdgeList {
  void add(Vertex source, Vertex target) {
    sources.push_back(source);
    targets.push_back(target);
  }

  Index vertices = 0;
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  Names names;
  std::vector<Label> labels; ///< One for each vertex, or none.
  bool mirrored = false;     ///< The format lists an edge from both ends, so the second is no repeat.
  std::vector<std::string> notes;

  /// In place of sources and targets, the binary form has rows. Their columns are read in order, a part at a time.
  std::vector<Index> offsets;
  std::function<void(Index first, std::span<Vertex> part)> read_columns;
};

} // namespace detail
} // namespace cobble::graph
