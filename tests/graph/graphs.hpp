#pragma once

#include "support/array.hpp"

#include <cobble/graph.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

namespace test {

namespace cg = cobble::graph;

using Edges = std::vector<std::pair<int, int>>;

/// Each pair is an edge with the given chance, in either direction, with some repeats and self-loops.
inline Edges random_edges(Random& random, int vertices, Index percent) {
  Edges edges;
  for (int a = 0; a < vertices; ++a)
    for (int b = 0; b <= a; ++b)
      for (bool add = random.between(1, 100) <= percent; add; add = random.one_in(5))
        edges.push_back(random.one_in(2) ? std::pair(a, b) : std::pair(b, a));
  random.shuffle(edges);
  return edges;
}

template <class Exec> auto graph_of(const Edges& edges, const cg::BuildOptions& options = {}) {
  const Array<Exec, int, 2> ends(Shape<2>::right({std::ssize(edges), 2}), [&](const Extents<2>& at) {
    const auto& edge = edges[static_cast<std::size_t>(at[0])];
    return at[1] == 0 ? edge.first : edge.second;
  });
  return cg::from_edges(Exec(), Kokkos::subview(ends.view(), Kokkos::ALL, 0),
                        Kokkos::subview(ends.view(), Kokkos::ALL, 1), options);
}

/// Every entry of every row, in stored order.
template <class Space> Edges entries_of(const cg::Graph<Space>& graph) {
  const auto offsets = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), graph.offsets());
  const auto columns = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), graph.columns());
  Edges entries;
  for (int v = 0; v < graph.vertices(); ++v)
    for (Index entry = offsets(v); entry < offsets(v + 1); ++entry) entries.emplace_back(v, columns(entry));
  return entries;
}

/// A file that is removed with this object.
class TemporaryFile {
public:
  TemporaryFile(const std::string& name, const std::string& bytes)
      : folder_(std::filesystem::temp_directory_path() / ("cobble-" + std::to_string(std::random_device()()))),
        path_(folder_ / name) {
    std::filesystem::create_directory(folder_);
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path folder_;
  std::filesystem::path path_;
};

} // namespace test
