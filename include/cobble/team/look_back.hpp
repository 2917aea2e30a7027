#pragma once

// Decoupled look-back (Merrill and Garland), by which a scan over many tiles makes one pass. Here the tiles' totals
// form a fixed tree: the last child of each node publishes the node's total, and a tile adds up the earlier siblings of
// its ancestors. So no long chain of teams wait for each other, and the order of operations does not depend on timing.

#include <cobble/backend/pack.hpp>
#include <cobble/backend/published_word.hpp>
#include <cobble/team/scan.hpp>
#include <cobble/team/work_queue.hpp>

#include <bit>

namespace cobble {

/// The shape of a LookBack. Fields keep this order.
struct LookBackShape {
  Index tiles = 1; ///< In each scan.
  Index scans = 1; ///< How many independent scans have so many tiles each.
  int width = 0;   ///< The lanes that share one scan, a power of two from 2; 0 is a whole group.
};

template <class T, ExecutionSpace Exec> class LookBack;

/// A kernel's side of a LookBack.
template <class T> class TilePrefixes {
  static_assert(std::is_trivially_destructible_v<T>, "cobble: totals are moved as bytes, so they cannot own memory");

public:
  /// The scratch that its calls need beyond what the kernel has taken. They give it back.
  static constexpr Index bytes = detail::larger(team_scan_bytes<T>, TaskSource::bytes);

  /// Numbers the teams in the order in which they call it, so a team that has an earlier tile has started. All threads
  /// call it, once; it synchronises.
  template <AnyTeam Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index take_tile(const Team& team) const {
    return tiles_ == 1 ? team.index() : TaskSource{tickets_, 0, team.count()}.take_by_team(team);
  }

  /// Publishes a tile's total, and waits for the reduction of all tiles before it. All threads call it, once for each
  /// tile; it synchronises.
  template <AnyTeam Team, Reduction Op>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T before(const Team& team, Index tile, const T& total, const Op& op) const {
    if (tiles_ == 1) return detail::identity_of<T>(op);
    // Each level of the tree is a trip to memory, so the groups take one each. No tree has more than there are slots.
    T* const of_level = Team(team).template scratch<T>(detail::scan_slots);
    if (team.group() == team.groups() - 1) publish_upwards(team, 0, tile, total, op);
    COBBLE_KEEP_ROLLED
    for (int level = team.group(); level < levels_; level += team.groups()) {
      const T found = earlier_siblings(team, 0, tile, level, op);
      if (team.lane() == 0) of_level[level] = found;
    }
    team.barrier();
    T prefix = of_level[0];
    COBBLE_KEEP_ROLLED
    for (int level = 1; level < levels_; ++level) prefix = op(of_level[level], prefix);
    team.barrier();
    return prefix;
  }

  /// The same by each run of `width` lanes, for a scan of its own. All lanes of a group call it, with the same tile.
  template <AnyTeam Team, Reduction Op>
  [[nodiscard]] KOKKOS_FUNCTION T before_by_lanes(const Team& team, Index scan, Index tile, const T& total,
                                                  const Op& op) const {
    T prefix = detail::identity_of<T>(op);
    if (tiles_ == 1) return prefix;
    publish_upwards(team, scan, tile, total, op);
    // Each level is a trip to memory, so those of small totals are first tried together.
    constexpr int batch = Team::lanes > 1 && words <= 2 ? 4 : 1;
    COBBLE_KEEP_ROLLED
    for (int end = levels_; end > 0; end -= batch) {
      Reading seen[batch] = {};
      COBBLE_UNROLL
      for (int i = 0; i < batch; ++i)
        if (const int level = end - 1 - i; batch > 1 && level >= 0 && first_child(team) < siblings_before(tile, level))
          seen[i] = read(eldest_sibling(scan, tile, level) + first_child(team) * words);
      COBBLE_UNROLL
      for (int i = 0; i < batch; ++i)
        if (i < end) prefix = op(prefix, earlier_siblings(team, scan, tile, end - 1 - i, op, seen[i]));
    }
    return prefix;
  }

private:
  template <class, ExecutionSpace> friend class LookBack;

  // Each word has 32 bits of a total and a flag of its own, so a total of any size needs no fence.
  using Word = std::uint64_t;
  static constexpr int words = detail::words_in<T>;
  static constexpr Word flag = Word{1} << 32;

  struct Reading {
    detail::WordsOf<T> parts;
    bool is_published;
  };

  template <int Lanes> static constexpr int children_of_lane = Lanes == 1 ? 8 : 1;

  /// Of a tile's ancestor.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word* node_of(Index scan, Index tile, int level) const {
    Index node = scan * nodes_ + (tile >> level * child_bits_);
    COBBLE_KEEP_ROLLED
    for (int below = 0; below < level; ++below) node += tiles_ >> below * child_bits_;
    return words_ + node * words;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int siblings_before(Index tile, int level) const {
    return static_cast<int>(tile >> level * child_bits_) & ((1 << child_bits_) - 1);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Word* eldest_sibling(Index scan, Index tile, int level) const {
    return node_of(scan, tile, level) - siblings_before(tile, level) * words;
  }

  /// Of those that this lane reads.
  template <class Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int first_child(const Team& team) const {
    return (team.lane() & (width_ - 1)) * children_of_lane<Team::lanes>;
  }

  /// Waits for the reduction of the earlier siblings of a tile's ancestor. This lane may have `seen` its first already.
  template <class Team, class Op>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T earlier_siblings(const Team& team, Index scan, Index tile, int level,
                                                               const Op& op, Reading seen = {}) const {
    const int end = detail::smaller(first_child(team) + children_of_lane<Team::lanes>, siblings_before(tile, level));
    T own = detail::identity_of<T>(op);
    for (int child = first_child(team); child < end; ++child, seen = {}) {
      if (!seen.is_published) seen = await(eldest_sibling(scan, tile, level) + child * words);
      T total;
      detail::set_words(total, seen.parts);
      own = op(own, total);
    }
    team.lane_barrier(); // Or the lanes stay apart, and shuffle slowly.
    return lane_scan(team, own, op, width_).total;
  }

  /// Publishes a tile's total, and that of each ancestor whose last tile it is.
  template <class Team, class Op>
  KOKKOS_FORCEINLINE_FUNCTION void publish_upwards(const Team& team, Index scan, Index tile, T total,
                                                   const Op& op) const {
    COBBLE_KEEP_ROLLED
    for (int level = 0;; ++level) {
      if (first_child(team) == 0) publish(node_of(scan, tile, level), total);
      if (siblings_before(tile, level) + 1 < 1 << child_bits_) return;
      total = op(earlier_siblings(team, scan, tile, level, op), total);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void publish(Word* node, const T& total) {
    const auto parts = detail::words_of(total);
    COBBLE_UNROLL
    for (int i = 0; i < words; ++i) detail::publish_word(node + i, flag | parts.word[i]);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Reading read(Word* node) {
    Reading reading{};
    Word in_all = flag;
    COBBLE_UNROLL
    for (int i = 0; i < words; ++i) {
      const Word word = detail::read_word(node + i);
      reading.parts.word[i] = static_cast<std::uint32_t>(word);
      in_all &= word;
    }
    reading.is_published = in_all != 0;
    return reading;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Reading await(Word* node) {
    for (;; detail::pause_for_word())
      if (const Reading reading = read(node); reading.is_published) return reading;
  }

  Index* tickets_ = nullptr;
  Word* words_ = nullptr;
  Index tiles_ = 1;
  Index nodes_ = 0; ///< Of one scan's tree.
  int width_ = 1;
  int child_bits_ = 0;
  int levels_ = 0;
};

/// What the tiles of a one-pass scan of T tell each other, for one launch on `exec` while this object lives.
template <class T, ExecutionSpace Exec> class LookBack {
  using Word = typename TilePrefixes<T>::Word;
  static constexpr int lanes = Traits<Exec>::lanes;

public:
  /// Takes and clears its temporary memory.
  LookBack(const Exec& exec, const LookBackShape& shape)
      : prefixes_(described(shape)), size_(1 + shape.scans * prefixes_.nodes_ * TilePrefixes<T>::words),
        words_(exec, size_) {
    prefixes_.tickets_ = reinterpret_cast<Index*>(words_.data());
    prefixes_.words_ = words_.data() + 1;
    if (shape.tiles > 1) Traits<Exec>::Runtime::zero(exec, words_.data(), static_cast<std::size_t>(bytes()));
  }

  /// What a kernel keeps.
  [[nodiscard]] TilePrefixes<T> prefixes() const { return prefixes_; }

  /// Its temporary memory.
  [[nodiscard]] Index bytes() const { return size_ * detail::bytes_of<Word>; }

private:
  static TilePrefixes<T> described(const LookBackShape& shape) {
    const int width = shape.width == 0 || lanes == 1 ? lanes : shape.width;
    const auto children = static_cast<unsigned>(width * TilePrefixes<T>::template children_of_lane<lanes>);
    if (shape.tiles < 0 || shape.scans < 0 || width < 1 || width > lanes || !std::has_single_bit(children) ||
        (children == 1 && shape.tiles > 1))
      detail::fail("LookBack", "there cannot be ", shape.scans, " scans of ", shape.tiles, " tiles by runs of ", width,
                   " lanes");
    TilePrefixes<T> prefixes;
    prefixes.tiles_ = shape.tiles;
    prefixes.width_ = width;
    prefixes.child_bits_ = std::countr_zero(children);
    for (Index nodes = shape.tiles; nodes > 0 && shape.tiles > 1; nodes >>= prefixes.child_bits_) {
      prefixes.nodes_ += nodes;
      ++prefixes.levels_;
    }
    return prefixes;
  }

  TilePrefixes<T> prefixes_;
  Index size_;
  Workspace<Word, Exec> words_;
};

} // namespace cobble
