#pragma once

// A box of an array in scratch, which moves by wide loads and stores whatever the array's alignment. The box is cut
// into runs of neighbouring elements, and each run has the same alignment in scratch as in memory. So whole packs are
// copied as they are, and an element's place in scratch is still linear in its indices.

#include <cobble/team/box_walk.hpp>
#include <cobble/team/element_copy.hpp>
#include <cobble/team/team.hpp>

namespace cobble::detail {

template <class Exec, class T>
concept Stageable = GpuSpace<Exec> && (Number<T> || std::is_trivially_copyable_v<T>) &&
                    pack_width<Exec, T> * sizeof(T) == Traits<Exec>::widest_load;

/// A box of const elements is loaded, and may bring neighbours from between the array's ends. Any other is stored.
template <class Exec, class Element> class StagedBox {
  using T = std::remove_const_t<Element>;

public:
  static constexpr int width = pack_width<Exec, T>;
  template <int Count> using OwnPacks = Pack<BoxWalk::Place, Count>;

  /// The array spans `span` elements. The axes have the box's sides, and the array's strides as `side`.
  StagedBox(Element* data, Index span, const Axes& box, Index Offsets::* side) : data_(data), span_(span) {
    Axes packs{1, {}};
    Index reach = 0;
    for (const int i : box.order_in(side)) {
      const Index extent = box.axis[i].extent;
      const Index stride = box.axis[i].stride.*side;
      if (i >= box.rank || extent == 1 || stride == 0) continue;
      const bool joins = packs.rank == 1 && continues_run(stride);
      const Index pitch = joins ? stride : pitch_for(stride);
      if (footprint_ + (extent - 1) * pitch > most_elements || packs.rank == max_rank) return;
      footprint_ += static_cast<int>((extent - 1) * pitch);
      pitch_[i] = static_cast<int>(pitch);
      reach += (extent - 1) * stride;
      if (joins) {
        run_ = footprint_;
      } else {
        packs.push({extent, {stride, pitch}});
      }
    }
    packs_in_run_ = (run_ + 2 * width - 2) / width;
    axes_of_runs_ = packs.rank - 1;
    packs.axis[0] = {packs_in_run_, {width, joined_halves(width, width)}};
    last_inner_origin_ = span - reach - width;
    fits_ = run_ + 2 * width <= past_any_run && reach < Limits<int>::top - 2 * width &&
            packs.size() <= BoxWalk::most_numbers && reinterpret_cast<std::uintptr_t>(data) % sizeof(T) == 0;
    if (fits_) packs_ = BoxWalk(packs);
  }

  /// If not, nothing else may be used.
  [[nodiscard]] bool fits(Index most_bytes) const { return fits_ && bytes_of<T> * size() <= most_bytes; }

  /// The elements of scratch that it takes.
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return (footprint_ + 2 * width - 2) / width * width; }
  [[nodiscard]] Index run_bytes() const { return bytes_of<T> * run_; }

  /// The step in scratch along one of the box's axes.
  [[nodiscard]] KOKKOS_FUNCTION int pitch(int axis) const { return pitch_[axis]; }

