#pragma once

// Whether a motif is more or less common than the degrees alone would make it.

#include <cobble/graph/count.hpp>
#include <cobble/graph/storage/rewire.hpp>

namespace cobble::graph {

/// Fields keep this order.
struct SignificanceOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  bool arcs = false;           ///< The motifs are those of `count_directed_motifs`.
  std::uint64_t seed = 1;      ///< The same one gives the same random graphs.
  Progress progress = {};      ///< Told how much is done.
  Report* report = nullptr;    ///< If given, it gets what was done.
};

/// A motif's count beside those in random graphs with the same degrees.
struct MotifScore {
  Pattern pattern;      ///< The motif.
  Count count;          ///< In the graph itself.
  double mean = 0;      ///< Over the random graphs.
  double deviation = 0; ///< Their sample standard deviation.
  double z = 0;         ///< The count less the mean, in deviations. NaN if the deviation is 0.
};

/// The motifs of `size` vertices, each beside its counts in so many `rewired` graphs, at least 2. It waits.
template <ExecutionSpace Exec, class Space>
std::vector<MotifScore> motif_significance(const Exec& exec, const Graph<Space>& graph, int size, int random_graphs,
                                           const SignificanceOptions& options = {}) {
  using namespace detail;
  const Mining call("graph::motif_significance", options);
  if (random_graphs < 2) fail(call.name, "a deviation needs at least 2 random graphs, not ", random_graphs);
  const auto motifs_of = [&](const auto& each, int number) {
    const Mining part = call.part(number, Index{random_graphs} + 1);
    return options.arcs ? count_all_digraphs(part, exec, each, size) : count_all_motifs(part, exec, each, size);
  };
  std::vector<MotifScore> scores;
  for (const Motif& motif : motifs_of(graph, 0)) scores.push_back({motif.pattern, motif.count});
  // Welford's method, with the sum of squares in `deviation`.
  for (int done = 0; done < random_graphs; ++done) {
    const auto random = rewired(exec, graph, scrambled(options.seed) + static_cast<std::uint64_t>(done));
    auto score = scores.begin();
    for (const Motif& motif : motifs_of(random, done + 1)) {
      const double step = static_cast<double>(motif.count) - score->mean;
      score->mean += step / (done + 1);
      score->deviation += step * (static_cast<double>(motif.count) - score->mean);
      ++score;
    }
  }
  for (MotifScore& score : scores) {
    score.deviation = std::sqrt(score.deviation / (random_graphs - 1));
    score.z = score.deviation > 0 ? (static_cast<double>(score.count) - score.mean) / score.deviation
                                  : std::numeric_limits<double>::quiet_NaN();
  }
  return scores;
}

} // namespace cobble::graph
