// Patterns of 6 and 7 vertices, beside GraphSet.

#include "graph/inputs.hpp"

#include <fstream>
#include <numeric>

namespace bench {
namespace {

/// GraphSet's binary file, with the vertices by falling degree, which suits its breaking of symmetries.
void write_for_graphset(const Graph& graph, const std::filesystem::path& path) {
  const auto offsets = cg::detail::downloaded(Exec(), graph.offsets());
  const auto columns = cg::detail::downloaded(Exec(), graph.columns());
  const auto degree = [&](std::size_t v) { return offsets[v + 1] - offsets[v]; };
  std::vector<std::size_t> order(offsets.size() - 1);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), degree);
  std::vector<std::int32_t> number(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) number[order[i]] = static_cast<std::int32_t>(i);

  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> neighbours;
  for (const std::size_t v : order) {
    for (Index at = offsets[v]; at < offsets[v + 1]; ++at)
      neighbours.push_back(number[static_cast<std::size_t>(columns.begin()[at])]);
    std::sort(neighbours.begin() + starts.back(), neighbours.end());
    starts.push_back(std::ssize(neighbours));
  }
  // Counts of 64 bits take two words, and the sixth word brings the sum of all to 0.
  const auto word = [](auto value) { return static_cast<std::uint32_t>(value); };
  const auto triangles = word(std::stoul(cg::count(Exec(), graph, "triangle").to_string()));
  std::vector<std::uint32_t> header{word(order.size()), 0, word(neighbours.size()), 0, word(graph.max_degree()), 0,
                                    triangles,          0};
  header[5] -= std::accumulate(header.begin(), header.end(), 0U);
  std::ofstream out(path, std::ios::binary);
  const auto put = [&](const auto& words) {
    out.write(reinterpret_cast<const char*>(words.data()), std::ssize(words) * Index{sizeof(words[0])});
  };
  put(header);
  put(starts);
  put(neighbours);
}

std::string adjacency_matrix(const cg::Pattern& pattern) {
  const Index size = pattern.size();
  std::string matrix(static_cast<std::size_t>(size * size), '0');
  for (const cg::PatternEdge& edge : pattern.edges())
    matrix.begin()[edge.from * size + edge.to] = matrix.begin()[edge.to * size + edge.from] = '1';
  return matrix;
}

/// It has no figure where it takes over five seconds.
Contender graphset(const std::filesystem::path& program, const std::string& arguments, cg::Count expected) {
  const auto last = std::make_shared<Finished>();
  const auto run = [=] {
    if (last->wall_seconds == 0)
      *last = run_program("timeout", cobble::detail::join("5 '", program.string(), "' ", arguments));
    if (last->wall_seconds >= 5) throw Unsupported();
  };
  return {"GraphSet", run, [=] { return last->printed(expected.to_string()); }, 0,
          [=] { return last->number_after("Counting time cost:"); }};
}

Work graphset_work(const cg::Pattern& pattern, const std::string& name,
                   const std::optional<std::filesystem::path>& program) {
  const Graph graph = graph_named(name);
  const cg::Count expected = cg::count(Exec(), graph, pattern);
  const auto found = std::make_shared<cg::Count>();
  Work work{1, [=] { *found = {}; }, {}};
  work.contenders.push_back(
      timed("cobble", 3, [=] { *found = cg::count(Exec(), graph, pattern); }, [=] { return *found == expected; }));
  if (!program) return work;
  const std::filesystem::path file = scratch_folder() / (name + ".g");
  if (!std::filesystem::exists(file)) write_for_graphset(graph, file);
  work.contenders.push_back(graphset(
      *program, cobble::detail::join('\'', file.string(), "' ", pattern.size(), ' ', adjacency_matrix(pattern)),
      expected));
  return work;
}

} // namespace

void add_graphset_rows() {
  // The first five are from GraphSet's own evaluation.
  const std::vector<cg::Pattern> patterns{"0-1,0-2,0-4,0-5,1-2,1-3,1-4,2-3,2-5",
                                          "0-1,0-2,0-3,0-4,0-5,1-2,2-3,2-4,2-5,3-4,4-5",
                                          "0-1,0-2,0-3,0-4,1-2,1-3,1-5,4-5",
                                          "0-1,0-2,0-3,0-4,0-5,0-6,1-2,1-3,1-4,1-5,1-6,2-3,2-4,2-5,3-4",
                                          "0-1,0-2,0-3,0-4,0-5,0-6,1-2,1-3,1-4,1-5,1-6,2-3,2-4,3-4",
                                          "6-cycle",
                                          "0-1,1-2,2-0,3-4,4-5,5-3,0-3,1-4,2-5",
                                          "0-1,1-2,2-0,2-3,3-4,4-5,5-3",
                                          "0-1,0-2,0-3,1-2,1-3,2-3,3-4,4-5,5-6,6-4",
                                          "0-1,1-2,2-0,0-3,3-4,4-0,0-5,5-6,6-0"};
  for (const std::string name : {"CA-GrQc", "email-Enron"}) {
    if (!on_gpu || !is_available(name)) continue;
    for (const cg::Pattern& pattern : patterns) {
      const auto program = find_peer("COBBLE_GRAPHSET_DIR", name + '_' + adjacency_matrix(pattern));
      add_row(
          "patterns of 6 and 7 vertices", cobble::detail::join('`', pattern.as_written(), "` in ", name), "ms",
          program ? std::vector<std::string>{"GraphSet"} : std::vector<std::string>{},
          [=] { return graphset_work(pattern, name, program); }, Portable::no);
    }
  }
}

} // namespace bench
