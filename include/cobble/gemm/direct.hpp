#pragma once

// The portable kernel for batches of tiny matrices, which would leave most of a tile empty, for thin products with a
// short inner extent, and for those that are shorter than a second launch. Each thread sums a block of one C straight
// from memory, and the first cache serves the threads that share its factors. Where k is long, a few lanes, its `ways`,
// share each block's terms.

#include <cobble/backend/matrix_core.hpp>
#include <cobble/gemm/split_k.hpp>

#include <bit>

namespace cobble::detail {

/// Sixteen wider sums would take too many registers.
template <class T> inline constexpr int direct_side = sizeof(T) <= 8 ? 4 : 2;

template <class Exec, class Params, int Rows, int Cols> struct DirectGemm {
  using T = typename Params::Total;
  static constexpr int unrolled = (sizeof(T) <= 4 ? 4 : 2) * (Cols == 1 ? 4 : Rows == 1 ? 2 : 1);
  static constexpr int threads = team_threads<Exec, 128>;
  static constexpr bool starts_early = Params::has_no_users_data;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto [group, lane] = together((team.index() * threads + team.rank()) >> way_bits);
    const FastDivmod::Result in_row = across(group);
    const FastDivmod::Result in_matrix = down(in_row.quotient);
    const Index batch = in_matrix.quotient * together.divisor() + lane;
    const int ways = 1 << way_bits;
    const int way = team.rank() & (ways - 1);

    // A block's rows and columns are spread over the matrix, so that neighbouring threads touch neighbours.
    const auto row = [&](int i) { return in_matrix.remainder + i * down.divisor(); };
    const auto col = [&](int j) { return in_row.remainder + j * across.divisor(); };
    const auto a = params.a[smaller(batch, params.batches - 1)];
    const auto b = params.b[smaller(batch, params.batches - 1)];
    T sums[Rows * Cols];
    COBBLE_UNROLL
    for (T& sum : sums) sum = params.zero();
    COBBLE_UNROLL_BY(unrolled)
    for (Index k = way; k < params.k(); k += ways) {
      T of_a[Rows];
      T of_b[Cols];
      COBBLE_UNROLL
      for (int i = 0; i < Rows; ++i) of_a[i] = convert<T>(a(smaller(row(i), params.m() - 1), k));
      COBBLE_UNROLL
      for (int j = 0; j < Cols; ++j) of_b[j] = convert<T>(b(k, smaller(col(j), params.n() - 1)));
      COBBLE_UNROLL
      for (int i = 0; i < Rows * Cols; ++i)
        sums[i] = multiply_add(params.ring, of_a[i / Cols], of_b[i % Cols], sums[i]);
    }
    lane_reduce_each(team, sums, params.ring.add, ways);
    if (batch >= params.batches || way != 0) return;
    const auto c = params.out.c[batch];
    const auto write = [&](bool is_whole) {
      auto* first = &c(row(0), col(0));
      COBBLE_UNROLL
      for (int i = 0; i < Rows; ++i, first += down.divisor() * c.stride[0]) {
        if (!is_whole && row(i) >= params.m()) break;
        auto* element = first;
        COBBLE_UNROLL
        for (int j = 0; j < Cols; ++j, element += across.divisor() * c.stride[1])
          if (is_whole || col(j) < params.n())
            *element = params.out.finish(sums[i * Cols + j], *element, batch, row(i), col(j));
      }
    };
    // In a shallow product the tests would be most of the work.
    if (!params.out.finish.reads_c() && row(Rows - 1) < params.m() && col(Cols - 1) < params.n()) return write(true);
    write(false);
  }

  Params params;
  FastDivmod together; ///< The matrices whose like blocks go to neighbouring threads.
  FastDivmod across;
  FastDivmod down;
  int way_bits;
};

/// Of 4 x 4, as a measure of the work.
template <class Params> Index direct_blocks(const Params& params) {
  return params.batches * ceil_div(params.m(), 4) * ceil_div(params.n(), 4);
}

/// Whether the output has few rows or columns, and the operand that is then most of the data has k as its fastest axis.
template <class Params> bool streams_along_k(const Params& params) {
  return std::min(params.m(), params.n()) <= most_thin_rows && longer_operand(params).first.stride[1] == 1;
}

/// Enough to fill the device, or to leave each lane few terms; fewer where that coalesces the loads. Where matrices are
/// interleaved, the lanes go across them instead.
template <class Exec, class Params> int direct_ways(const Exec& exec, const Params& params) {
  constexpr Index fewest_terms = 4;
  constexpr Index threads_of_unit = 512;
  const Index most_terms = streams_along_k(params) ? 8 : 32;
  if (params.interleaved()) return 1;
  const Index to_fill = Index{Traits<Exec>::device(exec).units} * threads_of_unit / direct_blocks(params);
  const Index ways = std::min(params.k() / fewest_terms, std::max(to_fill, params.k() / most_terms));
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(clamped<Index>(ways, 1, Team<Exec>::lanes))));
}

