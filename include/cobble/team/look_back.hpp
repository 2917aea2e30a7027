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
  Index tiles = 1;
  Index scans = 1; ///< How many independent scans have so many tiles each.
  int width = 0;   ///< The lanes that share one scan, a power of two from 2; 0 is a whole group.
};

template <class T, ExecutionSpace Exec> class LookBack;

/// A kernel's side of a LookBack.
template <class T> class TilePrefixes {
  static_assert(std::is_trivially_destructible_v<T>, "cobble: totals are moved as bytes, so they cannot own memory");

public:
  /// The scratch that its calls need beyond what the kernel has taken. They give it back.
  static constexpr Index bytes = detail::larger(scratch_bytes<T>(1), TaskSource::bytes);

  /// Numbers the teams in the order in which they call it, so a team that has an earlier tile has started. All threads
  /// call it, once; it synchronises.
  template <AnyTeam Team> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index take_tile(const Team& team) const {
    return tiles_ == 1 ? team.index() : TaskSource{tickets_, 0, team.count()}.take_by_team(team);
  }

  /// Publishes a tile's total, and waits for the reduction of all tiles before it. All threads call it, once for each
  /// tile; it synchronises.
  template <AnyTeam Team, Reduction Op>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T before(const Team& team, Index tile, const T& total, const Op& op) const {
    T* const slot = Team(team).template scratch<T>(1);
    if (team.group() == 0) {
      const T found = before_by_lanes(team, 0, tile, total, op);
      if (team.lane() == 0) *slot = found;
    }
    team.barrier();
    const T prefix = *slot;
    team.barrier();
    return prefix;
  }

  /// The same by each run of `width` lanes, for a scan of its own. All lanes of a group call it, with the same tile.
  template <AnyTeam Team, Reduction Op>
  [[nodiscard]] KOKKOS_FUNCTION T before_by_lanes(const Team& team, Index scan, Index tile, T total,
                                                  const Op& op) const {
    T prefix = detail::identity_of<T>(op);
    if (tiles_ == 1) return prefix;
    constexpr int each = children_of_lane<Team::lanes>;
    const int place = team.lane() & (width_ - 1);
    const int last_child = (1 << child_bits_) - 1;
    Word* level = words_ + scan * nodes_ * words;
    bool ends_node = true;
    COBBLE_KEEP_ROLLED
    for (Index node = tile, nodes = tiles_; node > 0 || ends_node; node >>= child_bits_, nodes >>= child_bits_) {
      if (ends_node && place == 0) publish(level + node * words, total);
      const int earlier = static_cast<int>(node) & last_child;
      T siblings = detail::identity_of<T>(op);
      for (int child = place * each; child < detail::smaller((place + 1) * each, earlier); ++child)
        siblings = op(siblings, await(level + (node - earlier + child) * words));
      siblings = lane_scan(team, siblings, op, width_).total;
      prefix = op(siblings, prefix);
      total = op(siblings, total);
      ends_node = ends_node && earlier == last_child;
      level += nodes * words;
    }
    return prefix;
  }

private:
  template <class, ExecutionSpace> friend class LookBack;

  // Each word has 32 bits of a total and a flag of its own, so a total of any size needs no fence.
  using Word = std::uint64_t;
  static constexpr int words = (sizeof(T) + 3) / 4;
  static constexpr Word flag = Word{1} << 32;

  template <int Lanes> static constexpr int children_of_lane = Lanes == 1 ? 8 : 1;

  KOKKOS_FORCEINLINE_FUNCTION static void publish(Word* node, const T& total) {
    std::uint32_t parts[words] = {};
    __builtin_memcpy(parts, static_cast<const void*>(&total), sizeof(T));
    COBBLE_UNROLL
    for (int i = 0; i < words; ++i) detail::publish_word(node + i, flag | parts[i]);
  }

  KOKKOS_FORCEINLINE_FUNCTION static T await(Word* node) {
    std::uint32_t parts[words];
    for (;; detail::pause_for_word()) {
      Word in_all = flag;
      COBBLE_UNROLL
      for (int i = 0; i < words; ++i) {
        const Word word = detail::read_word(node + i);
        parts[i] = static_cast<std::uint32_t>(word);
        in_all &= word;
      }
      if (in_all != 0) break;
    }
    T total;
    __builtin_memcpy(static_cast<void*>(&total), parts, sizeof(T));
    return total;
  }

  Index* tickets_ = nullptr;
  Word* words_ = nullptr;
  Index tiles_ = 1;
  Index nodes_ = 0; ///< Of one scan's tree.
  int width_ = 1;
  int child_bits_ = 0;
};

/// What the tiles of a one-pass scan of T tell each other, for one launch on `exec` while this object lives.
template <class T, ExecutionSpace Exec> class LookBack {
  using Word = typename TilePrefixes<T>::Word;
  static constexpr int lanes = Traits<Exec>::lanes;

public:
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
    for (Index nodes = shape.tiles; nodes > 0 && shape.tiles > 1; nodes >>= prefixes.child_bits_)
      prefixes.nodes_ += nodes;
    return prefixes;
  }

  TilePrefixes<T> prefixes_;
  Index size_;
  Workspace<Word, Exec> words_;
};

} // namespace cobble
