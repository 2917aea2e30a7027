#pragma once

// The GPU kernel for small filters whose trip through scratch would cost as much as their sums: 3 x 3 and 5 x 5 of
// narrow cells, and 3 x 3 x 3. A thread goes down a strip of a few columns. It reads each row once, straight to
// registers, and passes its partial sums from one row of weights to the next, as a transposed FIR filter does.

#include <cobble/backend/pack.hpp>
#include <cobble/stencil/filter/params.hpp>
#include <cobble/team/fast_divmod.hpp>

namespace cobble::detail {

/// The filter is Planes x Side x Side, and a strip is Width outputs wide. A team's strips lie side by side in
/// neighbouring planes, which then share the first cache, or else one below another.
template <class Exec, class Params, int Planes, int Side, int Width> struct DirectFilter {
  using In = typename Params::Source;
  using T = typename Params::Total;
  using Out = std::remove_pointer_t<decltype(Params::out.data)>;
  static constexpr int threads = 128;
  static constexpr int teams_per_unit = sizeof(T) > 4 ? 3 : Planes > 1 ? (Width > 1 ? 4 : 6) : Side > 3 ? 5 : 7;
  static constexpr int strips_across = 32;
  static constexpr int layers = threads / strips_across;
  static constexpr int cols = strips_across * Width;
  static constexpr int strips_down = Planes > 1 ? 1 : layers;
  static constexpr int team_planes = layers / strips_down;
  static constexpr int radius = Side / 2;
  static constexpr int ahead = sizeof(T) > 4 ? 3 : Side > 3 ? 1 : 2; ///< The rows that a thread has in flight.
  static constexpr int out_width = smaller(Width, pack_width<Exec, Out>);

  /// A smaller filter is padded with zeros, which only integer cells can bear: others may be infinite.
  static bool takes(const Params& params) {
    const bool may_pad = std::integral<In> && std::isfinite(params.in.fill);
    const auto fits = [&](int axis, int most) {
      return may_pad ? params.taps(axis) <= most && params.taps(axis) % 2 == 1 : params.taps(axis) == most;
    };
    const auto has_packs = [](const auto& field, Index first) {
      return Width == 1 || (field.stride[2] == 1 && (field.stride[0] | field.stride[1]) % Width == 0 &&
                            starts_pack<Width>(field.data + first));
    };
    const auto fills = [&](int axis, Index tile) {
      return 3 * params.out.extent[axis] >= 2 * round_up(params.out.extent[axis], tile);
    };
    const auto& cells = params.in.cells;
    const Index length = params.out.extent[2];
    const Index centre = params.shift[2] + params.taps(2) / 2;
    return params.taps(0) == Planes && fits(1, Side) && fits(2, Side) && params.in.channels == 1 && centre >= 0 &&
           centre + length <= cells.extent[2] && length % Width == 0 && has_packs(cells, centre) &&
           has_packs(params.out, 0) && fills(0, team_planes) && fills(1, strips_down * 8) && fills(2, cols) &&
           cells.extent[1] * cells.stride[1] + cells.extent[2] * cells.stride[2] <= Limits<int>::top;
  }

  /// The rows that a team reads, or starts to.
  [[nodiscard]] KOKKOS_FUNCTION int table_rows() const { return strips_down * rows + Side + 2 * ahead; }
  [[nodiscard]] Index scratch() const {
    return scratch_bytes<T>(Planes * Side * Side) + scratch_bytes<int>(table_rows());
  }

  /// Where a thread's cells are: its planes, and in any row of those its pack and the single cells at the pack's sides.
  /// What is `filled` is read anywhere, and replaced.
  struct Strip {
    const In* planes[Planes];
    unsigned pack;
    unsigned sides[2 * radius];
    unsigned filled; ///< A bit for each plane, and then for each side.
  };

  struct Row {
    Pack<In, Width> packs[Planes];
    In sides[Planes][2 * radius];
    bool is_filled;
  };

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    T* const weights = team.template scratch<T>(Planes * Side * Side);
    int* const row_offsets = team.template scratch<int>(table_rows());
    const FastDivmod::Result in_row = across(team.index());
    const FastDivmod::Result in_plane = down(in_row.quotient);
    const Index top = in_plane.remainder * strips_down * rows;
    if (team.rank() < Planes * Side * Side) weights[team.rank()] = padded_weight(team.rank());
    COBBLE_KEEP_ROLLED
    for (int i = team.rank(); i < table_rows(); i += threads)
      row_offsets[i] = static_cast<int>(offset(1, top + smaller(i, strips_down * rows + Side - 2) - radius));
    team.barrier();

    const int layer = team.rank() / strips_across;
    const int first = layer % strips_down * rows;
    const Index z = in_plane.quotient * team_planes + layer / strips_down;
    const Index x = in_row.remainder * cols + team.rank() % strips_across * Width;
    if (z >= params.out.extent[0] || top + first >= params.out.extent[1] || x >= params.out.extent[2]) return;
    filter_strip(strip_at(z, x), weights, row_offsets + first,
                 static_cast<int>(smaller<Index>(params.out.extent[1] - top - first, rows)),
                 &cell_at(params.out, z, top + first, x));
  }

