#pragma once

// The GPU traversal of two views whose axes lie in different orders. A box of each comes to scratch by wide loads,
// where threads pair their elements. The next boxes are on their way meanwhile.

#include <cobble/reduce/operands.hpp>
#include <cobble/team/paired_boxes.hpp>

namespace cobble::detail {

template <class Exec, class Source> struct CrossedTraversal {
  using X = typename Source::First;
  using Y = typename Source::Second;
  using Boxes = PairedBoxes<Exec, const X, const Y>;
  using Mask = std::conditional_t<(Boxes::share > 32), std::uint64_t, std::uint32_t>; ///< Of a thread's elements.
  static constexpr int threads = Boxes::threads;
  static constexpr int teams_per_unit = Boxes::teams_per_unit;
  static constexpr int group = Boxes::group;
  static constexpr Index tile = Index{threads} * Boxes::share;
  static constexpr int x_stage = Boxes::template stage_size<X>;
  static constexpr int y_stage = Boxes::template stage_size<Y>;
  static constexpr Index scratch = 4 * Boxes::stage_bytes + scratch_bytes<BoxOrigins::Box>(2);

  static std::optional<Boxes> plan(const Source& source, const Axes& axes) {
    if (axes.rise_in(&Offsets::y) || axes.size() <= tile) return std::nullopt;
    return Boxes::plan(source.x.data, source.y.data, simplified(axes, &Offsets::y));
  }

  [[nodiscard]] KOKKOS_FUNCTION Index tiles() const { return boxes.origins.size(); }

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    X* const of_x = team.template scratch<X>(2 * x_stage);
    Y* const of_y = team.template scratch<Y>(2 * y_stage);
    auto* const located = team.template scratch<BoxOrigins::Box>(2);
    const auto packs_of_x = boxes.x.template own_packs<Boxes::most_packs>(team.rank(), threads);
    const auto packs_of_y = boxes.y.template own_packs<Boxes::most_packs>(team.rank(), threads);
    Mask own = 0;
    Mask repeated[2] = {}; // In a box that overlaps the one before, along either axis.
    COBBLE_KEEP_ROLLED
    for (int i = 0; i * threads + team.rank() < boxes.elements.size(); ++i) {
      const std::uint32_t indices = boxes.elements(i * threads + team.rank()).y;
      own |= Mask{1} << i;
      repeated[0] |= Mask{low_half(indices) < boxes.origins.overlap(0).count} << i;
      repeated[1] |= Mask{high_half(indices) < boxes.origins.overlap(1).count} << i;
    }
    const auto places = boxes.own_places(team.rank());

    // Each turn starts to load a box, and pairs the elements of the last.
    std::uint32_t skews = 0;
    Mask present = 0;
    int turn = 0;
    COBBLE_KEEP_ROLLED
    for (Index number = team.index(); number < tiles() + team.count(); number += team.count(), turn ^= 1) {
      if (team.rank() == threads - 1) located[turn] = boxes.origins.locate(number);
      await_elements<Exec>();
      team.barrier();
      const BoxOrigins::Box box = located[turn];
      if (number < tiles()) {
        boxes.x.start_loading(packs_of_x, box.origin.x, of_x + turn * x_stage);
        boxes.y.start_loading(packs_of_y, box.origin.y, of_y + turn * y_stage);
      }
      COBBLE_UNROLL
      for (int first = 0; first < Boxes::share; first += group) {
        MaskedBatch<Source, group, 1> batch;
        batch.mask = static_cast<std::uint32_t>(present >> first) % (1U << group);
        if (batch.mask == 0) continue;
        COBBLE_UNROLL
        for (int i = 0; i < group; ++i) {
          batch.x[i][0] = of_x[low_half(places[first + i].x + skews)];
          batch.y[i][0] = of_y[high_half(places[first + i].x + skews)];
        }
        if (Boxes::share > group && batch.mask + 1 == 1U << group) {
          collector.add(batch.whole());
        } else {
          collector.add(batch);
        }
      }
      skews = boxes.skews(box.origin, turn * x_stage, turn * y_stage);
      present = own & ~((box.moved & 1U) != 0 ? repeated[0] : 0) & ~((box.moved & 2U) != 0 ? repeated[1] : 0);
    }
  }

  Boxes boxes;
};

} // namespace cobble::detail
