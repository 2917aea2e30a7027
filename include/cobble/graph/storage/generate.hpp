#pragma once

#include <cobble/graph/storage/build.hpp>

#include <cstdint>

namespace cobble::graph {

/// Fields keep this order.
struct RmatOptions {
  int edge_factor = 16;   ///< Edges drawn for each vertex, before self-loops and repeats are dropped.
  double a = 0.57;        ///< The chance of the top-left quarter.
  double b = 0.19;        ///< That of the top-right quarter.
  double c = 0.19;        ///< That of the bottom-left quarter.
  std::uint64_t seed = 1; ///< The same one gives the same graph.
  bool directed = false;  ///< Whether each edge is an arc.
};

namespace detail {

/// SplitMix64's output function: random bits from a counter.
KOKKOS_INLINE_FUNCTION std::uint64_t scrambled(std::uint64_t x) {
  x = (x + 1) * 0x9e3779b97f4a7c15U;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

struct DrawRmatEdge {
  KOKKOS_FUNCTION void operator()(Index edge) const {
    const std::uint64_t stream = scrambled(seed + static_cast<std::uint64_t>(edge));
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    for (int level = 0; level < scale; ++level) {
      const std::uint64_t draw = scrambled(stream + static_cast<std::uint64_t>(level)) >> 32;
      from = 2 * from + (draw >= below[1] ? 1 : 0);
      to = 2 * to + ((draw >= below[0] && draw < below[1]) || draw >= below[2] ? 1 : 0);
    }
    sources[edge] = shuffled(from);
    targets[edge] = shuffled(to);
  }

  /// Each step is a bijection of `scale` bits.
  [[nodiscard]] KOKKOS_FUNCTION Vertex shuffled(std::uint64_t id) const {
    for (std::uint64_t round = 1; round <= 4; ++round) {
      id = (id * (scrambled(seed - round) | 1) + (scrambled(seed - round) >> 32)) & ((std::uint64_t{1} << scale) - 1);
      id ^= id >> (scale / 2 + 1);
    }
    return static_cast<Vertex>(id);
  }

  int scale;
  std::uint64_t seed;
  std::uint64_t below[3]; ///< The running sums of the chances, out of 2^32.
  Vertex* sources;
  Vertex* targets;
};

} // namespace detail

/// An R-MAT graph of 2^scale vertices with shuffled indices. A seed gives the same graph on every back end.
template <ExecutionSpace Exec>
Graph<typename Exec::memory_space> rmat(const Exec& exec, int scale, const RmatOptions& options = {}) {
  using namespace detail;
  const CallScope scope("graph::rmat");
  const auto [factor, a, b, c, seed, directed] = options;
  if (scale < 0 || scale > 30 || factor < 0)
    fail("graph::rmat", "the scale must be from 0 to 30 and the edge factor from 0, not ", scale, " and ", factor);
  const bool are_chances = a >= 0 && b >= 0 && c >= 0 && a + b + c <= 1;
  if (!are_chances)
    fail("graph::rmat", "the chances ", a, ", ", b, " and ", c, " must be from 0 and add up to at most 1");

  const Index edges = Index{factor} << scale;
  const auto sources = new_array<Vertex>(exec, edges);
  const auto targets = new_array<Vertex>(exec, edges);
  const auto fixed = [](double chance) { return static_cast<std::uint64_t>(chance * 0x1p32); };
  for_each_item(exec, "cobble::graph::rmat", edges,
                DrawRmatEdge{scale,
                             scrambled(seed),
                             {fixed(a), fixed(a) + fixed(b), fixed(a) + fixed(b) + fixed(c)},
                             sources.data(),
                             targets.data()});
  return Graph(build(exec, as_input(sources), as_input(targets), Index{1} << scale, directed));
}

} // namespace cobble::graph
