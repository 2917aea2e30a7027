#pragma once

// METIS graph files: a header, then a line of neighbours for each vertex. A blank line is an isolated vertex.

#include <cobble/graph/io/options.hpp>
#include <cobble/graph/io/words.hpp>

namespace cobble::graph::detail {

struct MetisHeader {
  MetisHeader(const TextFile& file, Lines& lines) {
    if (!next_content(lines, line)) file.refuse("it ends before the METIS header");
    Words words(file, line);
    vertices = words.number("number of vertices");
    edges = words.number("number of edges", 0, std::uint64_t{1} << 62);
    if (vertices > believable_vertices(file))
      file.refuse_line(line, "this header promises ", vertices, " vertices, which a file of ", file.size(),
                       " bytes cannot hold");
    const std::uint64_t code = words.empty() ? 0 : words.number("format code", 0, 111);
    if (code % 10 > 1 || code / 10 % 10 > 1)
      file.refuse_line(line, "the format code's digits must be 0 or 1, not ", code);
    const std::uint64_t weights = words.empty() ? 1 : words.number("number of vertex weights", 0, 1 << 20);
    if (!words.empty()) file.refuse_line(line, "a METIS header has at most four numbers");
    before_neighbours = code / 100 + code / 10 % 10 * std::max<std::uint64_t>(weights, 1);
    edge_weights = code % 10 == 1;
  }

  Line line;
  std::uint64_t vertices;
  std::uint64_t edges;
  std::uint64_t before_neighbours; ///< A vertex's size and weights.
  bool edge_weights;
};

/// An edge that only one of its ends lists shows a line that was lost or added.
inline void check_mirrored(const TextFile& file, const EdgeList& list, const std::vector<Index>& line_numbers) {
  std::vector<std::pair<Vertex, Vertex>> entries;
  entries.reserve(list.sources.size());
  for (std::size_t i = 0; i < list.sources.size(); ++i) entries.emplace_back(list.sources[i], list.targets[i]);
  if (!std::is_sorted(entries.begin(), entries.end())) std::sort(entries.begin(), entries.end());
  for (const auto& [from, to] : entries)
    if (!std::binary_search(entries.begin(), entries.end(), std::pair(to, from)))
      file.refuse_line({{}, line_numbers[static_cast<std::size_t>(from)]}, "vertex ", from + 1, " lists ", to + 1,
                       ", which does not list it");
}

inline EdgeList read_metis(const TextFile& file) {
  Lines lines = file.lines();
  const MetisHeader header(file, lines);
  EdgeList list;
  list.vertices = static_cast<Index>(header.vertices);
  list.names.first = 1;
  list.mirrored = true;
  std::vector<Index> line_numbers;
  for (Line line; lines.next(line);) {
    Words words(file, line);
    if (is_comment(line.text) || (line_numbers.size() == header.vertices && words.empty())) continue;
    if (line_numbers.size() == header.vertices)
      file.refuse_line(line, "there are more than the ", header.vertices, " vertices of line ", header.line.number,
                       "; in a METIS file a blank line is a vertex");
    for (std::uint64_t i = 0; i < header.before_neighbours; ++i) words.number("vertex weight");
    while (!words.empty()) {
      list.add(static_cast<Vertex>(line_numbers.size()),
               static_cast<Vertex>(words.number("neighbour", 1, header.vertices) - 1));
      if (header.edge_weights && words.word().empty()) file.refuse_line(line, "the last neighbour has no edge weight");
    }
    line_numbers.push_back(line.number);
  }
  // Editors trim the blank lines of the last isolated vertices, which loses nothing.
  if (list.sources.size() != 2 * header.edges)
    file.refuse_line(header.line, "this header promises ", header.edges, " edges, each listed twice, but ",
                     line_numbers.size(), " of ", header.vertices, " vertices list ", list.sources.size(),
                     " neighbours");
  check_mirrored(file, list, line_numbers);
  if (header.before_neighbours > 0 || header.edge_weights) list.notes.emplace_back("the weights were ignored");
  return list;
}

} // namespace cobble::graph::detail
