#pragma once

// The copy for narrow elements, of which single ones cannot keep memory busy. A box comes to scratch by wide loads, is
// permuted from there to a second stage, and leaves by wide stores. The next box is on its way meanwhile.

#include <cobble/layout/boxed.hpp>
#include <cobble/team/paired_boxes.hpp>

namespace cobble::detail {

template <class Exec, class From, class To> struct StagedCopy {
  using Boxes = PairedBoxes<Exec, const From, To>;
  static constexpr int threads = Boxes::threads;
  static constexpr int teams_per_unit = Boxes::teams_per_unit;
  static constexpr int group = Boxes::group;

  static constexpr int in_stage = Boxes::template stage_size<From>;
  static constexpr Index scratch = 3 * Boxes::stage_bytes + TasksAhead<Offsets>::bytes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    From* const incoming = team.template scratch<From>(2 * in_stage);
    To* const outgoing = team.template scratch<To>(Boxes::template stage_size<To>);
    const auto places = boxes.own_places(team.rank());
    const auto loaded = boxes.x.template own_packs<Boxes::most_packs>(team.rank(), threads);
    const auto stored = boxes.y.template own_packs<Boxes::most_packs>(team.rank(), threads);

    const auto origin_of = [&](Index box) { return box >= 0 ? boxes.origins[box] : Offsets{-1, -1}; };
    TasksAhead<Offsets> queue(team, {ticket, 0, boxes.origins.size(), 1}, origin_of);
    const auto start_coming = [&](int turn) {
      if (queue.coming().x >= 0) boxes.x.start_loading(loaded, queue.coming().x, incoming + turn * in_stage);
    };
    start_coming(0);
    end_group_of_elements<Exec>();
    for (int turn = 0; queue.coming().x >= 0; turn ^= 1) {
      const Offsets origin = queue.coming();
      queue.advance(team, origin_of);
      start_coming(turn ^ 1);
      await_elements<Exec, 1>();
      team.barrier();
      const std::uint32_t skews = boxes.skews(origin, turn * in_stage, 0);
      COBBLE_UNROLL
      for (int first = 0; first < Boxes::share; first += group) {
        if (first * threads >= boxes.elements.size()) break;
        From values[group];
        for_first<group>(group, [&](int i) { values[i] = incoming[low_half(places[first + i].x + skews)]; });
        for_first<group>(group,
                         [&](int i) { outgoing[high_half(places[first + i].x + skews)] = convert<To>(values[i]); });
      }
      team.barrier();
      boxes.y.template store<threads>(team.rank(), stored, origin.y, outgoing);
    }
    queue.close(team);
  }

  Boxes boxes;
  Index* ticket;
};

template <class Exec, class From, class To>
bool try_staged_copy(const Call& /*call*/, const Exec& /*exec*/, const CopyParams<From, To>& /*params*/) {
  return false;
}

/// False if the views are small, or their runs too short for wide stores.
template <class Exec, class From, class To>
  requires(Stageable<Exec, From> && Stageable<Exec, To> && sizeof(From) <= 2 && sizeof(To) <= 2)
bool try_staged_copy(const Call& call, const Exec& exec, const CopyParams<From, To>& params) {
  using Kernel = StagedCopy<Exec, From, To>;
  constexpr Index shortest_run = 48;
  if (params.axes.size() <= Index{Kernel::threads} * Kernel::Boxes::share) return false;
  const auto boxes = Kernel::Boxes::plan(params.from, params.to, params.axes);
  if (!boxes || boxes->y.run_bytes() < shortest_run) return false;
  const Workspace<std::byte, Exec> workspace(exec, 0);
  const Kernel kernel{*boxes, workspace.template zeroed<Index>()};
  const Index resident = resident_teams<Kernel>(exec, {.scratch = Kernel::scratch});
  run(call, exec, box_choice(params, boxes->box, "cobble::copy::staged", "the elements are narrow"),
      {.teams = smaller(boxes->origins.size(), resident), .scratch = Kernel::scratch}, kernel);
  return true;
}

} // namespace cobble::detail
