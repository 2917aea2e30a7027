#pragma once

// The CUDA kernel for triangles and 4-cliques. A team hashes a root's neighbours into shared memory, and its
// warps look up the neighbours' own lists there. For 4-cliques the hits form a bit matrix, in which an
// intersection is AND and a population count.

#include <cobble/graph/clique_job.hpp>

#include <bit>

namespace cobble::graph::detail {

/// Maps a root's neighbours to their positions, by open addressing at a load of at most a quarter.
class NeighbourTable {
public:
  KOKKOS_FUNCTION static int slot_bits(int neighbours) {
    int bits = 5;
    while (1 << bits < 4 * neighbours) ++bits;
    return bits;
  }

  static Index bytes(int most) {
    return scratch_bytes<Vertex>(1 << slot_bits(most)) + scratch_bytes<std::uint16_t>(1 << slot_bits(most));
  }

  __device__ NeighbourTable(const Team<Kokkos::Cuda>& team, int most)
      : vertices_(team.scratch<Vertex>(1 << slot_bits(most))),
        positions_(team.scratch<std::uint16_t>(1 << slot_bits(most))) {}

  /// All threads call it. It synchronises.
  __device__ void fill(const Team<Kokkos::Cuda>& team, SortedSet<Vertex> neighbours) {
    bits_ = slot_bits(neighbours.size);
    for (int slot = team.rank(); slot < 1 << bits_; slot += team.size()) vertices_[slot] = vacant;
    team.barrier();
    for (int i = team.rank(); i < neighbours.size; i += team.size()) {
      unsigned slot = home(neighbours.data[i]);
      while (atomicCAS(vertices_ + slot, vacant, neighbours.data[i]) != vacant) slot = after(slot);
      positions_[slot] = static_cast<std::uint16_t>(i);
    }
    team.barrier();
  }

  /// -1 for a vertex that is no neighbour.
  __device__ int position(Vertex vertex) const {
    for (unsigned slot = home(vertex);; slot = after(slot)) {
      const Vertex held = vertices_[slot];
      if (held == vertex) return positions_[slot];
      if (held == vacant) return -1;
    }
  }

private:
  static constexpr Vertex vacant = -1;

  __device__ unsigned home(Vertex vertex) const { return static_cast<unsigned>(vertex) * 0x9e3779b1U >> (32 - bits_); }
  __device__ unsigned after(unsigned slot) const { return (slot + 1) & ((1U << bits_) - 1); }

  Vertex* vertices_;
  std::uint16_t* positions_;
  int bits_ = 0;
};

template <class Exec, int Size> struct CudaCliques {
  /// Odd, so that the rows of a warp's lanes start in different banks.
  KOKKOS_FUNCTION static int row_words(int neighbours) { return (neighbours + 31) / 32 | 1; }
  KOKKOS_FUNCTION static Index matrix_words(int neighbours) {
    return Size == 3 ? 0 : Index{neighbours} * row_words(neighbours);
  }

  static Index scratch(int most) {
    return NeighbourTable::bytes(most) + scratch_bytes<unsigned>(matrix_words(most)) + scratch_bytes<TaskRange>(1);
  }

  __device__ void operator()(const Team<Exec>& team) const {
    NeighbourTable table(team, job.longest_row);
    unsigned* const matrix = team.template scratch<unsigned>(matrix_words(job.longest_row));
    auto* const taken = team.template scratch<TaskRange>(1);
    std::uint64_t found = 0;
    while (true) {
      if (team.rank() == 0) *taken = tasks.take();
      team.barrier();
      const TaskRange roots = *taken;
      team.barrier();
      if (roots.empty()) break;
      for (Index root = roots.first; root < roots.end; ++root)
        if (const auto neighbours = job.dag[static_cast<Vertex>(root)]; neighbours.size >= Size - 1)
          found += count_from(team, neighbours, table, matrix);
    }
    found = lane_reduce(team, found, Sum{});
    if (team.lane() == 0) tasks.board->tally.add_atomically({found});
  }

  __device__ std::uint64_t count_from(const Team<Exec>& team, SortedSet<Vertex> neighbours, NeighbourTable& table,
                                      unsigned* matrix) const {
    const int words = row_words(neighbours.size);
    for (int word = team.rank(); word < matrix_words(neighbours.size); word += team.size()) matrix[word] = 0;
    table.fill(team, neighbours);

    std::uint64_t triangles = 0;
    for (int i = team.group(); i < neighbours.size; i += team.groups()) {
      const SortedSet<Vertex> second = job.dag[neighbours.data[i]];
      for (int at = team.lane(); at < second.size; at += team.lanes) {
        const int j = table.position(second.data[at]);
        if (j < 0) continue;
        ++triangles;
        if constexpr (Size > 3) atomicOr(matrix + i * words + j / 32, 1U << j % 32);
      }
    }
    team.barrier();
    if constexpr (Size == 3) {
      return triangles;
    } else {
      const std::uint64_t found = count_local_triangles(team, matrix, neighbours.size, words);
      team.barrier();
      return found;
    }
  }

  /// A thread takes one word of a row, and for each of its bits intersects the two rows.
  __device__ static std::uint64_t count_local_triangles(const Team<Exec>& team, const unsigned* matrix, int rows,
                                                        int words) {
    std::uint64_t found = 0;
    for (int word = team.rank(); word < rows * words; word += team.size()) {
      const unsigned* const row = matrix + word / words * words;
      const unsigned* const first_other = matrix + word % words * 32 * words;
      for (unsigned bits = matrix[word]; bits != 0; bits &= bits - 1) {
        const unsigned* const other = first_other + (__ffs(bits) - 1) * words;
        unsigned common = 0;
        for (int w = 0; w < words; ++w) common += __popc(row[w] & other[w]);
        found += common;
      }
    }
    return found;
  }

  CliqueJob job;
  Tasks tasks;
};

template <int Size, class Exec>
std::optional<Count> count_cliques_in_scratch(const Mining& call, const Exec& exec, const CliqueJob& job) {
  using Kernel = CudaCliques<Exec, Size>;
  Launch shape{.threads = 128, .scratch = Kernel::scratch(job.longest_row)};
  if (shape.scratch > Traits<Exec>::device(exec).scratch_per_team) return std::nullopt;
  // Where shared memory limits the teams, larger ones keep the multiprocessor busy.
  while (shape.threads < 1024 && occupancy_of<Kernel>(exec, shape).fraction < 0.5) shape.threads *= 2;
  shape.teams = smaller<Index>(
      Index{Traits<Exec>::device(exec).units} * larger(occupancy_of<Kernel>(exec, shape).teams, 1), job.dag.vertices);
  return tallied(call, exec, job.dag.vertices, [&](const Tasks& tasks) {
    run(call, exec, job.choice("cobble::graph::cliques::cuda", "every neighbourhood fits in shared memory"), shape,
        Kernel{job, tasks.for_workers(shape.teams)});
  });
}

template <GpuSpace Exec>
  requires std::same_as<Exec, Kokkos::Cuda>
std::optional<Count> count_cliques_tuned(const Mining& call, const Exec& exec, const CliqueJob& job) {
  if (job.size == 3) return count_cliques_in_scratch<3>(call, exec, job);
  if (job.size == 4) return count_cliques_in_scratch<4>(call, exec, job);
  return std::nullopt;
}

} // namespace cobble::graph::detail
