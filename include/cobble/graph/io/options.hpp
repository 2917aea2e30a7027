#pragma once

#include <cobble/graph/storage/table.hpp>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace cobble::graph {

/// The formats of graph files.
enum class Format {
  detect,        ///< From the file's name and, when reading, its first lines.
  edge_list,     ///< Written with tabs; read with any separator.
  csv,           ///< An edge list that is written with commas.
  matrix_market, ///< `.mtx`
  metis,         ///< `.graph` or `.metis`
  lg,            ///< `t`, `v` and `e` lines.
  csr,           ///< G2Miner's binary files, named by `NAME.meta.txt`.
  sif,           ///< Cytoscape's `.sif`. This and those below are only read.
  dimacs,        ///< `p` and `e` lines.
  gml,           ///< `graph [ node [ ... ] edge [ ... ] ]`
  pajek,         ///< `*Vertices`, then `*Edges` or `*Arcs`.
  matrix,        ///< A dense adjacency matrix.
};

/// Whether the first row of an edge list names its columns.
enum class Header { detect, present, absent };

/// Fields keep this order.
struct ReadOptions {
  bool directed = false; ///< Each edge is an arc from its first end to its second.
  /// The column of an edge's first end: its name, its position from 1, or several as in `2+3`.
  std::string source = {};
  std::string target = {};        ///< The same for its other end.
  Header header = Header::detect; ///< Whether the first row names the columns.
  bool names = false;             ///< Ids are text, even where they look like numbers.
  std::string labels = {};        ///< A file with a vertex and its label in each row.
  Format format = Format::detect; ///< The kind of file.
  std::string label_column = {};  ///< The labels' column in the file of labels, or else in that of vertices.
  std::string vertices = {};      ///< A table of vertices: their ids, then columns for conditions.
  /// Conditions, whose columns are kept. `read` also leaves out the rows that fail those on every row.
  std::vector<std::string> where = {};
  std::string time = {};                      ///< For a Multigraph, the column of the rows' times.
  std::string time_format = {};               ///< For dates that do not start with their year, as in `%d/%m/%Y`.
  std::vector<std::string> columns = {};      ///< Further columns for a Multigraph to keep, or `*` for all.
  std::vector<std::string> text_columns = {}; ///< Columns that are text, even where they look like numbers.
  char decimal_mark = '\0';                   ///< A point or a comma, for amounts that do not tell.
  /// Gives a text file's bytes in place of Cobble's reading it, as when it must be unpacked.
  std::function<std::string(const std::string& path)> load = {};
  Progress progress = {}; ///< Told how much has been read.
};

/// Fields keep this order.
struct WriteOptions {
  Format format = Format::detect; ///< The kind of file.
};

namespace detail {

/// A graph as a file gives it, self-loops and repeats included.
struct EdgeList {
  void add(Vertex source, Vertex target) {
    sources.push_back(source);
    targets.push_back(target);
  }

  void add(Vertex a, Vertex b, bool both_ways) {
    add(a, b);
    if (both_ways && a != b) add(b, a);
  }

  Index vertices = 0;
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  Names names;
  std::vector<Label> labels;            ///< One for each vertex, or none.
  std::vector<std::string> label_names; ///< Empty if the labels are integers.
  std::size_t id_parts = 1;             ///< The columns that make an id.
  Tables tables;
  std::vector<Index> lines; ///< Of each edge, if its row is kept.
  bool mirrored = false;    ///< The format lists an edge from both ends, so the second is no repeat.
  std::vector<std::string> notes;

  /// In place of sources and targets, the binary form has rows. Their columns are read in order, a part at a time.
  std::vector<Index> offsets;
  std::function<void(Index first, std::span<Vertex> part)> read_columns;
};

} // namespace detail
} // namespace cobble::graph
