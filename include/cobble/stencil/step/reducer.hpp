#pragma once

// Launches the tiles of one step, with or without a reduction of their terms. A step has `threads`, `teams_per_unit`,
// a `reducer`, and a call operator that takes a team, a tile's number and a collector for its terms.

#include <cobble/reduce.hpp>
#include <cobble/team/flat_loop.hpp>

namespace cobble::detail {

template <class V, class Op, class Term, class Out> struct StepReducer {
  using Value = V;
  Op op;
  Term term;
  Out* result;
};

/// In the place of a StepReducer, and of its collector. The compiler leaves nothing of it.
struct NoReducer {
  struct Value {};
  struct Op {
    KOKKOS_FORCEINLINE_FUNCTION static Value identity() { return {}; }
    KOKKOS_FORCEINLINE_FUNCTION Value operator()(Value /*a*/, Value /*b*/) const { return {}; }
  };

  template <class... Arguments> KOKKOS_FORCEINLINE_FUNCTION static Value term(const Arguments&... /*arguments*/) {
    return {};
  }
  KOKKOS_FORCEINLINE_FUNCTION static void add_term(Value /*term*/) {}
  template <class TermAt> static void add_terms(Index /*count*/, const TermAt& /*term_at*/) {}

  Op op;
};

template <class Reducer> inline constexpr bool reduces = !std::same_as<Reducer, NoReducer>;

template <class Exec, class Step> struct TilePerTeam {
  static constexpr int threads = Step::threads;
  static constexpr int teams_per_unit = Step::teams_per_unit;
  static constexpr bool starts_early = requires { requires reads_no_memory<decltype(Step::params.f)>; };

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    NoReducer collector;
    step(team, team.index(), collector);
  }

  Step step;
};

/// A team takes several tiles, so that few partial results are left.
template <class Exec, class Step> struct TileTraversal {
  static constexpr int threads = Step::threads;

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    COBBLE_KEEP_ROLLED
    for (Index tile = team.index(); tile < tiles; tile += team.count()) {
      step(Team<Exec>(team), tile, collector);
      team.barrier();
    }
  }

  Step step;
  Index tiles;
};

template <class Exec, class Step, class Reducer>
struct ReduceTiles
    : StartingLate<ReduceWhole<Exec, TileTraversal<Exec, Step>, Recipe<typename Reducer::Value, decltype(Reducer::op)>,
                               std::remove_pointer_t<decltype(Reducer::result)>>> {
  static constexpr int teams_per_unit = Step::teams_per_unit;
};

template <class Exec, class Step, class Reducer = decltype(Step::reducer)>
using StepKernel = std::conditional_t<reduces<Reducer>, ReduceTiles<Exec, Step, Reducer>, TilePerTeam<Exec, Step>>;

/// Reducer is a parameter, since nvcc 12.4 garbles a local alias of it.
template <class Exec, class Step, class Reducer = decltype(Step::reducer)>
void run_tiles(const Call& call, const Exec& exec, const Choice& choice, Index tiles, Index scratch, const Step& step) {
  using Kernel = StepKernel<Exec, Step>;
  if constexpr (reduces<Reducer>) {
    scratch = larger(scratch, Kernel::scratch);
    const Index teams = smaller(tiles, 16 * resident_teams<Kernel>(exec, {.scratch = scratch}));
    const Workspace<typename Reducer::Value, Exec> partials(exec, teams);
    run(call, exec, choice, {.teams = teams, .scratch = scratch},
        Kernel{{{{step, tiles},
                 {step.reducer.op},
                 partials.data(),
                 partials.template zeroed<Index>(),
                 step.reducer.result}}});
  } else {
    run(call, exec, choice, {.teams = tiles, .scratch = scratch}, Kernel{step});
  }
}

/// A functor that reads many cells, or at offsets that the compiler does not know, can make a kernel spill so much that
/// another is the faster.
template <class Kernel, class Exec> bool keeps_to_registers(const Exec& exec, Index harmless_bytes = 64) {
  return spilled_bytes<Kernel>(exec) <= harmless_bytes;
}

template <class Out> struct StoreValue {
  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *target = value; }
  Out value;
  Out* target;
};

/// The result where no cell is updated.
template <class Exec> void reduce_nothing(const Exec& /*exec*/, NoReducer /*reducer*/) {}
template <class Exec, class Value, class Op, class Term, class Out>
void reduce_nothing(const Exec& exec, const StepReducer<Value, Op, Term, Out>& reducer) {
  launch(exec, "cobble::stencil::identity", {},
         FlatLoop<Exec, StoreValue<Out>>{1, {convert<Out>(identity_of<Value>(reducer.op)), reducer.result}});
}

} // namespace cobble::detail