  KOKKOS_FORCEINLINE_FUNCTION void filter_strip(const Strip& strip, const T* weights, const int* row_offsets, int count,
                                                Out* target) const {
    Row coming[ahead];
    COBBLE_UNROLL
    for (int i = 0; i < ahead; ++i) coming[i] = load(strip, row_offsets[i]);
    T taps[Planes * Side * Side];
    COBBLE_UNROLL
    for (int n = 0; n < Planes * Side * Side; ++n) taps[n] = weights[n];
    T sums[Side][Width] = {}; // Of the output that has had so many rows of weights, less one.
    COBBLE_KEEP_ROLLED
    for (int done = 0; done < count + Side - 1; done += ahead) {
      COBBLE_UNROLL
      for (int i = 0; i < ahead; ++i) {
        add(strip, coming[i], taps, sums);
        coming[i] = load(strip, row_offsets[done + i + ahead]);
        if (done + i < Side - 1 || done + i >= count + Side - 1) continue;
        const auto packs = with_bits_of<Pack<Pack<T, out_width>, Width / out_width>>(sums[Side - 1]);
        COBBLE_UNROLL
        for (int j = 0; j < Width / out_width; ++j) store_pack(convert_pack<Out>(packs[j]), target + j * out_width);
        target += params.out.stride[1];
      }
    }
  }

