#pragma once

// The host's traversals of a view. They hand runs of elements to a collector's `add(source, run)`.

#include <cobble/backend/host/transpose.hpp>
#include <cobble/reduce/operands.hpp>
#include <cobble/team/team.hpp>
#include <cobble/team/walk.hpp>

namespace cobble::detail {

/// Each thread takes one stretch of the view.
template <class Exec, class Source> class HostTraversal {
public:
  static constexpr int threads = 1;
  static constexpr Index tile = 1 << 14; // Less is not worth waking a thread for.

  HostTraversal(const Source& source, const Axes& axes)
      : source_(source), runs_(axes, bytes_of<typename Source::First>, Source::is_one_view, tile), size_(axes.size()) {}

  [[nodiscard]] Index tiles() const { return ceil_div(size_, tile); }

  template <class Collector> KOKKOS_FUNCTION void operator()(const Team<Exec>& team, Collector& collector) const {
    runs_.for_each(team.index(), team.count(), [&](const Run& run) { collector.add(source_, run); });
  }

private:
  Source source_;
  HostRuns runs_;
  Index size_;
};

/// Two views whose fastest axes differ. A tile of y is transposed to scratch, where its runs are as dense as those of
/// x.
template <class Exec, class Source> class HostCrossedTraversal {
  using Y = typename Source::Second;
  static constexpr Index long_row = 32;

public:
  static constexpr int threads = 1;
  static constexpr Index side = sizeof(Y) <= 2 ? 256 : sizeof(Y) <= 8 ? 128 : 64;
  static constexpr Index tile = side * side;
  static constexpr Index scratch = scratch_bytes<Y>(2 * tile); // With room for padding.

  static bool takes(const Axes& axes) {
    const Axis& along = axes.axis[0];
    const Axis& across = axes.axis[axes.fastest_in(&Offsets::y)];
    // The prefetcher follows so few rows, and vectors hold too few such elements to repay a transposition.
    if (sizeof(Y) >= 8 && smaller(along.extent, across.extent) <= 8) return false;
    return along.stride.x == 1 && along.stride.y > 1 && across.stride.y == 1 &&
           along.extent * across.extent >= 8 * long_row &&
           (along.extent >= long_row || across.stride.x == along.extent);
  }

  HostCrossedTraversal(const Source& source, const Axes& axes)
      : source_(source), along_(axes.axis[0]), across_(axes.axis[axes.fastest_in(&Offsets::y)]),
        length_(even_part(along_.extent, larger(tile / across_.extent, side))),
        rows_(even_part(across_.extent, tile / length_)), tiles_along_(ceil_div(along_.extent, length_)),
        tiles_across_(ceil_div(across_.extent, rows_)), rest_(axes.without(axes.fastest_in(&Offsets::y)).without(0)) {}

  [[nodiscard]] Index tiles() const { return ceil_div(along_.extent * across_.extent * rest_.size(), tile); }

  template <class Collector>
  KOKKOS_FUNCTION void operator()([[maybe_unused]] const Team<Exec>& team,
                                  [[maybe_unused]] Collector& collector) const {
    COBBLE_ON_HOST((visit_tiles(team, collector);))
  }

private:
  template <class Collector> void visit_tiles(const Team<Exec>& team, Collector& collector) const {
    Y* const block = team.template scratch<Y>(2 * tile);
    const Source turned{source_.x, {block}};
    const Index count = tiles_along_.divisor() * tiles_across_.divisor() * rest_.size();
    const Index share = ceil_div(count, team.count());
    for (Index number = team.index() * share; number < smaller(count, (team.index() + 1) * share); ++number) {
      const auto [band, col] = tiles_along_(number);
      const auto [matrix, row] = tiles_across_(band);
      const Offsets start = rest_(matrix) + col * length_ * along_.stride + row * rows_ * across_.stride;
      const Index length = smaller(length_, along_.extent - col * length_);
      const Index rows = smaller(rows_, across_.extent - row * rows_);
      const Index together = across_.stride.x == length ? rows : 1;
      const Index pitch = together > 1 || 2 * length < odd_pitch<Y>(length) ? length : odd_pitch<Y>(length);
      transpose_rows<Y>({&source_.y[start.y], {length, rows}, {along_.stride.y, 1}}, block, pitch);
      for (Index i = 0; i < rows; i += together) {
        const Index x = start.x + i * across_.stride.x;
        if (i + 2 < rows && together == 1) prefetch_run(&source_.x[x + 2 * across_.stride.x], smaller(length, side));
        collector.add(turned, Run{{x, i * pitch}, {1, 1}, together * length});
      }
    }
  }

  template <class T> static void prefetch_run(const T* first, Index count) {
    for (Index i = 0; i < count; i += line_elements<T>) prefetch(first + i);
  }

  Source source_;
  Axis along_;
  Axis across_;
  Index length_;
  Index rows_;
  FastDivmod tiles_along_;
  FastDivmod tiles_across_;
  Walk rest_;
};

} // namespace cobble::detail
