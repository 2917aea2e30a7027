#pragma once

// The ways in which a launch covers all elements of a view. Each has a team size, the number of tiles
// that it cuts the view into, and a call that hands one thread's elements to a collector.

#include <cobble/reduce/crossed_traversal.hpp>
#include <cobble/reduce/visit.hpp>
#include <cobble/team/run.hpp>
#include <cobble/team/walk.hpp>

namespace cobble::detail {

/// The names under which a kernel runs with each traversal.
struct KernelNames {
  const char* host;
  const char* portable;
  const char* strided;
  const char* cuda;
};

template <class Traversal> inline constexpr Index traversal_scratch = 0;
template <class Traversal>
  requires requires { Traversal::scratch; }
inline constexpr Index traversal_scratch<Traversal> = Traversal::scratch;

/// On an H200, 512 threads read 1% faster than 256 and as fast as 1024.
template <class Exec> inline constexpr int traversal_threads = team_threads<Exec, 512>;

template <class Exec, class Source, class Loads> struct ContiguousTraversal {
  static constexpr int threads = traversal_threads<Exec>;
  static constexpr int width = Source::template width<Exec>;
  static constexpr Index tile = Index{threads} * width * Source::template batch<width>;

  static bool takes(const Source& source, const Axes& axes) {
    return axes.rank == 1 && axes.axis[0].stride == Offsets{1, 1} && source.template align_together<width>();
  }

  [[nodiscard]] Index tiles() const { return ceil_div(count, tile); }

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    visit_contiguous<width, Loads>(source, {.start = {}, .count = count},
                                   {team.rank(), threads, team.index(), team.count()}, collector);
  }

  Source source;
  Index count;
};

/// Any strides. Each row along the fastest axis is shared by some threads. With a Width, the rows are dense and are
/// read in packs.
template <class Exec, class Source, int Width = 1> class StridedTraversal {
public:
  static constexpr int threads = traversal_threads<Exec>;
  static constexpr int batch = Width * Source::template batch<Width>;
  static constexpr Index tile = Index{threads} * batch * most_batches_of_a_row;

  /// Whether the rows are dense, and both operands reach the start of a pack at the same element of each.
  static bool has_packs(const Source& source, const Axes& axes) {
    const auto keeps_step = [](const Axis& axis) {
      return Source::is_one_view || (axis.stride.x - axis.stride.y) % Width == 0;
    };
    return axes.axis[0].stride == Offsets{1, 1} && axes.axis[0].extent >= Width &&
           source.template align_together<Width>() && std::all_of(axes.axis, axes.axis + axes.rank, keeps_step);
  }

  StridedTraversal(const Source& source, const Axes& axes)
      : source_(source), row_(axes.axis[0]), rows_(axes.without(0)), span_(axes.span().x),
        sharers_(sharers_of_row(row_.extent * Source::bytes, batch * Source::bytes, axes.size() * Source::bytes)) {}

  [[nodiscard]] Index tiles() const { return ceil_div(rows_.size() * sharers_.divisor(), threads); }

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    const Index items = rows_.size() * sharers_.divisor();
    for (Index item = team.index() * threads + team.rank(); item < items; item += team.count() * threads) {
      const auto [row, rank] = sharers_(item);
      const Run run{rows_(row), row_.stride, row_.extent};
      if constexpr (Width > 1) {
        visit_row<Width, PlainLoads>(source_, run, span_, {rank, sharers_.divisor()}, collector);
      } else {
        visit_strided(source_, run, {rank, sharers_.divisor()}, collector);
      }
    }
  }

private:
  Source source_;
  Axis row_;
  Walk rows_;
  Index span_;
  FastDivmod sharers_;
};

/// A reduction's input, and what to do once its traversal is chosen: `start(traversal, name, reason)`.
template <class Source, class Start> struct TraversalParams {
  Source source;
  Axes axes;
  KernelNames names;
  Start start;
  Index own_scratch; ///< What the kernel takes beside its traversal.
};

template <class Exec, class Source, class Start>
void traverse_portably(const Exec& /*exec*/, const TraversalParams<Source, Start>& params, Declined why) {
  using Contiguous = ContiguousTraversal<Exec, Source, PlainLoads>;
  if (Contiguous::takes(params.source, params.axes))
    return params.start(Contiguous{params.source, params.axes.size()}, params.names.portable, why);
  if constexpr (!Source::is_one_view && Stageable<Exec, typename Source::First> &&
                Stageable<Exec, typename Source::Second>) {
    using Crossed = CrossedTraversal<Exec, Source>;
    if (const auto boxes = Crossed::plan(params.source, params.axes);
        boxes && Crossed::scratch + params.own_scratch <= most_scratch<Exec>)
      return params.start(Crossed{*boxes}, params.names.strided, "the views' axes lie in different orders");
  }
  // Single loads of wider elements keep memory busy enough.
  if constexpr (GpuSpace<Exec> && Contiguous::width >= 4) {
    using Rows = StridedTraversal<Exec, Source, Contiguous::width>;
    if (Rows::has_packs(params.source, params.axes))
      return params.start(Rows(params.source, params.axes), params.names.strided,
                          "the rows are dense, but have gaps between them");
  }
  params.start(StridedTraversal<Exec, Source>(params.source, params.axes), params.names.strided,
               "the elements are not one stretch that wide loads can read");
}

} // namespace cobble::detail