  /// Where in scratch the first element is, for the box that starts at the array's element `origin`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int skew(Index origin) const {
    return static_cast<int>((reinterpret_cast<std::uintptr_t>(data_) / sizeof(T) + static_cast<std::size_t>(origin)) %
                            width);
  }

  /// Those that any box may touch. Runs that are well aligned leave some of them empty.
  [[nodiscard]] KOKKOS_FUNCTION int packs() const { return packs_.size(); }

  /// A thread's share of every box: Count packs from `first`, `step` apart.
  template <int Count> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION OwnPacks<Count> own_packs(int first, int step) const {
    OwnPacks<Count> own = packs_.template places<Count>(first, step);
    COBBLE_UNROLL
    for (int i = 0; i < Count; ++i)
      if (first + i * step >= packs()) own[i] = {0, static_cast<std::uint32_t>(joined_halves(0, past_any_run))};
    return own;
  }

  /// Wait as for `start_elements`. The box may pass the array's end.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void start_loading(const OwnPacks<Count>& own, Index origin, T* scratch) const {
    const T* const corner = data_ + origin;
    if (!is_inner(origin)) {
      for_first<Count>(Count,
                       [&](int i) { load_within_span(pack_at(own[i], unhoisted(skew(origin))), origin, scratch); });
      return;
    }
    [[maybe_unused]] Pack<T, width> loaded[Count];
    const auto for_each_pack = [&](auto move) {
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i)
        if (const PackPlace pack = pack_at(own[i], skew(origin)); pack.starts_before(run_))
          move(i, corner + pack.in_memory, scratch + pack.in_scratch());
    };
    if constexpr (AsyncCopy<Exec>::exists) {
      for_each_pack([](int /*i*/, const T* from, T* to) { start_pack(from, to); });
    } else {
      for_each_pack([&](int i, const T* from, T* /*to*/) { loaded[i] = load_pack<width>(from); });
      for_each_pack([&](int i, const T* /*from*/, T* to) { store_pack(loaded[i], to); });
    }
  }

  /// The same for a team that loads only one box. All Threads call it.
  template <int Threads> KOKKOS_FORCEINLINE_FUNCTION void start_loading(int rank, Index origin, T* scratch) const {
    constexpr int batch = 3;
    if (AsyncCopy<Exec>::exists && axes_of_runs_ == 0 && is_inner(origin)) {
      const T* const from = data_ + (origin - skew(origin));
      COBBLE_UNROLL_BY(2)
      for (int at = rank * width; at < skew(origin) + run_; at += Threads * width) start_pack(from + at, scratch + at);
      return;
    }
    COBBLE_KEEP_ROLLED
    for (int first = rank; first < packs(); first += batch * Threads)
      start_loading(own_packs<batch>(first, Threads), origin, scratch);
  }

  /// Where the runs lie along one axis at most, and a team takes whole ones in a round, each thread's packs are evenly
  /// spaced. That spares a team which loads many boxes both the walk and the registers of `own_packs`.
  struct Spacing {
    int round = 0; ///< Its packs, or 0 if the box is not of that kind.
    BoxWalk::Place step = {};
  };

  [[nodiscard]] Spacing spacing_for(int threads) const {
    const int round = axes_of_runs_ == 0 ? threads : axes_of_runs_ == 1 ? threads - threads % packs_in_run_ : 0;
    return {round, packs_(round)};
  }

  /// `place` is that of the pack whose number is the thread's `rank`.
  KOKKOS_FORCEINLINE_FUNCTION void start_loading(const Spacing& spacing, int rank, BoxWalk::Place place, Index origin,
                                                 T* scratch) const {
    if (rank >= spacing.round) return;
    const auto for_each_pack = [&](auto move) {
      COBBLE_KEEP_ROLLED
      for (int number = rank; number < packs(); number += spacing.round) {
        move(pack_at(place, 0));
        place = {place.x + spacing.step.x, place.y + spacing.step.y};
      }
    };
    place.y += static_cast<std::uint32_t>(skew(origin));
    if (!is_inner(origin)) return for_each_pack([&](PackPlace pack) { load_within_span(pack, origin, scratch); });
    const T* const corner = data_ + origin;
    for_each_pack([&](PackPlace pack) {
      if (pack.starts_before(run_)) start_pack(corner + pack.in_memory, scratch + pack.in_scratch());
    });
  }

  /// All Threads call it, after a barrier.
  template <int Threads, int Count>
  KOKKOS_FORCEINLINE_FUNCTION void store(int rank, const OwnPacks<Count>& own, Index origin, const T* scratch) const {
    T* const corner = data_ + origin;
    COBBLE_UNROLL
    for (int i = 0; i < Count; ++i)
      if (const PackPlace pack = pack_at(own[i], skew(origin));
          pack.halves >= 0 && pack.starts_before(run_ - width + 1))
        store_pack(load_pack<width>(scratch + pack.in_scratch()), corner + pack.in_memory);
    // The last threads had the fewest packs.
    COBBLE_KEEP_ROLLED
    for (int run = Threads - 1 - rank; run * packs_in_run_ < packs(); run += Threads) {
      const BoxWalk::Place start = packs_(run * packs_in_run_);
      store_ends<1>(scratch, skew(origin) + low_half(start.y), run_, corner + start.x);
    }
  }

