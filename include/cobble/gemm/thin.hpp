#pragma once

// GEMV on a GPU, for an A of a few rows, which would leave most of a tile empty. A waits in scratch, and B is read
// once, straight to registers. A team's threads form a grid over B whose neighbours follow its memory; those that share
// columns, its `ways`, add up their sums at the end.

#include <cobble/backend/words.hpp>
#include <cobble/gemm/split_k.hpp>
#include <cobble/team/multiply.hpp>
#include <cobble/team/tile.hpp>

#include <bit>

namespace cobble::detail {

/// What a thread reads of B in a step: 64 bytes, which keep memory busy.
template <class Factor, class Total, int Rows> struct ThinBlock {
  static constexpr int threads = 256;
  /// A column's run of k is one pack where the sums leave room, so that lanes read neighbouring packs.
  static constexpr int spread = sizeof(Factor) >= 8 && Rows <= 2 ? 2 : 1;
  static constexpr int cols = spread * (sizeof(Total) <= 4 ? 4 : sizeof(Total) <= 8 ? 2 : 1);
  static constexpr int depth = (sizeof(Factor) <= 2 ? 8 : 4) / spread;
  static constexpr int staged = threads * cols; ///< The columns of A in scratch.
};

/// A has up to Rows rows. ByColumns says that k is B's fastest axis.
template <class Exec, class Params, int Rows, bool ByColumns> struct ThinGemm {
  using T = typename Params::Total;
  using Factor = typename Params::Factor;
  using Shape = ThinBlock<Factor, T, Rows>;
  static constexpr int threads = Shape::threads;
  static constexpr int teams_per_unit = sizeof(Factor) <= 2 && sizeof(T) <= 4 && Rows <= 2 ? 3 : 0;
  static constexpr bool starts_early = Params::has_no_users_data;
  static constexpr int cols = Shape::cols;
  static constexpr int depth = Shape::depth;
  static constexpr int width = smaller(pack_width<Exec, Factor>, ByColumns ? depth : cols);
  static constexpr int width_of_a = smaller(pack_width<Exec, T>, depth);

  /// Single loads of narrower factors cannot keep memory busy.
  static constexpr bool may_shift = sizeof(Factor) <= 2 && width * sizeof(Factor) >= 4;
  enum class Loading : std::uint8_t { singly, by_packs, by_shifted_packs };

  /// It holds columns of A, and then each lane group's sums.
  using Stage = Tile<T, Rows, Shape::staged, width_of_a>;
  /// Packs along B's fastest axis.
  using Block = Pack<Factor, width>[cols * depth / width];

  static constexpr Index scratch = Stage::bytes + last_team_bytes;

  static model::GemmTile tile(int ways) { return {Rows, threads / ways * cols, ways * depth}; }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Stage stage(team);
    const WorkTile work = params.scheduler(team.index());
    const int way = ByColumns ? team.rank() & (ways - 1) : team.rank() >> place_bits;
    const int place = ByColumns ? team.rank() >> way_bits : team.rank() & (places - 1);
    const Matrix<const Factor> b = params.rows_of_b(work);
    const Loading loading = loading_for(b, work.left + col_of(place, cols - 1) < params.n());
    const Factor* columns[cols];
    COBBLE_UNROLL
    for (int j = 0; j < cols; ++j) columns[j] = &b(0, smaller(work.left + col_of(place, j), params.n() - 1));

    T sums[Rows * cols];
    COBBLE_UNROLL
    for (T& sum : sums) sum = params.zero();
    COBBLE_KEEP_ROLLED
    for (Index first = 0; first < work.depth; first += ways * depth) {
      const Index k = first + way * depth;
      const auto present = static_cast<int>(clamped<Index>(work.depth - k, 0, depth));
      Block block;
      load(columns, k, b, loading, present, block);
      if (first % Shape::staged == 0) stage_a(team, work, first, stage);
      add(stage, static_cast<int>(k % Shape::staged), block, present, sums);
    }
    share_sums(team, way, place, sums, stage);
    write(team, work, stage);
    join_if_last<1>(team, params, Rows, places * cols);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int col_of(int place, int j) const {
    return ByColumns ? place + j * places : place * cols + j;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Factor& at(Block& block, int d, int j) {
    const int n = ByColumns ? j * depth + d : d * cols + j;
    return block[n / width][n % width];
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION static Loading loading_for(const Matrix<const Factor>& b,
                                                                       bool has_all_cols) {
    if (b.stride[ByColumns ? 0 : 1] != 1 || !(ByColumns || has_all_cols)) return Loading::singly;
    if (b.stride[ByColumns ? 1 : 0] % width == 0 && starts_pack<width>(b.data)) return Loading::by_packs;
    return may_shift ? Loading::by_shifted_packs : Loading::singly;
  }

  /// Rows past the `present` ones are zeros.
  KOKKOS_FORCEINLINE_FUNCTION static void load(const Factor* const (&columns)[cols], Index k,
                                               const Matrix<const Factor>& b, Loading loading, int present,
                                               Block& block) {
    const Index stride = b.stride[0];
    const auto pack_at = [&](int n) {
      return ByColumns ? columns[n / depth] + k + n % depth : columns[0] + (k + n / cols) * stride + n % cols;
    };
    if constexpr (may_shift) {
      if (loading == Loading::by_shifted_packs && present == depth && pack_at(0) - b.data >= width &&
          &b(b.extent[0] - 1, b.extent[1] - 1) - pack_at(cols * depth - width) >= 2 * width) {
        COBBLE_UNROLL
        for (int n = 0; n < cols * depth; n += width) block[n / width] = load_unaligned_pack<width>(pack_at(n));
        return;
      }
    }
    if (loading == Loading::by_packs && present == depth) {
      COBBLE_UNROLL
      for (int n = 0; n < cols * depth; n += width)
        block[n / width] = FastestLoads<Exec>::template load<width>(pack_at(n));
    } else {
      COBBLE_UNROLL
      for (int n = 0; n < cols * depth; ++n)
        at(block, n / cols, n % cols) = n / cols < present ? columns[n % cols][(k + n / cols) * stride] : Factor{};
    }
  }

  /// The rows past A's last repeat it, so that a semiring sees only the user's values.
  KOKKOS_FORCEINLINE_FUNCTION void stage_a(const Team<Exec>& team, const WorkTile& work, Index first,
                                           const Stage& stage) const {
    const Matrix<const Factor> a = params.columns_of_a(work);
    const auto present = static_cast<int>(smaller<Index>(work.depth - first, Shape::staged));
    const int needed = smaller(present + ways * depth, int{Shape::staged});
    const auto stage_column = [&](int k) {
      COBBLE_UNROLL
      for (int i = 0; i < Rows; ++i)
        stage(i, k) = k < present ? convert<T>(a(first + k, smaller<Index>(i, params.m() - 1))) : T{};
    };
    team.barrier();
    if (Rows <= 2 && needed > threads) { // In one wait for memory.
      COBBLE_UNROLL
      for (int j = 0; j < cols; ++j) stage_column(team.rank() + j * threads);
    } else {
      COBBLE_KEEP_ROLLED
      for (int k = team.rank(); k < needed; k += threads) stage_column(k);
    }
    team.barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(const Stage& stage, int k, Block& block, int present,
                                       T (&sums)[Rows * cols]) const {
    COBBLE_UNROLL
    for (int n = 0; n < Rows * depth; n += width_of_a) {
      const int i = n / depth;
      const Pack<T, width_of_a> of_a = load_pack<width_of_a>(&stage(i, k + n % depth));
      COBBLE_UNROLL
      for (int term = 0; term < width_of_a * cols; ++term) {
        const int d = n % depth + term / cols;
        T& sum = sums[i * cols + term % cols];
        if (Params::ordinary || d < present)
          sum = multiply_add(params.ring, of_a[term / cols], convert<T>(at(block, d, term % cols)), sum);
      }
    }
  }

  /// The ways of one lane group.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int ways_in_group() const {
    return ByColumns ? smaller(ways, int{Team<Exec>::lanes}) : larger(Team<Exec>::lanes >> place_bits, 1);
  }

  KOKKOS_FORCEINLINE_FUNCTION void share_sums(const Team<Exec>& team, int way, int place, T (&sums)[Rows * cols],
                                              const Stage& stage) const {
    const int together = ways_in_group();
    lane_reduce_each(team, sums, params.ring.add, together, ByColumns ? 1 : places);
    team.barrier();
    COBBLE_UNROLL
    for (int n = 0; n < Rows * cols; ++n)
      if (way % together == 0) stage(n / cols, way / together * places * cols + col_of(place, n % cols)) = sums[n];
    team.barrier();
  }

  /// In the order of C's memory.
  KOKKOS_FORCEINLINE_FUNCTION void write(const Team<Exec>& team, const WorkTile& work, const Stage& stage) const {
    const int tile_cols = places * cols;
    const int parts = ways / ways_in_group();
    const bool by_rows = params.out.splits > 1 || is_row_major(params.out.c.first);
    COBBLE_KEEP_ROLLED
    for (int n = team.rank(); n < Rows * tile_cols; n += threads) {
      const int i = by_rows ? n / cols >> place_bits : n % Rows;
      const int col = by_rows ? n & (tile_cols - 1) : n / Rows;
      if (i >= params.m() || work.left + col >= params.n()) continue;
      T sum = stage(i, col);
      COBBLE_KEEP_ROLLED
      for (int part = 1; part < parts; ++part)
        sum = static_cast<T>(params.ring.add(sum, stage(i, part * tile_cols + col)));
      params.out.write(work, i, work.left + col, sum);
    }
  }

  Params params;
  int ways;
  int places = threads / ways;
  int way_bits = std::countr_zero(static_cast<unsigned>(ways));
  int place_bits = std::countr_zero(static_cast<unsigned>(places));
};

template <class Exec, class Params>
concept HasThinKernel = GpuSpace<Exec> && Number<typename Params::Factor> && Number<typename Params::Total>;

/// Matrix cores keep up with memory though most of a tile is empty, unless k is short too. Tiles would give them the
/// type Part.
template <class Exec, class Part, class Params> bool suits_thin_kernel(const Params& params) {
  constexpr Index least_of_b = 1024; // Less would leave most threads idle.
  const bool has_cores = Params::ordinary && may_have_matrix_core<Exec, Part> && params.k() > short_thin_k;
  return std::min(params.m(), params.n()) <= (has_cores ? 2 : most_thin_rows) &&
         std::max(params.m(), params.n()) * params.k() >= least_of_b;
}

struct ThinPlan {
  int ways;
  Splits splits;
};

/// More ways, or else splits, fill a device of `resident` teams. Both are costed in the waits for memory that a team
/// has one after another: for each step of B, and for each round of staging A.
template <class Kernel, class Params> ThinPlan plan_thin_gemm(const Params& params, int least_ways, Index resident) {
  constexpr int threads = Kernel::threads;
  constexpr Index waits_of_a_launch = 7;
  const auto threads_for = [](Index extent, int each, int most) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min<Index>(ceil_div(extent, each), most))));
  };
  const int most_ways =
      threads_for(params.k(), Kernel::depth, std::min(threads, Kernel::Shape::staged / Kernel::depth));
  const int most_places = threads_for(params.n(), Kernel::cols, threads);
  ThinPlan best{std::min(most_ways, std::max(least_ways, threads / most_places)), {}};
  Index least_waits = Limits<Index>::top;
  for (int ways = best.ways; ways <= most_ways; ways *= 2) {
    const Index teams = ceil_div(params.n(), Kernel::tile(ways).cols) * params.batches;
    const Index steps = ceil_div(params.k(), Kernel::tile(ways).depth);
    for (const Index splits : {Index{1}, clamped<Index>(resident / teams, 1, larger<Index>(steps, 1))}) {
      const Index of_team = ceil_div(steps, splits) + ceil_div(params.k(), splits * threads);
      const Index waits = ceil_div(teams * splits, resident) * of_team + (splits > 1 ? waits_of_a_launch : 0);
      if (waits >= least_waits - least_waits / 8) continue;
      best = {ways, {splits}};
      least_waits = waits;
    }
    if (teams >= resident || 4 * ways > threads) break;
  }
  const Index splits = std::max(best.splits.count, splits_for_accuracy(params, Index{best.ways} * 1024));
  const Index cols = std::min<Index>(Kernel::tile(best.ways).cols, params.n());
  const auto joining =
      waits_of_last_team(ceil_div(params.n(), cols) * params.batches, params.m() * cols, splits, threads);
  return {best.ways, {splits, joining && *joining < waits_of_a_launch}};
}

