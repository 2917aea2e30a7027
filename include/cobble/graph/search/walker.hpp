#pragma once

// The depth-first search of one lane group. Its lanes follow the same path and share each set operation.

#include <cobble/graph/kernels/tasks.hpp>
#include <cobble/graph/search/batch.hpp>
#include <cobble/graph/search/donation.hpp>

namespace cobble::graph::detail {

/// All that a group knows of its search, so that one in device memory can go on in a later launch. A frame of zeros
/// has not started.
struct Frame {
  struct Head {
    Index first; ///< The items of its task that are not yet started.
    Index end;
    Vertex root;
    int level;
  };

  KOKKOS_FUNCTION static Index bytes(const SearchParams& params) {
    return scratch_bytes<Head>(1) + scratch_bytes<Set>(params.size + params.step_count) +
           scratch_bytes<Vertex>(params.size);
  }

  KOKKOS_FUNCTION Frame(std::byte* memory, const SearchParams& params)
      : head(reinterpret_cast<Head*>(memory)), untried(reinterpret_cast<Set*>(memory + scratch_bytes<Head>(1))),
        sets(untried + params.size), matched(reinterpret_cast<Vertex*>(sets + params.step_count)) {}

  Head* head;
  Set* untried;    ///< For each level.
  Set* sets;       ///< For each step.
  Vertex* matched; ///< For each vertex of the pattern.
};

/// Storage for a group's sets, each of which can hold the longest row.
struct Slots {
  KOKKOS_FUNCTION Vertex* operator[](int slot) const { return first + slot * pitch; }

