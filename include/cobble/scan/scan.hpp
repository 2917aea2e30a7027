#pragma once

// Scans of a view, along an axis, and of segments. The operation need not commute, and `out` may be `x` itself.

#include <cobble/scan/columns.hpp>
#include <cobble/scan/options.hpp>
#include <cobble/team/flat_loop.hpp>

namespace cobble {

namespace detail {

template <class Exec, View X, View Out> void check_scan(const Call& call, const X& x, const Out& out) {
  static_assert(rank_of<X> == rank_of<Out>, "cobble: a scan's output must have the rank of its input");
  check_input<Exec>(call.name, x);
  check_extents(call.name, out, as_input(x), x);
  check_output_or_in_place<Exec>(call.name, out, x);
}

template <View X, View Out, class Op, class Places, class Heads>
auto scan_params(const X& x, const Out& out, const Op& op, bool exclusive, Index size, const Places& places,
                 const Heads& heads) {
  using Params = ScanParams<Element<X>, CheckedValue<Op, Element<X>, Element<Out>>, Op, Element<Out>, Places, Heads>;
  return Params{data_of(x), data_of(out), size, places, heads, op, exclusive};
}

template <View X, View Out> Line line_of(const X& x, const Out& out) {
  return {{as_input(x).stride[0], as_input(out).stride[0]}};
}

} // namespace detail

/// Sets `out(i)` to the reduction of `x(0)` to `x(i)`. It does not wait.
template <ExecutionSpace Exec, View X, Reduction Op, View Out>
void scan(const Exec& exec, const X& x, const Op& op, const Out& out, const ScanOptions& options = {}) {
  using namespace detail;
  static_assert(rank_of<X> == 1, "cobble::scan: the input must have rank 1; scan_axis takes any");
  const Call call("scan", options);
  check_scan<Exec>(call, x, out);
  if (x.size() == 0) return call.publish_no_kernel("the output is empty");
  scan_tiles(call, exec, scan_params(x, out, op, options.exclusive, as_input(x).size(), line_of(x, out), NoHeads{}));
}

/// Scans each line of `x` along one axis, counted from the end if negative. It does not wait.
template <ExecutionSpace Exec, View X, Reduction Op, View Out>
void scan_axis(const Exec& exec, const X& x, int axis, const Op& op, const Out& out, const ScanOptions& options = {}) {
  using namespace detail;
  const Call call("scan_axis", options);
  check_scan<Exec>(call, x, out);
  axis = checked_axis(call.name, axis, x);
  if (x.size() == 0) return call.publish_no_kernel("the output is empty");

  const Axes axes = paired_axes(as_input(x), as_input(out));
  const Axis along = axes.axis[axis];
  const Axes kept = simplified(axes.without(axis), &Offsets::x);
  if (kept.size() >= fewest_columns && (along.extent == 1 || kept.axis[0].stride.x < along.stride.x))
    return scan_columns(call, exec,
                        scan_params(x, out, op, options.exclusive, along.extent, Line{along.stride}, NoHeads{}), kept);

  // The lines, one after another, are the segments of one scan.
  const auto scan_lines = [&](const auto& places) {
    scan_tiles(call, exec,
               scan_params(x, out, op, options.exclusive, axes.size(), places, EvenHeads{FastDivmod(along.extent)}));
  };
  if (kept.size() == 1 || (kept.rank == 1 && kept.axis[0].stride == along.extent * along.stride))
    return scan_lines(Line{along.stride});
  Axes lines;
  lines.push(along);
  for (int i = 0; i < kept.rank; ++i) lines.push(kept.axis[i]);
  scan_lines(Walk(lines));
}

/// Scans `x` from each of the offsets up to the next. What is in no segment is not written. It waits only to check the
/// offsets.
template <ExecutionSpace Exec, View X, View OffsetView, Reduction Op, View Out>
void segmented_scan(const Exec& exec, const X& x, const OffsetView& offsets, const Op& op, const Out& out,
                    const SegmentedScanOptions& options = {}) {
  using namespace detail;
  using Offset = Element<OffsetView>;
  static_assert(rank_of<X> == 1 && rank_of<OffsetView> == 1,
                "cobble::segmented_scan: the input and offsets must have rank 1");
  static_assert(Integer<Offset>, "cobble::segmented_scan: the offsets must be integers");
  const Call call("segmented_scan", options);
  check_scan<Exec>(call, x, out);
  check_input<Exec>(call.name, offsets);
  check_disjoint(call.name, out, offsets);
  if (options.check && offsets.size() > 0) check_offsets(call, exec, x, offsets);
  if (x.size() == 0 || offsets.size() < 2) return call.publish_no_kernel("no segment has an element");

  const SegmentBounds<Offset> bounds{as_input(offsets), as_input(x).size()};
  const Index words = bounds.elements / 32 + 3;
  const Workspace<unsigned, Exec> marks(exec, words);
  const Workspace<Index, Exec> ends(exec, 2);
  Traits<Exec>::Runtime::zero(exec, marks.data(), static_cast<std::size_t>(words) * sizeof(unsigned));
  for_each_item(exec, "cobble::scan::mark_heads", bounds.segments() + 1,
                MarkHeads<Offset>{bounds, marks.data(), ends.data()});
  scan_tiles(call, exec,
             scan_params(x, out, op, options.exclusive, bounds.elements, line_of(x, out),
                         MarkedHeads{marks.data(), ends.data()}),
             bytes_in<Offset>(bounds.segments() + 1), 3 * bytes_in<unsigned>(words));
}

} // namespace cobble
