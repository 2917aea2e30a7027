#pragma once

#include <cobble/team/flat_loop.hpp>
#include <cobble/team/run.hpp>
#include <cobble/team/walk.hpp>
#include <cobble/view/checks.hpp>
#include <cobble/view/mistakes.hpp>
#include <cobble/view/scalar.hpp>

#include <utility>

namespace cobble {

namespace detail {

/// Turns an element's number, counted in the order of memory, into its indices.
template <int Rank> class IndexDecoder {
public:
  template <class T> explicit IndexDecoder(const Strided<T, Rank>& view) {
    for (int axis = 0; axis < Rank; ++axis) {
      Index faster = 1;
      for (int other = 0; other < Rank; ++other)
        if (std::pair(view.stride[other], -other) < std::pair(view.stride[axis], -axis)) faster *= view.extent[other];
      step_[axis] = FastDivmod(faster);
      extent_[axis] = FastDivmod(view.extent[axis]);
      if (faster == 1 && view.extent[axis] > 1) fastest_ = axis;
    }
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index index(int axis, Index number) const {
    return Rank == 1 ? number : extent_[axis](step_[axis](number).quotient).remainder;
  }

  [[nodiscard]] int fastest() const { return fastest_; }
  [[nodiscard]] Index extent(int axis) const { return extent_[axis].divisor(); }

private:
  FastDivmod step_[larger(Rank, 1)];
  FastDivmod extent_[larger(Rank, 1)];
  int fastest_ = 0;
};

template <class F, int... Axis> struct AtIndices {
  KOKKOS_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] Index number) const {
    f(decoder.index(Axis, number)...);
  }

  IndexDecoder<sizeof...(Axis)> decoder;
  F f;
};

/// The host decodes once a row, and has a loop for each axis that could be the fastest, so that it vectorises.
template <class Exec, class F, int... Axis> struct HostEachIndex {
  static constexpr Index tile = 4096;

  void operator()(const Team<Exec>& team) const {
    const Index first = team.index() * tile;
    ((decoder.fastest() == Axis ? visit_along<Axis>(first, smaller(first + tile, size)) : void()), ...);
  }

  template <int Fastest> void visit_along(Index number, Index end) const {
    while (number < end) {
      const Index start[] = {decoder.index(Axis, number)...};
      const Index count = smaller(decoder.extent(Fastest) - start[Fastest], end - number);
      for (Index i = 0; i < count; ++i) f((start[Axis] + (Axis == Fastest ? i : 0))...);
      number += count;
    }
  }

  Index size;
  IndexDecoder<sizeof...(Axis)> decoder;
  const F& f;
};

template <class Exec, class T, int Rank, class F, int... Axis>
void visit_indices(const Call& call, const Exec& exec, const Strided<T, Rank>& view, const F& f,
                   std::integer_sequence<int, Axis...> /*axes*/) {
  static_assert(
      requires { f(Index{Axis}...); },
      "cobble::for_each_index: the function must take one cobble::Index for each axis of the view");
  if (view.size() == 0) return call.publish_no_kernel("the view is empty");
  const auto start = [&]<class Kernel>(const Kernel& kernel, const char* name, const char* reason) {
    run(call, exec, {name, reason, {Kernel::tile}}, {.teams = ceil_div(view.size(), Kernel::tile)}, kernel);
  };
  const IndexDecoder<Rank> decoder(view);
  if constexpr (CpuSpace<Exec> && Rank > 0) {
    if (call.path != Path::portable)
      return start(HostEachIndex<Exec, F, Axis...>{view.size(), decoder, f}, "cobble::for_each_index::host",
                   "host space");
  }
  start(FlatLoop<Exec, AtIndices<F, Axis...>>{view.size(), {decoder, f}}, "cobble::for_each_index::portable",
        call.why_portable());
}

} // namespace detail

/// Calls `f(i, j, ...)` once for each index of `view`, in parallel, with neighbouring lanes along its fastest
/// axis. It does not touch the view's elements, and does not wait.
template <ExecutionSpace Exec, View V, class F>
void for_each_index(const Exec& exec, const V& view, const F& f, const Options& options = {}) {
  const detail::Call call("for_each_index", options);
  detail::check_input<Exec>(call.name, view);
  detail::visit_indices(call, exec, detail::as_input(view), f, std::make_integer_sequence<int, detail::rank_of<V>>());
}

COBBLE_NEEDS_EXECUTION_SPACE(for_each_index)

} // namespace cobble
