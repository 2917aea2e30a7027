#pragma once

// 2.5D streaming through registers. A tile of threads moves along z, and keeps the last planes of every fused step,
// with the cells of all inputs side by side.
// Lanes lie along x. In rank 3 a team's lane groups lie along y; in lower ranks each group is a tile of its own.

#include <cobble/stencil/step/feeds.hpp>
#include <cobble/stencil/step/site.hpp>

namespace cobble::detail {

template <class Exec, class Params, StreamingShape Shape, bool AppliesBoundary,
          template <class, class, StreamingShape> class Planes = PlanesInRegisters>
struct StreamingStencil {
  using Kept = Planes<Exec, Params, Shape>;
  using Feed = StreamingFeed<Exec, Params, Shape>;
  using T = typename Params::Cells;
  static constexpr Index scratch = Kept::scratch + Feed::scratch;
  static constexpr int threads = Shape.threads;
  static constexpr int teams_per_unit = Shape.teams_per_unit;
  static constexpr int lanes = Team<Exec>::lanes;
  static constexpr int groups = threads / lanes;
  static constexpr int rows = Shape.rows;
  static constexpr int cols = Shape.cols;
  static constexpr int depth = Shape.depth;
  static constexpr int width = patch_width<Exec, typename Params::template Cell<0>, cols>;
  static constexpr int rx = Params::radius;
  static constexpr int ry = Params::radius_y;
  static constexpr int rz = Params::radius_z;
  static constexpr bool stacked = Params::rank == 3;
  static constexpr int tile_cols = lanes * cols;
  static constexpr int tile_rows = stacked ? groups * rows : 1;
  static constexpr int halo_cols = (depth * rx + width - 1) / width * width;
  static constexpr int useful_cols = tile_cols - 2 * halo_cols;
  static constexpr int useful_rows = tile_rows - 2 * depth * ry;
  static constexpr int least_length = larger(16 * depth * rz, 1); ///< Of a segment of z: eight times its halo.
  /// After so many planes the kept ones are back where they started.
  static constexpr int laps = depth > 1 && rz == 1 ? 3 : 1;
  static constexpr bool resolves = lanes > 1 && !AppliesBoundary;
  /// Whether planes far from the boundary have code of their own. In rank 3 it costs more registers than it saves time.
  static constexpr bool has_inner_code = AppliesBoundary || (depth > 1 && !(stacked && resolves));
  static_assert(useful_cols > 0 && useful_rows > 0 && rows >= ry);

  using Cells = Patch<T, rows, cols>;
  using Site = std::conditional_t<resolves, ResolvedSite<rows, cols>, PlainSite>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto [rest, tile_col] = across(stacked ? team.index() : team.index() * groups + team.group());
    const auto [segment, tile_row] = down(rest);
    const int planes = static_cast<int>(smaller<Index>(length, params.extent(0) - segment * length));
    if (planes <= 0) return;
    // Of the tile's useful part in the output, and of this thread's patch in that part and in the input.
    const Index corner[] = {segment * length, tile_row * useful_rows, tile_col * useful_cols};
    const int row = (stacked ? team.group() * rows : 0) - depth * ry;
    const int col = team.lane() * cols - halo_cols;
    const Index first = params.dropped[0] + corner[0];
    const Index top = params.dropped[1] + corner[1] + row;
    const Index left = params.dropped[2] + corner[2] + col;
    auto readers = tuple_from<Params::inputs>([&]<int K>() {
      return PatchReader<Exec, ItemOf<K, T>, rows, cols>(
          item<K>(params.in), first - depth * rz, top, left,
          {{params.axes[0].wraps, params.axes[1].wraps, params.axes[2].wraps}});
    });
    const auto is_useful = [&](int i, int j) {
      return row + i >= 0 && row + i < useful_rows && col + j >= 0 && col + j < useful_cols;
    };
    auto writers = tuple_from<Params::outputs>([&]<int K>() {
      return PatchWriter<Exec, ItemOf<K, T>, rows, cols>(item<K>(params.out), corner[0], corner[1] + row,
                                                         corner[2] + col, is_useful);
    });