template <int Rows, bool ByColumns, class Exec, class Params>
void launch_thin_gemm(const Call& call, const Exec& exec, const Params& params, const char* remark) {
  using Kernel = ThinGemm<Exec, Params, Rows, ByColumns>;
  constexpr int threads = Kernel::threads;
  // A lane group goes along the fastest axis, and further where the other axis is too short for the rest.
  constexpr int lanes = Team<Exec>::lanes;
  // Many rows cost much to stage and to add up, which more columns repay while there are teams enough.
  const bool widens =
      Rows > 2 && params.n() * params.batches >= 2 * threads / 8 * Kernel::cols * Traits<Exec>::device(exec).units;
  const int coalescing = !ByColumns ? threads / lanes : widens ? 8 : lanes;
  constexpr Index least_steps = 6; // They repay a team's start and end.
  const auto least_ways = static_cast<int>(
      std::bit_floor(static_cast<unsigned>(clamped<Index>(params.k() / (least_steps * Kernel::depth), 1, coalescing))));
  const ThinPlan plan =
      plan_thin_gemm<Kernel>(params, least_ways, resident_teams<Kernel>(exec, {.scratch = Kernel::scratch}));
  with_split_k(exec, params, Kernel::tile(plan.ways), plan.splits, [&](const Params& cut) {
    run_gemm(call, exec, {"cobble::gemm::thin", "the output has few rows or columns", remark}, Kernel::tile(plan.ways),
             {.teams = cut.scheduler.count(), .scratch = Kernel::scratch}, Kernel{cut, plan.ways});
  });
}

template <class Exec, class Params>
void thin_gemm(const Call& call, const Exec& exec, const Params& given, const char* remark) {
  const auto params = given.transposed_if(given.n() < given.m());
  const auto with_rows = [&]<int Rows>() {
    if (is_row_major(params.b.first)) return launch_thin_gemm<Rows, false>(call, exec, params, remark);
    launch_thin_gemm<Rows, true>(call, exec, params, remark);
  };
  if (params.m() <= 2) return with_rows.template operator()<2>();
  with_rows.template operator()<most_thin_rows>();
}

} // namespace cobble::detail
