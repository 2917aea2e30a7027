#pragma once

// One step in which each thread reads its own cells' neighbours, through the caches. It makes a few cells along z, for
// which the compiler loads the neighbours that they share just once, and nothing that the functor does not use. It has
// no barrier and no idle lane, and a lane group that is far from the boundary does not look at it.

#include <cobble/model/tuning/stencil.hpp>
#include <cobble/stencil/step/params.hpp>
#include <cobble/stencil/step/site.hpp>
#include <cobble/stencil/step/sources.hpp>

namespace cobble::detail {

/// The order of the threads' patches: a team's lie in one strip along x. Teams go across the strips, down a band of
/// rows, along z, and then to the next band.
struct DirectOrder {
  FastDivmod strips;
  FastDivmod cols;  ///< Of a strip.
  FastDivmod rows;  ///< Of a band.
  FastDivmod slabs; ///< Of patches, along z.
};

template <class Exec, class Params, DirectShape Shape, class Sources, class Reducer> struct DirectStencil {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int teams_per_unit = Shape.teams_per_unit;
  static constexpr int cells = Shape.cells;
  static constexpr int rank = Params::rank;
  static constexpr int radius = Params::radius;
  /// In rank 1 a thread's cells are a team apart along x.
  static constexpr int patch_axis = rank == 1 ? 2 : 0;
  static constexpr int spacing = rank == 1 ? threads : 1;
  static constexpr bool is_dense = Sources::template are_dense<Params>;
  /// Whether the functor loads the cells that it names, since gathering all would spill.
  static constexpr bool reads_in_view = is_dense && Params::window_cells > small_window;
  using Value = typename Reducer::Value;
  using Offset = typename Sources::Offset;
  using Table = SourceCell<Offset>[3][2 * radius + 1];

  struct Range {
    Range() = default;
    Range(Index from, Index to, Index extent)
        : first(static_cast<Offset>(clamped<Index>(from, 0, extent))),
          end(static_cast<Offset>(clamped<Index>(to, 0, extent))) {}
    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has(Offset i) const { return i >= first && i < end; }

    Offset first = 0;
    Offset end = 0;
  };

  /// It asks the last cache for the cells `distance` further along the patches' axis, unless that is 0.
  DirectStencil(const Params& given, const Reducer& reduction, const DirectOrder& patches, Index distance)
      : params(given), reducer(reduction),
        sources{Sources(given.axes[0]), Sources(given.axes[1]), Sources(given.axes[2])}, order(patches),
        ahead(static_cast<Offset>(distance)) {
    constexpr Index length = (cells - 1) * spacing;
    for (int i = 0; i < 3; ++i) {
      const auto& axis = params.axes[i];
      free[i] = Range(axis.first_free, axis.end_free, axis.extent);
      const Index end = smaller(smaller(axis.end_free, axis.extent - radius) - params.dropped[i], params.extent(i));
      inner[i] = Range(larger<Index>(axis.first_free, radius) - params.dropped[i], i == patch_axis ? end - length : end,
                       axis.extent);
    }
    prefetching = Range(0, distance > 0 ? params.extent(patch_axis) - distance - length : 0, params.extent(patch_axis));
  }

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Index tile, Collector& collector) const {
    Offset to[3] = {0, 0, static_cast<Offset>(tile * cells * threads + team.rank())};
    if constexpr (rank > 1) {
      const FastDivmod::Result strip = order.strips(tile);
      const FastDivmod::Result row = order.cols(strip.quotient * threads + team.rank());
      to[0] = static_cast<Offset>(row.quotient) * cells;
      to[2] = static_cast<Offset>(strip.remainder * order.cols.divisor() + row.remainder);
      if constexpr (rank == 3) {
        const FastDivmod::Result slab = order.rows(row.quotient);
        const FastDivmod::Result band = order.slabs(slab.quotient);
        to[0] = static_cast<Offset>(band.remainder) * cells;
        to[1] = static_cast<Offset>(band.quotient * order.rows.divisor() + slab.remainder);
      }
    }
    constexpr int slowest = rank == 3 ? 1 : 0;
    const bool exists =
        to[slowest] < static_cast<Offset>(params.extent(slowest)) && to[2] < static_cast<Offset>(params.extent(2));
    if constexpr (is_dense) {
      if (exists && prefetching.has(to[patch_axis])) prefetch(to);
      const bool is_inner =
          (rank < 2 || inner[0].has(to[0])) && (rank < 3 || inner[1].has(to[1])) && inner[2].has(to[2]);
      if (team.ballot(!is_inner) == 0) return step_patch<true>(to, collector);
    }
    if (exists) step_patch<false>(to, collector);
  }

