#pragma once

// Clique counting on CUDA. Tensor cores multiply matrices of bits, with AND for the product and a population count
// for the sum, so one instruction finds the common neighbours of 16 x 8 pairs among 256 vertices.

#include <cobble/backend/cuda/architecture.hpp>
#include <cobble/graph/kernels/small_cliques.hpp>

namespace cobble::graph::detail {

/// With g = lane / 4 and t = lane % 4, a lane gives words t and t + 4 of rows g and g + 8 of A, and of row g of B. It
/// gets the common bits of those rows of A with rows 2t and 2t + 1 of B.
__device__ __forceinline__ int4 common_bits(const Bits (&a)[2][2], const Bits (&b)[2]) {
  int4 common{};
#if __CUDA_ARCH__ >= 800 && __CUDA_ARCH__ < 1000
  asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {0, 0, "
      "0, 0};"
      : "=r"(common.x), "=r"(common.y), "=r"(common.z), "=r"(common.w)
      : "r"(a[0][0]), "r"(a[1][0]), "r"(a[0][1]), "r"(a[1][1]), "r"(b[0]), "r"(b[1]));
#endif
  return common;
}

/// Counts the triangles within a set: for each of its edges, the common neighbours in it.
struct TriangleFinisher {
  static constexpr int vertices = 3;

  /// Whole blocks of 256 bits, and four words more, which puts a warp's eight rows in different banks.
  KOKKOS_FUNCTION static int pitch(int words) { return (words + 7) / 8 * 8 + 4; }

  /// Those whose lowest vertex is in words `first` up to `end`.
  __device__ __forceinline__ static std::uint64_t count(const Team<Kokkos::Cuda>& team, const BitGraph& graph,
                                                        const Bits* set, int first, int end) {
    const int g = team.lane() / 4;
    const int t = team.lane() % 4;
    std::uint64_t found = 0;
    COBBLE_KEEP_ROLLED
    for (int block = first / 8 * 8; block < graph.words; block += 8) {
      const Bits thirds[2] = {set[block + t], set[block + t + 4]};
      if (team.ballot((thirds[0] | thirds[1]) != 0) == 0) continue;
      COBBLE_KEEP_ROLLED
      for (int word = first; word < smaller(end, block + 8); ++word)
        if (set[word] != 0) found += from_word(graph, set, word, block, thirds, g, t);
    }
    return found;
  }

  /// The triangles whose first vertex is in one word, and whose third is in one block.
  __device__ __forceinline__ static unsigned from_word(const BitGraph& graph, const Bits* set, int first, int block,
                                                       const Bits (&thirds)[2], int g, int t) {
    const Bits* const rows = graph[32 * first + g];
    const int down = 8 * graph.pitch;
    Bits a[2][2][2];
    COBBLE_UNROLL
    for (int row = 0; row < 4; ++row) {
      const bool is_member = (set[first] >> (8 * row + g) & 1U) != 0;
      COBBLE_UNROLL
      for (int half = 0; half < 2; ++half)
        a[row / 2][row % 2][half] = is_member ? rows[row * down + block + t + 4 * half] & thirds[half] : 0;
    }
    unsigned found = 0;
    COBBLE_KEEP_ROLLED
    for (int second = first; second < smaller(graph.words, block + 8); ++second) {
      if (set[second] == 0) continue;
      Bits edges[4];
      COBBLE_UNROLL
      for (int row = 0; row < 4; ++row) edges[row] = (rows[row * down + second] & set[second]) >> 2 * t;
      const Bits* const others = graph[32 * second + g] + block + t;
      COBBLE_UNROLL
      for (int eighth = 0; eighth < 4; ++eighth) {
        const Bits b[2] = {others[eighth * down], others[eighth * down + 4]};
        const auto add = [&](Bits edge_bits, int column, int common) {
          if ((edge_bits & 1U << (8 * eighth + column)) != 0) found += common;
        };
        COBBLE_UNROLL
        for (int tile = 0; tile < 2; ++tile) {
          const int4 common = common_bits(a[tile], b);
          add(edges[2 * tile], 0, common.x);
          add(edges[2 * tile], 1, common.y);
          add(edges[2 * tile + 1], 0, common.z);
          add(edges[2 * tile + 1], 1, common.w);
        }
      }
    }
    return found;
  }
};

template <GpuSpace Exec, class Space>
  requires std::same_as<Exec, Kokkos::Cuda>
Declined count_small_cliques_tuned(const Mining& call, const Exec& exec, const DegreeOrderedGraph<Space>& graph,
                                   int size, Tally& found) {
  // Blackwell's tensor cores take no bits, also in code that was compiled for an older GPU.
  if (compiled_architecture<TriangleFinisher>(exec).version < 80 || exec.cuda_device_prop().major >= 10)
    return "the tensor cores of this GPU take no bits";
  found = mine_roots(call, exec, graph, SmallCliques<TriangleFinisher>{size - 1}, size > 5,
                     "cobble::graph::cliques::cuda", "tensor cores count the last three vertices");
  return nullptr;
}

} // namespace cobble::graph::detail
