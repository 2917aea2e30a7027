#pragma once

// Launches the search. All lanes of a group call a sink's `take(team, leaf, tally)`, which returns a Next. Its
// `pauses` says whether that can be Next::launch, and if so it also has `is_full()`. If it `takes_batches`, it has
// `take(team, batch, tally)` too, and the `cost_of_match` in a leaf. The tallies of all lanes are added.

#include <cobble/graph/plan/planner.hpp>
#include <cobble/graph/search/candidates.hpp>
#include <cobble/graph/search/walker.hpp>

namespace cobble::graph::detail {

template <class Exec, class Sink, class Conditions> struct SearchKernel {
  static constexpr int threads = team_threads<Exec, 128>;
  static constexpr int teams_per_unit = 8;
  static constexpr int groups = threads / Traits<Exec>::lanes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index group = team.index() * groups + team.group();
    const Index frame_bytes = Frame::bytes(params);
    std::byte* const frame = frames != nullptr
                                 ? frames + group * frame_bytes
                                 : team.template scratch<std::byte>(groups * frame_bytes) + team.group() * frame_bytes;
    Walker walker(team, params, donation, Frame(frame, params),
                  {slots[0] + group * slots_in_group * slots.pitch, slots.pitch}, conditions);
    if (!Sink::pauses) walker.start_afresh();
    Tally tally;
    walker.walk(tasks, sink, tally, [&] { return is_full(team); });
    tasks.hand_in(team, tally);
    if (team.lane() == 0 && donation.made != nullptr) Kokkos::atomic_add(&donation.counters->idle_groups, 1);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool is_full([[maybe_unused]] const Team<Exec>& team) const {
    if constexpr (Sink::pauses) {
      return team.shuffle(team.lane() == 0 && sink.is_full(), 0);
    } else {
      return false;
    }
  }

  SearchParams params;
  Tasks tasks;
  WorkDonation donation;
  std::byte* frames; ///< Null if they are in scratch.
  Slots slots;
  int slots_in_group;
  Sink sink;
  Conditions conditions;
};

/// A program on the device, with the memory for its search: bounded by its depth and the longest row.
template <class Exec, class Sink, class Conditions = NoConditions> class Search {
  using Kernel = SearchKernel<Exec, Sink, Conditions>;

public:
  template <class Space>
  Search(const Mining& call, const Exec& exec, const GraphParts<Space>& graph, const Program& program,
         const Candidates<Exec>* candidates = nullptr, Conditions conditions = {})
      : call_(call), exec_(exec), conditions_(conditions), levels_(exec, program.levels), steps_(exec, program.steps),
        contenders_(exec, program.contenders),
        roots_(candidates != nullptr ? candidates->of(exec, program.level(0).vertex) : Array<Vertex, Exec>()),
        params_(params_for(degree_ordered(exec, graph), graph.labels.data(), program, candidates)),
        pitch_(round_up(program.oriented ? degree_ordered(exec, graph).most_higher : graph.neighbours.longest, 32)),
        slots_in_group_(program.slots), team_frames_(Kernel::groups * Frame::bytes(params_)),
        scratch_(Sink::pauses || team_frames_ > most_scratch ? 0 : team_frames_), teams_(useful_teams()),
        slots_(exec, teams_ * Kernel::groups * slots_in_group_ * pitch_),
        frames_(exec, scratch_ > 0 ? 0 : teams_ * team_frames_) {
    if (Sink::pauses)
      Traits<Exec>::Runtime::zero(exec, frames_.data(), static_cast<std::size_t>(teams_ * team_frames_));
    if (tasks() == 0) call.publish_no_kernel("the graph has nothing to search");
  }

  [[nodiscard]] Index tasks() const { return ceil_div(params_.items(), params_.stretch); }

  void launch(const Tasks& tasks, const Sink& sink) const { launch(call_, params_, tasks, {}, sink); }

  /// Runs all tasks, and returns what the sink tallies, which only some sinks do.
  Tally tally_all(const Sink& sink, bool suits_batches = true) const { // NOLINT(modernize-use-nodiscard)
    SearchParams params = params_;
    params.has_batches = params.has_batches && suits_batches;
    return tallied(call_, exec_, tasks(), [&](const Tasks& some) { launch_evenly(params, some, sink); });
  }

private:
  static constexpr Index most_scratch = 16 << 10;

  void launch(const Call& call, const SearchParams& params, const Tasks& tasks, const WorkDonation& donation,
              const Sink& sink) const {
    run(call, exec_, mining_choice("cobble::graph::search::portable", call_.why_search, params_.graph, pitch_),
        {.teams = teams_, .scratch = scratch_},
        Kernel{params,
               tasks,
               donation,
               scratch_ > 0 ? nullptr : frames_.data(),
               {slots_.data(), pitch_},
               slots_in_group_,
               sink,
               conditions_});
  }

  /// Launches the tasks, and then the pieces that each launch donates.
  void launch_evenly(const SearchParams& params, const Tasks& tasks, const Sink& sink) const {
    const auto groups = static_cast<int>(teams_ * Kernel::groups);
    if (groups == 1 || params.loops() < 2 || params.stops_at_first || params.size > most_levels)
      return launch(call_, params, tasks, {}, sink);
    const Index room =
        Index{groups} * WorkDonation::cuts_in_launch * WorkDonation::pieces_in_cut * Piece::words(params);
    const Workspace<Vertex, Exec> pieces(exec_, 2 * room);
    const Workspace<WorkDonation::Counters, Exec> counters(exec_, 1);
    WorkDonation donation{nullptr, pieces.data(), counters.data(), groups};
    Tasks next = tasks;
    for (Index round = 1; next.size() > 0; ++round) {
      Traits<Exec>::Runtime::zero(exec_, counters.data(), sizeof(WorkDonation::Counters));
      Traits<Exec>::Runtime::zero(exec_, tasks.taken, sizeof(Index));
      launch(round == 1 ? static_cast<const Call&>(call_) : call_.unreported(), params, next, donation, sink);
      next = {{tasks.taken, 0, value_at(exec_, counters.data()).pieces, 1}, tasks.board};
      donation.given = std::exchange(donation.made, pieces.data() + round % 2 * room);
    }
  }

  template <class Space>
  SearchParams params_for(const DegreeOrderedGraph<Space>& graph, const Label* labels, const Program& program,
                          const Candidates<Exec>* candidates) const {
    SearchParams params{.graph = graph.rows(),
                        .original = graph.original.data(),
                        .links = graph.links.size() > 0 && !program.oriented ? graph.links.data() : nullptr,
                        .labels = labels,
                        .fits = candidates != nullptr ? candidates->fits() : nullptr,
                        .roots = roots_.data(),
                        .root_count = static_cast<Index>(roots_.size()),
                        .levels = levels_.data(),
                        .steps = steps_.data(),
                        .contenders = contenders_.data(),
                        .size = program.size(),
                        .step_count = static_cast<int>(program.steps.size()),
                        .contender_count = static_cast<int>(program.contenders.size()),
                        .tail = program.tail,
                        .root_label = program.root_label,
                        .stops_at_first = program.stops_at_first,
                        .oriented = program.oriented,
                        .has_batches = !Conditions::exist && program.suits_batches()};
    // Enough at once to make taking a task rare, and few enough to end level.
    params.stretch = clamped<Index>(params.items() >> (GpuSpace<Exec> ? 20 : 13), 1, 32);
    return params;
  }

  /// A hub makes every slot long, so then fewer groups search.
  [[nodiscard]] Index useful_teams() const {
    const Index bytes = team_frames_ + Kernel::groups * slots_in_group_ * pitch_ * bytes_of<Vertex>;
    return clamped<Index>(tasks(), 1, teams_for<Kernel>(exec_, scratch_, bytes, params_.graph.entries));
  }

  const Mining& call_;
  const Exec& exec_;
  Conditions conditions_;
  Uploaded<Level, Exec> levels_;
  Uploaded<Step, Exec> steps_;
  Uploaded<PatternConstraints, Exec> contenders_;
  Array<Vertex, Exec> roots_;
  SearchParams params_;
  Index pitch_;
  int slots_in_group_;
  Index team_frames_;
  Index scratch_;
  Index teams_;
  Workspace<Vertex, Exec> slots_;
  Workspace<std::byte, Exec> frames_;
};

} // namespace cobble::graph::detail
