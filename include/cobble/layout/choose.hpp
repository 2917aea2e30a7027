#pragma once

// Chooses the kernel for a change of layout.

#include <cobble/layout/boxed.hpp>
#include <cobble/layout/by_words.hpp>
#include <cobble/layout/channels.hpp>
#include <cobble/layout/direct.hpp>
#include <cobble/layout/host.hpp>
#include <cobble/layout/staged.hpp>
#include <cobble/layout/tiled.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cobble/layout/cuda/transpose.hpp>
#endif

namespace cobble::detail {

template <ExecutionSpace Exec, class From, class To>
Declined transpose_tuned(const Call& /*call*/, const Exec& /*exec*/, const CopyParams<From, To>& /*params*/) {
  return no_tuned_kernel;
}

template <class Exec, class From, class To>
void copy_with_teams(const Call& call, const Exec& exec, const CopyParams<From, To>& params) {
  using Wide = WideCopy<Exec, From, To>;
  constexpr int side = square_tile_side<To>;
  const bool transposes = params.read_axis() != 0;
  if (transposes) {
    if (try_channel_copy(call, exec, params)) return;
    if (!writes_whole_sectors(params) && try_transpose_by_words(call, exec, params)) return;
    const Declined why = call.try_tuned([&] { return transpose_tuned(call, exec, params); });
    if (why == nullptr || try_staged_copy(call, exec, params)) return;
    if (fills_tiles(params, side, side) && writes_whole_sectors(params))
      return transpose_portably(call, exec, params, why);
  }
  if (Wide::takes(params) && params.axes.rise_in(&Offsets::x))
    return copy_directly<Wide>(call, exec, params, "the axes keep their order, and rows are aligned");
  // A box moves single elements, and narrow ones cannot keep memory busy.
  if (constexpr Index long_row = 128;
      sizeof(From) < 4 && Wide::takes(params) && params.axes.axis[0].extent * bytes_of<To> >= long_row)
    return copy_directly<Wide>(call, exec, params, "the rows are long and aligned, and their elements narrow");
  if (!transposes && try_staged_copy(call, exec, params)) return;

  using Narrow = DirectCopy<Exec, From, To, 1>;
  if (params.axes.size() <= BoxedCopy<Exec, From, To>::capacity)
    return copy_directly<Narrow>(call, exec, params, "the views are too small to gain from tiles");
  if (BoxedCopy<Exec, From, To>::scratch > 48 << 10)
    return copy_directly<Narrow>(call, exec, params, "each element fills sectors of its own");
  const BoxPlan plan = plan_boxes<Exec>(params);
  if (!plan.is_compact()) return copy_directly<Narrow>(call, exec, params, "a tile would span over 2^31 elements");
  copy_in_boxes(call, exec, params, plan,
                transposes ? "the fastest axes differ, and square tiles would not be full and aligned"
                           : "the fastest axes agree, but rows are reordered or not aligned");
}

/// `to(i...) = from(i...)`, for views that have been checked.
template <class Exec, class From, class To, int Rank>
void copy_elements(const Call& call, const Exec& exec, const Strided<const From, Rank>& from,
                   const Strided<To, Rank>& to) {
  static_assert(ConvertsTo<From, To>, "cobble: the input's elements cannot be converted to the output's");
  if (to.size() == 0) return call.publish_no_kernel("the views are empty");
  const CopyParams<From, To> params{from.data, to.data, simplified(paired_axes(from, to), &Offsets::y)};
  if constexpr (CpuSpace<Exec>) {
    if (call.path != Path::portable) return copy_on_host(call, exec, params);
  }
  copy_with_teams(call, exec, params);
}

} // namespace cobble::detail
