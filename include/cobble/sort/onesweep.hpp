#pragma once

// Onesweep (Adinets and Merrill), a least-significant-digit radix sort. One kernel counts all digits. Each pass then
// reads and writes the keys once: a team ranks its tile, and learns by look-back how many earlier keys have each digit.
// The device itself decides which passes to skip, so the host does not wait.

#include <cobble/backend/published_word.hpp>
#include <cobble/sort/records.hpp>
#include <cobble/team/blocked_tile.hpp>
#include <cobble/team/histogram.hpp>
#include <cobble/team/prefetch.hpp>
#include <cobble/team/radix_rank.hpp>
#include <cobble/team/reduce.hpp>
#include <cobble/team/work_queue.hpp>

namespace cobble::detail {

/// It starts as zeros.
template <class Order> struct RadixPlan {
  Index firsts[Order::passes][Order::digits]; ///< Counts at first, and then where each digit starts.
  Index tickets[Order::passes];
  Index finished_teams;
  Index skipped[Order::passes]; ///< Whether all keys have the same digit.

  /// Whether the keys are in the spare copy before a pass.
  [[nodiscard]] KOKKOS_FUNCTION bool is_in_spare(int pass) const {
    bool moved = false;
    for (int earlier = 0; earlier < pass; ++earlier) moved = moved != (skipped[earlier] == 0);
    return moved;
  }
};

template <class Data> struct RadixParams {
  using Key = typename Data::Key;
  using Order = RadixOrder<Key>;
  using Records = Data;

  Data data;
  Data spare;
  Order order;
  RadixPlan<Order>* plan;
  std::uint64_t* counts; ///< For each tile and digit, under a tag that tells of which pass and how far back.
};

template <class Exec, class Params> struct CountDigits {
  using Order = typename Params::Order;
  static constexpr int threads = team_threads<Exec, widest_team<Exec>>;
  static constexpr int items = 8;
  static constexpr int tile = threads * items;
  static constexpr int bins = Order::passes * Order::digits;
  static constexpr int most_counters = static_cast<int>(std::bit_floor(std::size_t{most_scratch<Exec>} - 1)) / 4;
  static constexpr int copies = smaller(most_counters / bins, Traits<Exec>::lanes);
  static constexpr Index scratch = TeamHistogram::bytes_for(bins, copies) + team_scan_bytes<Index>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const TeamHistogram counts(team, bins, copies);
    const auto count_keys = [&](const auto& view, Index first, int count) {
      Pack<typename Params::Key, items> keys;
      for_first<items>(count, [&](int i) { keys[i] = view[first + i * threads]; });
      for_first<items>(count, [&](int i) {
        COBBLE_UNROLL
        for (int pass = 0; pass < Order::passes; ++pass)
          counts.add(team, pass * Order::digits + params.order.digit(keys[i], pass * Order::digit_bits));
      });
    };
    const Index size = params.data.size();
    COBBLE_KEEP_ROLLED
    for (Index first = team.index() * tile; first < size; first += team.count() * tile) {
      prefetch<tile>(team, params.data.keys, first + team.count() * tile);
      if (auto dense = params.data.keys; GpuSpace<Exec> && assume_dense(dense) && first + tile <= size) {
        count_keys(dense, first + team.rank(), items);
      } else {
        count_keys(params.data.keys, first + team.rank(),
                   (static_cast<int>(smaller<Index>(size - first, tile)) - team.rank() + threads - 1) / threads);
      }
    }
    counts.for_each(team, [&](int bin, unsigned count) {
      Kokkos::atomic_add(&params.plan->firsts[bin / Order::digits][bin % Order::digits], Index{count});
    });
    if (is_last_team(team, &params.plan->finished_teams))
      for (int pass = 0; pass < Order::passes; ++pass) plan_pass(team, pass);
  }

  KOKKOS_FUNCTION void plan_pass(const Team<Exec>& team, int pass) const {
    const int each = team.rank() < Order::digits ? larger(Order::digits / threads, 1) : 0;
    Index* const own = params.plan->firsts[pass] + team.rank() * each;
    Index total = 0;
    for (int i = 0; i < each; ++i) total += own[i];
    Index next = team_scan(team, total, Sum{}).exclusive;
    for (int i = 0; i < each; ++i) {
      const Index count = own[i];
      if (count == params.data.size()) params.plan->skipped[pass] = 1;
      own[i] = next;
      next += count;
    }
  }

  Params params;
};

