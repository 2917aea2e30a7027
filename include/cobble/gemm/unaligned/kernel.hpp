#pragma once

// The GPU kernel for halves and bytes at any alignment, where the product is too thin or too small to repay packing
// them. Slices come to scratch by wide loads and keep their alignment, so lanes gather their fragments an element at a
// time. Each lane group sums one block of C; those that share a block, its `ways`, take turns along k.

#include <cobble/gemm/split_k.hpp>
#include <cobble/gemm/unaligned/operand.hpp>
#include <cobble/gemm/unaligned/plan.hpp>
#include <cobble/team/fragments.hpp>

namespace cobble::detail {

/// The back end's matrix core, or ordinary instructions in code for a device that has none.
template <class Exec, class Params>
using MatrixOrScalarCore =
    std::conditional_t<HasMatrixCore<Exec, typename Params::Factor>, MatrixCore<Exec, typename Params::Factor>,
                       ScalarCore<Exec, ScalarAtom<Traits<Exec>::lanes, 2, 4>, typename Params::Factor,
                                  typename Params::Total, PlusTimes, false>>;

/// With no OwnCore it takes the back end's.
template <class Exec, class Params, class OwnCore> struct UnalignedGemm {
  using Factor = typename Params::Factor;
  using Total = typename Params::Total;
  using Plan = UnalignedPlan<Exec, Factor>;
  using Core = std::conditional_t<std::is_void_v<OwnCore>, MatrixOrScalarCore<Exec, Params>, OwnCore>;
  using OfA = UnalignedOperand<Core, Plan, false>;
  using OfB = UnalignedOperand<Core, Plan, true>;
  using Block = Tile<Total, Plan::side, Plan::side, 16 / sizeof(Total)>;
  using Sums = Total[OfA::atoms * OfB::atoms][Core::Rows::count * Core::Cols::count];
  static constexpr int threads = Plan::threads;
  static constexpr int teams_per_unit = Traits<Exec>::lanes > 32 ? 2 : 4;
  static constexpr bool starts_early = Params::has_no_users_data;
  static constexpr int block_size = Block::bytes / sizeof(Total);

  [[nodiscard]] Index scratch() const {
    return larger(scratch_bytes<Factor>(plan.held_slices * plan.slice_size), Plan::groups * Block::bytes) +
           last_team_bytes;
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const WorkTile work = params.scheduler(team.index());
    const int group = team.shuffle(team.group(), 0); // So that the compiler knows it to be the same in all lanes.
    const int top = (group & (plan.down - 1)) * Plan::side;
    const int left = (group & (plan.blocks() - 1)) / plan.down * Plan::side;
    const int way = group / plan.blocks();
    Sums sums = {};
    multiply(Team(team), work.depth, OfA(team, plan.a, work, work.top, top), OfB(team, plan.b, work, work.left, left),
             way, sums);

    Total* const blocks = Team(team).template scratch<Total>(Plan::groups * block_size);
    const Block block(blocks + group * block_size);
    team.barrier();
    store(team.lane(), sums, block);
    add_ways(team, blocks);
    if (way == 0)
      params.out.template write_tile<Team<Exec>::lanes>(work, block, work.top + top, work.left + left, 1, team.lane());
    join_if_last<Plan::joined_cells>(team, params, plan.a.rows, plan.b.rows);
  }

  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Team<Exec>& team, Index depth, OfA a, OfB b, int way,
                                            Sums& sums) const {
    Factor* const stages = team.template scratch<Factor>(plan.held_slices * plan.slice_size);
    const auto back_of = [&](Index left) { return plan.depth - static_cast<int>(smaller<Index>(left, plan.depth)); };
    int stage = 0;
    COBBLE_KEEP_ROLLED
    for (Index unloaded = depth, unread = depth; unread > 0; unloaded -= plan.depth) {
      const bool reads = unread - unloaded >= (Plan::stages - 1) * plan.depth;
      await_elements<Exec, Plan::stages - 2>();
      if (reads) team.barrier();
      if (unloaded > 0) {
        a.start_loading(team.rank(), back_of(unloaded), stages + stage);
        b.start_loading(team.rank(), back_of(unloaded), stages + stage + plan.start_of_b);
      }
      stage = stage < (Plan::stages - 1) * plan.slice_size ? stage + plan.slice_size : 0;
      if (!reads) continue;
      const int back = back_of(unread);
      unread -= plan.depth;
      if (!a.has_atom(0) || !b.has_atom(0)) continue;
      const Factor* const of_a = stages + stage + a.next_skew(back);
      const Factor* const of_b = stages + stage + plan.start_of_b + b.next_skew(back);
      int k = back + way * Core::Depth::extent;
      COBBLE_KEEP_ROLLED
      for (; k + Core::Depth::extent <= plan.depth; k += plan.ways * Core::Depth::extent)
        step<true>(a, of_a + k * a.pitch(), b, of_b + k * b.pitch(), 0, sums);
      if (k < plan.depth)
        step<false>(a, of_a + k * a.pitch(), b, of_b + k * b.pitch(), plan.depth - k - Core::Depth::first(team.lane()),
                    sums);
    }
  }