  /// Most of a thread's loads repeat others', so too few reach memory at once unless later cells are asked for early.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(const Offset (&to)[3]) const {
    COBBLE_UNROLL
    for (int p = 0; p < cells; ++p) {
      Offset at[] = {to[0], to[1], to[2]};
      at[patch_axis] += ahead + p * spacing;
      for_each_constant<Params::inputs>(
          [&]<int K>() { prefetch_to_last_cache(input<K>().address(at[0], at[1], at[2])); });
    }
  }

  /// With strides that the compiler knows to be alike, the windows share their offsets.
  template <int K> [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto input() const {
    auto field = item<K>(params.in);
    if constexpr (is_dense && Params::template is_windowed<K>) {
      const auto& first = item<Params::first_windowed>(params.in);
      field.stride[0] = rank > 1 ? first.stride[0] : 0;
      field.stride[1] = rank > 2 ? first.stride[1] : 0;
      field.stride[2] = 1;
    }
    return field;
  }

  /// For the patch that starts at `to` in the outputs. If Inner, all its cells are updated and their windows lie
  /// inside.
  template <bool Inner, class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void step_patch(const Offset (&to)[3], Collector& collector) const {
    const Offset room = Inner ? cells * spacing : static_cast<Offset>(params.extent(patch_axis)) - to[patch_axis];
    typename Params::OutCells results[cells];
    Value total = identity_of<Value>(reducer.op);
    COBBLE_UNROLL
    for (int p = 0; p < cells; ++p) {
      const bool exists = p * spacing < room;
      const auto stepped = step<Inner>(to, rank > 1 || exists ? p : 0, total);
      results[p] = stepped.cells;
      total = chosen(exists, stepped.term, total);
    }
    collector.add_term(total);
    COBBLE_UNROLL
    for (int p = 0; p < cells && p * spacing < room; ++p)
      for_each_constant<Params::outputs>([&]<int K>() {
        item<K>(params.out)
            .store(item<K>(results[p]), to[0] + (rank > 1 ? p : 0), to[1], to[2] + (rank > 1 ? 0 : p * spacing));
      });
  }

  /// Its cell p, with its term added to `total` if it is updated.
  template <bool Inner>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto step(const Offset (&to)[3], int p, const Value& total) const {
    const auto start = [&](int i) {
      return to[i] + static_cast<Offset>(params.dropped[i]) + (rank == 1 && i == 2 ? p * spacing : 0);
    };
    const auto further = [&](int i) { return rank > 1 && i == 0 ? p : 0; };
    const auto source = [&](int i, int by) {
      if (Params::order().axis[i] < 0) return SourceCell<Offset>{};
      return Inner ? SourceCell<Offset>{start(i) + further(i) + by, false} : sources[i](start(i), further(i) + by);
    };
    Table table;
    Index visible[3];
    bool is_free = true;
    for_each_constant<3>([&]<int I>() {
      COBBLE_UNROLL_BY(radius <= 4 || is_dense ? 2 * radius + 1 : 1)
      for (int n = 0; n <= 2 * radius; ++n) table[I][n] = source(I, n - radius);
      const Offset at = start(I) + further(I);
      visible[I] = Inner ? at : params.axes[I].visible(at);
      is_free = is_free && (Inner || Params::order().axis[I] < 0 || free[I].has(at));
    });
    const auto position = position_of<rank>(Params::order(), params.axes, visible, params.first_step);
    const auto centre = [&]<int K>() {
      return input<K>().load(table[0][radius].index, table[1][radius].index, table[2][radius].index);
    };
    // A window that pointed into the parameters would make nvcc copy them all.
    [[maybe_unused]] const typename Params::Cells fill = params.fill;
    auto stepped = params.stepped(reducer, [&]<int K>() {
      if constexpr (!Params::template is_windowed<K>) {
        return centre.template operator()<K>();
      } else if constexpr (reads_in_view) {
        return window_in_view<K, Inner>({start(0) + further(0), start(1), start(2)}, position, item<K>(fill));
      } else {
        const auto get = [&](int dz, int dy, int dx) {
          const auto z = table[0][radius + dz];
          const auto y = table[1][radius + dy];
          const auto x = table[2][radius + dx];
          return chosen(z.is_filled || y.is_filled || x.is_filled, item<K>(params.fill),
                        input<K>().load(z.index, y.index, x.index));
        };
        return GatheredWindows<Params>::template gathered<typename Params::template Cell<K>>(get, position);
      }
    });
    const auto kept = [&] { return copied_cells<typename Params::InFields, typename Params::OutFields>(centre); };
    if constexpr (Params::has_components) { // Only a border needs all components of its own.
      if (!is_free) stepped.cells = kept();
    } else { // Behind a branch the cells would not share their loads.
      for_each_constant<Params::outputs>(
          [&]<int K>() { item<K>(stepped.cells) = chosen(is_free, item<K>(stepped.cells), item<K>(kept())); });
    }
    stepped.term = chosen<Value>(is_free, reducer.op(total, stepped.term), total);
    return stepped;
  }

  template <int K, bool Inner>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto window_in_view(const int (&cell)[3],
                                                                const WindowPosition<rank>& position,
                                                                const typename Params::template Cell<K>& fill) const {
    const auto field = input<K>();
    const Index stride[] = {static_cast<int>(field.stride[0]), static_cast<int>(field.stride[1]), 1};
    WindowLayout<3> layout = layout_of<3>(Params::order(), stride);
    if constexpr (!Inner)
      for_each_constant<3>([&]<int I>() { // A patch may pass the end.
        sources[I].template describe<radius>(layout, Params::order().axis[I],
                                             I > 0 ? cell[I] : smaller(cell[I], sources[I].extent - 1));
      });
    return WindowInPlace<typename Params::template Cell<K>, 3, radius>(
        Inner ? field.address(cell[0], cell[1], cell[2]) : field.data, layout, position, &fill);
  }

  Params params;
  Reducer reducer;
  Sources sources[3];
  DirectOrder order;
  Range free[3];     ///< The cells that are updated.
  Range inner[3];    ///< The starts of the inner patches.
  Range prefetching; ///< Those of the patches that have another `ahead`.
  Offset ahead;
};

