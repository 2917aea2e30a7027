#pragma once

#include <cobble/backend/lane_axis.hpp>
#include <cobble/gemm/work_tiles.hpp>
#include <cobble/team/box_walk.hpp>

#include <cstdint>

namespace cobble::detail {

/// One thread's way along an operand: its share of loading the team's slices, and its fragments of its block's rows of
/// A or, if OfB, columns of B. The last tile and the last slice move back to end with the operand.
template <class Core, class Plan, bool OfB> class UnalignedOperand {
  using Factor = typename Plan::Factor;
  using Bits = std::conditional_t<sizeof(Factor) == 1, std::uint8_t, std::uint16_t>;
  using Outer = std::conditional_t<OfB, typename Core::ColsOfB, typename Core::Rows>;
  using Depth = typename Core::Depth;
  static constexpr int in_word = 4 / sizeof(Factor);

public:
  static constexpr int atoms = Plan::side / Outer::extent;
  using Fragment = Pack<Factor, Outer::count * Depth::count>;
  using Words = Pack<std::uint32_t, sizeof(Fragment) / 4>;

  /// The team's tile starts at the operand's row `top`, and the block `first` rows on. Rows past the last repeat it.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION UnalignedOperand(const Team& team, const typename Plan::Operand& operand,
                                               const WorkTile& work, Index top, int first)
      : operand_(operand), own_pack_(operand.stage.template own_packs<1>(team.rank(), 0)[0]) {
    const Index staged_top = smaller(top, operand.last_top);
    const int block_top = static_cast<int>(top - staged_top) + first;
    coming_ = work.batch * operand.step + staged_top * operand.strides[0] + work.first_k * operand.strides[1];
    current_ = static_cast<unsigned>(coming_);
    rows_ = unhoisted(operand.rows - block_top);
    COBBLE_UNROLL
    for (int i = 0; i < atoms * Outer::count; ++i) {
      const int row = i / Outer::count * Outer::extent + Outer::first(team.lane()) + Outer::step(i % Outer::count);
      offsets_[i] = unhoisted(smaller(block_top + row, operand.rows - 1) * operand.stage.pitch(1) +
                              Depth::first(team.lane()) * pitch());
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool has_atom(int atom) const { return atom * Outer::extent < rows_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int pitch() const { return operand_.stage.pitch(2); }

  /// Starts to load the next slice, moved `back`.
  KOKKOS_FORCEINLINE_FUNCTION void start_loading(int rank, int back, Factor* stage) {
    operand_.stage.start_loading(operand_.spacing, rank, own_pack_, coming_ - back * operand_.strides[1], stage);
    coming_ += operand_.slice_step;
  }

  /// Where in its stage the next slice to be read starts.
  KOKKOS_FORCEINLINE_FUNCTION int next_skew(int back) {
    const int skew = operand_.stage.skew(current_ - static_cast<unsigned>(back * operand_.strides[1]));
    current_ += static_cast<unsigned>(operand_.slice_step);
    return skew;
  }

  /// `first` is the step's first element in the stage. Unless IsWhole, this lane's values of k from `present` on are
  /// zeros.
  template <bool IsWhole>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Words read(const Factor* first, int atom, int present) const {
    if constexpr (IsWhole && Depth::run % in_word == 0) {
      if (operand_.has_words) return gather<std::uint32_t, true>(first, atom, present);
    }
    return gather<Bits, IsWhole>(first, atom, present);
  }

private:
  template <class Piece, bool IsWhole>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Words gather(const Factor* first, int atom, int present) const {
    constexpr int run = sizeof(Piece) / sizeof(Factor);
    Words words{};
    COBBLE_UNROLL
    for (int d = 0; d < Depth::count; d += run) {
      const int k = IsWhole ? Depth::step(d) : smaller(Depth::step(d), present - 1);
      const Factor* const along = first + k * (run > 1 ? 1 : pitch());
      const std::uint32_t weight = IsWhole || Depth::step(d) < present ? 1 : 0;
      COBBLE_UNROLL
      for (int i = 0; i < Outer::count; ++i) {
        const int n = OfB ? index_in_b<Depth>(i, d) : index_in_a<Outer, Depth>(i, d);
        words[n / in_word] += with_bits_of<Piece>(load_pack<run>(along + offsets_[atom * Outer::count + i])) *
                              (weight << n % in_word * (32 / in_word));
      }
    }
    return words;
  }

  const typename Plan::Operand& operand_;
  BoxWalk::Place own_pack_;
  Index coming_;     ///< The origin of the next slice to be loaded.
  unsigned current_; ///< The low bits of that of the next to be read.
  int rows_;         ///< In the stage, from the block's first on.
  int offsets_[atoms * Outer::count];
};

} // namespace cobble::detail
