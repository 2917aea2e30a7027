#pragma once

// The host's traversals of a view. They hand runs of elements to a collector's `add(source, run)`, or several at once
// to its `try_add_rows` if it has one.

#include <cobble/reduce/operands.hpp>
#include <cobble/team/host_tiles.hpp>

namespace cobble::detail {

/// Each thread takes one stretch of the view.
template <class Exec, class Source> class HostTraversal {
public:
  static constexpr int threads = 1;
  static constexpr Index tile = 1 << 14; // Less is not worth waking a thread for.

  HostTraversal(const Source& source, const Axes& axes)
      : source_(source), runs_(axes, bytes_of<typename Source::First>, Source::is_one_view, tile), size_(axes.size()) {}

  [[nodiscard]] Index tiles() const { return ceil_div(size_, tile); }

  template <class Collector> KOKKOS_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    runs_.for_each_band(team.index(), team.count(), [&](const Run& run, const Axis& rows) {
      if constexpr (requires { collector.try_add_rows(source_, run, rows); }) {
        if (collector.try_add_rows(source_, run, rows)) return;
      }
      for (Index i = 0; i < rows.extent; ++i)
        collector.add(source_, Run{run.start + i * rows.stride, run.stride, run.count});
    });
  }

private:
  Source source_;
  HostRuns runs_;
  Index size_;
};

/// Two views whose fastest axes differ. A tile of y is transposed to scratch, where its runs are as dense as those of
/// x.
template <class Exec, class Source> struct HostCrossedTraversal {
  using Tiles = HostTiles<typename Source::Second>;
  static constexpr int threads = 1;
  static constexpr Index tile = 1 << 14;

  static std::optional<Tiles> plan(const Axes& axes) {
    if (axes.axis[0].stride.x != 1) return std::nullopt;
    const auto tiles = Tiles::plan(exchanged(axes), 64 << 10);
    return tiles || sizeof(typename Source::Second) > 8 ? tiles : Tiles::plan_gathering(exchanged(axes));
  }

  [[nodiscard]] Index planned_scratch() const { return of_y.scratch(); }
  [[nodiscard]] Index tiles() const { return ceil_div(of_y.size() * of_y.rows() * of_y.cols(), tile); }

  template <class Collector>
  KOKKOS_FUNCTION void operator()([[maybe_unused]] const Team<Exec>& team,
                                  [[maybe_unused]] Collector& collector) const {
    COBBLE_ON_HOST((visit_tiles(team, collector);))
  }

  template <class Collector> void visit_tiles(const Team<Exec>& team, Collector& collector) const {
    of_y.for_each_run(team, source.y.data, [&](const typename Source::Second* y, Index count, Index at, Index later) {
      prefetch_run(source.x.data, later, 1, count);
      collector.add(Source{source.x, {y}}, Run{{at, 0}, {1, 1}, count});
    });
  }

  Source source;
  Tiles of_y;
};

} // namespace cobble::detail
