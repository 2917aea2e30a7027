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

/// Loads a tile of `x` from `first` on, and flags the items that the rule keeps. Returns how many of this thread's.
template <class Team, class Tile, class T, class Rule>
KOKKOS_FORCEINLINE_FUNCTION int load_and_flag(const Team& team, const Tile& tile, const Vector<const T>& x, Index first,
                                              [[maybe_unused]] const Rule& rule, Pack<T, Tile::items>& items,
                                              Pack<bool, Tile::items>& flags) {
  tile.load(team, items, [&](Index i) { return x[first + i]; });
  int count = 0;
  tile.for_each([&](int i) {
    if constexpr (std::same_as<Rule, IfFirstOfRun>) {
      const Index own_first = first + tile.first();
      flags[i] = i > 0 ? !(items[i - 1] == items[i]) : own_first == 0 || !(x[own_first - 1] == items[0]);
    } else {
      flags[i] = rule(items[i]);
    }
    count += flags[i] ? 1 : 0;
  });
  return count;
}

/// Drops what is past the end.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION void put_within(const Vector<To>& out, Index position, const From& value) {
  if (static_cast<std::uint64_t>(position) < static_cast<std::uint64_t>(out.extent[0]))
    out[position] = convert<To>(value);
}

template <class T, class Rule, class Out, class C, bool Partitions = false> struct CompactParams {
  using Element = T;
  using Count = C;
  static constexpr bool partitions = Partitions;

  KOKKOS_FORCEINLINE_FUNCTION bool assume_dense() { return detail::assume_dense(x, out); }

  Index size;
  Vector<const T> x;
  Rule rule;
  Vector<Out> out;
  Count* count;
  const Index* rest = nullptr; ///< Where a partition puts the other elements.
};

template <class Exec, class P> struct CompactWork {
  using Params = P;
  using T = typename Params::Element;
  using Carry = Index;
  using Tile = ScanTile<Exec, T>;
  static constexpr Index scratch = scan_scratch<Tile, Carry, int>;

  KOKKOS_FORCEINLINE_FUNCTION static void process(const Team<Exec>& team, const Params& params,
                                                  const TilePrefixes<Carry>& prefixes, Index number, int count) {
    const Index first = number * Tile::size;
    const Tile tile(team, count);
    Pack<T, Tile::items> items;
    Pack<bool, Tile::items> is_kept;
    const Scanned<int> kept =
        team_scan(team, load_and_flag(team, tile, params.x, first, params.rule, items, is_kept), Sum{});
    const Index before = prefixes.before(team, number, Index{kept.total}, Sum{});

    const auto put_from = [&](Index position) {
      return [&, position](Index i, const T& item) { put_within(params.out, position + i, item); };
    };
    tile.store_if(team, items, kept.exclusive, [&](int i) { return is_kept[i]; }, put_from(before));
    if constexpr (Params::partitions) {
      const int earlier = smaller(tile.first(), count);
      tile.store_if(
          team, items, earlier - kept.exclusive, [&](int i) { return !is_kept[i]; },
          put_from(*params.rest + first - before));
    }
    if (number + 1 == team.count() && team.rank() == 0)
      *params.count = convert<typename Params::Count>(before + kept.total);
  }
};

template <class K, class T, class V, class Op, class OutKey, class Out, class C> struct RunParams {
  using Count = C;
  using Key = K;
  using Element = T;
  using Value = V;
  using Operator = Op;

  KOKKOS_FORCEINLINE_FUNCTION bool assume_dense() { return detail::assume_dense(keys, values, out_keys, out_values); }

  Index size;
  Vector<const K> keys;
  Vector<const T> values;
  Op op;
  Vector<OutKey> out_keys;
  Vector<Out> out_values;
  Count* count;
};

/// The head of each run of keys writes its key, and the reduction of the run before it.
template <class Exec, class P> struct ReduceRunsWork {
  using Params = P;
  using Key = typename Params::Key;
  using Value = typename Params::Value;
  using Carry = SinceHead<Value, Index>;
  using Local = SinceHead<Value, int>;
  using Widest = Wider<Wider<Key, Value>, typename Params::Element>;
  using Tile = ScanTile<Exec, Widest, 60>;
  static constexpr Index scratch = scan_scratch<Tile, Carry, Local>;

  KOKKOS_FORCEINLINE_FUNCTION static void process(const Team<Exec>& team, const Params& params,
                                                  const TilePrefixes<Carry>& prefixes, Index number, int count) {
    const Index first = number * Tile::size;
    const Tile tile(team, count);
    const auto& op = params.op;
    Pack<Key, Tile::items> keys;
    Pack<bool, Tile::items> is_head;
    Pack<Value, Tile::items> values;
    Local own{identity_of<Value>(op), load_and_flag(team, tile, params.keys, first, IfFirstOfRun{}, keys, is_head)};
    tile.load(team, values, [&](Index i) { return convert<Value>(params.values[first + i]); });
    tile.for_each([&](int i) {
      const Value earlier = own.value;
      own.value = is_head[i] ? values[i] : op(earlier, values[i]);
      values[i] = earlier;
    });

    const Scanned<Local> local = team_scan(team, own, Restarting<Value, int, typename Params::Operator>{op});
    const Restarting<Value, Index, typename Params::Operator> join{op};
    const Carry total{local.total.value, local.total.heads};
    const Carry before = prefixes.before(team, number, total, join);
    Value open = join(before, {local.exclusive.value, local.exclusive.heads}).value;
    tile.for_each([&](int i) {
      values[i] = op(open, values[i]);
      if (is_head[i]) open = identity_of<Value>(op);
    });

    const auto heads = [&](int i) { return is_head[i]; };
    tile.store_if(team, keys, local.exclusive.heads, heads,
                  [&](Index i, const Key& key) { put_within(params.out_keys, before.heads + i, key); });
    tile.store_if(team, values, local.exclusive.heads, heads,
                  [&](Index i, const Value& value) { put_within(params.out_values, before.heads + i - 1, value); });
    if (number + 1 < team.count() || team.rank() > 0) return;
    const Carry all = join(before, total);
    put_within(params.out_values, all.heads - 1, all.value);
    *params.count = convert<typename Params::Count>(all.heads);
  }
};

} // namespace cobble::detail
