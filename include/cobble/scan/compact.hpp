#pragma once

// Stream compaction in one pass: a scan of how many elements are kept tells each where to go.

#include <cobble/scan/tiles.hpp>

namespace cobble::detail {

/// Keeps the elements for which `keep(element)`.
template <class Keep> struct IfKept {
  template <class T> KOKKOS_FORCEINLINE_FUNCTION bool operator()(const T& element) const {
    return static_cast<bool>(keep(element));
  }

  Keep keep;
};

/// Keeps the first of each run of equal elements.
struct IfFirstOfRun {};

/// Waits for a tile of `x` from `first` on, and flags the items that the rule keeps.
template <class Team, class Tile, class T, class Rule>
KOKKOS_FORCEINLINE_FUNCTION ItemFlags<Tile::items>
await_flags(const Team& team, const Tile& tile, [[maybe_unused]] const Vector<const T>& x, [[maybe_unused]] Index first,
            [[maybe_unused]] const Rule& rule) {
  ItemFlags<Tile::items> flags;
  if constexpr (std::same_as<Rule, IfFirstOfRun>) {
    const Index own_first = first + tile.first();
    const bool has_earlier = own_first > 0 && tile.count() > 0;
    T earlier = has_earlier && team.lane() == 0 ? x[own_first - 1] : T{};
    tile.await_loads(team);
    if (has_earlier && team.lane() > 0) earlier = tile[-1];
    tile.for_each([&](int i) {
      const T item = tile[i];
      flags.set(i, (i == 0 && !has_earlier) || !(earlier == item));
      earlier = item;
    });
  } else {
    tile.await_loads(team);
    tile.for_each([&](int i) { flags.set(i, rule(tile[i])); });
  }
  return flags;
}

template <class T, class Rule, class Out, class C> struct CompactParams {
  using Element = T;
  using Output = Out;
  using Count = C;

  Index size;
  Vector<const T> x;
  Rule rule;
  Vector<Out> out;
  Count* count;
};

/// A thread's items must fit its registers too.
template <class Exec, class T> using CompactShape = ScanShape<Exec, 5, T>;

template <class Exec, class Params> struct CompactTiles {
  using T = typename Params::Element;
  using Carry = Index;
  using Shape = CompactShape<Exec, T>;
  static constexpr int threads = Shape::threads;
  static constexpr int teams_per_unit = 4;
  static constexpr Index scratch = Shape::bytes + TilePrefixes<Carry>::bytes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index number = prefixes.take_tile(team);
    const Index first = number * Shape::size;
    const typename Shape::template Tile<T> tile(team, count_in_tile<Shape>(params.size, first));
    tile.start_loading(team, params.x, first);
    prefetch<Shape::size>(team, params.x, first + prefetch_distance / bytes_of<T>);
    const auto is_kept = await_flags(team, tile, params.x, first, params.rule);
    const Scanned<int> kept = team_scan(team, is_kept.count(), Sum{});
    const Index before = prefixes.before(team, number, Index{kept.total}, Sum{});
    if (number + 1 == team.count() && team.rank() == 0)
      *params.count = convert<typename Params::Count>(before + kept.total);
    tile.store_if(team, is_kept, kept.exclusive, OutputFrom{params.out, before});
  }

  Params params;
  TilePrefixes<Carry> prefixes;
};

template <class K, class T, class V, class Op, class OutKey, class Out, class C> struct RunParams {
  using Count = C;
  using Key = K;
  using Element = T;
  using Value = V;
  using Operator = Op;
  using Output = Out;

  Index size;
  Vector<const K> keys;
  Vector<const T> values;
  Op op;
  Vector<OutKey> out_keys;
  Vector<Out> out_values;
  Count* count;
};

/// The head of each run of keys writes its key, and the reduction of the run before it.
template <class Exec, class Params> struct ReduceRuns {
  using Key = typename Params::Key;
  using T = typename Params::Element;
  using Value = typename Params::Value;
  using Out = typename Params::Output;
  using Carry = SinceHead<Value, Index>;
  using Local = SinceHead<Value, int>;
  using Shape = ShapeWithResults<Exec, 4, Out, T, Key>;
  static constexpr int threads = Shape::threads;
  static constexpr int teams_per_unit = 4;
  static constexpr Index scratch = Shape::bytes + TilePrefixes<Carry>::bytes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index number = prefixes.take_tile(team);
    const Index first = number * Shape::size;
    const int count = count_in_tile<Shape>(params.size, first);
    const typename Shape::template Tile<Key> keys(team, count);
    const typename Shape::template Tile<T> values(team, count);
    const auto results = tile_for_results<Out>(team, values, count);
    keys.start_loading(team, params.keys, first);
    values.start_loading(team, params.values, first);
    const Index later = first + prefetch_distance / (bytes_of<Key> + bytes_of<T>);
    prefetch<Shape::size>(team, params.keys, later);
    prefetch<Shape::size>(team, params.values, later);

    const auto& op = params.op;
    const auto is_head = await_flags(team, keys, params.keys, first, IfFirstOfRun{});
    Value run = identity_of<Value>(op);
    values.for_each([&](int i) {
      const auto value = convert<Value>(values[i]);
      if (is_head[i]) results[i] = convert<Out>(run);
      run = is_head[i] ? value : op(run, value);
    });
    const Scanned<Local> local =
        team_scan(team, Local{run, is_head.count()}, Restarting<Value, int, typename Params::Operator>{op});
    const Restarting<Value, Index, typename Params::Operator> join{op};
    const Carry total{local.total.value, local.total.heads};
    const Carry before = prefixes.before(team, number, total, join);
    if (number + 1 == team.count() && team.rank() == 0) {
      const Carry all = join(before, total);
      if (all.heads > 0 && all.heads <= params.out_values.size())
        params.out_values[all.heads - 1] = convert<Out>(all.value);
      *params.count = convert<typename Params::Count>(all.heads);
    }

    // The run that this thread's first head ends may have begun earlier. Its elements here are still in place.
    if (is_head.count() > 0) {
      run = identity_of<Value>(op);
      int i = 0;
      COBBLE_KEEP_ROLLED
      for (; !is_head[i]; ++i) run = op(run, convert<Value>(values[i]));
      results[i] = convert<Out>(op(join(before, {local.exclusive.value, local.exclusive.heads}).value, run));
    }
    keys.store_if(team, is_head, local.exclusive.heads, OutputFrom{params.out_keys, before.heads});
    results.store_if(team, is_head, local.exclusive.heads, OutputFrom{params.out_values, before.heads - 1});
  }

  Params params;
  TilePrefixes<Carry> prefixes;
};

} // namespace cobble::detail