/// Large tiles have short look-backs, and write long runs of each digit. Two fit a unit's registers and scratch.
template <class Exec, class Data> struct OnesweepShape {
  static constexpr int threads = team_threads<Exec, (most_scratch<Exec> >= 160 << 10 ? 384 : 256)>;
  static constexpr Index tables = RadixRanks<Exec, threads, 1>::bytes + (3 << 10);
  static constexpr int in_scratch = static_cast<int>((most_scratch<Exec> / 2 - tables) / threads / Data::bytes);
  static constexpr int items =
      GpuSpace<Exec> ? smaller(in_scratch, sizeof(typename Data::Key) <= 4 ? 26 : 18) : in_scratch;
  static constexpr int size = threads * items;
};

template <class Exec, class Params> struct OnesweepPass {
  using Data = typename Params::Records;
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Shape = OnesweepShape<Exec, Data>;
  static constexpr int threads = Shape::threads;
  static constexpr int items = Shape::items;
  static constexpr int teams_per_unit = 2;
  static constexpr int digits = Params::Order::digits;
  static constexpr int look_back_batch = GpuSpace<Exec> ? 4 : 1;
  using Ranks = RadixRanks<Exec, threads, items>;
  static constexpr Index scratch = Ranks::bytes + scratch_bytes<Key>(Shape::size) +
                                   scratch_bytes<Value>(Data::has_values ? Shape::size : 0) +
                                   scratch_bytes<Index>(digits) + TaskSource::bytes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    if (params.plan->skipped[pass] != 0) return;
    const bool is_in_spare = params.plan->is_in_spare(pass);
    // Tiles are taken in order, so those that a team looks back at have been started.
    const Index tile = TaskSource{params.plan->tickets + pass, 0, team.count()}.take_by_team(team);
    const int count = count_in_tile<Shape>(params.data.size(), tile * Shape::size);
    // A GPU has a second copy for whole tiles of dense views, in which nothing is tested or multiplied.
    if constexpr (GpuSpace<Exec>) {
      if (Data data = params.data, spare = params.spare; data.assume_dense() && count == Shape::size) {
        spare.assume_dense();
        const Data from = either(is_in_spare, spare, data);
        from.template prefetch<Shape::size>(team, tile * Shape::size);
        return move_tile(team, tile, Shape::size, from, either(is_in_spare, data, spare));
      }
    }
    const Data from = either(is_in_spare, params.spare, params.data);
    const Data to = either(is_in_spare, params.data, params.spare);
    move_tile(team, tile, count, from, to);
  }

  /// Of copies, since a choice between references would hide their strides from the compiler.
  KOKKOS_FORCEINLINE_FUNCTION static Data either(bool takes_first, Data first, Data second) {
    if (takes_first) second = first;
    return second;
  }

  /// Through scratch, so that keys with the same digit are written side by side.
  KOKKOS_FORCEINLINE_FUNCTION void move_tile(const Team<Exec>& team, Index tile, int count, const Data from,
                                             const Data to) const {
    constexpr int lanes = Team<Exec>::lanes;
    const Ranks ranks(team);
    auto* const staged_keys = team.template scratch<Key>(Shape::size);
    [[maybe_unused]] auto* const staged_values = team.template scratch<Value>(Data::has_values ? Shape::size : 0);
    auto* const shifts = team.template scratch<Index>(digits);
    const Index first = tile * Shape::size + ranks.position(0);
    const int loaded = ranks.held_of(count);
    const int stored = count == Shape::size ? items : (count - team.rank() + threads - 1) / threads;
    const auto digit_of = [&](const Key& key) { return params.order.digit(key, pass * Ranks::bits); };

    Pack<Key, items> keys{};
    Pack<int, items> rank;
    for_first<items>(loaded, [&](int i) { keys[i] = from.keys[first + i * lanes]; });
    // Only the last tile has items past the end, and nobody reads its counts.
    ranks.rank(team, [&](int i) { return digit_of(keys[i]); }, rank, count);
    const auto for_own_digits = [&](auto visit) {
      COBBLE_KEEP_ROLLED
      for (int digit = 0; digit < digits; digit += threads)
        if (digit + team.rank() < digits) visit(digit + team.rank());
    };
    if (tile > 0) for_own_digits([&](int digit) { publish(tile, digit, ranks.count(digit), false); });
    for_first<items>(loaded, [&](int i) { staged_keys[rank[i]] = keys[i]; });
    if constexpr (Data::has_values)
      start_elements<Exec, items>(
          loaded, [&](int i) -> const Value& { return from.values[first + i * lanes]; },
          [&](int i) -> Value& { return staged_values[rank[i]]; });
    for_own_digits([&](int digit) {
      const Index start = tile > 0 ? look_back(tile, digit) : params.plan->firsts[pass][digit];
      publish(tile, digit, start + ranks.count(digit), true);
      shifts[digit] = start - ranks.first(digit);
    });
    if constexpr (Data::has_values) await_elements<Exec>();
    team.barrier();

    const Data own = to.from(team.rank());
    for_first<items>(stored, [&](int i) {
      const Key key = staged_keys[i * threads + team.rank()];
      const Index place = shifts[digit_of(key)] + i * threads;
      own.keys[place] = key;
      if constexpr (Data::has_values) own.values[place] = staged_values[i * threads + team.rank()];
    });
  }

  /// Tags rise from pass to pass, so the words are zeroed only once.
  static constexpr int tag_shift = 56;

  KOKKOS_FORCEINLINE_FUNCTION void publish(Index tile, int digit, Index count, bool includes_earlier) const {
    const Index tag = 2 * pass + (includes_earlier ? 2 : 1);
    publish_word(params.counts + tile * digits + digit, static_cast<std::uint64_t>(tag << tag_shift | count));
  }

  /// Where a tile's keys with a digit start. It reads a batch of tiles in each trip to memory.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index look_back(Index tile, int digit) const {
    std::uint64_t* next = params.counts + (tile - 1) * digits + digit;
    std::uint64_t total = 0;
    for (;; pause_for_word()) {
      std::uint64_t words[look_back_batch];
      COBBLE_UNROLL
      for (int i = 0; i < look_back_batch; ++i) words[i] = read_word(next - i * digits);
      COBBLE_UNROLL
      for (const std::uint64_t word : words) {
        const int state = static_cast<int>(word >> tag_shift) - 2 * pass;
        if (state <= 0) break;
        total += word;
        if (state == 2) return static_cast<Index>(total & ((std::uint64_t{1} << tag_shift) - 1));
        next -= digits;
      }
    }
  }

  Params params;
  int pass;
};