  /// Of the cell that the filter's centre reads for the output `i`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index offset(int axis, Index i) const {
    return params.in.offset(axis, i + params.shift[axis] + params.taps(axis) / 2);
  }

  /// Where a side cell is in a row's window.
  KOKKOS_FORCEINLINE_FUNCTION static int place_of_side(int side) { return side < radius ? side : Width + side; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Strip strip_at(Index z, Index x) const {
    Strip strip{
        {}, static_cast<unsigned>((x + params.shift[2] + params.taps(2) / 2) * params.in.cells.stride[2]), {}, 0};
    const auto readable = [&](Index found, int bit) {
      strip.filled |= found < 0 ? 1U << bit : 0;
      return larger<Index>(found, 0);
    };
    COBBLE_UNROLL
    for (int p = 0; p < Planes; ++p)
      strip.planes[p] = params.in.cells.data + readable(offset(0, z + p - Planes / 2), p);
    COBBLE_UNROLL
    for (int j = 0; j < 2 * radius; ++j)
      strip.sides[j] = static_cast<unsigned>(readable(offset(2, x + place_of_side(j) - radius), Planes + j));
    return strip;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION T padded_weight(int number) const {
    const Index y = number / Side % Side - radius + params.taps(1) / 2;
    const Index x = number % Side - radius + params.taps(2) / 2;
    return y >= 0 && y < params.taps(1) && x >= 0 && x < params.taps(2) ? params.weights(number / (Side * Side), y, x)
                                                                        : T{};
  }

  KOKKOS_FORCEINLINE_FUNCTION static Row load(const Strip& strip, int row_offset) {
    Row row;
    row.is_filled = row_offset < 0;
    COBBLE_UNROLL
    for (int p = 0; p < Planes; ++p) {
      const In* const cells = strip.planes[p] + static_cast<unsigned>(larger(row_offset, 0));
      row.packs[p] = load_pack<Width>(cells + strip.pack);
      COBBLE_UNROLL
      for (int j = 0; j < 2 * radius; ++j) row.sides[p][j] = cells[strip.sides[j]];
    }
    keep_loads_above();
    return row;
  }

  /// `outside` has a bit for each plane, and then one for each cell at the sides.
  template <int Length> KOKKOS_FORCEINLINE_FUNCTION void fill(T (&window)[Planes][Length], unsigned outside) const {
    COBBLE_UNROLL
    for (int n = 0; n < Planes * Length; ++n) {
      const int j = n % Length;
      const unsigned side = j < radius ? 1U << j : j >= radius + Width ? 1U << (j - Width) : 0;
      if ((outside & (1U << n / Length | side << Planes)) != 0) window[n / Length][j] = params.in.fill;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(const Strip& strip, const Row& row, const T (&taps)[Planes * Side * Side],
                                       T (&sums)[Side][Width]) const {
    constexpr int length = Width + 2 * radius;
    T window[Planes][length];
    COBBLE_UNROLL
    for (int p = 0; p < Planes; ++p) {
      COBBLE_UNROLL
      for (int j = 0; j < Width; ++j) window[p][radius + j] = convert<T>(row.packs[p][j]);
      COBBLE_UNROLL
      for (int j = 0; j < 2 * radius; ++j) window[p][place_of_side(j)] = convert<T>(row.sides[p][j]);
    }
    if (row.is_filled || strip.filled != 0)
      fill(window, static_cast<unsigned>(unhoisted(row.is_filled ? -1 : static_cast<int>(strip.filled))));
    COBBLE_UNROLL
    for (int y = Side - 1; y >= 0; --y) {
      COBBLE_UNROLL
      for (int n = 0; n < Planes * Side * Width; ++n) {
        const int p = n / Width / Side;
        const int x = n / Width % Side;
        const int j = n % Width;
        const T before = n >= Width ? sums[y][j] : y > 0 ? sums[larger(y - 1, 0)][j] : T{};
        sums[y][j] = before + taps[(p * Side + y) * Side + x] * window[p][j + x];
      }
    }
  }

  Params params;
  int rows; ///< Of a strip.
  FastDivmod across{ceil_div(params.out.extent[2], cols)};
  FastDivmod down{ceil_div(params.out.extent[1], strips_down* rows)};
};

/// Long strips share their halo among more rows. So the teams make as few waves as will do, and fill the last.
template <class Kernel, class Params> Index rows_of_strips(const Params& params, Index resident) {
  constexpr Index shortest = 8;
  constexpr Index longest = 64;
  const Index side_by_side =
      ceil_div(params.out.extent[2], Kernel::cols) * ceil_div(params.out.extent[0], Kernel::team_planes);
  const Index height = ceil_div(params.out.extent[1], Kernel::strips_down);
  const Index waves = ceil_div(side_by_side * ceil_div(height, longest), resident);
  return even_part(height, larger(ceil_div(height, waves * resident / side_by_side), shortest));
}

template <int Planes, int Side, int Width, class Exec, class Params>
bool try_direct_filter_of(const Call& call, const Exec& exec, const Params& params) {
  using Kernel = DirectFilter<Exec, Params, Planes, Side, Width>;
  if (!Kernel::takes(params)) return false;
  const Index rows = rows_of_strips<Kernel>(params, resident_teams<Kernel>(exec));
  const Kernel kernel{params, static_cast<int>(rows)};
  const Index tiles =
      kernel.across.divisor() * kernel.down.divisor() * ceil_div(params.out.extent[0], Kernel::team_planes);
  const Index team_rows = Kernel::strips_down * rows;
  run(call, exec,
      params.choice("cobble::filter::direct",
                    Planes > 1 ? "a small filter of three planes" : "a small filter of narrow cells", team_rows,
                    Kernel::cols, tiles,
                    (Kernel::team_planes + Planes - 1) * (team_rows + Side - 1) * (Kernel::cols + Side - 1)),
      {.teams = tiles, .scratch = kernel.scratch()}, kernel);
  return true;
}

template <class Exec, class Params> bool try_direct_filter(const Call& call, const Exec& exec, const Params& params) {
  using T = typename Params::Total;
  if constexpr (sizeof(typename Params::Source) <= 2 && sizeof(T) == 4) {
    if (try_direct_filter_of<1, 3, 8>(call, exec, params) || try_direct_filter_of<1, 5, 8>(call, exec, params))
      return true;
  }
  return try_direct_filter_of<3, 3, pack_width<Exec, T>>(call, exec, params) ||
         try_direct_filter_of<3, 3, 1>(call, exec, params);
}

} // namespace cobble::detail
