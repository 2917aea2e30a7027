#pragma once

// The reduction of a whole view, in one launch.

#include <cobble/reduce/thread_reducer.hpp>
#include <cobble/reduce/traverse.hpp>
#include <cobble/team/reduce.hpp>
#include <cobble/view/checks.hpp>

namespace cobble::detail {

/// The result is `finish` of all `map(x, y)`, reduced by `op` in the type Value.
template <class V, class Op, class Map = AsItIs, class Finish = AsItIs> struct Recipe {
  using Value = V;
  Op op;
  Map map = {};
  Finish finish = {};
};

/// The recipe for terms of type T.
template <class T, class Op, class Map = AsItIs>
Recipe<CheckedValue<Op, T>, Op, Map> recipe_for(const Op& op, const Map& map = {}) {
  return {op, map};
}

template <class Value> inline constexpr Index whole_scratch = larger(team_reduce_bytes<Value>, last_team_bytes);

/// Each team leaves a partial result, and the last to finish reduces those in the teams' order.
template <class Exec, class Traversal, class Recipe, class Out> struct ReduceWhole {
  using Value = typename Recipe::Value;
  static constexpr int threads = Traversal::threads;
  static constexpr int teams_per_unit = wanted_teams_per_unit<Traversal>;
  static constexpr bool starts_early = reads_no_memory<Recipe>;
  static constexpr Index scratch = whole_scratch<Value> + traversal_scratch<Traversal>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    ThreadReducer<Value, decltype(recipe.op), decltype(recipe.map)> mine(recipe.op, recipe.map);
    traversal(team, mine);
    Value total = team_reduce(team, mine.total(), recipe.op);
    if (team.count() > 1) {
      if (team.rank() == 0) partials[team.index()] = total;
      if (!is_last_team(team, ticket)) return;
      Accumulator<Value, decltype(recipe.op)> all(recipe.op);
      for (Index i = team.rank(); i < team.count(); i += threads) all.add(recipe.op, partials[i]);
      total = team_reduce(team, all.total(recipe.op), recipe.op);
    }
    if (team.rank() == 0) *result = convert<Out>(recipe.finish(total));
  }

  Traversal traversal;
  Recipe recipe;
  Value* partials;
  Index* ticket;
  Out* result;
};

/// One wave of teams, unless the view is large enough for many, which end more evenly: 1.5% faster on an H200.
template <class Exec> Index teams_for_tiles(Index tiles, Index resident) {
  const Index waves = smaller<Index>(tiles / (15 * resident), 32);
  return clamped<Index>(tiles, 1, GpuSpace<Exec> && waves >= 8 ? waves * resident : resident);
}

template <class Exec, class Source, class Recipe, class Out>
void reduce_whole(const Call& call, const Exec& exec, const Source& source, const Axes& axes, const Recipe& recipe,
                  Out* result) {
  using Value = typename Recipe::Value;
  static_assert(ConvertsTo<std::remove_cvref_t<decltype(recipe.finish(std::declval<Value>()))>, Out>,
                "cobble: the reduction's result cannot be converted to the output view's element type");
  constexpr KernelNames names{"cobble::reduce::host", "cobble::reduce::portable", "cobble::reduce::strided",
                              "cobble::reduce::cuda"};
  traverse(call, exec, source, axes, names, whole_scratch<Value>,
           [&]<class Traversal>(const Traversal& traversal, const char* name, const char* reason) {
             using Kernel = ReduceWhole<Exec, Traversal, Recipe, Out>;
             const Index teams =
                 teams_for_tiles<Exec>(traversal.tiles(), resident_teams<Kernel>(exec, {.scratch = Kernel::scratch}));
             Index scratch = Kernel::scratch;
             if constexpr (requires { traversal.planned_scratch(); }) scratch += traversal.planned_scratch();
             const Workspace<Value, Exec> partials(exec, teams);
             const double bound = static_cast<double>(axes.size()) * Source::bytes + bytes_in<Out>(1);
             run(call, exec,
                 {name, reason, {Traversal::tile}, bound + (teams > 1 ? 2 * bytes_in<Value>(teams) : 0), bound},
                 {.teams = teams, .scratch = scratch},
                 Kernel{traversal, recipe, partials.data(), partials.template zeroed<Index>(), result});
           });
}

template <class Exec, View X, class Recipe, class Out>
void reduce_one_view(const Call& call, const Exec& exec, const X& x, const Recipe& recipe, Out* result) {
  check_input<Exec>(call.name, x);
  const auto input = as_input(x);
  reduce_whole(call, exec, Operands<Elements<Element<X>>>{{input.data}, {}}, paired_axes(input, input), recipe, result);
}

template <class Exec, View X, View Y, class Recipe, class Out>
void reduce_two_views(const Call& call, const Exec& exec, const X& x, const Y& y, const Recipe& recipe, Out* result) {
  static_assert(rank_of<X> == rank_of<Y>, "cobble: views that are paired by index must have the same rank");
  check_input<Exec>(call.name, x);
  check_input<Exec>(call.name, y);
  check_extents(call.name, y, as_input(x), x);
  reduce_whole(call, exec, Operands<Elements<Element<X>>, Elements<Element<Y>>>{{data_of(x)}, {data_of(y)}},
               paired_axes(as_input(x), as_input(y)), recipe, result);
}

/// The element of a rank-0 output, once it has been checked.
template <class Exec, View Out, View... Ins>
auto* checked_result(const Call& call, const Out& result, const Ins&... inputs) {
  static_assert(rank_of<Out> == 0, "cobble: the result of a whole-view reduction must be a view of rank 0");
  check_output<Exec>(call.name, result, inputs...);
  return data_of(result);
}

} // namespace cobble::detail
