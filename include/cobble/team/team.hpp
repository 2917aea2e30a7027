#pragma once

#include <cobble/backend/grid.hpp>
#include <cobble/backend/traits.hpp>
#include <cobble/view/scalar.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cobble {

/// The scratch that `team.scratch<T>(count)` takes.
template <class T> KOKKOS_FUNCTION constexpr Index scratch_bytes(Index count) {
  constexpr Index step = detail::scratch_alignment;
  constexpr Index slack = alignof(T) > step ? static_cast<Index>(alignof(T)) - step : 0;
  return (count * static_cast<Index>(sizeof(T)) + step - 1) / step * step + slack;
}

/// The level-0 scratch that a Kokkos::TeamPolicy needs so that its member can be wrapped with `bytes`.
constexpr std::size_t member_scratch(Index bytes) {
  return static_cast<std::size_t>(bytes + detail::scratch_alignment);
}

namespace detail {

template <class T> inline constexpr int words_in = (sizeof(T) + 3) / 4;
template <class T> struct WordsOf {
  std::uint32_t word[words_in<T>];
};

// These copy a word at a time, since nvcc keeps what one memcpy of 16 bytes or more copies out of registers.

template <class T> KOKKOS_FORCEINLINE_FUNCTION WordsOf<T> words_of(const T& value) {
  WordsOf<T> words{};
  COBBLE_UNROLL
  for (std::size_t i = 0; i < sizeof(T); i += 4)
    __builtin_memcpy(words.word + i / 4, reinterpret_cast<const std::byte*>(&value) + i,
                     smaller<std::size_t>(sizeof(T) - i, 4));
  return words;
}

template <class T> KOKKOS_FORCEINLINE_FUNCTION void set_words(T& value, const WordsOf<T>& words) {
  COBBLE_UNROLL
  for (std::size_t i = 0; i < sizeof(T); i += 4)
    __builtin_memcpy(reinterpret_cast<std::byte*>(&value) + i, words.word + i / 4,
                     smaller<std::size_t>(sizeof(T) - i, 4));
}

} // namespace detail