template <DirectShape Shape, class Sources, class Exec, class Params, class Reducer>
void step_directly(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer,
                   const char* reason) {
  using Step = DirectStencil<Exec, Params, Shape, Sources, Reducer>;
  constexpr int rank = Params::rank;
  const DirectPlan plan =
      plan_direct_stencil(Traits<Exec>::device(exec), {params.extent(0), params.extent(1), params.extent(2)}, rank,
                          Params::radius, Shape.cells, Params::in_bytes, Step::is_dense);
  const Index strips = ceil_div(params.extent(2), plan.cols);
  const Index slabs = ceil_div(params.extent(0), Shape.cells);
  const Index tiles = rank == 1
                          ? ceil_div(plan.cols, Shape.cells * Step::threads)
                          : strips * ceil_div(slabs * round_up(params.extent(1), plan.rows) * plan.cols, Step::threads);

  const Index tile_cols = std::min<Index>(plan.cols, rank == 1 ? Shape.cells * Step::threads : Step::threads);
  const Index down = rank == 1 ? 1 : Step::threads / tile_cols;
  const Index tile[] = {rank == 1 ? 1 : rank == 2 ? Shape.cells * down : Shape.cells, rank == 3 ? down : 1, tile_cols};
  const Index reached =
      (tile[0] + 2 * Params::radius_z) * (tile[1] + 2 * Params::radius_y) * (tile[2] + 2 * Params::radius);
  // A cell's components are seldom all read from each neighbour.
  const double loaded =
      real(params.size()) * (Params::has_components ? 1 : real(reached) / real(tile[0] * tile[1] * tile[2]));
  run_tiles(call, exec, params.choice("cobble::stencil::direct", reason, tile, loaded, 0), tiles, 0,
            Step(params, reducer, {FastDivmod(strips), FastDivmod(plan.cols), FastDivmod(plan.rows), FastDivmod(slabs)},
                 plan.ahead));
}

} // namespace cobble::detail
