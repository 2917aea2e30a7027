#pragma once

// The loops of a pipeline, one for each way that tiles can reach scratch.

#include <cobble/team/tile_copy.hpp>

#include <numeric>
#include <utility>

namespace cobble::detail {

/// One source's part of a pipeline. Its tile is Offset bytes into each stage.
template <std::size_t Number, class Source, int Offset> struct PipelineInput {
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static typename Source::Lines lines(std::byte* stage) {
    return typename Source::Lines(stage + Offset);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static typename Source::Tile tile(std::byte* stage,
                                                                              Writer writer = Writer::threads) {
    return typename Source::Tile(stage + Offset, writer);
  }

  using Tile = typename Source::Tile;
  template <int Threads> struct Staged : StagedTile<Source, Threads> {};

  TileSequence<Source> tiles;
};

template <class... Bases> struct AllOf : Bases... {};

/// The main loops. Each calls `compute(phase, tiles...)` for each phase, and ends with a barrier.
template <int Threads, int Stages, int StageBytes, class... Inputs> struct Mainloop : Inputs... {
  /// No thread waits for another: the last lane group to finish with a stage starts the copies that refill it.
  template <class Team, class Stage, class Compute>
  KOKKOS_FORCEINLINE_FUNCTION void by_bulk_copies(const Team& team, Stage* states, Index phases,
                                                  Compute& compute) const {
    const auto start = [&](Index phase, int stage) {
      states[stage].expect((Inputs::Tile::Arrangement::bytes + ...));
      (start_bulk_copies(Inputs::tiles, phase, Inputs::lines(memory + stage * StageBytes), states[stage]), ...);
    };
    if (team.rank() == 0) {
      COBBLE_KEEP_ROLLED
      for (int stage = 0; stage < Stages; ++stage) {
        states[stage].open();
        if (stage < phases) start(stage, stage);
      }
    }
    team.barrier();
    int stage = 0;
    int parity = 0;
    COBBLE_KEEP_ROLLED
    for (Index phase = 0; phase < phases; ++phase) {
      states[stage].wait(parity);
      compute(phase, Inputs::tile(memory + stage * StageBytes, Writer::bulk_copy)...);
      team.lane_barrier();
      if (team.lane() == 0 && phase + Stages < phases && states[stage].is_last_of(Threads / Team::lanes))
        start(phase + Stages, stage);
      team.lane_barrier();
      stage = stage + 1 < Stages ? stage + 1 : 0;
      parity ^= stage == 0 ? 1 : 0;
    }
    team.barrier();
    if (team.rank() < Stages) states[team.rank()].close();
    team.barrier();
  }

  template <class Async, class Team, class Compute>
  KOKKOS_FORCEINLINE_FUNCTION void by_async_copies(const Team& team, Index phases, Compute& compute) const {
    int to_fill = 0;
    // The first turns only fill, so that the kernel holds the code of the copies once.
    COBBLE_KEEP_ROLLED
    for (Index coming = 0; coming < phases + Stages - 1; ++coming) {
      const Index phase = coming - (Stages - 1);
      if (phase >= 0) {
        Async::template wait<Stages - 2>();
        team.barrier();
      }
      const int to_use = to_fill < (Stages - 1) * StageBytes ? to_fill + StageBytes : 0;
      if (coming < phases)
        (start_copies<Async, Threads>(team, Inputs::tiles, coming, Inputs::lines(memory + to_fill)), ...);
      Async::commit();
      if (phase >= 0) compute(phase, Inputs::tile(memory + to_use)...);
      to_fill = to_use;
    }
    team.barrier();
  }

  /// One stage is in scratch and the next in registers, so that large tiles fit a scratch of 64 KB.
  template <class Team, class Compute>
  KOKKOS_FORCEINLINE_FUNCTION void through_registers(const Team& team, Index phases, Compute& compute) const {
    AllOf<typename Inputs::template Staged<Threads>...> staged;
    if (phases > 0)
      (static_cast<typename Inputs::template Staged<Threads>&>(staged).fetch(team, Inputs::tiles, 0), ...);
    COBBLE_KEEP_ROLLED
    for (Index phase = 0; phase < phases; ++phase) {
      (static_cast<typename Inputs::template Staged<Threads>&>(staged).commit(team, Inputs::tiles, phase,
                                                                              Inputs::lines(memory)),
       ...);
      team.barrier();
      if (phase + 1 < phases)
        (static_cast<typename Inputs::template Staged<Threads>&>(staged).fetch(team, Inputs::tiles, phase + 1), ...);
      compute(phase, Inputs::tile(memory)...);
      team.barrier();
    }
  }

  template <class Team, class Compute>
  KOKKOS_FORCEINLINE_FUNCTION void on_host(const Team& team, Index phases, Compute& compute) const {
    for (Index phase = 0; phase < phases; ++phase) {
      COBBLE_ON_HOST(((copy_host_tile(team, Inputs::tiles, phase, Inputs::lines(memory)), ...);))
      compute(phase, Inputs::tile(memory)...);
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_maps() const {
    return ((Inputs::tiles.source.map.is_usable() && moves_in_packs(Inputs::tiles)) && ...);
  }

  std::byte* memory;
};

template <int Alignment, class... Sources> constexpr int bytes_before(std::size_t number) {
  const int bytes[] = {static_cast<int>(round_up(Sources::Tile::aligned_bytes, Alignment))...};
  return std::accumulate(bytes, bytes + number, 0);
}

template <int Threads, int Stages, int Alignment, class Numbers, class... Sources> struct MainloopFor;
template <int Threads, int Stages, int Alignment, std::size_t... Numbers, class... Sources>
struct MainloopFor<Threads, Stages, Alignment, std::index_sequence<Numbers...>, Sources...> {
  using type = Mainloop<Threads, Stages, bytes_before<Alignment, Sources...>(sizeof...(Sources)),
                        PipelineInput<Numbers, Sources, bytes_before<Alignment, Sources...>(Numbers)>...>;
};

} // namespace cobble::detail
