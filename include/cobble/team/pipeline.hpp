#pragma once

// A software pipeline: while a team works on some tiles, those of later phases are on their way to scratch. They come
// by bulk copies (TMA), by each thread's asynchronous copies (cp.async) or through registers, as the device and the
// views allow.

#include <cobble/team/mainloop.hpp>

#include <string>
#include <utility>

namespace cobble {

namespace detail {

template <class T> inline constexpr bool is_tile_source = false;
template <class Exec, class T, int Rows, int Cols, class Layout>
inline constexpr bool is_tile_source<TileSource<Exec, T, Rows, Cols, Layout>> = true;

template <class First, class... Rest> struct FirstOf {
  using type = First;
};

} // namespace detail

/// Any TileSource.
template <class T>
concept AnyTileSource = detail::is_tile_source<T>;

/// Scratch for a team of Threads that holds a tile of each source for up to MostStages phases: as many as fit the
/// device and are of use on it.
template <int Threads, int MostStages, AnyTileSource... Sources> class Pipeline {
  using First = typename detail::FirstOf<Sources...>::type;
  using Exec = typename First::execution_space;
  using Async = detail::AsyncCopy<Exec>;
  static constexpr int threads = team_threads<Exec, Threads>;
  static constexpr int alignment = std::max({Sources::Tile::alignment...});
  using Unit = detail::AlignedBytes<alignment>;
  static constexpr int stage_bytes = detail::bytes_before<alignment, Sources...>(sizeof...(Sources));
  static constexpr bool has_maps = (Sources::has_map && ...);
  static constexpr Index state_bytes = 16;

  static_assert(MostStages > 0 && Threads > 0 && std::has_single_bit(static_cast<unsigned>(Threads)),
                "cobble::Pipeline: it needs a stage, and a power of two of threads");
  static_assert(CpuSpace<Exec> || scratch_bytes<Unit>(stage_bytes / alignment) <= most_scratch<Exec>,
                "cobble::Pipeline: one tile of each source is more than this device's scratch holds");

public:
  /// The phases whose tiles it holds at once.
  static constexpr int stages =
      Async::exists ? static_cast<int>(std::clamp<Index>((most_scratch<Exec> - alignment) / (stage_bytes + state_bytes),
                                                         1, MostStages))
                    : 1;
  /// The scratch that it takes.
  static constexpr Index bytes =
      scratch_bytes<Unit>(stages * stage_bytes / alignment) + (has_maps ? stages * state_bytes : 0);

  /// All threads construct the same blocks in the same order. It does not synchronise.
  template <AnyTeam Team>
  KOKKOS_FORCEINLINE_FUNCTION Pipeline(const Team& team, const TileSequence<Sources>&... tiles)
      : loop_{{tiles}..., reinterpret_cast<std::byte*>(team.template scratch<Unit>(stages * stage_bytes / alignment))},
        states_(team.template scratch<std::byte>(has_maps ? stages * state_bytes : 0)) {
    detail::check_team_size<threads>(team);
  }

  /// For a report.
  template <class Kernel> static std::string instructions([[maybe_unused]] const Exec& exec) {
    if constexpr (stages > 1) {
      if constexpr (has_maps) {
        if (First::Bulk::template runs_on<Kernel>(exec))
          return detail::join(stages, " stages by ", First::Bulk::name, " where the views are aligned");
      }
      return detail::join(stages, " stages by ", Async::name);
    } else {
      return CpuSpace<Exec> ? "plain copies" : "loads through registers";
    }
  }

  /// See `for_each_phase`.
  template <AnyTeam Team, class Compute>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team& team, Index phases, Compute& compute) const {
    team.barrier();
    if constexpr (CpuSpace<Exec>) {
      loop_.on_host(team, phases, compute);
    } else if constexpr (stages == 1) {
      loop_.through_registers(team, phases, compute);
    } else {
      if constexpr (has_maps && requires { requires First::Bulk::is_compiled; }) {
        using Stage = typename First::Bulk::Stage;
        static_assert(sizeof(Stage) == state_bytes);
        if (loop_.has_maps()) return loop_.by_bulk_copies(team, reinterpret_cast<Stage*>(states_), phases, compute);
      }
      loop_.template by_async_copies<Async>(team, phases, compute);
    }
  }

private:
  typename detail::MainloopFor<threads, stages, alignment, std::index_sequence_for<Sources...>, Sources...>::type loop_;
  std::byte* states_;
};

namespace detail {
template <class T> inline constexpr bool is_pipeline = false;
template <int Threads, int MostStages, class... Sources>
inline constexpr bool is_pipeline<Pipeline<Threads, MostStages, Sources...>> = true;
} // namespace detail

/// Calls `compute(phase, tiles...)` for each of `phases` phases, with the next tile of each sequence, which it must
/// only read. All threads call it. It synchronises before its first load and after its last phase, but need not between
/// them.
template <AnyTeam Team, class Compute, int Threads, int MostStages, class... Sources>
KOKKOS_FORCEINLINE_FUNCTION void for_each_phase(const Team& team, Index phases, Compute compute,
                                                const Pipeline<Threads, MostStages, Sources...>& pipeline) {
  static_assert(std::is_invocable_v<Compute&, Index, typename Sources::Tile...>,
                "cobble::for_each_phase: the function must take the phase, and then a tile of each source");
  pipeline.run(team, phases, compute);
}

} // namespace cobble
