#pragma once

// Chooses the order of a filter's axes, its passes and their kernel.

#include <cobble/stencil/filter/direct.hpp>
#include <cobble/stencil/filter/host.hpp>
#include <cobble/stencil/filter/rows.hpp>
#include <cobble/stencil/filter/separable.hpp>
#include <cobble/stencil/filter/tiled.hpp>
#include <cobble/stencil/tuned.hpp>

namespace cobble::detail {

template <bool HasFactors, class Exec, class Params>
Declined filter_tuned(const Call& call, const Exec& exec, const Params& params) {
  if constexpr (CpuSpace<Exec>) {
    filter_on_host(call, exec, params);
    return nullptr;
  } else {
    return no_tuned_kernel;
  }
}

template <bool HasFactors = false, class Exec, class Params>
void run_filter(const Call& call, const Exec& exec, const Params& params) {
  if constexpr (GpuSpace<Exec>) {
    if constexpr (HasFactors) {
      if (suits_separable_kernel(params) && (sizeof(typename Params::Source) > 2 || params.weights.size() > 9))
        return separable_filter(call, exec, params);
    }
    if (try_row_filter(call, exec, params) || try_direct_filter(call, exec, params)) return;
  }
  if (const Declined why = call.try_tuned([&] { return filter_tuned<HasFactors>(call, exec, params); }))
    filter_by_tiles<Copies::through_registers, HasFactors>(call, exec, params, "cobble::filter::portable", why);
}

/// Axis i of the result is axis `order[i]` of `params`, which must have one channel.
template <class In, class T, class Out>
FilterParams<In, T, Out> permuted(const FilterParams<In, T, Out>& params, const AxisOrder& order) {
  const auto [z, y, x] = order.axis;
  const Sides* const sides = params.in.sides;
  FilterParams<In, T, Out> turned{{{order(params.in.cells), {sides[z], sides[y], sides[x]}, params.in.fill}, 1},
                                  order(params.out),
                                  {params.shift[z], params.shift[y], params.shift[x]},
                                  params.weights};
  for (int i = 0; i < 3; ++i) turned.weights.axis[i] = params.weights.axis[order.axis[i]];
  return turned;
}

/// The kernels' vectors and lanes lie along x. So channels that the filter does not mix join the next axis, as
/// the cells of its pixels, and any other short x gives way to the longest axis.
template <class In, class T, class Out>
FilterParams<In, T, Out> with_long_rows(const FilterParams<In, T, Out>& params) {
  constexpr Index most_channels = 64;
  constexpr Index short_row = 8;
  const Index length = params.out.extent[2];
  const auto has_no_gaps = [&](const auto& field) { return field.stride[1] == length * field.stride[2]; };
  if (length > 1 && length <= most_channels && params.taps(2) == 1 && has_no_gaps(params.in.cells) &&
      has_no_gaps(params.out)) {
    auto joined = permuted(params, {{2, 0, 1}});
    const auto join_channels = [&](auto& field) {
      field.extent[2] *= std::exchange(field.extent[0], 1);
      field.stride[2] = field.stride[0];
    };
    join_channels(joined.in.cells);
    join_channels(joined.out);
    joined.in = {joined.in, static_cast<int>(length)};
    joined.shift[2] *= length;
    return joined;
  }
  // A tile folds a lone row, so a few that the filter does not mix are better as planes.
  if (constexpr Index few_rows = 24; params.out.extent[0] == 1 && params.taps(0) == 1 && params.taps(1) == 1 &&
                                     params.out.extent[1] < few_rows && length > 1 << 12)
    return permuted(params, {{1, 0, 2}});
  const int longest = params.out.extent[1] >= params.out.extent[0] ? 1 : 0;
  if (length > short_row || params.out.extent[longest] < 4 * length) return params;
  return permuted(params, {{2, 1 - longest, longest}});
}

/// A kernel sums the factors one after the other, if its tile holds all their taps.
template <class Exec, class Params> bool takes_one_pass(const Call& call, const Params& params) {
  if (params.weights.long_factors() <= 1) return true;
  if (CpuSpace<Exec> && call.path != Path::portable) return params.taps(1) <= host_filter_block;
  return (GpuSpace<Exec> && suits_separable_kernel(params)) || sums_factors_in_turn(params) ||
         (params.taps(0) == 1 && params.weights.size() <= 49);
}

/// Applies a separable filter through temporary memory, and returns the number of passes.
///
/// A pass cannot know what the earlier ones would have made of the fill, since their weights may be on the device. So
/// an axis with a constant side is extended by the first pass, and the later ones find those cells in their input.
template <int MostPasses, class Exec, class In, class T, class Out>
int filter_in_passes(const Call& call, const Exec& exec, const FilterParams<In, T, Out>& params) {
  if constexpr (MostPasses > 1) {
    if (!takes_one_pass<Exec>(call, params)) {
      FilterParams<In, T, T> first{params.in, {}, {params.shift[0], params.shift[1], params.shift[2]}, params.weights};
      Weights<T> later = params.weights;
      std::fill_n(later.axis, 3, typename Weights<T>::Axis{});
      Index shift[3] = {};
      Index extent[3] = {params.out.extent[0], params.out.extent[1], params.out.extent[2]};
      for (int i = params.taps(0) > 1 ? 1 : 2; i < 3; ++i) {
        if (params.taps(i) == 1) continue;
        std::swap(later.axis[i], first.weights.axis[i]);
        if (params.in.sides[i].low == Boundary::constant || params.in.sides[i].high == Boundary::constant) {
          extent[i] += (params.taps(i) - 1) * (i == 2 ? params.in.channels : 1);
        } else {
          extent[i] = params.in.cells.extent[i];
          std::swap(shift[i], first.shift[i]);
        }
      }
      const Workspace<T, Exec> between(exec, extent[0] * extent[1] * extent[2]);
      first.out = dense_field(between.data(), extent);
      run_filter(call, exec, first);
      const InterleavedView<T> middle({read_only(first.out), params.in.sides, params.in.fill}, params.in.channels);
      return 1 + filter_in_passes<MostPasses - 1>(
                     call, exec, FilterParams<T, T, Out>{middle, params.out, {shift[0], shift[1], shift[2]}, later});
    }
  }
  run_filter<(MostPasses > 1)>(call, exec, params);
  return 1;
}

} // namespace cobble::detail