  Vertex* first;
  Index pitch;
};

template <class Team, class Conditions> class Walker {
public:
  KOKKOS_FUNCTION Walker(const Team& team, const SearchParams& params, const WorkDonation& donation, const Frame& frame,
                         Slots slots, Conditions conditions)
      : team_(team), params_(params), donation_(donation), frame_(frame), slots_(slots), conditions_(conditions) {}

  KOKKOS_FUNCTION void start_afresh() const {
    keep(*frame_.head, {});
    keep(frame_.untried[0], {});
  }

  /// Gives each leaf of the tasks that it takes to the sink. It also stops for the next launch once `must_pause()`.
  template <class Sink, class MustPause>
  KOKKOS_FORCEINLINE_FUNCTION void walk(const Tasks& tasks, const Sink& sink, Tally& tally, MustPause must_pause) {
    int level = frame_.head->level;
    Set untried = frame_.untried[level];
    while (true) {
      if (untried.size == 0) {
        untried = backtrack(level, tasks);
        if (untried.size < 0) return start_afresh();
      } else if (level == params_.loops()) {
        Leaf<Conditions> leaf{params_, conditions_, params_.levels[level], frame_.matched, frame_.sets, untried};
        const Next next = sink.take(team_, leaf, tally);
        if (next == Next::launch) return pause(level, leaf.candidates);
        level = next == Next::root ? 0 : level;
        untried = {};
      } else if (take_batch(level, untried, sink, tally)) {
        if (++steps_ % batches_between_looks == 0) share_work(level, untried);
      } else {
        const Vertex vertex = untried.data[0];
        untried = untried.without_first(1);
        const bool looks_round = ++steps_ % steps_between_looks == 0;
        if (looks_round) share_work(level, untried);
        if (place(params_.levels[level], vertex)) {
          keep(frame_.untried[level], untried);
          untried = candidates(++level);
        }
        if (looks_round && must_pause()) return pause(level, untried);
      }
    }
  }

private:
  static constexpr unsigned steps_between_looks = 32;
  static constexpr unsigned batches_between_looks = Team::lanes > 1 ? 4 : steps_between_looks;

  /// Gives the sink the next vertices of the last loop at once, if that is cheaper than a leaf for each.
  template <class Sink>
  KOKKOS_FORCEINLINE_FUNCTION bool take_batch([[maybe_unused]] int level, [[maybe_unused]] Set& untried,
                                              [[maybe_unused]] const Sink& sink, [[maybe_unused]] Tally& tally) const {
    if constexpr (Sink::takes_batches && !Conditions::exist) {
      if (!params_.has_batches || level + 1 != params_.loops()) return false;
      const Level& loop = params_.levels[level];
      const Level& tail = params_.levels[level + 1];
      const bool narrows = loop.first_step < loop.end_step;
      const Set source = frame_.sets[narrows ? params_.steps[loop.first_step].source : tail.set];
      const int count = smaller(untried.size, Team::lanes);
      // In units of what a batch spends on one member.
      constexpr int leaf = Team::lanes > 1 ? 32 : 8;
      // A lone lane merges faster than it looks up members that the matrix lacks.
      if (Team::lanes == 1 && narrows && source.size > leaf &&
          smaller(source.data[leaf], untried.data[0]) < params_.graph.top.first)
        return false;
      const int read = narrows ? smaller(source.size, params_.graph.degree(untried.data[0])) : source.size;
      if (source.size > count * (leaf + Index{read} * (narrows ? 6 : Sink::cost_of_match) / Team::lanes)) return false;

      const Vertex own = untried.data[smaller(team_.lane(), count - 1)];
      const bool is_real = team_.lane() < count && !is_taken(own, frame_.matched, loop.differs);
      untried = untried.without_first(count);
      sink.take(team_,
                LeafBatch<Team>(team_, params_, frame_.matched, is_real ? own : -1,
                                clipped(source, tail.below & ~(1U << loop.vertex))),
                tally);
      return true;
    } else {
      return false;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Set backtrack(int& level, const Tasks& tasks) {
    return level > 0 ? frame_.untried[--level] : next_root(tasks);
  }

  KOKKOS_FUNCTION void pause(int level, Set untried) const {
    keep(frame_.head->level, level);
    keep(frame_.untried[level], untried);
  }

  /// Lane 0 writes for all, once the others have read what was there.
  template <class T> KOKKOS_FORCEINLINE_FUNCTION void keep(T& place, const T& value) const {
    team_.lane_barrier();
    if (team_.lane() == 0) place = value;
    team_.lane_barrier();
  }

  /// The next task's root as a set, which is empty if it has the wrong label. Its size is -1 after the last task.
  KOKKOS_FUNCTION Set next_root(const Tasks& tasks) {
    if (donation_.given != nullptr) {
      const Index task = tasks.take_by_group(team_);
      if (task < 0) return {nullptr, -1};
      piece_ = {donation_.given + task * Piece::words(params_)};
      return {piece_.path(), 1};
    }
    Index first = frame_.head->first;
    Index last = frame_.head->end;
    if (first == last) {
      const Index task = tasks.take_by_group(team_);
      if (task < 0) return {nullptr, -1};
      last = params_.items() - task * params_.stretch;
      first = larger<Index>(last - params_.stretch, 0);
    }
    Vertex root = params_.fits != nullptr ? params_.roots[first] : static_cast<Vertex>(first);
    Index end = first + 1;
    if (params_.has_edge_tasks()) {
      root = params_.graph.row(first);
      end = smaller(last, params_.graph.offsets[root + 1]);
      first_second_ = params_.graph.columns[first];
      end_second_ = params_.graph.columns[end - 1] + 1;
    }
    keep(*frame_.head, {end, last, root, 0});
    return {&frame_.head->root, params_.has_label(root, params_.root_label) ? 1 : 0};
  }

  /// Gives away the outermost loop that has work left, if others are idle.
  KOKKOS_FUNCTION void share_work(int level, Set& untried) {
    if (donation_.made == nullptr || cuts_ == WorkDonation::cuts_in_launch || !donation_.is_wanted(team_)) return;
    int outermost = 0;
    while (outermost < level && frame_.untried[outermost].size == 0) ++outermost;
    const Set left = outermost < level ? frame_.untried[outermost] : untried;
    if (left.size == 0) return;
    donation_.cut(team_, params_, frame_.matched, outermost, left);
    ++cuts_;
    keep(frame_.untried[outermost], {});
    if (outermost == level) untried = {};
  }

  /// Matches the level's vertex and runs its steps. False if no match can follow.
  KOKKOS_FORCEINLINE_FUNCTION bool place(const Level& level, Vertex vertex) const {
    if (is_taken(vertex, frame_.matched, level.differs)) return false;
    if (params_.fits != nullptr && !has(params_.fits[vertex], level.vertex)) return false;
    if (!conditions_.hold_at(level.vertex, {params_.original, frame_.matched, params_.size, level.vertex, vertex}))
      return false;
    keep(frame_.matched[level.vertex], vertex);
    for (int number = level.first_step; number < level.end_step; ++number) {
      const Step step = params_.steps[number];
      const Set made = run(step);
      if (made.size < step.users) return false;
      keep(frame_.sets[number], made);
    }
    return true;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set run(const Step& step) const {
    const Vertex vertex = frame_.matched[step.vertex];
    Set source = step.source == no_set ? Set{} : clipped(frame_.sets[step.source], step.below);
    const TopMatrix& top = params_.graph.top;
    if (step.source != no_set && vertex >= top.first && (step.links == joined || step.links == unjoined) &&
        source.size / 4 <= params_.graph.degree(vertex)) {
      Seeker<Team::lanes, Vertex> low(params_.graph[vertex], source.size);
      const auto stays = [&](Vertex v, int /*position*/) {
        const bool is_adjacent = v >= top.first ? top.joins(vertex, v) : low.position(v) >= 0;
        return (!params_.oriented || v > vertex) && is_adjacent == (step.links == joined);
      };
      return filter(team_, source, stays, slots_[step.slot]);
    }
    const Set row = clipped(params_.neighbours(vertex), step.below);
    if (step.slot < 0) return row;
    if (step.source == no_set) source = row;
    if (source.size < step.users) return {};
    const Index first_entry = row.data - params_.graph.columns;
    const auto is_linked = [&](int position) {
      return has(step.links, params_.link(position < 0 ? -1 : first_entry + position));
    };
    if (step.source == no_set) {
      const auto fits = [&](Vertex v, int position) { return params_.may_join(v, step) && is_linked(position); };
      return filter(team_, row, fits, slots_[step.slot]);
    }
    // The shorter set is read and the longer searched, unless members that are not in the row may stay.
    const bool reads_row = row.size < source.size && (step.links & unjoined) == 0;
    Seeker<Team::lanes, Vertex> other(reads_row ? source : row, reads_row ? row.size : source.size);
    const auto stays = [&](Vertex v, int position) {
      const int found = other.position(v);
      return is_linked(reads_row && found >= 0 ? position : found);
    };
    return filter(team_, reads_row ? row : source, stays, slots_[step.slot]);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set candidates(int level) const {
    if (piece_.data != nullptr && level < piece_.level()) return {piece_.path() + level, 1};
    const Set all = clipped(frame_.sets[params_.levels[level].set], params_.levels[level].below);
    if (piece_.data != nullptr) return level == piece_.level() ? within(all, piece_.first(), piece_.end()) : all;
    return level == 1 && params_.has_edge_tasks() ? within(all, first_second_, end_second_) : all;
  }

  [[nodiscard]] KOKKOS_FUNCTION Set within(Set set, Vertex first, Vertex end) const {
    const Set early = below(team_, set, end);
    return early.without_first(below(team_, early, first).size);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Set clipped(Set set, VertexSet bounds) const {
    return detail::clipped(team_, set, frame_.matched, bounds);
  }

  const Team& team_;
  const SearchParams& params_;
  const WorkDonation& donation_;
  Frame frame_;
  Slots slots_;
  Conditions conditions_;
  Vertex first_second_ = 0; ///< The range that an edge task leaves to the second vertex.
  Vertex end_second_ = 0;
  Piece piece_;
  unsigned steps_ = 0;
  int cuts_ = 0;
};

} // namespace cobble::graph::detail
