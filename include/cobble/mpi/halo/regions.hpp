#pragma once

// The boxes of one rank's halo exchange, along a stencil's z, y and x, counted from the first cell of its block.

#include <cobble/mpi/halo/decomposition.hpp>
#include <cobble/stencil.hpp>

namespace cobble::mpi::detail {

struct Box {
  [[nodiscard]] Index size() const { return along[0].count() * along[1].count() * along[2].count(); }
  [[nodiscard]] Box within(const Box& other) const {
    return {{along[0].within(other.along[0]), along[1].within(other.along[1]), along[2].within(other.along[2])}};
  }

  /// These cells of fields that hold those of `held`.
  template <class Fields> [[nodiscard]] Fields of(const Fields& fields, const Box& held) const {
    const Index first[] = {along[0].first - held.along[0].first, along[1].first - held.along[1].first,
                           along[2].first - held.along[2].first};
    const Index count[] = {along[0].count(), along[1].count(), along[2].count()};
    return boxes_of(fields, first, count);
  }

  /// Fields for these cells, in the memory from `next`.
  template <class Fields> auto dense(std::byte* next, unsigned chosen = ~0U) const {
    const Index count[] = {along[0].count(), along[1].count(), along[2].count()};
    return dense_fields<Fields>(next, count, chosen);
  }

  Span along[3];
};

/// What goes to and comes from the rank at a face, an edge or a corner.
struct Neighbour {
  static constexpr int directions = 27;

  int rank;
  int direction; ///< The opposite one is `directions - 1 - direction`.
  Box sent;
  Box received;
};

/// Cells that depend on the halo, and the cells that they read.
struct Shell {
  Box made;
  Box read;
};

struct HaloRegions {
  static constexpr int most_shells = 6;

  HaloRegions(const Decomposition& ranks, const AxisOrder& order, const Index (&extent)[3], Index halo) {
    Box padded;
    for (int i = 0; i < 3; ++i) {
      const SplitAxis split = ranks[order.axis[i]];
      block.along[i] = {0, extent[i]};
      padded.along[i] = {split.has_neighbour(0) ? -halo : 0, extent[i] + (split.has_neighbour(1) ? halo : 0)};
    }
    interior = block;
    for (int i = 0; i < 3; ++i) {
      const Span inner = block.along[i].within(Span{-padded.along[i].first, 2 * extent[i] - padded.along[i].end});
      for (const Span outer : {Span{0, inner.first}, Span{inner.end, extent[i]}}) {
        Shell shell{interior, {}};
        shell.made.along[i] = outer;
        for (int j = 0; j < 3; ++j) shell.read.along[j] = shell.made.along[j].grown(halo).within(padded.along[j]);
        if (shell.made.size() > 0) shells.push_back(shell);
      }
      interior.along[i] = inner;
    }
    for (int direction = 0; direction < Neighbour::directions; ++direction)
      add_neighbour(ranks, order, padded, direction);
  }

  Box block;
  Box interior; ///< The cells that need nothing from other ranks.
  std::vector<Shell> shells;
  std::vector<Neighbour> neighbours;

private:
  void add_neighbour(const Decomposition& ranks, const AxisOrder& order, const Box& padded, int direction) {
    const int steps[] = {direction / 9 - 1, direction / 3 % 3 - 1, direction % 3 - 1};
    Neighbour neighbour{0, direction, block, block};
    int offset[3] = {};
    for (int i = 0; i < 3; ++i) {
      if (steps[i] == 0) continue;
      const Index end = block.along[i].end;
      const Span beyond = steps[i] < 0 ? Span{padded.along[i].first, 0} : Span{end, padded.along[i].end};
      if (beyond.count() == 0) return;
      neighbour.received.along[i] = beyond;
      neighbour.sent.along[i] = steps[i] < 0 ? Span{0, beyond.count()} : Span{end - beyond.count(), end};
      offset[order.axis[i]] = steps[i];
    }
    neighbour.rank = ranks.neighbour(offset);
    if (direction != Neighbour::directions / 2 && neighbour.sent.size() > 0) neighbours.push_back(neighbour);
  }
};

} // namespace cobble::mpi::detail
