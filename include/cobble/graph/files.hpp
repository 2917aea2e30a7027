#pragma once

// Graphs from and to files. Both calls wait.

#include <cobble/graph/build.hpp>
#include <cobble/graph/io/writers.hpp>

#include <filesystem>

namespace cobble::graph {

/// Reads a file, or standard input for "-".
template <ExecutionSpace Exec>
Graph<typename Exec::memory_space> read(const Exec& exec, const std::filesystem::path& path,
                                        const ReadOptions& options = {}) {
  using namespace detail;
  EdgeList list = read_file(path.string(), options);
  auto parts = [&] {
    const auto sources = uploaded(exec, std::exchange(list.sources, {}));
    const auto targets = uploaded(exec, std::exchange(list.targets, {}));
    if (!list.offsets.empty())
      return build_from_rows(exec, {uploaded(exec, list.offsets), targets}, list.vertices, options.directed);
    return list.mirrored ? build_mirrored(exec, as_input(sources), as_input(targets), list.vertices, options.directed)
                         : build(exec, as_input(sources), as_input(targets), list.vertices, options.directed);
  }();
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
  const auto& parts = reachable_parts<Exec>(graph);
  HostGraph host{downloaded(exec, parts.neighbours.offsets), downloaded(exec, parts.neighbours.columns),
                 downloaded(exec, parts.labels), *parts.names, parts.directed};
  if (host.offsets.empty()) host.offsets.push_back(0);
  if (parts.directed) host.keep_arcs_out(downloaded(exec, parts.links));
  return GraphWriter(host, path.string()).write(options.format);
}

} // namespace cobble::graph
