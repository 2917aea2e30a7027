#pragma once

// One step by 2.5D streaming through scratch. A team moves its tile along z with the last planes of each windowed input
// in a PlaneRing, where the functor reads them in place. Each thread makes a patch of cells, for which the compiler
// loads the neighbours that they share just once. In ranks 1 and 2 there is one plane.

#include <cobble/model/tuning/stencil.hpp>
#include <cobble/stencil/step/params.hpp>
#include <cobble/stencil/step/site.hpp>
#include <cobble/team/plane_ring.hpp>

namespace cobble::detail {

template <class Cell> using ViewOfCells = ExtendedView<Cell>;

template <class Exec, class Params, RingShape Shape, class Reducer> struct RingStencil {
  static constexpr int threads = Shape.threads;
  static constexpr int teams_per_unit = Shape.teams_per_unit;
  static constexpr int rank = Params::rank;
  static constexpr int ry = Params::radius_z;
  static constexpr int rz = Params::radius_y;
  static constexpr int rows = Shape.rows;
  static constexpr int cols = Shape.cols;
  static constexpr int planes = Shape.planes;
  static constexpr int tile_rows = Shape.tile_rows();
  static constexpr int tile_cols = Shape.tile_cols();
  static constexpr int slots = Shape.slots(rank, Params::radius);
  using Value = typename Reducer::Value;
  using Site = ResolvedSite<rows, cols>;
  template <class T> using PatchOf = Patch<T, rows, cols>;
  using Centres = EachOf<typename Params::Cells, PatchOf>[planes];
  using Results = EachOf<typename Params::OutCells, PatchOf>[planes];

  /// Rank 2 has its z and y exchanged.
  KOKKOS_FUNCTION static constexpr AxisOrder order() {
    constexpr AxisOrder natural = Params::order();
    return rank == 3 ? natural : AxisOrder{{-1, natural.axis[0], natural.axis[2]}};
  }

  template <int K> using Cell = typename Params::template Cell<K>;
  template <int K>
  static constexpr int halo_cols = static_cast<int>(round_up(Params::radius, pack_width<Exec, Cell<K>>));
  template <int K> static constexpr int pitch = tile_cols + 2 * halo_cols<K>;
  template <int K> using Ring = PlaneRing<Exec, threads, Cell<K>, slots, tile_rows + 2 * ry, pitch<K>>;

  static Index scratch() {
    Index bytes = 0;
    for_each_constant<Params::inputs>([&]<int K>() { bytes += Params::template is_windowed<K> ? Ring<K>::bytes : 0; });
    return bytes;
  }

  static auto views_of(const Params& params) {
    return tuple_from<Params::inputs>([&]<int K>() {
      return ExtendedView<Cell<K>>(
          item<K>(params.in), {params.axes[0].sides, params.axes[1].sides, params.axes[2].sides}, item<K>(params.fill));
    });
  }

  template <class Collector>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team<Exec>& team, Index tile, Collector& collector) const {
    const auto [rest, tile_col] = across(tile);
    const auto [segment, tile_row] = down(rest);
    const int count = rank == 3 ? static_cast<int>(smaller<Index>(length, params.extent(0) - segment * length)) : 1;
    // Of this thread's patch in the tile, in the outputs and in the inputs.
    const int row = team.rank() / Shape.across * rows;
    const int col = team.rank() % Shape.across * cols;
    const Index to[] = {segment * length, tile_row * tile_rows + row, tile_col * tile_cols + col};
    const Index at[] = {to[0] + params.dropped[0], to[1] + params.dropped[1], to[2] + params.dropped[2]};

    auto sources = tuple_from<Params::inputs>([&]<int K>() {
      if constexpr (Params::template is_windowed<K>) {
        return Ring<K>(team, item<K>(views), at[1] - row - ry, at[2] - col - halo_cols<K>);
      } else {
        return PatchReader<Exec, Cell<K>, rows, cols>(item<K>(params.in), at[0], at[1], at[2]);
      }
    });
    auto writers = tuple_from<Params::outputs>([&]<int K>() {
      return PatchWriter<Exec, ItemOf<K, typename Params::OutCells>, rows, cols>(
          item<K>(params.out), to[0], to[1], to[2], [](int /*i*/, int /*j*/) { return true; });
    });
    const Site site(params, at[1], at[2]);

    int requested = -rz;
    int free_slot = 0;
    int slot = 0; // Of the oldest plane.
    const int end = (count + planes - 1) / planes * planes;
    COBBLE_UNROLL_BY(rank == 3 ? 1 : 2)
    for (int plane = -Shape.ahead * planes; plane < end; plane += planes) {
      Centres centres;
      if (plane >= 0) {
        read_centres(sources, centres);
        await_planes<Shape.ahead - 1>(team);
      }
      COBBLE_KEEP_ROLLED
      for (; requested < smaller(plane + (Shape.ahead + 1) * planes, end) + rz; ++requested) {
        for_each_constant<Params::inputs>([&]<int K>() {
          if constexpr (Params::template is_windowed<K>) item<K>(sources).start_loading(at[0] + requested, free_slot);
        });
        free_slot = after(free_slot, 1);
      }
      commit_planes(team);
      if (plane < 0 || to[1] >= params.extent(1)) continue;

      Results results;
      const Index left[] = {count - plane, params.extent(1) - to[1], params.extent(2) - to[2]};
      collector.add_term(step_patches(sources, centres, {slot, row, col}, at[0] + plane, site, left, results));
      COBBLE_UNROLL
      for (int p = 0; p < planes; ++p)
        if (p < left[0])
          for_each_constant<Params::outputs>([&]<int K>() { item<K>(writers).write(item<K>(results[p])); });
      slot = after(slot, planes);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static int after(int slot, int count) {
    return slots == 1 ? 0 : slot + count < slots ? slot + count : slot + count - slots;
  }

  template <class Sources> KOKKOS_FORCEINLINE_FUNCTION static void read_centres(Sources& sources, Centres& centres) {
    COBBLE_UNROLL
    for (auto& patches : centres)
      for_each_constant<Params::inputs>([&]<int K>() {
        if constexpr (!Params::template is_windowed<K>)
          item<K>(patches) = item<K>(sources).template next<rank == 3 ? Shape.ahead * planes : 0>();
      });
  }

  /// Makes the patches from plane `z` on, which start at `place` in the rings. It returns the terms of the cells that
  /// are within `left` of their first.
  template <class Sources>
  KOKKOS_FORCEINLINE_FUNCTION Value step_patches(const Sources& sources, const Centres& centres, const int (&place)[3],
                                                 Index z, const Site& site, const Index (&left)[3],
                                                 Results& results) const {
    Value total = identity_of<Value>(reducer.op);
    COBBLE_UNROLL
    for (int n = 0; n < planes * rows * cols; ++n) {
      const int p = n / (rows * cols);
      const int i = n / cols % rows;
      const int j = n % cols;
      const int slot = place[0] + rz + p;
      const auto origin = [&]<int K>() {
        return item<K>(sources)[0] + (place[1] + ry + i) * pitch<K> + place[2] + halo_cols<K> + j;
      };
      const auto centre = [&]<int K>() {
        if constexpr (Params::template is_windowed<K>) {
          return origin.template operator()<K>()[after(place[0], rz + p) * Ring<K>::plane_cells];
        } else {
          return item<K>(centres[p]).at[i][j];
        }
      };
      const auto position = position_of<rank>(order(), params.axes,
                                              {params.axes[0].visible(z + p), site.y[i], site.x[j]}, params.first_step);
      const auto stepped = params.stepped(reducer, [&]<int K>() {
        if constexpr (Params::template is_windowed<K>) {
          return WindowInPlace<Cell<K>, rank, Params::radius>(
              origin.template operator()<K>(),
              layout_of<rank>(order(), {Ring<K>::plane_cells, pitch<K>, 1}, slot, rank == 3 ? slots : 0), position);
        } else {
          return centre.template operator()<K>();
        }
      });
      const bool is_free = site.is_free(i, j, params.axes[0].is_free(z + p));
      const auto kept = copied_cells<typename Params::InFields, typename Params::OutFields>(centre);
      for_each_constant<Params::outputs>(
          [&]<int K>() { item<K>(results[p]).at[i][j] = chosen(is_free, item<K>(stepped.cells), item<K>(kept)); });
      total =
          chosen<Value>(is_free && p < left[0] && i < left[1] && j < left[2], reducer.op(total, stepped.term), total);
    }
    return total;
  }

  Params params;
  Reducer reducer;
  EachOf<typename Params::Cells, ViewOfCells> views;
  FastDivmod across;
  FastDivmod down;
  int length; ///< The planes of the outputs that one tile makes.
};

template <RingShape Shape, class Exec, class Params, class Reducer>
void step_in_ring(const Call& call, const Exec& exec, Params params, const Reducer& reducer) {
  using Step = RingStencil<Exec, Params, Shape, Reducer>;
  if (Params::rank == 2) params.swap_axes(0, 1);
  const Index across = ceil_div(params.extent(2), Step::tile_cols);
  const Index down = ceil_div(params.extent(1), Step::tile_rows);
  const Index resident = resident_teams<StepKernel<Exec, Step>>(exec, {.scratch = Step::scratch()});
  const Index length = segment_length(params.extent(0), across * down, resident, Step::rz, Shape.planes);
  const Index segments = ceil_div(params.extent(0), length);
  const Index halo_planes = 2 * Step::rz;
  const double loaded = real(across * down * (params.extent(0) + segments * halo_planes)) *
                        real((Step::tile_rows + 2 * Step::ry) * Step::template pitch<0>);
  run_tiles(
      call, exec,
      params.choice("cobble::stencil::ring", "", {length, Step::tile_rows, Step::tile_cols}, loaded,
                    (segments - 1) * halo_planes),
      across * down * segments, Step::scratch(),
      Step{params, reducer, Step::views_of(params), FastDivmod(across), FastDivmod(down), static_cast<int>(length)});
}

} // namespace cobble::detail