    // Between these planes no step of the tile meets the boundary.
    const bool is_inner = params.steps == depth && has_dense_rows &&
                          is_inside(1, params.dropped[1] + corner[1] - depth * ry, tile_rows, ry) &&
                          is_inside(2, params.dropped[2] + corner[2] - halo_cols, tile_cols, rx);
    const auto relative = [&](Index z) { return static_cast<int>(clamped<Index>(z - first, -(1 << 30), 1 << 30)); };
    const int first_inner = relative((depth + 1) * rz);
    const int end_inner =
        is_inner ? relative(params.axes[0].extent - rz * (larger(Shape.ahead, 1) + Feed::lead)) : first_inner;

    const Site site(params, top, left);
    Kept kept(team);
    Feed feed(team, readers);
    const auto run_laps = [&]<bool Inner>(int plane) {
      COBBLE_UNROLL
      for (int lap = 0; lap < laps; ++lap, ++plane) {
        Cells cells = feed.template next<Inner>(readers, lap);
        step_plane<Inner>(team, cells, kept, lap, first + plane, site);
        if (plane >= depth * rz && plane < planes + depth * rz) write<Inner>(cells, writers);
      }
    };
    const int end = planes + depth * rz;
    COBBLE_KEEP_ROLLED
    for (int plane = -depth * rz; plane < end; plane += laps) {
      if constexpr (has_inner_code) { // A loop of its own, so that what only the boundary needs can leave the
                                      // registers.
        COBBLE_KEEP_ROLLED
        for (; plane >= first_inner && plane + laps <= end_inner && plane < end; plane += laps)
          run_laps.template operator()<true>(plane);
        if (plane >= end) break;
      }
      run_laps.template operator()<false>(plane);
    }
    feed.close();
  }

