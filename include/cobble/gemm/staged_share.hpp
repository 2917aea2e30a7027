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

/// Of the sums that a thread keeps.
struct BlockShape {
  int rows;
  int cols;
};

inline constexpr BlockShape staged_blocks[] = {{4, 4}, {5, 5}, {6, 6}, {8, 4}};

/// A team takes `products` neighbouring products, or `rows` rows of one.
template <class Exec, class Factor> struct StagedShare {
  static constexpr int threads = 128;

  int products;
  int rows;
  std::size_t block; ///< Among `staged_blocks`.
  StagedBox<Exec, const Factor> a;
  StagedBox<Exec, const Factor> b;
  bool is_transposed = false; ///< Whether all this is of `C^T = B^T A^T`.
};

template <class Exec, class Params>
concept HasStagedKernel =
    Stageable<Exec, typename Params::Factor> && Number<typename Params::Factor> && Number<typename Params::Total>;

/// Wide sums leave room only for the first.
template <class Params>
inline constexpr std::size_t staged_block_count = sizeof(typename Params::Total) <= 4 ? std::size(staged_blocks) : 1;

/// The kernel is bound by its instructions, which a block that fits C better saves. Rows of packs need blocks of 4.
template <class Params> std::size_t best_staged_block(const Params& params) {
  const auto instructions = [&](std::size_t block) {
    const auto [rows, cols] = staged_blocks[block];
    const Index blocks = ceil_div(std::min<Index>(params.m(), 60), rows) * ceil_div(params.n(), cols);
    return blocks * (300 + 8 * rows * cols + params.k() * (rows + 1) * (cols + 1));
  };
  std::size_t best = 0;
  for (std::size_t block = 1; block < staged_block_count<Params> && (params.n() | params.k()) % 4 != 0; ++block)
    if (13 * instructions(block) < 12 * instructions(best)) best = block;
  return best;
}

/// For each element moved. Packs save loads, and narrow rows that are not aligned would have to be packed for tiles.
template <class Params> Index most_staged_terms(const Params& params) {
  constexpr Index bytes = bytes_of<typename Params::Factor>;
  const bool has_packs = (params.n() | params.k()) * bytes % 16 == 0;
  if (bytes == 4) return 11;
  return bytes < 4 && !has_packs ? 12 : 6;
}

template <class C> bool is_one_stretch(const Matrices<C>& c) {
  return (c.step == 0 || c.step == c.first.size()) && (c.cols() == 1 || c.first.stride[1] == 1) &&
         (c.rows() == 1 || c.first.stride[0] == c.cols());
}

/// Nothing unless the operands are nearly dense, there is much of them, and each element has few terms to wait
/// for.
template <class Exec, class Params, class Share = StagedShare<Exec, typename Params::Factor>>
std::optional<Share> staged_share(const Params& params) {
  const Index n = params.n();
  const Index k = params.k();
  if (k == 0 || larger(k, n) > 1 << 15 || (params.batches < 32 && params.m() < 4096)) return std::nullopt;
  const std::size_t block = best_staged_block(params);
  const auto [height, width] = staged_blocks[block];
  const Index most_bytes = (height + width) * (3 << 10);
  const Index most_held = most_bytes / bytes_of<typename Params::Factor>;
  const Index most_down = Share::threads / ceil_div(n, width);
  const Index rows = std::min({params.m(), most_down * height, most_held / k - n});
  if (rows < 1) return std::nullopt;
  const Index down = ceil_div(rows, height);
  const Index products = rows < params.m() ? 1 : std::min(most_down / down, most_held / (k * (rows + n)));
  const bool keeps_threads_busy =
      (k > 64 ? 2 : 4) * products * down >= most_down || (std::min(rows, n) <= 2 && k <= 2 * std::max(rows, n));
  const bool mostly_stages_b_again = rows < params.m() && k * n > rows * (k + n);
  if (!keeps_threads_busy || mostly_stages_b_again ||
      rows * n * k > most_staged_terms(params) * (rows * k + k * n + rows * n))
    return std::nullopt;
  const Share share{static_cast<int>(products), static_cast<int>(rows), block,
                    stage_of<Exec>(params.a, params.batches, products, rows, k),
                    stage_of<Exec>(flipped(params.b), params.batches, products, n, k)};
  const Index room = most_bytes / 2 * 3;
  if (!share.a.fits(room) || !share.b.fits(room - bytes_of<typename Params::Factor> * share.a.size()))
    return std::nullopt;
  return share;
}

template <class Params>
inline constexpr bool may_be_transposed = Params::ordinary && sizeof(typename Params::Total) <= 8;

/// Whether a tiny A should take the place of a tiny B: it has so few rows that threads can write their own sums, and
/// single loads would bring a large B slowly, as they are narrow or go along k.
template <class Params> bool repays_transposing(const Params& params) {
  const bool loads_slowly = sizeof(typename Params::Factor) <= 2 || !is_row_major(params.b.first);
  const bool is_large = params.batches * params.b.first.size() >= 1 << 21;
  return params.m() > 1 && params.m() <= std::min<Index>(params.n(), most_thin_rows) && params.k() >= 10 &&
         params.k() <= short_thin_k && loads_slowly && is_large && params.out.c.first.stride[1] == 1;
}

/// C must be dense for a tiny B, and its rows for a tiny A.
template <class Exec, class Params>
std::optional<StagedShare<Exec, typename Params::Factor>> staged_share_either_way(const Params& params) {
  auto share = is_one_stretch(params.out.c) ? staged_share<Exec>(params) : std::nullopt;
  if constexpr (may_be_transposed<Params>) {
    if (share || !repays_transposing(params)) return share;
    share = staged_share<Exec>(params.transposed_if(true));
    if (share) share->is_transposed = true;
  }
  return share;
}

template <class Params, class Share> Params as_staged(const Params& params, const Share& share) {
  if constexpr (may_be_transposed<Params>) return params.transposed_if(share.is_transposed);
  return params;
}

} // namespace cobble::detail
