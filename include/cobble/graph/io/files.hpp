#pragma once

// Graphs from and to files. Both calls wait.

#include <cobble/graph/io/writers.hpp>
#include <cobble/graph/storage/build.hpp>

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

} // namespace detail

/// Reads a file, or standard input for "-".
template <ExecutionSpace Exec>
Graph<typename Exec::memory_space> read(const Exec& exec, const std::filesystem::path& path,
                                        const ReadOptions& options = {}) {
  using namespace detail;
  const CallScope scope("graph::read");
  EdgeList list = read_file(path.string(), options);
  auto parts = build_from_list(exec, list, options.directed);
  set_labels(exec, parts, list.labels);
  parts.names = std::make_shared<const Names>(std::move(list.names));
  parts.notes = std::move(list.notes);
  return Graph(std::move(parts));
}

/// Writes a file, whole or not at all, or standard output for "-". Returns what the format could not hold.
template <ExecutionSpace Exec, class Space>
std::vector<std::string> write(const Exec& exec, const Graph<Space>& graph, const std::filesystem::path& path,
                               const WriteOptions& options = {}) {
  using namespace detail;
  const CallScope scope("graph::write");
  const auto& parts = reachable_parts<Exec>(graph);
  HostGraph host{downloaded(exec, parts.neighbours.offsets), downloaded(exec, parts.neighbours.columns),
                 downloaded(exec, parts.labels), *parts.names, parts.directed};
  if (host.offsets.empty()) host.offsets.push_back(0);
  if (parts.directed) host.keep_arcs_out(downloaded(exec, parts.links));
  return GraphWriter(host, path.string()).write(options.format);
}

} // namespace cobble::graph
