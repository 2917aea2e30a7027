#pragma once

// How the kernel for unaligned operands cuts a product among teams, and a team's tile among its lane groups.

#include <cobble/gemm/split_k.hpp>
#include <cobble/gemm/staged_share.hpp>

#include <bit>
#include <limits>
#include <optional>

namespace cobble::detail {

template <class Exec, class T> struct UnalignedPlan {
  using Factor = T;
  static constexpr int groups = 4;
  static constexpr int threads = groups * Traits<Exec>::lanes;
  static constexpr int side = 32;             ///< Of a lane group's block.
  static constexpr int step = 32 / sizeof(T); ///< A multiple of any matrix core's depth.
  static constexpr int stages = 3;
  static constexpr int joined_cells = 4; ///< That a thread adds up at once, if k is split.

  /// A, or the transpose of B.
  struct Operand {
    Operand(const Matrices<const T>& of, Index batches, int tile_rows, int depth)
        : rows(static_cast<int>(smaller<Index>(tile_rows, of.rows()))), last_top(of.rows() - rows), step(of.step),
          strides{of.first.stride[0], of.first.stride[1]}, slice_step(depth * strides[1]),
          stage(stage_of<Exec>(of, batches, 1, rows, depth)), spacing(stage.spacing_for(threads)),
          has_words(strides[1] == 1 && (strides[0] | step | of.cols()) * bytes_of<T> % 4 == 0 &&
                    reinterpret_cast<std::uintptr_t>(of.first.data) % 4 == 0) {}

    int rows;       ///< In a stage.
    Index last_top; ///< Of a whole tile.
    Index step;
    Index strides[2];
    Index slice_step;
    StagedBox<Exec, const T> stage;
    typename StagedBox<Exec, const T>::Spacing spacing;
    bool has_words; ///< Whether neighbours along k make aligned words.
  };

  template <class Params>
  UnalignedPlan(const Params& params, int blocks_down, int blocks_across)
      : down(blocks_down), across(blocks_across), depth(depth_for(params)),
        a(params.a, params.batches, down * side, depth), b(flipped(params.b), params.batches, across * side, depth),
        held_slices(static_cast<int>(std::min<Index>(ceil_div(params.k(), depth), stages))) {}

  [[nodiscard]] bool fits() const {
    const Index room = most_scratch<Exec> / stages - last_team_bytes;
    return a.stage.fits(room) && b.stage.fits(room - bytes_of<T> * start_of_b) && a.spacing.round > 0 &&
           b.spacing.round > 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION int blocks() const { return down * across; }
  [[nodiscard]] model::GemmTile tile() const { return {down * side, across * side, depth}; }

  int down;
  int across;
  int ways = groups / blocks();
  int depth; ///< Of a slice.
  Operand a;
  Operand b;
  int held_slices;
  int start_of_b = a.stage.size();
  int slice_size = start_of_b + b.stage.size();
  Splits splits = {};

private:
  template <class Params> [[nodiscard]] int depth_for(const Params& params) const {
    constexpr Index slice_bytes = most_scratch<Exec> >= 96 << 10 ? 16 << 10 : 8 << 10;
    const Index rows = std::min<Index>(params.m(), down * side) + std::min<Index>(params.n(), across * side);
    const Index round = ways * step;
    const Index deepest = clamped<Index>(slice_bytes / bytes_of<T> / rows / round, 1, 8) * round;
    return static_cast<int>(std::min(round_up(even_part(params.k(), deepest), round), params.k()));
  }
};

/// The instructions that a lane group spends on one slice, as fitted on Hopper. They bound the kernel, not memory.
template <class Plan> double instructions_of_slice(const Plan& plan) {
  constexpr int atom = 16;
  const auto loads_of = [](const typename Plan::Operand& operand) {
    return ceil_div(std::min(operand.rows, Plan::side), atom) * (operand.has_words ? 4 : Plan::step / 2);
  };
  const Index steps = ceil_div(plan.depth, plan.ways * Plan::step);
  // Where k is not the fastest axis, each of its values costs memory a request of its own.
  const auto runs_of = [&](const typename Plan::Operand& operand) {
    return operand.strides[1] != 1 && operand.rows > atom ? plan.depth : 0;
  };
  return 160 + 2 * (runs_of(plan.a) + runs_of(plan.b)) + 0.4 * (plan.a.stage.packs() + plan.b.stage.packs()) +
         real(steps) * (21 + 4.5 * real(loads_of(plan.a) + loads_of(plan.b)));
}

/// Gives the plan the splits with which it should end soonest, and returns the cycles until then.
template <class Plan, class Params> double split_unaligned_gemm(const Params& params, Index units, Plan& plan) {
  constexpr double cycles_to_start = 3700;
  constexpr double cycles_for_a_launch = 9000;
  constexpr double cycles_for_a_wait = 1500;
  constexpr double latency_in_teams = 1.75; // What a unit's teams cannot hide from each other.
  const Index elements = Index{plan.a.rows} * plan.b.rows;
  const Index tiles = params.batches * ceil_div(params.m(), plan.a.rows) * ceil_div(params.n(), plan.b.rows);
  const Index slices = ceil_div(params.k(), plan.depth);
  const Index accurate = splits_for_accuracy(params, Index{plan.ways} * 8192);
  const double of_slice = instructions_of_slice(plan);
  double least = std::numeric_limits<double>::infinity();
  for (const Index wanted :
       {Index{1}, std::min<Index>(units / tiles, 16), std::min<Index>(4 * units / tiles, 16), 4 * units / tiles}) {
    const Index own_slices = ceil_div(slices, std::max(wanted, accurate));
    const Index splits = ceil_div(slices, own_slices);
    const auto waits = waits_of_last_team(tiles, elements, splits, Plan::threads * Plan::joined_cells);
    const double by_last_team = waits ? real(*waits + 1) * cycles_for_a_wait : cycles_for_a_launch;
    const double of_team = 1000 + real(own_slices) * of_slice + real(elements) / 13;
    const double cycles = cycles_to_start + of_team * (latency_in_teams + real(ceil_div(tiles * splits, units))) +
                          (splits > 1 ? std::min(by_last_team, cycles_for_a_launch) : 0);
    if (cycles >= least) continue;
    least = cycles;
    plan.splits = {splits, by_last_team < cycles_for_a_launch};
  }
  return least;
}

/// The better of the widest tile and a single block. Nothing if neither suits the operands' strides, or should end
/// within `most_cycles`.
template <class Exec, class Params, class Plan = UnalignedPlan<Exec, typename Params::Factor>>
std::optional<Plan> plan_unaligned_gemm(const Exec& exec, const Params& params, double most_cycles) {
  const auto blocks = [](Index extent, int most) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(smaller<Index>(ceil_div(extent, Plan::side), most))));
  };
  if (params.k() == 0) return std::nullopt;
  const int down = blocks(params.m(), Plan::groups / blocks(params.n(), 2));
  std::optional<Plan> best;
  for (Plan plan : {Plan(params, down, blocks(params.n(), Plan::groups / down)), Plan(params, 1, 1)}) {
    if (!plan.fits()) continue;
    const double cycles = split_unaligned_gemm(params, Traits<Exec>::device(exec).units, plan);
    if (cycles >= most_cycles) continue;
    most_cycles = cycles;
    best = plan;
  }
  return best;
}

} // namespace cobble::detail
