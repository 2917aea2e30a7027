#pragma once

#include <cobble/team/flat_loop.hpp>
#include <cobble/team/index_box.hpp>
#include <cobble/team/run.hpp>
#include <cobble/view/checks.hpp>
#include <cobble/view/mistakes.hpp>
#include <cobble/view/scalar.hpp>

#include <utility>

namespace cobble {

namespace detail {

template <class Exec, class F, int... Axis> struct HostEachIndex {
  static constexpr Index tile = 4096;

  COBBLE_HOST_HOT_LOOP void operator()(const Team<Exec>& team) const {
    const Index first = team.index() * tile;
    decoder.template for_each_row<Axis...>(first, smaller(first + tile, size), f, [](Index count, const auto& at) {
      for (Index i = 0; i < count; ++i) static_cast<void>(at(i));
    });
  }

  Index size;
  IndexDecoder<sizeof...(Axis)> decoder;
  const F& f;
};

template <class Exec, int Rank, class F, int... Axis>
void visit_indices(const Call& call, const Exec& exec, const IndexBox<Rank>& box, const F& f,
                   std::integer_sequence<int, Axis...> /*axes*/) {
  static_assert(
      requires { f(Index{Axis}...); },
      "cobble::for_each_index: the function must take one cobble::Index for each axis of the view");
  if (box.shape.size() == 0) return call.publish_no_kernel("the view is empty");
  const auto start = [&]<class Kernel>(const Kernel& kernel, const char* name, const char* reason) {
    run(call, exec, {name, reason, {Kernel::tile}}, {.teams = ceil_div(box.shape.size(), Kernel::tile)}, kernel);
  };
  const IndexDecoder<Rank> decoder(box);
  if constexpr (CpuSpace<Exec> && Rank > 0) {
    if (call.path != Path::portable)
      return start(HostEachIndex<Exec, F, Axis...>{box.shape.size(), decoder, f}, "cobble::for_each_index::host",
                   "host space");
  }
  start(FlatLoop<Exec, AtIndices<void, F, Axis...>>{box.shape.size(), {decoder, f}}, "cobble::for_each_index::portable",
        call.why_portable());
}

} // namespace detail

/// Calls `f(i, j, ...)` once for each index of `view`, in parallel, with neighbouring lanes along its fastest
/// axis. It does not touch the view's elements, and does not wait.
template <ExecutionSpace Exec, View V, class F>
void for_each_index(const Exec& exec, const V& view, const F& f, const Options& options = {}) {
  const detail::Call call("for_each_index", options);
  detail::check_input<Exec>(call.name, view);
  detail::visit_indices(call, exec, detail::box_of(view), f, std::make_integer_sequence<int, detail::rank_of<V>>());
}

/// The same for some of a view's indices.
template <ExecutionSpace Exec, int Rank, class F>
void for_each_index(const Exec& exec, const IndexBox<Rank>& indices, const F& f, const Options& options = {}) {
  detail::visit_indices({"for_each_index", options}, exec, indices, f, std::make_integer_sequence<int, Rank>());
}

COBBLE_NEEDS_EXECUTION_SPACE(for_each_index)

} // namespace cobble
