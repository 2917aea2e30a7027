#pragma once

#include <cobble/base/error.hpp>
#include <cobble/graph/storage/names.hpp>
#include <cobble/graph/storage/statistics.hpp>
#include <cobble/graph/storage/table.hpp>
#include <cobble/team/sets.hpp>

#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace cobble::graph {

/// The input's edges that a simple graph cannot have.
struct Dropped {
  Index self_loops = 0; ///< Edges from a vertex to itself.
  Index repeats = 0;    ///< In an undirected graph, the reverse of an edge repeats it.
};

/// Prints both counts.
inline std::ostream& operator<<(std::ostream& out, const Dropped& dropped) {
  return out << dropped.self_loops << " self-loops and " << dropped.repeats << " repeats";
}

/// Sorted neighbour lists, as a kernel sees them. They last as long as their graph.
struct Adjacency {
  /// How many neighbours `v` has.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int degree(Vertex v) const {
    return static_cast<int>(offsets[v + 1] - offsets[v]);
  }
  /// The neighbours of `v`.
  KOKKOS_FORCEINLINE_FUNCTION SortedSet<Vertex> operator[](Vertex v) const { return {columns + offsets[v], degree(v)}; }

  /// Where `to` is among the columns of `from`, or -1.
  [[nodiscard]] KOKKOS_FUNCTION Index entry(Vertex from, Vertex to) const {
    const int position = (*this)[from].position(to);
    return position < 0 ? -1 : offsets[from] + position;
  }

  const Index* offsets = nullptr;  ///< Where each vertex's list starts, and the last ends.
  const Vertex* columns = nullptr; ///< All lists, one after another.
  Vertex vertices = 0;             ///< How many lists there are.
  Index entries = 0;               ///< The length of `columns`.
};

namespace detail {

/// Compressed sparse rows, each sorted and without repeats.
template <class Space> struct Rows {
  [[nodiscard]] Vertex vertices() const { return offsets.size() == 0 ? 0 : static_cast<Vertex>(offsets.size() - 1); }
  [[nodiscard]] Index entries() const { return static_cast<Index>(columns.size()); }
  [[nodiscard]] Adjacency adjacency() const { return {offsets.data(), columns.data(), vertices(), entries()}; }

  Kokkos::View<Index*, Space> offsets;
  Kokkos::View<Vertex*, Space> columns;
  int longest = 0;
};

template <class Space> struct DegreeOrderedGraph;

/// What mining makes from a graph's rows when it first needs it.
template <class Space> struct Prepared {
  std::mutex mutex;
  std::shared_ptr<const DegreeOrderedGraph<Space>> degree_ordered;
};

/// All that a Graph is made of. Arcs either way make neighbours, so one set of rows serves every pattern.
template <class Space> struct GraphParts {
  Rows<Space> neighbours;
  Kokkos::View<Link*, Space> links;
  Kokkos::View<Label*, Space> labels;
  bool directed = false;
  Index edges = 0;
  Statistics statistics;
  Dropped dropped;
  std::shared_ptr<const Names> names = std::make_shared<const Names>();
  std::vector<std::string> label_names;
  Tables tables; ///< Only that of its vertices has cells.
  std::vector<std::string> notes;
  std::shared_ptr<Prepared<Space>> prepared = std::make_shared<Prepared<Space>>();
};

} // namespace detail

/// A simple graph in the memory space Space. It never changes, and copies share its storage.
template <class Space = Kokkos::DefaultExecutionSpace::memory_space> class Graph {
public:
  using memory_space = Space; ///< Where its arrays are.

  /// The graph with no vertices.
  Graph() : Graph(detail::GraphParts<Space>{}) {}
  /// @private
  explicit Graph(detail::GraphParts<Space> parts)
      : parts_(std::make_shared<const detail::GraphParts<Space>>(std::move(parts))) {}

  /// Whether its edges have directions.
  [[nodiscard]] bool directed() const { return parts_->directed; }
  /// Whether its vertices have labels.
  [[nodiscard]] bool labelled() const { return parts_->labels.size() > 0; }

  /// How many there are. They are numbered from 0.
  [[nodiscard]] Index vertices() const { return parts_->neighbours.vertices(); }
  /// The arcs, if the graph is directed.
  [[nodiscard]] Index edges() const { return parts_->edges; }
  /// The most neighbours that a vertex has.
  [[nodiscard]] Index max_degree() const { return parts_->neighbours.longest; }

  /// The neighbours of v, by an arc either way, are `columns()` from `offsets()(v)` up to `offsets()(v + 1)`.
  [[nodiscard]] Kokkos::View<const Index*, Space> offsets() const { return parts_->neighbours.offsets; }
  /// All neighbour lists, one after another.
  [[nodiscard]] Kokkos::View<const Vertex*, Space> columns() const { return parts_->neighbours.columns; }
  /// The neighbour lists, for a kernel.
  [[nodiscard]] Adjacency adjacency() const { return parts_->neighbours.adjacency(); }

  /// For each column, which arcs join its row to it. Empty unless the graph is directed.
  [[nodiscard]] Kokkos::View<const Link*, Space> links() const { return parts_->links; }
  /// Empty unless the graph is labelled.
  [[nodiscard]] Kokkos::View<const Label*, Space> labels() const { return parts_->labels; }
  /// The text of each label. Empty if the labels are integers.
  [[nodiscard]] const std::vector<std::string>& label_names() const { return parts_->label_names; }

  /// What the planner knows of it.
  [[nodiscard]] const Statistics& statistics() const { return parts_->statistics; }
  /// What its input had that it has not.
  [[nodiscard]] const Dropped& dropped() const { return parts_->dropped; }

  /// What the reader decided that a user may want to know, such as the lines that it took for a header.
  [[nodiscard]] const std::vector<std::string>& notes() const { return parts_->notes; }

  /// The conditions of its reading that have left out rows, as opposed to those that a query must test.
  [[nodiscard]] const std::vector<std::string>& conditions_met() const { return parts_->tables.conditions_met; }

  /// What the file called the vertex, or its index if the graph came from no file.
  [[nodiscard]] std::string name(Index vertex) const {
    if (vertex < 0 || vertex >= vertices())
      detail::fail("graph::Graph::name", "there is no vertex ", vertex, " in a graph of ", vertices());
    return (*parts_->names)[static_cast<Vertex>(vertex)];
  }

  /// @private
  friend const detail::GraphParts<Space>& parts_of(const Graph& graph) { return *graph.parts_; }

private:
  std::shared_ptr<const detail::GraphParts<Space>> parts_;
};

namespace detail {

template <class Exec, class Space> const GraphParts<Space>& reachable_parts(const Graph<Space>& graph) {
  static_assert(Kokkos::SpaceAccessibility<Exec, Space>::accessible,
                "cobble::graph: the execution space cannot reach the graph's memory space");
  return parts_of(graph);
}

} // namespace detail
} // namespace cobble::graph
