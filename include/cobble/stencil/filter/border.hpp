#pragma once

#include <cobble/team/launch.hpp>
#include <cobble/team/walk.hpp>
#include <cobble/view/convert.hpp>
#include <cobble/view/field.hpp>

namespace cobble::detail {

/// The part of a field that has `count` cells from `first` along one axis.
template <class T> Field<T> slab(Field<T> field, int axis, Index first, Index count) {
  if (count > 0) field.data += first * field.stride[axis];
  field.extent[axis] = count;
  return field;
}

template <class Exec, class In, class Out> struct CopySlab {
  static constexpr int threads = team_threads<Exec, 256>;

  KOKKOS_FUNCTION void operator()(const Team<Exec>& team) const {
    const auto [rest, x] = across(team.index() * threads + team.rank());
    const auto [z, y] = down(rest);
    if (z < to.extent[0]) cell_at(to, z, y, x) = convert<Out>(cell_at(from, z, y, x));
  }

  Field<const In> from;
  Field<Out> to;
  FastDivmod across;
  FastDivmod down;
};

/// Copies a thin border, for which the layout family's kernels would cost more to compile than they save.
template <class Exec, class In, class Out>
void copy_slab(const Exec& exec, const Field<const In>& from, const Field<Out>& to) {
  using Kernel = CopySlab<Exec, In, Out>;
  if (to.size() > 0)
    launch(exec, "cobble::filter::border", {.teams = ceil_div(to.size(), Kernel::threads)},
           Kernel{from, to, FastDivmod(to.extent[2]), FastDivmod(to.extent[1])});
}

} // namespace cobble::detail
