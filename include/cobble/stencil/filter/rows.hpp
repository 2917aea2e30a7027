#pragma once

// The GPU kernel for a filter of many taps that all lie along the rows. A thread sums a run of neighbouring outputs
// from a sliding window in its registers, so that a value read from scratch serves many sums.

#include <cobble/stencil/filter/params.hpp>
#include <cobble/stencil/filter/taps.hpp>
#include <cobble/team/element_copy.hpp>
#include <cobble/team/fast_divmod.hpp>

namespace cobble::detail {

template <class Exec, class Params> struct SlidingFilter {
  using T = typename Params::Total;
  static constexpr int threads = 128;
  static constexpr int teams_per_unit = sizeof(T) <= 4 ? 7 : 4;
  static constexpr int run = 16;
  static constexpr int tile = threads * run;
  static constexpr int block = threads; ///< The most taps that one tile serves.
  static constexpr int width = smaller(pack_width<Exec, T>, 4);
  static constexpr int pitch = run + width; ///< Of runs, which so start in different banks.
  static constexpr int slots = (tile + block) / run * pitch;
  static constexpr Index scratch = scratch_bytes<T>(slots) + scratch_bytes<T>(block);

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    T* const cells = team.template scratch<T>(slots);
    T* const weights = team.template scratch<T>(block);
    const FastDivmod::Result in_row = across(team.index());
    const FastDivmod::Result row = down(in_row.quotient);
    const Index left = in_row.remainder * tile;
    // Cells `threads` apart, from this thread's rank on.
    T* const striped = cells + team.rank() / run * pitch + team.rank() % run;
    T sums[run] = {};
    COBBLE_KEEP_ROLLED
    for (Index first = 0; first < params.taps(2); first += block) {
      const auto taps = static_cast<int>(smaller<Index>(params.taps(2) - first, block));
      if (team.rank() < taps) weights[team.rank()] = params.weights(0, 0, first + team.rank());
      load(row.quotient + params.shift[0], row.remainder + params.shift[1], left + params.shift[2] + first, team.rank(),
           striped);
      team.barrier();
      COBBLE_KEEP_ROLLED
      for (int tap = 0; tap < taps; tap += run)
        add_taps<run>(taps - tap, weights + tap, cells + (team.rank() + tap / run) * pitch, sums);
      team.barrier();
    }
    COBBLE_UNROLL
    for (int i = 0; i < run; i += width)
      store_pack(with_bits_of<Pack<Pack<T, width>, run / width>>(sums)[i / width], cells + team.rank() * pitch + i);
    team.barrier();
    auto* out = &cell_at(params.out, row.quotient, row.remainder, left + team.rank());
    const auto length = static_cast<int>(smaller<Index>(params.out.extent[2] - left, tile));
    for_all_or_first<run>((length - team.rank() + threads - 1) / threads, [&](int i) {
      *out = convert<std::remove_pointer_t<decltype(out)>>(striped[i * (threads / run * pitch)]);
      out += threads * params.out.stride[2];
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION void load(Index z, Index y, Index left, int rank, T* striped) const {
    const auto& in = params.in.cells;
    const Index plane = params.in.offset(0, z);
    const Index row = params.in.offset(1, y);
    const auto slot = [&](int i) -> T& { return striped[i * (threads / run * pitch)]; };
    const auto load_all = [&](auto is_inside) {
      const auto* source = in.data + plane + row + (left + rank) * in.stride[2];
      T values[run + 1];
      COBBLE_UNROLL
      for (int i = 0; i <= run; ++i, source += threads * in.stride[2])
        values[i] = is_inside(i) ? convert<T>(*source) : T{};
      COBBLE_UNROLL
      for (int i = 0; i <= run; ++i) slot(i) = values[i];
    };
    if ((plane | row | left) >= 0 && left + tile + block <= in.extent[2])
      return load_all([](int /*i*/) { return true; });

    const auto cells_before = [&](Index x) {
      return static_cast<int>(clamped<Index>(x - left - rank, 0, tile + block));
    };
    const int first = cells_before(0);
    const int end = (plane | row) >= 0 ? cells_before(in.extent[2]) : 0;
    const auto is_inside = [&](int i) { return i * threads >= first && i * threads < end; };
    load_all(is_inside);
    const int needed = cells_before(params.out.extent[2] + params.shift[2] + params.taps(2));
    const auto extend = [&](int i) {
      slot(i) = params.in.value(plane, row, params.in.offset(2, left + rank + i * threads));
    };
    const int outer = larger(first, end);
    COBBLE_KEEP_ROLLED
    for (int i = first > 0 ? 0 : (outer + threads - 1) / threads; i * threads < needed;) {
      extend(i);
      if (is_inside(++i)) i = (outer + threads - 1) / threads;
    }
  }

  /// Adds `count` taps, but at most Taps, for a window that starts a run.
  template <int Taps>
  KOKKOS_FORCEINLINE_FUNCTION static void add_taps(int count, const T* weights, const T* window, T (&sums)[run]) {
    if constexpr (Taps > 1) {
      if (count < Taps) return add_taps<Taps - 1>(count, weights, window, sums);
    }
    TapsInRegisters<Exec, T, Taps>(weights).add_along([&](int i) { return window + i / run * pitch + i % run; }, sums);
  }

  Params params;
  FastDivmod across;
  FastDivmod down;
};

/// False unless the taps are many and lie in a row of one channel, and the rows fill their tiles.
template <class Exec, class Params> bool try_row_filter(const Call& call, const Exec& exec, const Params& params) {
  using Kernel = SlidingFilter<Exec, Params>;
  constexpr Index fewest_taps = 12;
  const Index across = ceil_div(params.out.extent[2], Kernel::tile);
  if (params.weights.size() != params.taps(2) || params.taps(2) < fewest_taps || params.in.channels > 1 ||
      2 * params.out.extent[2] < across * Kernel::tile)
    return false;
  const Index tiles = across * params.out.extent[1] * params.out.extent[0];
  run(call, exec,
      params.choice("cobble::filter::rows", "many taps lie along the rows", 1, Kernel::tile, tiles,
                    ceil_div(params.taps(2), Kernel::block) * (Kernel::tile + Kernel::block)),
      {.teams = tiles, .scratch = Kernel::scratch},
      Kernel{params, FastDivmod(across), FastDivmod(params.out.extent[1])});
  return true;
}

} // namespace cobble::detail