/// One thread's handle on its team. The team's threads share scratch memory and a barrier. They form
/// groups of `lanes` neighbours (a warp, wave or sub-group), which can also exchange registers.
template <ExecutionSpace Exec, int Lanes = Traits<Exec>::lanes> class Team {
  static_assert(Lanes == 1 || Lanes == Traits<Exec>::lanes, "cobble::Team: Lanes must be the back end's, or 1");
  using Thread = typename Traits<Exec>::Thread;

public:
  using execution_space = Exec;       ///< The back end that it runs on.
  static constexpr int lanes = Lanes; ///< The threads in a group.

  /// @private
  KOKKOS_FUNCTION Team(const Thread& thread, const detail::TeamContext& context) : thread_(thread), context_(context) {}

  /// Wraps the member of a Kokkos::TeamPolicy kernel, taking `bytes` of its level-0 scratch. Every thread and
  /// vector lane of the Kokkos team is a thread here, and they must fill whole lane groups.
  KOKKOS_FUNCTION explicit Team(const typename Thread::Member& member, Index bytes = 0)
      : thread_(member), context_{member.league_rank(), member.league_size(), nullptr, bytes} {
    if (Lanes > 1 && (size() % Lanes != 0 || thread_.hardware_lanes() != Lanes))
      detail::abort_kernel("cobble::Team: the Kokkos team does not fill whole lane groups; use Team<Exec, 1>");
    if (bytes == 0) return;
    context_.scratch = static_cast<std::byte*>(
        member.team_scratch(0).get_shmem_aligned(static_cast<std::size_t>(bytes), detail::scratch_alignment));
    if (context_.scratch == nullptr)
      detail::abort_kernel("cobble::Team: the policy needs cobble::member_scratch(bytes) of level-0 scratch");
  }

  /// Which team of the launch this is.
  [[nodiscard]] KOKKOS_FUNCTION Index index() const { return context_.index; }
  /// The teams of the launch.
  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return context_.count; }

  /// Which thread of the team this is.
  [[nodiscard]] KOKKOS_FUNCTION int rank() const { return thread_.rank(); }
  /// The threads of the team.
  [[nodiscard]] KOKKOS_FUNCTION int size() const { return thread_.size(); }

  /// Which lane group of the team this is.
  [[nodiscard]] KOKKOS_FUNCTION int group() const { return static_cast<int>(static_cast<unsigned>(rank()) / Lanes); }
  /// The lane groups of the team.
  [[nodiscard]] KOKKOS_FUNCTION int groups() const { return size() / Lanes; }
  /// This thread's place in its group.
  [[nodiscard]] KOKKOS_FUNCTION int lane() const { return rank() & (Lanes - 1); }

  /// All threads call it. They wait for each other, and then see each other's writes.
  KOKKOS_FUNCTION void barrier() const { thread_.barrier(); }

  /// The same for the lanes of one group.
  KOKKOS_FUNCTION void lane_barrier() const {
    if constexpr (Lanes > 1) thread_.lane_barrier();
  }

  /// All lanes of a group call it. Each gets the `value` of the lane that it names.
  template <class T> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T shuffle(const T& value, int from_lane) const {
    return exchange<false>(value, from_lane);
  }

  /// All lanes of a group call it. Each gets the `value` of lane `lane() ^ bits`.
  template <class T> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T shuffle_xor(const T& value, int bits) const {
    return exchange<true>(value, bits);
  }

  /// All lanes of a group call it. Each gets the `value` of the lane `distance` below it, or its own if there is none.
  template <class T> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T shuffle_up(const T& value, int distance) const {
    return shuffle(value, lane() >= distance ? lane() - distance : lane());
  }

  /// All lanes of a group call it. Each gets one bit for each lane's vote.
  [[nodiscard]] KOKKOS_FUNCTION LaneMask ballot(bool vote) const {
    if constexpr (Lanes > 1) {
      return thread_.ballot(vote);
    } else {
      return vote ? 1 : 0;
    }
  }

  /// Takes the next `scratch_bytes<T>(count)` of scratch, uninitialised. All threads make the same calls in
  /// the same order. A copy of the Team takes its own way from here, so what the copy takes is temporary.
  template <class T> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T* scratch(Index count) const {
    std::byte* start = context_.scratch + taken_;
    taken_ += scratch_bytes<T>(count);
    if (taken_ > context_.listed_bytes && taken_ > context_.scratch_bytes)
      detail::abort_kernel("cobble::Team: the kernel takes more scratch than its launch asked for");
    if constexpr (alignof(T) > detail::scratch_alignment)
      start += -reinterpret_cast<std::uintptr_t>(start) % alignof(T);
    return reinterpret_cast<T*>(start);
  }

  /// Adds atomically to a 32-bit integer in scratch, and returns what it held. Any thread may call it.
  template <std::integral T>
    requires(sizeof(T) == 4)
  KOKKOS_FORCEINLINE_FUNCTION T fetch_add(T* counter, T amount) const {
    return thread_.fetch_add_in_scratch(counter, amount);
  }

private:
  template <bool Xor, class T> KOKKOS_FORCEINLINE_FUNCTION T exchange(T value, [[maybe_unused]] int partner) const {
    if constexpr (Lanes > 1) {
      auto words = detail::words_of(value);
      COBBLE_UNROLL
      for (int i = 0; i < detail::words_in<T>; ++i)
        words.word[i] = Xor ? thread_.shuffle_xor(words.word[i], partner) : thread_.shuffle(words.word[i], partner);
      detail::set_words(value, words);
    }
    return value;
  }

  Thread thread_;
  detail::TeamContext context_;
  mutable Index taken_ = 0;
};

/// For `Team team(member, bytes)`.
template <class Member>
COBBLE_DEDUCTION_GUIDE Team(const Member&, Index = 0)
    -> Team<typename Member::execution_space, Traits<typename Member::execution_space>::member_lanes>;

namespace detail {
template <class T> inline constexpr bool is_team = false;
template <class Exec, int Lanes> inline constexpr bool is_team<Team<Exec, Lanes>> = true;

/// It costs nothing in a kernel that fixes its `threads`.
template <int Threads, class Team> KOKKOS_FORCEINLINE_FUNCTION void check_team_size(const Team& team) {
  if (team.size() != Threads) abort_kernel("cobble: the team's size is not the one that its blocks were made for");
}
} // namespace detail

/// A `Team` of any execution space.
template <class T>
concept AnyTeam = detail::is_team<T>;

} // namespace cobble
