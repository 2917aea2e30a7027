#pragma once

// The GPU kernel for two factors in one pass. A thread sums down its own column of a tile, in place. Then each sums a
// pack of outputs along a few of the rows. The tile's last columns are the halo, so both steps keep all threads alike.

#include <cobble/model/tuning/streaming.hpp>
#include <cobble/stencil/filter/params.hpp>
#include <cobble/stencil/filter/taps.hpp>
#include <cobble/team/fast_divmod.hpp>
#include <cobble/team/halo_tile.hpp>

namespace cobble::detail {

inline constexpr int most_separable_taps = 31;

template <class Exec, class Params> struct SeparableFilter {
  using T = typename Params::Total;
  using Out = std::remove_pointer_t<decltype(Params::out.data)>;
  using Input = HaloTile<Exec, T, filter_tile_rows(bytes_of<T>, 32), Copies::automatic, most_separable_taps + 1>;
  static constexpr int threads = Input::threads;
  static constexpr int teams_per_unit = 6;
  static constexpr int rows = Input::rows;
  static constexpr int width = smaller(pack_width<Exec, T>, 4);
  static constexpr int packs_across = threads / width;
  static constexpr int own_rows = rows / width;
  static constexpr int out_width = smaller(width, pack_width<Exec, Out>);
  static constexpr int weight_slots = most_separable_taps + 1;

  [[nodiscard]] Index scratch() const {
    return scratch_bytes<T>(2 * weight_slots) + Input::bytes_for(static_cast<int>(params.taps(1)) - 1);
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto height = static_cast<int>(params.taps(1));
    const auto length = static_cast<int>(params.taps(2));
    T* const weights = team.template scratch<T>(2 * weight_slots);
    const Input input(team, height - 1);
    const FastDivmod::Result in_row = across(team.index());
    const FastDivmod::Result in_plane = down(in_row.quotient);
    const Index top = in_plane.remainder * rows;
    const Index left = in_row.remainder * cols;
    input.start_loading(
        team, static_cast<const ExtendedView<typename Params::Source, T>&>(params.in),
        {in_plane.quotient + params.shift[0], top + params.shift[1], left + params.shift[2] - lead, height - 1});
    if (team.rank() < height)
      weights[team.rank()] = params.weights.factor(0, 0) * params.weights.factor(1, team.rank());
    if (team.rank() < length) weights[weight_slots + team.rank()] = params.weights.factor(2, team.rank());
    input.finish_loading(team);

    T column[rows] = {};
    for_each_block(weights, height, [&](const auto& taps, int first) {
      taps.template add_down<Input::pitch>(&input(first, team.rank()), column);
    });
    if (lead > 0) team.barrier();
    // The lead goes to the unused end of each row.
    T* const shifted = &input(0, team.rank() >= lead ? team.rank() - lead : threads + team.rank());
    COBBLE_UNROLL
    for (int i = 0; i < rows; ++i) shifted[i * Input::pitch] = column[i];
    team.barrier();

    const int row = team.rank() / packs_across * own_rows;
    const int col = team.rank() % packs_across * width;
    const auto present = static_cast<int>(smaller<Index>(params.out.extent[2] - left, cols));
    T sums[own_rows][width] = {};
    if (col < present)
      for_each_block(weights + weight_slots, length, [&](const auto& taps, int first) {
        COBBLE_UNROLL
        for (int i = 0; i < own_rows; ++i)
          taps.add_along([&](int j) { return &input(row + i, col + first + j); }, sums[i]);
      });

    Out* const corner = &cell_at(params.out, in_plane.quotient, top, left);
    const auto bottom = static_cast<int>(smaller<Index>(params.out.extent[1] - top, rows));
    if (stores_packs) {
      if (col < present) store_packs(sums, bottom - row, corner + row * params.out.stride[1] + col);
      return;
    }
    team.barrier();
    COBBLE_UNROLL
    for (int i = 0; i < own_rows; ++i) store_pack(with_bits_of<Pack<T, width>>(sums[i]), &input(row + i, col));
    team.barrier();
    Out* target = corner + team.rank() * params.out.stride[2];
    COBBLE_UNROLL_BY(8)
    for (int i = 0; i < (team.rank() < present ? bottom : 0); ++i, target += params.out.stride[1])
      *target = convert<Out>(input(i, team.rank()));
  }

  /// Calls `add(taps, first)` for each block of the weights, whose number is odd. All but the last are whole packs.
  template <class Add> KOKKOS_FORCEINLINE_FUNCTION static void for_each_block(const T* weights, int count, Add add) {
    constexpr int block = 12;
    int first = 0;
    COBBLE_KEEP_ROLLED
    for (; count - first > block + 1; first += block) add(TapsInRegisters<Exec, T, block>(weights + first), first);
    add_last_block<block + 1>(weights, first, count, add);
  }

  template <int Taps, class Add>
  KOKKOS_FORCEINLINE_FUNCTION static void add_last_block(const T* weights, int first, int count, Add add) {
    if constexpr (Taps > 3) {
      if (count - first < Taps) return add_last_block<Taps - 2>(weights, first, count, add);
    }
    add(TapsInRegisters<Exec, T, Taps>(weights + first), first);
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_packs(const T (&sums)[own_rows][width], int count, Out* target) const {
    COBBLE_UNROLL
    for (int i = 0; i < own_rows; ++i, target += params.out.stride[1])
      if (i < count) store_pack(convert_pack<Out>(with_bits_of<Pack<T, width>>(sums[i])), target);
  }

  Params params;
  int lead = params.template cells_to_align<width>();                       ///< The columns before the halo.
  int cols = static_cast<int>(threads + 1 - lead - params.taps(2)) / 8 * 8; ///< Of outputs. They fill sectors.
  bool stores_packs = out_width == width && params.out.stride[2] == 1 && starts_pack<width>(params.out.data) &&
                      (params.out.extent[2] | params.out.stride[0] | params.out.stride[1]) % width == 0;
  FastDivmod across{ceil_div(params.out.extent[2], cols)};
  FastDivmod down{ceil_div(params.out.extent[1], rows)};
};

template <class Params> bool suits_separable_kernel(const Params& params) {
  const auto fits = [](Index taps) { return taps % 2 == 1 && taps <= most_separable_taps; };
  return params.weights.long_factors() == 2 && params.taps(0) == 1 && params.in.channels == 1 && fits(params.taps(1)) &&
         fits(params.taps(2));
}

template <class Exec, class Params> void separable_filter(const Call& call, const Exec& exec, const Params& params) {
  using Kernel = SeparableFilter<Exec, Params>;
  const Kernel kernel{params};
  const Index tiles = kernel.across.divisor() * kernel.down.divisor() * params.out.extent[0];
  run(call, exec,
      params.choice("cobble::filter::separable", "one tile serves both factors", Kernel::rows, kernel.cols, tiles,
                    (Kernel::rows + params.taps(1) - 1) * Kernel::threads),
      {.teams = tiles, .scratch = kernel.scratch()}, kernel);
}

} // namespace cobble::detail
