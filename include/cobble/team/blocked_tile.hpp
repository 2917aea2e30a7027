#pragma once

// The blocked arrangement, in which each thread has a run of neighbouring items. They stay in scratch, which holds
// twice what registers would while a team waits for a look-back. A lane group moves its items to and from memory side
// by side, so that the accesses coalesce.

#include <cobble/team/element_copy.hpp>
#include <cobble/team/team.hpp>
#include <cobble/view/convert.hpp>
#include <cobble/view/strided.hpp>

namespace cobble {

namespace detail {

template <class A, class B> using Wider = std::conditional_t<(sizeof(B) > sizeof(A)), B, A>;

/// A team's threads and each one's items for a tile of T: about Bytes a thread on a GPU, and 16 KB on a host.
template <class Exec, class T, int Bytes, int Threads = 256> struct TileShape {
  static_assert(std::is_trivially_destructible_v<T>, "cobble: elements are moved as bytes, so they cannot own memory");
  static_assert(CpuSpace<Exec> || sizeof(T) <= 512, "cobble: on a GPU, elements can have at most 512 bytes here");
  static constexpr int threads = team_threads<Exec, (sizeof(T) <= 128 ? Threads : 64)>;
  static constexpr int items = (GpuSpace<Exec> ? Bytes : 16 << 10) / larger<int>(sizeof(T), 4) | 1;
  static constexpr int size = threads * items;
};

/// How many of `size` elements are in the tile that starts at `first`.
template <class Tile> KOKKOS_FORCEINLINE_FUNCTION int count_in_tile(Index size, Index first) {
  return static_cast<int>(smaller<Index>(size - first, Tile::size));
}

} // namespace detail

/// A flag for each of a thread's items. They start false.
template <int Items> class ItemFlags {
  static constexpr bool in_bits = Items <= 64; // A thread with more is a CPU's.

public:
  /// Each flag is set at most once.
  KOKKOS_FORCEINLINE_FUNCTION void set(int i, bool value) {
    if constexpr (in_bits) {
      if (value && i < 32) flags_[0] |= 1U << (i & 31);
      if (value && i >= 32) flags_[1] |= 1U << (i & 31);
    } else {
      flags_[i] = value;
    }
  }

  /// Whether item `i` has its flag.
  KOKKOS_FORCEINLINE_FUNCTION bool operator[](int i) const {
    if constexpr (in_bits) {
      return ((Items <= 32 || i < 32 ? unsigned{flags_[0]} : unsigned{flags_[1]}) & 1U << (i & 31)) != 0;
    } else {
      return flags_[i];
    }
  }

  /// How many are true.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count() const {
    int total = 0;
    for (const auto flags : flags_.element)
      total += in_bits ? detail::count_bits(std::uint32_t{flags}) : static_cast<int>(flags);
    return total;
  }

private:
  std::conditional_t<in_bits, Pack<std::uint32_t, 2>, Pack<bool, Items>> flags_ = {};
};

/// Where in a view of rank 1 a tile's elements go from. Those that fall outside it are dropped.
template <class V> struct OutputFrom {
  V view;      ///< The output.
  Index first; ///< The index in it of position 0.
};
/// For `OutputFrom{view, first}`.
template <class V> COBBLE_DEDUCTION_GUIDE OutputFrom(V, Index) -> OutputFrom<V>;

