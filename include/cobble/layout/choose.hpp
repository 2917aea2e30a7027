#pragma once

// Chooses the kernel for a change of layout.

#include <cobble/layout/boxed.hpp>
#include <cobble/layout/direct.hpp>
#include <cobble/layout/host.hpp>
#include <cobble/layout/tiled.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/layout/cuda/transpose.hpp>
#endif

namespace cobble::detail {

template <ExecutionSpace Exec, class From, class To>
void transpose_tuned(const Call& call, const Exec& exec, const CopyJob<From, To>& job) {
  transpose_portably(call, exec, job, call.why_portable());
}

/// Whether square tiles would be nearly full.
template <class From, class To> bool fills_tiles(const CopyJob<From, To>& job) {
  const auto fullness = [](Index extent) {
    return static_cast<double>(extent) / static_cast<double>(round_up(extent, square_tile_side<To>()));
  };
  return fullness(job.axes.axis[0].extent) * fullness(job.axes.axis[job.read_axis()].extent) > 0.9;
}

/// Whether both views are read in runs of two cache lines, or else in the same order.
template <class From, class To> bool has_long_runs(const CopyJob<From, To>& job) {
  const Axis* const axis = job.axes.axis;
  return axis[0].extent * bytes_of<From> >= 256 ||
         std::is_sorted(axis, axis + job.axes.rank,
                        [](const Axis& a, const Axis& b) { return a.stride.x < b.stride.x; });
}

template <class Exec, class From, class To>
void copy_with_teams(const Call& call, const Exec& exec, const CopyJob<From, To>& job) {
  using Wide = WideCopy<Exec, From, To>;
  const bool transposes = job.read_axis() != 0;
  if (transposes && fills_tiles(job)) {
    if (call.path == Path::portable) return transpose_portably(call, exec, job, call.why_portable());
    return transpose_tuned(call, exec, job);
  }
  if (Wide::takes(job) && has_long_runs(job))
    return copy_directly<Wide>(call, exec, job, "the fastest axes agree and rows are aligned");

  using Narrow = DirectCopy<Exec, From, To, 1>;
  if (job.axes.size() <= BoxedCopy<Exec, From, To>::capacity)
    return copy_directly<Narrow>(call, exec, job, "the views are too small to gain from tiles");
  const BoxPlan plan = plan_boxes<Exec>(job);
  if (!plan.is_compact()) return copy_directly<Narrow>(call, exec, job, "a tile would span over 2^31 elements");
  copy_in_boxes(call, exec, job, plan,
                transposes ? "the fastest axes differ, and would not fill square tiles"
                           : "the fastest axes agree, but rows are short or not aligned");
}

/// `to(i...) = from(i...)`, for views that have been checked.
template <class Exec, class From, class To, int Rank>
void copy_elements(const Call& call, const Exec& exec, const Strided<const From, Rank>& from,
                   const Strided<To, Rank>& to) {
  static_assert(ConvertsTo<From, To>, "cobble: the input's elements cannot be converted to the output's");
  if (to.size() == 0) return call.publish_no_kernel("the views are empty");
  const CopyJob<From, To> job{from.data, to.data, simplified(paired_axes(from, to), &Offsets::y)};
  if constexpr (CpuSpace<Exec>) {
    if (call.path != Path::portable) return copy_on_host(call, exec, job);
  }
  copy_with_teams(call, exec, job);
}

} // namespace cobble::detail
