#pragma once

#include <cobble/graph/build.hpp>
#include <cobble/graph/io/edge_list.hpp>

#include <filesystem>

namespace cobble::graph {

namespace detail {

/// These formats would pass for an edge list, and give a wrong graph.
inline void refuse_other_formats(const TextFile& file) {
  const std::string extension = lowered(std::filesystem::path(file.name()).extension().string());
  Line first;
  file.lines().next(first);
  if (extension == ".mtx" || extension == ".graph" || extension == ".metis" || extension == ".lg" ||
      lowered(first.text).find("%matrixmarket") != std::string::npos || first.text.starts_with("t #"))
    file.refuse("only edge lists can be read, not Matrix Market, METIS or .lg files");
}

} // namespace detail

/// Reads an edge list, or standard input for "-". It waits.
template <ExecutionSpace Exec>
Graph<typename Exec::memory_space> read(const Exec& exec, const std::filesystem::path& path,
                                        const ReadOptions& options = {}) {
  using namespace detail;
  EdgeList list = [&] {
    const TextFile file(path.string());
    refuse_other_formats(file);
    return EdgeListReader(file, options).read();
  }();
  const auto sources = uploaded(exec, list.sources);
  const auto targets = uploaded(exec, list.targets);
  auto parts = build(exec, as_input(sources), as_input(targets), list.vertices);
  parts.names = std::move(list.names);
  parts.notes = std::move(list.notes);
  return Graph(std::move(parts));
}

} // namespace cobble::graph
