#pragma once

// Which products the staged kernel takes, and how many of them a team does.

#include <cobble/gemm/params.hpp>
#include <cobble/team/staged_box.hpp>

#include <optional>

namespace cobble::detail {

/// Its axes are an operand's products, the rows of A or columns of B, and k.
template <class Exec, class Factor>
StagedBox<Exec, const Factor> stage_of(const Matrices<const Factor>& operand, Index batches, Index products, Index rows,
                                       Index depth) {
  const Matrix<const Factor>& first = operand.first;
  const Axes all{
      3, {{batches, {operand.step}}, {first.extent[0], {first.stride[0]}}, {first.extent[1], {first.stride[1]}}}};
  const Axes box{3, {{products, {operand.step}}, {rows, {first.stride[0]}}, {depth, {first.stride[1]}}}};
  return {first.data, all.span().x, box, &Offsets::x};
}

/// A team takes `products` neighbouring products, or `rows` rows of one.
template <class Exec, class Factor> struct StagedShare {
  static constexpr int threads = 128;

  int products;
  int rows;
  int side; ///< Of a thread's block.
  StagedBox<Exec, const Factor> a;
  StagedBox<Exec, const Factor> b;
};

template <class Exec, class Params>
concept HasStagedKernel =
    Stageable<Exec, typename Params::Factor> && Number<typename Params::Factor> && Number<typename Params::Total>;

template <class Params> inline constexpr int widest_block = sizeof(typename Params::Total) <= 4 ? 6 : 4;

/// The kernel is bound by its instructions, which a block that fits C better saves. Rows of packs need blocks of 4.
template <class Params> Index block_side(const Params& params) {
  const auto instructions = [&](Index side) {
    const Index blocks = ceil_div(std::min<Index>(params.m(), 60), side) * ceil_div(params.n(), side);
    return blocks * (300 + 8 * side * side + params.k() * (side + 1) * (side + 1));
  };
  Index best = 4;
  for (Index side = 5; side <= widest_block<Params> && (params.n() | params.k()) % 4 != 0; ++side)
    if (13 * instructions(side) < 12 * instructions(best)) best = side;
  return best;
}

/// For each element moved. Packs save loads, and narrow rows that are not aligned would have to be packed for tiles.
template <class Params> Index most_staged_terms(const Params& params) {
  constexpr Index bytes = bytes_of<typename Params::Factor>;
  const bool has_packs = (params.n() | params.k()) * bytes % 16 == 0;
  if (bytes == 4) return 11;
  return bytes < 4 && !has_packs ? 12 : 6;
}

/// Nothing unless C is dense and the operands nearly so, there is much of them, and each element has few terms to wait
/// for.
template <class Exec, class Params, class Share = StagedShare<Exec, typename Params::Factor>>
std::optional<Share> staged_share(const Params& params) {
  const auto& c = params.out.c;
  const Index n = params.n();
  const Index k = params.k();
  const bool is_dense = (c.step == 0 || c.step == c.first.size()) && (n == 1 || c.first.stride[1] == 1) &&
                        (params.m() == 1 || c.first.stride[0] == n);
  if (!is_dense || k == 0 || larger(k, n) > 1 << 15 || (params.batches < 32 && params.m() < 4096)) return std::nullopt;
  const Index side = block_side(params);
  const Index most_bytes = side * (6 << 10);
  const Index most_held = most_bytes / bytes_of<typename Params::Factor>;
  const Index most_down = Share::threads / ceil_div(n, side);
  const Index rows = std::min({params.m(), most_down * side, most_held / k - n});
  if (rows < 1) return std::nullopt;
  const Index down = ceil_div(rows, side);
  const Index products = rows < params.m() ? 1 : std::min(most_down / down, most_held / (k * (rows + n)));
  const bool keeps_threads_busy =
      (k > 64 ? 2 : 4) * products * down >= most_down || (std::min(rows, n) <= 2 && k <= 2 * std::max(rows, n));
  const bool mostly_stages_b_again = rows < params.m() && k * n > rows * (k + n);
  if (!keeps_threads_busy || mostly_stages_b_again ||
      rows * n * k > most_staged_terms(params) * (rows * k + k * n + rows * n))
    return std::nullopt;
  const Share share{static_cast<int>(products), static_cast<int>(rows), static_cast<int>(side),
                    stage_of<Exec>(params.a, params.batches, products, rows, k),
                    stage_of<Exec>(flipped(params.b), params.batches, products, n, k)};
  const Index room = most_bytes / 2 * 3;
  if (!share.a.fits(room) || !share.b.fits(room - bytes_of<typename Params::Factor> * share.a.size()))
    return std::nullopt;
  return share;
}

} // namespace cobble::detail
