#pragma once

// Evaluates a folding on the device, in one pass over the edges for each fold.

#include <cobble/graph/formula/fold.hpp>
#include <cobble/graph/kernels/tasks.hpp>
#include <cobble/graph/storage/degree_ordered.hpp>

namespace cobble::graph::detail {

/// The triangles and squares on each entry's edge. Null where no fold needs them.
struct EdgeWeights {
  const std::uint64_t* triangles = nullptr;
  const std::uint64_t* squares = nullptr;
};

/// A thread takes a short stretch of entries, so that a hub is shared, and adds to a row's sum as it leaves the row.
struct FoldStretch {
  static constexpr Index stretch = 16;

  KOKKOS_FUNCTION void operator()(Index number) const {
    Index entry = number * stretch;
    const Index end = smaller(entry + stretch, rows.entries);
    for (Vertex row = rows.row(entry); entry < end; ++row) {
      Tally sum;
      for (const Index stop = smaller(end, rows.offsets[row + 1]); entry < stop; ++entry) {
        Tally term = leaves != nullptr ? leaves[rows.columns[entry]] : Tally{1};
        for (int i = 0; i < fold.triangles; ++i) term = term * Tally{weights.triangles[entry]};
        for (int i = 0; i < fold.squares; ++i) term = term * Tally{weights.squares[entry]};
        sum += term;
      }
      sums[row].add_atomically(sum);
    }
  }

  DegreeOrderedRows rows;
  Fold fold;
  EdgeWeights weights;
  const Tally* leaves; ///< Null if each has weight 1.
  Tally* sums;
};

template <class Exec> struct AddWeights {
  static constexpr int threads = team_threads<Exec, 256>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    Tally mine;
    for (Index v = team.index() * threads + team.rank(); v < count; v += team.count() * threads) mine += weights[v];
    mine = lane_reduce(team, mine, AddTallies{});
    if (team.lane() == 0) total->add_atomically(mine);
  }

  const Tally* weights;
  Index count;
  Tally* total;
};

template <class Exec>
COBBLE_HOLDS_LAMBDA Tally evaluate(const Call& call, const Exec& exec, const DegreeOrderedRows& rows,
                                   const Folding& folding, EdgeWeights edges) {
  const Index vertices = rows.vertices;
  const auto folds = static_cast<Index>(folding.folds.size());
  const Workspace<Tally, Exec> memory(exec, folds * vertices + 1);
  Traits<Exec>::Runtime::zero(exec, memory.data(), static_cast<std::size_t>(folds * vertices + 1) * sizeof(Tally));
  PerVertex<Tally*> weights;
  Tally* sums = memory.data();
  for (const Fold& fold : folding.folds) {
    for_each_item(exec, "cobble::graph::fold", ceil_div(rows.entries, FoldStretch::stretch),
                  FoldStretch{rows, fold, edges, weights[fold.leaf], sums});
    if (const Tally* const earlier = std::exchange(weights[fold.parent], sums))
      for_each_item(
          exec, "cobble::graph::multiply_weights", vertices,
          KOKKOS_LAMBDA(Index v) { sums[v] = sums[v] * earlier[v]; });
    sums += vertices;
  }
  run(call, exec,
      mining_choice("cobble::graph::fold::total", "the pattern folds into sums over edges", rows, FoldStretch::stretch),
      {.teams = smaller<Index>(ceil_div(vertices, 4096), 1024)},
      AddWeights<Exec>{weights[folding.folds.back().parent], vertices, sums});
  return value_at(exec, sums);
}

/// Gives both entries of each edge the sum of their shares.
template <class Exec>
COBBLE_HOLDS_LAMBDA void join_shares(const Exec& exec, const DegreeOrderedRows& rows, std::uint64_t* shares) {
  for_each_item(
      exec, "cobble::graph::join_shares", rows.entries, KOKKOS_LAMBDA(Index entry) {
        if (const Index mirror = rows.mirror(entry); entry < mirror)
          shares[entry] = shares[mirror] = shares[entry] + shares[mirror];
      });
}

} // namespace cobble::graph::detail
