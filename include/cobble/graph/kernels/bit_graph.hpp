#pragma once

// The graph among one root's higher neighbours, as a matrix of bits, in which an intersection is an AND.

#include <cobble/graph/kernels/row_index.hpp>
#include <cobble/graph/kernels/scan.hpp>

namespace cobble::graph::detail {

/// A set of the matrix's vertices is `words` long. Rows and words beyond the vertices, up to the padding, are zero.
struct BitGraph {
  KOKKOS_FORCEINLINE_FUNCTION const Bits* operator[](int vertex) const { return bits + Index{vertex} * pitch; }

  /// Word `word` of the set of all its vertices.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bits all(int word) const {
    return size - 32 * word >= 32 ? ~Bits{0} : size > 32 * word ? (Bits{1} << size % 32) - 1 : 0;
  }

  Bits* bits;
  int size;
  int words;
  int pitch;
  Vertex root;
};

/// Calls `visit(vertex)` for this lane's share of the members in word `word` of a set.
template <class Team, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void share_members(const Team& team, int word, Bits members, Visit visit) {
  if constexpr (Team::lanes == 1) {
    for (; members != 0; members &= members - 1) visit(32 * word + lowest_bit(members));
  } else {
    for (int bit = team.lane(); bit < 32; bit += Team::lanes)
      if ((members >> bit & 1U) != 0) visit(32 * word + bit);
  }
}

/// A set's first member after `vertex` whose bit is in `allowed`, or -1.
KOKKOS_FORCEINLINE_FUNCTION int next_in_set(const Bits* set, int words, int vertex, Bits allowed) {
  int word = vertex / 32;
  Bits members = set[word] & allowed & ~Bits{1} << vertex % 32;
  while (members == 0 && ++word < words) members = set[word] & allowed;
  return members == 0 ? -1 : 32 * word + lowest_bit(members);
}

/// How many members two sets share from word `first` on.
KOKKOS_FORCEINLINE_FUNCTION int common_members(const Bits* a, const Bits* b, int first, int words) {
  int common = 0;
  COBBLE_KEEP_ROLLED
  for (int word = first; word < words; ++word) common += count_bits(a[word] & b[word]);
  return common;
}

/// Sets `out` to `word_of(w)` for each word w, and returns how many members that has. All lanes of a group call it. It
/// synchronises the group.
template <class Team, class WordOf>
KOKKOS_FORCEINLINE_FUNCTION int make_set(const Team& team, Bits* out, int words, WordOf word_of) {
  int members = 0;
  team.lane_barrier();
  COBBLE_KEEP_ROLLED
  for (int word = team.lane(); word < words; word += Team::lanes) members += count_bits(out[word] = word_of(word));
  team.lane_barrier();
  return lane_reduce(team, members, Sum{});
}

/// Sets a bit in the row of `from` and, if Both, one in that of `to`, among the columns from `first_in` on.
template <bool Both, class SetBit>
KOKKOS_FORCEINLINE_FUNCTION void add_arc(SetBit set_bit, int from, int to, int first_in) {
  set_bit(from, to);
  if (Both) set_bit(to, first_in + from);
}

/// Fills the matrix: with each edge in the row of its lower end, or if Symmetric in both. With `links`, a row has its
/// arcs out and then those in. All threads call it. It synchronises. Without an index each pair is looked up, which
/// suits a root with few neighbours.
template <bool Symmetric, bool InScratch, class Exec>
KOKKOS_FORCEINLINE_FUNCTION void fill_bit_graph(const Team<Exec>& team, const DegreeOrderedRows& rows, Set members,
                                                RowIndex<Exec>& index, bool has_index, const BitGraph& local,
                                                const Link* links) {
  const auto set_bit = [&](int row, int column) {
    Bits* const word = local.bits + Index{row} * local.pitch + column / 32;
    if constexpr (InScratch) {
      team.fetch_add(word, Bits{1} << column % 32);
    } else {
      Kokkos::atomic_add(word, Bits{1} << column % 32);
    }
  };
  const auto join = [&](int low, int high, int at) {
    if (links == nullptr) return add_arc<Symmetric>(set_bit, low, high, 0);
    const Link link = links[rows.splits[members.data[low]] + at];
    if ((link & arc_out) != 0) add_arc<true>(set_bit, low, high, 32 * local.words);
    if ((link & arc_in) != 0) add_arc<true>(set_bit, high, low, 32 * local.words);
  };
  for (Index i = team.rank(); i < Index{32} * local.words * local.pitch; i += team.size()) local.bits[i] = 0;
  if (!has_index) {
    team.barrier();
    for (int pair = team.rank(); pair < members.size * (members.size / 2); pair += team.size()) {
      // Each vertex is paired with the next half of the others, going round.
      const int one = pair % members.size;
      const int other = (one + 1 + pair / members.size) % members.size;
      const int low = smaller(one, other);
      const int high = larger(one, other);
      const bool is_repeat = 2 * (high - low) == members.size && one > other;
      if (const int at = is_repeat ? -1 : rows.higher(members.data[low]).position(members.data[high]); at >= 0)
        join(low, high, at);
    }
    return team.barrier();
  }
  index.fill(team, members);
  share_lists<ListScan<16>>(team, members.size, [&](int low, bool is_real) {
    ListScan<16>::read(team, is_real ? rows.higher(members.data[low]) : Set{}, [&](int at, Vertex vertex) {
      if (const int high = index.position(vertex); high >= 0) join(low, high, at);
    });
  });
  index.clear(team);
}

} // namespace cobble::graph::detail
