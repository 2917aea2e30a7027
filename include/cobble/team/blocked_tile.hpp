#pragma once

// The blocked arrangement, in which each thread has a run of neighbouring items. A lane group moves its items to and
// from memory side by side, so that the accesses coalesce, and transposes them in scratch.

#include <cobble/backend/pack.hpp>
#include <cobble/team/team.hpp>

namespace cobble {

namespace detail {

/// Calls `f(i)` for each i below `count`, which is at most Most. On a GPU each i is a constant.
template <int Most, class F> KOKKOS_FORCEINLINE_FUNCTION void for_first(int count, F f) {
  if constexpr (COBBLE_IS_DEVICE_CODE) {
    COBBLE_UNROLL
    for (int i = 0; i < Most; ++i)
      if (i < count) f(i);
  } else {
    for (int i = 0; i < smaller(count, Most); ++i) f(i);
  }
}

/// Thread `place` of `threads` neighbours moves its share of `count` elements, with a batch of loads in flight.
template <int Batch, class Get, class Put>
KOKKOS_FORCEINLINE_FUNCTION void copy_striped(int count, int place, int threads, Get get, Put put) {
  COBBLE_KEEP_ROLLED
  for (int first = place; first < count; first += Batch * threads) {
    Pack<decltype(get(0)), Batch> own;
    COBBLE_UNROLL
    for (int i = 0; i < Batch; ++i)
      if (first + i * threads < count) own[i] = get(first + i * threads);
    COBBLE_UNROLL
    for (int i = 0; i < Batch; ++i)
      if (first + i * threads < count) put(first + i * threads, own[i]);
  }
}

template <class A, class B> using Wider = std::conditional_t<(sizeof(B) > sizeof(A)), B, A>;

/// A team's threads and each one's items for a tile of T: about Bytes a thread on a GPU, and 16 KB on a host.
template <class Exec, class T, int Bytes> struct TileShape {
  static_assert(std::is_trivially_destructible_v<T>, "cobble: elements are moved as bytes, so they cannot own memory");
  static_assert(CpuSpace<Exec> || sizeof(T) <= 512, "cobble: on a GPU, elements can have at most 512 bytes here");
  static constexpr int threads = team_threads<Exec, (sizeof(T) <= 128 ? 256 : 64)>;
  static constexpr int items = (GpuSpace<Exec> ? Bytes : 16 << 10) / larger<int>(sizeof(T), 4) | 1;
  static constexpr int size = threads * items;
};

/// How many of `size` elements are in the tile that starts at `first`.
template <class Tile> KOKKOS_FORCEINLINE_FUNCTION int count_in_tile(Index size, Index first) {
  return static_cast<int>(smaller<Index>(size - first, Tile::size));
}

} // namespace detail

/// Moves up to `size` elements, none wider than Widest, between memory and threads that have Items neighbours each. An
/// odd number of Items has no bank conflicts. All lanes of a group make each call; it synchronises the group.
template <ExecutionSpace Exec, class Widest, int Threads, int Items> class BlockedTile {
  static constexpr int lanes = Traits<Exec>::lanes;

public:
  static constexpr int threads = team_threads<Exec, Threads>;
  static constexpr int items = Items;
  static constexpr int size = threads * Items;
  static constexpr Index bytes = lanes > 1 ? scratch_bytes<Widest>(size) : 0;

  /// For the first `count` elements of a tile. Where the compiler knows that it is whole, no access has a test.
  KOKKOS_FORCEINLINE_FUNCTION BlockedTile(const Team<Exec>& team, int count)
      : stage_(lanes > 1 ? team.template scratch<Widest>(size) + team.group() * lanes * Items : nullptr),
        lane_(team.lane()), group_first_(team.group() * lanes * Items), count_(count) {
    detail::check_team_size<threads>(team);
  }

  /// The position of this thread's first item in the tile, and how many it has.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first() const { return group_first_ + lane_ * Items; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count() const {
    return count_ == size ? Items : detail::clamped(count_ - first(), 0, Items);
  }

  /// Calls `f(i)` for each of this thread's items.
  template <std::invocable<int> F> KOKKOS_FORCEINLINE_FUNCTION void for_each(F f) const {
    detail::for_first<Items>(count(), f);
  }

  /// Gives each thread its own of `get(position)`.
  template <class T, std::invocable<Index> Get>
  KOKKOS_FORCEINLINE_FUNCTION void load([[maybe_unused]] const Team<Exec>& team, Pack<T, Items>& own, Get get) const {
    if constexpr (lanes == 1) {
      for_each([&](int i) { own[i] = get(first() + i); });
    } else {
      const int turns = turns_for_tile();
      detail::for_first<Items>(turns, [&](int i) { own[i] = get(Index{group_first_ + lane_} + i * lanes); });
      detail::for_first<Items>(turns, [&](int i) { stage<T>()[i * lanes + lane_] = own[i]; });
      team.lane_barrier();
      for_each([&](int i) { own[i] = stage<T>()[lane_ * Items + i]; });
      team.lane_barrier();
    }
  }

  /// Calls `put(position, make(i))` for each item. Its own thread makes each, in order; another may put it.
  template <std::invocable<int> Make, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store([[maybe_unused]] const Team<Exec>& team, Make make, Put put) const {
    using T = std::remove_cvref_t<decltype(make(0))>;
    if constexpr (lanes == 1) {
      for_each([&](int i) { put(first() + i, make(i)); });
    } else {
      for_each([&](int i) { stage<T>()[lane_ * Items + i] = make(i); });
      put_staged<T>(team, group_first_, turns_for_tile(), put);
    }
  }

  /// The same for the items for which `keep(i)`, at positions from `position` on: an exclusive scan of how many each
  /// thread keeps.
  template <class T, std::predicate<int> Keep, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void store_if([[maybe_unused]] const Team<Exec>& team, const Pack<T, Items>& own,
                                            int position, Keep keep, Put put) const {
    if constexpr (lanes == 1) {
      // Without a branch, which a CPU would often mispredict.
      Pack<T, Items> kept;
      int count = 0;
      for_each([&](int i) {
        kept[count] = own[i];
        count += keep(i) ? 1 : 0;
      });
      for (int i = 0; i < count; ++i) put(position + i, kept[i]);
    } else {
      const int group_position = team.shuffle(position, 0);
      int place = position - group_position;
      for_each([&](int i) {
        if (keep(i)) stage<T>()[place++] = own[i];
      });
      put_staged<T>(team, group_position, turns_for(team.shuffle(place, lanes - 1)), put);
    }
  }

private:
  template <class T> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* stage() const {
    static_assert(sizeof(T) <= sizeof(Widest) && alignof(T) <= detail::larger<std::size_t>(alignof(Widest), 16),
                  "cobble::BlockedTile: the elements are wider than the type that it was made for");
    return static_cast<T*>(stage_);
  }

  /// How many of `count` elements, dealt out in turn, this lane gets.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int turns_for(int count) const {
    return (count - lane_ + lanes - 1) / lanes;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int turns_for_tile() const {
    return count_ == size ? Items : turns_for(count_ - group_first_);
  }

  template <class T, class Put>
  KOKKOS_FORCEINLINE_FUNCTION void put_staged(const Team<Exec>& team, int position, int turns, Put& put) const {
    team.lane_barrier();
    detail::for_first<Items>(turns,
                             [&](int i) { put(Index{position + lane_} + i * lanes, stage<T>()[i * lanes + lane_]); });
    team.lane_barrier();
  }

  void* stage_;
  int lane_;
  int group_first_;
  int count_;
};

} // namespace cobble
