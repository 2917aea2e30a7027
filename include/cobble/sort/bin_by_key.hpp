#pragma once

// Cell lists and other CSR structures, by a stable sort of the keys' positions. Unlike those made by atomics, they are
// the same on every run.

#include <cobble/sort/sort.hpp>

namespace cobble {

namespace detail {

/// A key's bin, or `bins` if it has none.
template <class Key> struct BinOfKey {
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t operator()(Index i) const {
    return static_cast<std::uint32_t>(smaller(static_cast<std::uint64_t>(keys[i]), std::uint64_t{bins}));
  }

  Vector<const Key> keys;
  std::uint32_t bins;
};

template <class Key> struct PositionIfNoBin {
  KOKKOS_FORCEINLINE_FUNCTION Index operator()(Index i) const {
    return bin_of(i) == bin_of.bins ? i : Index{Limits<Index>::top};
  }

  BinOfKey<Key> bin_of;
};

template <class Key, class Position, class Offset> struct FindOffsets {
  KOKKOS_FUNCTION void operator()(Index bin) const {
    offsets[bin] = static_cast<Offset>(
        partition_point(order.extent[0], [&](Index i) { return bin_of(static_cast<Index>(order[i])) < bin; }));
  }

  BinOfKey<Key> bin_of;
  Vector<Position> order;
  Vector<Offset> offsets;
};

/// A counting sort. Each thread counts and then places a stretch of the keys, with counters of its own, so there are
/// only as many threads as have more keys than counters.
template <class Exec, class Key, class Offset, class Position>
void bin_on_host(const Call& call, const Exec& exec, const BinOfKey<Key>& bin_of, const Vector<Offset>& offsets,
                 const Vector<Position>& order) {
  const Index size = order.size();
  const Index slots = offsets.size(); // The last is for keys with no bin.
  const Index parts = clamped<Index>(size / larger<Index>(slots, 1 << 12), 1, exec.concurrency());
  const Workspace<Index, Exec> counters(exec, parts * slots);
  const auto for_each_key = [=, all = counters.data()](auto visit) {
    return [=](const Team<Exec>& team) {
      const BinOfKey<Key> own_bin_of = bin_of; // A copy, which no store can change.
      Index* const own = all + team.index() * slots;
      const Index end = size * (team.index() + 1) / parts;
      for (Index i = size * team.index() / parts; i < end; ++i) visit(own[own_bin_of(i)], i);
    };
  };
  std::fill_n(counters.data(), parts * slots, 0);
  launch(exec, "cobble::bin_by_key::count", {.teams = parts}, for_each_key([](Index& count, Index /*i*/) { ++count; }));
  Index next = 0;
  for (Index bin = 0; bin < slots; ++bin) {
    offsets[bin] = static_cast<Offset>(next);
    for (Index part = 0; part < parts; ++part) next += std::exchange(counters.data()[part * slots + bin], next);
  }
  const double bound = bytes_in<Key>(size) + bytes_in<Position>(size) + bytes_in<Offset>(slots);
  run(call, exec,
      {"cobble::bin_by_key::host", "host space", {ceil_div(size, parts)}, bound + bytes_in<Key>(size), bound},
      {.teams = parts}, for_each_key([order](Index& place, Index i) { order[place++] = static_cast<Position>(i); }));
}

} // namespace detail

/// Lists in `order`, from `offsets(b)` up to `offsets(b + 1)`, the positions of the keys that equal b, rising. It waits
/// only to check the keys.
template <ExecutionSpace Exec, View Keys, View OffsetView, View Order>
void bin_by_key(const Exec& exec, const Keys& keys, const OffsetView& offsets, const Order& order,
                const BinOptions& options = {}) {
  using namespace detail;
  using Key = Element<Keys>;
  static_assert(rank_of<Keys> == 1 && Integer<Key>, "cobble::bin_by_key: the keys must be integers, of rank 1");
  const Call call("bin_by_key", options);
  const Index size = as_input(keys).size();
  const Index bins = as_input(offsets).size() - 1;
  check_holds(call.name, offsets, size);
  check_holds(call.name, order, size - 1);
  check_input<Exec>(call.name, keys);
  check_extents(call.name, order, as_input(keys), keys);
  check_output<Exec>(call.name, offsets, keys);
  check_output<Exec>(call.name, order, keys);
  check_apart(call.name, offsets, order);
  if (bins < 0 || bins > Limits<std::uint32_t>::top)
    fail(call.name, "the offsets ", named(offsets), " must be one more than the bins, which are fewer than 2^32");

  const BinOfKey<Key> bin_of{as_input(keys), static_cast<std::uint32_t>(bins)};
  if (options.check) {
    const auto wrong =
        reduce_indices<Index>(exec, "cobble::bin_by_key::check", size, Min{}, PositionIfNoBin<Key>{bin_of});
    if (wrong < size)
      fail(call.name, "key ", wrong, " of ", named(keys), " is ", +value_at(exec, &bin_of.keys[wrong]),
           ", but the offsets ", named(offsets), " have ", bins, " bins, from 0");
  }
  if constexpr (CpuSpace<Exec>) {
    if (call.path != Path::portable) return bin_on_host(call, exec, bin_of, as_output(offsets), as_output(order));
  }
  sort_positions<std::uint32_t, sizeof(Key)>(call, exec, bin_of, as_output(order), NaturalOrder<std::uint32_t>{},
                                             static_cast<int>(std::bit_width(bin_of.bins)));
  for_each_item(exec, "cobble::bin_by_key::offsets", bins + 1,
                FindOffsets<Key, Element<Order>, Element<OffsetView>>{bin_of, as_output(order), as_output(offsets)});
}

} // namespace cobble
