#pragma once

// The one-pass scan. A team reduces its tile, learns by look-back what came before, and scans the tile from there.

#include <cobble/scan/heads.hpp>

namespace cobble::detail {

/// The Walk of a single axis.
struct Line {
  KOKKOS_FORCEINLINE_FUNCTION Offsets operator()(Index position) const { return position * stride; }

  Offsets stride;
};

/// `places(position)` are an element's offsets in x and `out`.
template <class T, class V, class Op, class Out, class Places, class Heads> struct ScanParams {
  using Element = T;
  using Value = V;
  using Output = Out;
  static constexpr bool is_whole = std::same_as<Heads, NoHeads>;
  using Carry = std::conditional_t<is_whole, Value, SinceHead<Value, bool>>;

  /// Whether vectors may reduce a run in any order.
  static constexpr bool folds_freely = is_whole && Arithmetic<Op> && std::same_as<Places, Line>;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto carry_op() const {
    if constexpr (is_whole) {
      return op;
    } else {
      return Restarting<Value, bool, Op>{op};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION bool assume_dense() {
    if constexpr (std::same_as<Places, Line>) {
      const bool is_dense = places.stride == Offsets{1, 1};
      places.stride = {1, 1};
      return is_dense;
    }
    return false;
  }

  /// Of the `count` elements `item(i)` from position `first` on.
  template <int Most, class Item>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Carry reduced(Index first, int count, Item item) const {
    auto cursor = heads.from(first);
    Value total = identity_of<Value>(op);
    bool has_head = false;
    for_first<Most>(count, [&](int i) {
      const bool is_head = cursor.next();
      total = op(is_head ? identity_of<Value>(op) : total, convert<Value>(item(i)));
      has_head = has_head || is_head;
    });
    return carry_of(total, has_head);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Carry carry_of(const Value& total, [[maybe_unused]] bool has_head) {
    if constexpr (is_whole) {
      return total;
    } else {
      return {total, has_head};
    }
  }

  const T* x;
  Out* out;
  Index size;
  Places places;
  Heads heads;
  Op op;
  bool exclusive;
  bool is_serial = false; ///< Whether the teams run one after another.
};

/// Gives the result of each element in turn, from position `first` on. Their run is kept apart from its prefix, which
/// as a float might be too large for them to change.
template <class Params> class ThreadScanner {
  using Value = typename Params::Value;
  using Carry = typename Params::Carry;

public:
  KOKKOS_FORCEINLINE_FUNCTION ThreadScanner(const Params& params, Index first, const Carry& before)
      : params_(params), cursor_(params.heads.from(first)), prefix_(carried_value(before)),
        run_(identity_of<Value>(params.op)) {}

  KOKKOS_FORCEINLINE_FUNCTION typename Params::Output operator()(const typename Params::Element& element) {
    if (cursor_.next()) {
      prefix_ = run_ = identity_of<Value>(params_.op);
      has_head_ = true;
    }
    const Value earlier = run_;
    run_ = params_.op(run_, convert<Value>(element));
    return convert<typename Params::Output>(params_.op(prefix_, params_.exclusive ? earlier : run_));
  }

  /// Of the elements so far.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Carry total() const { return Params::carry_of(run_, has_head_); }

private:
  const Params& params_;
  decltype(params_.heads.from(0)) cursor_;
  Value prefix_;
  Value run_;
  bool has_head_ = false;
};

/// Long runs spread the cost of the team's scan and look-back over many elements.
template <class Exec, class Widest, int Bytes = 88>
using ScanTile =
    BlockedTile<Exec, Widest, TileShape<Exec, Widest, Bytes>::threads, TileShape<Exec, Widest, Bytes>::items>;

template <class Tile, class Carry, class Local = Carry>
inline constexpr Index scan_scratch = Tile::bytes + larger(team_scan_bytes<Local>, TilePrefixes<Carry>::bytes);

/// Gives each team its tile for `Work::process`. A GPU has a second copy of that for whole tiles of dense views, in
/// which nothing is tested or multiplied.
template <class Exec, class Work> struct TileByTile {
  using Tile = typename Work::Tile;
  using Carry = typename Work::Carry;
  static constexpr int threads = Tile::threads;
  static constexpr int teams_per_unit = 4;
  static constexpr Index scratch = Work::scratch;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index number = prefixes.take_tile(team);
    const int count = count_in_tile<Tile>(params.size, number * Tile::size);
    if constexpr (GpuSpace<Exec>) {
      if (auto dense = params; dense.assume_dense() && count == Tile::size)
        return Work::process(team, dense, prefixes, number, Tile::size);
    }
    Work::process(team, params, prefixes, number, count);
  }

  typename Work::Params params;
  TilePrefixes<Carry> prefixes;
};

template <class Exec, class P> struct ScanWork {
  using Params = P;
  using T = typename Params::Element;
  using Out = typename Params::Output;
  using Carry = typename Params::Carry;
  // The compiler keeps a running result for each item, which would spill where those are wider.
  using Tile = ScanTile<Exec, Wider<T, Out>, (sizeof(typename Params::Value) > sizeof(Wider<T, Out>) ? 60 : 88)>;
  static constexpr Index scratch = scan_scratch<Tile, Carry>;

  KOKKOS_FORCEINLINE_FUNCTION static void process(const Team<Exec>& team, const Params& params,
                                                  const TilePrefixes<Carry>& prefixes, Index number, int count) {
    const Index first = number * Tile::size;
    const Tile tile(team, count);
    Pack<T, Tile::items> items;
    tile.load(team, items, [&](Index i) { return params.x[params.places(first + i).x]; });

    const auto op = params.carry_op();
    const Index own_first = smaller(first + tile.first(), params.size);
    const Scanned<Carry> own = team_scan(
        team, params.template reduced<Tile::items>(own_first, tile.count(), [&](int i) { return items[i]; }), op);
    ThreadScanner<Params> result_of(params, own_first, op(prefixes.before(team, number, own.total, op), own.exclusive));

    const auto segments = params.heads.from(first);
    tile.store(
        team, [&](int i) { return result_of(items[i]); },
        [&](Index i, const Out& result) {
          if (segments.has(first + i)) params.out[params.places(first + i).y] = result;
        });
  }
};

/// The same with no copy of the tile: its second reading finds it in the cache. A lone thread reads it only once, since
/// nobody waits for its total, and publishes that afterwards.
template <class Exec, class Params> struct HostScan {
  using Carry = typename Params::Carry;
  using Tile = ScanTile<Exec, typename Params::Element>;
  static constexpr Index scratch = TaskSource::bytes;

  void operator()(const Team<Exec>& team) const {
    const Params own = params; // A copy, which no store can change.
    const Index number = prefixes.take_tile(team);
    const Index first = number * Tile::size;
    const int count = count_in_tile<Tile>(own.size, first);
    const auto publish = [&](const Carry& carry) {
      return prefixes.before_by_lanes(team, 0, number, carry, own.carry_op());
    };
    const bool is_alone = params.is_serial || team.count() == 1;
    ThreadScanner<Params> result_of(own, first,
                                    publish(is_alone ? identity_of<Carry>(own.carry_op()) : total(first, count)));
    const auto segments = own.heads.from(first);
    for (Index i = first; i < first + count; ++i) {
      const Offsets at = own.places(i);
      const auto result = result_of(own.x[at.x]);
      if (segments.has(i)) own.out[at.y] = result;
    }
    if (is_alone) publish(result_of.total());
  }

  [[nodiscard]] KOKKOS_FUNCTION Carry total(Index first, int count) const {
    if constexpr (Params::folds_freely) {
      return fold_run<Carry>(params.op, params.x + params.places(first).x, params.places.stride.x, count);
    } else {
      return params.template reduced<Tile::size>(first, count,
                                                 [&](int i) { return params.x[params.places(first + i).x]; });
    }
  }

  Params params;
  TilePrefixes<Carry> prefixes;
};

/// Runs a kernel of `params` and its TilePrefixes on all tiles, or on one if there are no elements.
template <class Kernel, class Exec, class Params>
void run_with_look_back(const Call& call, const Exec& exec, const char* name, const char* reason, const Params& params,
                        double bound, double more_traffic = 0) {
  const Index tiles = larger<Index>(ceil_div(params.size, Kernel::Tile::size), 1);
  const LookBack<typename Kernel::Carry, Exec> look_back(exec, {.tiles = tiles});
  const double traffic = bound + more_traffic + (tiles > 1 ? 3 * bytes_in<char>(look_back.bytes()) : 0);
  run(call, exec, {name, reason, {Kernel::Tile::size}, traffic, bound}, {.teams = tiles, .scratch = Kernel::scratch},
      Kernel{params, look_back.prefixes()});
}

/// `offset_bytes` must be read too, and give `mark_bytes` more traffic.
template <class Exec, class Params>
void scan_tiles(const Call& call, const Exec& exec, Params params, double offset_bytes = 0, double mark_bytes = 0) {
  const double bound =
      bytes_in<typename Params::Element>(params.size) + bytes_in<typename Params::Output>(params.size) + offset_bytes;
  if constexpr (CpuSpace<Exec>) {
    params.is_serial = exec.concurrency() == 1;
    if (call.path != Path::portable)
      return run_with_look_back<HostScan<Exec, Params>>(call, exec, "cobble::scan::host", "host space", params, bound,
                                                        mark_bytes);
  }
  run_with_look_back<TileByTile<Exec, ScanWork<Exec, Params>>>(call, exec, "cobble::scan::portable",
                                                               call.why_portable(), params, bound, mark_bytes);
}

} // namespace cobble::detail
