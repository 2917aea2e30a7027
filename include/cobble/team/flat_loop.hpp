#pragma once

#include <cobble/team/launch.hpp>
#include <cobble/view/scalar.hpp>

namespace cobble::detail {

/// The kernel that calls `body(i)` for each i below `count`.
template <class Exec, class Body> struct FlatLoop {
  static constexpr int threads = team_threads<Exec, 256>;
  static constexpr Index tile = 1024;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const Index end = smaller((team.index() + 1) * tile, count);
    for (Index i = team.index() * tile + team.rank(); i < end; i += threads) body(i);
  }

  Index count;
  Body body;
};

/// `body(i)` for each i below `count`.
template <class Exec, class Body>
void for_each_item(const Exec& exec, const char* label, Index count, const Body& body) {
  using Kernel = FlatLoop<Exec, Body>;
  launch(exec, label, {.teams = ceil_div(count, Kernel::tile)}, Kernel{count, body});
}

} // namespace cobble::detail
