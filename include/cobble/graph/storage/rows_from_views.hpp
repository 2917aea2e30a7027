#pragma once

// Multigraphs and columns from views, which are copied. Each call waits.

#include <cobble/graph/storage/from_views.hpp>
#include <cobble/graph/storage/multigraph.hpp>

namespace cobble::graph {

namespace detail {

template <class T> KOKKOS_FUNCTION std::int64_t cell_of(T value) {
  if constexpr (std::floating_point<T>) {
    const auto bits = with_bits_of<std::int64_t>(static_cast<double>(value));
    return is_nan(value) ? empty_cell : bits < 0 ? empty_cell - bits : bits;
  } else {
    return std::is_unsigned_v<T> && static_cast<std::int64_t>(value) < 0 ? empty_cell
                                                                         : static_cast<std::int64_t>(value);
  }
}

/// A NaN is an empty cell, which a column of times cannot have.
template <class Exec, View V>
COBBLE_HOLDS_LAMBDA TableColumn column_from(const char* call, const Exec& exec, std::string name, const V& view,
                                            Index size, bool is_time) {
  using T = Element<V>;
  static_assert(rank_of<V> == 1 && (Integer<T> || std::floating_point<T>),
                "cobble::graph: times and columns must be integers, floats or doubles in a view of rank 1");
  check_input<Exec>(call, view);
  const auto values = as_input(view);
  if (values.size() != size) fail(call, named(view), " must have ", size, " elements");
  const auto array = new_array<std::int64_t>(exec, size);
  std::int64_t* const cells = array.data();
  const Index empty = fold_items<Min>(
      exec, "cobble::graph::write_cells", size,
      KOKKOS_LAMBDA(Index i) { return (cells[i] = cell_of(values[i])) == empty_cell ? i : size; });
  if (empty < size && (is_time || Integer<T>))
    fail(call, "element ", empty, " of ", named(view), Integer<T> ? " needs more than 63 bits" : " is NaN, so no time");
  TableColumn column{.name = std::move(name), .kind = CellKind::number, .is_real = !Integer<T>};
  hold_array(column, array);
  return column;
}

inline void add_column(const char* call, std::vector<TableColumn>& columns, TableColumn column) {
  if (trimmed(column.name).empty()) fail(call, "a column needs a name");
  for (const TableColumn& other : columns)
    if (lowered(other.name) == lowered(column.name)) fail(call, "there is already a column ", in_quotes(other.name));
  columns.push_back(std::move(column));
}

template <class G, class Exec>
concept AnyGraphOn =
    std::same_as<G, Graph<typename Exec::memory_space>> || std::same_as<G, Multigraph<typename Exec::memory_space>>;

} // namespace detail

/// The table whose row i is an arc from `sources(i)` to `targets(i)`. It has no times.
template <ExecutionSpace Exec, View S, View T>
Multigraph<typename Exec::memory_space> from_rows(const Exec& exec, const S& sources, const T& targets,
                                                  const BuildOptions& options = {}) {
  using namespace detail;
  constexpr const char* call = "graph::from_rows";
  const CallScope scope(call);
  check_row_count(call, as_input(sources).size());
  MultigraphParts<typename Exec::memory_space> parts;
  parts.vertices = checked_ends(call, exec, sources, targets, options);
  parts.sources = converted<Vertex>(exec, as_input(sources));
  parts.targets = converted<Vertex>(exec, as_input(targets));
  fence(exec, "cobble::graph::from_rows");
  return Multigraph(std::move(parts));
}

/// The same with the time `times(i)` on row i, in any order, as the column `time`.
template <ExecutionSpace Exec, View S, View T, View Times>
Multigraph<typename Exec::memory_space> from_rows(const Exec& exec, const S& sources, const T& targets,
                                                  const Times& times, const BuildOptions& options = {}) {
  const detail::CallScope scope("graph::from_rows");
  auto parts = parts_of(from_rows(exec, sources, targets, options));
  parts.tables.rows = {
      detail::column_from("graph::from_rows", exec, "time", times, detail::as_input(sources).size(), true)};
  parts.tables.time = 0;
  return Multigraph(std::move(parts));
}

/// The same table, whose storage it shares, with `values(i)` in a further column of row i. A NaN is an empty cell.
template <ExecutionSpace Exec, View V>
Multigraph<typename Exec::memory_space> with_column(const Exec& exec,
                                                    const Multigraph<typename Exec::memory_space>& graph,
                                                    const std::string& name, const V& values) {
  constexpr const char* call = "graph::with_column";
  const detail::CallScope scope(call);
  auto parts = parts_of(graph);
  detail::add_column(call, parts.tables.rows, detail::column_from(call, exec, name, values, graph.rows(), false));
  return Multigraph(std::move(parts));
}

/// The same for the vertices of a Graph or a Multigraph.
template <ExecutionSpace Exec, detail::AnyGraphOn<Exec> G, View V>
G with_vertex_column(const Exec& exec, const G& graph, const std::string& name, const V& values) {
  constexpr const char* call = "graph::with_vertex_column";
  const detail::CallScope scope(call);
  auto parts = parts_of(graph);
  detail::add_column(call, parts.tables.vertices,
                     detail::column_from(call, exec, name, values, graph.vertices(), false));
  return G(std::move(parts));
}

/// The same table, whose storage it shares, with `labels(v)` on each vertex v.
template <ExecutionSpace Exec, std::same_as<Multigraph<typename Exec::memory_space>> G, View L>
G with_labels(const Exec& exec, const G& graph, const L& labels) {
  const detail::CallScope scope("graph::with_labels");
  auto parts = parts_of(graph);
  parts.labels = detail::checked_labels(exec, labels, graph.vertices());
  parts.label_names.clear();
  detail::fence(exec, "cobble::graph::with_labels");
  return G(std::move(parts));
}

} // namespace cobble::graph
