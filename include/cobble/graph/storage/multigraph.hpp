#pragma once

#include <cobble/graph/storage/column.hpp>
#include <cobble/graph/storage/graph.hpp>

namespace cobble::graph {

namespace detail {

template <class Space> class TimeIndex;

/// The index of all rows, which the first query that needs it makes.
template <class Space> struct PreparedIndex {
  std::mutex mutex;
  std::shared_ptr<TimeIndex<Space>> index;
};

template <class Space> struct MultigraphParts {
  Kokkos::View<Vertex*, Space> sources;
  Kokkos::View<Vertex*, Space> targets;
  Kokkos::View<Label*, Space> labels;
  Index vertices = 0;
  Tables tables;
  std::shared_ptr<const std::vector<Index>> lines;
  std::shared_ptr<const Names> names = std::make_shared<const Names>();
  std::vector<std::string> label_names;
  std::vector<std::string> notes;
  std::shared_ptr<PreparedIndex<Space>> prepared = std::make_shared<PreparedIndex<Space>>();
};

inline void check_row_count(const char* call, Index rows) {
  if (rows > most_vertices) fail(call, "a Multigraph can have up to ", most_vertices, " rows, not ", rows);
}

} // namespace detail

/// A table whose rows are arcs, with repeats and self-loops, in the memory space Space. It never changes, and copies
/// share its storage.
template <class Space = Kokkos::DefaultExecutionSpace::memory_space> class Multigraph {
public:
  using memory_space = Space; ///< Where its arrays are.

  /// The table with no rows.
  Multigraph() : Multigraph(detail::MultigraphParts<Space>{}) {}
  /// @private
  explicit Multigraph(detail::MultigraphParts<Space> parts)
      : parts_(std::make_shared<const detail::MultigraphParts<Space>>(std::move(parts))) {}

  /// How many there are. They are numbered from 0.
  [[nodiscard]] Index vertices() const { return parts_->vertices; }
  /// How many there are. They are numbered from 0.
  [[nodiscard]] Index rows() const { return static_cast<Index>(parts_->sources.size()); }
  /// Whether its rows have times.
  [[nodiscard]] bool timed() const { return parts_->tables.time >= 0; }
  /// Whether its vertices have labels.
  [[nodiscard]] bool labelled() const { return parts_->labels.size() > 0; }

  /// The vertex that each row leads from, in the order of the file or the views.
  [[nodiscard]] Kokkos::View<const Vertex*, Space> sources() const { return parts_->sources; }
  /// The vertex that each row leads to.
  [[nodiscard]] Kokkos::View<const Vertex*, Space> targets() const { return parts_->targets; }
  /// Empty unless the graph is labelled.
  [[nodiscard]] Kokkos::View<const Label*, Space> labels() const { return parts_->labels; }
  /// The text of each label. Empty if the labels are integers.
  [[nodiscard]] const std::vector<std::string>& label_names() const { return parts_->label_names; }

  /// The names of the columns that it keeps of its rows, with that of the times first.
  [[nodiscard]] std::vector<std::string> columns() const {
    std::vector<std::string> names;
    names.reserve(kept_.size());
    for (const detail::TableColumn* column : kept_) names.push_back(column->name);
    return names;
  }

  /// A column of the rows or of the vertices, for a kernel. It must not be text.
  [[nodiscard]] Column column(std::string_view name) const {
    return detail::numbers_named("graph::Multigraph::column", parts_->tables.rows, name);
  }
  /// A column of the table of vertices.
  [[nodiscard]] Column vertex_column(std::string_view name) const {
    return detail::numbers_named("graph::Multigraph::vertex_column", parts_->tables.vertices, name);
  }

  /// A cell as the file wrote it. `column` counts among `columns()`. It is empty for a column that came from a view.
  [[nodiscard]] std::string_view cell(Index row, Index column) const {
    check_index("cell", "row", row, rows());
    check_index("cell", "column", column, std::ssize(kept_));
    const auto& texts = kept_[static_cast<std::size_t>(column)]->as_written;
    return texts ? (*texts)[static_cast<std::size_t>(row)] : "";
  }

  /// The line of the file on which a row starts, from 1. For a graph from views it is one more than the row.
  [[nodiscard]] Index line(Index row) const {
    check_index("line", "row", row, rows());
    return parts_->lines ? (*parts_->lines)[static_cast<std::size_t>(row)] : row + 1;
  }

  /// What the file called the vertex, or its index if the graph came from no file.
  [[nodiscard]] std::string name(Index vertex) const {
    check_index("name", "vertex", vertex, vertices());
    return (*parts_->names)[static_cast<Vertex>(vertex)];
  }

  /// What the reader decided that a user may want to know.
  [[nodiscard]] const std::vector<std::string>& notes() const { return parts_->notes; }

  /// @private
  friend const detail::MultigraphParts<Space>& parts_of(const Multigraph& graph) { return *graph.parts_; }

private:
  static void check_index(const char* member, const char* what, Index index, Index count) {
    if (index < 0 || index >= count)
      detail::fail(detail::join("graph::Multigraph::", member).c_str(), "there is no ", what, ' ', index, " among ",
                   count);
  }

  [[nodiscard]] std::vector<const detail::TableColumn*> kept() const {
    const detail::Tables& tables = parts_->tables;
    std::vector<const detail::TableColumn*> found;
    for (const detail::TableColumn& column : tables.rows)
      if (column.kind != detail::CellKind::unread)
        found.insert(&column - tables.rows.data() == tables.time ? found.begin() : found.end(), &column);
    return found;
  }

  std::shared_ptr<const detail::MultigraphParts<Space>> parts_;
  std::vector<const detail::TableColumn*> kept_ = kept();
};

namespace detail {

template <class Exec, class Space> const MultigraphParts<Space>& reachable_parts(const Multigraph<Space>& graph) {
  static_assert(Kokkos::SpaceAccessibility<Exec, Space>::accessible,
                "cobble::graph: the execution space cannot reach the graph's memory space");
  return parts_of(graph);
}

} // namespace detail
} // namespace cobble::graph