  template <bool Inner, class Writers>
  KOKKOS_FORCEINLINE_FUNCTION static void write(const Cells& cells, Writers& writers) {
    for_each_constant<Params::outputs>([&]<int K>() {
      Patch<ItemOf<K, T>, rows, cols> patch;
      COBBLE_UNROLL
      for (int n = 0; n < rows * cols; ++n) patch.at[n / cols][n % cols] = item<K>(cells.at[n / cols][n % cols]);
      item<K>(writers).template write<Inner>(patch);
    });
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_inside(int axis, Index first, int count, int radius) const {
    return first >= radius && first + count + radius <= params.axes[axis].extent;
  }

  /// Takes plane `z` of the input, and gives the plane `depth` radii before it after all the steps.
  template <bool Inner>
  KOKKOS_FORCEINLINE_FUNCTION void step_plane(const Team<Exec>& team, Cells& cells, Kept& kept, int lap, Index z,
                                              const Site& site) const {
    COBBLE_UNROLL
    for (int step = 0; step < depth; ++step) {
      const auto& planes = kept.push(team, step, lap, cells);
      z -= rz;
      const bool plane_is_free = step < params.steps && params.axes[0].is_free(z);
      [[maybe_unused]] const Index index_z = Inner ? z : params.axes[0].visible(z);
      COBBLE_UNROLL
      for (int n = 0; n < rows * cols; ++n) {
        const int i = n / cols;
        const int j = n % cols;
        const auto get = [&](int dz, int dy, int dx) { return planes[rz + dz].at[ry + i + dy][rx + j + dx]; };
        if constexpr (resolves) {
          const T next = stepped<false>(get, {index_z, site.y[i], site.x[j]}, step);
          cells.at[i][j] = Inner ? rounded(next) : site.is_free(i, j, plane_is_free) ? next : get(0, 0, 0);
        } else {
          const T next = stepped<!Inner>(get, {z, site.top + i, site.left + j}, step);
          const bool is_free = plane_is_free && (!stacked || params.axes[1].is_free(site.top + i)) &&
                               params.axes[2].is_free(site.left + j);
          cells.at[i][j] = Inner ? rounded(next) : is_free ? next : get(0, 0, 0);
        }
      }
    }
  }

  /// Where no choice at run time lies between two steps, one's product could be fused with the next one's sum.
  KOKKOS_FORCEINLINE_FUNCTION static T rounded(T cells) {
    for_each_constant<Params::outputs>([&]<int K>() { item<K>(cells) = unfused(item<K>(cells)); });
    return cells;
  }

  /// The next cells of the one at `at`, whose neighbours are `get(dz, dy, dx)`. If NearEdge, it may be a halo's.
  template <bool NearEdge, class Get>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T stepped(Get get, const Index (&at)[3], int step) const {
    using Windows = GatheredWindows<Params>;
    const auto visible = [&](int axis) { return NearEdge ? params.axes[axis].visible(at[axis]) : at[axis]; };
    const auto position = position_of<Params::rank>(Params::order(), params.axes, {visible(0), visible(1), visible(2)},
                                                    params.first_step + smaller(step, params.steps - 1));
    const auto results = params.stepped(NoReducer{}, [&]<int K>() {
      // An input that is not stepped gives every step the same values.
      const auto cell = [&](int dz, int dy, int dx) {
        return K < Params::outputs ? item<K>(get(dz, dy, dx)) : unshared(item<K>(get(dz, dy, dx)), step);
      };
      if constexpr (Params::template is_windowed<K>) {
        auto window = Windows::template gathered<ItemOf<K, T>>(cell, position);
        if constexpr (AppliesBoundary && NearEdge)
          for_each_constant<3>([&]<int I>() {
            Windows::template apply_boundary<I>(window, params.axes[I], at[I], item<K>(params.fill));
          });
        return window;
      } else {
        return cell(0, 0, 0);
      }
    });
    T next = get(0, 0, 0);
    for_each_constant<Params::outputs>([&]<int K>() { item<K>(next) = item<K>(results.cells); });
    return next;
  }

  Params params;
  FastDivmod across;
  FastDivmod down;
  int length; ///< The planes of the output that one tile makes.
  bool has_dense_rows;
};

template <StreamingShape Shape, bool AppliesBoundary,
          template <class, class, StreamingShape> class Planes = PlanesInRegisters, class Exec, class Params>
void step_by_streaming(const Call& call, const Exec& exec, const Params& params) {
  using Kernel = StreamingStencil<Exec, Params, Shape, AppliesBoundary, Planes>;
  using Kept = typename Kernel::Kept;
  const Index across = ceil_div(params.extent(2), Kernel::useful_cols);
  const Index down = ceil_div(params.extent(1), Kernel::useful_rows);
  const Index tiles_in_team = Kernel::stacked ? 1 : Kernel::groups;
  const Index halo = 2 * Kernel::depth * Kernel::rz;
  // The last wave of teams should be nearly full.
  const Index resident = resident_teams<Kernel>(exec, {.scratch = Kernel::scratch}) * tiles_in_team;
  const Index waves =
      clamped<Index>(ceil_div(params.extent(0), Kernel::least_length) * across * down / resident, 1, Shape.waves);
  const Index wanted = larger<Index>(waves * resident / (across * down), 1);
  const Index longest = clamped<Index>(ceil_div(params.extent(0), wanted), Kernel::least_length, 1 << 20);
  const Index segments = ceil_div(params.extent(0), longest);
  const Index length = ceil_div(params.extent(0), segments);
  const Index tiles = across * down * segments;
  const double loaded =
      static_cast<double>(tiles) * static_cast<double>((length + halo) * Kernel::tile_rows * Kernel::tile_cols);
  run(call, exec,
      params.choice(Kept::kernel, "", {length, Kernel::useful_rows, Kernel::useful_cols}, loaded,
                    (segments - 1) * halo),
      {.teams = ceil_div(tiles, tiles_in_team), .scratch = Kernel::scratch},
      Kernel{params, FastDivmod(across), FastDivmod(down), static_cast<int>(length), params.has_dense_rows()});
}

} // namespace cobble::detail
