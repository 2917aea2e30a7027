#pragma once

// The general filter kernel of GPUs. A team loads a tile and its halo to scratch once for each block of the filter,
// which for most is the whole of it. Each thread then sums a run of one column, so that a value read from scratch
// serves several sums, and lanes lie along x in every load and store.

#include <cobble/model/tuning/streaming.hpp>
#include <cobble/stencil/filter/params.hpp>
#include <cobble/stencil/filter/taps.hpp>
#include <cobble/team/fast_divmod.hpp>
#include <cobble/team/halo_tile.hpp>

namespace cobble::detail {

enum class FilterForm {
  plain,   ///< One channel and one array of weights, which saves the registers of a resident team.
  general, ///< Any channels. Factors are summed as their outer product.
  in_turn  ///< Two factors, of which one tile serves all taps, one after the other.
};

/// Up to 5 x 5 the outer product is as fast, on an H200.
template <class Params> bool sums_factors_in_turn(const Params& params) {
  constexpr Index most_extra = halo_margin - 1;
  return params.weights.long_factors() == 2 && params.taps(0) == 1 && params.weights.size() > 25 &&
         params.taps(1) - 1 <= most_extra && (params.taps(2) - 1) * params.in.channels <= most_extra;
}

template <class Exec, class Params, Copies Way, FilterForm Form> struct TiledFilter {
  static constexpr bool is_plain = Form == FilterForm::plain;
  using T = typename Params::Total;
  using Input = HaloTile<Exec, T, filter_tile_rows(bytes_of<T>, 32), Way>;
  using View = std::conditional_t<is_plain, ExtendedView<typename Params::Source, T>, decltype(Params::in)>;
  static constexpr int run = Input::rows;
  static constexpr int threads = Input::cols;
  static constexpr int teams_per_unit = is_plain || (Way == Copies::automatic && Form == FilterForm::general) ? 7
                                        : Form == FilterForm::in_turn && sizeof(T) > 4                        ? 4
                                                                                                              : 6;
  static constexpr int block = Input::most_extra + 1; ///< The most taps of each axis that one tile serves.
  static constexpr int pitch = Input::pitch;
  static constexpr int taps_at_once = 8;

  KOKKOS_FUNCTION static int extra_rows(const Params& params) {
    return static_cast<int>(smaller<Index>(params.taps(1), block)) - 1;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int channels() const { return is_plain ? 1 : params.in.channels; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int block_cols() const { return is_plain ? block : taps_in_halo; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int lead() const { return Way == Copies::automatic ? cells_to_align : 0; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const View& view() const { return params.in; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T weight(Index z, Index y, Index x) const {
    return is_plain ? params.weights.in_array(z, y, x) : params.weights(z, y, x);
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    T* const weights = team.template scratch<T>(block * block);
    const Input input(team, extra_rows(params));
    const auto [rest, tile_col] = across(team.index());
    const auto [slice, tile_row] = down(rest);
    const Index z = slice; // Older compilers cannot capture a structured binding.
    const Index top = tile_row * run;
    const Index left = tile_col * (fold > 0 ? run * threads : threads);

    Index plane = 0;
    Index y = 0;
    Index x = 0;
    const auto height = [&] { return static_cast<int>(smaller<Index>(block, params.taps(1) - y)); };
    const auto width = [&] { return static_cast<int>(smaller<Index>(block_cols(), params.taps(2) - x)); };
    const auto load_block = [&] {
      input.start_loading(team, view(),
                          {z + params.shift[0] + plane, top + params.shift[1] + y,
                           left + params.shift[2] + x * channels() - lead(), height() - 1,
                           (width() - 1) * channels() + lead(), fold});
      if constexpr (Form == FilterForm::in_turn) {
        for (int i = team.rank(); i < height() + width(); i += threads)
          weights[i] = i < height() ? params.weights.factor(0, 0) * params.weights.factor(1, i)
                                    : params.weights.factor(2, i - height());
      } else {
        COBBLE_KEEP_ROLLED
        for (int i = team.rank(); i < block * width(); i += threads)
          if (i % block < height()) weights[i] = weight(plane, y + i % block, x + i / block);
      }
      input.finish_loading(team);
    };

    // The first block comes before the sums exist, so that their registers can hold loads.
    load_block();
    T sums[run] = {};
    if constexpr (Form == FilterForm::in_turn) {
      add_in_turn<block>(height(), width(), weights, &input(0, lead() + team.rank()), sums);
    } else {
      while (true) {
        for (int first = 0; first < height(); first += taps_at_once)
          add_taps<taps_at_once>(height() - first, width(), weights + first, &input(first, lead() + team.rank()), sums);
        if (!next_block(plane, y, x)) break;
        team.barrier();
        load_block();
      }
    }
    store(sums, z, top, left + team.rank());
  }

  KOKKOS_FORCEINLINE_FUNCTION bool next_block(Index& plane, Index& y, Index& x) const {
    x += block_cols();
    if (x < params.taps(2)) return true;
    x = 0;
    y += block;
    if (y < params.taps(1)) return true;
    y = 0;
    return ++plane < params.taps(0);
  }

  /// Adds `height` rows, but at most Taps, of `width` columns of the filter.
  template <int Taps>
  KOKKOS_FORCEINLINE_FUNCTION void add_taps(int height, int width, const T* weights, const T* column,
                                            T (&sums)[run]) const {
    if constexpr (Taps > 1) {
      if (height < Taps) return add_taps<Taps - 1>(height, width, weights, column, sums);
    }
    COBBLE_KEEP_ROLLED
    for (const T* const end = column + width * channels(); column != end; column += channels(), weights += block)
      TapsInRegisters<Exec, T, Taps>(weights).template add_down<pitch>(column, sums);
  }

  /// Sums each row along x, and then those sums down the column, which has at most Taps weights. They come first.
  template <int Taps>
  KOKKOS_FORCEINLINE_FUNCTION void add_in_turn(int height, int width, const T* weights, const T* column,
                                               T (&sums)[run]) const {
    if constexpr (Taps > 2) {
      if (height < Taps) return add_in_turn<Taps - 1>(height, width, weights, column, sums);
    }
    T rows[run + Taps - 1] = {};
    COBBLE_KEEP_ROLLED
    for (int x = 0; x < width; ++x, column += channels()) {
      const T along = weights[Taps + x];
      COBBLE_UNROLL
      for (int i = 0; i < run + Taps - 1; ++i) rows[i] += along * column[i * pitch];
    }
    T taps[Taps];
    COBBLE_UNROLL
    for (int tap = 0; tap < Taps; ++tap) taps[tap] = weights[tap];
    COBBLE_UNROLL
    for (int n = 0; n < run * Taps; ++n) sums[n / Taps] += taps[n % Taps] * rows[n / Taps + n % Taps];
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const T (&sums)[run], Index z, Index y, Index x) const {
    using Out = std::remove_pointer_t<decltype(params.out.data)>;
    const Index beyond = params.out.extent[2] - x;
    if (beyond <= 0) return;
    const auto count =
        static_cast<int>(smaller<Index>(run, fold > 0 ? (beyond + threads - 1) / threads : params.out.extent[1] - y));
    const Index step = fold > 0 ? fold * params.out.stride[2] : params.out.stride[1];
    Out* target = &cell_at(params.out, z, y, x);
    const auto store_all = [&](auto is_inside) {
      COBBLE_UNROLL
      for (int i = 0; i < run; ++i) {
        if (!is_inside(i)) continue;
        target += i > 0 ? step : 0;
        *target = convert<Out>(sums[i]);
      }
    };
    if (count == run) return store_all([](int /*row*/) { return true; });
    store_all([&](int row) { return row < count; });
  }

  Params params;
  int fold; ///< An output of one row is folded at this length, to fill the tile's rows. Otherwise 0.
  FastDivmod across;
  FastDivmod down;
  int taps_in_halo = Input::most_extra / params.in.channels + 1;
  int cells_to_align = (params.taps(2) - 1) * params.in.channels + pack_width<Exec, T> <= block
                           ? params.template cells_to_align<pack_width<Exec, T>>()
                           : 0;
};

template <Copies Way, FilterForm Form, class Exec, class Params>
void launch_filter(const Call& call, const Exec& exec, const Params& params, const char* kernel, const char* reason) {
  using Kernel = TiledFilter<Exec, Params, Way, Form>;
  constexpr int rows = Kernel::run;
  constexpr int cols = Kernel::threads;
  const bool one_row = params.out.extent[1] == 1 && params.taps(1) == 1;
  const Index across = ceil_div(params.out.extent[2], one_row ? rows * cols : cols);
  const Index down = ceil_div(params.out.extent[1], rows);
  const Index tiles = across * down * params.out.extent[0];
  const Kernel filter{params, one_row ? cols : 0, FastDivmod(across), FastDivmod(down)};
  const Index blocks_across = ceil_div(params.taps(2), filter.block_cols());
  const Index loaded = params.taps(0) * filter_tile_span(rows, params.taps(1), Kernel::block) *
                       (blocks_across * cols + (params.taps(2) - blocks_across) * params.in.channels);
  run(call, exec, params.choice(kernel, reason, rows, cols, tiles, loaded),
      {.teams = tiles,
       .scratch = scratch_bytes<typename Params::Total>(Kernel::block * Kernel::block) +
                  Kernel::Input::bytes_for(Kernel::extra_rows(params))},
      filter);
}

/// Only a call with factors instantiates their kernel.
template <Copies Way, bool HasFactors, class Exec, class Params>
void filter_by_tiles(const Call& call, const Exec& exec, const Params& params, const char* kernel, const char* reason) {
  if constexpr (HasFactors) {
    if (sums_factors_in_turn(params))
      return launch_filter<Way, FilterForm::in_turn>(call, exec, params, kernel, reason);
  }
  if (params.in.channels > 1 || params.weights.is_separable)
    return launch_filter<Way, FilterForm::general>(call, exec, params, kernel, reason);
  launch_filter<Way, FilterForm::plain>(call, exec, params, kernel, reason);
}

} // namespace cobble::detail
