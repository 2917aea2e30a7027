#pragma once

// Matrix Market coordinate files. Each stored entry is an edge, whatever its value.

#include <cobble/graph/io/ids.hpp>
#include <cobble/graph/io/words.hpp>

namespace cobble::graph::detail {

/// The banner, if it is among the comments that the file starts with.
inline std::optional<Line> matrix_market_banner(const TextFile& file) {
  Lines lines = file.lines();
  for (Line line; lines.next(line) && (trimmed(line.text).empty() || is_comment(line.text));) {
    std::string_view text = trimmed(line.text);
    if (!text.starts_with('%')) continue;
    text = trimmed(text.substr(std::min(text.find_first_not_of('%'), text.size())));
    if (lowered(text.substr(0, text.find_first_of(" \t"))) == "matrixmarket") return Line{text, line.number};
  }
  return std::nullopt;
}

/// Whether the file stores only one of each two mirrored entries.
inline bool stores_one_triangle(const TextFile& file) {
  const std::optional<Line> banner = matrix_market_banner(file);
  if (!banner) file.refuse("a Matrix Market file must start with a '%%MatrixMarket' line");
  const std::string text = lowered(banner->text);
  Words words(file, {text, banner->number});
  words.word();
  const auto expect = [&](const char* what, std::initializer_list<std::string_view> allowed) {
    const std::string_view word = words.word();
    if (std::find(allowed.begin(), allowed.end(), word) != allowed.end()) return word;
    std::string list;
    for (const std::string_view choice : allowed) list += join(list.empty() ? "" : " or ", choice);
    file.refuse_line(*banner, "the banner's ", what, " must be ", list, ", not ", in_quotes(word));
  };
  expect("object", {"matrix"});
  expect("format", {"coordinate"});
  expect("field", {"pattern", "integer", "real", "double", "complex"});
  return expect("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}) != "general";
}

inline EdgeList read_matrix_market(const TextFile& file, bool directed) {
  const bool add_mirror = stores_one_triangle(file) && directed;
  Lines lines = file.lines();
  Line sizes_line;
  if (!next_content(lines, sizes_line)) file.refuse("it ends before the line that gives the matrix's size");
  Words sizes(file, sizes_line);
  const std::uint64_t rows = sizes.number("number of rows");
  const std::uint64_t cols = sizes.number("number of columns");
  const std::uint64_t declared = sizes.number("number of entries");
  if (rows != cols) file.refuse_line(sizes_line, "a graph's matrix is square, but this is ", rows, " x ", cols);

  std::vector<std::uint64_t> ids;
  std::uint64_t entries = 0;
  int values = 0;
  for (Line line; next_content(lines, line); ++entries) {
    if (entries == declared)
      file.refuse_line(line, "there are more than the ", declared, " entries of line ", sizes_line.number);
    Words words(file, line);
    const std::uint64_t row = words.number("row", 1, rows);
    const std::uint64_t col = words.number("column", 1, cols);
    const int found = words.skip_rest();
    if (entries > 0 && found != values)
      file.refuse_line(line, "this entry has ", found, " values, but the first has ", values);
    values = found;
    ids.insert(ids.end(), {row, col});
    if (add_mirror && row != col) ids.insert(ids.end(), {col, row});
  }
  if (entries < declared)
    file.refuse_line(sizes_line, "this line promises ", declared, " entries, but the file ends after ", entries);

  EdgeList list;
  if (rows > believable_vertices(file)) {
    list = numbered_edges(file, ids);
    list.notes.push_back(
        join("of the ", rows, " vertices declared, only the ", list.vertices, " with entries were kept"));
  } else {
    list.vertices = static_cast<Index>(rows);
    list.names.first = 1;
    for (std::size_t i = 0; i < ids.size(); i += 2)
      list.add(static_cast<Vertex>(ids[i] - 1), static_cast<Vertex>(ids[i + 1] - 1));
  }
  if (values > 0) list.notes.emplace_back("the entries' values were ignored");
  return list;
}

} // namespace cobble::graph::detail