/// After an odd number of passes.
template <class Exec, class Params> struct CopyBack {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int items = 4;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    if (!params.plan->is_in_spare(Params::Order::passes)) return;
    const Index size = params.data.size();
    for (Index first = team.index() * threads * items; first < size; first += team.count() * threads * items)
      copy_striped<items>(
          static_cast<int>(smaller<Index>(size - first, threads * items)), team.rank(), threads,
          [&](int i) { return params.spare.get(first + i); },
          [&](int i, const typename Params::Records::Item& item) { params.data.set(first + i, item); });
  }

  Params params;
};

template <class Exec, class Data>
void onesweep(const Call& call, const Exec& exec, const Data& data, RadixOrder<typename Data::Key> order,
              const Rounds& rounds) {
  using Params = RadixParams<Data>;
  using Order = typename Params::Order;
  using Pass = OnesweepPass<Exec, Params>;
  using Counting = CountDigits<Exec, Params>;
  constexpr Index plan_words = bytes_of<RadixPlan<Order>> / 8;
  const Index tiles = ceil_div(data.size(), Pass::Shape::size);
  constexpr Index before_tiles = plan_words + Pass::look_back_batch * Order::digits; // A batch may reach so far back.
  const Index words = before_tiles + tiles * Order::digits;
  const SpareRecords<Exec, Data> spare(exec, data, data.size());
  const Workspace<std::uint64_t, Exec> state(exec, words);
  const Params params{data, spare.records(), order, reinterpret_cast<RadixPlan<Order>*>(state.data()),
                      state.data() + before_tiles};

  const Launch shape{.teams = tiles, .scratch = Pass::scratch};
  reserve_scratch(exec, shape);

  const Index teams_for_32_bits = ceil_div(data.size(), Index{1} << 31);
  const Index counting_teams =
      smaller(resident_teams<Counting>(exec, {.scratch = Counting::scratch}), ceil_div(data.size(), Counting::tile));
  const double traffic = rounds.count * (rounds.traffic_bytes + bytes_in<typename Data::Key>(data.size()) +
                                         Order::passes * (data.pass_bytes() + 3 * bytes_in<std::uint64_t>(words)));
  for (int round = 0; round < rounds.count; ++round) {
    Traits<Exec>::Runtime::zero(exec, state.data(), static_cast<std::size_t>(8 * words));
    rounds.prepare(round);
    launch(exec, "cobble::sort::count_digits",
           {.teams = larger(counting_teams, teams_for_32_bits), .scratch = Counting::scratch}, Counting{params});
    for (int pass = 0; pass < Order::passes; ++pass)
      run(round + pass == 0 ? call : call.unreported(), exec,
          {"cobble::sort::onesweep", call.why_portable(), {Pass::Shape::size}, traffic, data.pass_bytes()}, shape,
          Pass{params, pass});
    launch(exec, "cobble::sort::copy_back", {.teams = smaller(resident_teams<CopyBack<Exec, Params>>(exec), tiles)},
           CopyBack<Exec, Params>{params});
  }
}

} // namespace cobble::detail