private:
  static constexpr int most_elements = (1 << 16) - 2 * width - 1;
  static constexpr int past_any_run = (1 << 15) - 1;

  /// Where a pack starts.
  struct PackPlace {
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int in_scratch() const {
      return low_half(static_cast<std::uint32_t>(halves));
    }
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool starts_before(int in_run) const {
      return halves < joined_halves(0, in_run);
    }

    int in_memory;
    int halves; ///< In scratch, and from the start of its run.
  };

  KOKKOS_FORCEINLINE_FUNCTION static PackPlace pack_at(BoxWalk::Place place, int skew) {
    const int halves = static_cast<int>(place.y) + skew;
    const int back = halves & (width - 1);
    return {static_cast<int>(place.x) - back, halves - joined_halves(back, back)};
  }

  /// Whether all packs of the box lie within the span.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_inner(Index origin) const {
    return origin >= width && origin <= last_inner_origin_;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void start_pack(const T* from, T* to) {
    if constexpr (AsyncCopy<Exec>::exists) {
      AsyncCopy<Exec>::template start_pack<(sizeof(T) > 1)>(to, from, width * sizeof(T));
    } else {
      store_pack(load_pack<width>(from), to);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_within_span(PackPlace pack, Index origin, T* scratch) const {
    const Index first = origin + pack.in_memory;
    if (!pack.starts_before(run_)) return;
    if (first >= 0 && first + width <= span_) return start_pack(data_ + first, scratch + pack.in_scratch());
    COBBLE_KEEP_ROLLED
    for (Index i = larger<Index>(first, 0); i < smaller(first + width, span_); ++i)
      scratch[pack.in_scratch() + (i - first)] = data_[i];
  }

  /// Rows that would all start in the same few banks are better apart.
  [[nodiscard]] bool continues_run(Index stride) const {
    if (bytes_of<T> * stride % 128 == 0) return false;
    return std::is_const_v<Element> ? stride < run_ + width + 1 : stride == run_;
  }

  /// It keeps the stride's alignment, lets no two runs share a pack, and spreads them over the banks.
  [[nodiscard]] Index pitch_for(Index stride) const {
    const Index least = footprint_ + width - 1;
    const Index pitch = least + ((stride - least) & (width - 1));
    return (bytes_of<T> * pitch + 7) % 32 < 15 ? pitch + width : pitch;
  }

  /// Stores what lies outside a run's whole packs, in aligned pieces of N elements and more.
  template <int N> KOKKOS_FORCEINLINE_FUNCTION static void store_ends(const T* scratch, int first, int count, T* to) {
    if constexpr (N < width) {
      if ((first & N) != 0 && count >= N) {
        store_pack(load_pack<N>(scratch + first), to);
        first += N;
        count -= N;
        to += N;
      }
      if ((count & N) != 0) {
        count -= N;
        store_pack(load_pack<N>(scratch + first + count), to + count);
      }
      store_ends<2 * N>(scratch, first, count, to);
    }
  }

  Element* data_;
  Index span_;
  Index last_inner_origin_ = 0; ///< Of a box whose packs end within the span.
  int run_ = 1;                 ///< From a run's first element to its last.
  int footprint_ = 1;           ///< The same for the box in scratch.
  int packs_in_run_ = 1;
  int axes_of_runs_ = 0;
  int pitch_[max_rank] = {};
  bool fits_ = false;
  BoxWalk packs_; ///< To a pack's offset in memory as x, and to those in scratch and in its run as the halves of y.
};

} // namespace cobble::detail
