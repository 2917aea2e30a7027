#pragma once

// Rewrites the operands that the tensor-core kernels cannot read where they are. That costs one pass over them,
// where narrow loads would slow every use of every element.

#include <cobble/gemm/cuda/formats.hpp>
#include <cobble/gemm/params.hpp>
#include <cobble/team/transfer.hpp>

#include <optional>

namespace cobble::detail {

template <class Format, class T> struct PackLines {
  static constexpr int threads = 256;
  static constexpr bool starts_early = true;
  static constexpr int side = sizeof(T) == 8 ? 32 : sizeof(T) == 1 ? 128 : 64;
  static constexpr int line_words = line_bytes / sizeof(T);
  using Block = Tile<T, side, side>;

  /// An operand with k along its rows, and its packed form.
  struct Operand {
    Matrices<const T> from;
    Matrices<T> to;
    FastDivmod across;
    FastDivmod down;
    Index teams = 0;
  };

  __device__ void operator()(const Team<Kokkos::Cuda>& team) const {
    const bool of_b = team.index() >= operands[0].teams;
    const Operand& operand = operands[of_b ? 1 : 0];
    const auto [rest, col] = operand.across(team.index() - (of_b ? operands[0].teams : 0));
    const auto [batch, row] = operand.down(rest);
    const Block block(team);
    load(team, operand.from[batch], {row * side, col * side}, block);
    team.barrier();

    constexpr int lines = side / Format::depth;
    constexpr int chunks = line_bytes / chunk_bytes;
    const Matrix<T> to = operand.to[batch];
    COBBLE_UNROLL
    for (int first = 0; first < side * lines * chunks; first += threads) {
      const unsigned mine = first + team.rank();
      const int i = mine / (lines * chunks);
      const Index j = col * lines * line_words + mine % (lines * chunks) * (line_words / chunks);
      if (row * side + i < to.extent[0] && j < to.stride[0])
        store_pack(Format::chunk(&block(i, mine / chunks % lines * Format::depth), mine % chunks, of_b),
                   &to(row * side + i, 0) + j);
    }
  }

  Operand operands[2];
};

/// Calls `multiply(params)` with A, B or both replaced by lines of the format that run along k.
template <class Format, class Params, class Multiply>
void with_packed(const Kokkos::Cuda& exec, Params params, bool pack_a, bool pack_b, Multiply multiply) {
  using T = typename Params::Factor;
  using Kernel = PackLines<Format, T>;
  if (!pack_a && !pack_b) return multiply(params);

  // Lines start on cache lines, unless most of each would be padding.
  const bool is_shallow = !Format::converts && params.k() < Format::depth;
  const Index pitch = is_shallow ? round_up(params.k(), 2 * chunk_bytes / bytes_of<T>)
                                 : ceil_div(params.k(), Format::depth) * Kernel::line_words;
  const Index depth = Format::converts ? pitch : params.k();
  params.given_k = params.k();
  Kernel kernel;
  std::optional<Workspace<T, Kokkos::Cuda>> memory[2];
  const auto packed = [&](int which, const Matrices<const T>& from) -> Matrices<const T> {
    const Index count = from.step == 0 ? 1 : params.batches;
    const Index step = from.step == 0 ? 0 : from.rows() * pitch;
    T* const data = memory[which].emplace(exec, count * from.rows() * pitch).data();
    params.packing_bytes += bytes_of<T> * count * from.rows() * (from.cols() + pitch);
    const Index across = ceil_div(from.cols(), Kernel::side);
    const Index down = ceil_div(from.rows(), Kernel::side);
    kernel.operands[which] = {from,
                              {{data, {from.rows(), depth}, {pitch, 1}}, step},
                              FastDivmod(across),
                              FastDivmod(down),
                              across * down * count};
    return {{data, {from.rows(), depth}, {pitch, 1}}, step};
  };
  if (pack_b) params.b = flipped(packed(1, flipped(params.b)));
  if (pack_a) params.a = packed(0, params.a);
  launch(exec, "cobble::gemm::pack",
         {.teams = kernel.operands[0].teams + kernel.operands[1].teams, .scratch = Kernel::Block::bytes}, kernel);
  multiply(params);
}

} // namespace cobble::detail
