#include "model/games.hpp"

using namespace test;

namespace {

/// For each axis of a tensor, the loops whose indices add up to it. The last tensor is the output.
using Tensor = std::vector<std::vector<std::size_t>>;

/// Walks the tiles of a nest in one order, and moves a tensor's tile whenever it changes.
void simulate(const std::vector<Index>& extents, const std::vector<Tensor>& tensors, const std::vector<Index>& tile,
              const std::vector<std::size_t>& order, model::TrafficCurve& curve) {
  Index buffer = 0;
  Index traffic = 0;
  for (const Tensor& tensor : tensors) {
    std::set<std::vector<Index>> seen;
    std::vector<Index> held;
    Index largest = 0;
    std::vector<Index> start(extents.size());
    for (std::size_t carried = 0; carried < order.size();) {
      std::vector<Index> place;
      Index words = 1;
      for (const auto& axis : tensor) {
        Index span = 1;
        for (const std::size_t loop : axis) {
          place.push_back(start[loop]);
          span += std::min(tile[loop], extents[loop] - start[loop]) - 1;
        }
        words *= span;
      }
      largest = std::max(largest, words);
      if (place != held) traffic += !seen.insert(place).second && &tensor == &tensors.back() ? 2 * words : words;
      held = place;
      for (carried = 0;
           carried < order.size() && (start[order[carried]] += tile[order[carried]]) >= extents[order[carried]];)
        start[order[carried++]] = 0;
    }
    buffer += largest;
  }
  curve.offer(buffer, static_cast<double>(traffic), [] { return ""; });
}

std::vector<std::pair<Index, double>> figures_of(const model::TrafficCurve& curve) {
  std::vector<std::pair<Index, double>> figures;
  for (const model::CurvePoint& point : curve.points()) figures.emplace_back(point.buffer_words, point.traffic);
  return figures;
}

/// Over every tile and every order of the loops that have more than one turn.
std::vector<std::pair<Index, double>> simulated(const std::vector<Index>& extents, const std::vector<Tensor>& tensors) {
  model::TrafficCurve curve;
  std::vector<std::size_t> order;
  for (std::size_t loop = 0; loop < extents.size(); ++loop)
    if (extents[loop] > 1) order.push_back(loop);
  std::vector<Index> tile(extents.size(), 1);
  for (std::size_t carried = 0; carried < extents.size();) {
    do {
      simulate(extents, tensors, tile, order, curve);
    } while (std::next_permutation(order.begin(), order.end()));
    for (carried = 0; carried < extents.size() && ++tile[carried] > extents[carried];) tile[carried++] = 1;
  }
  return figures_of(curve);
}

} // namespace

TEST_CASE("a curve keeps only the mappings that none beats", "[model]") {
  model::TrafficCurve curve;
  for (const auto& [words, traffic] :
       std::vector{std::pair{8, 50}, {4, 90}, {16, 50}, {6, 70}, {5, 60}, {8, 40}, {4, 95}})
    curve.offer(words, traffic, [] { return ""; });
  CHECK(figures_of(curve) == std::vector<std::pair<Index, double>>{{4, 90}, {5, 60}, {8, 40}});
  CHECK(!curve.at(3));
}

TEST_CASE("the curves agree with a simulation of every tiling and loop order", "[model]") {
  for (const auto& [m, n, k] : std::vector{std::array<Index, 3>{7, 5, 6}, {2, 9, 4}, {1, 3, 8}})
    CHECK(figures_of(model::matmul_curve(m, n, k)) == simulated({m, n, k}, {{{0}, {2}}, {{2}, {1}}, {{0}, {1}}}));
  for (const model::ConvolutionProblem& p :
       std::vector{model::ConvolutionProblem{5, 1, 3, 1, 2, 3}, {4, 3, 2, 3}, {1, 5, 1, 2, 3, 2}})
    CHECK(figures_of(model::convolution_curve(p)) ==
          simulated({p.rows, p.cols, p.filter_rows, p.filter_cols, p.channels, p.filters},
                    {{{4}, {0, 2}, {1, 3}}, {{5}, {4}, {2}, {3}}, {{5}, {0}, {1}}}));
}

TEST_CASE("a curve stays over its bound, and ends at the compulsory traffic", "[model]") {
  const auto products = model::matmul_curve(1009, 700, 2000).points();
  for (const auto& point : products) REQUIRE(point.traffic >= model::matmul_bound(1009, 700, 2000, point.buffer_words));
  CHECK(products.back().traffic == 1009 * 700 + 1009 * 2000 + 700 * 2000);

  const model::ConvolutionProblem layer{28, 28, 3, 3, 32, 48};
  const auto layers = model::convolution_curve(layer).points();
  for (const auto& point : layers) REQUIRE(point.traffic >= model::convolution_bound(layer, point.buffer_words));
  CHECK(layers.back().traffic == 30 * 30 * 32 + 9 * 32 * 48 + 28 * 28 * 48);
}

TEST_CASE("fusing two products saves the trip of the one between, given room", "[model]") {
  const auto [fused, unfused] = model::chain_curves(64, 64, 8, 8);
  const auto traffic = [](const model::TrafficCurve& curve, Index words) {
    return curve.at(words).value_or(model::CurvePoint{}).traffic;
  };
  CHECK(traffic(fused, 1 << 20) == 4 * 64 * 8);
  CHECK(traffic(unfused, 1 << 20) == 4 * 64 * 8 + 2 * 64 * 64);
  // With three words each factor is loaded for each use, and E's sums come and go.
  CHECK(traffic(fused, 3) == 64 * 64 * 8 * 5 - 64 * 8);
  CHECK(traffic(unfused, 3) < traffic(fused, 3));
  // All of A and E, a column of B, a row of D and one element of AB.
  CHECK(fused.points().back().buffer_words == 2 * 64 * 8 + 2 * 8 + 1);
  for (const Index words : {3, 20, 100, 999})
    CHECK(traffic(unfused, words) ==
          traffic(model::matmul_curve(64, 64, 8), words) + traffic(model::matmul_curve(64, 8, 64), words));
}
