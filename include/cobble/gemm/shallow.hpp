#pragma once

// A GPU's rank-k update, for a short inner extent. Writing C is most of the work, so sums go straight from
// registers to their places, at any alignment: each lane keeps a few columns of B, and takes rows of A from scratch.

#include <cobble/gemm/params.hpp>
#include <cobble/team/tile.hpp>

namespace cobble::detail {

template <class Exec, class Params>
concept HasShallowKernel =
    GpuSpace<Exec> && Params::ordinary && Number<typename Params::Factor> && Number<typename Params::Total> &&
    sizeof(typename Params::Total) <= 8 && Number<typename decltype(Params::out)::Element>;

/// Matrix cores take narrower factors better. Wider ones would not leave a lane two columns of B.
template <class Params>
inline constexpr bool takes_32_terms = sizeof(typename Params::Factor) == 4 && sizeof(typename Params::Total) == 4;

/// k is at most Depth.
template <class Exec, class Params, int Depth = 16> struct ShallowGemm {
  using T = typename Params::Total;
  using Factor = typename Params::Factor;
  using C = typename decltype(Params::out)::Element;
  static constexpr int lanes = Team<Exec>::lanes;
  static constexpr int groups = 4;
  static constexpr int threads = groups * lanes;
  static constexpr int teams_per_unit = lanes > 32 ? 2 : 5;
  static constexpr bool starts_early = Params::has_no_users_data;
  static constexpr int depth = Depth;
  static constexpr int cols = smaller<int>(256 / (Depth * sizeof(T)), 4); ///< Of a lane, in its registers.
  static constexpr int step = smaller(pack_width<Exec, T>, 4);            ///< The terms of one load from scratch.

  /// Each thread brings a row of A, and the first ones a column of B.
  using RowsOfA = Tile<T, threads, depth, step>;
  using ColumnsOfB = Tile<T, cols * lanes, depth, step>;
  using Line = Kokkos::Array<Pack<Factor, step>, depth / step>;
  static constexpr Index scratch = RowsOfA::bytes + ColumnsOfB::bytes;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const RowsOfA a(team);
    const ColumnsOfB b(team);
    const WorkTile work = params.scheduler(team.index());
    const auto terms = static_cast<int>(params.k());
    const auto height = static_cast<int>(smaller<Index>(rows, params.m() - work.top));
    const auto col = [&](int j) { return work.left + team.lane() + j * lanes; };

    const Line row = line_of(flipped(params.a[work.batch]), work.top + smaller(team.rank(), height - 1));
    const Line column =
        line_of(params.b[work.batch], smaller(work.left + smaller(team.rank(), ColumnsOfB::rows - 1), params.n() - 1));
    put(row, &a(team.rank(), 0));
    if (team.rank() < ColumnsOfB::rows) put(column, &b(team.rank(), 0));
    team.barrier();
    Pack<T, step> of_b[cols][depth / step];
    COBBLE_UNROLL
    for (int n = 0; n < cols * depth; n += step)
      of_b[n / depth][n % depth / step] = load_pack<step>(&b(team.lane() + n / depth * lanes, n % depth));

    const auto c = params.out.c[work.batch];
    C* first = c.data + (work.top + team.group()) * c.stride[0] + col(0) * c.stride[1];
    const C unread{};
    const auto write_rows = [&](bool is_whole) {
      COBBLE_UNROLL_BY(2)
      for (int i = team.group(); i < height; i += groups, first += groups * c.stride[0]) {
        T sums[cols] = {};
        add(&a(i, 0), of_b, terms, sums);
        COBBLE_UNROLL
        for (int j = 0; j < cols; ++j) {
          if (!is_whole && col(j) >= params.n()) break;
          C& element = first[j * lanes * (is_whole ? 1 : c.stride[1])];
          element = params.out.finish(sums[j], is_whole ? unread : element, work.batch, work.top + i, col(j));
        }
      }
    };
    // The tests would be much of the work.
    if (!params.out.finish.reads_c() && c.stride[1] == 1 && work.left + cols * lanes <= params.n())
      return write_rows(true);
    write_rows(false);
  }

  /// A column, and then zeros.
  KOKKOS_FORCEINLINE_FUNCTION static Line line_of(const Matrix<const Factor>& matrix, Index col) {
    const auto terms = static_cast<int>(matrix.extent[0]);
    const Factor* source = &matrix(0, col);
    Line line{};
    COBBLE_UNROLL
    for (int k = 0; k < depth; ++k, source += matrix.stride[0]) {
      if (k % 4 == 0 && k >= terms) break;
      if (k < terms) line[k / step][k % step] = *source;
    }
    return line;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void put(const Line& line, T* staged) {
    COBBLE_UNROLL
    for (int k = 0; k < depth; k += step) store_pack(convert_pack<T>(line[k / step]), staged + k);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(const T* row, const Pack<T, step> (&of_b)[cols][depth / step], int terms,
                                       T (&sums)[cols]) const {
    COBBLE_UNROLL
    for (int k = 0; k < depth; k += step) {
      if (k % 4 == 0 && k > 0 && k >= terms) break;
      const Pack<T, step> of_a = load_pack<step>(row + k);
      COBBLE_UNROLL
      for (int n = 0; n < step * cols; ++n)
        sums[n % cols] = multiply_add(params.ring, of_a[n / cols], of_b[n % cols][k / step][n / cols], sums[n % cols]);
    }
  }

  Params params;
  int rows;
};

inline constexpr const char* shallow_reason = "the inner extent is short";

/// Most lanes need a column, and enough rows to repay loading it. The direct kernel starts sooner, and keeps up with
/// memory over two terms of 8 bytes.
template <class Exec, class Params> bool suits_shallow_kernel(const Exec& exec, const Params& params) {
  if constexpr (HasShallowKernel<Exec, Params>) {
    using Kernel = ShallowGemm<Exec, Params>;
    constexpr Index least_of_unit = 4096;
    constexpr Index shallowest = sizeof(typename Params::Total) == 8 ? 3 : 1;
    constexpr Index deepest = takes_32_terms<Params> ? 31 : 16;
    const bool fills_teams = params.m() >= 4 * Kernel::cols && 3 * params.n() >= 2 * Kernel::cols * Kernel::lanes;
    if (params.k() < shallowest || params.k() > deepest || !fills_teams || params.interleaved()) return false;
    return params.batches * params.m() * params.n() >= least_of_unit * Traits<Exec>::device(exec).units;
  } else {
    return false;
  }
}

template <int Depth = 16, class Exec, class Params>
void shallow_gemm(const Call& call, const Exec& exec, Params params, const char* remark) {
  if constexpr (Depth == 16 && takes_32_terms<Params>) {
    if (params.k() > Depth) return shallow_gemm<32>(call, exec, params, remark);
  }
  using Kernel = ShallowGemm<Exec, Params, Depth>;
  constexpr int cols = Kernel::cols * Kernel::lanes;
  const Index teams = Index{3} * Traits<Exec>::device(exec).units;
  const Index to_fill = teams / (params.batches * ceil_div(params.n(), cols));
  const Index down = std::max(ceil_div(params.m(), Kernel::threads), to_fill);
  const model::GemmTile tile{static_cast<int>(round_up(ceil_div(params.m(), down), Kernel::groups)), cols,
                             Kernel::depth};
  params.scheduler = TileScheduler(params.problem(), tile, 1);
  run_gemm(call, exec, {"cobble::gemm::shallow", shallow_reason, remark}, tile,
           {.teams = params.scheduler.count(), .scratch = Kernel::scratch}, Kernel{params, tile.rows});
}

} // namespace cobble::detail
