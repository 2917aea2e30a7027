#pragma once

#include <cobble/gemm/matrix_cores.hpp>
#include <cobble/gemm/operands.hpp>
#include <cobble/gemm/special_shapes.hpp>
#include <cobble/gemm/thin.hpp>
#include <cobble/gemm/unaligned/kernel.hpp>
#include <cobble/team/phases.hpp>

namespace cobble::detail {

/// A matrix core may take 16 values of k in a step.
template <class Exec, class Params>
inline constexpr int portable_depth = Params::ordinary && may_have_matrix_core<Exec, typename Params::Total> ? 16 : 8;

template <int Depth> inline constexpr model::GemmTile small_portable_tile{32, 32, Depth, 4, 4};

/// The compiled tiles, among which the model chooses. A thread's sums take at most 256 bytes.
template <class Exec, class T, int Depth> struct PortableTiles {
  static constexpr model::GemmTile large = sizeof(T) <= 4 ? model::GemmTile{128, 128, Depth, 8, 8}
                                           : sizeof(T) <= 8 && !short_of_registers<Exec>
                                               ? model::GemmTile{128, 64, Depth, 8, 4}
                                           : sizeof(T) <= 16 ? model::GemmTile{64, 64, Depth, 4, 4}
                                                             : model::GemmTile{32, 32, Depth, 2, 2};
  static constexpr model::GemmTile tiles[] = {large, small_portable_tile<Depth>};
};

template <CpuSpace Exec, class T, int Depth> struct PortableTiles<Exec, T, Depth> {
  static constexpr model::GemmTile tiles[] = {{4, 4, Depth, 4, 4}};
};

template <class Exec, class Params, class Table, std::size_t Entry> struct PortableGemm {
  using T = typename Params::Total;
  static constexpr model::GemmTile shape = Table::tiles[Entry];
  static constexpr int rows = shape.rows;
  static constexpr int cols = shape.cols;
  static constexpr int depth = shape.depth;
  static constexpr int threads = shape.threads();
  static constexpr int teams_per_unit = 2;
  static constexpr bool starts_early = Params::has_no_users_data;
  static constexpr int width = smaller(pack_width<Exec, T>, 4);

  using TileA = Tile<T, depth, rows, width>;
  using TileB = Tile<T, depth, cols, width>;
  using FeedA = Feed<TileA, threads, typename Params::Factor>;
  using FeedB = Feed<TileB, threads, typename Params::Factor>;
  using Sums = RegisterTile<T, rows, cols, ByBlocks<Exec, threads, T>>;
  static constexpr Index scratch = larger(FeedA::bytes + FeedB::bytes, StripOf<Sums>::bytes);

  /// A user's multiply need not be defined for zero, so it sees only the operands' own values.
  [[nodiscard]] KOKKOS_FUNCTION typename Params::Factor
  padding(const Matrices<const typename Params::Factor>& operand) const {
    return Params::ordinary || params.k() == 0 ? typename Params::Factor{} : *operand.first.data;
  }

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const StripOf<Sums> strip{Team(team)};
    const WorkTile work = params.scheduler(team.index());
    FeedA a(team, params.columns_of_a(work), {0, work.top}, {depth, 0}, padding(params.a));
    FeedB b(team, params.rows_of_b(work), {0, work.left}, {depth, 0}, padding(params.b));
    Sums sums(team, params.zero());
    const auto multiply = [&](Index phase, const TileA& a_tile, const TileB& b_tile) {
      // Only in ordinary arithmetic does the padding past the last k add nothing.
      if (const Index left = work.depth - phase * depth; !Params::ordinary && left < depth) {
        COBBLE_KEEP_ROLLED
        for (int k = 0; k < left; ++k)
          sums.for_each(
              [&](T& sum, int i, int j) { sum = multiply_add(params.ring, a_tile(k, i), b_tile(k, j), sum); });
      } else {
        cobble::multiply_add(team, transposed(a_tile), b_tile, sums, params.ring);
      }
    };
    for_each_phase(team, tiles_in(work.depth, depth), multiply, a, b);
    write_sums<Params::ordinary>(team, sums, strip, params.out, params.scheduler(team.index()));
  }

  Params params;
};

template <class T, int Depth> struct MatrixCoreTiles {
  static constexpr model::GemmTile tiles[] = {matrix_core_tile<T>, small_portable_tile<Depth>};
};

template <class Exec, class Params>
concept HasUnalignedKernel = Params::ordinary && may_have_matrix_core<Exec, typename Params::Factor> &&
                             sizeof(typename Params::Factor) == 2 && sizeof(typename Params::Total) == 4;

/// A pipeline brings such operands an element at a time, which only large tiles that fill the device repay.
template <class Exec, class Params> bool prefers_unaligned_kernel(const Exec& exec, const Params& params) {
  constexpr model::GemmTile large = matrix_core_tile<typename Params::Factor>;
  const Index tiles = params.batches * ceil_div(params.m(), large.rows) * ceil_div(params.n(), large.cols);
  return !(has_wide_lines(params.a) && has_wide_lines(params.b)) &&
         (2 * std::min(params.m(), params.n()) <= large.cols || 2 * tiles <= Traits<Exec>::device(exec).units);
}

template <class Exec, class Params>
void gemm_portably(const Call& call, const Exec& exec, const Params& params, const char* reason, const char* remark) {
  const SpecialShape special(exec, params);
  if constexpr (HasShallowKernel<Exec, Params>) {
    if (special.is_shallow) return shallow_gemm(call, exec, params, remark);
  }
  if constexpr (HasStagedKernel<Exec, Params>) {
    if (special.share) return staged_gemm(call, exec, as_staged(params, *special.share), *special.share, remark);
  }
  if (special.direct_reason != nullptr) return gemm_directly(call, exec, params, special.direct_reason, remark);
  if constexpr (HasThinKernel<Exec, Params>) {
    if (suits_thin_kernel<Exec, typename Params::Factor>(params)) return thin_gemm(call, exec, params, remark);
  }
  if constexpr (HasUnalignedKernel<Exec, Params>) {
    if (prefers_unaligned_kernel(exec, params) && try_unaligned_gemm(call, exec, params, remark)) return;
  }
  constexpr int depth = portable_depth<Exec, Params>;
  using Table = std::conditional_t<SuitsMatrixCores<Exec, Params>, MatrixCoreTiles<typename Params::Factor, depth>,
                                   PortableTiles<Exec, typename Params::Total, depth>>;
  const GemmChoice choice{"cobble::gemm::portable", reason, remark};
  with_plan<Table>(exec, params, [&]<std::size_t Entry>(const Params& cut) {
    if constexpr (SuitsMatrixCores<Exec, Params> && Entry == 0) {
      gemm_on_matrix_cores(call, exec, choice, cut);
    } else {
      using Kernel = PortableGemm<Exec, Params, Table, Entry>;
      run_gemm(call, exec, choice, Kernel::shape, {.teams = cut.scheduler.count(), .scratch = Kernel::scratch},
               Kernel{cut});
    }
  });
}

} // namespace cobble::detail
