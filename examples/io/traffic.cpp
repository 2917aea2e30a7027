// The commands that count traffic without a DAG.

#include "io/plot.hpp"
#include "io/problem.hpp"
#include "support/table.hpp"

#include <cobble/model/bounds/curves.hpp>
#include <cobble/model/bounds/lower_bounds.hpp>

#include <functional>
#include <iostream>

namespace io {
namespace {

program::Record record_of(const char* kind, double words, const model::Claim& claim) {
  return {{"kind", kind},
          {"words", words},
          {"formula", claim.formula},
          {"assumes", claim.assumptions},
          {"source", claim.source}};
}

struct Curves {
  std::vector<std::pair<std::string, model::TrafficCurve>> named;
  std::function<double(Index)> bound; ///< None for a chain.
};

Curves curves_of(const Arguments& arguments) {
  const std::vector<Index>& sizes = arguments.sizes;
  if (arguments.problem == "chain") {
    if (sizes.size() != 4) refuse_usage("chain takes the sizes M N K P");
    const model::ChainCurves chain = model::chain_curves(sizes[0], sizes[1], sizes[2], sizes[3]);
    return {{{"unfused", chain.unfused}, {"fused", chain.fused}}, {}};
  }
  if (arguments.problem != "matmul" && arguments.problem != "convolution")
    refuse_usage("There are curves for matmul, convolution and chain, but not for '" + arguments.problem + "'");
  const Problem problem(arguments);
  return {{{"best tiling", problem.kind() == model::Problem::matmul ? model::matmul_curve(sizes[0], sizes[1], sizes[2])
                                                                    : model::convolution_curve(problem.convolution())}},
          [problem](Index fast_words) { return problem.bound(fast_words); }};
}

/// Each point's own, or else the powers of two among them and the last.
std::vector<Index> buffers_of(const model::TrafficCurve& curve, bool every_point) {
  const std::vector<model::CurvePoint> points = curve.points();
  std::vector<Index> buffers;
  for (std::size_t i = 0; every_point && i + 1 < points.size(); ++i) buffers.push_back(points[i].buffer_words);
  for (Index words = 1; !every_point && words < points.back().buffer_words; words *= 2)
    if (words >= points.front().buffer_words) buffers.push_back(words);
  buffers.push_back(points.back().buffer_words);
  return buffers;
}

void plot_curves(const Arguments& arguments, const Curves& curves) {
  std::vector<Series> lines;
  Series bound{"proven bound", {}, false};
  for (const auto& [name, curve] : curves.named) {
    lines.push_back({name, {}, true});
    for (const model::CurvePoint& point : curve.points())
      lines.back().points.emplace_back(static_cast<double>(point.buffer_words), point.traffic);
    if (!curves.bound) continue;
    for (const Index words : buffers_of(curve, true))
      bound.points.emplace_back(static_cast<double>(words), curves.bound(words));
  }
  if (curves.bound) lines.push_back(bound);
  std::string title = arguments.problem;
  for (const Index size : arguments.sizes) title += ' ' + std::to_string(size);
  std::cout << log_log_plot(title, "buffer, in words", "loads and stores, in words", lines);
}

} // namespace

void bound(const Arguments& arguments) {
  const Problem problem(arguments);
  const model::Device device = arguments.device.empty() ? model::Device{} : device_of(arguments);
  const Index fast_words = arguments.device.empty() ? arguments.fast_words : device.fast_bytes() / arguments.word_bytes;
  const Index block_words =
      std::max<Index>(std::min<Index>(device.transaction_bytes / arguments.word_bytes, fast_words / 2), 1);
  const double words = problem.bound(fast_words);
  std::vector<program::Record> rows{record_of("proven bound", words, model::bound_claim(problem.kind()))};
  const bool is_empty = std::count(arguments.sizes.begin(), arguments.sizes.end(), 0) > 0;
  if (const auto claim = model::growth_claim(problem.kind()); claim && !is_empty && fast_words > 1)
    rows.push_back(record_of("order of growth, not a bound", problem.growth(fast_words, block_words), *claim));

  program::Record facts{{"S", fast_words}, {"least_bytes", words * arguments.word_bytes}};
  if (problem.kind() == model::Problem::transpose) facts.emplace_back("B", block_words);
  if (arguments.json) return program::print_json(facts, "claims", rows);
  program::print_fields(facts);
  for (const program::Record& row : rows) {
    std::cout << '\n';
    program::print_fields(row);
  }
}

void curve(const Arguments& arguments) {
  const Curves curves = curves_of(arguments);
  if (arguments.plot) return plot_curves(arguments, curves);
  std::vector<program::Record> rows;
  for (const auto& [name, curve] : curves.named)
    for (const Index words : buffers_of(curve, arguments.every_point)) {
      const model::CurvePoint best = curve.at(words).value_or(model::CurvePoint{});
      rows.push_back({{"buffer", words}, {"traffic", best.traffic}, {"mapping", best.mapping}});
      if (curves.bound) {
        rows.back().insert(rows.back().begin() + 2, {"bound", curves.bound(words)});
      } else {
        rows.back().insert(rows.back().begin(), {"curve", name});
      }
    }
  program::print_rows(arguments.json, "points", rows);
}

} // namespace io
