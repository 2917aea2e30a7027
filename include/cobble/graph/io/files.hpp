#pragma once

// Graphs from and to files. Each call waits.

#include <cobble/graph/io/writers.hpp>
#include <cobble/graph/pattern/condition_list.hpp>
#include <cobble/graph/pattern/pattern.hpp>
#include <cobble/graph/storage/build.hpp>
#include <cobble/graph/storage/multigraph.hpp>

#include <filesystem>

namespace cobble::graph {

namespace detail {

/// A small buffer stays in cache, and saves the page faults of a whole copy on the host.
template <class Exec> Array<Vertex, Exec> streamed_columns(const Exec& exec, const EdgeList& list) {
  const Index entries = list.offsets.back();
  const Index most = smaller<Index>(entries, 1 << 19);
  const Workspace<Vertex, Exec, typename Traits<Exec>::Runtime::HostVisibleSpace> buffer(exec, most);
  const auto columns = new_array<Vertex>(exec, entries);
  fence(exec, "cobble::graph::read");
  for (Index first = 0; first < entries; first += most) {
    const Index count = smaller(most, entries - first);
    list.read_columns(first, {buffer.data(), static_cast<std::size_t>(count)});
    copy_and_wait(exec, buffer.data(), columns.data() + first, count);
  }
  return columns;
}

template <class Exec>
GraphParts<typename Exec::memory_space> build_from_list(const Exec& exec, EdgeList& list, bool directed) {
  if (list.read_columns)
    return build_from_rows(exec, {uploaded(exec, list.offsets), streamed_columns(exec, list)}, list.vertices, directed);
  const auto sources = uploaded(exec, std::exchange(list.sources, {}));
  const auto targets = uploaded(exec, std::exchange(list.targets, {}));
  return list.mirrored ? build_mirrored(exec, as_input(sources), as_input(targets), list.vertices, directed)
                       : build(exec, as_input(sources), as_input(targets), list.vertices, directed);
}

/// Leaves out the edges whose rows fail a condition on every row or vertex, and then the rows' cells.
inline void filter_rows(EdgeList& list, const std::vector<std::string>& conditions) {
  std::vector<Condition> filters;
  for (const std::string& text : conditions) {
    const ParsedCondition parsed = parsed_conditions(reading, list.tables, {text}, 0, Pattern::most_vertices)[0];
    if (!parsed.condition.filters_rows()) continue;
    if (list.read_columns) fail(reading, "the rows of a binary file cannot be left out by ", in_quotes(text));
    filters.push_back(parsed.condition);
    list.tables.conditions_met.push_back(text);
    if (std::string note = parsed.note(list.tables); !note.empty()) list.notes.push_back(std::move(note));
  }
  const RowFilter filter{filters.data(), static_cast<int>(filters.size())};
  std::size_t kept = 0;
  for (std::size_t row = 0; row < list.sources.size() && !filters.empty(); ++row) {
    if (!filter.passes(static_cast<Index>(row), list.sources[row], list.targets[row])) continue;
    list.sources[kept] = list.sources[row];
    list.targets[kept++] = list.targets[row];
  }
  if (!filters.empty()) {
    list.notes.push_back(join(kept, " of ", list.sources.size(), " rows meet the conditions"));
    list.sources.resize(kept);
    list.targets.resize(kept);
  }
  list.tables.rows.clear();
}

/// Moves what both kinds of graph keep on the host, and uploads their columns.
template <class Exec, class Parts> void take_descriptions(const Exec& exec, EdgeList& list, Parts& parts) {
  parts.names = std::make_shared<const Names>(std::move(list.names));
  parts.label_names = std::move(list.label_names);
  parts.notes = std::move(list.notes);
  parts.tables = std::move(list.tables);
  upload_cells(exec, parts.tables.rows);
  upload_cells(exec, parts.tables.vertices);
}

} // namespace detail

/// Reads a file, or standard input for "-".
template <ExecutionSpace Exec>
Graph<typename Exec::memory_space> read(const Exec& exec, const std::filesystem::path& path,
                                        const ReadOptions& options = {}) {
  using namespace detail;
  const CallScope scope("graph::read");
  EdgeList list = read_file(path.string(), options, RowsAre::merged);
  filter_rows(list, options.where);
  auto parts = build_from_list(exec, list, options.directed);
  set_labels(exec, parts, list.labels);
  take_descriptions(exec, list, parts);
  return Graph(std::move(parts));
}

/// Reads an edge list and keeps each row, with its line, its time and the columns that the options ask for.
template <ExecutionSpace Exec>
Multigraph<typename Exec::memory_space> read_multigraph(const Exec& exec, const std::filesystem::path& path,
                                                        const ReadOptions& options = {}) {
  using namespace detail;
  const CallScope scope("graph::read_multigraph");
  EdgeList list = read_file(path.string(), options, RowsAre::kept);
  check_row_count(reading, std::ssize(list.sources));
  MultigraphParts<typename Exec::memory_space> parts;
  parts.vertices = list.vertices;
  parts.sources = uploaded(exec, list.sources);
  parts.targets = uploaded(exec, list.targets);
  parts.labels = uploaded(exec, list.labels);
  parts.lines = std::make_shared<const std::vector<Index>>(std::move(list.lines));
  take_descriptions(exec, list, parts);
  return Multigraph(std::move(parts));
}

/// Writes a file, whole or not at all, or standard output for "-". Returns what the format could not hold.
template <ExecutionSpace Exec, class Space>
std::vector<std::string> write(const Exec& exec, const Graph<Space>& graph, const std::filesystem::path& path,
                               const WriteOptions& options = {}) {
  using namespace detail;
  const CallScope scope("graph::write");
  const auto& parts = reachable_parts<Exec>(graph);
  HostGraph host{downloaded(exec, parts.neighbours.offsets),
                 downloaded(exec, parts.neighbours.columns),
                 downloaded(exec, parts.labels),
                 *parts.names,
                 parts.label_names,
                 parts.directed};
  if (host.offsets.empty()) host.offsets.push_back(0);
  if (parts.directed) host.keep_arcs_out(downloaded(exec, parts.links));
  return GraphWriter(host, path.string()).write(options.format);
}

} // namespace cobble::graph