inline constexpr Index fewest_tiny_batches = 32;

/// Tiles of interleaved matrices cannot be read by coalesced loads, so for those this kernel wins for longer.
template <class Exec, class Params> bool is_batch_of_tiny_matrices(const Params& params) {
  if (params.batches < fewest_tiny_batches) return false;
  const Index side = std::max(params.m(), params.n());
  if (params.interleaved()) return side <= 128 && params.k() <= 1024;
  const bool has_little_reuse =
      GpuSpace<Exec> && params.m() * params.n() <= 32 && params.batches >= 8 * fewest_tiny_batches;
  // The thin kernel has a whole team for each product.
  const bool has_long_vectors = std::min(params.m(), params.n()) <= 2 && side * params.k() > 4096;
  if (has_long_vectors) return has_little_reuse && side <= 16 && params.batches >= 1024 && params.k() <= 1 << 16;
  return side <= 16 && params.k() <= (has_little_reuse ? 4096 : 128);
}

/// Whether the thin kernel's teams would do little but start and end. Matrix cores take a longer k better.
template <class Exec, class Params> bool is_thin_and_short(const Params& params) {
  using T = typename Params::Factor;
  constexpr Index small_matrix = 16384;
  const auto [shorter, longer] = std::minmax({params.m(), params.n()});
  if (!GpuSpace<Exec> || !Params::ordinary || shorter > 2 * direct_side<typename Params::Total>) return false;
  if (shorter == 1 && params.k() <= 1024 / (streams_along_k(params) ? ceil_div(bytes_of<T>, 4) : bytes_of<T>))
    return true;
  const bool has_cores = shorter > 2 && (may_have_matrix_core<Exec, T> || sizeof(T) == 1 || sizeof(T) > 8);
  return params.k() <= short_thin_k ||
         (!has_cores && params.batches >= fewest_tiny_batches && params.k() <= small_matrix / longer);
}

inline constexpr const char* tiny_batch_reason = "a batch of tiny matrices";
inline constexpr const char* thin_and_short_reason =
    "the output has few rows or columns, and the inner extent is short";
inline constexpr const char* small_product_reason = "the product is too small or shallow for tiles";

/// Whether this kernel ends before another would have filled its pipeline and added up its splits. Tensor cores take
/// shallow doubles better.
template <class Exec, class Params> bool is_small_product(const Exec& exec, const Params& params) {
  if (!GpuSpace<Exec>) return false;
  const Index shorter = std::min(params.m(), params.n());
  const Index shallow = shorter <= 16 && !std::same_as<typename Params::Factor, double> ? 40 : 4;
  if (shorter > 2 && params.k() <= shallow) return true;
  constexpr Index steps_of_thread = 32;
  constexpr Index steps_of_unit = 3072 / ceil_div(bytes_of<typename Params::Total>, 8);
  return params.k() <= steps_of_thread * direct_ways(exec, params) &&
         direct_blocks(params) * params.k() <= steps_of_unit * Traits<Exec>::device(exec).units;
}

template <int Rows, int Cols, class Exec, class Params>
void launch_direct_gemm(const Call& call, const Exec& exec, const Params& params, const GemmChoice& choice) {
  using Kernel = DirectGemm<Exec, Params, Rows, Cols>;
  const Index together = params.interleaved() ? Team<Exec>::lanes : 1;
  const Index across = ceil_div(params.n(), Cols);
  const Index down = ceil_div(params.m(), Rows);
  const int way_bits = std::countr_zero(static_cast<unsigned>(direct_ways(exec, params)));
  run_gemm(call, exec, choice, {Rows, Cols, 1},
           {.teams = ceil_div(round_up(params.batches, together) * down * across << way_bits, Kernel::threads)},
           Kernel{params, FastDivmod(together), FastDivmod(across), FastDivmod(down), way_bits});
}

/// A vector would repeat itself in the rows of a square block.
template <class Exec, class Params>
void gemm_directly(const Call& call, const Exec& exec, const Params& params, const char* reason, const char* remark) {
  constexpr int side = direct_side<typename Params::Total>;
  const GemmChoice choice{"cobble::gemm::direct", reason, remark};
  if constexpr (GpuSpace<Exec> && Params::ordinary) {
    if (params.m() * params.n() == 1) return launch_direct_gemm<1, 1>(call, exec, params, choice);
    if (std::min(params.m(), params.n()) == 1)
      return launch_direct_gemm<1, side>(call, exec, params.transposed_if(params.m() > 1), choice);
  }
  launch_direct_gemm<side, side>(call, exec, params, choice);
}

} // namespace cobble::detail
