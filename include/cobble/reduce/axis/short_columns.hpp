#pragma once

// The GPU kernel for a short axis that is not the fastest, where a thread has too few terms, or too narrow ones, to
// keep memory busy. A team stages a box that has the whole axis by wide loads, and its threads take the outputs in the
// order of their memory.

#include <cobble/reduce/axis/params.hpp>
#include <cobble/team/box_plan.hpp>
#include <cobble/team/staged_box.hpp>

#include <optional>

namespace cobble::detail {

/// Single loads of wider elements keep memory busy.
template <class Exec, class Params>
concept HasShortColumnKernel = Stageable<Exec, typename Params::Element> && Number<typename Params::Element> &&
                               sizeof(typename Params::Element) <= 8;

template <class Exec, class Params> class ReduceShortColumns {
  using T = typename Params::Element;
  using Value = typename Params::Value;
  using Partial = PartialOf<Value, typename Params::Operator, T>;

public:
  static constexpr int threads = 128;

  /// Nothing if the outputs are few, or the box has too many gaps.
  static std::optional<ReduceShortColumns> plan(const Params& params) {
    constexpr Index fewest_outputs = 1024;
    const Index terms = params.along.extent;
    // Threads that go down columns of a few bytes would waste most of each load.
    const Index longest = params.kept.axis[0].extent * bytes_of<T> <= 32 && sizeof(T) <= 2 ? 1023 : 256;
    if (params.is_by_rows() || terms < 1 || terms > longest || params.kept.size() < fewest_outputs ||
        params.kept.rank == max_rank)
      return std::nullopt;
    const Index box_bytes = terms * bytes_of<T> > 128 ? 32 << 10 : 16 << 10; // So that runs fill cache lines.
    const BoxPlan plan(simplified(params.kept, &Offsets::y), 2 * bytes_of<T>, terms * bytes_of<typename Params::Output>,
                       box_bytes / bytes_of<T> / terms);
    Axes box = plan.writes();
    box.push(params.along);
    const StagedBox<Exec, const T> stage(params.x, params.span(), box, &Offsets::x);
    if (!plan.is_compact() || !stage.fits(box_bytes / 2 * 3)) return std::nullopt;
    return ReduceShortColumns(params, plan, stage);
  }

  [[nodiscard]] Launch shape() const { return {.teams = origins_.size(), .scratch = scratch_bytes<T>(stage_.size())}; }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    T* const cells = team.template scratch<T>(stage_.size());
    const Offsets origin = origins_[team.index()];
    stage_.template start_loading<threads>(team.rank(), origin.x, cells);
    await_elements<Exec>();
    team.barrier();
    const T* const corner = cells + stage_.skew(origin.x);
    int number = team.rank();
    COBBLE_KEEP_ROLLED
    for (; number + 3 * threads < outputs_.size(); number += 4 * threads) reduce<4>(number, corner, out_ + origin.y);
    COBBLE_KEEP_ROLLED
    for (; number < outputs_.size(); number += threads) reduce<1>(number, corner, out_ + origin.y);
  }

private:
  ReduceShortColumns(const Params& params, const BoxPlan& plan, const StagedBox<Exec, const T>& stage)
      : stage_(stage), origins_(plan), terms_(static_cast<int>(params.along.extent)),
        pitch_(stage.pitch(plan.axes().rank)), op_(params.op), out_(params.out) {
    Axes box = plan.writes();
    for (int i = 0; i < box.rank; ++i) box.axis[i].stride.x = stage.pitch(i);
    outputs_ = BoxWalk(box);
  }

  /// Count outputs from `number`, a team apart. Their terms are added in blocks, which bounds a sum's error.
  template <int Count>
  KOKKOS_FORCEINLINE_FUNCTION void reduce(int number, const T* corner, typename Params::Output* out) const {
    constexpr int block = 16;
    const auto places = outputs_.template places<Count>(number, threads);
    Partial totals[Count];
    COBBLE_UNROLL
    for (Partial& total : totals) total = identity_of<Partial>(op_);
    COBBLE_KEEP_ROLLED
    for (int first = 0; first < terms_; first += block) {
      Partial sums[Count];
      const T* row = corner + first * pitch_;
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i) sums[i] = convert<Partial>(row[places[i].x]);
      for_all_or_first<block - 1>(terms_ - first - 1, [&](int /*term*/) {
        row += pitch_;
        COBBLE_UNROLL
        for (int i = 0; i < Count; ++i) sums[i] = op_(sums[i], convert<Partial>(row[places[i].x]));
      });
      COBBLE_UNROLL
      for (int i = 0; i < Count; ++i) totals[i] = op_(totals[i], sums[i]);
    }
    COBBLE_UNROLL
    for (int i = 0; i < Count; ++i) out[places[i].y] = convert<typename Params::Output>(static_cast<Value>(totals[i]));
  }

  StagedBox<Exec, const T> stage_;
  BoxOrigins origins_;
  BoxWalk outputs_; ///< To an output's first term in scratch, and to its place in memory.
  int terms_;
  int pitch_;
  typename Params::Operator op_;
  typename Params::Output* out_;
};

} // namespace cobble::detail
