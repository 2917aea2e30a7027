#pragma once

// One step in which each thread reads its own cells' neighbours, through the caches. It makes a few cells along z, for
// which the compiler loads the neighbours that they share just once, and nothing that the functor does not use. With no
// barrier and no idle lane it suits small domains, short rows, many fields, and cells of many components.

#include <cobble/stencil/step/params.hpp>
#include <cobble/stencil/step/site.hpp>
#include <cobble/stencil/step/sources.hpp>

namespace cobble::detail {

template <class Exec, class Params, int Cells, class Sources, class Reducer> struct DirectStencil {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr int teams_per_unit = Params::has_components || Params::inputs > 1 ? 2 : 3;
  static constexpr int rank = Params::rank;
  static constexpr int radius = Params::radius;
  /// In rank 1 a thread's cells are a team apart along x.
  static constexpr int patch_axis = rank == 1 ? 2 : 0;
  static constexpr int spacing = rank == 1 ? threads : 1;
  using Value = typename Reducer::Value;
  using Offset = typename Sources::Offset;
  using Table = SourceCell<Offset>[3][2 * radius + 1];

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Index tile, Collector& collector) const {
    Offset to[3] = {0, 0, static_cast<Offset>(tile * Cells * threads + team.rank())};
    if constexpr (rank > 1) {
      const FastDivmod::Result band = strips(tile);
      const FastDivmod::Result row = cols(band.quotient * threads + team.rank());
      const FastDivmod::Result plane = rank == 3 ? rows(row.quotient) : FastDivmod::Result{row.quotient, 0};
      to[0] = static_cast<Offset>(plane.quotient) * Cells;
      to[1] = static_cast<Offset>(plane.remainder);
      to[2] = static_cast<Offset>(band.remainder * cols.divisor() + row.remainder);
    }
    if (to[0] >= static_cast<Offset>(params.extent(0)) || to[2] >= static_cast<Offset>(params.extent(2))) return;
    const Offset room = static_cast<Offset>(params.extent(patch_axis)) - to[patch_axis];

    typename Params::OutCells results[Cells];
    Value total = identity_of<Value>(reducer.op);
    COBBLE_UNROLL
    for (int p = 0; p < Cells; ++p) {
      const bool exists = p * spacing < room;
      const auto stepped = step(to, rank > 1 || exists ? p : 0, total);
      results[p] = stepped.cells;
      total = chosen(exists, stepped.term, total);
    }
    collector.add_term(total);
    COBBLE_UNROLL
    for (int p = 0; p < Cells && p * spacing < room; ++p)
      for_each_constant<Params::outputs>([&]<int K>() {
        item<K>(params.out)
            .store(item<K>(results[p]), to[0] + (rank > 1 ? p : 0), to[1], to[2] + (rank > 1 ? 0 : p * spacing));
      });
  }

  /// Cell p of the patch that starts at `to` in the outputs, with its term added to `total` if it is updated.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION auto step(const Offset (&to)[3], int p, const Value& total) const {
    Table table;
    Index visible[3];
    bool is_free = true;
    for_each_constant<3>([&]<int I>() {
      constexpr bool exists = Params::order().axis[I] >= 0;
      const Offset at = to[I] + static_cast<Offset>(params.dropped[I]) + (rank == 1 && I == 2 ? p * spacing : 0);
      const int further = rank > 1 && I == 0 ? p : 0;
      COBBLE_UNROLL_BY(radius <= 4 ? 2 * radius + 1 : 1)
      for (int n = 0; n <= 2 * radius; ++n)
        table[I][n] = exists ? sources[I](at, further + n - radius) : SourceCell<Offset>{};
      visible[I] = params.axes[I].visible(at + further);
      is_free = is_free && (!exists || (at + further >= first_free[I] && at + further < end_free[I]));
    });
    const auto position = position_of<rank>(Params::order(), params.axes, visible, params.first_step);
    const auto centre = [&]<int K>() {
      return item<K>(params.in).load(table[0][radius].index, table[1][radius].index, table[2][radius].index);
    };
    auto stepped = params.stepped(reducer, [&]<int K>() {
      if constexpr (Params::template is_windowed<K>) {
        const auto get = [&](int dz, int dy, int dx) {
          const auto z = table[0][radius + dz];
          const auto y = table[1][radius + dy];
          const auto x = table[2][radius + dx];
          return chosen(z.is_filled || y.is_filled || x.is_filled, item<K>(params.fill),
                        item<K>(params.in).load(z.index, y.index, x.index));
        };
        return GatheredWindows<Params>::template gathered<typename Params::template Cell<K>>(get, position);
      } else {
        return centre.template operator()<K>();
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

  Params params;
  Reducer reducer;
  Sources sources[3];
  Offset first_free[3];
  Offset end_free[3];
  FastDivmod strips; ///< Along x.
  FastDivmod cols;   ///< Of a strip.
  FastDivmod rows;   ///< Of a plane.
};

template <int Cells, class Sources, class Exec, class Params, class Reducer>
void step_directly(const Call& call, const Exec& exec, const Params& params, const Reducer& reducer,
                   const char* reason) {
  using Step = DirectStencil<Exec, Params, Cells, Sources, Reducer>;
  // Only for large windows is it worth idle lanes that a team's rows share their neighbours.
  const bool in_strips = Params::rank == 3 && Params::radius > 1 && Step::threads > 1;
  const Index cols = in_strips ? std::min<Index>(params.extent(2), 32) : params.extent(2);
  const Index strips = ceil_div(params.extent(2), cols);
  const Index tiles =
      Params::rank == 1 ? ceil_div(cols, Cells * Step::threads)
                        : strips * ceil_div(ceil_div(params.extent(0), Cells) * params.extent(1) * cols, Step::threads);
  Step step{params,
            reducer,
            {Sources(params.axes[0]), Sources(params.axes[1]), Sources(params.axes[2])},
            {},
            {},
            FastDivmod(strips),
            FastDivmod(cols),
            FastDivmod(params.extent(1))};
  for (int i = 0; i < 3; ++i) {
    step.first_free[i] =
        static_cast<typename Step::Offset>(clamped<Index>(params.axes[i].first_free, 0, params.axes[i].extent));
    step.end_free[i] =
        static_cast<typename Step::Offset>(clamped<Index>(params.axes[i].end_free, 0, params.axes[i].extent));
  }

  const Index tile_cols = std::min<Index>(cols, Params::rank == 1 ? Cells * Step::threads : Step::threads);
  const Index tile[] = {Params::rank == 1 ? 1 : Cells, Params::rank == 3 ? Step::threads / tile_cols : 1, tile_cols};
  const Index reached =
      (tile[0] + 2 * Params::radius_z) * (tile[1] + 2 * Params::radius_y) * (tile[2] + 2 * Params::radius);
  // A cell's components are seldom all read from each neighbour.
  const double loaded =
      real(params.size()) * (Params::has_components ? 1 : real(reached) / real(tile[0] * tile[1] * tile[2]));
  run_tiles(call, exec, params.choice("cobble::stencil::direct", reason, tile, loaded, 0), tiles, 0, step);
}

} // namespace cobble::detail
