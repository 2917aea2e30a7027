#pragma once

// Two arrays whose axes lie in different orders, cut into boxes that a team stages one of each at a time. All boxes are
// alike, so a thread works out once where its elements lie in both stages.

#include <cobble/team/box_plan.hpp>
#include <cobble/team/staged_box.hpp>

#include <optional>

namespace cobble::detail {

template <class Exec, class X, class Y> struct PairedBoxes {
  static constexpr int threads = 256;
  static constexpr int teams_per_unit = 2;
  static constexpr int box_bytes = most_scratch<Exec> >= 96 << 10 ? 16 << 10 : 8 << 10;
  static constexpr Index stage_bytes = box_bytes / 16 * 23; ///< With the gaps between runs.
  template <class T> static constexpr int stage_size = stage_bytes / sizeof(T);
  static constexpr int share = box_bytes / threads / static_cast<int>(larger(sizeof(X), sizeof(Y)));
  static constexpr int most_packs = (stage_bytes / Traits<Exec>::widest_load + threads - 1) / threads; ///< Of a thread.
  static constexpr int group = smaller(share, 8); ///< The elements that a thread reads at once.

  /// The largest boxes that fit their stages, if any that are worth a team do. The axes are ordered from y's fastest.
  static std::optional<PairedBoxes> plan(X* x, Y* y, const Axes& axes) {
    // Runs of y are as long as those of x, or four times as long if their loose ends must be written piece by piece.
    const bool has_loose_ends = !std::is_const_v<Y> && !axes.steps_by(StagedBox<Exec, Y>::width, &Offsets::y, 1);
    for (Index capacity = threads * share; capacity >= threads * share / 8; capacity -= capacity / 4) {
      const BoxPlan plan(axes, (has_loose_ends ? 4 : 1) * bytes_of<X>, bytes_of<Y>, capacity);
      const StagedBox<Exec, X> of_x(x, axes.span().x, plan.writes(), &Offsets::x);
      const StagedBox<Exec, Y> of_y(y, axes.span().y, plan.writes(), &Offsets::y);
      if (plan.volume() >= threads && of_x.fits(stage_bytes) && of_y.fits(stage_bytes) &&
          larger(of_x.packs(), of_y.packs()) <= most_packs * threads)
        return PairedBoxes(plan, of_x, of_y);
    }
    return std::nullopt;
  }

  /// A thread's elements. Past the box's last they repeat the thread's first.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Pack<BoxWalk::Place, share> own_places(int rank) const {
    auto places = elements.template places<share>(rank, threads);
    COBBLE_UNROLL
    for (int i = 1; i < share; ++i)
      if (i * threads + rank >= elements.size()) places[i].x = places[0].x;
    return places;
  }

  /// What to add to the x of an element's place, for the box at `origin`, whose stages start at these elements.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint32_t skews(Offsets origin, int x_start, int y_start) const {
    static_assert(2 * stage_bytes <= 1 << 16);
    return static_cast<std::uint32_t>(joined_halves(x_start + x.skew(origin.x), y_start + y.skew(origin.y)));
  }

  StagedBox<Exec, X> x;
  StagedBox<Exec, Y> y;
  BoxOrigins origins;
  /// To an element's offsets in both stages as the halves of x, and to its indices along `origins.overlap`'s axes as
  /// those of y.
  BoxWalk elements;
  Axes box;

private:
  PairedBoxes(const BoxPlan& plan, const StagedBox<Exec, X>& of_x, const StagedBox<Exec, Y>& of_y)
      : x(of_x), y(of_y), origins(plan), box(plan.writes()) {
    Axes staged = box;
    for (int i = 0; i < box.rank; ++i)
      staged.axis[i].stride = {joined_halves(x.pitch(i), y.pitch(i)),
                               joined_halves(int{i == origins.overlap(0).axis}, int{i == origins.overlap(1).axis})};
    elements = BoxWalk(in_patches(staged, box.fastest_in(&Offsets::x)));
  }

  /// A lane group takes a few elements along the axis `across` before it goes down the first. It then touches few rows
  /// of either stage, and so few words of one bank.
  static Axes in_patches(const Axes& box, int across) {
    if (across == 0 || box.rank == max_rank) return box;
    const Axis& cut = box.axis[across];
    const Index few = cut.extent % 4 == 0 ? 4 : cut.extent % 3 == 0 ? 3 : 2 - cut.extent % 2;
    Axes patches;
    patches.push({few, cut.stride});
    for (int i = 0; i < box.rank; ++i)
      patches.push(i == across ? Axis{cut.extent / few, few * cut.stride} : box.axis[i]);
    return patches;
  }
};

} // namespace cobble::detail
