#pragma once

// A file of vertex labels: a vertex and its label in each row, saved in any way that an edge list can be.

#include <cobble/graph/io/ids.hpp>

namespace cobble::graph::detail {

class LabelReader {
public:
  LabelReader(const TextFile& file, EdgeList& graph)
      : file_(file), graph_(graph), splitter_(file, sniff_delimiter(file)),
        labels_(static_cast<std::size_t>(graph.vertices), none) {
    for (Vertex v = 0; v < graph.vertices; ++v) index_of_.emplace(graph.names[v], v);
  }

  /// Gives the graph its labels.
  void read() {
    Lines lines = file_.lines();
    Fields fields;
    for (Line line; lines.next(line);) {
      if (is_comment(line.text)) continue;
      splitter_.split(line, lines, fields);
      if (!fields.empty()) read_row(line, fields);
    }
    if (const auto missing = std::find(labels_.begin(), labels_.end(), none); missing != labels_.end())
      file_.refuse("it gives no label for vertex ",
                   in_quotes(graph_.names[static_cast<Vertex>(missing - labels_.begin())]));
    if (strangers_ > 0)
      graph_.notes.push_back(join(strangers_, " rows of ", file_.name(), " name no vertex, and were ignored"));
    if (!graph_.labels.empty())
      graph_.notes.push_back(join("the labels of ", file_.name(), " replace the graph's own"));
    graph_.labels = std::move(labels_);
  }

private:
  static constexpr Label none = -1;

  void read_row(const Line& line, const Fields& fields) {
    auto vertex = index_of_.find(std::string(splitter_.name_in(fields[0])));
    if (vertex == index_of_.end() && is_integer(fields[0]))
      vertex = index_of_.find(std::string(without_zero_fraction(fields[0])));
    const Label label =
        fields.size() < 2 ? none : parsed_integer<Label>(without_zero_fraction(fields[1])).value_or(none);
    if (!started_ && label < 0 && vertex == index_of_.end() && !is_integer(fields[0])) {
      graph_.notes.push_back(join("line ", line.number, " of ", file_.name(), " was taken for a header or title"));
      return;
    }
    started_ = true;
    if (fields.size() != 2)
      file_.refuse_line(line, "a row must hold a vertex and its label, but this is ", in_quotes(line.text));
    if (label < 0)
      file_.refuse_line(line, "a label must be an integer from 0 to ", std::numeric_limits<Label>::max(), ", not ",
                        in_quotes(fields[1]));
    if (vertex == index_of_.end()) {
      ++strangers_;
      return;
    }
    Label& held = labels_[static_cast<std::size_t>(vertex->second)];
    if (held != none && held != label)
      file_.refuse_line(line, "vertex ", in_quotes(fields[0]), " already has the label ", held);
    held = label;
  }

  const TextFile& file_;
  EdgeList& graph_;
  Splitter splitter_;
  std::vector<Label> labels_;
  std::unordered_map<std::string, Vertex> index_of_;
  Index strangers_ = 0;
  bool started_ = false;
};

} // namespace cobble::graph::detail
