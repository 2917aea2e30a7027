#pragma once

#include <cobble/backend/copy.hpp>
#include <cobble/reduce/segments/join.hpp>
#include <cobble/reduce/segments/tiles.hpp>
#include <cobble/reduce/whole.hpp>

namespace cobble {

/// Fields keep this order.
struct SegmentOptions {
  Path path = Path::automatic; ///< Which kernels it may take.
  /// Waits, and throws unless the offsets rise and lie within the input. If false, each is clamped to the
  /// input, and a segment that ends before it starts is empty.
  bool check = true;
  Report* report = nullptr; ///< If given, it gets what was done.
};

namespace detail {

/// Maps an offset to its position if it is wrong.
template <class Offset> struct PositionIfWrong {
  KOKKOS_FORCEINLINE_FUNCTION Index operator()(Offset offset, Index i) const {
    const auto value = convert<Index>(offset);
    const bool wrong = value < 0 || value > bounds.elements || offset < bounds.offsets[larger<Index>(i - 1, 0)];
    return wrong ? i : Limits<Index>::top;
  }

  SegmentBounds<Offset> bounds;
};

template <class Exec, View X, View O>
void check_offsets(const Call& call, const Exec& exec, const X& x, const O& view) {
  using Offset = Element<O>;
  const SegmentBounds<Offset> bounds{as_input(view), as_input(x).size()};
  Axes axes;
  axes.push({bounds.offsets.extent[0], {bounds.offsets.stride[0], 1}});
  const Index wrong = await_value<Index>(call.unreported(), exec, [&](const Call& check, Index* result) {
    reduce_whole(check, exec, Operands<Elements<Offset>>{{data_of(view)}, {}}, axes,
                 Recipe<Index, Min, PositionIfWrong<Offset>>{{}, {bounds}}, result);
  });
  if (wrong == Limits<Index>::top) return;
  const Offset offset = value_at(exec, &bounds.offsets[wrong]);
  const std::string found = join("offset ", wrong, " of ", named(view), " is ", +offset);
  if (convert<Index>(offset) < 0 || convert<Index>(offset) > bounds.elements)
    fail(call.name, found, ", which is outside ", named(x));
  fail(call.name, found, ", which is less than the ", +value_at(exec, &bounds.offsets[wrong - 1]), " before it");
}

template <template <class, class> class Pieces, class Exec, class T, class Value, class Op, class Offset, class Out>
void reduce_segments(const Call& call, const Exec& exec, SegmentParams<T, Value, Op, Offset, Out> params,
                     Index steps_in_tile, const char* name, const char* reason) {
  using Params = decltype(params);
  const Index segments = params.bounds.segments();
  const Index tiles = ceil_div(params.bounds.elements + segments, steps_in_tile);
  const Workspace<Cut, Exec> cuts(exec, tiles + 2); // The last holds the flag.
  const Workspace<Value, Exec> pieces(exec, 2 * tiles);
  params.tiles = tiles;
  params.steps_in_tile = steps_in_tile;
  params.cuts = cuts.data();
  params.heads = pieces.data();
  params.tails = pieces.data() + tiles;
  params.disordered = reinterpret_cast<int*>(cuts.data() + tiles + 1);

  using Find = FindCuts<Exec, Offset>;
  launch(exec, "cobble::segmented_reduce::cuts", {.teams = ceil_div(tiles + 1, Find::threads)},
         Find{params.bounds, tiles, steps_in_tile, cuts.data(), params.disordered});
  const double bound = bytes_in<T>(params.bounds.elements) + bytes_in<Offset>(segments + 1) + bytes_in<Out>(segments);
  run(call, exec, {name, reason, {steps_in_tile}, bound + 3 * bytes_in<Cut>(tiles) + 4 * bytes_in<Value>(tiles), bound},
      {.teams = tiles, .scratch = Pieces<Exec, Params>::scratch}, Pieces<Exec, Params>{params});
  using Join = JoinPieces<Exec, Params>;
  launch(exec, "cobble::segmented_reduce::join", {.teams = ceil_div(tiles, Join::threads), .scratch = Join::scratch},
         Join{params});
}

} // namespace detail

/// Sets `out(i)` to the reduction of `x` from `offsets(i)` up to `offsets(i + 1)`. An empty segment gives the
/// identity. It waits only to check the offsets.
template <ExecutionSpace Exec, View X, View OffsetView, Reduction Op, View Out>
void segmented_reduce(const Exec& exec, const X& x, const OffsetView& offsets, const Op& op, const Out& out,
                      const SegmentOptions& options = {}) {
  using namespace detail;
  static_assert(rank_of<X> == 1 && rank_of<OffsetView> == 1 && rank_of<Out> == 1,
                "cobble::segmented_reduce: the input, offsets and output must have rank 1");
  static_assert(Integer<Element<OffsetView>>, "cobble::segmented_reduce: the offsets must be integers");
  using Params =
      SegmentParams<Element<X>, CheckedValue<Op, Element<X>, Element<Out>>, Op, Element<OffsetView>, Element<Out>>;
  const Call call("segmented_reduce", options);
  check_input<Exec>(call.name, x);
  check_input<Exec>(call.name, offsets);
  check_output<Exec>(call.name, out, x, offsets);
  if (offsets.size() != out.size() + 1 && offsets.size() + out.size() > 0)
    fail(call.name, "the offsets ", named(offsets), " must be one more than the outputs ", named(out));
  if (options.check && offsets.size() > 0) check_offsets(call, exec, x, offsets);
  if (out.size() == 0) return call.publish_no_kernel("there are no segments");

  const Params params{as_input(x), {as_input(offsets), as_input(x).size()}, op, as_output(out)};
  if constexpr (CpuSpace<Exec>) {
    const Index share = larger<Index>(ceil_div(params.x.size() + params.out.size(), exec.concurrency()), 1 << 14);
    if (call.path != Path::portable)
      return reduce_segments<HostPieces>(call, exec, params, share, "cobble::segmented_reduce::host", "host space");
  }
  reduce_segments<ReducePieces>(call, exec, params, ReducePieces<Exec, Params>::Stage::capacity,
                                "cobble::segmented_reduce::portable", call.why_portable());
}

} // namespace cobble
