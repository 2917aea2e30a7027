#pragma once

// How the ranks of a Cartesian communicator divide a domain.

#include <cobble/base/boundary.hpp>
#include <cobble/base/index.hpp>
#include <cobble/mpi/together.hpp>

#include <array>
#include <limits>

namespace cobble::mpi::detail {

/// What a rank tells the others of its block.
struct Block {
  Index extent[3] = {1, 1, 1};
  bool reversed = false; ///< Whether its first axis is the fastest.
};

struct SplitAxis {
  [[nodiscard]] bool has_neighbour(int side) const {
    return ranks > 1 && (wraps || place != (side == 0 ? 0 : ranks - 1));
  }

  int ranks = 1;
  int place = 0; ///< Of this one.
  bool wraps = false;
  Index origin = 0; ///< Of this rank's block.
  Index whole_extent = 1;
};

class Decomposition {
public:
  /// `blocks` has one for each rank. It throws on all ranks alike.
  Decomposition(const char* call, const Ranks& ranks, int rank, const std::vector<Block>& blocks, int radius)
      : comm_(ranks.comm()), rank_(rank) {
    int topology = MPI_UNDEFINED;
    int axes = 0;
    Ranks::check(MPI_Topo_test(comm_, &topology));
    if (topology != MPI_CART) fail(call, "the communicator is not Cartesian; make one with MPI_Cart_create");
    Ranks::check(MPI_Cartdim_get(comm_, &axes));
    if (axes != rank) fail(call, "the communicator has ", axes, " dimensions, but the fields have ", rank);
    int sizes[3];
    int periods[3];
    int place[3];
    Ranks::check(MPI_Cart_get(comm_, rank, sizes, periods, place));
    int rank_step = ranks.size(); // MPI numbers the ranks in row-major order.
    for (int axis = 0; axis < rank; ++axis) {
      rank_step /= sizes[axis];
      axis_[axis] = {sizes[axis], place[axis], periods[axis] != 0, 0, 0};
      for (int other = 0; other < ranks.size(); ++other) add_block(call, blocks, other, axis, rank_step, radius);
    }
  }

  /// An axis that the fields lack, -1, has one rank.
  [[nodiscard]] SplitAxis operator[](int axis) const { return axis < 0 ? SplitAxis{} : axis_[axis]; }

  /// The least extent of any block along an axis that is split.
  [[nodiscard]] Index thinnest() const { return thinnest_; }

  /// The rank at these offsets from this one, each -1, 0 or 1. It must exist.
  [[nodiscard]] int neighbour(const int (&offset)[3]) const {
    int found = 0;
    for (int axis = 0; axis < rank_; ++axis)
      found = found * axis_[axis].ranks + (axis_[axis].place + offset[axis] + axis_[axis].ranks) % axis_[axis].ranks;
    return found;
  }

  /// The modes of this rank's block, with `fixed` towards its neighbours.
  [[nodiscard]] Boundaries own_boundaries(const char* call, const Boundaries& whole) const {
    Sides sides[3];
    for (int axis = 0; axis < rank_; ++axis) {
      const SplitAxis& split = axis_[axis];
      const auto own_mode = [&](Boundary mode, int side) {
        if (split.wraps && mode != Boundary::wrap && mode != Boundary::fixed)
          fail(call, "axis ", axis, " of the communicator is periodic, so its boundary must be wrap, or left out");
        if (!split.wraps && mode == Boundary::wrap)
          fail(call, "axis ", axis, " can wrap only if the communicator's is periodic");
        return split.has_neighbour(side) ? Boundary::fixed : split.wraps ? Boundary::wrap : mode;
      };
      sides[axis] = {own_mode(whole[axis].low, 0), own_mode(whole[axis].high, 1)};
    }
    if (rank_ == 1) return {sides[0]};
    return rank_ == 2 ? Boundaries{sides[0], sides[1]} : Boundaries{sides[0], sides[1], sides[2]};
  }

private:
  void add_block(const char* call, const std::vector<Block>& blocks, int other, int axis, int rank_step, int radius) {
    const auto extent_of = [&](int rank) { return blocks[static_cast<std::size_t>(rank)].extent[axis]; };
    SplitAxis& split = axis_[axis];
    const int place = other / rank_step % split.ranks;
    const int first_there = place * rank_step;
    const Index extent = extent_of(other);
    if (extent != extent_of(first_there))
      fail(call, "the blocks do not fit together: along axis ", axis, ", rank ", first_there, " has ",
           extent_of(first_there), " cells and rank ", other, " beside it has ", extent);
    if (other != first_there) return;
    if (split.ranks > 1 && extent < radius)
      fail(call, "along axis ", axis, " the block of rank ", other, " has ", extent, " cells, fewer than a halo of ",
           radius);
    if (split.ranks > 1) thinnest_ = std::min(thinnest_, extent);
    split.origin += place < split.place ? extent : 0;
    split.whole_extent += extent;
  }

  MPI_Comm comm_;
  int rank_;
  SplitAxis axis_[3];
  Index thinnest_ = std::numeric_limits<Index>::max();
};

} // namespace cobble::mpi::detail
