#pragma once

// Traffic curves, as in Orojenesis (ISCA 2024). A buffer holds one tile of each tensor, and a tile moves whenever the
// loops over tiles come to another. A sum is stored each time that it leaves, and loaded each time that it returns.

#include <cobble/model/bounds/curve.hpp>
#include <cobble/model/bounds/tilings.hpp>

namespace cobble::detail {

/// A tensor under one tiling.
struct TiledTensor {
  const char* name;
  Index tile_words;
  double words;  ///< Of all its tiles, with their halos.
  double visits; ///< The trips of the loops that do not index it.
};

/// Each loop indexes all tensors but one. So the best order has one tensor's other loops innermost, where its tile
/// stays, and the other tensors' tiles come again on every visit.
template <class Describe>
void offer_orders(model::TrafficCurve& curve, const TiledTensor& x, const TiledTensor& y, const TiledTensor& sums,
                  Describe tile) {
  const double moving[] = {x.words * x.visits, y.words * y.visits, sums.words * (2 * sums.visits - 1)};
  const auto offer = [&](const TiledTensor& staying, double others) {
    curve.offer(x.tile_words + y.tile_words + sums.tile_words, staying.words + others,
                [&] { return join(tile(), "; ", staying.name, " stays"); });
  };
  offer(sums, moving[0] + moving[1]);
  offer(x, moving[1] + moving[2]);
  offer(y, moving[0] + moving[2]);
}

/// Offers each choice of keeping A, B, D and E, for a tile of AB that is finished and used up before the next.
inline void offer_fused(model::TrafficCurve& curve, const std::array<Index, 4>& extents, Tiled m, Tiled n,
                        bool m_outer) {
  const Index k = extents[2];
  const Index p = extents[3];
  // A matrix that the outer loop indexes is kept a strip at a time, and the others whole.
  const Index rows = m_outer ? m.size : extents[0];
  const Index cols = m_outer ? extents[1] : n.size;
  const double words[] = {real(extents[0] * k), real(extents[1] * k), real(extents[1] * p), real(extents[0] * p)};
  const Index kept[] = {rows * k, cols * k, cols * p, rows * p};
  const Index streamed[] = {m.size, n.size, n.size, m.size};
  const double visits[] = {n.trips, m.trips, m.trips, 2 * n.trips - 1};
  for (unsigned keeps = 0; keeps < 16; ++keeps) {
    Index buffer = m.size * n.size;
    Index streams[2] = {}; // The two products take turns in the same room.
    double traffic = 0;
    std::string names;
    for (unsigned i = 0; i < 4; ++i) {
      const bool is_kept = (keeps >> i & 1) != 0;
      (is_kept ? buffer : streams[i / 2]) += is_kept ? kept[i] : streamed[i];
      traffic += words[i] * (is_kept ? 1 : visits[i]);
      if (is_kept) names += {' ', "ABDE"[i]};
    }
    curve.offer(buffer + std::max(streams[0], streams[1]), traffic, [&] {
      return join("AB in tiles of ", m.size, " x ", n.size, m_outer ? ", by rows" : ", by columns",
                  names.empty() ? "" : "; keeps", names);
    });
  }
}

} // namespace cobble::detail

namespace cobble::model {

/// For the product of an m x k and a k x n matrix.
inline TrafficCurve matmul_curve(Index m, Index n, Index k) {
  using namespace detail;
  checked_volume("model::matmul_curve", {m, n, k});
  TrafficCurve curve;
  for_each_tiling(std::array{m, n, k}, [&](const std::array<Tiled, 3>& tiling) {
    const Tiled rows = tiling[0];
    const Tiled cols = tiling[1];
    const Tiled depth = tiling[2];
    offer_orders(curve, {"A", rows.size * depth.size, real(m * k), cols.trips},
                 {"B", depth.size * cols.size, real(k * n), rows.trips},
                 {"C", rows.size * cols.size, real(m * n), depth.trips},
                 [&] { return join("m ", rows.size, ", n ", cols.size, ", k ", depth.size); });
  });
  return curve;
}

/// Each tile of the input comes with its whole halo.
inline TrafficCurve convolution_curve(const ConvolutionProblem& p) {
  using namespace detail;
  const ConvolutionSizes sizes("model::convolution_curve", p);
  TrafficCurve curve;
  const std::array extents{p.rows, p.cols, p.filter_rows, p.filter_cols, p.channels, p.filters};
  for_each_tiling(extents, [&](const std::array<Tiled, 6>& t) {
    TiledTensor input{"the input", t[4].size, real(p.channels), t[5].trips};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const Tiled cells = t[axis];
      const Tiled taps = t[axis + 2];
      input.tile_words *= cells.size + taps.size - 1;
      input.words *= (real(extents[axis]) - cells.trips) * taps.trips + real(extents[axis + 2]) * cells.trips;
    }
    offer_orders(
        curve, input,
        {"the filter", t[2].size * t[3].size * t[4].size * t[5].size, real(sizes.weights), t[0].trips * t[1].trips},
        {"the output", t[0].size * t[1].size * t[5].size, real(sizes.outputs), t[2].trips * t[3].trips * t[4].trips},
        [&] {
          return join(t[0].size, " x ", t[1].size, " cells, ", t[2].size, " x ", t[3].size, " taps, channels ",
                      t[4].size, ", filters ", t[5].size);
        });
  });
  return curve;
}

/// The curves of two products in a row.
struct ChainCurves {
  TrafficCurve fused;   ///< AB never leaves the buffer.
  TrafficCurve unfused; ///< Each product has the whole buffer in turn.
};

/// For E (m x p) = (A B) D, where A is m x k, B is k x n and D is n x p.
inline ChainCurves chain_curves(Index m, Index n, Index k, Index p) {
  using namespace detail;
  for (const Index other : {k, p}) checked_volume("model::chain_curves", {m, n, other});
  ChainCurves curves;
  for_each_tiling(std::array{m, n}, [&](const std::array<Tiled, 2>& tiling) {
    for (const bool m_outer : {true, false}) offer_fused(curves.fused, {m, n, k, p}, tiling[0], tiling[1], m_outer);
  });

  const TrafficCurve products[] = {matmul_curve(m, n, k), matmul_curve(m, p, n)};
  for (const TrafficCurve& product : products)
    for (const CurvePoint& point : product.points()) {
      const auto first = products[0].at(point.buffer_words);
      const auto second = products[1].at(point.buffer_words);
      if (!first || !second) continue;
      curves.unfused.offer(point.buffer_words, first->traffic + second->traffic,
                           [&] { return join(first->mapping, ", then ", second->mapping); });
    }
  return curves;
}

} // namespace cobble::model
