#pragma once

// The copy for any extents. All boxes are alike, so a thread works out once where its elements lie in one,
// and then moves box after box with no index arithmetic, reading the next while it writes the last.

#include <cobble/layout/params.hpp>
#include <cobble/team/box_plan.hpp>
#include <cobble/team/work_queue.hpp>

namespace cobble::detail {

template <class Exec, class From, class To> struct BoxedCopy {
  static constexpr int threads = team_threads<Exec, 512>;
  static constexpr int teams_per_unit = 2;
  static constexpr int share = clamped(32 / static_cast<int>(larger(sizeof(From), sizeof(To))), 1, 8);
  static constexpr int capacity = threads * share;
  static constexpr Index scratch = scratch_bytes<To>(2 * capacity) + TasksAhead<Offsets>::bytes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    To* const stages = team.template scratch<To>(2 * capacity);
    const auto is_mine = [&](int i) { return i * threads + team.rank() < volume; };
    int source[share];
    int target[share];
    int staged_at[share];
    COBBLE_UNROLL
    for (int i = 0; i < share; ++i) {
      const int number = smaller(i * threads + team.rank(), volume - 1);
      const Offsets written = writes(number);
      source[i] = static_cast<int>(reads(number).x);
      target[i] = static_cast<int>(written.y);
      staged_at[i] = slot(static_cast<int>(written.x));
    }

    From values[share];
    const auto read = [&](Offsets origin) {
      COBBLE_UNROLL
      for (int i = 0; i < share; ++i) values[i] = (from + origin.x)[source[i]];
    };
    // With fixed shares teams drift apart, and neighbouring boxes no longer meet in the last cache: 15% on an H200.
    const auto origin_of = [&](Index box) { return box >= 0 ? origins[box] : Offsets{-1, -1}; };
    TasksAhead<Offsets> queue(team, {ticket, 0, origins.size(), 1}, origin_of);
    read(queue.coming());
    for (int turn = 0; queue.coming().x >= 0; turn ^= 1) {
      To* const stage = stages + turn * capacity;
      To* const corner = to + queue.coming().y;
      queue.advance(team, origin_of);
      COBBLE_UNROLL
      for (int i = 0; i < share; ++i) stage[slot(i * threads + team.rank())] = convert<To>(values[i]);
      if (queue.coming().x >= 0) read(queue.coming());
      team.barrier();
      COBBLE_UNROLL
      for (int i = 0; i < share; ++i)
        if (is_mine(i)) corner[target[i]] = stage[staged_at[i]];
    }
    queue.close(team);
  }

  /// Each round of the banks is shuffled by a hash of its number, since a box is read back at any stride.
  KOKKOS_FORCEINLINE_FUNCTION static int slot(int number) {
    if constexpr (threads == 1) return number;
    return number ^ static_cast<int>((static_cast<unsigned>(number) >> 5) * 0x9e3779b1U >> 27);
  }

  const From* from;
  To* to;
  int volume;
  Walk reads;
  Walk writes;
  BoxOrigins origins;
  Index* ticket;
};

template <class Exec, class From, class To> BoxPlan plan_boxes(const CopyParams<From, To>& params) {
  // A sector that is partly written must also be read, so the end of a run costs a store twice as much.
  return {params.axes, 2 * bytes_of<From>, bytes_of<To>, BoxedCopy<Exec, From, To>::capacity};
}

template <class From, class To>
Choice box_choice(const CopyParams<From, To>& params, const Axes& box, const char* kernel, const char* reason) {
  Choice choice = params.choice(kernel, reason, 0);
  for (int i = 0; i < box.rank; ++i) {
    const Index extent = params.axes.axis[i].extent;
    choice.tile[i] = box.axis[i].extent;
    choice.traffic_bytes *= static_cast<double>(round_up(extent, choice.tile[i])) / static_cast<double>(extent);
  }
  return choice;
}

/// The plan must be compact.
template <class Exec, class From, class To>
void copy_in_boxes(const Call& call, const Exec& exec, const CopyParams<From, To>& params, const BoxPlan& plan,
                   const char* reason) {
  using Kernel = BoxedCopy<Exec, From, To>;
  const Workspace<std::byte, Exec> workspace(exec, 0);
  const Kernel kernel{params.from,
                      params.to,
                      static_cast<int>(plan.volume()),
                      plan.reads(),
                      Walk(plan.writes_from_numbers()),
                      BoxOrigins(plan),
                      workspace.template zeroed<Index>()};
  run(call, exec, box_choice(params, plan.writes(), "cobble::copy::boxed", reason),
      {.teams = smaller(kernel.origins.size(), resident_teams<Kernel>(exec, {.scratch = Kernel::scratch})),
       .scratch = Kernel::scratch},
      kernel);
}

} // namespace cobble::detail