/// Up to `size` elements in scratch, of which each thread has Items neighbours. An odd number of Items has no bank
/// conflicts. All lanes of a group make each call that takes the team.
template <ExecutionSpace Exec, class T, int Threads, int Items> class BlockedTile {
  using Async = detail::AsyncCopy<Exec>;
  static constexpr int lanes = Traits<Exec>::lanes;
  static constexpr int width = lanes > 1 ? pack_width<Exec, T> : 1;
  static constexpr int packs = lanes * Items / width; ///< Of a group.
  static constexpr int batch = lanes > 1 ? detail::smaller(Items, detail::larger<int>(32 / sizeof(T), 1)) : Items;

public:
  using value_type = T;                                       ///< That of an element.
  static constexpr int threads = team_threads<Exec, Threads>; ///< In the team.
  static constexpr int items = Items;                         ///< For each thread.
  static constexpr int size = threads * Items;                ///< For the team.
  static constexpr Index bytes = scratch_bytes<T>(size);      ///< The scratch that it takes.

  /// For the first `count` elements of a tile. All threads construct it.
  KOKKOS_FORCEINLINE_FUNCTION BlockedTile(const Team<Exec>& team, int count)
      : lane_(team.lane()), group_first_(team.group() * lanes * Items),
        group_count_(detail::clamped(count - group_first_, 0, lanes * Items)),
        group_items_(team.template scratch<T>(size) + group_first_) {
    detail::check_team_size<threads>(team);
  }

  /// The position of this thread's first item in the tile.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first() const { return group_first_ + lane_ * Items; }
  /// How many of this thread's items there are.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int count() const {
    return detail::clamped(group_count_ - lane_ * Items, 0, Items);
  }

  /// This thread's item i.
  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) const { return group_items_[lane_ * Items + i]; }

  /// Calls `f(i)` for each of this thread's items.
  template <std::invocable<int> F> KOKKOS_FORCEINLINE_FUNCTION void for_each(F f) const {
    detail::for_all_or_first<Items>(count(), f);
  }

  /// Starts to copy the elements to which `element_at(position)` refers.
  template <std::invocable<Index> At>
  KOKKOS_FORCEINLINE_FUNCTION void start_loading(const Team<Exec>& /*team*/, At element_at) const {
    detail::start_batches<Exec, batch>(
        turns_for(group_count_),
        [&](int turn) -> const T& { return element_at(Index{group_first_ + lane_} + turn * lanes); },
        [&](int turn) -> T& { return group_items_[turn * lanes + lane_]; });
  }

  /// The same for those of a view of rank 1 from `first` on, in packs where it allows.
  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void start_loading(const Team<Exec>& team, const V& view, Index first) const {
    const detail::Vector<const T> in = detail::as_input(view);
    if (!moves_in_packs(in, first)) return start_loading(team, [&](Index i) -> const T& { return in[first + i]; });
    const T* const source = in.data + first + group_first_;
    for_each_pack([&](int at) {
      if constexpr (Async::exists) {
        Async::start_pack(group_items_ + at, source + at, width * sizeof(T));
      } else {
        store_pack(load_pack<width>(detail::in_device_memory(source + at)), group_items_ + at);
      }
    });
  }

  /// Waits for the loads of all tiles, and synchronises the group.
  KOKKOS_FORCEINLINE_FUNCTION static void await_loads(const Team<Exec>& team) {
    detail::await_elements<Exec>();
    team.lane_barrier();
  }

  /// Calls `put(position, item)` for each item, perhaps on another lane. It synchronises the group first.
  template <std::invocable<Index, const T&> Put>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Team<Exec>& team, Put put) const {
    team.lane_barrier();
    const int turns = turns_for(group_count_);
    COBBLE_UNROLL_BY(4)
    for (int turn = 0; turn < turns; ++turn)
      put(Index{group_first_ + lane_} + turn * lanes, group_items_[lane_ + turn * lanes]);
  }

  /// The same to a view of rank 1 from `first` on, in packs where it allows.
  template <class V> KOKKOS_FORCEINLINE_FUNCTION void store(const Team<Exec>& team, const V& view, Index first) const {
    const detail::Vector<T> out = detail::as_output(view);
    team.lane_barrier();
    if (!moves_in_packs(out, first)) return store_run(0, group_count_, out, first + group_first_);
    T* const target = out.data + first + group_first_;
    for_each_pack([&](int at) { store_pack(load_pack<width>(group_items_ + at), target + at); });
  }

  /// Moves the flagged items together, and writes this thread's from `position` of the output on: an exclusive scan of
  /// the threads' counts of flags. If there is a second output, it gets the rest. Both may have other types.
  template <class V, class... Other>
    requires(sizeof...(Other) <= 1)
  KOKKOS_FORCEINLINE_FUNCTION void store_if(const Team<Exec>& team, const ItemFlags<Items>& flags, int position,
                                            const OutputFrom<V>& out, const OutputFrom<Other>&... rest) const {
    constexpr bool keeps_others = sizeof...(Other) > 0;
    const int group_position = team.shuffle(position, 0);
    int place = position - group_position;
    const int flagged = team.shuffle(place + flags.count(), lanes - 1);
    const int behind = flagged + lane_ * Items; // Less the flagged items before an unflagged one, that is its place.
    // Only a CPU minds the items past the end. They are not flagged, so they stay last.
    const int moved = lanes > 1 ? Items : group_count_;
    Pack<T, Items> own;
    detail::for_first<Items>(moved, [&](int i) { own[i] = (*this)[i]; });
    team.lane_barrier();
    detail::for_first<Items>(moved, [&](int i) {
      // A CPU would often mispredict a branch.
      if (keeps_others || lanes == 1 || flags[i])
        group_items_[keeps_others && !flags[i] ? behind + i - place : place] = own[i];
      place += flags[i] ? 1 : 0;
    });
    team.lane_barrier();
    store_run(0, flagged, detail::as_output(out.view), out.first + group_position);
    (store_run(flagged, group_count_ - flagged, detail::as_output(rest.view),
               rest.first + group_first_ - group_position),
     ...);
  }

private:
  /// How many of `count` elements, dealt out in turn, this lane gets.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int turns_for(int count) const {
    return static_cast<int>(static_cast<unsigned>(count - lane_ + lanes - 1) / lanes);
  }

  template <class U>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool moves_in_packs(const detail::Vector<U>& view, Index first) const {
    return width > 1 && group_count_ == lanes * Items && view.stride[0] == 1 && starts_pack<width>(view.data + first);
  }

  template <class F> KOKKOS_FORCEINLINE_FUNCTION void for_each_pack(F f) const {
    if constexpr (width > 1) {
      COBBLE_UNROLL
      for (int pack = 0; pack < packs; pack += lanes)
        if (pack + lanes <= packs || pack + lane_ < packs) f((pack + lane_) * width);
    }
  }

  /// Writes `count` of the group's items from `first` on to those places from `position` on that the view has.
  template <class To>
  KOKKOS_FORCEINLINE_FUNCTION void store_run(int first, int count, const detail::Vector<To>& out,
                                             Index position) const {
    const auto within = [&](Index place) {
      return static_cast<int>(detail::clamped<Index>(place - position, 0, count));
    };
    const int end = within(out.extent[0]);
    const int i = lane_ + turns_for(within(0)) * lanes;
    if (i >= end) return;
    To* const target = out.data + (position + i) * out.stride[0];
    const T* const source = group_items_ + first + i;
    const int turns = turns_for(end) - turns_for(within(0));
    const auto copy = [&](Index step) {
      COBBLE_UNROLL_BY(4)
      for (int turn = 0; turn < turns; ++turn) target[turn * step] = detail::convert<To>(source[turn * lanes]);
    };
    out.stride[0] == 1 ? copy(lanes) : copy(lanes * out.stride[0]);
  }

  int lane_;
  int group_first_;
  int group_count_;
  T* group_items_;
};

} // namespace cobble
