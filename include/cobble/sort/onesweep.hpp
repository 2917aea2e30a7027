#pragma once

// Onesweep (Adinets and Merrill), a least-significant-digit radix sort. One kernel counts all digits. Each pass then
// reads and writes the keys once: a team ranks its tile, and learns by look-back how many earlier keys have each digit.
// The device itself decides which passes to skip, so the host does not wait.

#include <cobble/backend/published_word.hpp>
#include <cobble/sort/records.hpp>
#include <cobble/team/blocked_tile.hpp>
#include <cobble/team/histogram.hpp>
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
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int items = 16;
  static constexpr int bins = Order::passes * Order::digits;
  static constexpr int copies = GpuSpace<Exec> ? 8192 / bins : 1;
  static constexpr Index scratch = TeamHistogram::bytes_for(bins, copies) + team_scan_bytes<Index>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const TeamHistogram counts(team, bins, copies);
    const Index size = params.data.size();
    COBBLE_KEEP_ROLLED
    for (Index first = team.index() * threads * items + team.rank(); first < size;
         first += team.count() * threads * items) {
      const int count = static_cast<int>(smaller<Index>((size - first + threads - 1) / threads, items));
      Pack<typename Params::Key, items> keys;
      for_first<items>(count, [&](int i) { keys[i] = params.data.keys[first + i * threads]; });
      for_first<items>(count, [&](int i) {
        COBBLE_UNROLL
        for (int pass = 0; pass < Order::passes; ++pass)
          counts.add(team, pass * Order::digits + params.order.digit(keys[i], pass * Order::digit_bits));
      });
    }
    counts.for_each(team, [&](int bin, unsigned count) {
      Kokkos::atomic_add(&params.plan->firsts[bin / Order::digits][bin % Order::digits], Index{count});
    });
    if (is_last_team(team, &params.plan->finished_teams))
      for (int pass = 0; pass < Order::passes; ++pass) plan_pass(team, pass);
  }

  KOKKOS_FUNCTION void plan_pass(const Team<Exec>& team, int pass) const {
    constexpr int each = Order::digits / threads;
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

template <class Exec, class Params> struct OnesweepPass {
  using Data = typename Params::Records;
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Widest = Wider<Key, Value>;
  using Shape = TileShape<Exec, Widest, (sizeof(Widest) <= 4 ? 80 : 112)>;
  static constexpr int threads = Shape::threads;
  static constexpr int items = Shape::items;
  static constexpr int teams_per_unit = 3;
  static constexpr int digits = Params::Order::digits;
  using Ranks = RadixRanks<Exec, threads, items>;
  static constexpr Index scratch =
      Ranks::bytes + scratch_bytes<Widest>(Shape::size) + scratch_bytes<Index>(digits) + TaskSource::bytes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    if (params.plan->skipped[pass] != 0) return;
    const bool is_in_spare = params.plan->is_in_spare(pass);
    const Ranks ranks(team);
    void* const stage = team.template scratch<Widest>(Shape::size);
    auto* const shifts = team.template scratch<Index>(digits);
    // Tiles are taken in order, so those that a team looks back at have been started.
    const Index tile = TaskSource{params.plan->tickets + pass, 0, team.count()}.take_by_team(team);
    const int count = count_in_tile<Shape>(params.data.size(), tile * Shape::size);
    const Data from = is_in_spare ? params.spare : params.data;
    const Data to = is_in_spare ? params.data : params.spare;
    // A GPU has a second copy for whole tiles of dense views, in which nothing is tested or multiplied.
    if constexpr (GpuSpace<Exec>) {
      if (Data dense_from = from, dense_to = to;
          dense_from.assume_dense() && dense_to.assume_dense() && count == Shape::size)
        return move_tile(team, ranks, stage, shifts, tile, Shape::size, dense_from, dense_to);
    }
    move_tile(team, ranks, stage, shifts, tile, count, from, to);
  }

  /// Through scratch, so that keys with the same digit are written side by side.
  KOKKOS_FORCEINLINE_FUNCTION void move_tile(const Team<Exec>& team, const Ranks& ranks, void* stage, Index* shifts,
                                             Index tile, int count, const Data from, const Data to) const {
    constexpr int lanes = Team<Exec>::lanes;
    const Index first = tile * Shape::size + ranks.position(0);
    const int loaded = count == Shape::size ? items : (count - ranks.position(0) + lanes - 1) / lanes;
    const int stored = count == Shape::size ? items : (count - team.rank() + threads - 1) / threads;
    const auto digit_of = [&](const Key& key) { return params.order.digit(key, pass * Ranks::bits); };

    Pack<Key, items> keys{};
    Pack<int, items> rank;
    for_first<items>(loaded, [&](int i) { keys[i] = from.keys[first + i * lanes]; });
    // What is past the end ranks last, and only the last tile has any, whose counts nobody reads.
    ranks.rank(team, [&](int i) { return i < loaded ? digit_of(keys[i]) : digits - 1; }, rank);
    for (int digit = team.rank(); digit < digits; digit += threads) publish(tile, digit, ranks.count(digit), false);
    auto* const staged_keys = static_cast<Key*>(stage);
    for_first<items>(loaded, [&](int i) { staged_keys[rank[i]] = keys[i]; });
    for (int digit = team.rank(); digit < digits; digit += threads) {
      const Index earlier = look_back(tile, digit);
      publish(tile, digit, earlier + ranks.count(digit), true);
      shifts[digit] = params.plan->firsts[pass][digit] + earlier - ranks.first(digit);
    }
    team.barrier();

    Pack<int, items> digit;
    for_first<items>(stored, [&](int i) {
      const int place = i * threads + team.rank();
      const Key key = staged_keys[place];
      digit[i] = digit_of(key);
      to.keys[shifts[digit[i]] + place] = key;
    });
    if constexpr (Data::has_values) {
      auto* const staged_values = static_cast<Value*>(stage);
      Pack<Value, items> values;
      for_first<items>(loaded, [&](int i) { values[i] = from.values[first + i * lanes]; });
      team.barrier();
      for_first<items>(loaded, [&](int i) { staged_values[rank[i]] = values[i]; });
      team.barrier();
      for_first<items>(stored, [&](int i) {
        const int place = i * threads + team.rank();
        to.values[shifts[digit[i]] + place] = staged_values[place];
      });
    }
  }

  /// Tags rise from pass to pass, so the words are zeroed only once.
  static constexpr int tag_shift = 56;

  KOKKOS_FORCEINLINE_FUNCTION void publish(Index tile, int digit, Index count, bool includes_earlier) const {
    const Index tag = 2 * pass + (includes_earlier ? 2 : 1);
    publish_word(params.counts + tile * digits + digit, static_cast<std::uint64_t>(tag << tag_shift | count));
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index look_back(Index tile, int digit) const {
    Index earlier = 0;
    while (tile > 0) {
      const auto word = static_cast<Index>(read_word(params.counts + (tile - 1) * digits + digit));
      const int state = static_cast<int>(word >> tag_shift) - 2 * pass;
      if (state <= 0) {
        pause_for_word();
        continue;
      }
      earlier += word & ((Index{1} << tag_shift) - 1);
      tile = state == 2 ? 0 : tile - 1;
    }
    return earlier;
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
              const Prepare& prepare) {
  using Params = RadixParams<Data>;
  using Order = typename Params::Order;
  using Pass = OnesweepPass<Exec, Params>;
  using Counting = CountDigits<Exec, Params>;
  constexpr Index plan_words = bytes_of<RadixPlan<Order>> / 8;
  const Index tiles = ceil_div(data.size(), Pass::Shape::size);
  const Index words = plan_words + tiles * Order::digits;
  const SpareRecords<Exec, Data> spare(exec, data.size());
  const Workspace<std::uint64_t, Exec> state(exec, words);
  Traits<Exec>::Runtime::zero(exec, state.data(), static_cast<std::size_t>(8 * words));
  const Params params{data, spare.records(), order, reinterpret_cast<RadixPlan<Order>*>(state.data()),
                      state.data() + plan_words};

  const Launch shape{.teams = tiles, .scratch = Pass::scratch};
  reserve_scratch(exec, shape);
  prepare();

  const Index counting_teams = smaller(resident_teams<Counting>(exec, {.scratch = Counting::scratch}), tiles);
  const Index teams_for_32_bits = ceil_div(data.size(), Index{1} << 31);
  launch(exec, "cobble::sort::count_digits",
         {.teams = larger(counting_teams, teams_for_32_bits), .scratch = Counting::scratch}, Counting{params});
  const double traffic = bytes_in<typename Data::Key>(data.size()) +
                         Order::passes * (data.pass_bytes() + 3 * bytes_in<std::uint64_t>(words));
  for (int pass = 0; pass < Order::passes; ++pass)
    run(pass == 0 ? call : call.unreported(), exec,
        {"cobble::sort::onesweep", call.why_portable(), {Pass::Shape::size}, traffic, data.pass_bytes()}, shape,
        Pass{params, pass});
  launch(exec, "cobble::sort::copy_back", {.teams = smaller(resident_teams<CopyBack<Exec, Params>>(exec), tiles)},
         CopyBack<Exec, Params>{params});
}

} // namespace cobble::detail
