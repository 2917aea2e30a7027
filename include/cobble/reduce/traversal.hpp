#pragma once

// The ways in which a launch covers all elements of a view. Each has a team size, the number of tiles
// that it cuts the view into, and a call that hands one thread's elements to a collector.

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

/// Any strides. Each row along the fastest axis is shared by as many threads as leaves each one batch. With a
/// Width, the rows are dense and are read in packs.
template <class Exec, class Source, int Width = 1> class StridedTraversal {
public:
  static constexpr int threads = traversal_threads<Exec>;
  static constexpr int batch = Width * Source::template batch<Width>;
  static constexpr Index tile = Index{threads} * batch;

  /// Whether the rows are long, and both operands reach the start of a pack at the same element of each.
  static bool has_packs(const Source& source, const Axes& axes) {
    const auto keeps_step = [](const Axis& axis) {
      return Source::is_one_view || (axis.stride.x - axis.stride.y) % Width == 0;
    };
    return axes.axis[0].stride == Offsets{1, 1} && axes.axis[0].extent >= 16 * Width &&
           source.template align_together<Width>() && std::all_of(axes.axis, axes.axis + axes.rank, keeps_step);
  }

  StridedTraversal(const Source& source, const Axes& axes)
      : source_(source), row_(axes.axis[0]), rows_(axes.without(0)), sharers_(ceil_div(row_.extent, batch)) {}

  [[nodiscard]] Index tiles() const { return ceil_div(rows_.size() * sharers_.divisor(), threads); }

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    const Index items = rows_.size() * sharers_.divisor();
    for (Index item = team.index() * threads + team.rank(); item < items; item += team.count() * threads) {
      const auto [row, rank] = sharers_(item);
      const Run run{rows_(row), row_.stride, row_.extent};
      if constexpr (Width > 1) {
        visit_contiguous<Width, PlainLoads>(source_, run, {rank, sharers_.divisor()}, collector);
      } else {
        visit_strided(source_, run, {rank, sharers_.divisor()}, collector);
      }
    }
  }

private:
  Source source_;
  Axis row_;
  Walk rows_;
  FastDivmod sharers_;
};

/// Two views whose fastest axes differ. A lane group covers a patch of those two axes, and a team a tile, so that each
/// load takes whole sectors of both, or finds them in the first cache.
template <class Exec, class Source> class CrossedTraversal {
public:
  static constexpr int threads = traversal_threads<Exec>;
  static constexpr int batch = Source::template batch<1>;
  static constexpr Index tile = Index{threads} * batch;

  static bool takes(const Axes& axes) {
    const int other = fastest_in_y(axes);
    return other != 0 &&
           2 * larger(axes.axis[0].extent, axes.axis[other].extent) >= tile >> width_bits_for(shorter(axes));
  }

  CrossedTraversal(const Source& source, const Axes& axes)
      : source_(source), across_(shorter(axes)), along_(axes.axis[fastest_in_y(axes) - shorter_of(axes)]),
        width_bits_(width_bits_for(across_)), tiles_across_(ceil_div(across_.extent, Index{1} << width_bits_)),
        tiles_along_(ceil_div(along_.extent, tile >> width_bits_)), rest_(axes.without(fastest_in_y(axes)).without(0)) {
  }

  [[nodiscard]] KOKKOS_FUNCTION Index tiles() const {
    return tiles_across_.divisor() * tiles_along_.divisor() * rest_.size();
  }

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    // From its lowest bits up, a rank counts up to 8 places across, all the sharers, and the other places.
    const int low_bits = smaller(width_bits_, 3);
    const int sharers = threads >> width_bits_;
    const int sharer = team.rank() >> low_bits & (sharers - 1);
    const int place = (team.rank() & ((1 << low_bits) - 1)) | (team.rank() >> low_bits) / sharers << low_bits;
    COBBLE_KEEP_ROLLED
    for (Index number = team.index(); number < tiles(); number += team.count()) {
      const FastDivmod::Result col = tiles_across_(number);
      const FastDivmod::Result row = tiles_along_(col.quotient);
      const Index line = (col.remainder << width_bits_) + place;
      if (line >= across_.extent) continue;
      visit_strided(source_, {rest_(row.quotient) + line * across_.stride, along_.stride, along_.extent},
                    {sharer, sharers, row.remainder, tiles_along_.divisor()}, collector);
    }
  }

private:
  static int fastest_in_y(const Axes& axes) { return axes.fastest_in(&Offsets::y); }
  static int shorter_of(const Axes& axes) {
    return axes.axis[fastest_in_y(axes)].extent < axes.axis[0].extent ? fastest_in_y(axes) : 0;
  }
  static Axis shorter(const Axes& axes) { return axes.axis[shorter_of(axes)]; }
  static int width_bits_for(const Axis& axis) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(smaller<Index>(axis.extent, 64) - 1)));
  }

  Source source_;
  Axis across_;
  Axis along_;
  int width_bits_;
  FastDivmod tiles_across_;
  FastDivmod tiles_along_;
  Walk rest_;
};

/// A reduction's input, and what to do once its traversal is chosen: `start(traversal, name, reason)`.
template <class Source, class Start> struct TraversalParams {
  Source source;
  Axes axes;
  KernelNames names;
  Start start;
};

template <class Exec, class Source, class Start>
void traverse_portably(const Exec& /*exec*/, const TraversalParams<Source, Start>& params, Declined why) {
  using Contiguous = ContiguousTraversal<Exec, Source, PlainLoads>;
  if (Contiguous::takes(params.source, params.axes))
    return params.start(Contiguous{params.source, params.axes.size()}, params.names.portable, why);
  if constexpr (GpuSpace<Exec> && !Source::is_one_view) {
    using Crossed = CrossedTraversal<Exec, Source>;
    if (Crossed::takes(params.axes))
      return params.start(Crossed(params.source, params.axes), params.names.strided, "the views' fastest axes differ");
  }
  // Single loads of wider elements keep memory busy enough.
  if constexpr (GpuSpace<Exec> && Contiguous::width >= 8) {
    using Rows = StridedTraversal<Exec, Source, Contiguous::width>;
    if (Rows::has_packs(params.source, params.axes))
      return params.start(Rows(params.source, params.axes), params.names.strided,
                          "the rows are dense, but have gaps between them");
  }
  params.start(StridedTraversal<Exec, Source>(params.source, params.axes), params.names.strided,
               "the elements are not one stretch that wide loads can read");
}

} // namespace cobble::detail