  template <bool IsWhole>
  KOKKOS_FORCEINLINE_FUNCTION static void step(const OfA& a, const Factor* of_a, const OfB& b, const Factor* of_b,
                                               int present, Sums& sums) {
    typename OfA::Words rows[OfA::atoms] = {};
    COBBLE_UNROLL
    for (int i = 0; i < OfA::atoms; ++i)
      if (i == 0 || a.has_atom(i)) rows[i] = a.template read<IsWhole>(of_a, i, present);
    COBBLE_UNROLL
    for (int j = 0; j < OfB::atoms; ++j) {
      if (j > 0 && !b.has_atom(j)) break;
      const typename OfB::Words cols = b.template read<IsWhole>(of_b, j, present);
      COBBLE_UNROLL
      for (int i = 0; i < OfA::atoms; ++i) {
        if constexpr (requires { Core::multiply_add(cols, cols, sums[0]); }) {
          Core::multiply_add(rows[i], cols, sums[i * OfB::atoms + j]);
        } else {
          Core{}.multiply_add(with_bits_of<typename OfA::Fragment>(rows[i]), with_bits_of<typename OfB::Fragment>(cols),
                              sums[i * OfB::atoms + j]);
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void store(int lane, const Sums& sums, const Block& block) {
    using Rows = typename Core::Rows;
    using Cols = typename Core::Cols;
    COBBLE_UNROLL
    for (int atom = 0; atom < OfA::atoms * OfB::atoms; ++atom) {
      COBBLE_UNROLL
      for (int n = 0; n < Rows::count * Cols::count; ++n)
        block(atom / OfB::atoms * Rows::extent + Rows::first(lane) + Rows::step(n / Cols::count),
              atom % OfB::atoms * Cols::extent + Cols::first(lane) + Cols::step(n % Cols::count)) =
            sums[atom][index_in_a<Rows, Cols>(n / Cols::count, n % Cols::count)];
    }
  }

  /// Leaves each block's sums with its first way. It synchronises.
  KOKKOS_FORCEINLINE_FUNCTION void add_ways(const Team<Exec>& team, Total* blocks) const {
    if (plan.ways == 1) return team.lane_barrier();
    team.barrier();
    constexpr int width = 16 / sizeof(Total);
    constexpr unsigned across = Plan::side / width;
    COBBLE_KEEP_ROLLED
    for (auto i = static_cast<unsigned>(team.rank()); i < plan.blocks() * Plan::side * across; i += threads) {
      Total* const first = blocks + i / across * Block::pitch + i % across * width;
      Pack<Total, width> sums = load_pack<width>(first);
      for_first<Plan::groups - 1>(plan.ways - 1, [&](int way) {
        const Pack<Total, width> more = load_pack<width>(first + (way + 1) * plan.blocks() * block_size);
        for_first<width>(width, [&](int j) { sums[j] = Sum{}(sums[j], more[j]); });
      });
      store_pack(sums, first);
    }
    team.barrier();
  }

  Params params;
  Plan plan;
};

/// False if the operands' strides suit no stage, or the kernel should take more than `most_cycles`.
template <class OwnCore = void, class Exec, class Params>
bool try_unaligned_gemm(const Call& call, const Exec& exec, const Params& params, const char* remark,
                        double most_cycles = std::numeric_limits<double>::infinity()) {
  using Kernel = UnalignedGemm<Exec, Params, OwnCore>;
  const auto plan = plan_unaligned_gemm(exec, params, most_cycles);
  if (!plan) return false;
  with_split_k(exec, params, plan->tile(), plan->splits, [&](const Params& cut) {
    const Kernel kernel{cut, *plan};
    run_gemm(call, exec, {"cobble::gemm::unaligned", "narrow factors, too thin or few for large tiles", remark},
             plan->tile(), {.teams = cut.scheduler.count(), .scratch = kernel.scratch()}, kernel);
  });
  return true;
}

} // namespace cobble::detail
